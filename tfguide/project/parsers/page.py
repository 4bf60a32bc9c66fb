"""Parse a Markdown page, whose `{python}` fences are its cells."""

from collections.abc import Callable
from typing import Any

from tfguide.model.snippet import Cell, Snippet
from tfguide.project.fences import Fence, find_fences
from tfguide.project.parsers.defaults import get_defaults, parse_front_matter
from tfguide.project.parsers.notebook import create_snippet
from tfguide.project.parsers.options import Options, apply_options, create_options, hides_code
from tfguide.project.parsers.prose import ProseFilter
from tfguide.project.parsers.solutions import redact_solutions
from tfguide.util.errors import SourceLocation, create_error


def parse_page(
    name: str,
    path: str,
    text: str,
    project_defaults: Options,
    expand_includes: Callable[[str, SourceLocation], str] = lambda code, location: code,
) -> Snippet:
    """jupytext is not used: it gives no line numbers and misses fences in lists or admonitions."""
    start = SourceLocation(path, 1)
    defaults = project_defaults | get_defaults(parse_front_matter(text, start), start)
    prose_filter = ProseFilter("page", hides_code(defaults))
    public_lines = prose_filter.filter_text(text, start).split("\n")
    cells = []
    for fence in find_fences(text):
        if fence.is_cell:
            location = SourceLocation(path, fence.lines.start + 1)
            header = _parse_header(fence, location)
            tags = {*header.pop("tags", ())}
            if not public_lines[fence.lines.start]:
                tags.add("remove-cell")
            code = expand_includes(fence.code, location)
            cell = Cell(header.get("name"), code, location, frozenset(tags), location.line or 0)
            cell = apply_options(cell, defaults | create_options(header, location))
            is_solution = "nbgrader" in header and "solution" in fence.info
            cells.append(redact_solutions(cell, is_solution))
    prose_filter.check_closed()
    return create_snippet(name, path, cells, "page")


def _parse_header(fence: Fence, location: SourceLocation) -> dict[str, Any]:
    """Parse options in R Markdown's syntax: `{python train, echo=FALSE}`."""
    if fence.info.lower() == "{python}":
        return {}
    import jupytext

    try:
        [cell] = jupytext.reads(f"```{fence.info}\n```", "Rmd").cells
    except Exception:  # jupytext's and nbformat's exceptions share no base class
        cell = None
    if not cell or cell.cell_type != "code" or "incorrectly_encoded_metadata" in cell.metadata:
        raise create_error(
            f"the options in {fence.info} cannot be read; use `#| name: value`", location
        )
    return dict(cell.metadata)
