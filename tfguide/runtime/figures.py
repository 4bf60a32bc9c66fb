"""Turn the `show()` of Plotly, matplotlib and Bokeh into Jupyter outputs, instead of a window."""

import struct
import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from tfguide.model.outputs import PLOTLY, Output, display_data
from tfguide.runtime.patching import patch_on_import

SVG = "image/svg+xml"
_PNG_SIZE_OFFSET = 16

is_svg_cell = False
"""Whether the options of the running cell ask for SVG."""


def capture_figures(on_figure: Callable[[Output], None]) -> None:
    """Pass every figure that is shown from now on to `on_figure`."""

    def show_plotly(figure: Any, renderer: Any = None, validate: Any = True, **kwargs: Any) -> None:
        on_figure(convert_plotly(figure, **kwargs))

    def show_figure(figure: Any, *_: Any, **kwargs: Any) -> None:
        on_figure(convert_matplotlib(figure, kwargs.get("alt"), kwargs.get("caption")))
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(figure)

    def show_matplotlib(*_: Any, **kwargs: Any) -> None:
        pyplot = sys.modules["matplotlib.pyplot"]
        for number in pyplot.get_fignums():
            show_figure(pyplot.figure(number), **kwargs)

    patch_on_import("plotly.io", lambda module: setattr(module, "show", show_plotly))
    patch_on_import("matplotlib.figure", lambda module: setattr(module.Figure, "show", show_figure))
    patch_on_import("matplotlib.pyplot", lambda module: setattr(module, "show", show_matplotlib))
    patch_on_import("bokeh.io.state", lambda module: module.curstate().output_notebook())


def convert_plotly(
    figure: Any, alt: str | None = None, caption: str | None = None, **kwargs: Any
) -> Output:
    """`alt` says what the figure looks like, and `caption` what to notice in it."""
    import orjson
    import plotly.io

    spec = orjson.loads(plotly.io.to_json(figure))
    layout = spec.setdefault("layout", {})
    if layout.get("template") == _get_default_template():
        del layout["template"]  # the page's own follows the light or dark theme
    layout.update({side: kwargs[side] for side in ("width", "height") if kwargs.get(side)})
    if kwargs.get("config"):
        spec["config"] = kwargs["config"]
    alt = alt or layout.get("title", {}).get("text") or "A figure"
    metadata = {"caption": str(caption)} if caption else {}
    return display_data({PLOTLY: spec, "text/plain": str(alt)}, metadata)


def convert_matplotlib(figure: Any, alt: str | None = None, caption: str | None = None) -> Output:
    import base64
    import io

    image = io.BytesIO()
    save = partial(figure.savefig, image, bbox_inches="tight")  # as Jupyter: no label is cut off
    metadata: dict[str, Any] = {}
    if _is_svg_requested(figure):
        with sys.modules["matplotlib"].rc_context({"svg.hashsalt": "tfguide"}):  # else ids vary
            save(format="svg", metadata={"Creator": None, "Date": None})
        mime_type, content = SVG, image.getvalue().decode()
    else:
        save(format="png", dpi=2 * figure.dpi, metadata={"Software": None})
        mime_type, content = "image/png", base64.b64encode(image.getvalue()).decode()
        width, height = struct.unpack_from(">II", image.getvalue(), _PNG_SIZE_OFFSET)
        metadata[mime_type] = {"width": width // 2, "height": height // 2}
    if alt or caption:
        metadata |= {"caption": str(caption or ""), "has_show_arguments": True}
    return display_data(
        {mime_type: content, "text/plain": str(alt or _describe_figure(figure))}, metadata
    )


def _describe_figure(figure: Any) -> str:
    texts = [figure.get_suptitle()]
    for axes in figure.axes:
        labels = " against ".join(filter(None, (axes.get_ylabel(), axes.get_xlabel())))
        texts.append(axes.get_title() or labels)
    return figure.get_label() or "; ".join(dict.fromkeys(filter(None, texts))) or "A figure"


def _is_svg_requested(figure: Any) -> bool:
    """By the cell's options, rcParams, `%config InlineBackend` or `set_matplotlib_formats`."""
    if is_svg_cell or sys.modules["matplotlib"].rcParams["savefig.format"] == "svg":
        return True
    if not (shell := (ipython := sys.modules.get("IPython")) and ipython.get_ipython()):
        return False
    config = shell.config.get("InlineBackend", {})
    formats = config.get("figure_formats") or [config.get("figure_format")]
    return "svg" in formats or type(figure) in shell.display_formatter.formatters[SVG]


@cache
def _get_default_template() -> Any:
    import orjson
    import plotly.io

    return orjson.loads(plotly.io.json.to_json_plotly(plotly.io.templates["plotly"]))
