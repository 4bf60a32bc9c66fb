"""The manual's lab, on a course that is not ours: its room, its loading, and two on one page."""

import re

import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from readers import SAVE_DATA
from support import Project, read_examples, serve_directory


@pytest.fixture(scope="module", params=sample_cases(["mkdocs", "zensical"]))
def url(tmp_path_factory, request):
    course = Project.create_minimal(tmp_path_factory.mktemp("kit"))
    for path, text in read_examples("labs").items():
        course.write(path, text)
    lab, far = "\n\n{{ lab doubler }}\n\n", "Text.\n\n" * 100
    course.write_page(f"# Near{lab}After.")
    course.write("docs/far.md", f"# Far\n\n[Before](#far)\n\n{far}{lab}[After](#far){lab}")
    course.build("--with", request.param)
    with serve_directory(course.root / "site") as url:
        yield url


@pytest.mark.parametrize("width", sample_cases([375, 1280]))
def test_it_says_that_it_is_loading_and_then_fills_its_room_exactly(url, new_page, width):
    page, held = new_page(viewport={"width": width, "height": 800}), []
    page.route("**/labs/doubler.js", lambda route: held.append(route))
    page.goto(url, wait_until="commit")
    expect(page.get_by_text("Loading the lab")).to_be_in_viewport()
    before = page.get_by_text("After.").bounding_box()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator(".lab-status")).to_have_text("The worst miss is 2.0.")
    assert page.get_by_text("After.").bounding_box() == before


def test_a_failure_is_said_in_view_and_can_be_mended(url, browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.route("**/labs/doubler.js", lambda route: route.abort(), times=1)
        page.goto(url)
        expect(page.get_by_role("alert")).to_be_in_viewport()
        page.get_by_role("button", name="Reload the page").click()
        expect(page.get_by_role("slider", name="Weight")).to_be_visible()


def test_tab_enters_a_lab_that_has_not_loaded(url, page):
    page.add_init_script(SAVE_DATA)
    page.goto(f"{url}far/", wait_until="networkidle")
    expect(page.locator(".tfg-lab").first).to_have_attribute("data-state", "waiting")
    page.get_by_role("link", name="Before").press("Tab")
    expect(page.get_by_role("button", name="Copy link").first).to_be_focused()


def test_two_labs_on_a_page_keep_their_own_settings(url, page):
    page.goto(f"{url}far/")
    expect(page.get_by_role("slider")).to_have_count(2)
    page.get_by_role("slider").last.press("End")
    expect(page).to_have_url(f"{url}far/?2.w=4")
    page.reload()
    fields = page.get_by_role("spinbutton")
    expect(fields.last).to_have_value("4")
    expect(fields.first).to_have_value("2")


def test_a_lab_can_have_what_other_lessons_published(course, page):
    for name, number in ("mine", 1), ("first", 2), ("second", 3):
        course.write_snippet(name, f"from tfguide import publish\npublish(number={number})")
    course.write(
        "docs/labs/mine.js",
        "export default (root, { data, others }) => root.append(JSON.stringify([data, others]));",
    )
    course.write_page("{{ lab mine with first, second }}")
    course.build()
    with serve_directory(course.root / "site") as url:
        page.goto(url)
        expect(page.locator(".tfg-lab")).to_have_text(
            '[{"number":1},{"first":{"number":2},"second":{"number":3}}]'
        )
    course.write_page("{{ lab mine with frist }}")
    assert re.search(r"index.md:1.*frist", course.tfguide("build", status=1))
