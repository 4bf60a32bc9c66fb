"""A reload, Back and Forward return to the text that the reader was reading."""

import pytest
from matrix import sample_cases
from navigation import disable_instant_navigation
from playwright.sync_api import expect
from readers import PHONE, SAVE_DATA, SKIP_SEARCH_INDEX
from searching import results_for

LESSON = "lessons/click_linear/"
WAIT_FOR_FRAMES = (
    "async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame) }"
)


@pytest.fixture(params=sample_cases(["instant navigation", "full page loads"]))
def phone(new_page, request):
    page = new_page(**PHONE, reduced_motion="reduce")
    if request.param == "full page loads":
        disable_instant_navigation(page)
    return page


def wait_for_lab(page, name="click_linear"):
    expect(page.locator(f"[data-lab={name}]")).to_have_attribute("data-state", "ready")
    page.evaluate(WAIT_FOR_FRAMES)


def open_lesson(page, course_site, with_search=False):
    if not with_search:
        page.add_init_script(SKIP_SEARCH_INDEX)
    page.goto(course_site.url + LESSON, wait_until="networkidle")
    wait_for_lab(page)


def scroll_to(locator, top=200):
    locator.evaluate("(it, top) => scrollBy(0, it.getBoundingClientRect().top - top)", top)
    locator.page.evaluate(WAIT_FOR_FRAMES)


def assert_top(locator, expected=200):
    assert locator.bounding_box()["y"] == pytest.approx(expected, abs=2)


def open_search(page):
    page.locator(".md-header__button[for=__search]").dispatch_event("click")
    expect(page.locator("body")).to_have_attribute("data-md-scrolllock", "")


@pytest.mark.parametrize(
    ("selector", "top"),
    sample_cases([(".tfg-lab + *", 200), (".tfg-lab", -300), (".tfg-lab", -700), ("#quiz", 200)]),
)
def test_a_reload_keeps_the_position(course_site, phone, selector, top):
    open_lesson(phone, course_site)
    scroll_to(phone.locator(selector), top)
    for _ in range(2):
        phone.reload()
        wait_for_lab(phone)
        assert_top(phone.locator(selector), top)


def test_back_keeps_the_position_below_a_lab_and_an_open_answer(course_site, phone):
    open_lesson(phone, course_site)
    phone.locator("details.success summary").first.click()
    scroll_to(phone.locator("#quiz"))
    phone.locator(".md-footer__link--next").dispatch_event("click")
    wait_for_lab(phone, "cubic")
    phone.go_back()
    wait_for_lab(phone)
    assert_top(phone.locator("#quiz"))


def test_a_lab_that_loads_late_does_not_undo_scrolling(course_site, phone):
    open_lesson(phone, course_site)
    scroll_to(phone.locator("#quiz"))
    routes = []
    phone.route("**/labs/click_linear.js", lambda route: routes.append(route))
    with phone.expect_request("**/labs/click_linear.js"):
        phone.reload()
    phone.keyboard.press("Shift")
    scroll_to(phone.locator("#quiz"), 100)
    routes[0].continue_()
    wait_for_lab(phone)
    assert_top(phone.locator("#quiz"), 100)


def test_a_reload_keeps_the_position_below_a_lab_that_is_deferred(course_site, phone):
    phone.add_init_script(SAVE_DATA)
    phone.goto(f"{course_site.url}{LESSON}#lab.click_linear")
    wait_for_lab(phone)
    scroll_to(phone.locator("h2").last)
    phone.reload(wait_until="networkidle")
    assert_top(phone.locator("h2").last)


@pytest.mark.parametrize(
    ("query", "target"),
    sample_cases(
        [("confusion matrix", "mnist/#look-past-the-score"), ("NaN", "click_linear/#raw-pixels")]
    ),
)
def test_back_after_a_search_keeps_the_position(course_site, phone, query, target):
    open_lesson(phone, course_site, with_search=True)
    scroll_to(phone.locator("#quiz"))
    open_search(phone)
    results_for(phone, query)
    phone.tap(f".md-search-result a[href$='{target}']")
    expect(phone.locator(f"#{target.partition('#')[2]}")).to_be_in_viewport()
    expect(phone.locator(".md-search__overlay")).to_have_css("opacity", "0")
    phone.go_back()
    expect(phone.locator("[data-lab=click_linear] ~ #quiz")).to_be_in_viewport()
    wait_for_lab(phone)
    assert_top(phone.locator("#quiz"))


def test_a_reload_during_a_search_keeps_the_position(course_site, phone):
    open_lesson(phone, course_site)
    scroll_to(phone.locator("#quiz"))
    open_search(phone)
    phone.reload()
    wait_for_lab(phone)
    assert_top(phone.locator("#quiz"))
