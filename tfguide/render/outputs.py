"""Render Jupyter outputs as HTML."""

import hashlib
import html
import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Any

import orjson

from tfguide.execution.text import clean_output, remove_colours
from tfguide.model.outputs import PLOTLY, Output
from tfguide.model.widgets import WIDGET
from tfguide.render import frames
from tfguide.render.ansi import render_colours
from tfguide.render.documents import JAVASCRIPT
from tfguide.render.latex import Formula, typeset
from tfguide.render.libraries import localize_libraries
from tfguide.render.links import rewrite_links
from tfguide.render.sanitize import sanitize_output
from tfguide.render.syntax.jupyter import render_markdown
from tfguide.runtime.displays import get_plain_text

DATA_DIRECTORY = "assets/tfguide/data"

_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
_TEXT_TYPES = {"text/plain", "text/latex", "application/json"}
_MAX_INDEXED_LENGTH = 4000  # characters; enough for a traceback
_MAX_LOG_BLOCKS = 200  # a browser takes many seconds to lay out thousands
_STREAM_FORMATS = {"stderr": "\x1b[33m{}\x1b[39m"}
_MAP_HOSTS = {
    "cdn.plot.ly": re.compile("scattergeo|choropleth"),
    "basemaps.cartocdn.com": re.compile("(scatter|choropleth|density)map(box)?"),
}


def render_output(
    output: Output,
    files: dict[str, bytes],
    notices: list[str] | None = None,
    resolve_url: Callable[[str], str] = str,
) -> str:
    """Render the richest MIME type in `output`. The data and libraries that it needs are added to
    `files`, and what cannot be shown to `notices`. `resolve_url` rewrites its relative links."""
    notices = [] if notices is None else notices
    if output.get("output_type") == "error":
        return render_text(clean_output(format_error(output).encode()), "tfg-output tfg-error")
    if "data" not in output:
        text = clean_output(output.get("text", "").encode(), keeps_colours=True)
        return render_text(text, "tfg-output" + " tfg-stderr" * (output.get("name") == "stderr"))
    data = output["data"]
    if PLOTLY in data:
        return _render_figure(output, files)
    if "text/html" in data and frames.needs_frame(data["text/html"]):
        markup = rewrite_links(localize_libraries(data["text/html"], files, notices), resolve_url)
        name = store_json(markup, files, frames.FRAME_DIRECTORY)
        return frames.render_frame(name, markup, escape(_get_title(output)))
    if "text/html" in data or "text/markdown" in data:
        source = (
            data["text/html"] if "text/html" in data else render_markdown(data["text/markdown"])
        )
        markup = rewrite_links(sanitize_output(source), resolve_url)
        return frames.defer_remote(_wrap_rich_output(markup), frames.list_hosts(markup))
    if "text/latex" in data and (formula := _render_latex(data["text/latex"])):
        return _wrap_rich_output(formula)
    if mime_type := next((mime_type for mime_type in _IMAGE_TYPES if mime_type in data), None):
        return _render_image(output, mime_type)
    if WIDGET in data:
        notices.append("a widget cannot be shown, as the notebook has no saved state for it")
        return render_note("This is a widget. Download the notebook and run it to use it.")
    if unknown_types := data.keys() - _TEXT_TYPES:
        notices.append(f"an output of the type {', '.join(sorted(unknown_types))} cannot be shown")
    return "" if JAVASCRIPT in data else render_text(get_plain_text(data))


def format_error(output: Output) -> str:
    """Omit the saved traceback, which contains source code and the author's directory names."""
    return f"{output.get('ename')}: {output.get('evalue', '')}".removesuffix(": ")


def render_text(text: str, classes: str = "tfg-output") -> str:
    """Short text, such as an error message, is searchable. A long log would bloat the index."""
    content = escape(text.rstrip("\n"))
    if "\x1b" in text:
        content = render_colours(clean_output(text.rstrip("\n").encode(), keeps_colours=True))
    exclude = "" if len(text) <= _MAX_INDEXED_LENGTH else " data-search-exclude"
    return text and f'<pre class="{classes}" tabindex="0"{exclude}><samp>{content}</samp></pre>'


def merge_log(streams: Sequence[Output]) -> Sequence[Output]:
    """Join a long alternation of `streams` into one text, with standard error in yellow."""
    texts = (_STREAM_FORMATS.get(it.get("name", ""), "{}").format(it["text"]) for it in streams)
    return [{"text": "".join(texts)}] if len(streams) > _MAX_LOG_BLOCKS else streams


def render_note(text: str) -> str:
    return f'<p class="tfg-note" data-search-exclude>{escape(text)}</p>'


def render_details(label: str, markup: str, is_indexed: bool = True) -> str:
    """Wrap `markup` in a collapsed `details` element. Return "" if `markup` is empty."""
    exclude = "" if is_indexed else " data-search-exclude"
    summary = f"<summary>Show the {label}</summary>"
    return markup and f'<details class="tfg-fold"{exclude}>{summary}{markup}</details>'


def escape(text: str) -> str:
    """Escape HTML and remove control characters, which Python-Markdown uses in its placeholders."""
    return html.escape(re.sub(r"[\0-\x08\x0b-\x1f]", "", text))


def store_json(content: Any, files: dict[str, bytes], directory: str = DATA_DIRECTORY) -> str:
    """Add `content` to `files` and return its name: a content hash, so that no cache is stale."""
    encoded = orjson.dumps(content)
    name = hashlib.sha256(encoded).hexdigest()[:16]
    files[f"{directory}/{name}.json"] = encoded
    return name


def _get_title(output: Output) -> str:
    """A frame's accessible name: its alt text, or the start of its object's `repr`."""
    text = remove_colours(get_plain_text(output["data"])).partition("\n")[0][:100]
    return str(output.get("metadata", {}).get("alt") or text or "An interactive output")


def _wrap_rich_output(markup: str) -> str:
    return markup and f'<div class="tfg-rich" tabindex="0" data-search-exclude>{markup}</div>'


def _render_latex(latex: str) -> str:
    """Return "" for invalid LaTeX: a library generated it, so the author cannot fix it."""
    formula = latex.strip().strip("$")
    if "$" in formula:
        return sanitize_output(render_markdown(latex))
    [result] = typeset([Formula(formula, display=True)])
    return "" if result.diagnostic else result.html


def _render_figure(output: Output, files: dict[str, bytes]) -> str:
    """Render an empty container of the figure's final size, to avoid a layout shift."""
    figure = output["data"][PLOTLY]
    layout = figure.get("layout", {})
    height = int(layout.get("height") or 380)
    row_count = len(layout.get("sliders", ()))
    if not row_count and layout.get("updatemenus"):  # buttons need a row even with no slider
        row_count = 1
    controls = f'<div class="tfg-controls" style="--rows:{row_count}"></div>' if row_count else ""
    markup = (
        f'<figure class="tfg-figure"><div class="tfg-plot" style="height:{height}px" '
        f'data-figure="{store_json(figure, files)}"></div>{controls}'
        f"{_render_caption(output, layout.get('title', {}).get('text'))}</figure>"
    )
    trace_types = {str(trace.get("type")) for trace in figure.get("data", ())}
    hosts = [host for host, types in _MAP_HOSTS.items() if any(map(types.fullmatch, trace_types))]
    return frames.defer_remote(markup, hosts)


def _render_caption(output: Output, title: str | None) -> str:
    """Render a figure's alt text and caption. The `alt` of `show()` alone is used for both."""
    metadata = output.get("metadata", {})
    alt = metadata.get("alt") or get_plain_text(output["data"]) or "A figure"
    if caption := metadata.get("caption"):
        return (
            f'<p class="tfg-unseen">{escape(alt)}</p>'
            f"<figcaption>{escape(str(caption))}</figcaption>"
        )
    if "alt" in metadata or alt in ("A figure", title):
        return f'<figcaption class="tfg-unseen">{escape(alt)}</figcaption>'
    return f"<figcaption>{escape(alt)}</figcaption>"


def _render_image(output: Output, mime_type: str) -> str:
    content = output["data"][mime_type]
    is_svg = "svg" in mime_type
    content = b64encode(content.encode()).decode() if is_svg else "".join(content.split())
    metadata = output.get("metadata", {})
    image_metadata = metadata.get(mime_type, {})
    alt = metadata.get("alt") or image_metadata.get("alt") or get_plain_text(output["data"])
    attributes = {"alt": alt or "A picture"}
    attributes |= {key: image_metadata[key] for key in ("width", "height") if key in image_metadata}
    attributes["src"] = f"data:{mime_type};base64,{content}"
    markup = " ".join(f'{name}="{escape(str(value))}"' for name, value in attributes.items())
    caption = metadata.get("caption") or ""
    caption = caption and f"<figcaption>{escape(str(caption))}</figcaption>"
    return f'<figure class="tfg-figure"><img {markup}>{caption}</figure>'
