"""Every page of our course, as readers get it."""

import gzip
import json
import re
import shutil
from pathlib import Path
from urllib.parse import urldefrag

import pytest
from axe_playwright_python.sync_playwright import Axe
from matrix import sample_cases
from our_course import LESSONS, PAGES, SNIPPETS
from playwright.sync_api import expect
from readers import PHONE, SAVE_DATA, SKIP_SEARCH_INDEX, WCAG
from support import Project, serve_directory

SELECT_ENCLOSING_TAB = """element => {
    const block = element.closest(".tabbed-block");
    const inputs = block?.closest(".tabbed-set").querySelectorAll(":scope > input");
    inputs?.[[...block.parentElement.children].indexOf(block)].click();
}"""

# Null once the focus has left the content. An element is covered if under 16 px of it are visible.
DESCRIBE_FOCUS = """() => {
    const element = document.activeElement;
    if (!element.closest(".md-content, .md-footer")) return null;
    const { top, bottom } = element.getBoundingClientRect();
    const headerBottom = document.querySelector(".md-header").getBoundingClientRect().bottom;
    const isCovered = top < headerBottom - 1 && bottom < headerBottom + 16;
    return { isCovered, html: element.outerHTML.slice(0, 100) };
}"""


def open_static_page(new_page, url, **options):
    """Open `url` without its search index, and with its figures and labs deferred."""
    page = new_page(reduced_motion="reduce", **options)
    page.add_init_script(SAVE_DATA)
    page.add_init_script(SKIP_SEARCH_INDEX)
    page.goto(url)
    return page


def bring_to_life(page):
    page.evaluate("document.querySelectorAll('article details').forEach(d => (d.open = true))")
    for element in page.locator(".tfg-plot, .tfg-lab").all():
        if element.is_visible():
            element.scroll_into_view_if_needed()
            expect(element).to_have_attribute("data-state", "ready", timeout=60_000)


@pytest.mark.parametrize(
    ("scheme", "width"), sample_cases([("light", 1280), ("dark", 375)], ("dark", 375))
)
@pytest.mark.parametrize("path", sample_cases(PAGES, "lessons/fibonacci/"))
def test_a_page_draws_fits_and_is_accessible(course_site, new_page, path, scheme, width):
    page = new_page(
        color_scheme=scheme, viewport={"width": width, "height": 800}, reduced_motion="reduce"
    )
    page.goto(course_site.url + path)
    bring_to_life(page)
    figures = page.locator(".tfg-plot:visible")
    assert page.locator(".tfg-plot:visible:has(svg.main-svg)").count() == figures.count()
    assert figures.count() or not path.startswith("lessons/")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    violations = Axe().run(page, options=WCAG).response["violations"]
    assert [(v["id"], [node["html"][:200] for node in v["nodes"][:3]]) for v in violations] == []


@pytest.mark.parametrize("lesson", sample_cases([*SNIPPETS, "capstone"], "fibonacci"))
def test_a_lesson_is_light_for_a_reader_who_saves_data(course_site, new_page, lesson):
    """The limit excludes the search index, which the theme fetches even under Save-Data."""
    page = new_page(viewport={"width": 375, "height": 400})
    page.add_init_script(SAVE_DATA)
    responses = []
    page.on("response", lambda response: responses.append(response.url))
    page.goto(f"{course_site.url}lessons/{lesson}/", wait_until="networkidle")
    paths = {url.removeprefix(course_site.url).partition("?")[0] for url in responses}
    paths.discard("search/search_index.json")
    site = course_site.project.root / "site"
    files = [site / (f"{path}index.html" if path.endswith("/") else path) for path in paths]
    assert not any("plotly" in file.name for file in files)
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) <= 250_000


def test_a_reader_who_saves_data_can_still_search(course_site, new_page):
    page = new_page()
    page.add_init_script(SAVE_DATA)
    with page.expect_request("**/search_index.json"):
        page.goto(course_site.url, wait_until="networkidle")
    page.get_by_role("textbox", name="Search").press_sequentially("dropout")
    expect(page.locator(".md-search-result__link[href*='#dropout']").first).to_be_visible()


@pytest.mark.parametrize("lesson", sample_cases(LESSONS, "fibonacci"))
def test_a_lesson_reads_without_javascript(course_site, new_page, lesson):
    page = new_page(java_script_enabled=False)
    page.goto(f"{course_site.url}lessons/{lesson}/")
    for part in (".highlight", ".tfg-output", "figcaption", ".tfg-claims", ".quiz"):
        expect(page.locator(f"article {part}").first).to_be_visible()
    text = page.locator("article").inner_text()
    assert not re.search(r"\{\{|[IWE]0000 |━━━ |ms/step|Warning", text)
    # Elsewhere `$` is unrendered maths, but a language model may print one.
    assert text.count("$") == "".join(page.locator("pre.tfg-output").all_inner_texts()).count("$")


@pytest.mark.parametrize("path", sample_cases(PAGES, "lessons/fibonacci/"))
def test_each_copy_button_copies_its_own_code(course_site, new_page, path):
    page = open_static_page(
        new_page, course_site.url + path, permissions=["clipboard-read", "clipboard-write"]
    )
    page.evaluate("document.querySelectorAll('article details').forEach(d => (d.open = true))")
    blocks = page.locator("article pre:has(> code)")
    expect(page.locator("[data-md-type=copy]")).to_have_count(blocks.count())
    for block in blocks.all():
        block.evaluate(SELECT_ENCLOSING_TAB)
        page.evaluate("navigator.clipboard.writeText('not copied')")
        block.locator("[data-md-type=copy]").press("Enter")
        expected = block.locator("code").text_content().rstrip()
        assert page.evaluate("navigator.clipboard.readText()") == expected


@pytest.mark.parametrize("width", [375, 1280])
@pytest.mark.parametrize("path", sample_cases(PAGES, "lessons/cubic/"))
def test_shift_tab_never_leaves_the_focus_under_the_header(course_site, new_page, path, width):
    page = open_static_page(
        new_page, course_site.url + path, viewport={"width": width, "height": 667}
    )
    for lab in page.locator(".tfg-lab").all():
        lab.scroll_into_view_if_needed()
        expect(lab).to_have_attribute("data-state", "ready")
    page.locator(".md-footer a").last.focus()
    covered = []
    while (focus := page.evaluate(DESCRIBE_FOCUS)) is not None:
        if focus["isCovered"]:
            covered.append(focus["html"])
        page.keyboard.press("Shift+Tab")
    assert not covered


@pytest.mark.parametrize(("media", "width"), [("screen", 1280), ("screen", 375), ("print", 640)])
@pytest.mark.parametrize(
    ("lesson", "words"),
    [
        ("backprop", "only supports singleton"),
        ("tensors", "cannot compute AddV2"),
        ("tensors", "does not support item"),
        ("debugging", "Error:"),  # not "mean_squared_error", which is in a list
    ],
)
def test_a_long_error_wraps(course_site, new_page, lesson, words, media, width):
    url = f"{course_site.url}lessons/{lesson}/"
    page = open_static_page(new_page, url, viewport={"width": width, "height": 667})
    page.emulate_media(media=media)
    outputs = page.locator("pre.tfg-output:visible", has_text=words)
    assert set(outputs.evaluate_all("all => all.map(it => it.scrollWidth - it.clientWidth)")) == {0}


def test_a_table_in_an_output_scrolls_to_stay_aligned(course_site, new_page):
    page = open_static_page(new_page, f"{course_site.url}lessons/mnist/", **PHONE)
    table = page.locator("pre.tfg-output", has_text="┏").first
    assert table.evaluate("table => table.scrollWidth > 1.5 * table.clientWidth")


def test_opened_from_disk_links_lead_to_pages_with_a_notice_in_view(course_site, browser):
    with browser.new_context(**PHONE) as context:  # `page` would fail on the blocked modules
        page = context.new_page()
        page.goto((course_site.project.root / "site/index.html").as_uri())
        expect(page.get_by_text("opened from disk").first).to_be_in_viewport()
        page.get_by_role("link", name="Start the first lesson").click()
        expect(page.locator("h1")).to_contain_text("Tensors")
        expect(page.get_by_text("opened from disk").first).to_be_in_viewport()

        page.goto((course_site.project.root / "site/glossary/index.html").as_uri())
        urls = page.locator("a").evaluate_all("all => all.map(a => a.href)")
        paths = {Path.from_uri(urldefrag(url).url) for url in urls if url.startswith("file:")}
        assert len(paths) > len(LESSONS)
        assert [path for path in paths if not path.is_file()] == []


def check_numbers_and_pictures(page, url):
    page.add_init_script(SAVE_DATA)  # defers each lesson's figures
    page.add_init_script(SKIP_SEARCH_INDEX)
    page.goto(url)
    cards = page.locator(".tfg-path li")
    expect(cards.locator("svg:visible")).to_have_count(len(LESSONS) + 1)
    links = cards.locator("p:first-child a").evaluate_all("all => all.map(a => a.href)")
    capstone_link = page.locator("a.course-capstone").evaluate("a => a.href")
    links.remove(capstone_link)
    for number, link in enumerate(links, 1):
        page.goto(link)
        expect(page.locator(".course-place")).to_contain_text(f"Lesson {number} Part ")
        entry = page.locator("a.md-nav__link--active").first
        assert "counter" in entry.evaluate("a => getComputedStyle(a, '::before').content")
    page.goto(capstone_link)
    expect(page.locator("h1")).to_contain_text("Capstone")
    expect(page.locator(".course-place")).to_have_count(0)


@pytest.mark.matrix
def test_the_home_page_pictures_the_lessons_in_the_order_of_their_numbers(course_site, page):
    check_numbers_and_pictures(page, course_site.url)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_course_has_its_own_mark_colours_and_type(course_site, new_page, scheme):
    page = new_page(color_scheme=scheme)
    page.goto(course_site.url)
    assert page.locator("header .md-logo img").evaluate("mark => mark.naturalWidth")
    assert page.locator("link[rel=icon]").get_attribute("href").endswith("mark.svg")
    expect(page.locator("h1")).to_have_css("font-family", re.compile(", serif$"))
    tint = page.locator(".tfg-path p:has(svg)").first.evaluate(
        "picture => getComputedStyle(picture).backgroundColor"
    )
    expect(page.locator("header")).to_have_css("background-color", tint)


@pytest.mark.parametrize("lesson", [*SNIPPETS, "capstone"])
def test_every_figure_has_a_caption_and_an_alternative(course_site, lesson):
    figures = course_site.project.parse_article(f"lessons/{lesson}/index.html").select(
        ".tfg-figure"
    )
    assert figures
    for figure in figures:
        assert figure.select_one("p.tfg-unseen").text not in ("A figure", figure.figcaption.text)


def test_search_finds_prose_and_code_but_not_figure_data(course_site):
    index = json.loads(course_site.project.read("site/search/search_index.json"))
    text = " ".join(entry["text"] for entry in index["docs"])
    assert "golden ratio" in text and "GradientTape" in text
    assert "bdata" not in text


def test_a_second_build_runs_nothing(course_site):
    assert course_site.project.build() == set()


@pytest.mark.matrix
@pytest.mark.parametrize("lesson", SNIPPETS)
def test_the_downloaded_script_gives_the_pages_numbers(course_site, lesson, tmp_path):
    project = course_site.project
    shutil.unpack_archive(project.root / f"site/downloads/lessons/{lesson}/{lesson}.zip", tmp_path)
    reader = Project(tmp_path / lesson)
    output = reader.run("python", f"snippets/{lesson}.py", env={"TMPDIR": str(tmp_path)})
    numbers = iter(re.findall(r"\d[\d.]*", output))
    assert all(
        number in numbers for number in re.findall(r"\d[\d.]*", project.get_printed_text(lesson))
    )
    for claim in course_site.records[lesson].claims:
        assert str(claim) in output


@pytest.mark.matrix
def test_the_keras_lessons_hold_on_jax(course_site):
    lessons = ["snippets/mlp.py", "snippets/mnist.py"]
    assert " passed" in course_site.project.run("pytest", *lessons, env={"KERAS_BACKEND": "jax"})


@pytest.mark.matrix
def test_zensical_builds_the_course_with_working_figures_and_labs(course_site, new_page, tmp_path):
    project = Project(shutil.copytree(course_site.project.root, tmp_path / "course"))
    with serve_directory(project.root / "site") as url:
        assert project.build("--with", "zensical", env={"SITE_URL": url}) == set()
        check_numbers_and_pictures(new_page(), url)
        page = new_page()
        for lesson in LESSONS:
            page.goto(f"{url}lessons/{lesson}/")
            bring_to_life(page)
            assert page.locator(".tfg-plot svg").count() and page.locator(".tfg-lab input").count()
    assert '"output_type"' in project.read("site/downloads/lessons/capstone.ipynb")
