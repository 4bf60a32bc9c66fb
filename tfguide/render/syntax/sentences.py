"""Find the sentences that contain inline values, by parsing a page without rendering it."""

import re
from collections.abc import Container, Iterator
from contextlib import suppress
from html.parser import HTMLParser
from typing import NamedTuple

from markdown import Markdown

from tfguide.render.context import DirectiveError, Lesson, SnippetFailedError
from tfguide.render.directives import BRACES, InlineValue
from tfguide.render.outputs import escape
from tfguide.render.page import Page
from tfguide.render.syntax.cursor import CellCursor
from tfguide.render.syntax.extension import register_placeholders
from tfguide.render.syntax.placeholders import Placeholder
from tfguide.render.syntax.processors import TextHook, TreeHook
from tfguide.util.errors import SourceLocation

_VALUE_TOKEN = re.compile("\ufdd3([0-9]+)\ufdd4")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?![a-z])|(?<=[。！？])")


class ValueReference(NamedTuple):
    lesson: Lesson
    form: InlineValue
    last_cell_index: int | None
    location: SourceLocation


Sentence = list[str | ValueReference]


def find_sentences_with_values(
    md: Markdown, page: Page, text: str, names: Container[str]
) -> list[Sentence]:
    """Skip a page that has no inline value from a lesson in `names`. `md` must be unused."""
    citations = _CitationCollector(md, page, names).citations
    parser = _SentenceParser(md)
    parser.feed(md.convert(page.prepare_markdown(text)))
    return [
        [citations[int(part)] if index % 2 else part for index, part in enumerate(parts)]
        for sentence in parser.iterate_sentences()
        if len(parts := _VALUE_TOKEN.split(sentence)) > 1
    ]


class _CitationCollector:
    """Replaces each inline value with a token that holds its index in `citations`."""

    def __init__(self, md: Markdown, page: Page, names: Container[str]) -> None:
        self.citations: list[ValueReference] = []
        self._page, self._names = page, names
        self._cursor = CellCursor(page)
        self._placeholders = placeholders = register_placeholders(md, page)
        # Right after the placeholders are extracted (24).
        md.preprocessors.register(TextHook(self._skip_unrelated_page), "tfguide_skip", 23)
        # The priority at which a build evaluates them.
        hook = TreeHook(lambda root: placeholders.resolve_tokens(root, self._evaluate_placeholders))
        md.treeprocessors.register(hook, "tfguide_inline_values", 6.5)

    def _skip_unrelated_page(self, text: str) -> str:
        """Return "" if no inline value refers to `names`, because parsing is the slow step."""
        sources = (placeholder.source for placeholder in self._placeholders.all)
        for braces in {braces for source in sources for braces in re.findall(BRACES, source)}:
            with suppress(DirectiveError, SnippetFailedError):
                directive = self._page.directive_parser.parse(braces)
                if not isinstance(directive, InlineValue):
                    continue
                if self._page.get_lesson(directive.snippet).snippet.name in self._names:
                    return text
        return ""

    def _evaluate_placeholders(self, placeholders: list[Placeholder]) -> None:
        for placeholder in placeholders:
            placeholder.html = escape(self._tokenize_values(placeholder))

    def _tokenize_values(self, placeholder: Placeholder) -> str:
        def replace_braces(braces: re.Match[str]) -> str:
            in_maths = placeholder.is_maths or placeholder.container == "arithmatex"
            with suppress(DirectiveError, SnippetFailedError):  # a build reports the error
                directive = self._page.directive_parser.parse(braces[0], in_maths)
                if isinstance(directive, InlineValue):
                    start = placeholder.start + braces.start()
                    return self._add_citation(directive, braces[0], start)
                if directive and placeholder.is_alone:
                    self._cursor.advance_past(directive)
                    return ""
            return braces[0]

        return re.sub(BRACES, replace_braces, placeholder.source)

    def _add_citation(self, directive: InlineValue, source: str, start: int) -> str:
        lesson = self._page.get_lesson(directive.snippet)
        lesson.checked  # noqa: B018 - raises if the lesson is not run
        location = self._page.find_location(source, self._placeholders.count_before(source, start))
        last_cell_index = self._cursor.last_cell.get(lesson)
        self.citations.append(ValueReference(lesson, directive, last_cell_index, location))
        return f"\ufdd3{len(self.citations) - 1}\ufdd4"


class _SentenceParser(HTMLParser):
    """Collects the plain text of each block element, table row and attribute, such as `alt`."""

    def __init__(self, md: Markdown) -> None:
        super().__init__()
        self._md = md
        self._blocks: list[list[str]] = [[]]

    def iterate_sentences(self) -> Iterator[str]:
        self.close()
        for block in self._blocks:
            yield from _SENTENCE_END.split(" ".join("".join(block).split()))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        # Insert attribute values before the current block, which may continue.
        self._blocks[-1:-1] = [[value] for _, value in attrs if value]
        if tag not in ("td", "th"):
            self.handle_endtag(tag)
        elif any(map(str.strip, self._blocks[-1])):
            self.handle_data(" | ")

    def handle_endtag(self, tag: str) -> None:
        if tag not in ("td", "th") and self._md.is_block_level(tag):
            self._blocks.append([])

    def handle_data(self, data: str) -> None:
        self._blocks[-1].append(data)
