"""The saved state of a Jupyter widget, which is stored in its output beside its view."""

import re
from typing import Any

import orjson

WIDGET = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"


def select_widget_state(saved: dict[str, Any], model_id: str) -> dict[str, Any]:
    """Return `saved` with only the models that `model_id` needs: others may be hidden cells'."""
    models = saved.get("state", {})
    selected: dict[str, Any] = {}
    queue = [model_id]
    for name in queue:
        if name in models and name not in selected:
            selected[name] = models[name]
            queue += _list_references(models[name])
    for name, model in models.items():
        is_link = model.get("model_name", "").endswith("LinkModel")
        if is_link and selected.keys() >= set(_list_references(model)):
            selected[name] = model
    return saved | {"state": selected}


def _list_references(model: Any) -> list[str]:
    return re.findall(r'"IPY_MODEL_(\w+)"', orjson.dumps(model).decode())
