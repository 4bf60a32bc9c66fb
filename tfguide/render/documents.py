"""Convert the outputs that Jupyter draws with an extension or across several outputs to HTML."""

import re
from collections.abc import Iterable
from typing import Any

import orjson

from tfguide.model.outputs import Output
from tfguide.model.widgets import WIDGET, WIDGET_STATE
from tfguide.render.libraries import BOKEH_URL, VEGA_URL

JAVASCRIPT = "application/javascript"

_BOKEH_LOADER = "application/vnd.bokehjs_load.v0+json"
_BOKEH_PLOT = "application/vnd.bokehjs_exec.v0+json"
_VEGA_TYPE = re.compile(r"application/vnd\.vega(lite)?\.v(\d+)[+.]json")
_WIDGET_MANAGER_URL = "https://cdn.jsdelivr.net/npm/@jupyter-widgets/html-manager@1/dist/"
# The manager resolves its modules against the document's URL by default, and a frame has none.
_WIDGET_SCRIPTS = (
    '<script src="https://cdn.jsdelivr.net/npm/requirejs@2/require.js"></script>'
    f'<script>require.config({{ baseUrl: "{_WIDGET_MANAGER_URL}" }})</script>'
    f'<script src="{_WIDGET_MANAGER_URL}embed-amd.js"></script>'
)


def convert_to_documents(outputs: Iterable[Output]) -> list[Output]:
    """Return `outputs`, in which each chart or widget is one HTML output with all its scripts."""
    converted: list[Output] = []
    for output in outputs:
        data = output.get("data", {})
        previous = converted[-1].get("data", {}).get("text/html", "") if converted else ""
        if _BOKEH_LOADER in data:  # each plot's frame loads BokehJS itself
            converted = converted[:-1] if "Loading BokehJS" in previous else converted
        elif JAVASCRIPT in data and previous:
            script = data[JAVASCRIPT]
            libraries = _load_scripts(_list_bokeh_urls(script) if _BOKEH_PLOT in data else ())
            converted[-1] = _set_html(converted[-1], libraries + previous + _inline_script(script))
        elif markup := _embed_widget(data) or _embed_vega(data):
            converted.append(_set_html(output, markup))
        elif not _is_plotly_loader(data.get("text/html", "")):
            converted.append(output)
    return converted


def _is_plotly_loader(markup: str) -> bool:
    """A figure's own HTML starts with an element to draw in."""
    return "window.PlotlyConfig" in markup and markup.lstrip().startswith("<script")


def _set_html(output: Output, markup: str) -> Output:
    return output | {"data": output["data"] | {"text/html": markup}}


def _list_bokeh_urls(script: str) -> list[str]:
    release = re.search(r'"version":"([\d.]+)"', script)
    names = ["bokeh", "bokeh-gl", "bokeh-widgets", "bokeh-tables"]
    if re.search(r'"name":"(TeX|MathML|Ascii)"|\$\$|\\\\[\[(]', script):  # as large as the rest
        names.append("bokeh-mathjax")
    return [BOKEH_URL.format(name, release[1]) for name in names] if release else []


def _embed_widget(data: dict[str, Any]) -> str:
    if not data.get(WIDGET_STATE, {}).get("state"):
        return ""
    return _WIDGET_SCRIPTS + "".join(
        f'<script type="{mime_type}">{_format_json(data[mime_type])}</script>'
        for mime_type in (WIDGET_STATE, WIDGET)
    )


def _embed_vega(data: dict[str, Any]) -> str:
    if not (mime_type := next(filter(None, map(_VEGA_TYPE.fullmatch, data)), None)):
        return ""
    releases = {"vega": 6, "vega-lite": mime_type[2] if mime_type[1] else 6, "vega-embed": 7}
    scripts = _load_scripts(VEGA_URL.format(*release) for release in releases.items())
    spec = _format_json(data[mime_type[0]])
    return f'{scripts}<div id="chart"></div><script>vegaEmbed("#chart", {spec})</script>'


def _load_scripts(urls: Iterable[str]) -> str:
    return "".join(f'<script src="{url}"></script>' for url in urls)


def _inline_script(code: str) -> str:
    return f"<script>{re.sub('(?i)<(?=/script|!--)', r'\\x3c', code)}</script>"


def _format_json(value: Any) -> str:
    return orjson.dumps(value).decode().replace("<", r"\u003c")
