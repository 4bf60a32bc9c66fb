"""Format a report as one offline HTML page, with old and new figures side by side."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template

from tfguide.assets import ASSETS, plotly_js
from tfguide.diff.formats import Block, Change, Heading, Listing, ListItem, Paragraph, Table
from tfguide.model.outputs import PLOTLY, Output, is_picture
from tfguide.render.gallery import format_data_members
from tfguide.render.outputs import DATA_DIRECTORY, escape, render_output

_LINE_TAGS = {"-": "del", "+": "ins"}


def format_html(title: str, blocks: Iterable[Block]) -> bytes:
    files: dict[str, bytes] = {}
    body = "\n".join(_render_block(block, files) for block in blocks)
    page = Template(Path(__file__).with_name("page.html").read_text("utf-8")).substitute(
        title=escape(title),
        body=body,
        colours=(ASSETS / "colours.css").read_text("utf-8"),
        plotly=plotly_js().read_text("utf-8") if files else "",
        figure_style=(ASSETS / "figure-style.js").read_text("utf-8"),
        figures=format_data_members(files, DATA_DIRECTORY),
    )
    return page.encode("utf-8", "backslashreplace")


def _render_block(block: Block, files: dict[str, bytes]) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level - 1}>{escape(text)}</h{level - 1}>"
        case Paragraph(text):
            return f"<p>{escape(text)}</p>"
        case ListItem(spans, outputs):
            item = f"<ul><li>{''.join(map(_render_span, spans))}</ul>"
            return item + _render_outputs(outputs, files)
        case Table(columns, rows):
            header = "".join(f"<th>{name}" for name in columns)
            body = "".join(_render_row(columns, row) for row in rows)
            return f"<table><thead><tr>{header}<tbody>{body}</table>"
        case Listing(title, lines):
            tags = (_LINE_TAGS.get(line[0], "span") for line in lines)
            text = "\n".join(f"<{t}>{escape(it)}</{t}>" for t, it in zip(tags, lines, strict=True))
            return f"<details open><summary>{title}</summary><pre tabindex=0>{text}</pre></details>"


def _render_row(columns: Sequence[str], row: Sequence[str | Change]) -> str:
    cells = zip(columns, map(_render_span, row), strict=True)
    return "<tr>" + "".join(f'<td data-label="{name}">{markup}</td>' for name, markup in cells)


def _render_span(span: str | Change) -> str:
    if isinstance(span, str):
        return escape(span)
    old, new = map(escape, span)
    return new if old == new else f"<del>{old}</del> → <ins>{new}</ins>"


def _render_outputs(outputs: Sequence[Output | None], files: dict[str, bytes]) -> str:
    sides = [
        f"<section><h3>{label}</h3>{_render_picture(output, files)}</section>"
        for label, output in zip(("Old", "New"), outputs, strict=False)
    ]
    return f'<div class="pair">{"".join(sides)}</div>' if any(outputs) else ""


def _render_picture(output: Output | None, files: dict[str, bytes]) -> str:
    """Any HTML in `output` is omitted, as it may need scripts or the network."""
    if not (output and is_picture(output["data"])):
        return "<p>This output is shown only on the site.</p>" if output else "<p>None.</p>"
    prefixes = (PLOTLY, "image/", "text/plain")
    data = {kind: it for kind, it in output["data"].items() if kind.startswith(prefixes)}
    return render_output(output | {"data": data}, files)
