import numpy as np
import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from pytest import approx

MARGIN = 0.04  # the chart shows this much beyond 0 and 1


def on_screen(lab, x, y):
    area = lab.root.locator(".lab-points").bounding_box()
    across, up = ((value + MARGIN) / (1 + 2 * MARGIN) for value in (x, y))
    return area["x"] + across * area["width"], area["y"] + (1 - up) * area["height"]


def click_point(lab, x, y):
    lab.page.mouse.click(*on_screen(lab, x, y))


def get_points(lab):
    return lab.root.locator(".lab-point")


def line_after(lab, steps):
    expect(lab.get_readout("Steps")).to_have_text(f"{steps:,}")
    return [lab.read_number("Slope"), lab.read_number("Intercept")]


@pytest.fixture
def still_lab(open_lab, new_page):
    """With reduced motion, each run ends at once."""
    return open_lab("click_linear", page=new_page(reduced_motion="reduce"))


def test_every_line_matches_tensorflow(open_lab):
    lab = open_lab("click_linear")
    lines = lab.evaluate_module(
        "maths/polynomial.js",
        """({ descend, LINE }, { clicks, start, rate, steps }) => clicks.map((_, last) => {
            const [x, y] = [0, 1].map(k => clicks.slice(0, last + 1).map(click => click[k]));
            const run = descend({ x, y, powers: LINE }, start, rate);
            return (start = run.drop(steps).next().value.parameters);
        })""",
        lab.data,
    )
    np.testing.assert_allclose(lines, lab.data["lines"], atol=1e-4, rtol=0)


def test_clicking_where_the_lesson_did_gives_its_lines(still_lab):
    data = still_lab.data
    for count, (point, line) in enumerate(zip(data["clicks"], data["lines"], strict=True), 1):
        click_point(still_lab, *point)
        assert line_after(still_lab, count * data["steps"]) == approx(line, abs=6e-4)
    still_lab.assert_status_contains("reached the best line")


def test_replay_makes_the_lessons_clicks(still_lab):
    data = still_lab.data
    click_point(still_lab, 0.3, 0.9)
    still_lab.press("Replay the lesson")
    line = line_after(still_lab, len(data["clicks"]) * data["steps"])
    assert line == approx(data["lines"][-1], abs=6e-4)
    expect(get_points(still_lab)).to_have_count(len(data["clicks"]))


def test_a_click_during_training_continues_the_one_run(open_lab):
    lab = open_lab("click_linear")
    lab.get_readout("Steps").evaluate(
        "steps => addEventListener('click', () => (window.taken = Number(steps.textContent)), true)"
    )
    first, second = on_screen(lab, 0.2, 0.2), on_screen(lab, 0.8, 0.9)
    lab.page.mouse.click(*first)
    lab.frames(5)
    lab.page.mouse.click(*second)
    lab.assert_status_contains("reached the best line")

    taken = lab.page.evaluate("taken")
    assert 0 < taken < lab.data["steps"]
    assert lab.read_number("Steps") == taken + lab.data["steps"]


def test_the_mouse_drags_a_point_and_removes_it(still_lab):
    mouse = still_lab.page.mouse
    click_point(still_lab, 0.2, 0.2)
    click_point(still_lab, 0.5, 0.5)
    mouse.down()
    mouse.move(*on_screen(still_lab, 0.8, 0.9), steps=5)
    mouse.up()
    expect(still_lab.get_button("Point 2 at x 0.8, y 0.9")).to_be_visible()
    click_point(still_lab, 0.2, 0.2)
    still_lab.press("Remove")
    expect(get_points(still_lab)).to_have_accessible_name("Point 1 at x 0.8, y 0.9")


def test_a_finger_adds_drags_and_removes_a_point(open_lab, phone, touch_drag):
    lab = open_lab("click_linear", page=phone)
    phone.touchscreen.tap(*on_screen(lab, 0.3, 0.3))
    expect(get_points(lab)).to_have_accessible_name("Point 1 at x 0.3, y 0.3")
    touch_drag(*(on_screen(lab, along, along) for along in (0.3, 0.5, 0.7)))
    expect(get_points(lab)).to_have_accessible_name("Point 1 at x 0.7, y 0.7")
    lab.get_button("Remove").tap()
    lab.assert_status_contains("With no points")


def test_the_keyboard_adds_moves_and_removes_a_point(still_lab):
    keyboard = still_lab.page.keyboard
    still_lab.type("x", 0.25)
    keyboard.type("0,5\n")
    expect(get_points(still_lab)).to_have_count(1)
    for key in "Shift+Tab", "Shift+Tab", "ArrowRight", "Shift+ArrowUp":
        keyboard.press(key)
    expect(still_lab.get_button("Point 1 at x 0.26, y 0.6")).to_be_focused()
    keyboard.press("Delete")
    expect(get_points(still_lab)).to_have_count(0)
    expect(still_lab.get_button("Add point")).to_be_focused()


def test_close_points_need_more_steps(still_lab):
    still_lab.open("?points=0.45-0.3_0.55-0.7")
    still_lab.assert_status_contains("the slope is 2.03 and the best is 4.00")
    still_lab.press(f"{still_lab.data['steps']} more steps")
    assert 2.5 < line_after(still_lab, 2 * still_lab.data["steps"])[0] < 4


@pytest.mark.parametrize(
    ("query", "sentence"),
    sample_cases(
        [
            ("", "With no points"),
            ("?points=0.3-0.9", "One point fixes no line"),
            ("?points=0.5-0.2_0.5-0.6", "share one x"),
            ("?points=1-0.8", "hops from side to side"),
            ("?points=0.2-0.2_0.9-0.8&rate=1.2", "stopped before the numbers overflowed"),
            ("?points=" + "_".join(f"{n / 100}-0.5" for n in range(60)), "The chart is full"),
        ]
    ),
    ids=["none", "one", "one x", "edge", "diverging", "full"],
)
def test_awkward_points_get_a_sentence(open_lab, new_page, query, sentence):
    lab = open_lab("click_linear", query, new_page(reduced_motion="reduce"))
    lab.assert_status_contains(sentence)
    lab.shows_only_numbers()
    assert lab.get_drawing("line")


def test_a_lower_rate_recovers_from_divergence(still_lab):
    still_lab.open("?points=0.2-0.2_0.9-0.8&rate=1.2")
    still_lab.assert_status_contains("Diverging")
    still_lab.type("Learning rate", 0.5)
    still_lab.assert_status_contains("reached the best line")


def test_a_tap_near_a_point_adds_one_and_a_tap_on_it_does_no_harm(open_lab, phone):
    lab = open_lab("click_linear", "?points=0.5-0.5", phone)
    x, y = on_screen(lab, 0.5, 0.5)
    phone.touchscreen.tap(x, y)
    phone.wait_for_timeout(500)  # or the next would make a double tap
    expect(get_points(lab)).to_have_count(1)
    phone.touchscreen.tap(x + 12, y)
    expect(get_points(lab)).to_have_count(2)


def test_a_double_click_adds_one_point(still_lab):
    still_lab.page.mouse.dblclick(*on_screen(still_lab, 0.3, 0.6))
    expect(get_points(still_lab)).to_have_accessible_name("Point 1 at x 0.3, y 0.6")


def test_changing_the_rate_does_not_end_a_replay(open_lab):
    lab = open_lab("click_linear")
    lab.press("Replay the lesson")
    lab.type("Learning rate", 0.4)
    assert get_points(lab).count() < len(lab.data["clicks"])
    lab.page.emulate_media(reduced_motion="reduce")
    expect(get_points(lab)).to_have_count(len(lab.data["clicks"]))


def test_with_reduced_motion_the_hop_shows_as_two_lines(still_lab):
    still_lab.open("?points=1-0.8").assert_status_contains("The thin line is the step before")
    ends = [float(still_lab.get_drawing(series).split()[-1]) for series in ("line", "before")]
    assert abs(ends[0] - ends[1]) > 40
