"""The block types of a report, and their formatting as plain text or GitHub Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from tfguide.model.outputs import Output

MAX_MARKDOWN_BYTES = 900_000  # GitHub discards a step summary that exceeds 1 MiB in total
_MAX_LISTING_LINES = 60
_MAX_TEXT_LENGTH = 1000
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")
_MARKDOWN_SYNTAX = re.compile(
    r"[\\`*~|<>&\[\]#]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # an underscore, unless it is inside a word
    r"|:(?=//)|(?<=www)\."  # an autolink
    r"|^[-+]|(?<=\d)[.)](?= )"  # a list marker
)


class Change(NamedTuple):
    old: str
    new: str


class Heading(NamedTuple):
    text: str
    level: int = 3


class Paragraph(NamedTuple):
    text: str


class ListItem(NamedTuple):
    spans: Sequence[str | Change]
    outputs: Sequence[Output | None] = ()
    """An old and a new output, which only HTML shows."""


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[str | Change]]


class Listing(NamedTuple):
    title: str
    lines: Sequence[str]


Block = Heading | Paragraph | ListItem | Table | Listing


def format_text(blocks: Iterable[Block]) -> Iterator[str]:
    """Yield lines. A table row takes two, because a claim's statement can fill the terminal."""
    for block in blocks:
        match block:
            case Heading(text, level) if level > 2:
                yield from ("", _format_span(text), "-" * len(text))
            case Heading(text):
                yield from (_format_span(text), "=" * len(text))
            case Paragraph(text):
                yield _format_span(text)
            case ListItem(spans):
                yield f"* {''.join(_format_span(it, has_brackets=True) for it in spans)}"
            case Table(columns, rows):
                for first, second, *rest in rows:
                    yield f"* {_format_span(first)}: {_format_span(second)}"
                    fields = zip(columns[2:], map(_format_span, rest), strict=True)
                    yield "    " + "   ".join(f"{name.lower()}: {it}" for name, it in fields if it)
            case Listing(title, lines):
                yield f"* {title}"
                yield from (f"    {_format_span(line)}" for line in lines)


def _format_span(span: str | Change, has_brackets: bool = False) -> str:
    if isinstance(span, str):
        return _CONTROL_CHARACTER.sub(" ", span)
    old, new = map(_format_span, span)
    if old == new:
        return new
    return f"[{old} -> {new}]" if has_brackets else f"{old} -> {new}"


def format_markdown(blocks: Sequence[Block]) -> bytes:
    """To fit `MAX_MARKDOWN_BYTES`, omit the listings first, and then truncate the end."""
    chunks = _encode_chunks(blocks)
    if sum(map(len, chunks)) <= MAX_MARKDOWN_BYTES:
        return b"".join(chunks)
    notice = b"\n**Shortened to fit a job's summary.** `--format text` gives the full report.\n\n"
    blocks = [ListItem([it.title]) if isinstance(it, Listing) else it for it in blocks]
    chunks = _encode_chunks(blocks)
    count = sum(size <= MAX_MARKDOWN_BYTES - len(notice) for size in accumulate(map(len, chunks)))
    return b"".join([*chunks[:count], notice])


def _encode_chunks(blocks: Iterable[Block]) -> list[bytes]:
    return [chunk.encode("utf-8", "backslashreplace") for chunk in _format_chunks(blocks)]


def _format_chunks(blocks: Iterable[Block]) -> Iterator[str]:
    """The document remains valid if it is truncated after any chunk."""
    for block in blocks:
        match block:
            case Heading(text, level):
                yield f"\n{'#' * level} {escape_markdown(text)}\n\n"
            case Paragraph(text):
                yield f"\n{escape_markdown(text)}\n\n"
            case ListItem(spans):
                yield f"- {''.join(map(escape_markdown, spans))}\n"
            case Table(columns, rows):
                yield f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|\n"
                yield from (f"| {' | '.join(map(escape_markdown, row))} |\n" for row in rows)
            case Listing(title, lines):
                fence = _format_fence(lines)
                yield f"\n<details><summary>{title}</summary>\n\n{fence}\n\n</details>\n\n"


def escape_markdown(span: str | Change) -> str:
    """GitHub requires a `<span>` around a literal dollar sign."""
    if isinstance(span, str):
        return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", _truncate_text(span)).replace("$", "<span>$</span>")
    old, new = map(escape_markdown, span)
    return new if old == new else f"<del>{old}</del> → <b>{new}</b>"


def _format_fence(lines: Sequence[str]) -> str:
    """Omit the middle of a long listing. Each line has a diff prefix, so none closes the fence."""
    if (omitted_count := len(lines) - _MAX_LISTING_LINES) > 0:
        half = _MAX_LISTING_LINES // 2
        lines = [*lines[:half], f"@@ {omitted_count:,} more lines here @@", *lines[-half:]]
    return "\n".join(["```diff", *map(_truncate_text, lines), "```"])


def _truncate_text(text: str) -> str:
    return _format_span(text if len(text) <= _MAX_TEXT_LENGTH else f"{text[:_MAX_TEXT_LENGTH]}…")
