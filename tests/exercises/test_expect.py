"""`expect`, on numbers that are not finite."""

from math import inf, nan

import pytest

from tfguide.exercise import Mistake, expect


@pytest.mark.parametrize(
    ("value", "expected"), [(nan, 1), ([1, nan], [1, 2]), (5, inf), (-inf, inf)]
)
def test_it_rejects_a_value_that_is_not_the_expected_one(value, expected):
    with pytest.raises(Mistake, match="the numbers are not"):
        expect(value, expected)


def test_infinity_matches_itself():
    expect([1, inf], [1, inf])


def test_a_mistake_that_overflows_does_not_explain_a_finite_value():
    with pytest.raises(Mistake, match="the numbers are not"):
        expect(5, 1, {"You stepped uphill.": inf})
