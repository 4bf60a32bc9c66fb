"""Parse a notebook: an .ipynb file, or a text format that jupytext reads."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import orjson

from tfguide.model.outputs import PLOTLY
from tfguide.model.snippet import Cell, Prose, Snippet, SourceFormat, parse_python
from tfguide.model.widgets import WIDGET, WIDGET_STATE, select_widget_state
from tfguide.project.docs import Jupyter
from tfguide.project.documents import get_language
from tfguide.project.fences import FRONT_MATTER
from tfguide.project.parsers.defaults import get_defaults, parse_front_matter
from tfguide.project.parsers.options import Options, apply_options, normalize_tags, select_options
from tfguide.project.parsers.prose import Dialect, ProseFilter
from tfguide.project.parsers.solutions import TEXT_STUB, has_solution_region, redact_solutions
from tfguide.util.errors import SourceLocation, create_error, describe_unknown

_NBFORMAT_VERSION = 4
_CELL_TYPES = ("code", "markdown", "raw")
_DEFAULT_PLOT_COLOUR = "#E5ECF6"
_MAGIC = re.compile(r"(?m)^([ \t]*+)(?:[\w, ]++=[ \t]*+)?(?:%%?[A-Za-z]|![^=]).*$")
_PERCENT_MARKER = r"# ?%%(?!\S)"
_PERCENT_PROSE = re.compile(
    rf"(?m)^{_PERCENT_MARKER}.*\[(?:markdown|md|raw)].*+\n(?:(?!{_PERCENT_MARKER})(?:#.*+)?\n)*+"
    rf"(?={_PERCENT_MARKER})"
)


def parse_notebook(
    name: str, path: str, text: str, jupyter: Jupyter | None, defaults: Options
) -> Snippet:
    try:
        notebook = _load_notebook(text)
        locations = [
            SourceLocation(path, cell=number + 1) for number in range(len(notebook["cells"]))
        ]
        defaults = defaults | get_defaults(notebook.get("metadata", {}), SourceLocation(path))
        return _CellParser(jupyter, defaults, "notebook").parse_cells(
            name, path, notebook, locations
        )
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        location = SourceLocation(path, getattr(error, "lineno", None))
        raise create_error(f"not a Jupyter notebook: {error}", location) from None


def parse_jupytext(
    name: str, path: str, text: str, jupyter: Jupyter | None, defaults: Options
) -> Snippet:
    import jupytext

    start = SourceLocation(path, 1)
    is_myst = path.endswith(".md") and "{code-cell}" in text  # its header need not say so
    metadata = parse_front_matter(text, start) if is_myst else {}
    if is_myst and (header := FRONT_MATTER.match(text)):  # jupytext refuses many valid ones
        text = "\n" * header[0].count("\n") + text[header.end() :]
    try:
        first, *others = _split_after_fences(text) if path.endswith(".py") else [text]
        notebook = jupytext.reads(first, "md:myst" if is_myst else path.rpartition(".")[2])
        notebook.cells += [cell for it in others for cell in jupytext.reads(it, "py:percent").cells]
    except Exception as error:  # jupytext's, YAML's and nbformat's errors share no base class
        raise create_error(f"jupytext cannot read it: {error}", start) from None
    locations = [SourceLocation(path, line) for line in _find_first_lines(notebook.cells, text)]
    for cell, location in zip(notebook.cells, locations, strict=True):
        if invalid := cell.metadata.get("incorrectly_encoded_metadata"):
            raise create_error(f"jupytext cannot read this cell's options: {invalid}", location)
    metadata = notebook.metadata | metadata
    dialect: Dialect = "myst" if is_myst else "markdown" if path.endswith(".md") else "notebook"
    parser = _CellParser(jupyter, defaults | get_defaults(metadata, start), dialect)
    return parser.parse_cells(
        name, path, {"cells": notebook.cells, "metadata": metadata}, locations
    )


def create_snippet(
    name: str, path: str, parts: Sequence[Cell | Prose], source_format: SourceFormat
) -> Snippet:
    """The snippet's `source` is only the code that runs, so that other edits cause no rerun."""
    cells = [part for part in parts if isinstance(part, Cell)]
    runnable = [("" if cell.is_skipped else cell.code, cell.may_raise) for cell in cells]
    trees = [
        (cell.location, ast.increment_lineno(parse_ipython(cell.code), cell.offset))
        for cell in cells
        if not cell.is_skipped
    ]
    source = orjson.dumps(runnable).decode()
    return Snippet(name, path, source, parts, trees, source_format)


def parse_ipython(code: str) -> ast.Module:
    """Parse `code`, with `pass` replacing IPython-only syntax and what IPython will reject."""
    plain = _MAGIC.sub(r"\1pass", strip_matplotlib_magic(code))
    for candidate in (code, plain):
        try:
            return parse_python(candidate)
        except (SyntaxError, ValueError):
            continue
    return parse_python("pass")


def strip_matplotlib_magic(code: str) -> str:
    """`%matplotlib` has no effect, as a cell's figures are always shown."""
    return re.sub(r"(?m)^%matplotlib .*", "", code)


def _split_after_fences(script: str) -> list[str]:
    """Split after each Markdown cell with a fence, as jupytext ignores `# %%` in an open one."""
    ends = [it.end() for it in _PERCENT_PROSE.finditer(script) if re.search("```|~~~", it[0])]
    return [script[start:end] for start, end in pairwise([0, *ends, len(script)])]


def _load_notebook(text: str) -> dict[str, Any]:
    """Every build reads every notebook, and nbformat takes about 75 ms to load and read its first,
    where a whole unchanged build takes 250. So it is used only to upgrade older formats."""
    notebook: dict[str, Any] = orjson.loads(text)
    if notebook.get("nbformat", _NBFORMAT_VERSION) >= _NBFORMAT_VERSION:
        return notebook
    import nbformat

    try:
        return dict(nbformat.reads(text, as_version=_NBFORMAT_VERSION))  # type: ignore[no-untyped-call]
    except nbformat.ValidationError as error:
        raise ValueError(error.message) from None


class _CellParser:
    def __init__(self, jupyter: Jupyter | None, defaults: Options, dialect: Dialect) -> None:
        self._jupyter, self._defaults = jupyter, defaults
        self._prose_filter = ProseFilter(dialect)

    def parse_cells(
        self, name: str, path: str, notebook: Mapping[str, Any], locations: list[SourceLocation]
    ) -> Snippet:
        metadata = notebook.get("metadata", {})
        self._widget_state = metadata.get("widgets", {}).get(WIDGET_STATE, {})
        cells = zip(notebook["cells"], locations, strict=True)
        parts = [self._parse_cell(cell, it) for cell, it in cells]
        self._prose_filter.check_closed()
        return replace(
            create_snippet(name, path, parts, "notebook"),
            kernel=metadata.get("kernelspec", {}) | {"language": get_language(metadata)},
            notices=self._prose_filter.notices,
        )

    def _parse_cell(self, cell: dict[str, Any], location: SourceLocation) -> Cell | Prose:
        text, metadata = "".join(cell["source"]).replace("\r\n", "\n"), cell.get("metadata", {})
        if cell["cell_type"] not in _CELL_TYPES:
            message = describe_unknown("cell type", str(cell["cell_type"]), _CELL_TYPES)
            raise create_error(message, location)
        is_code = cell["cell_type"] == "code"
        is_solution = bool(metadata.get("nbgrader", {}).get("solution"))
        tags = self._get_tags(metadata, is_code, location)
        if is_code:
            name = metadata.get("name") or metadata.get("title")
            offset = location.line - 1 if location.line else 0
            options = self._defaults | select_options(metadata, location)
            parsed = apply_options(Cell(name, text, location, tags, offset), options)
            parsed = parsed._replace(saved_outputs=self._get_saved_outputs(cell, parsed))
            return redact_solutions(parsed, is_solution)
        if location.cell == 1 or location.line == 1 or cell["cell_type"] == "raw":
            self._defaults |= get_defaults(parse_front_matter(text, location), location)
        if is_solution and not has_solution_region(text):
            text = TEXT_STUB
        if tags.isdisjoint(("remove-cell", "remove-input")):
            text = self._prose_filter.filter_text(text, location)
        return Prose(text, location, tags, cell["cell_type"] == "raw", cell.get("attachments", {}))

    def _get_tags(
        self, metadata: Mapping[str, Any], is_code: bool, location: SourceLocation
    ) -> frozenset[str]:
        saved_tags = metadata.get("tags", ())
        tags = {*(re.findall(r"[\w-]+", saved_tags) if isinstance(saved_tags, str) else saved_tags)}
        tags |= self._jupyter.get_implied_tags(tags, is_code) if self._jupyter else set()
        if metadata.get("nbsphinx") == "hidden" or (is_code and self._prose_filter.is_hiding):
            tags.add("remove-cell")
        return normalize_tags(tags, location)

    def _get_saved_outputs(self, cell: dict[str, Any], parsed: Cell) -> list[dict[str, Any]]:
        tag_config = self._jupyter.remove_tag_config if self._jupyter else {}
        removed_tags = {*tag_config.get("remove_single_output_tags", ())}
        return [
            _normalize_output(output, self._widget_state)
            for output in cell.get("outputs", ())
            if removed_tags.isdisjoint(output.get("metadata", {}).get("tags", ()))
            if output.get("name") not in parsed.removed_streams
        ]


def _normalize_output(output: dict[str, Any], widget_state: dict[str, Any]) -> dict[str, Any]:
    """Join the texts that an .ipynb file stores as lists of lines."""
    if "text" in output:
        return output | {"text": "".join(output["text"])}
    if "data" not in output:
        return output
    data: dict[str, Any] = {
        k: it if k.endswith("json") else "".join(it) for k, it in output["data"].items()
    }
    if PLOTLY in data:
        _remove_default_template(data[PLOTLY].get("layout", {}))
    if (model_id := data.get(WIDGET, {}).get("model_id")) in widget_state.get("state", ()):
        data[WIDGET_STATE] = select_widget_state(widget_state, model_id)
    return {"output_type": "display_data", "data": data, "metadata": output.get("metadata", {})}


def _remove_default_template(layout: dict[str, Any]) -> None:
    """Remove Plotly's default template: the site's own follows the light or dark theme."""
    if layout.get("template", {}).get("layout", {}).get("plot_bgcolor") == _DEFAULT_PLOT_COLOUR:
        del layout["template"]
    if isinstance(layout.get("title"), str):
        layout["title"] = {"text": layout["title"]}


def _find_first_lines(cells: list[dict[str, Any]], text: str) -> Iterator[int]:
    """jupytext drops line numbers, so search for each cell's text, ignoring comment prefixes."""
    lines = [line.lstrip("# ").rstrip() for line in text.split("\n")]
    start = 0
    for cell in cells:
        cell_lines = [line.lstrip("# ").rstrip() for line in cell["source"].split("\n")]
        blank_count = next((number for number, line in enumerate(cell_lines) if line), 0)
        try:
            start = max(lines.index(cell_lines[blank_count], start) - blank_count, 0)
        except ValueError:
            cell_lines = []
        yield start + 1
        if cell["cell_type"] != "raw":  # jupytext rewrites a header, so its lines may differ
            start += len(cell_lines)
