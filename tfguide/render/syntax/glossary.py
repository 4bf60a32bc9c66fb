"""Add an anchor to each term in docs/glossary.md, and a tooltip to its first use in a page."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from itertools import dropwhile, takewhile
from typing import NamedTuple
from xml.etree.ElementTree import Element

from markdown.extensions.toc import render_inner_html, strip_tags, unique
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString
from pathspec import GitIgnoreSpec

from tfguide.render.page import Page
from tfguide.render.search import Term, get_page_url
from tfguide.render.syntax.placeholders import Placeholders

GLOSSARY_PAGE = "glossary.md"

_ENTRY = re.compile(r"(?m)^(\S.*)\n+: +(.*(?:\n +\S.*)*)")
_HEADING_TAGS = {f"h{level}" for level in range(1, 7)}
_NON_PROSE_TAGS = {"a", "abbr", "code", "pre", "summary", "dt", "th", *_HEADING_TAGS}


class _Entry(NamedTuple):
    anchor: str
    definition: str


def add_term_anchors(page: Page, root: Element, placeholders: Placeholders) -> list[Term]:
    """Add an anchor to each term on the glossary page, and return the terms for indexing."""

    def render_text(element: Element) -> str:
        return strip_tags(render_inner_html(element, placeholders.md))

    terms: list[Term] = []
    used_anchors: set[str] = set()
    for name, definitions in _iterate_terms(root):
        source = placeholders.restore_source("".join(name.itertext()))
        name.set("id", anchor := name.get("id") or _create_anchor(unescape(source), used_anchors))
        link = name.find(".//a")
        lesson_url = None if link is None else get_page_url(page, link.get("href", ""))
        definition = " ".join(map(render_text, definitions))
        terms.append(Term(anchor, render_text(name), definition, lesson_url))
    return terms


def _iterate_terms(root: Element) -> Iterator[tuple[Element, list[Element]]]:
    """Yield each term and its definitions from definition lists and two-column tables. Each term is
    a separate search result, so these elements are excluded from their section's index entry."""
    for definition_list in root.iter("dl"):
        definition_list.set("data-search-exclude", "")
        for index, term in enumerate(definition_list):
            if term.tag == "dt":
                after_synonyms = dropwhile(lambda part: part.tag == "dt", definition_list[index:])
                yield term, list(takewhile(lambda part: part.tag == "dd", after_synonyms))
    for table in root.iter("table"):
        if all(len(row) == 2 for row in table.iter("tr")):
            table.set("data-search-exclude", "")
            yield from ((row[0], [row[1]]) for row in table.iterfind("tbody/tr"))


def _create_anchor(term: str, used_anchors: set[str]) -> str:
    """The `term-` prefix avoids collisions with heading anchors."""
    return unique("-".join(["term", *re.findall(r"[^\W_]+", term.lower())]), used_anchors)


class TooltipProcessor(Treeprocessor):
    def __init__(self, page: Page) -> None:
        super().__init__()
        course = page.context.course
        self._file = course.root / page.context.get_source_path(GLOSSARY_PAGE)
        target = posixpath.relpath(f"/{GLOSSARY_PAGE}", f"/{posixpath.dirname(page.path)}")
        # Site builders do not rewrite data attributes, so this must be the URL in the built site.
        url = page.links._replace(from_source=False).get_relative_url(page.path, target)
        self._glossary_url = None if _is_excluded(course.docs.exclude) else url

    def run(self, root: Element) -> None:
        if self._file.is_file():
            glossary = self._file.read_text("utf-8-sig", "replace")
            self._term_pattern, self._entries = _parse_glossary(glossary)
            self._unseen_terms = set(self._entries)
            self._add_tooltips(root)

    def _add_tooltips(self, element: Element) -> None:
        if element.tag in _NON_PROSE_TAGS or not self._unseen_terms:
            return
        element.text, children = self._split_at_terms(element.text)
        for child in element:
            self._add_tooltips(child)
            child.tail, tooltips = self._split_at_terms(child.tail)
            children += [child, *tooltips]
        element[:] = children

    def _split_at_terms(self, text: str | None) -> tuple[str | None, list[Element]]:
        """Return the text before the first unseen term, and a tooltip for each unseen term."""
        if not text or isinstance(text, AtomicString):
            return text, []
        first_uses = []
        for match in self._term_pattern.finditer(text):
            if (term := " ".join(match[1].lower().split())) in self._unseen_terms:
                self._unseen_terms.remove(term)
                first_uses.append((match, term))
        ends = [match.start() for match, _ in first_uses] + [len(text)]
        tooltips = []
        for (match, term), end in zip(first_uses, ends[1:], strict=True):
            entry = self._entries[term]
            tooltip = Element("abbr", title=entry.definition, tabindex="0")
            if self._glossary_url:
                tooltip.set("data-term", f"{self._glossary_url}#{entry.anchor}")
            tooltip.text, tooltip.tail = match[0], text[match.end() : end]
            tooltips.append(tooltip)
        return text[: ends[0]], tooltips


@lru_cache(1)
def _parse_glossary(glossary: str) -> tuple[re.Pattern[str], dict[str, _Entry]]:
    entries = {}
    used_anchors: set[str] = set()
    for source, definition in _ENTRY.findall(glossary):
        term, explicit_id = _strip_markdown(source), re.search(r"\{:? ?#([^\s}]+)", source)
        anchor = explicit_id[1] if explicit_id else _create_anchor(term, used_anchors)
        entries[term.lower()] = _Entry(anchor, _strip_markdown(definition))
    longest_first = sorted(entries, key=len, reverse=True)
    terms = "|".join(r"\s+".join(map(re.escape, term.split())) for term in longest_first)
    return re.compile(rf"(?<![\w-])({terms})(?:e?s)?(?![\w-])", re.IGNORECASE), entries


@lru_cache(1)
def _is_excluded(exclude_docs: str) -> bool:
    """An author may exclude the glossary page and use only its tooltips."""
    return GitIgnoreSpec.from_lines(exclude_docs.splitlines()).match_file(GLOSSARY_PAGE)


def _strip_markdown(markdown: str) -> str:
    text = re.sub(r"\[([^][]*)]\([^)[]*\)", r"\1", markdown)
    return " ".join(re.sub(r"[`*$]|\{:? ?#[^{}]*}", "", text).split())
