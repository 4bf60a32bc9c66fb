"""Format a record's JSON for line-based diffs: a line for each line of code or output, claim,
variable and library, but not for each number of a figure."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from io import BytesIO
from typing import Any

import orjson

# How many nesting levels are expanded. For cells, that reaches the lines of a displayed table.
_DEPTHS = {"cells": 6, "device": 0}
MAX_SPLIT_LINES = 10_000
"""Nobody reads the diff of a longer text, and each line in a list takes tens of bytes."""


def format_record_json(fields: dict[str, Any]) -> bytes:
    """Each piece is written at once, as orjson allocates 4 kB for even the shortest."""
    buffer = BytesIO()
    for index, (key, value) in enumerate(fields.items()):
        buffer.write(b"%s\n%s: " % (b"," if index else b"{", orjson.dumps(key)))
        buffer.writelines(_format_value(value, _DEPTHS.get(key, 1), b"\n"))
    buffer.write(b"\n}\n")
    return buffer.getvalue()


def split_cell_texts(cells: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Split each text in `cells` into a list of lines, as in an .ipynb file."""

    def split_lines(text: Any) -> Any:
        is_short = type(text) is str and text.count("\n") <= MAX_SPLIT_LINES
        return text.splitlines(True) if is_short else text

    return _map_texts(cells, split_lines)


def join_cell_texts(cells: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    def join_lines(lines: Any) -> Any:
        is_text = type(lines) is list and all(type(line) is str for line in lines)
        return "".join(lines) if is_text else lines

    return _map_texts(cells, join_lines)


def _map_texts(
    cells: Sequence[Mapping[str, Any]], convert: Callable[[Any], Any]
) -> list[dict[str, Any]]:
    def map_output(output: dict[str, Any]) -> dict[str, Any]:
        if "text" in output:
            return output | {"text": convert(output["text"])}
        if "data" in output:
            texts = {k: convert(it) for k, it in output["data"].items() if k.startswith("text/")}
            return output | {"data": output["data"] | texts}
        return output

    return [
        {**cell, "code": convert(cell["code"]), "outputs": list(map(map_output, cell["outputs"]))}
        for cell in cells
    ]


def _format_value(value: Any, depth: int, newline: bytes) -> Iterator[bytes]:
    """`newline` includes the indentation of the line on which `value` starts."""
    if not (depth and value and isinstance(value, dict | list)):
        yield orjson.dumps(value)
        return
    is_mapping = isinstance(value, dict)
    yield b"{" if is_mapping else b"["
    for index, item in enumerate(value):
        yield (b"," if index else b"") + newline + b" "
        if is_mapping:
            yield orjson.dumps(item) + b": "
        yield from _format_value(value[item] if is_mapping else item, depth - 1, newline + b" ")
    yield newline + (b"}" if is_mapping else b"]")
