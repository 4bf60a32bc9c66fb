"""Compare the values, bounds and margins of claims."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tfguide.diff.bounds import compare_bounds
from tfguide.diff.noise import is_noise, parse_numbers
from tfguide.model.claims import ClaimResult

# A larger relative change in the margin is never noise, however small the change in the value.
_MARGIN_TOLERANCE = 0.01


class ClaimChange(NamedTuple):
    statement: str
    old: ClaimResult | None
    new: ClaimResult | None

    @property
    def has_failed(self) -> bool:
        return bool(self.new and not self.new.holds)

    @property
    def weakening(self) -> str:
        """How the claim came to accept a value that it used to reject, or "" if it did not."""
        if not (self.old and self.new):
            return "deleted" if self.old else ""
        change = self.new.bound and compare_bounds(self.old.bound, self.new.bound)
        return change and f"bound {change}"

    @property
    def is_noise(self) -> bool:
        old, new = self.old, self.new
        if not (old and new) or self.has_failed or self.weakening:
            return False
        max_magnitude = max(map(abs, parse_numbers(new.value)), default=0)
        return (
            is_noise(old.value, new.value, scale=max_magnitude)
            and is_noise(old.bound, new.bound)
            and math.isclose(old.margin or 0, new.margin or 0, rel_tol=_MARGIN_TOLERANCE)
        )

    @property
    def relative_margin(self) -> float:
        """The new margin divided by the largest of the bound's scale and both margins."""
        if not self.new or self.new.margin is None:
            return math.inf
        margins = [result.margin or 0 for result in (self.old, self.new) if result]
        return self.new.margin / (max(self.new.scale or 0, *margins) or 1)


def compare_claims(old: Sequence[ClaimResult], new: Sequence[ClaimResult]) -> Iterator[ClaimChange]:
    old_claims, new_claims = ({it.statement: it for it in claims} for claims in (old, new))
    for statement in new_claims | old_claims:
        before, after = old_claims.get(statement), new_claims.get(statement)
        # `scale` is derived from the bound, and older record formats omit it.
        if not (before and after) or before._replace(scale=after.scale) != after:
            yield ClaimChange(statement, before, after)
