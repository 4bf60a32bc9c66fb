"""Compare a lesson's figures, other rich outputs, published data and attached files."""

from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from mimetypes import guess_file_type
from typing import Any, NamedTuple

import orjson

from tfguide.diff.alignment import align_sequences
from tfguide.diff.noise import TOLERANCE, is_noise
from tfguide.model.outputs import PLOTLY, Output, display_data, is_picture
from tfguide.model.record import Record
from tfguide.runtime.displays import get_plain_text
from tfguide.util.errors import summarize_list


class FigureChange(NamedTuple):
    title: str
    description: str
    outputs: tuple[Output | None, ...] = ()

    @property
    def is_noise(self) -> bool:
        return not self.description


class _Figure(NamedTuple):
    cell: str
    output: Output

    @property
    def text(self) -> str:
        return get_plain_text(self.output["data"])

    @property
    def title(self) -> str:
        if not is_picture(self.output["data"]):
            return f"A rich output in {self.cell}"
        name = "" if self.text in ("", "A figure") else f' "{self.text}"'
        return f"The figure{name} in {self.cell}"


def iterate_outputs(record: Record) -> Iterator[tuple[str, Output]]:
    for number, cell in enumerate(record.cells, 1):
        label = f"the cell '{cell['name']}'" if cell["name"] else f"code cell {number}"
        yield from ((label, output) for output in cell["outputs"])


def compare_figures(old: Record, new: Record) -> Iterator[FigureChange]:
    for are_pictures in (True, False):
        keys = (lambda figure: figure.text, lambda figure: figure.cell)
        old_figures, new_figures = (_list_figures(record, are_pictures) for record in (old, new))
        for before, after in align_sequences(old_figures, new_figures, *keys):
            old_text, new_text = (it.text if it else "" for it in (before, after))
            # `compare_lines` reports a table whose text changed.
            if (figure := after or before) and (are_pictures or old_text == new_text):
                outputs = tuple(it.output if it else None for it in (before, after))
                for change in _compare_parts(figure.title, _get_parts(before), _get_parts(after)):
                    yield change._replace(outputs=outputs)
    yield from _compare_parts("The published data", old.data, new.data)
    for path in new.attachments | old.attachments:
        files = [{"content": it.outputs[path]} if path in it.outputs else None for it in (old, new)]
        for change in _compare_parts(f"The file {path}", *files):
            yield change._replace(outputs=(_get_image(old, path), _get_image(new, path)))


def _get_image(record: Record, path: str) -> Output | None:
    """Return the attached file at `path` as an output, if it is an image."""
    mime_type, content = guess_file_type(path)[0] or "", record.attachments.get(path)
    if not (content and mime_type.startswith("image/")):
        return None
    content = b64decode(content).decode("utf-8", "replace") if "svg" in mime_type else content
    return display_data({mime_type: content, "text/plain": path}, {})


def _list_figures(record: Record, are_pictures: bool) -> list[_Figure]:
    """Return the pictures if `are_pictures`, and otherwise the other rich outputs."""
    return [
        _Figure(cell, output)
        for cell, output in iterate_outputs(record)
        if output.get("data", {}).keys() - {"text/plain"}
        and is_picture(output["data"]) == are_pictures
    ]


def _get_parts(figure: _Figure | None) -> dict[str, Any] | None:
    if figure is None:
        return None
    parts = dict(figure.output["data"])
    spec, description = parts.pop(PLOTLY, {}), parts.pop("text/plain", "")
    caption = figure.output.get("metadata", {}).get("caption")
    return {**parts, **spec, "description": description, "caption": caption}


def _compare_parts(
    title: str, old: dict[str, Any] | None, new: dict[str, Any] | None
) -> Iterator[FigureChange]:
    if old is None or new is None:
        yield FigureChange(title, "is new" if old is None else "was removed")
    elif old != new:
        # On a logarithmic axis, a change in the smallest numbers is visible too.
        is_linear = b'"type":"log"' not in orjson.dumps(new.get("layout"))
        parts = [path.removeprefix(".") for path in _find_differences(old, new, "", is_linear)]
        yield FigureChange(title, f"changed: {summarize_list(parts)}" if parts else "")


def _find_differences(old: Any, new: Any, path: str, is_linear: bool) -> Iterator[str]:
    """Yield the paths at which two JSON values differ by more than noise."""
    if old == new:
        return
    old_array, new_array = _parse_array(old), _parse_array(new)
    if old_array is not None and new_array is not None:
        if not _are_close(old_array, new_array, is_linear):
            yield path
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in new | old:
            yield from _find_differences(old.get(key), new.get(key), f"{path}.{key}", is_linear)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (old_item, new_item) in enumerate(zip(old, new, strict=True)):
            yield from _find_differences(old_item, new_item, f"{path}[{index}]", is_linear)
    elif not (isinstance(old, str) and isinstance(new, str) and is_noise(old, new)):
        yield path


def _parse_array(value: Any) -> Any:
    """Convert a number, nested lists of numbers or a Plotly typed array; otherwise return None."""
    import numpy as np

    with suppress(ValueError, TypeError, LookupError):
        if isinstance(value, dict):
            shape = [int(size) for size in str(value.get("shape", -1)).split(",")]
            return np.frombuffer(b64decode(value["bdata"]), value["dtype"]).reshape(shape)
        if not isinstance(value, str) and (array := np.array(value)).dtype.kind in "iuf":
            return array
    return None


def _are_close(old: Any, new: Any, is_linear: bool) -> bool:
    import numpy as np

    if old.shape != new.shape or "f" not in (old.dtype.kind, new.dtype.kind):
        return bool(np.array_equal(old, new))
    finite = new[np.isfinite(new)].astype(float)
    atol = TOLERANCE * np.ptp(finite) if is_linear and finite.size else 0
    return bool(np.allclose(old, new, rtol=TOLERANCE, atol=atol, equal_nan=True))
