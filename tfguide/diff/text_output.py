"""Compare the lines that a lesson printed, and the plain text of what it displayed."""

from collections.abc import Iterator
from typing import NamedTuple

from tfguide.diff.alignment import align_sequences
from tfguide.diff.figures import iterate_outputs
from tfguide.diff.noise import is_noise, strip_numbers
from tfguide.execution.text import clean_output
from tfguide.model.outputs import Output, is_picture
from tfguide.model.record import Record
from tfguide.runtime.displays import get_plain_text


class _Line(NamedTuple):
    cell: str
    text: str


class LineChange(NamedTuple):
    cell: str
    old: str | None
    new: str | None
    is_noise: bool = False


def compare_lines(old: Record, new: Record) -> Iterator[LineChange]:
    """Lines are aligned across cells, so splitting or renaming a cell is not a change."""
    keys = (lambda line: line.text, lambda line: strip_numbers(line.text))
    for before, after in align_sequences(_list_lines(old), _list_lines(new), *keys):
        if before and after:
            if before.text != after.text:
                is_negligible = is_noise(before.text, after.text, is_rounded=True)
                yield LineChange(after.cell, before.text, after.text, is_negligible)
        elif before:
            yield LineChange(before.cell, before.text, None)
        elif after:
            yield LineChange(after.cell, None, after.text)


def _list_lines(record: Record) -> list[_Line]:
    texts = ((cell, clean_output(_get_text(it).encode())) for cell, it in iterate_outputs(record))
    return [_Line(cell, line) for cell, text in texts for line in text.splitlines()]


def _get_text(output: Output) -> str:
    if "data" in output:
        return "" if is_picture(output["data"]) else get_plain_text(output["data"])
    if "ename" in output:  # the traceback's line numbers change with unrelated edits
        return f"{output['ename']}: {output['evalue']}"
    return str(output["text"])
