"""Collect the helper modules, data files and other lessons that a download depends on."""

import json
import posixpath
from dataclasses import replace
from importlib.util import decode_source
from itertools import islice, product
from typing import NamedTuple
from urllib.parse import quote

from packaging.utils import canonicalize_name

from tfguide.cache.source_tree import ALL_DATA, ALL_DATA_AND_CODE, DECLARED
from tfguide.export.ipynb import create_code_cell, serialize_notebook
from tfguide.export.library import Library, find_library
from tfguide.model.record import Record
from tfguide.model.snippet import Snippet
from tfguide.project.course import Course
from tfguide.project.documents import PAGE_SUFFIXES
from tfguide.project.imports import read_imports
from tfguide.project.parsers.notebook import parse_ipython
from tfguide.project.parsers.script import get_public_source, parse_script
from tfguide.render.context import Lesson, SiteContext
from tfguide.render.page import Page
from tfguide.render.syntax.cursor import ShownBlock
from tfguide.render.syntax.portable import format_code_span, format_fence
from tfguide.util.files import DIRECTORY, hash_json

MAX_DATA_BYTES = 2 * 2**20
_MAX_LISTED_FILES = 10
# The fingerprints of a missing file, of a directory, and of a pattern that matched only outputs.
_EMPTY_FINGERPRINTS = (None, DIRECTORY, hash_json({}))


class DownloadBundle(NamedTuple):
    """Keys are paths relative to the course root."""

    helpers: dict[str, str]
    """Excludes modules that git ignores, because they may contain credentials."""
    data: dict[str, bytes]
    """Only files that the site already publishes."""
    omitted_files: dict[str, str | None]
    """The URL of each input that is not bundled, or None if it has no URL."""
    dependencies: list[Lesson]
    imports: set[str]
    """The distributions that the lesson, its dependencies and the page's exercises use."""
    library: Library | None = None
    library_requirement: str | None = None
    """If there is none, `helpers` has the modules of `library`."""

    def describe_omitted_files(self, repo_url: str | None, prefix: str = "") -> str:
        """Return Markdown that is also readable as plain text, with `prefix` removed from paths."""
        text = "This code needs files that are not in this download, "
        text += "at these paths from its directory:\n"
        for path, url in islice(self.omitted_files.items(), _MAX_LISTED_FILES):
            text += f"\n- {format_code_span(path.removeprefix(prefix))}"
            text += f", from <{url}>" if url else ""
        if len(self.omitted_files) > _MAX_LISTED_FILES:
            text += f"\n- and {len(self.omitted_files) - _MAX_LISTED_FILES} more"
        if not all(self.omitted_files.values()):
            source = f"look in the course's repository, <{repo_url}>, or ask" if repo_url else "ask"
            text += f"\n\nWhere no URL is given, {source} the course's author."
        return text

    def create_course_files(self, course: Course) -> dict[str, str]:
        """Return the files of a minimal course in which `needs()` behaves as in `course`."""
        files = {"pyproject.toml": f"[tool.tfguide]\ntimeout = {course.timeout:g}\n"} | self.helpers
        for name, directory in ("snippets", course.snippets), ("exercises", course.exercises):
            if directory != name:
                files["pyproject.toml"] += f"{name} = {json.dumps(directory, ensure_ascii=False)}\n"
        for dependency in self.dependencies:
            files[dependency.snippet.path] = _serialize_snippet(dependency.snippet)
        if course.docs.directory != "docs":
            files["mkdocs.yml"] = f"docs_dir: {json.dumps(course.docs.directory)}\n"
        return files


def create_bundle(
    lesson: Lesson, dependencies: list[Lesson], page: Page, pieces: list[str | ShownBlock]
) -> DownloadBundle:
    context, root = page.context, page.context.course.root
    library = find_library(root)
    records = [dependency.checked for dependency in dependencies]
    dependency_inputs = [path for record in records for path in _list_input_files(record)]
    inputs = list(dict.fromkeys(dependency_inputs + _list_input_files(lesson.checked)))
    modules = [path for path in inputs if path.endswith(".py")]
    if lesson.snippet.has_removed_code:  # a helper that only such code imports may be the solution
        trees = [(cell.location, parse_ipython(cell.public_code)) for cell in lesson.snippet.cells]
        public_code = replace(lesson.snippet, trees=trees)
        imported = [*read_imports(root, public_code).helpers]
        imported += library.find_modules(root, public_code, imported) if library else ()
        modules = [path for path in modules if path in imported or path in dependency_inputs]
    imports = {name for record in (lesson.checked, *records) for name in record.libraries}
    for exercise in (it.sheet.exercise for it in pieces if isinstance(it, ShownBlock) and it.sheet):
        importer = parse_script(exercise.name, f"{exercise.starter_path}.importer", "")
        imports |= read_imports(root, importer, files := exercise.list_files()).packages
        modules += library.find_modules(root, importer, files) if library else ()
    outputs = {path for record in records for path in record.outputs}
    sources = {path: _read_helper(context, path) for path in modules}
    private = [path for path, source in sources.items() if source is None]
    data = [path for path in inputs if not path.endswith(".py") or path in private]
    data = [path for path in data if path not in outputs]
    public = [path for path in data if path in context.published and (root / path).is_file()]
    data_size = sum((root / path).stat().st_size for path in public)
    bundled_paths = public if data_size <= MAX_DATA_BYTES else []
    prefix = f"{context.course.docs.directory}/"
    urls = {
        path: page.links.get_absolute_url("", quote(path.removeprefix(prefix))) for path in public
    }
    bundle = DownloadBundle(
        {path: source for path, source in sources.items() if source is not None},
        {path: (root / path).read_bytes() for path in bundled_paths},
        {path: urls.get(path) for path in data if path not in bundled_paths},
        dependencies,
        imports,
    )
    return _add_library(bundle, library, lesson, page) if library else bundle


def _add_library(
    bundle: DownloadBundle, library: Library, lesson: Lesson, page: Page
) -> DownloadBundle:
    """Replace the files of `library` with a requirement, or else move them beside the lessons."""
    requirement = library.get_requirement(page.context.course.root, page.links.repo_url)
    lesson_paths = [] if requirement else [it.snippet.path for it in (lesson, *bundle.dependencies)]

    def relocate_files[T](files: dict[str, T]) -> dict[str, T]:
        kept = {k: it for k, it in files.items() if not (library.contains(k) or ".egg-info/" in k)}
        paths = product(filter(library.contains, files), lesson_paths)
        return kept | {library.relocate_path(path, target): files[path] for path, target in paths}

    helpers, omitted_files = dict(bundle.helpers), dict(bundle.omitted_files)
    name = canonicalize_name(library.name)
    if not any(map(library.contains, helpers)) and name in bundle.imports:
        omitted_files |= dict.fromkeys(library.import_root + it for it in library.packages)
    helpers = relocate_files(helpers)
    if lesson_paths and library.version:  # for importlib.metadata
        path = library.relocate_path(
            f"{name.replace('-', '_')}.dist-info/METADATA", lesson_paths[0]
        )
        helpers[path] = f"Name: {name}\nVersion: {library.version}\n"
    return bundle._replace(
        helpers=helpers,
        omitted_files=relocate_files(omitted_files),
        library=library,
        library_requirement=requirement,
    )


def list_output_directories(record: Record) -> set[str]:
    """Return the directories that the run writes to but does not create."""
    return set(map(posixpath.dirname, record.outputs)) - record.outputs.keys()


def _read_helper(context: SiteContext, path: str) -> str | None:
    """Return None if `path` is missing or git ignores it."""
    if (file := context.course.root / path).is_file() and context.git_files.contains(path):
        return get_public_source(path, decode_source(file.read_bytes()))
    return None


def _list_input_files(record: Record) -> list[str]:
    return [
        key
        for key, fingerprint in record.inputs.items()
        if fingerprint not in _EMPTY_FINGERPRINTS and key not in record.outputs
        if not key.endswith("/") and key not in (ALL_DATA, ALL_DATA_AND_CODE, DECLARED)
    ]


def _serialize_snippet(snippet: Snippet) -> str:
    """Return only the executed code of `snippet`, in its original file format."""
    if snippet.is_script:
        return snippet.source
    cells = [cell for cell in snippet.cells if not cell.is_skipped]
    if snippet.path.endswith(".ipynb"):
        notebook_cells = [create_code_cell(cell.code, tags=cell.tags) for cell in cells]
        return serialize_notebook(notebook_cells).decode()
    codes = [f"#| error: true\n{cell.code}" if cell.may_raise else cell.code for cell in cells]
    if snippet.path.endswith(PAGE_SUFFIXES):
        return "\n\n".join(format_fence(code, "{python}") for code in codes)
    return "\n\n# %%\n".join(["# %% [markdown]\n# Code only.", *codes])
