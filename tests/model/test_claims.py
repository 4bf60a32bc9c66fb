import numpy as np
import pytest

from tfguide.model.claims import evaluate_claim, keep_worst_result

NAN, INF = float("nan"), float("inf")


@pytest.mark.parametrize(
    ("value", "bounds", "holds"),
    [
        (True, {}, True),
        (np.array([True, True]), {}, True),
        (np.array([True, False]), {}, False),
        (1, {}, False),
        (np.float32(12.51), {"equals": 12.51}, True),
        (np.float32([0.1, 0.2]), {"equals": [0.1, 0.2]}, True),
        (np.float32(12.51), {"equals": np.float64(12.51)}, False),
        (np.float32(0.7), {"at_least": 0.7}, True),
        (np.float32(INF), {"equals": 1e300}, False),
        (np.float16(2048), {"equals": 2049}, False),
        ([1, 1], {"equals": 1}, True),
        (1, {"equals": [1, 1]}, False),
        ([[1], [2]], {"equals": [1, 2]}, False),
        ([], {"equals": []}, False),
        (np.zeros((0, 3)), {"at_most": 1}, False),
        (NAN, {"equals": NAN}, False),
        ([1, NAN], {"near": 1, "within": INF}, False),
        (1, {"at_most": NAN}, False),
        (INF, {"at_least": 0}, True),
        (INF, {"near": 1, "within": 1}, False),
        (0, {"equals": 0}, True),
        (1, {"at_most": 0}, False),
        (np.uint8(3), {"near": np.uint8(5), "within": 2}, True),
        (np.uint8(3), {"at_least": np.uint8(5)}, False),
        (2**70 + 1, {"at_most": 2**70}, False),
        (2**62 + 1, {"near": 2**62, "within": 0}, False),
        (3, {"at_least": 1, "at_most": 2}, False),
        (1j, {"near": 0, "within": 1}, True),
    ],
)
def test_whether_a_claim_holds(value, bounds, holds):
    assert evaluate_claim("", value, bounds).holds is holds


def test_the_margin_is_the_least_room_left():
    assert evaluate_claim("", [1.0, 1.25], {"near": 1, "within": 1}).margin == 0.75
    assert evaluate_claim("", 9, {"at_least": 0, "at_most": 10}).margin == 1
    assert evaluate_claim("", 12, {"at_most": 10}).margin == -2


@pytest.mark.parametrize(
    ("value", "bounds"),
    [("1", {"equals": 1}), (None, {}), (1, {"near": 1}), (1, {"equals": 1, "at_most": 2})],
)
def test_misuse_is_an_error(value, bounds):
    with pytest.raises(TypeError):
        evaluate_claim("", value, bounds)


def test_a_loop_keeps_its_first_failure_or_closest_pass():
    verdicts = {}
    for value, kept in [(1, "1"), (4, "4"), (2, "4"), (6, "6"), (9, "6"), (0, "6")]:
        keep_worst_result(verdicts, evaluate_claim("", value, {"at_most": 5}))
        assert verdicts[""].value == kept


@pytest.mark.parametrize(
    ("value", "bounds"),
    [(1 + 1j, {"at_least": 0}), (1, {"at_most": 2j}), (1, {"near": 1, "within": 1j})],
)
def test_complex_numbers_have_no_order(value, bounds):
    with pytest.raises(TypeError, match="no order"):
        evaluate_claim("", value, bounds)
    assert evaluate_claim("", 1 + 1j, {"near": 1j, "within": 1}).holds


def test_infinity_is_within_its_own_bound():
    infinity = float("inf")
    assert evaluate_claim("", infinity, {"at_most": infinity}).holds
    assert evaluate_claim("", [-infinity, 0], {"at_least": -infinity, "at_most": 0}).holds
    assert evaluate_claim("", infinity, {"near": infinity, "within": 1}).holds
    assert not evaluate_claim("", infinity, {"at_most": 1e308}).holds
    assert not evaluate_claim("", -infinity, {"at_least": infinity}).holds
