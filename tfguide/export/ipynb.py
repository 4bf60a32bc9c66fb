"""Create and serialize notebook cells whose outputs display in both Jupyter and Colab."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import orjson

from tfguide.assets import plotly_js
from tfguide.model.outputs import PLOTLY, Output, display_data
from tfguide.model.widgets import WIDGET, WIDGET_STATE
from tfguide.render.outputs import escape, format_error

Cell = dict[str, Any]

COLLAPSED_TAGS = ("hide-input",)

_HIDING_TAGS = {
    "source_hidden": {"hide-input", "hide-cell"},
    "outputs_hidden": {"hide-output", "hide-cell"},
}

_PLOTLY_TEMPLATE = """<div id="{id}">{alt}</div><script>
document.head.append(Object.assign(document.createElement("script"), {{
  src: "https://cdn.plot.ly/plotly-{version}.min.js",
  onload() {{
    const box = document.getElementById("{id}");
    box.textContent = "";
    Plotly.newPlot(box, {figure});
  }},
}}));
</script>"""


def create_markdown_cell(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def create_code_cell(code: str, outputs: Iterable[Output] = (), tags: Collection[str] = ()) -> Cell:
    metadata: dict[str, Any] = {"tags": sorted(tags)} if tags else {}
    if hidden := {key: True for key, hiding_tags in _HIDING_TAGS.items() if hiding_tags & {*tags}}:
        metadata["jupyter"] = hidden
    if "source_hidden" in hidden:
        metadata["cellView"] = "form"  # Colab's equivalent
    cell: Cell = {"cell_type": "code", "metadata": metadata, "execution_count": None}
    return cell | {"source": code, "outputs": list(map(_make_portable, _add_captions(outputs)))}


def serialize_notebook(cells: list[Cell], kernel: Mapping[str, str] | None = None) -> bytes:
    """Avoids nbformat, which is too slow to import in every build. The tests validate with it."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python", **(kernel or {})}
    return orjson.dumps(
        {
            "nbformat": 4,
            "nbformat_minor": 5,
            "metadata": {"kernelspec": kernel, "language_info": {"name": kernel["language"]}},
            "cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells, 1)],
        },
        option=orjson.OPT_APPEND_NEWLINE,
    )


def _add_captions(outputs: Iterable[Output]) -> Iterator[Output]:
    """Jupyter has no captions, so emit each one as a separate output after its figure."""
    for output in outputs:
        yield output
        if caption := str(output.get("metadata", {}).get("caption", "")):
            markup = f"<p><em>{escape(caption)}</em></p>"
            yield display_data({"text/html": markup, "text/plain": caption}, {})


def _make_portable(output: Output) -> Output:
    if output.get("output_type") == "error":
        return output | {"traceback": [format_error(output)]}
    data = output.get("data", {})
    if WIDGET in data:  # a widget's state ends with its kernel
        return output | {
            "data": {key: value for key, value in data.items() if key not in (WIDGET, WIDGET_STATE)}
        }
    if PLOTLY not in data:
        return output
    # JupyterLab renders Plotly's MIME type if plotly is installed. Colab requires HTML.
    figure = orjson.dumps(data[PLOTLY]).replace(b"<", rb"\u003c")
    markup = _PLOTLY_TEMPLATE.format(
        id=f"figure-{hashlib.sha256(figure).hexdigest()[:12]}",
        alt=escape(data.get("text/plain", "A figure")),
        version=_read_plotly_js_version(),
        figure=figure.decode(),
    )
    return output | {"data": data | {"text/html": markup}}


@cache
def _read_plotly_js_version() -> str:
    with plotly_js().open(encoding="utf-8") as script:
        return str(re.findall(r"plotly\.js v(\S+)", script.read(200))[0])
