"""Noise detection and sequence alignment in `tfguide diff`."""

import pytest
from hypothesis import given, settings
from hypothesis.strategies import integers, lists

from tfguide.diff.alignment import align_sequences
from tfguide.diff.claims import ClaimChange, compare_claims
from tfguide.diff.figures import compare_figures
from tfguide.diff.noise import is_noise
from tfguide.diff.text_output import compare_lines
from tfguide.model.claims import evaluate_claim
from tfguide.model.outputs import PLOTLY, display_data
from tfguide.model.record import Record


def create_record(*outputs):
    return Record("a.py", [{"name": None, "code": "", "outputs": list(outputs)}])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("loss 0.08644686", "loss 0.08644691", True),
        ("[0.5       0.25]", "[0.5000001 0.25]", True),
        ("1", "0.9999999", True),
        ("-0.0", "0.0", True),
        ("1.2345e-07", "1.2346e-07", True),
        ("loss: 0.5169", "loss: 0.5170", True),
        ("loss: 0.5169", "loss: 0.5171", False),
        ("0.98", "0.97", False),
        ("1e-07", "2e-07", False),
        ("1000000 weights", "1000001 weights", False),
        ("version 2.1000.1", "version 2.1001.1", False),
        ("float32", "float64", False),
        ("0.5169", "nan", False),
        ("loss 0.5000001", "gain 0.5", False),
        ("a b", "ab", False),
    ],
)
def test_noise_in_printed_text(old, new, expected):
    assert is_noise(old, new, is_rounded=True) == is_noise(new, old, is_rounded=True) == expected


def test_the_last_digit_of_an_inline_value_or_claim_is_significant():
    assert not is_noise("98.12%", "98.13%")


@pytest.mark.parametrize(
    ("old", "new", "bounds", "expected"),
    [
        (0.98, 0.88, {"at_least": 0.8}, 0.1),
        (100, 100.75, {"near": 100, "within": 1}, 0.25),
        (100, 100.75, {"within": 1, "near": 100}, 0.25),
        (100, 101.5, {"at_least": 98, "at_most": 102}, 0.25),
        ([9, 9], [9, 9.5], {"near": [9, 9], "within": 2}, 0.75),
        (-8, -2, {"at_most": 0}, 0.25),
        (1, 0, {"at_least": 0}, 0),
    ],
)
def test_relative_margin_is_free_of_units(old, new, bounds, expected):
    change = ClaimChange("It", evaluate_claim("It", old, bounds), evaluate_claim("It", new, bounds))
    assert change.relative_margin == pytest.approx(expected)


@pytest.mark.parametrize(("within", "expected"), [(1e-3, True), (1e-7, False)])
def test_an_arrays_zeros_may_jitter_unless_the_bound_is_that_tight(within, expected):
    bounds = {"near": [0, 0.5], "within": within}
    old, new = (evaluate_claim("It", [zero, 0.5], bounds) for zero in (-2e-8, 5e-8))
    assert ClaimChange("It", old, new).is_noise == expected


@settings(deadline=None)
@given(lists(integers(0, 12)), lists(integers(0, 12)))
def test_alignment_keeps_every_item_in_order(old, new):
    pairs = list(align_sequences(old, new, lambda item: item, lambda item: item % 3))
    assert [before for before, _ in pairs if before is not None] == old
    assert [after for _, after in pairs if after is not None] == new


def test_a_line_added_to_a_log_does_not_shift_the_others():
    def create_log(*lines):
        return create_record({"text": "\n".join(lines)})

    old = create_log("start", "loss 0.5000001", "loss 0.2500001", "end", "end")
    new = create_log("start", "A warning", "loss 0.5", "loss 0.25", "end", "end")
    assert [(it.old, it.new) for it in compare_lines(old, new) if not it.is_noise] == [
        (None, "A warning")
    ]


@pytest.mark.parametrize(("axis", "expected"), [("linear", ""), ("log", "changed: data[0].y")])
def test_tiny_numbers_count_on_a_logarithmic_axis(axis, expected):
    def create_plot(last):
        spec = {"data": [{"y": [1, last]}], "layout": {"yaxis": {"type": axis}}}
        return create_record(display_data({PLOTLY: spec}, {}))

    assert [
        change.description for change in compare_figures(create_plot(1e-12), create_plot(1e-7))
    ] == [expected]


def test_a_table_is_reported_once_by_its_text_or_else_by_its_html():
    def create_table(text, html):
        return create_record(display_data({"text/plain": text, "text/html": html}, {}))

    old = create_table("1", "<td>1</td>")
    for new, lines, figures in [
        (create_table("2", "<td>2</td>"), 1, 0),
        (create_table("1", "<b>1</b>"), 0, 1),
    ]:
        assert len(list(compare_lines(old, new))) == lines
        assert len(list(compare_figures(old, new))) == figures


def test_colour_codes_and_the_name_of_a_stream_are_not_changes():
    old = create_record({"name": "stdout", "text": "loss 1\nwarning\n"})
    new = create_record(
        {"name": "stdout", "text": "\x1b[1mloss\x1b[0m 1\n"},
        {"name": "stderr", "text": "warning\n"},
    )
    assert not list(compare_lines(old, new))


@pytest.mark.parametrize(
    ("value", "old", "new", "expected"),
    [
        (0.9, {"at_least": 0.85}, {"at_least": 0.2}, "bound loosened"),
        (0.9, {"at_least": 0.2}, {"at_least": 0.85}, ""),
        (-3, {"at_most": -2}, {"at_most": -1}, "bound loosened"),
        (1, {"at_most": 2}, {"at_most": float("inf")}, "bound loosened"),
        (1, {"at_least": 0, "at_most": 2}, {"at_most": 2}, "bound loosened"),
        (1, {"at_least": 0, "at_most": 2}, {"at_least": 0.5, "at_most": 9}, "bound loosened"),
        (1, {"at_least": 0, "at_most": 2}, {"near": 1, "within": 0.5}, ""),
        (1e9, {"near": 1e9, "within": 1e-9}, {"near": 1e9, "within": 1e-8}, "bound loosened"),
        (1, {"near": 1, "within": 0.1}, {"near": 1.05, "within": 0.1}, "bound replaced"),
        (1, {"near": 1.000001, "within": 0.1}, {"near": 1.000002, "within": 0.1}, ""),
        (1, {"near": 1, "within": 0.1}, {"at_least": 0.95}, "bound loosened"),
        (1, {"equals": 1}, {"near": 1, "within": 1e-9}, "bound loosened"),
        (1, {"equals": 1}, {"equals": 2}, "bound replaced"),
        (1, {"at_least": 0}, {"equals": 1}, ""),
        (1, {"at_least": 0}, {"at_most": 2}, "bound replaced"),
        (True, {"at_least": 1}, {}, "bound loosened"),
        (True, {}, {"at_least": 0}, "bound replaced"),
        ([1, 2], {"at_most": [2, 3]}, {"at_most": [1, 4]}, "bound replaced"),
        ([1, 2], {"at_most": [2, 3]}, {"at_most": 3}, "bound loosened"),
        ([1, 2], {"at_most": [2, 3]}, {"at_most": [2, 3, 4]}, "bound replaced"),
        (1, {"near": [1] * 99, "within": 1}, {"near": [1] * 99, "within": 2}, "bound loosened"),
        (1j, {"near": 1j, "within": 1}, {"near": 1j, "within": 2}, "bound replaced"),
        ("a", {"equals": "a"}, {"equals": "a near b"}, "bound replaced"),
        ("a", {"equals": "1.0000001"}, {"equals": "1.0000002"}, "bound replaced"),
    ],
)
def test_a_bound_that_accepts_a_value_that_it_rejected_is_marked(value, old, new, expected):
    change = ClaimChange("It", evaluate_claim("It", value, old), evaluate_claim("It", value, new))
    assert change.weakening == expected
    assert not (expected and change.is_noise)


def test_a_new_claim_with_the_same_value_does_not_hide_a_deleted_one():
    old, new = ([evaluate_claim(it, 1.0, {"at_least": 0.9})] for it in ("Accuracy", "Recall"))
    changes = [(it.statement, it.weakening) for it in compare_claims(old, new)]
    assert changes == [("Recall", ""), ("Accuracy", "deleted")]
