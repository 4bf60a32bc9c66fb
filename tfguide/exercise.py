"""What an exercise's check imports. It runs in the learner's process, after the learner's file."""

import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from textwrap import indent
from typing import Any

import numpy as np

from tfguide.exercises.checking import (
    CHECK_RESULT_KEY,
    CheckResult,
    Mistake,
    evaluate_check,
    format_check_result,
)
from tfguide.exercises.tables import describe_table_difference, is_table
from tfguide.model.claims import to_numeric_array, to_plain_strings
from tfguide.runtime.api import publish
from tfguide.runtime.frameworks import disable_tf32
from tfguide.runtime.patching import patch_on_import

__all__ = ["Mistake", "check_here", "expect"]

_MAX_SHOWN_ELEMENTS = 40


def expect(
    value: Any,
    right: Any,
    mistakes: Mapping[str, Any] | None = None,
    *,
    given: Mapping[str, Any] | None = None,
    tolerance: float = 1e-4,
) -> None:
    """Raise a `Mistake` unless `value` has the shape and, nearly, the numbers of `right`.

    `mistakes` pairs each piece of advice with the value that its mistake would produce. `given`
    names the inputs to show. `tolerance` is relative, or absolute for numbers smaller than 1.
    Strings must be equal, and so must the labels and other values of a DataFrame or Series.
    """
    if value is None:
        raise Mistake("Your function returned None. Does it end with a `return`?")
    if difference := _describe_difference(value, right, tolerance):
        pairs = (mistakes or {}).items()
        matching = (it for it, wrong in pairs if not _describe_difference(value, wrong, tolerance))
        raise _create_mistake(next(matching, difference), given or {}, value, right)


def _describe_difference(value: Any, expected: Any, tolerance: float) -> str | None:
    if is_table(value) or is_table(expected):
        return describe_table_difference(value, expected, tolerance)
    if (expected_strings := to_plain_strings(expected)) is not None:
        if (strings := to_plain_strings(value)) is None:
            return f"Expected text, but got this {type(value).__name__}: {value!r:.200}"
        return None if strings == expected_strings else "The text is not the one expected."
    try:
        actual = to_numeric_array(value)
    except (TypeError, ValueError):
        found = f"{type(value).__name__}: {value!r:.200}"
        return f"Expected a number or an array of numbers, but got this {found}"
    right = np.asarray(expected, float)
    if actual.shape != right.shape:
        return f"Your answer has shape {actual.shape}, and should have shape {right.shape}."
    with np.errstate(invalid="ignore"):  # inf - inf
        is_within_margin = np.abs(actual - right) <= tolerance * np.maximum(1, np.abs(right))
    is_close = np.all(np.where(np.isinf(right), actual == right, is_within_margin))
    return None if is_close else "The shape is right, but the numbers are not."


def _create_mistake(advice: str, given: Mapping[str, Any], actual: Any, expected: Any) -> Mistake:
    rows = [*given.items(), ("you gave", actual), ("expected", expected)]
    width = max(len(name) for name, _ in rows)
    table = "\n".join(_format_row(f"{name:{width}}  ", item) for name, item in rows)
    return Mistake(f"{advice}\n\n{indent(table, '  ')}")


def _format_row(label: str, value: Any) -> str:
    if is_table(value):
        return label + str(value.to_string(max_rows=10)).replace("\n", f"\n{' ' * len(label)}")
    if (strings := to_plain_strings(value)) is not None:
        return f"{label}{strings!r:.300}"
    try:
        array = to_numeric_array(value)
    except (TypeError, ValueError):
        return f"{label}{value!r:.300}"
    if array.size > _MAX_SHOWN_ELEMENTS:
        return f"{label}shape {array.shape}, from {array.min():.6g} to {array.max():.6g}"
    to_text = "{:.6g}".format
    return label + np.array2string(
        array, max_line_width=86, separator=", ", prefix=label, formatter={"float_kind": to_text}
    )


def _evaluate_without_tf32(file: Path) -> tuple[CheckResult, Exception | None]:
    """TF32 gives a GPU's float32 products about three digits, which `expect` would reject."""
    patch_on_import("tensorflow", disable_tf32)
    patch_on_import("jax", disable_tf32)
    return evaluate_check(str(file))


def run_check(starter: str) -> None:
    """Publish the result. An error propagates to the worker, which finds the learner's line."""
    result, failure = _evaluate_without_tf32(Path(starter).parent / "checks" / Path(starter).name)
    publish(**{CHECK_RESULT_KEY: list(result)})
    if failure:
        raise failure


def check_here(name: str, files: Mapping[str, str]) -> None:
    """In a notebook, check what the learner's cells have defined, and print the result.

    `files` holds the check and its helpers, by their paths within the exercises directory.
    """
    with tempfile.TemporaryDirectory() as directory:
        for path, code in files.items():
            Path(directory, path).parent.mkdir(parents=True, exist_ok=True)
            Path(directory, path).write_text(code, "utf-8")
        sys.path.insert(0, directory)
        try:
            result, failure = _evaluate_without_tf32(Path(directory, "checks", f"{name}.py"))
        finally:
            sys.path.remove(directory)
    print(format_check_result(result, failure))
