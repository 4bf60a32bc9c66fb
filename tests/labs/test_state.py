"""The reader's work is kept, and a friend who opens the address sees the same."""

import re
from functools import partial

import pytest
from matrix import sample_cases
from playwright.sync_api import expect


@pytest.fixture
def open_lab(open_lab):
    """With the whole page, whose figures and search may disturb a lab."""
    return partial(open_lab, saves_data=False)


def draw_stroke(lab):
    box = lab.root.locator(".lab-pad").bounding_box()
    lab.page.mouse.move(box["x"] + 60, box["y"] + 50)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + 150, box["y"] + 201, steps=9)
    lab.page.mouse.up()


def add_points(lab):
    for x, y in (140, 180), (170, 90):
        lab.root.locator(".lab-points").click(position={"x": x, "y": y})
    lab.wait_until_idle()
    lab.press("300 more steps")


def trace_a_cell(lab):
    lab.select_option("Operation", "a * b")
    lab.root.get_by_role("toolbar").get_by_role("button").first.click()


def pause_midway(lab):
    lab.press("Reset")
    lab.press("Step")
    lab.type("Learning rate", 0.3)


WORK = {
    "tensors": trace_a_cell,
    "weighted_sum": lambda lab: [lab.type("Bias", -0.17), lab.frames(), lab.type("Bias", 3)],
    "fibonacci": pause_midway,
    "click_linear": add_points,
    "cubic": pause_midway,
    "mlp": lambda lab: [lab.type("Units", 5), lab.press("Unit 2")],
    "backprop": lambda lab: [lab.press("Show all"), lab.press("Back"), lab.type("Input x", -1)],
    "mnist": lambda lab: [draw_stroke(lab), lab.press("More test digits")],
    "penguins": lambda lab: [lab.type("Threshold", 0.2), lab.select_option("Up", "Flipper")],
    "overfitting": lambda lab: [
        lab.press("x₁²"),
        lab.press("New points"),
        pause_midway(lab),
    ],
    "convolution": lambda lab: [draw_stroke(lab), lab.press("Blur"), lab.press("conv2, map 3")],
    "shipping": lambda lab: lab.select_option("Or try a picture made from a test digit", "Pencil"),
    "text": lambda lab: [lab.root.get_by_role("textbox").fill("A £5 fee?"), lab.type("Padding", 9)],
    "forecasting": lambda lab: [lab.type("Day", 80), lab.select_option("Model", "GRU")],
    "attention": lambda lab: [
        lab.root.get_by_label("Prompt").fill("A\nb"),
        lab.press("Write again"),
    ],
}


def follow_contents_link(page, index=-1):
    """The theme then fetches the page again, or only scrolls."""
    link = page.locator(".md-sidebar--secondary a").nth(index)
    link.click()
    expect(page).to_have_url(re.compile("#" + link.get_attribute("href").partition("#")[2]))
    page.wait_for_load_state("networkidle")


@pytest.mark.parametrize("name", sample_cases(WORK, "cubic"))
def test_work_survives_a_contents_link_a_reload_and_being_shared(open_lab, new_page, name):
    page = new_page(reduced_motion="reduce", permissions=["clipboard-read", "clipboard-write"])
    lab = open_lab(name, page=page)
    untouched = lab.wait_until_idle()
    WORK[name](lab)
    work = lab.wait_until_idle()
    assert work != untouched

    explain = page.locator("details.success").first
    explain.locator("summary").click()
    follow_contents_link(page)
    assert lab.wait_until_idle() == work
    expect(explain).to_have_attribute("open", "")
    page.reload()
    assert lab.scroll_into_view().wait_until_idle() == work

    lab.press("Copy link")
    expect(lab.get_button("Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    friend = new_page(viewport={"width": 375, "height": 667})
    theirs = type(lab)(friend, lab.site, name)
    for url in link, link.partition("#")[0]:
        friend.goto("about:blank")
        friend.goto(url)
        expect(theirs.get_button("Copy link")).to_be_in_viewport()
    friend.set_viewport_size(page.viewport_size)
    assert theirs.wait_until_idle() == work


@pytest.mark.parametrize("name", sample_cases(WORK, "click_linear"))
def test_work_survives_continue_and_next_then_previous(open_lab, new_page, name):
    page = new_page(reduced_motion="reduce")
    lab = open_lab(name, page=page, saves_data=True)
    WORK[name](lab)
    work = lab.wait_until_idle()
    for away, back in (
        ("header .md-logo", ".tfg-resume[href*='/lessons/']"),
        (".md-footer__link--next", ".md-footer__link--prev"),
    ):
        title = page.locator("h1").text_content()
        page.locator(away).click()
        expect(page.locator("h1")).not_to_have_text(title)
        page.locator(back).click()
        expect(page.locator("h1")).to_have_text(title)
        assert lab.scroll_into_view().wait_until_idle() == work


def test_a_shared_url_that_changes_its_own_settings_keeps_the_stored_work(open_lab, new_page):
    lab = open_lab("click_linear", page=new_page(reduced_motion="reduce"))
    add_points(lab)
    work = lab.wait_until_idle()
    lab.open("?points=0.2-0.2&replay=2")
    expect(lab.root.locator(".lab-point")).to_have_count(3)
    assert lab.open().wait_until_idle() == work


def test_back_within_the_page_keeps_the_work_and_mends_the_url(open_lab):
    lab = open_lab("fibonacci")
    lab.type("Learning rate", 1.1)
    follow_contents_link(lab.page)
    lab.type("Learning rate", 0.3)
    lab.page.go_back()
    expect(lab.page).to_have_url(re.compile(r"\?rate=0.3$"))
    expect(lab.get_field("Learning rate")).to_have_value("0.3")


def test_the_url_follows_play_and_a_change_made_meanwhile_is_kept_on_leaving(open_lab):
    lab = open_lab("cubic")
    lab.press("Play")
    expect(lab.page).to_have_url(re.compile(r"at=[1-9]"))
    lab.type("Learning rate", 0.3)
    lab.page.locator(".md-nav__link[href$='tensors/']").first.click()
    expect(lab.root).to_have_count(0)
    lab.page.go_back()
    expect(lab.get_field("Learning rate")).to_have_value("0.3")


def test_a_headings_link_holds_the_present_settings(open_lab):
    lab = open_lab("cubic", "?steps=7")
    lab.type("Steps", 50)
    link = lab.page.locator("h2 .headerlink").last
    expect(link).to_have_js_property("search", "?steps=50")


@pytest.mark.matrix
def test_a_replay_goes_on_past_a_contents_link(open_lab):
    lab = open_lab("click_linear")
    lab.press("Replay the lesson")
    follow_contents_link(lab.page)
    lab.page.emulate_media(reduced_motion="reduce")
    expect(lab.root.locator(".lab-point")).to_have_count(len(lab.data["clicks"]))


def test_work_survives_a_search(open_lab):
    lab = open_lab("fibonacci")
    page = lab.page
    lab.type("Terms", 20)
    page.locator(".md-search__input").press_sequentially("softmax")
    page.locator(".md-search-result__link[href*=mnist]").first.click()
    expect(lab.root).to_have_count(0)
    page.go_back()
    expect(lab.get_field("Terms")).to_have_value("20")
    follow_contents_link(page)
    expect(lab.get_field("Terms")).to_have_value("20")
