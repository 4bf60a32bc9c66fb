"""Rich output: what `display(x)` produces in Jupyter, in a form that a record can store."""

import base64
import builtins
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from types import ModuleType
from typing import Any

import orjson

from tfguide.model.messages import Cleared, Shown
from tfguide.model.outputs import Output, display_data
from tfguide.model.widgets import WIDGET, WIDGET_STATE, select_widget_state
from tfguide.runtime.figures import convert_matplotlib, convert_plotly
from tfguide.runtime.patching import patch_on_import
from tfguide.runtime.stable_ids import StableIds

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{6,}(?=[>;,])")
_OBJECT = re.compile(r"<\w+\.[\w.]+( .*)?>|<Figure size .*>")
_REPR_FORMATS = ("html", "png", "jpeg", "svg", "latex", "markdown", "json", "mimebundle")
_MEDIA = re.compile(r"<(table|audio|video|img|svg)\b")
_DISPLAYED_CLASSES = [
    ("IPython.display", "DisplayObject"),
    ("altair", "TopLevelMixin"),
    ("folium", "Map"),
    ("ipywidgets", "DOMWidget"),
]
_MAX_COLUMNS = 100

Bundle = dict[str, Any]


class Displays:
    """Forwards MIME bundles without their nondeterministic parts: addresses and generated ids."""

    def __init__(self, send: Callable[[Shown | Cleared], None]) -> None:
        self.send = send
        self._ids = StableIds()

    def publish(self, data: Bundle, metadata: Bundle | None = None, *_: Any, **kwargs: Any) -> None:
        if data:
            if WIDGET in data and (widgets := sys.modules.get("ipywidgets")):
                state = widgets.Widget.get_manager_state(drop_defaults=True)
                data = data | {WIDGET_STATE: select_widget_state(state, data[WIDGET]["model_id"])}
                self._ids.add_ids(data[WIDGET_STATE]["state"])
            stored = {
                kind: self._normalize_content(kind, content) for kind, content in data.items()
            }
            display_id = (kwargs.get("transient") or {}).get("display_id")
            output = display_data(stored, metadata or {})
            self.send(Shown(output, display_id, bool(kwargs.get("update"))))

    def clear_output(self, wait: bool = False) -> None:
        self.send(Cleared(wait))

    def _normalize_content(self, kind: str, content: Any) -> Any:
        if isinstance(content, bytes):
            return base64.b64encode(content).decode()
        if kind.endswith("json"):
            options = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY
            text = orjson.dumps(content, str, options).decode()
            return orjson.loads(self._ids.replace_ids(text))
        if kind in ("text/html", "application/javascript"):
            self._ids.add_declared(content, is_html=kind == "text/html")
            return self._ids.replace_ids(content)
        return _ADDRESS.sub("", content) if kind == "text/plain" else content


def get_plain_text(data: Bundle) -> str:
    """Return the best plain-text representation of the bundle `data`, which may be empty."""
    if "application/json" in data:
        return orjson.dumps(data["application/json"], option=orjson.OPT_INDENT_2).decode()
    plain = str(data.get("text/plain", ""))
    is_repr = len(data) > 1 and _OBJECT.fullmatch(plain)
    return str(data.get("text/markdown") or (data.get("text/latex", "") if is_repr else plain))


def create_formatter_class() -> Any:
    from IPython.core.formatters import DisplayFormatter

    class Formatter(DisplayFormatter):
        def format(self, obj: Any, *args: Any, **kwargs: Any) -> tuple[Bundle, Bundle]:
            with _show_all_columns():
                data, metadata = super().format(obj, *args, **kwargs)  # type: ignore[no-untyped-call]
                if "text/html" in data and type(obj).__name__ == "Styler":
                    data["text/plain"] = _format_styler(obj)
            return data, metadata

    return Formatter


def _format_styler(styler: Any) -> str:
    rows = [line.split("\t") for line in styler.to_string(delimiter="\t", max_rows=60).splitlines()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=False)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


@contextmanager
def _show_all_columns() -> Iterator[None]:
    """Outside a kernel, pandas drops the columns that a terminal would not fit."""
    with ExitStack() as options:
        pandas = sys.modules.get("pandas")
        if pandas and pandas.get_option("display.max_columns") == 0:
            options.enter_context(pandas.option_context("display.max_columns", _MAX_COLUMNS))
        yield


class ScriptDisplays(Displays):
    """A script gets no IPython shell, which would change how its libraries behave. IPython's
    formatter is loaded only once there is something to format."""

    def install(self) -> None:
        def replace_functions(module: ModuleType) -> None:
            vars(module).update(
                display=self.display,
                clear_output=self.clear_output,
                publish_display_data=self.publish,
            )

        script = vars(sys.modules["__main__"])  # which may have imported it before tfguide
        if getattr(script.get("display"), "__module__", "").startswith("IPython."):
            script["display"] = self.display
        vars(builtins).setdefault("display", self.display)
        patch_on_import("IPython.core.display_functions", replace_functions)
        patch_on_import("IPython.display", replace_functions)

    def display(self, *objects: Any, display_id: Any = None, **kwargs: Any) -> Any:
        from IPython.display import DisplayHandle

        explicit_id = None if display_id is True else display_id
        handle = DisplayHandle(explicit_id) if display_id else None  # type: ignore[no-untyped-call]
        if kwargs.get("clear"):
            self.clear_output(wait=True)
        for value in objects:
            data, metadata = (value, {}) if kwargs.get("raw") else self._format_value(value, kwargs)
            transient = {"display_id": handle and handle.display_id}
            metadata |= kwargs.get("metadata") or {}
            self.publish(data, metadata, transient=transient, update=kwargs.get("update"))
        return handle

    def show_last_expression(self, value: Any, is_call: bool) -> None:
        """Show a table, picture, chart, formula, sound or Markdown, and nothing else."""
        if _is_instance(value, "pandas", "Series"):  # a table of one column, which has only text
            self.display(value)
        has_rich_repr = any(hasattr(type(value), f"_repr_{kind}_") for kind in _REPR_FORMATS)
        if has_rich_repr and not _get_figure_converter(value):
            data, metadata = self._format_value(value, {})
            markup = data.get("text/html", "")
            # A call may return HTML with a script in passing, as scikit-learn's `fit` does.
            is_media = not is_call if "<script" in markup else _MEDIA.search(markup)
            is_display = any(_is_instance(value, *name) for name in _DISPLAYED_CLASSES)
            is_rich = data.keys() - {"text/plain", "text/html", WIDGET}
            if is_media or is_display or is_rich:
                self.publish(data, metadata)

    @cached_property
    def _formatter(self) -> Any:
        return create_formatter_class()()

    def _format_value(self, value: Any, kwargs: dict[str, Any]) -> tuple[Bundle, Bundle]:
        if convert := _get_figure_converter(value):
            figure = convert(value)
            return figure["data"], figure["metadata"]
        data, metadata = self._formatter.format(value, kwargs.get("include"), kwargs.get("exclude"))
        return data, metadata


def _get_figure_converter(value: Any) -> Callable[[Any], Output] | None:
    if _is_instance(value, "plotly.basedatatypes", "BaseFigure"):
        return convert_plotly
    return convert_matplotlib if _is_instance(value, "matplotlib.figure", "Figure") else None


def _is_instance(value: Any, module: str, class_name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), class_name, ()))
