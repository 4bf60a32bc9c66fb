"""Evaluate a value against a claim's bounds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Collection

    from numpy.typing import NDArray

_MAX_REPR_LENGTH = 300
_VALID_BOUND_SETS: tuple[set[str], ...] = (
    set(),
    {"equals"},
    {"near", "within"},
    {"at_least"},
    {"at_most"},
    {"at_least", "at_most"},
)


class ClaimResult(NamedTuple):
    statement: str
    holds: bool
    value: str
    bound: str
    margin: float | None = None
    """How far the value could move and still hold; negative once it fails."""
    scale: float | None = None
    """The magnitude of the bound that `margin` refers to. Stored since record format 5."""

    def __str__(self) -> str:
        outcome = "holds " if self.holds else "FAILS "
        return f"{outcome} {self.statement} (value: {self.value}; bound: {self.bound})"


def keep_worst_result(claim_results: dict[str, ClaimResult], claim_result: ClaimResult) -> bool:
    """Store `claim_result` if it is the first failure or the closest pass. Return whether it is."""
    previous = claim_results.get(claim_result.statement)
    is_closer = previous and (claim_result.margin or 0) < (previous.margin or 0)
    if previous is None or (previous.holds and (is_closer or not claim_result.holds)):
        claim_results[claim_result.statement] = claim_result
        return True
    return False


def validate_bounds(names: Collection[str]) -> str | None:
    """Return an error message if `names` is not a valid combination of bounds."""
    if set(names) in _VALID_BOUND_SETS:
        return None
    return (
        "claim() takes equals=, or near= with within=, or at_least= and/or at_most=, "
        f"not {' with '.join(f'{name}=' for name in names)}"
    )


def evaluate_claim(statement: str, value: Any, bounds: dict[str, Any]) -> ClaimResult:
    import numpy as np

    if message := validate_bounds(bounds):
        raise TypeError(message)
    strings = to_plain_strings(value)
    if strings is not None or to_plain_strings(bounds.get("equals")) is not None:
        return _evaluate_strings(statement, value if strings is None else strings, bounds)
    actual = to_numeric_array(value)
    stated = {name: to_numeric_array(bound) for name, bound in bounds.items()}
    limits = dict(stated)
    ordered = [stated[name] for name in stated.keys() & {"at_least", "at_most", "within"}]
    if any(map(np.iscomplexobj, ordered)) or (
        np.iscomplexobj(actual) and stated.keys() & {"at_least", "at_most"}
    ):
        raise TypeError("complex numbers have no order; claim abs(), .real or .imag instead")

    def create_result(holds: bool, margin: float | None = None, defect: str = "") -> ClaimResult:
        # A failure may lie in the last digit; a success reads better without it.
        terms = [f"{key.replace('_', ' ')} {_format_array(stated[key], holds)}" for key in stated]
        summary = " ".join(terms).replace(" at most", " and at most") or "is true"
        scale = None if margin is None else _compute_scale(stated)
        value_text = _format_array(actual, holds) + defect
        return ClaimResult(statement, holds, value_text, summary, margin, scale)

    defect = None
    if actual.size == 0:
        defect = "empty"
    elif not limits and actual.dtype != bool:
        defect = "not a boolean"
    for limit in limits.values():
        if limit.ndim and limit.shape != actual.shape:
            defect = defect or f"shape {actual.shape}, not {limit.shape}"
    if defect:
        return create_result(False, defect=f" ({defect})")

    with np.errstate(all="ignore"):
        for name, bound in bounds.items():
            # As in NumPy, a plain Python float takes the precision of the array beside it, so that
            # float32 0.1 equals 0.1; but not if that would make it zero or infinite.
            if actual.dtype.kind == limits[name].dtype.kind == "f" and not hasattr(bound, "dtype"):
                rounded = limits[name].astype(actual.dtype)
                if np.allclose(rounded, limits[name], rtol=1e-3, atol=0):
                    limits[name] = rounded
        return create_result(*_check_limits(actual, limits))


def _evaluate_strings(statement: str, value: Any, bounds: dict[str, Any]) -> ClaimResult:
    import numpy as np

    if (expected := to_plain_strings(bounds.get("equals"))) is None:
        raise TypeError("a string can only be claimed to equal one, with equals=")
    actual, stated = np.array(value, object), np.array(expected, object)
    is_comparable = actual.size > 0 and (not stated.ndim or stated.shape == actual.shape)
    holds = is_comparable and bool(np.all(actual == stated))
    bound = f"equals {_format_strings(expected)}"
    return ClaimResult(statement, holds, _format_strings(actual.tolist()), bound)


def _format_strings(strings: Any) -> str:
    text = repr(strings)
    return text if len(text) <= _MAX_REPR_LENGTH else f"{text[:_MAX_REPR_LENGTH]}..."


def _check_limits(
    actual: NDArray[Any], limits: dict[str, NDArray[Any]]
) -> tuple[bool, float | None]:
    import numpy as np

    def subtract(high: NDArray[Any], low: NDArray[Any]) -> Any:
        # Unsigned integers would wrap, and floats would round large ones.
        is_exact = high.dtype.kind in "biuO" and low.dtype.kind in "biuO"
        dtype = object if is_exact else np.result_type(high.dtype, low.dtype, np.float64)
        return np.where(high == low, 0, high.astype(dtype) - low.astype(dtype))  # inf - inf is NaN

    if not limits:
        return bool(actual.all()), None
    if "equals" in limits:
        return bool(np.all(actual == limits["equals"])), None
    if "near" in limits:
        margins = [subtract(limits["within"], np.asarray(abs(subtract(actual, limits["near"]))))]
    else:
        margins = [
            subtract(actual, limit) if name == "at_least" else subtract(limit, actual)
            for name, limit in limits.items()
        ]
    margin = float(np.min([np.min(np.asarray(item, dtype=float)) for item in margins]))
    return margin >= 0, margin if np.isfinite(margin) else None  # NaN fails the comparison


def _compute_scale(bounds: dict[str, NDArray[Any]]) -> float | None:
    """Return the tolerance, half the range, or the only limit."""
    import numpy as np

    try:
        limits = [np.asarray(bounds[name], float) for name in bounds if name != "near"]
    except OverflowError:
        return None
    size = (limits[0] - limits[1]) / 2 if len(limits) == 2 else limits[0]
    scale = float(np.max(np.abs(size)))
    return scale if np.isfinite(scale) else None


def to_plain_strings(value: Any) -> Any:
    """Convert a string, or a list, array or tensor of them, to built-in types; else return None."""
    if isinstance(value, str | bytes):
        return value.decode("utf-8", "replace") if isinstance(value, bytes) else str(value)
    if isinstance(value, list | tuple):
        items = [to_plain_strings(value[0])] if value else [None]  # rejects numbers early
        items += map(to_plain_strings, value[1:] if items[0] is not None else ())
        return None if None in items else items
    dtype = getattr(value, "dtype", None) if hasattr(type(value), "shape") else None
    if getattr(dtype, "kind", None) in ("U", "S", "T", "O") or str(dtype).endswith("'string'>"):
        import numpy as np

        array = np.array(value.numpy() if hasattr(value, "numpy") else value, object)
        return to_plain_strings(array.tolist())
    return None


def to_numeric_array(value: Any) -> NDArray[Any]:
    """Convert a Python, NumPy or framework number or array to a NumPy array."""
    import numpy as np

    # Keras variables predate NumPy 2's `__array__(copy=)`, and warn if converted through it.
    array = np.asarray(value.numpy() if hasattr(value, "numpy") else value)
    if array.dtype.name == "bfloat16":
        return array.astype(np.float32)
    if array.dtype.kind in "biufc":
        return array
    if array.dtype == object and all(isinstance(item, int | float) for item in array.flat):
        return array  # integers too large for int64
    raise TypeError(f"expected a number or an array of numbers, not {type(value).__name__}")


def _format_array(array: NDArray[Any], is_rounded: bool) -> str:
    import numpy as np

    def format_number(item: Any) -> str:
        return f"{item:.7g}" if is_rounded and array.dtype.kind == "f" else str(item)

    if array.ndim == 0:
        return format_number(array[()])
    text = np.array2string(array, separator=", ", threshold=16, formatter={"all": format_number})
    return " ".join(text.split())
