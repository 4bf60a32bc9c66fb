"""Find the sentences of the current pages whose inline values differ in the old records."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from tfguide.diff.alignment import align_sequences
from tfguide.diff.formats import Change
from tfguide.diff.noise import is_noise
from tfguide.model.record import Record
from tfguide.model.snippet import Cell, Snippet
from tfguide.render.context import DirectiveError, Lesson
from tfguide.render.values import format_inline_value
from tfguide.util.errors import SourceLocation

if TYPE_CHECKING:
    from tfguide.render.syntax.sentences import Sentence, ValueReference

type SentenceFinder = Callable[[Container[str]], list[Sentence]]
"""Returns the sentences of the course's pages with inline values from the named lessons."""


class SentenceChange(NamedTuple):
    location: SourceLocation
    spans: list[str | Change]
    is_noise: bool


class _ValueReader:
    """Formats inline values from `record`, whose cells may differ from those of `snippet`."""

    def __init__(self, snippet: Snippet, record: Record) -> None:
        location = SourceLocation(record.path)
        cells = [Cell(cell["name"], cell["code"], location) for cell in record.cells]
        self._lesson = Lesson(replace(snippet, parts=cells), record)
        self._indices: list[int | None] = []
        """For each cell of `snippet`, the index of the record's last cell that had run by then."""
        last_index = None
        keys = (lambda it: it[1].name or it[1].code, lambda it: it[1].code)
        for old, new in align_sequences([*enumerate(cells)], [*enumerate(snippet.cells)], *keys):
            last_index = old[0] if old else last_index
            if new:
                self._indices.append(last_index)

    def format_value(self, citation: "ValueReference") -> str | None:
        index = (
            None if citation.last_cell_index is None else self._indices[citation.last_cell_index]
        )
        try:
            return format_inline_value(self._lesson, citation.form, index)
        except DirectiveError:
            return None


def compare_sentences(
    sentences: Iterable["Sentence"], old: Mapping[str, Record], new: Mapping[str, Record]
) -> Iterator[tuple[str, SentenceChange]]:
    """Yield (lesson name, change). A report may be public, so local metadata is never read."""

    @cache
    def get_readers(lesson: Lesson) -> tuple[_ValueReader, _ValueReader]:
        snippet, record = lesson.snippet, new[lesson.snippet.name]
        return _ValueReader(snippet, old.get(snippet.name, record)), _ValueReader(snippet, record)

    def compare_value(citation: "ValueReference") -> Change:
        """A value that the old record lacks counts as unchanged."""
        before, after = (it.format_value(citation) for it in get_readers(citation.lesson))
        after = "(unavailable)" if after is None else after
        return Change(after if before is None else before, after)

    for sentence in sentences:
        spans = [it if isinstance(it, str) else compare_value(it) for it in sentence]
        changes: dict[str, SentenceChange] = {}
        for citation, value in zip(sentence, spans, strict=True):
            if isinstance(citation, str) or isinstance(value, str) or value.old == value.new:
                continue
            name = citation.lesson.snippet.name
            if name not in changes or changes[name].is_noise:
                changes[name] = SentenceChange(citation.location, spans, is_noise(*value))
        yield from changes.items()
