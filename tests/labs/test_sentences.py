"""Whatever the settings, a lab's sentence agrees with the numbers and pictures beside it."""

import re
from itertools import pairwise

import numpy as np
import pytest
from matrix import sample_cases
from pytest import approx

NUMBER = r"(−?[\d,]*\d(?:\.\d+)?(?: × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)"


@pytest.fixture
def still(open_lab, new_page):
    """On a phone, where a long sentence would be the first to move the controls."""
    page = new_page(reduced_motion="reduce", viewport={"width": 375, "height": 667})
    return lambda name, query="": open_lab(name, query, page)


def check(seen, rules):
    """Each rule holds wherever its words are said, and the sweep reaches every rule."""
    seen = list(seen)
    for words, holds in rules.items():
        said = [it for it in seen if words in it.status]
        assert said, f"never said: {words}"
        assert not [(it.case, it.status) for it in said if not holds(it)]
    assert not [it.status for it in seen if not any(words in it.status for words in rules)]
    assert len({it.height for it in seen}) == 1, max(seen, key=lambda it: it.height).status


@pytest.mark.matrix
def test_mlp(still):
    lab = still("mlp")

    def get_held_out_loss(it):
        return it.numbers["Held-out loss"]

    def get_line_loss(it):
        return lab.parse(re.search(f"line has {NUMBER}", it.status)[1])

    def compute_floor(it):
        return it.case["Noise σ"] ** 2

    seen = [
        *lab.sweep_slider(Noise_σ=[0, 0.04, 0.3], Units=[1, 2, 8, 32], Random_start=range(5)),
        *lab.sweep_slider(
            Noise_σ=[0.04], Units=[1, 8], Learning_rate=[0.0001, 0.1, 10], Epochs=[1, 50]
        ),
    ]
    lab.select_option("Activation", "None")
    seen += lab.sweep_slider(Noise_σ=[0.04, 0.3], Units=[1, 64], Learning_rate=[0.01])
    check(
        seen,
        {
            "no line can beat": lambda it: (
                it.numbers["Training loss"] >= lab.parse(re.search(f"beat {NUMBER}", it.status)[1])
            ),
            "worse than a straight line": lambda it: get_held_out_loss(it) > get_line_loss(it),
            "about as well as": lambda it: (
                get_held_out_loss(it) == approx(get_line_loss(it), rel=0.11)
            ),
            "beats a straight line": lambda it: (
                get_held_out_loss(it) < get_line_loss(it) and it.tone == "good"
            ),
            "close to the noise": lambda it: (
                get_held_out_loss(it) < 1.51 * compute_floor(it) < get_line_loss(it)
            ),
            "dead": lambda it: get_held_out_loss(it) > 0.05 and it.tone == "bad",
            "rate is too large": lambda it: (
                get_held_out_loss(it) > get_line_loss(it) and it.case["Learning rate"] >= 0.1
            ),
        },
    )


def test_mlp_beyond_the_data(still):
    lab = still("mlp", "?beyond=true")

    def tells_the_truth(it):
        x, _, truth = map(lab.parse, re.findall(NUMBER, it.status))
        coefficients = [it.case["a"], it.case["b"], *lab.data["coefficients"][2:]]
        return truth == approx(np.polyval(coefficients, x), abs=0.06)

    check(
        lab.sweep_slider(a=[0, -0.8], b=[0, 0.5], Learning_rate=[0.01, 10]),
        {
            "Beyond the data": lambda it: tells_the_truth(it) and it.case["Learning rate"] < 1,
            "rate is too large": lambda it: it.case["Learning rate"] == 10,
        },
    )


@pytest.mark.matrix
def test_fibonacci(still):
    lab = still("fibonacci")

    def compute_gap(it):
        return abs(it.numbers["Slope a"] - (1 + 5**0.5) / 2)

    def compute_error(it):
        return abs(it.numbers["After 2 comes"] - 3)

    def is_short(it):
        slope, best, _ = map(lab.parse, re.findall(NUMBER, it.status))
        return slope == approx(it.numbers["Slope a"], abs=6e-4) and 1.6 < best < 1.73

    rates, terms = [0.01, 0.5, 1.1], [5, 12, 20, 30, 36, 40, 100]
    seen = [*lab.sweep_slider(Learning_rate=rates, Terms=terms, Steps=[3, 10000])]
    lab.select_option("Scaling", "Maximum, no b")
    check(
        [*seen, *lab.sweep_slider(Learning_rate=rates, Terms=terms, Steps=[10000])],
        {
            "Not there yet": is_short,
            "the loss is tiny, yet": lambda it: (
                compute_gap(it) < 2e-3 and it.numbers["Loss"] < 2e-5
            ),
            "found the best line": lambda it: compute_error(it) <= 0.5 and it.case["Terms"] < 50,
            "With no b": lambda it: compute_error(it) <= 0.5 and "Intercept b" not in it.numbers,
            "above": lambda it: it.case["Learning rate"] == 1.1,
        },
    )
    assert all(compute_error(it) > 0.5 for it in seen if "yet after 2" in it.status)


def test_cubic(still):
    lab = still("cubic")

    def compute_loss(it):
        return it.numbers["Loss"]

    check(
        lab.sweep_slider(
            Noise_σ=[0, 0.04, 0.3], Learning_rate=[0.05, 0.8, 0.86, 1], Steps=[1, 50, 2000]
        ),
        {
            "near σ²": lambda it: compute_loss(it) == approx(it.numbers["σ²"], rel=0.2),
            "that is the true cubic": lambda it: compute_loss(it) < 1e-6,
            "The curve looks right": lambda it: compute_loss(it) < 1.1 * it.numbers["σ²"] + 0.003,
            "Not there yet": lambda it: compute_loss(it) > it.numbers["σ²"] + 0.002,
            "above": lambda it: it.case["Learning rate"] > 0.85,
        },
    )


@pytest.mark.parametrize(
    "points", sample_cases(["0.2-0.2_0.5-0.5_0.9-0.9", "0.45-0.3_0.55-0.7", "1-0.8_0.9-0.3"])
)
def test_click_linear_says_diverging_only_while_the_loss_grows(still, points):
    lab = still("click_linear", f"?points={points}")
    seen = list(lab.sweep_slider(Learning_rate=np.arange(0.3, 1.2, 0.05).round(2).tolist()))
    assert any("Diverging" in it.status for it in seen)
    for earlier, it in pairwise(seen):
        has_grown = it.numbers["Loss"] > 1.01 * earlier.numbers["Loss"] + 1e-6
        assert "Diverging" not in it.status or has_grown or "stopped" in it.status, it
        assert "Diverging" in it.status or it.numbers["Loss"] < 1, it


def test_click_linear_at_rest_above_the_limit_is_not_diverging(still):
    lab = still("click_linear", "?points=0.2-0.2_0.5-0.5_0.9-0.9&from=1_0_900&rate=0.85")
    lab.assert_status_contains("the loss has not grown")


def test_weighted_sums_arithmetic_is_right_as_written(still):
    lab = still("weighted_sum")
    for it in lab.sweep_slider(
        Weight_on_cases=[2.3333, 0.005, 4], Weight_on_countries=[-1.9999, 0.126]
    ):
        for term in (term for term in it.terms if "=" in term):
            left, right, product = map(lab.parse, re.findall(NUMBER, term))
            assert left * right == approx(product, abs=1e-9), term


def test_mnist_says_when_a_shift_has_changed_the_centred_input(still):
    lab = still("mnist")
    first, *others = lab.sweep_slider(**{"Shift sideways (pixels)": [0, *range(-8, 9)]})
    assert {it.input == first.input for it in others} == {True, False}
    for it in others:
        assert ("slid off" in it.status) == (it.input != first.input), it.case
