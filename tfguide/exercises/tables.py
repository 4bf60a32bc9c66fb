"""Compare an answer with the expected value, where either is a pandas DataFrame or Series."""

import math
import sys
from numbers import Real
from typing import Any

import numpy as np


def is_table(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return bool(pandas and isinstance(value, pandas.DataFrame | pandas.Series))


def describe_table_difference(value: Any, expected: Any, tolerance: float) -> str | None:
    """Describe the first difference, if any. Labels are compared only if both have them."""
    import pandas as pd  # type: ignore[import-untyped]

    value, expected = (it.numpy() if hasattr(type(it), "numpy") else it for it in (value, expected))
    if isinstance(value, pd.DataFrame) and isinstance(expected, pd.DataFrame):
        names, expected_names = value.columns.tolist(), expected.columns.tolist()
        if not (isinstance(expected.columns, pd.RangeIndex) or _is_equal(names, expected_names)):
            return f"Your answer has the columns {names}, and should have {expected_names}."
    shapes = [it.shape if is_table(it) else np.array(it, object).shape for it in (value, expected)]
    if shapes[0] != shapes[1]:
        kind = type(value).__name__
        return f"Your {kind} has shape {shapes[0]}, and should have shape {shapes[1]}."
    convert = pd.DataFrame if len(shapes[0]) == 2 else pd.Series
    frame, expected_frame = pd.DataFrame(convert(value)), pd.DataFrame(convert(expected))
    labels, index = frame.index.tolist(), expected_frame.index
    # Unnamed integers are row numbers, which depend on whether the answer calls `reset_index`.
    if is_table(value) and (index.name is not None or index.dtype.kind not in "iu"):
        for row, pair in enumerate(zip(labels, index.tolist(), strict=True)):
            if not _is_equal(*pair):
                return "Row {} has the label {!r}, and should have {!r}.".format(row, *pair)
    for (name, column), (_, other) in zip(frame.items(), expected_frame.items(), strict=True):
        if column.equals(other):  # far quicker than the loop
            continue
        for label, actual, right in zip(labels, column.tolist(), other.tolist(), strict=True):
            if not _is_equal(actual, right, tolerance):
                location = f"In column {name!r}, row" if len(shapes[0]) == 2 else "Row"
                return f"{location} {label!r} is {actual!r:.80}, and should be {right!r:.80}."
    return None


def _is_equal(actual: Any, expected: Any, tolerance: float = 0) -> bool:
    """None, NaN, NaT and NA are all the same missing value."""
    pd = sys.modules["pandas"]
    if isinstance(actual, list | tuple) and isinstance(expected, list | tuple):
        return len(actual) == len(expected) and all(map(_is_equal, actual, expected))
    if np.ndarray in (type(actual), type(expected)):
        return np.array_equal(actual, expected)
    if any(is_missing := (pd.isna(actual) is True, pd.isna(expected) is True)):
        return all(is_missing)
    if isinstance(actual, Real) and isinstance(expected, Real) and math.isfinite(expected):
        return abs(float(actual) - float(expected)) <= tolerance * max(1, abs(float(expected)))
    return bool(actual == expected)
