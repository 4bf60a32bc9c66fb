"""A smoke test of every page of our course in Firefox and WebKit."""

import re

import pytest
from browsers import TIMEOUT_SECONDS
from our_course import PAGES
from selenium.webdriver import Keys
from support import Project, wait_for

HEAD = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
NARROW = 500  # Firefox allows no narrower window
SHOWN = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"


@pytest.fixture
def site(course_site):
    return course_site.project.root / "site"


def bring_to_life(browser, element):
    def has_settled():
        # Each time, since what loads above it can push it off the screen.
        browser.run("arguments[0].scrollIntoView({behavior: 'instant'})", element)
        return (
            element.get_dom_attribute("data-state") in ("ready", "failed") or browser.list_errors()
        )

    wait_for(has_settled, TIMEOUT_SECONDS)
    assert browser.list_errors() == []
    assert element.get_dom_attribute("data-state") == "ready"


def check_lab(browser, lab):
    bring_to_life(browser, lab)
    statuses = """return [...arguments[0].querySelectorAll("[role=status]")]
        .map(status => status.textContent.trim())"""
    wait_for(lambda: any(browser.run(statuses, lab)), TIMEOUT_SECONDS)


def check_maths(browser):
    faces = """
        const family = getComputedStyle(document.querySelector("math")).fontFamily.split(",")[0];
        return document.fonts.load(`1em ${family}`).then(faces => faces.map(face => face.status));
    """
    assert browser.run(faces) == ["loaded"]
    unstacked = """
        return [...document.querySelectorAll("mfrac")].filter(fraction => {
            const [above, below] = [...fraction.children].map(part => part.getBoundingClientRect());
            return fraction.checkVisibility() && !(above.height && above.bottom <= below.top + 1);
        }).map(fraction => fraction.textContent);
    """
    assert browser.run(unstacked) == []


def check_fit(browser):
    """Charts follow a change of width a moment later."""
    fits = "const page = document.documentElement; return page.scrollWidth <= page.clientWidth"
    wait_for(lambda: browser.run(fits), TIMEOUT_SECONDS)


@pytest.mark.parametrize("path", PAGES)
def test_a_page_draws_and_fits_with_a_clean_console(other, site, path):
    other.open(site, path)
    other.run("document.querySelectorAll('article details').forEach(d => (d.open = true))")
    figures = other.run(SHOWN, "[data-figure]")
    assert figures or not path.startswith("lessons/")
    for figure in figures:
        bring_to_life(other, figure)
        assert other.find("svg.main-svg", figure)
    for lab in other.run(SHOWN, ".tfg-lab"):
        check_lab(other, lab)
    if other.run("return !!document.querySelector('math')"):
        check_maths(other)
    check_fit(other)
    assert other.list_errors() == []
    other.resize(NARROW)
    check_fit(other)
    # This one says only that a redrawing was put off until the next frame.
    assert [fault for fault in other.list_errors() if "ResizeObserver loop" not in fault] == []


def test_a_lab_answers_the_keyboard(other, site):
    other.open(site, "lessons/weighted_sum/")
    lab = other.find(".tfg-lab")[0]
    bring_to_life(other, lab)
    slider = other.run(SHOWN, ".tfg-lab input[type=range]")[0]
    assert slider.accessible_name
    other.run("arguments[0].focus()", slider)
    drawing = """return [...arguments[0].querySelectorAll("svg, canvas")]
        .map(picture => picture.toDataURL?.() ?? picture.innerHTML).join("")"""
    value, drawn = (
        slider.get_property("value"),
        wait_for(lambda: other.run(drawing, lab), TIMEOUT_SECONDS),
    )
    slider.send_keys(Keys.LEFT if value == slider.get_property("max") else Keys.RIGHT)
    wait_for(lambda: slider.get_property("value") != value, TIMEOUT_SECONDS)
    wait_for(lambda: other.run(drawing, lab) != drawn, TIMEOUT_SECONDS)
    assert other.list_errors() == []


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ("<script>console.error('at once')</script>", "console.error: at once"),
        ("<script>throw new Error('at once')</script>", "uncaught: .*at once"),
        ("<script type=module>let let</script>", "uncaught: .*SyntaxError"),
        ("<script>Promise.reject(new Error('at once'))</script>", "rejected: .*at once"),
        ("<script>fetch('absent.json')</script>", "not found: /absent.json"),
        ("<script type=module src=absent.js></script>", "failed to load: .*absent.js"),
        ("<img src=index.html>", "failed to load: .*index.html"),
    ],
)
def test_a_broken_page_is_noticed(other, tmp_path, html, fault):
    Project(tmp_path).write("index.html", HEAD + html)
    other.open(tmp_path)
    wait_for(lambda: any(re.match(fault, found) for found in other.list_errors()), TIMEOUT_SECONDS)
