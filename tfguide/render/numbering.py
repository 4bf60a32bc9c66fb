"""Number the site's figures and tables, in the order of the navigation."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from tfguide.project.fences import BLOCK_PREFIX, find_literal_indices
from tfguide.render.context import DirectiveError, SiteContext, SnippetFailedError
from tfguide.render.directives import BRACES, LABEL, BlockDirective, PartDirective
from tfguide.render.links import UrlResolver
from tfguide.render.page import Page
from tfguide.render.read_log import log_reads
from tfguide.render.syntax.cursor import CellCursor, ShownBlock
from tfguide.util.errors import describe_unknown

# Quarto's syntax for an image with a caption, and for the caption below a Markdown table.
STATIC_CAPTION = re.compile(
    r"(?P<margin>[ \t>]*+)(?:!\[(?P<figure>.*)](?P<url>\([^()]*+\))|(?:Table)?: ++(?P<table>.*?) ?)"
    rf"\{{#(?P<label>{LABEL})(?P<attributes>(?: [^{{}}]*+)?)}}\s*+"
)
_DIRECTIVE_LINE = re.compile(rf"{BLOCK_PREFIX}({BRACES})\s*+")
_KIND_NAMES = {"fig": "Figure", "tbl": "Table"}

type Owner = tuple[str, int | str]
"""A lesson's name and the index of its cell, or a page's path and a label in its prose."""


@dataclass
class Target:
    label: str
    title: str
    """Such as "Figure 2"."""
    pages: list[str] = field(default_factory=list)


class Numbering:
    def __init__(self, context: SiteContext) -> None:
        self.targets: dict[Owner, Target] = {}
        self._by_label: defaultdict[str, list[Target]] = defaultdict(list)
        self.labels_by_page = {path: _list_labels(context, path) for path in _list_pages(context)}
        counts: Counter[str] = Counter()
        for path, labels in self.labels_by_page.items():
            for owner, label in labels:
                if owner not in self.targets:
                    counts[kind := label[:3]] += 1
                    self.targets[owner] = Target(label, f"{_KIND_NAMES[kind]} {counts[kind]}")
                    self._by_label[label].append(self.targets[owner])
                self.targets[owner].pages.append(path)

    def resolve_reference(self, reference: str, page: Page) -> tuple[str, str, str]:
        """Return the link's text, page and anchor. The labels of `page` take precedence."""
        label = re.sub(r"^\w+", lambda kind: kind[0].lower(), reference.strip("[-@]"))
        if label not in self._by_label:
            for name in page.context.paths.keys() - page.context.lessons.keys():
                page.get_lesson(name)  # which raises, as the label may be that failed lesson's
            message = describe_unknown("label", label, self._by_label)
            raise DirectiveError(f"{message} (a label exists once a page shows its output)")
        candidates = self._by_label[label]
        candidates = [it for it in candidates if page.path in it.pages] or candidates
        if len(candidates) > 1:
            pages = " and ".join(it.pages[0] for it in candidates[:2])
            raise DirectiveError(f"the label '{label}' is used twice, in {pages}; rename one")
        [target] = candidates
        text = target.title.split()[-1] if reference.startswith("[-") else target.title
        return text, page.path if page.path in target.pages else target.pages[0], label


_numberings: WeakKeyDictionary[SiteContext, Numbering] = WeakKeyDictionary()


def get_numbering(context: SiteContext) -> Numbering:
    """It reads every page, so only a site that has a label pays for it."""
    return _numberings.get(context) or _numberings.setdefault(context, Numbering(context))


def is_numbering_current(context: SiteContext, changed_pages: Iterable[str]) -> bool:
    """Whether the numbers that pages already show still hold."""
    if not (numbering := _numberings.get(context)):
        return True
    labels = numbering.labels_by_page
    return all(
        labels[path] == _list_labels(context, path) for path in changed_pages if path in labels
    )


def iterate_prose_lines(text: str) -> Iterator[tuple[int, str]]:
    literal_indices = find_literal_indices(text)
    return (it for it in enumerate(text.split("\n")) if it[0] not in literal_indices)


def _list_pages(context: SiteContext) -> list[str]:
    """Pages that `nav` omits follow, in the order in which MkDocs lists them."""
    docs = context.course.docs
    paths = {*docs.list_files(context.course.root, (".md",)), *context.converted} - context.excluded

    def get_sort_key(path: str) -> tuple[list[str], bool, str]:
        *directories, name = path.split("/")
        return directories, name.rpartition(".")[0] not in ("index", "README"), name

    listed = [path for path in docs.nav if path in paths]
    return list(dict.fromkeys(listed + sorted(paths, key=get_sort_key)))


def _list_labels(context: SiteContext, path: str) -> list[tuple[Owner, str]]:
    with log_reads(None):  # a preview calls `is_numbering_current` instead
        return list(_find_labels(Page(path, context, UrlResolver())))


def _find_labels(page: Page) -> Iterator[tuple[Owner, str]]:
    source, cursor = page.context.read_page(page.path), CellCursor(page)
    if not (page.lesson or re.search(r"\{#(?:fig|tbl)-|\{\{\s*(?:cell|output) ", source)):
        return
    for _, line in iterate_prose_lines(page.prepare_markdown(source)):
        if static := STATIC_CAPTION.fullmatch(line):
            yield (page.path, static["label"]), static["label"]
        elif braces := _DIRECTIVE_LINE.fullmatch(line):
            with suppress(DirectiveError, SnippetFailedError):  # converting the page reports it
                directive = page.directive_parser.parse(braces[1])
                if isinstance(directive, BlockDirective | PartDirective):
                    yield from _list_cell_labels(cursor.advance_past(directive))


def _list_cell_labels(shown: ShownBlock) -> Iterator[tuple[Owner, str]]:
    for index in shown.cells:
        assert shown.lesson
        cell = shown.lesson.snippet.cells[index]
        if cell.caption and cell.caption.label and cell.shows_output:
            yield (shown.lesson.snippet.name, index), cell.caption.label
