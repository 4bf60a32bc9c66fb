"""A page's text under the reader's hands: tooltips, Tab, copy buttons and line breaks."""

import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from readers import PHONE
from support import Project, serve_directory

CONFIG = """
site_name: Test
plugins: [search, tfguide]
theme:
  name: material
  palette: {{scheme: slate}}
  features: [content.code.copy, {feature}]
markdown_extensions: [toc: {{permalink: true}}]
nav: [index.md, Part: [breaks.md, glossary.md]]
"""
LONG = "--an-option-that-is-far-too-long-for-any-phone-to-show-on-one-line"
PIECES = ["`--hint`", "`tfguide exercise a_long_name --hint`", "`(28, 28)`", "{{ a.shape }}"]

FOCUS_IS_SEEN = """() => {
    const element = document.activeElement, box = element.getClientRects()[0];
    const atop = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return element === document.body || element.contains(atop);
}"""
BROKEN_PIECES = r"""article => [...article.querySelectorAll("p")].flatMap(paragraph => {
    const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT), broken = [];
    while (walker.nextNode()) {
        for (const found of walker.currentNode.data.matchAll(/--hint|\(28, 28\)/g)) {
            const range = new Range();
            range.setStart(walker.currentNode, found.index);
            range.setEnd(walker.currentNode, found.index + found[0].length);
            if (new Set([...range.getClientRects()].map(box => box.y)).size > 1)
                broken.push(paragraph.textContent);
        }
    }
    return broken;
})"""


@pytest.fixture(scope="module", params=sample_cases(["content.tooltips", "navigation.footer"]))
def url(request, tmp_path_factory):
    """With the theme's own tooltips, and without."""
    course = Project.create_minimal(tmp_path_factory.mktemp("prose"))
    course.write("mkdocs.yml", CONFIG.format(feature=request.param))
    course.write_snippet("a", "shape = (28, 28)\n")
    course.write_page(
        f"# Home\n\nAt the far end of this line, a tensor.\n\n```\n{'wide ' * 40}\n```\n"
    )
    course.write("docs/glossary.md", "# Glossary\n\nTensor\n:   A grid of numbers, of any rank.\n")
    lines = [f"{'i ' * count}{piece}." for piece in PIECES for count in range(45)]
    wide = [
        f"`{LONG}`",
        "# `a_name_of_24_characters_`",
        "## Section",
        "/".join(["`abcdefghij`"] * 9),
    ]
    course.write("docs/breaks.md", "\n\n".join([*wide, *lines]))
    course.build()
    with serve_directory(course.root / "site") as url:
        yield url


def test_a_tooltip_is_legible_stays_under_the_pointer_and_heeds_escape(url, page):
    page.goto(url)
    term, tooltip = page.locator("abbr:not([title])"), page.locator(".tfg-tooltip")
    page.mouse.move(1, 1)
    term.hover()
    expect(tooltip).to_be_visible()
    expect(tooltip).to_have_css("border-top-width", "1px")
    assert tooltip.evaluate("element => parseFloat(getComputedStyle(element).fontSize)") >= 14
    tooltip.hover()
    expect(tooltip).to_be_visible()
    expect(page.locator(".md-tooltip2")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(tooltip).to_be_hidden()


def test_the_keyboard_goes_from_a_term_to_the_glossary(url, page):
    page.goto(url)
    term, tooltip = page.locator("abbr:not([title])"), page.locator(".tfg-tooltip")
    term.focus()
    expect(term).to_have_accessible_description("A grid of numbers, of any rank.")
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    expect(tooltip).to_be_hidden()
    expect(term).to_be_focused()
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("dt:target")).to_have_text("Tensor")


def test_a_tap_opens_a_tooltip_within_the_screen_and_another_closes_it(url, new_page):
    page = new_page(**PHONE)
    page.goto(url)
    term, tooltip = page.locator("abbr:not([title])"), page.locator(".tfg-tooltip")
    term.tap()
    expect(tooltip).to_be_in_viewport(ratio=1)
    page.tap("h1")
    expect(tooltip).to_be_hidden()
    term.tap()
    tooltip.locator("a").tap()
    expect(page.locator("dt:target")).to_be_in_viewport()


@pytest.mark.parametrize("url", ["content.tooltips"], indirect=True)
def test_escape_dismisses_the_themes_tooltips_too(url, page):
    page.goto(url)
    page.locator(".md-code__button").focus()
    tooltip = page.locator(".md-tooltip2__inner")
    expect(tooltip).to_be_visible()
    expect(tooltip).to_have_css("font-size", "14px")
    page.keyboard.press("Escape")
    expect(tooltip).to_be_hidden()


@pytest.mark.parametrize("width", sample_cases([375, 1000, 1280]))
def test_tab_stops_only_at_what_can_be_seen(url, new_page, width):
    page = new_page(viewport={"width": width, "height": 667})
    page.goto(url, wait_until="networkidle")
    for _ in range(20):
        page.keyboard.press("Tab")
        page.wait_for_function(FOCUS_IS_SEEN)


def test_the_keyboard_opens_and_closes_the_drawer(url, new_page):
    page = new_page(viewport=PHONE["viewport"])
    page.goto(f"{url}breaks/")
    button = page.get_by_role("button", name="Navigation")
    button.press("Enter")
    expect(button).to_have_attribute("aria-expanded", "true")
    expect(page.locator(".md-sidebar--primary a:focus")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(button).to_be_focused()
    expect(page.locator(".md-sidebar--primary")).to_be_hidden()
    button.press("Space")
    expect(button).to_have_attribute("aria-expanded", "true")
    page.locator(".md-content a").first.focus()
    expect(button).to_have_attribute("aria-expanded", "false")


def test_a_copy_button_is_clear_of_the_code(url, new_page):
    page = new_page(**PHONE)
    page.goto(url)
    button = page.locator(".md-code__nav").bounding_box()
    top_of_text = page.locator("pre > code").evaluate(
        """code => {
            const range = new Range();
            range.selectNodeContents(code);
            return range.getBoundingClientRect().top;
        }"""
    )
    assert button["height"] >= 24 and button["y"] + button["height"] <= top_of_text


def test_options_and_shapes_stay_on_one_line_and_the_page_still_fits(url, new_page):
    page = new_page(viewport=PHONE["viewport"])
    page.goto(f"{url}breaks/", wait_until="networkidle")
    assert page.locator(".md-content article").evaluate(BROKEN_PIECES) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
