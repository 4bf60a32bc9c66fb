"""A lab's stored state, with the manual's lab: history, shared URLs, tabs and storage failures."""

import shutil

import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from support import Project, read_examples, serve_directory

CONFIG = """
site_name: Storage
site_url: {url}
theme: {{name: material, features: [{features}]}}
plugins: [search, tfguide]
"""
SITES = ["mkdocs navigation.instant", "mkdocs", "zensical navigation.instant"]
DEFAULT_WEIGHT = 2
OVERWRITE_STORAGE = """text => {
    const keys = Object.keys(localStorage).filter(key => key.startsWith("tfguide.lab:"));
    for (const key of keys) localStorage[key] = text;
    return keys.length;
}"""
APPEND_FRAME = 'src => document.body.append(Object.assign(document.createElement("iframe"), {src}))'
# Fills the real quota, to the last character.
FILL_STORAGE = """() => {
    let text = "";
    for (let length = 2 ** 23; length >= 1; length /= 2) {
        try {
            localStorage.filler = text + "x".repeat(length);
            text = localStorage.filler;
        } catch {}
    }
}"""


@pytest.fixture(scope="module", params=sample_cases(SITES))
def url(tmp_path_factory, request):
    builder, _, features = request.param.partition(" ")
    course = Project.create_minimal(tmp_path_factory.mktemp("storage"))
    for path, text in read_examples("labs").items():
        course.write(path, text)
    course.write_page("# Home\n\n[To the lab](doubler.md)\n\n[Start](doubler.md){ .tfg-resume }")
    course.write("docs/doubler.md", "# Lab\n\n[To home](index.md)\n\n{{ lab doubler }}\n\n!!! quiz")
    course.write("docs/two.md", "# Two\n\n{{ lab doubler }}\n\n{{ lab doubler }}")
    with serve_directory(course.root / "site") as url:
        course.write("mkdocs.yml", CONFIG.format(url=url, features=features))
        course.build("--with", builder)
        shutil.copytree(course.root / "site", course.root / "site/neighbour")
        yield url


def expect_weight(page, expected):
    expect(page.get_by_role("spinbutton")).to_have_value(str(expected))


def set_weight(page, weight):
    field = page.get_by_role("spinbutton")
    field.fill(str(weight))
    field.press("Enter")


def create_work(page, url, weight=3):
    page.goto(f"{url}doubler/", wait_until="networkidle")  # instant navigation needs the sitemap
    set_weight(page, weight)


def go_home_and_return(page):
    page.get_by_role("link", name="To home").click()
    page.get_by_role("link", name="To the lab").click()


def open_tab(page, url):
    tab = page.context.new_page()
    tab.goto(url)
    return tab


def go_back_twice(page):
    page.go_back()
    expect(page.locator("h1")).to_contain_text("Home")
    page.go_back()
    expect(page.locator("h1")).to_contain_text("Lab")


def test_a_link_and_a_new_tab_show_the_last_edit(url, page):
    create_work(page, url)
    go_home_and_return(page)
    expect_weight(page, 3)
    expect(page).to_have_url(f"{url}doubler/")
    expect_weight(open_tab(page, f"{url}doubler/index.html?utm_source=mail"), 3)


@pytest.mark.parametrize("reloads", [False, True])
def test_an_older_history_entry_shows_the_newer_work(url, page, reloads):
    create_work(page, url)
    if reloads:
        page.reload(wait_until="networkidle")
    go_home_and_return(page)
    set_weight(page, 1)
    go_back_twice(page)
    expect_weight(page, 1)
    expect(page).to_have_url(f"{url}doubler/?w=1")
    expect_weight(open_tab(page, f"{url}doubler/"), 1)


def test_a_page_from_the_back_forward_cache_shows_the_newer_work(url, page):
    """The headless shell has no such cache, so a frame stands for the tab's later page."""
    create_work(page, url)
    page.evaluate(APPEND_FRAME, f"{url}doubler/")
    set_weight(page.frame_locator("iframe"), 1)
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    expect_weight(page, 1)


def test_a_shared_url_takes_precedence_and_is_stored_only_once_edited(url, page):
    create_work(page, url)
    page.goto(f"{url}doubler/?w=0.5", wait_until="networkidle")
    expect_weight(page, 0.5)
    page.get_by_role("slider").focus()
    page.keyboard.press("Tab")
    page.reload(wait_until="networkidle")
    expect_weight(page, 0.5)
    go_home_and_return(page)
    expect_weight(page, 3)
    go_back_twice(page)
    expect_weight(page, 0.5)
    set_weight(page, 1)
    expect_weight(open_tab(page, f"{url}doubler/"), 1)


def test_a_link_copied_at_the_defaults_overrides_stored_work(url, new_page):
    sender = new_page(permissions=["clipboard-read", "clipboard-write"])
    sender.goto(f"{url}doubler/")
    sender.get_by_role("button", name="Copy link").click()
    expect(sender.get_by_role("button", name="Copied")).to_be_visible()
    link = sender.evaluate("navigator.clipboard.readText()")
    recipient = new_page()
    create_work(recipient, url)
    recipient.goto(link)
    expect_weight(recipient, DEFAULT_WEIGHT)
    recipient.reload()
    expect_weight(recipient, DEFAULT_WEIGHT)
    expect_weight(open_tab(recipient, f"{url}doubler/"), 3)


def test_each_tab_keeps_its_state_until_a_link_opens_the_last_edit(url, page):
    create_work(page, url)
    tab = open_tab(page, f"{url}doubler/")
    set_weight(tab, 1)
    page.reload(wait_until="networkidle")
    expect_weight(page, 3)
    page.get_by_role("link", name="To home").click()
    expect(page.locator("h1")).to_contain_text("Home")
    page.go_back()
    expect_weight(page, 3)
    go_home_and_return(page)
    expect_weight(page, 1)


def test_restored_defaults_are_stored(url, page):
    create_work(page, url)
    go_home_and_return(page)
    expect_weight(page, 3)
    page.get_by_role("button", name="Restore defaults").click()
    go_back_twice(page)
    expect_weight(page, DEFAULT_WEIGHT)
    expect_weight(open_tab(page, f"{url}doubler/"), DEFAULT_WEIGHT)


def test_clearing_progress_clears_the_labs_of_this_site_only(url, page):
    create_work(page, f"{url}neighbour/", 1)
    create_work(page, url)
    page.goto(url)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear my progress").click()
    page.get_by_role("link", name="To the lab").click()
    expect_weight(page, DEFAULT_WEIGHT)
    page.goto(f"{url}neighbour/doubler/")
    expect_weight(page, 1)


def test_each_lab_of_each_page_has_its_own_state(url, page):
    create_work(page, url)
    page.goto(f"{url}two/")
    expect(page.get_by_role("slider")).to_have_count(2)
    page.get_by_role("slider").last.press("End")
    fields = open_tab(page, f"{url}two/").get_by_role("spinbutton")
    expect(fields).to_have_count(2)
    assert [field.input_value() for field in fields.all()] == ["2", "4"]


def test_invalid_stored_state_gives_the_defaults(url, page):
    create_work(page, url)
    for text in "{", "null", "7", "[1]", '{"w": 3}', '{"w": "99"}', '{"removed": "1"}':
        assert page.evaluate(OVERWRITE_STORAGE, text) == 1
        page.goto(f"{url}doubler/")
        expect_weight(page, DEFAULT_WEIGHT)


def test_a_parser_that_throws_gives_the_default(url, page):
    create_work(page, url)
    module = """
        import { Lab } from "../assets/tfguide/kit.js";
        const parse = text => JSON.parse(text).weight.toFixed();
        export default (root, { signal }) =>
            root.append(new Lab(root, signal).setting("w", "initial", parse).value);
    """
    page.route(
        "**/labs/doubler.js",
        lambda route: route.fulfill(body=module, content_type="text/javascript"),
    )
    page.goto(f"{url}doubler/")
    expect(page.locator(".tfg-lab")).to_have_text("initial")


def test_with_full_storage_the_tab_keeps_the_work(url, page):
    create_work(page, url)
    page.evaluate(FILL_STORAGE)
    set_weight(page, 1.2345)
    go_home_and_return(page)
    expect_weight(page, 1.2345)
    expect_weight(open_tab(page, f"{url}doubler/"), 3)


def test_with_storage_denied_the_url_keeps_the_work(url, browser):
    with browser.new_context() as context:  # `page` would fail on the theme's own errors
        page = context.new_page()
        for name in "localStorage", "sessionStorage":
            page.add_init_script(
                f"Object.defineProperty(window, '{name}', {{get() {{ throw Error() }}}})"
            )
        create_work(page, url)
        page.reload()
        expect_weight(page, 3)
