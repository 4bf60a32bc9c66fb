"""On a small phone, what an experiment says to watch is on screen with what it says to move."""

import pytest
from matrix import sample_cases
from playwright.sync_api import expect

FIT = ".lab-main .lab-overlay"
LOSS = '.lab-chart:has([data-series="ahead"]) .lab-overlay'
READOUTS = ".lab-readouts"
EXPERIMENTS = {
    "tensors": (["Shape of a", "Shape of b", "Operation"], [".lab-equation", ".lab-working"]),
    "weighted_sum": (["Bias", "Weight on cases", "Weight on countries"], [".lab-table", READOUTS]),
    "fibonacci": (
        ["Learning rate", "Play", "Step", "Reset", "Terms", "Scaling"],
        [FIT, LOSS, READOUTS],
    ),
    "click_linear": (
        ["Replay the lesson", "300 more steps", "Clear", "Add point", "Learning rate"],
        [FIT, READOUTS],
    ),
    "click_linear map": (["Points"], ['.lab-chart:has([data-series="trail"])']),
    "cubic": (["Steps", "Learning rate", "Step", "Noise σ"], [FIT, ".lab-table", READOUTS]),
    "mlp": (["Units", "Random start", "Look beyond the data"], [FIT, READOUTS]),
    "mlp sentence": (["Units", "Random start"], [FIT, ".lab-status"]),
    "cubic sentence": (["Learning rate", "Steps", "Step"], [FIT, ".lab-status"]),
    "fibonacci sentence": (["Learning rate", "Terms", "Step"], [FIT, ".lab-status"]),
    "mlp tiles": (["Activation", "Units"], [".lab-units"]),
    "backprop": (
        ["Next", "Show all", "Input x", "Bias b", "Weight w", "Activation"],
        [".lab-graph", ".lab-chain"],
    ),
    "mnist": (["Drawing pad", "Clear", "Fit and centre", "Shift sideways"], [".lab-reader"]),
    "penguins": (["Threshold", "Across", "Up", "Normalization"], [FIT, ".lab-table", READOUTS]),
    "overfitting": (
        ["Play", "Early stopping", "Strength", "Pattern", "Pen", "Layer 3 units", "x₂²"],
        [".playground-square", ".lab-chart", READOUTS],
    ),
    "convolution": (["Drawing pad", "Clear", "Shift sideways"], [".lab-cards"]),
    "convolution layers": (["Shift sideways"], [".lab-layers"]),
    "convolution kernel": (["Top edges", "Kernel"], [".lab-views", ".lab-words"]),
    "shipping": (["Even out the light", "Thicken thin strokes", "Fit and centre"], [".lab-steps"]),
    "text": (["Padding", "Mask"], [".lab-tokens", ".lab-table"]),
    "forecasting": (["Day", "Horizon", "Feed predictions", "Model", "Baseline"], [FIT, READOUTS]),
    "attention": (
        ["Temperature", "Character", "Head 1", "Write again"],
        [".lab-script", ".lab-bars"],
    ),
}

# Whether at some scroll position all are wholly on screen, and under nothing else.
TOGETHER = """async elements => {
    const isClear = element => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        return [top + 2, bottom - 2].every(y => {
            const hit = document.elementFromPoint((left + right) / 2, y);
            return hit && (element.contains(hit) || hit.contains(element));
        });
    };
    const lab = elements[0].closest(".tfg-lab");
    const start = lab.getBoundingClientRect().top + scrollY;
    for (let y = start - 100; y < start + lab.offsetHeight; y += 10) {
        scrollTo(0, y);
        if (elements.every(isClear)) return true;
    }
    return false;
}"""


def get_control(lab, name):
    for role in "button", "group", "slider", "switch", "application":
        exact = role in ("button", "group")
        if (found := lab.root.get_by_role(role, name=name, exact=exact)).count():
            return found.last


@pytest.mark.parametrize("experiment", sample_cases(EXPERIMENTS, "cubic"))
def test_they_are_on_screen_together(open_lab, phone, experiment):
    lab = open_lab(experiment.split()[0], page=phone)
    lab.wait_until_idle()
    controls, watched = EXPERIMENTS[experiment]
    pictures = [lab.root.locator(selector).element_handle() for selector in watched]
    apart = [
        name
        for name in controls
        if not phone.evaluate(TOGETHER, [get_control(lab, name).element_handle(), *pictures])
    ]
    assert not apart


@pytest.mark.parametrize("selector", [".lab-slider", ".lab-scrubber", ".tfg-controls"])
def test_a_slider_ignores_a_scroll_but_follows_a_drag_and_a_tap(
    open_lab, phone, touch_drag, selector
):
    lab = open_lab("mlp", page=phone)
    lab.wait_until_idle()
    phone.locator(selector).first.scroll_into_view_if_needed()
    slider = phone.locator(f"{selector} input[type=range]").first

    def locate_point(fraction):
        slider.evaluate("slider => scrollBy(0, slider.getBoundingClientRect().top - 600)")
        lab.frames()
        box = slider.bounding_box()
        return box["x"] + fraction * box["width"], box["y"] + box["height"] / 2

    x, y = locate_point(0.6)
    initial_text, initial_value = slider.get_attribute("aria-valuetext"), slider.input_value()
    phone.evaluate("() => { window.scrollEnd = new Promise(done => (onscrollend = done)) }")
    touch_drag((x, y), (x + 8, y - 3), (x + 12, y - 30), (x + 40, y - 90), (x + 40, y - 91))
    phone.evaluate("scrollEnd.then(() => {})")
    assert slider.bounding_box()["y"] < y - 50
    assert slider.get_attribute("aria-valuetext") == initial_text
    assert slider.input_value() == initial_value

    maximum = int(slider.get_attribute("max"))
    touch_drag(locate_point(0.5), locate_point(0.7), locate_point(1))
    expect(slider).to_have_value(str(maximum))
    lab.frames()
    last_text = slider.get_attribute("aria-valuetext")
    touch_drag(locate_point(0.02))
    expect(slider).to_have_value("0")
    expect(slider).not_to_have_attribute("aria-valuetext", last_text)
