"""Decide from the recorded texts of two bounds whether the new one accepts more values."""

import re
from decimal import Decimal
from typing import Any, Literal

from tfguide.diff.noise import is_noise, parse_numbers

type BoundChange = Literal["", "loosened", "replaced"]

_KEYWORD = re.compile(r"(?:^| and | )(at least|at most|near|within|equals) ")


def compare_bounds(old: str, new: str) -> BoundChange:
    """Return "" if `new` accepts no value that `old` rejects, "loosened" if it accepts a wider
    range, and "replaced" if it accepts other values or the two cannot be ordered."""
    if old == new:
        return ""
    if "'" in new:  # the digits in a string are exact
        return "replaced"
    old_terms, new_terms = _parse_terms(old), _parse_terms(new)
    for keyword in old_terms.keys() & new_terms.keys():
        scale = max(map(abs, parse_numbers(new_terms[keyword])), default=0)
        if is_noise(old_terms[keyword], new_terms[keyword], scale=scale):
            new_terms[keyword] = old_terms[keyword]
    if old_terms == new_terms:
        return ""
    try:
        (old_low, old_high), (low, high) = _get_interval(old_terms), _get_interval(new_terms)
        if not ((low < old_low) | (high > old_high)).any():
            return ""
        is_wider = ((low <= old_low) & (high >= old_high)).all()
        return "loosened" if is_wider or (high - low > old_high - old_low).any() else "replaced"
    except (ArithmeticError, ValueError):  # not real numbers, or arrays of different shapes
        return "replaced" if new_terms else "loosened"


def _parse_terms(bound: str) -> dict[str, str]:
    _, *parts = _KEYWORD.split(bound)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def _get_interval(terms: dict[str, str]) -> tuple[Any, Any]:
    """Return arrays of the lowest and highest values. Floats would lose a small `within`."""
    import numpy as np

    if not terms:
        raise ValueError("a boolean claim has no interval")
    limits = {
        keyword: np.array([Decimal(it) for it in re.findall(r"[^][, ]+", text) if it != "..."])
        for keyword, text in ({"at least": "-inf", "at most": "inf", "within": "0"} | terms).items()
    }
    if (center := limits.get("near", limits.get("equals"))) is None:
        return limits["at least"], limits["at most"]
    return center - limits["within"], center + limits["within"]
