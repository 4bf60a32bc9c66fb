"""The reader's progress and quiz answers, on a course that is not ours, from both builders."""

import shutil
from types import SimpleNamespace

import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from support import Project, serve_directory

CONFIG = """
site_name: Progress
site_url: {url}
theme: {{name: material, features: [navigation.instant]}}
plugins: [search, tfguide]
nav: [index.md, one.md, two.md, edited.md]
"""

HOME = """# Home

[Start](one.md){ .tfg-resume }

<div class="tfg-path" markdown>

- [One](one.md)
- [Two](two.md)

</div>
"""

GAP = '<div style="height: 2000px"></div>\n\n'

SCROLL_DURING_A_SLOW_FETCH = """() => {
    document.querySelector("article").style.height = "3000px";
    addEventListener("click", () => scrollBy(0, 50));
    const send = XMLHttpRequest.prototype.send;
    XMLHttpRequest.prototype.send = function () { setTimeout(() => send.call(this), 600); };
}"""


def format_quiz(question):
    answers = [f'    ??? {kind} "{kind} answer"\n        Why.\n\n' for kind in ("wrong", "right")]
    return f'!!! quiz "{question}"\n\n{"".join(answers)}'


@pytest.fixture(scope="module", params=sample_cases(["mkdocs", "zensical"]))
def site(request, tmp_path_factory):
    project = Project.create_minimal(tmp_path_factory.mktemp("progress"))
    project.write("docs/index.md", HOME)
    project.write("docs/one.md", f"# One\n\n{format_quiz('A?')}{format_quiz('B?')}")
    project.write("docs/two.md", f"# Two\n\n{GAP}## Later\n\n{GAP}{format_quiz('A?')}")
    project.write(
        "docs/edited.md",
        f"# One\n\n{format_quiz('New?')}{format_quiz('B?')}{format_quiz('A, reworded?')}",
    )
    directory = project.root / "site"
    with serve_directory(directory) as url:
        project.write("mkdocs.yml", CONFIG.format(url=url))
        project.build("--with", request.param)
        shutil.copytree(directory, directory / "neighbour")
        yield SimpleNamespace(url=url, directory=directory)


def open_page(page, url):
    page.goto(url)
    page.wait_for_selector(".tfg-finish")


def select_answer(page, question, kind):
    page.locator(".quiz", has_text=question).locator(f".{kind} summary").press("Enter")
    page.evaluate("new Promise((done) => setTimeout(done))")  # it is saved just after the click


def get_open_states(page):
    return page.locator(".quiz details").evaluate_all("all => all.map(d => Number(d.open))")


def in_navigation(page, title):
    return page.locator(".md-nav--primary li", has_text=title).first


def go_home(page):
    page.locator(".md-nav--primary a.md-nav__link", has_text="Home").click()
    page.wait_for_selector(".tfg-resume")


def test_answers_are_kept_until_they_are_closed_or_cleared(site, page):
    open_page(page, f"{site.url}one/")
    for question, kind in [("A?", "wrong"), ("A?", "right"), ("B?", "wrong"), ("A?", "wrong")]:
        select_answer(page, question, kind)
    open_page(page, f"{site.url}one/index.html")
    assert get_open_states(page) == [0, 1, 1, 0]
    page.get_by_role("button", name="Clear my quiz answers").click()
    assert get_open_states(page) == [0, 0, 0, 0]
    open_page(page, f"{site.url}one/")
    assert get_open_states(page) == [0, 0, 0, 0]


def test_an_answer_survives_edits_to_other_quizzes(site, page):
    open_page(page, f"{site.url}one/")
    select_answer(page, "A?", "right")
    select_answer(page, "B?", "wrong")
    page.route("**/one/", lambda route: route.fulfill(path=site.directory / "edited/index.html"))
    open_page(page, f"{site.url}one/")
    assert get_open_states(page) == [0, 0, 1, 0, 0, 0]


def test_what_printing_opens_is_no_answer(site, page):
    open_page(page, f"{site.url}one/")
    page.locator(".quiz details").evaluate_all("all => all.forEach(d => (d.open = true))")
    page.wait_for_timeout(100)
    open_page(page, f"{site.url}one/")
    assert get_open_states(page) == [0, 0, 0, 0]
    expect(page.get_by_label("I have finished")).not_to_be_checked()


def test_right_answers_finish_a_lesson_and_the_home_page_offers_the_next(site, page):
    open_page(page, f"{site.url}one/")
    select_answer(page, "A?", "right")
    expect(in_navigation(page, "One")).to_have_attribute("data-progress", "started")
    select_answer(page, "B?", "right")
    expect(in_navigation(page, "One")).to_have_attribute("data-progress", "finished")
    expect(page.get_by_label("I have finished")).to_be_checked()
    go_home(page)
    expect(page.locator(".tfg-path").get_by_role("link", name="One (finished)")).to_be_visible()
    expect(page.locator(".tfg-tally")).to_contain_text("1 of 2 finished")
    page.get_by_role("link", name="Continue: Two").click()
    expect(page).to_have_url(f"{site.url}two/")


@pytest.mark.parametrize("scrolls_meanwhile", [False, True])
def test_the_reader_goes_on_from_the_section_that_they_left(site, page, scrolls_meanwhile):
    open_page(page, f"{site.url}two/")
    page.locator("#later").evaluate("heading => heading.scrollIntoView()")
    page.wait_for_function("JSON.stringify(localStorage).includes('later')")
    go_home(page)
    if scrolls_meanwhile:
        page.evaluate(SCROLL_DURING_A_SLOW_FETCH)
    page.get_by_role("link", name="Continue: Two").click()
    expect(page.locator("#later")).to_be_in_viewport()


def test_a_page_outside_the_path_does_not_change_where_the_reader_continues(site, page):
    for name in "two", "one", "two", "edited":
        open_page(page, f"{site.url}{name}/")
    go_home(page)
    expect(page.locator(".tfg-resume")).to_have_text("Continue: Two")
    for name in "one", "edited":
        open_page(page, f"{site.url}{name}/")
    go_home(page)
    expect(page.locator(".tfg-resume")).to_have_text("Continue: One")


def test_clearing_forgets_everything_in_every_tab(site, page):
    open_page(page, f"{site.url}one/")
    select_answer(page, "A?", "wrong")
    page.get_by_label("I have finished").check()
    home = page.context.new_page()
    home.goto(site.url)
    home.on("dialog", lambda dialog: dialog.accept())
    home.get_by_role("button", name="Clear my progress").click()
    expect(home.get_by_role("link", name="Start", exact=True)).to_be_focused()
    expect(home.locator("[data-progress], .tfg-tally")).to_have_count(0)
    expect(page.get_by_label("I have finished")).not_to_be_checked()
    open_page(page, f"{site.url}one/")
    assert get_open_states(page) == [0, 0, 0, 0]


def test_sites_on_one_origin_keep_their_own(site, page):
    open_page(page, f"{site.url}one/")
    select_answer(page, "A?", "right")
    open_page(page, f"{site.url}neighbour/one/")
    assert get_open_states(page) == [0, 0, 0, 0]


@pytest.mark.parametrize(
    "fault",
    [
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
        "localStorage['tfguide.progress:/under/here/'] = '{\"lessons\": {\"./one/\": 7}}'",
    ],
)
def test_full_or_damaged_storage_is_harmless(site, page, fault):
    page.add_init_script(fault)
    open_page(page, f"{site.url}one/")
    page.get_by_label("I have finished").check()
    expect(in_navigation(page, "One")).to_have_attribute("data-progress", "finished")


def test_a_browser_that_refuses_storage_still_shows_progress(site, page):
    """The theme's own script needs storage, so it is left out."""
    markup = (site.directory / "one/index.html").read_text("utf-8")
    markup = markup.replace("<script>", '<script type="text/plain">')
    page.route("**/one/", lambda route: route.fulfill(body=markup, content_type="text/html"))
    page.route("**/javascripts/bundle*", lambda route: route.fulfill(body=""))
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw Error() }})")
    open_page(page, f"{site.url}one/")
    page.get_by_label("I have finished").check()
    expect(in_navigation(page, "One")).to_have_attribute("data-progress", "finished")
