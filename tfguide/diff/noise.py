"""Detect changes that are only floating-point noise, as from a different summation order."""

import math
import re
from decimal import Decimal

TOLERANCE = 1e-5  # relative: the last two of a float32's seven digits
_MIN_ROUNDED_DIGITS = 4
_NUMBER = re.compile(r"([-+]?(?<![\w.])\d{1,99}(?:\.\d{0,99})?(?:[eE][-+]?\d{1,3})?(?!\.?\d))")


def parse_numbers(text: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text)]


def strip_numbers(text: str) -> tuple[str, ...]:
    """Return the text between numbers, without whitespace, which NumPy and pandas use to pad."""
    return tuple("".join(part.split()) for part in _NUMBER.split(text)[::2])


def is_noise(old: str, new: str, is_rounded: bool = False, scale: float = 0) -> bool:
    """Whether `old` and `new` differ only in their numbers' last digits. `is_rounded` also allows
    a difference of 1 in the last digit. The absolute tolerance is proportional to `scale`."""
    numbers = zip(_NUMBER.findall(old), _NUMBER.findall(new), strict=False)
    if not (changes := [(before, after) for before, after in numbers if before != after]):
        return old == new
    are_all_close = all(_are_close(*change, is_rounded, scale) for change in changes)
    return are_all_close and strip_numbers(old) == strip_numbers(new)


def _are_close(old: str, new: str, is_rounded: bool, scale: float) -> bool:
    if old.lstrip("-+").isdigit() and new.lstrip("-+").isdigit():
        return int(old) == int(new)  # integers are exact
    if math.isclose(float(old), float(new), rel_tol=TOLERANCE, abs_tol=TOLERANCE * scale):
        return True
    if not is_rounded:
        return False
    before, after = Decimal(old), Decimal(new)
    _, digits, exponent = min(before.as_tuple(), after.as_tuple(), key=lambda it: it.exponent)
    return len(digits) >= _MIN_ROUNDED_DIGITS and abs(after - before) <= Decimal(f"1e{exponent}")
