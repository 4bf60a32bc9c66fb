import re

import numpy as np
from playwright.sync_api import expect
from pytest import approx

LEARNED, TRUE = 3, 4


def get_counter(lab):
    return lab.root.locator(".lab-counter")


def test_the_coefficients_match_tensorflow(open_lab):
    lab = open_lab("cubic")
    learned = lab.evaluate_module(
        "maths/polynomial.js",
        """({ descend, noisyCubic, CUBIC }, { x, noise, coefficients, sigma, rate, steps }) =>
            descend({ x, y: noisyCubic(coefficients, sigma, x, noise), powers: CUBIC },
                    [0, 0, 0, 0], rate).drop(steps).next().value.parameters""",
        lab.data,
    )
    assert learned == approx(lab.data["learned"], abs=1e-4)
    lab.assert_status_contains("reached the best fit")
    assert lab.read_column(LEARNED) == approx(lab.data["learned"], abs=6e-4)


def test_without_noise_it_learns_whatever_cubic_the_sliders_make(open_lab):
    lab = open_lab("cubic")
    lab.get_slider("Noise σ").press("Home")
    lab.get_slider("a").press("End")
    lab.type("b", 0.35)
    track = lab.get_slider("c").bounding_box()
    lab.get_slider("c").click(position={"x": track["width"] / 2, "y": track["height"] / 2})
    lab.type("Steps", 2000)
    lab.assert_status_contains("that is the true cubic")
    assert lab.read_column(TRUE) == [1, 0.35, 0, lab.data["coefficients"][3]]
    assert lab.read_column(LEARNED) == approx(lab.read_column(TRUE), abs=1e-3)


def test_after_fifty_steps_the_curve_only_looks_right(open_lab):
    lab = open_lab("cubic")
    lab.type("Steps", 50)
    lab.assert_status_contains("The curve looks right, but a is")


def test_it_diverges_just_above_the_limit_that_it_names(open_lab):
    lab = open_lab("cubic")
    features = np.vander(lab.data["x"], 4)
    limit = 1 / np.linalg.eigvalsh(features.T @ features / len(features)).max()
    lab.type("Learning rate", round(limit - 0.02, 2))
    lab.assert_status_contains("reached the best fit")
    lab.type("Learning rate", round(limit + 0.03, 2))
    lab.assert_status_contains(f"Diverging: above a rate of {limit:.3f}")
    lab.assert_status_contains("stopped before the numbers overflowed")
    lab.shows_only_numbers()
    expect(lab.root.get_by_text("Learned: off the chart")).to_be_visible()


def test_reset_step_play_and_pause(open_lab):
    lab = open_lab("cubic")
    lab.press("Reset")
    assert lab.read_column(LEARNED) == [0, 0, 0, 0]
    lab.press("Step")
    expect(get_counter(lab)).to_contain_text("Step 1 of")

    lab.press("Play")
    expect(get_counter(lab)).to_contain_text(re.compile(r"Step ([3-9]|\d\d+) of"))
    lab.press("Pause")
    paused = lab.get_drawing("learned")
    lab.frames(20)
    assert lab.get_drawing("learned") == paused

    for key in "End", "ArrowLeft":
        lab.get_slider("Step on show").press(key)
        lab.frames()
    lab.press("Play")
    expect(get_counter(lab)).to_contain_text(f"Step {lab.data['steps']} of")
    expect(lab.get_button("Play")).to_be_visible()


def test_a_step_at_the_end_lengthens_the_run(open_lab):
    lab = open_lab("cubic", "?steps=7")
    lab.press("Step")
    expect(get_counter(lab)).to_have_text("Step 8 of 8")
    expect(lab.get_field("Steps")).to_have_value("8")


def test_with_reduced_motion_playing_shows_a_few_stills(open_lab, new_page):
    lab = open_lab("cubic", "?at=100", new_page(reduced_motion="reduce"))
    lab.root.locator('[data-series="learned"]').evaluate(
        """curve => {
            window.pictures = 0;
            new MutationObserver(() => pictures++).observe(curve, { attributes: true });
        }"""
    )
    lab.press("Play")
    lab.assert_status_contains("reached the best fit")
    assert 2 <= lab.page.evaluate("pictures") <= 3


def test_fields_take_a_decimal_comma_and_step_from_stop_to_stop(open_lab):
    lab = open_lab("cubic")
    lab.type("Learning rate", "0,3")
    expect(lab.get_field("Learning rate")).to_have_value("0.3")
    lab.page.keyboard.press("ArrowUp")
    expect(lab.get_slider("Learning rate")).to_have_attribute("aria-valuetext", "0.31")
    lab.type("Steps", "2,000")
    expect(lab.get_field("Steps")).to_have_value("2000")
    lab.type("a", "−0,25")
    assert lab.read_column(TRUE)[0] == -0.25


def test_a_step_after_divergence_changes_nothing(open_lab):
    lab = open_lab("cubic", "?rate=1.2")
    before = lab.wait_until_idle()
    lab.get_button("Step").dispatch_event("click")
    assert lab.wait_until_idle() == before and lab.page.url.endswith("?rate=1.2")


def test_the_growing_swings_stay_on_the_chart(open_lab):
    lab = open_lab("cubic", "?rate=1&at=0")
    room = lab.root.locator(".lab-overlay").first.bounding_box()["height"]
    for _ in range(10):
        lab.press("Step")
        heights = [float(point.split()[1]) for point in lab.get_drawing("learned").split("L")]
        assert min(heights) >= 0 and max(heights) <= room
