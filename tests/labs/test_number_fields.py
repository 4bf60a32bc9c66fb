"""A number field applies what the reader typed, or says why it did not."""

import pytest
from matrix import sample_cases
from playwright.sync_api import expect

KERNEL_CELL = "Kernel row 0, column 0"
LABS_WITH_FIELDS = [
    "convolution",
    "weighted_sum",
    "fibonacci",
    "click_linear",
    "cubic",
    "mlp",
    "mnist",
    "penguins",
    "overfitting",
    "backprop",
    "text",
    "forecasting",
    "attention",
]

# Enters each text in a new field, and returns [the values applied, the text left, the message].
ENTER_TEXTS = """({ numberField }, [stops, texts]) => texts.map(text => {
    const applied = [];
    const { element, show } = numberField(stops, value => (applied.push(value), value));
    document.querySelector(".lab").append(element);
    show(stops[0]);
    element.value = text;
    element.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    return [applied, element.value, document.querySelector(".lab [role=alert]")?.textContent ?? ""];
})"""


def enter_texts(lab, stops, texts):
    return lab.evaluate_module("../assets/tfguide/kit.js", ENTER_TEXTS, [stops, list(texts)])


def get_message(lab):
    return lab.root.get_by_role("alert")


def test_valid_text_is_applied_exactly(open_lab):
    lab = open_lab("cubic")
    decimals = {"0.2": 0.2, " ,5 ": 0.5, "−0,25": -0.25, "1e−3": 0.001, "0.123456789": 0.123456789}
    integers = {"+7": 7, "7.0": 7, "10,000": 10_000, "10.000": 10_000, "10 000": 10_000}
    for stops, cases in ([-1, 0.5, 1], decimals), ([1, 20_000], integers):
        expected = [[[value], f"{value}", ""] for value in cases.values()]
        assert enter_texts(lab, stops, cases) == expected


def test_invalid_text_is_kept_and_not_applied(open_lab):
    lab = open_lab("cubic")
    for stops, texts, message in [
        ([-1, 0.5, 1], ["abc", "", "220", "-1.01", "1/2", "0 1", "0x1"], "a number from −1 to 1"),
        ([1, 64], ["2.5", "2,5", "0", "1 2", "1e999"], "a whole number from 1 to 64"),
    ]:
        assert enter_texts(lab, stops, texts) == [[[], text, f"Enter {message}."] for text in texts]


def test_leaving_invalid_text_shows_the_value_in_use_and_says_so(open_lab):
    lab = open_lab("cubic", "?steps=50")
    before = lab.wait_until_idle()
    lab.type("Steps", "-5")
    expect(lab.get_field("Steps")).to_have_attribute("aria-invalid", "true")
    lab.page.keyboard.press("Tab")
    expect(get_message(lab)).to_contain_text("The value is still 50.")
    lab.page.keyboard.press("Escape")
    expect(get_message(lab)).to_have_count(0)
    assert lab.wait_until_idle() == before


def test_a_message_is_in_view_at_the_bottom_of_the_screen(open_lab, phone):
    lab = open_lab("click_linear", page=phone)
    lab.get_field("x").fill("abc")
    lab.get_field("x").evaluate(
        "it => scrollBy(0, it.getBoundingClientRect().bottom - innerHeight)"
    )
    phone.keyboard.press("Enter")
    expect(get_message(lab)).to_be_in_viewport(ratio=0.99)


def test_the_kernel_editor_keeps_fractions(open_lab):
    lab = open_lab("convolution")
    for weight in 0.2, 0.5, -0.25:
        lab.type(KERNEL_CELL, weight)
        expect(lab.get_field(KERNEL_CELL)).to_have_value(f"{weight}")
    lab.page.wait_for_url(lambda url: "kernel=-0.25_0_1" in url)
    expect(lab.open("?kernel=-0.25" + "_0" * 8).get_field(KERNEL_CELL)).to_have_value("-0.25")


@pytest.mark.parametrize(("x", "y"), sample_cases([("abc", "0.2"), ("220", "200")]))
def test_an_invalid_coordinate_adds_no_point_until_it_is_corrected(open_lab, x, y):
    lab = open_lab("click_linear")
    lab.get_field("x").fill(x)
    lab.get_field("y").fill(y)
    lab.press("Add point")
    expect(get_message(lab)).to_have_text("Enter a number from 0 to 1.")
    expect(lab.get_field("x")).to_be_focused()
    lab.page.keyboard.press("Enter")
    expect(lab.get_field("x")).to_be_focused()
    expect(lab.get_field("x")).to_have_value(x)
    expect(lab.root.locator(".lab-point")).to_have_count(0)

    lab.type("x", 0.3)
    lab.type("y", 0.456)
    expect(get_message(lab)).to_have_text("Rounded to 0.46.")
    expect(lab.root.locator(".lab-point")).to_have_accessible_name("Point 1 at x 0.3, y 0.46")


@pytest.mark.parametrize("name", sample_cases(LABS_WITH_FIELDS))
def test_no_field_replaces_text_without_a_message(open_lab, phone, name):
    lab = open_lab(name, page=phone)
    fields = lab.root.get_by_role("spinbutton", disabled=False).all()
    assert fields
    for field in fields:
        low, high = (float(field.get_attribute(f"aria-value{end}")) for end in ("min", "max"))
        for value in high + 1, low - 1, round(low + 0.1234, 4):
            field.fill(f"{value}")
            field.press("Enter")
            is_applied = float(field.get_attribute("aria-valuenow")) == value
            expect(get_message(lab)).to_have_count(0 if is_applied else 1)
            if not is_applied:
                box = get_message(lab).bounding_box()
                assert 0 <= box["x"] <= phone.viewport_size["width"] - box["width"]
