"""Outputs, in Jupyter's output model."""

from typing import Any

PLOTLY = "application/vnd.plotly.v1+json"

Output = dict[str, Any]


def display_data(data: dict[str, Any], metadata: dict[str, Any]) -> Output:
    return {"output_type": "display_data", "data": data, "metadata": metadata}


def is_picture(data: dict[str, Any]) -> bool:
    return any(kind == PLOTLY or kind.startswith("image/") for kind in data)
