import re
from itertools import pairwise

from pytest import approx

GOLDEN_RATIO = (1 + 5**0.5) / 2
TRAP = "?terms=100&steps=10000"


def test_it_opens_on_the_line_that_tensorflow_learned(open_lab):
    lab = open_lab("fibonacci")
    lab.assert_status_contains("found the best line")
    assert [lab.read_number("Slope a"), lab.read_number("Intercept b")] == approx(
        lab.data["learned"], abs=1e-4
    )
    assert lab.read_number("True next") == round(lab.read_number("Next guess")) == 89


def test_a_timid_rate_falls_short_and_few_terms_give_another_slope(open_lab):
    lab = open_lab("fibonacci")
    lab.type("Learning rate", 0.01)
    lab.assert_status_contains("Not there yet")
    lab.press("Restore defaults")
    lab.type("Terms", 5)
    lab.assert_status_contains("found the best line")
    assert lab.read_number("Slope a") == approx(19 / 11, abs=1e-3)  # least squares, on paper


def test_the_page_gives_the_losses_that_the_lab_shows_at_too_high_a_rate(open_lab):
    lab = open_lab("fibonacci", "?rate=1.1&at=0")
    losses = [lab.read_number("Loss")]
    for _ in range(8):
        lab.press("Step")
        losses.append(lab.read_number("Loss"))
    explanation = lab.page.locator("details", has_text="At 0.8 it still finds").text_content()
    start, after, first_rise = re.search(
        r"loss from (\S+)\s+to (\S+)\. From step (\d+) on", explanation
    ).groups()
    assert losses[:2] == approx([float(start), float(after)], abs=1e-3)
    rises = [later > earlier for earlier, later in pairwise(losses)]
    assert rises == [step >= int(first_rise) for step in range(1, 9)]


def test_descent_stalls_where_tensorflows_float32_does(open_lab):
    lab = open_lab("fibonacci")
    lab.type("Terms", 100)
    lab.type("Steps", "10,000")
    lab.assert_status_contains("yet after 2 it predicts")
    slope, intercept = lab.data["stalled"]
    span = lab.data["terms"][-2] - lab.data["terms"][0]
    # In float64 the slope would go on to the golden ratio, 4e-6 away, and b would all but vanish.
    assert lab.read_number("Slope a") == approx(slope, abs=5e-7)
    assert lab.read_number("Intercept b") == approx(intercept, rel=0.1)
    assert lab.read_number("After 2 comes") == approx(intercept * span, rel=0.1)


def test_dividing_by_the_maximum_mends_it(open_lab):
    lab = open_lab("fibonacci", TRAP)
    lab.select_option("Scaling", "Maximum, no b")
    lab.assert_status_contains("With no b")
    assert lab.read_number("After 2 comes") == approx(2 * GOLDEN_RATIO, abs=1e-3)


def test_so_does_using_few_terms(open_lab):
    lab = open_lab("fibonacci", TRAP)
    lab.type("Terms", 20)
    lab.assert_status_contains("found the best line")
    assert lab.read_number("After 2 comes") == approx(3.2, abs=0.1)


def test_scrubbing_goes_back_to_the_lessons_start(open_lab):
    lab = open_lab("fibonacci")
    lab.get_slider("Step on show").press("Home")
    lab.assert_status_contains("random start")
    assert lab.read_number("Slope a") == approx(lab.data["start"][0], abs=1e-6)
    first_loss = lab.read_number("Loss")
    lab.page.keyboard.press("ArrowRight")
    assert lab.read_number("Loss") < first_loss


def test_the_rate_is_stable_below_about_one(open_lab):
    lab = open_lab("fibonacci", f"{TRAP}&rate=0.99")
    lab.assert_status_contains("The slope is the golden ratio")
    lab.type("Learning rate", 1.01)
    lab.assert_status_contains("stopped before the numbers overflowed")
    lab.shows_only_numbers()
