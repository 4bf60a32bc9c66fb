"""List a course's files, without those that tools and editors leave among them."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from tfguide.project.course import Course, get_module_name
from tfguide.tracing.paths import CACHE_DIRECTORY, SANDBOX_INFIX
from tfguide.util.files import join_path

BROWSING_ARTIFACTS = {".DS_Store", "Thumbs.db", "__pycache__"}
"""What a file manager or an import can leave in a directory."""

_SITE_MARKER = "assets/tfguide/main.js"
_IGNORED_NAMES = {*BROWSING_ARTIFACTS, ".git", CACHE_DIRECTORY}
_EDITOR_FILE = re.compile(r"\.#.*|#.*#|.*~|.*\.pyc|\..*\.sw[a-p]")  # Emacs, Python and Vim
_SETTINGS = re.compile(r"README\.md|mkdocs\.ya?ml|pyproject\.toml")
_PAGE_SUFFIXES = (".md", ".ipynb", ".js", ".css", "/macros.tex")


def is_ignored_name(name: str) -> bool:
    return name in _IGNORED_NAMES or SANDBOX_INFIX in name or bool(_EDITOR_FILE.fullmatch(name))


def is_built_site(directory: str) -> bool:
    return os.access(f"{directory}/{_SITE_MARKER}", os.F_OK)


def is_environment(directory: str) -> bool:
    """Whether `directory` holds installed packages, for Python or Node.js."""
    markers = (os.path.join(directory, name) for name in ("pyvenv.cfg", "conda-meta"))
    return os.path.basename(directory) == "node_modules" or any(map(os.path.exists, markers))


def walk_directory(root: str, directory: str = "", visited: Collection[str] = ()) -> Iterator[str]:
    """Yield the paths from `root` of what is in `directory` and is not hidden, built or installed.

    Symbolic links are followed, except in a loop: to one of the real directories `visited`.
    """
    if (real_directory := os.path.realpath(os.path.join(root, directory))) in visited:
        return
    with suppress(OSError), os.scandir(real_directory) as entries:
        for entry in entries:
            if entry.name.startswith(".") or is_ignored_name(entry.name):
                continue
            path = join_path(directory or ".", entry.name)
            if not (os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()):
                yield path
            elif not (is_built_site(entry.path) or is_environment(entry.path)):
                yield from (path, *walk_directory(root, path, {*visited, real_directory}))


def list_data_files(course: Course, include_code: bool) -> Iterator[str]:
    """Yield what an untraced run may have read. Pages are left out, so that prose runs nothing."""
    documents = course.find_documents()
    lessons = {*documents.lessons, *documents.paired_files}
    for path in walk_directory(str(course.root)):
        is_page = path in lessons or (course.docs.contains(path) and path.endswith(_PAGE_SUFFIXES))
        is_data = not (
            is_page or _SETTINGS.fullmatch(path) or get_module_name(course.snippets, path)
        )
        if is_data and (include_code or not path.endswith(".py")):
            yield path
