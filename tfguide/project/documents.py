"""Find which files in the docs directory are lessons, and which of those are run."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

import orjson

from tfguide.project.docs import Docs
from tfguide.project.fences import FRONT_MATTER, has_cells, has_myst_cells, mark_cells
from tfguide.util.files import get_signature

MAX_NOTEBOOK_BYTES = 256 * 2**20
_QUARTO_SUFFIXES = (".qmd", ".Rmd")
PAGE_SUFFIXES = (".md", *_QUARTO_SUFFIXES)
LESSON_SUFFIXES = (".ipynb", ".py", *PAGE_SUFFIXES)

_JUPYTEXT_MARKERS = re.compile(r"(?m)^# ++jupyte(?:r|xt):[ \t]*$|^# ?%%.*\[(?:markdown|md)]")
_DRAFT = re.compile(r"(?im)^draft: *true\b")

DocumentKind = Literal["notebook", "other language", "fences", "draft", "plain"]


class Document(NamedTuple):
    is_notebook: bool
    """Otherwise it is a page with `{python}` fences."""
    is_run: bool


class Documents(NamedTuple):
    """Paths are relative to the course root."""

    lessons: dict[str, Document]
    paired_files: list[str]
    """The other files of lessons that are kept in several formats."""
    converted_pages: list[str]
    """The notebooks, and the other pages that a site builder would not take for Markdown."""
    unpublished: dict[str, str]
    """Why each of these sources, which a site builder would copy, is not in the site."""


def find_documents(
    root: Path, docs: Docs, unchecked: Sequence[str], execute: Sequence[str]
) -> Documents:
    """Rescan on each call, as a save or a snippet may have added a page. Only changed files are
    read again."""
    jupyter = docs.jupyter
    lessons: dict[str, Document] = {}
    unpublished, formats, nav = {}, defaultdict(list), set(docs.nav)
    for page in docs.list_files(root, suffixes=LESSON_SUFFIXES):
        path = f"{docs.directory}/{page}"
        kind = classify_file(file := root / path, matches_globs(path, execute))
        is_run = kind != "other language" and not matches_globs(path, unchecked)
        if kind == "draft" or (page.endswith(_QUARTO_SUFFIXES) and "/_" in f"/{page}"):
            unpublished[path] = "Quarto does not render a draft, or a name that starts with `_`"
            continue
        if page.endswith(PAGE_SUFFIXES):
            is_notebook = kind in ("notebook", "other language")
            is_notebook = is_notebook and not (jupyter and jupyter.is_ignored(file))
        else:
            is_notebook = jupyter.is_included(file) if jupyter else kind != "plain" or page in nav
        if is_notebook:
            lessons[path] = Document(True, is_run and (not jupyter or jupyter.is_executed(file)))
        elif kind == "fences":
            lessons[path] = Document(False, is_run)
        elif kind != "plain" and jupyter and not jupyter.is_ignored(file):
            unpublished[path] = "mkdocs-jupyter's `include` omits it; `ignore` would copy it"
        if is_notebook or page.endswith(_QUARTO_SUFFIXES):
            formats[page.rpartition(".")[0]].append(page)

    paired_files, converted_pages = [], []
    for pages in formats.values():
        pages.sort(key=lambda page: (page not in nav, not page.endswith(".ipynb")))
        converted_pages.append(f"{docs.directory}/{pages[0]}")
        paired_files += [f"{docs.directory}/{page}" for page in pages[1:]]
    for path in paired_files:
        lessons.pop(path, None)
    return Documents(lessons, paired_files, converted_pages, unpublished)


def matches_globs(path: str, globs: Sequence[str]) -> bool:
    return any(PurePosixPath(path).full_match(pattern) for pattern in globs)


def classify_file(file: Path, has_plain_cells: bool = False) -> DocumentKind:
    return _classify_file(file, has_plain_cells, tuple(get_signature(str(file)) or ()))


def get_language(metadata: dict[str, dict[str, str]]) -> str:
    kernel = metadata.get("kernelspec", {})
    language = kernel.get("language") or metadata.get("language_info", {}).get("name")
    language = (language or ("r" if kernel.get("name") == "ir" else "python")).lower()
    return "python" if "python" in language else language


@lru_cache(10_000)
def _classify_file(file: Path, has_plain_cells: bool, _signature: tuple[int, ...]) -> DocumentKind:
    """`_signature` invalidates the cache when `file` changes. Read errors are reported later, by
    the parser."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        if file.stat().st_size <= MAX_NOTEBOOK_BYTES:
            text = file.read_text("utf-8-sig", "replace")
            if file.suffix == ".py":
                return "notebook" if _JUPYTEXT_MARKERS.search(text) else "plain"
            if file.suffix == ".md":
                return _classify_page(text, has_plain_cells)
            if file.suffix in PAGE_SUFFIXES:
                header = FRONT_MATTER.match(text)
                if header and _DRAFT.search(header[1]):
                    return "draft"
                text = mark_cells(text) if has_plain_cells else text
                return "fences" if has_cells(text) else "plain"
            if get_language(orjson.loads(text)["metadata"]) != "python":
                return "other language"
    return "notebook" if file.suffix == ".ipynb" else "plain"


def _classify_page(text: str, has_plain_cells: bool) -> DocumentKind:
    if has_cells(text):
        return "fences"
    header = match[1] if (match := FRONT_MATTER.match(text)) else ""
    if not (re.search(r"\bkernelspec:", header) or has_myst_cells(text)):
        return "fences" if has_plain_cells and has_cells(mark_cells(text)) else "plain"
    is_other = re.search(r"(?i)\blanguage: *+\W?+(?!\w*python)|\bname: *+ir\b", header)
    return "other language" if is_other else "notebook"
