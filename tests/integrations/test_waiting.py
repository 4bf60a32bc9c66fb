"""Figures arrive while the reader reads, and say so when they cannot. bench/ has the timings."""

import re
import shlex

import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from support import Project, serve_directory

SNIPPET = """
import plotly.graph_objects as go

# %% line
go.Figure(go.Scatter(y=[1, 3, 2])).show()
"""
FAR = '<div style="height: 5000px"></div>\n\n'
PAGES = {
    "index": "# Words\n\n$x^2$",
    "figures": f"# Figures\n\n{FAR}{{{{ output a.line }}}}\n\n{FAR}{{{{ output a.line }}}}",
    "lab": "# Lab\n\n{{ output a.line }}\n\n{{ lab a }}",
}
PLOTLY = "**/plotly.min.js"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project.create_minimal(tmp_path_factory.mktemp("waiting") / "mon cours é")
    project.write_snippet("a", SNIPPET)
    project.write("docs/labs/a.js", "export default (root) => root.append('A lab');")
    for name, text in PAGES.items():
        project.write(f"docs/{name}.md", text)
    project.said = project.tfguide("build")
    with serve_directory(project.root / "site") as project.url:
        yield project


def expect_state(plot, state):
    expect(plot).to_have_attribute("data-state", state, timeout=60_000)


def requests_of(page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    return requests


def test_figures_are_drawn_before_the_reader_gets_to_them(page, site):
    requests = requests_of(page)
    page.goto(f"{site.url}figures/")
    for plot in page.locator(".tfg-plot").all():
        expect_state(plot, "ready")
        assert plot.locator(".point").count() == 3
    assert page.evaluate("scrollY") == 0
    assert sum("plotly" in address for address in requests) == 1


def test_plotly_does_not_run_while_the_reader_scrolls(page, site):
    page.add_init_script("window.scrolling = setInterval(() => dispatchEvent(new Event('scroll')))")
    with page.expect_request_finished(lambda request: "plotly" in request.url):
        page.goto(f"{site.url}figures/")
    page.wait_for_timeout(1000)
    assert page.evaluate("typeof Plotly") == "undefined"
    page.evaluate("clearInterval(scrolling)")
    expect_state(page.locator(".tfg-plot").first, "ready")


def test_a_page_with_no_figure_fetches_no_plotly(page, site):
    requests = requests_of(page)
    page.goto(site.url, wait_until="networkidle")
    assert not any("plotly" in address for address in requests)


def test_plotly_waits_for_labs_and_the_figure_says_that_it_is_loading(page, site):
    requests, held = requests_of(page), []
    page.route("**/labs/a.js", lambda route: held.append(route))
    with page.expect_request("**/labs/a.js"):
        page.goto(f"{site.url}lab/", wait_until="commit")
    expect(page.get_by_text("Loading the figure")).to_be_visible()
    page.wait_for_timeout(1000)
    assert not any("plotly" in address for address in requests)
    held[0].continue_()
    expect_state(page.locator(".tfg-plot"), "ready")
    expect(page.get_by_text("Loading the figure")).to_have_count(0)


@pytest.mark.parametrize("lost", sample_cases([PLOTLY, "**/data/*.json"]))
def test_a_figure_that_fails_says_so_and_can_be_tried_again(browser, site, lost):
    with browser.new_context() as context:  # `page` would fail on the console's errors
        page = context.new_page()
        page.route(lost, lambda route: route.abort())
        page.goto(f"{site.url}figures/", wait_until="networkidle")
        plot = page.locator(".tfg-plot").first
        plot.scroll_into_view_if_needed()
        expect(plot.get_by_text("could not be loaded")).to_be_in_viewport()
        page.unroute(lost)
        plot.get_by_role("button", name="Try again").click()
        expect_state(plot, "ready")
        assert plot.locator(".point").count() == 3


def test_opened_from_disk_figures_and_labs_say_how_to_serve_the_site(browser, site):
    with browser.new_context(viewport={"width": 375, "height": 667}) as context:
        page = context.new_page()
        page.goto((site.root / "site/lab/index.html").as_uri())
        for part in (page.locator(".tfg-plot"), page.locator(".tfg-lab")):
            expect(part.get_by_text("opened from disk")).to_be_visible()
            command = shlex.split(part.locator("samp").inner_text())
            assert "http.server" in command and command[-1] == str(site.root / "site")
            link = part.get_by_role("link")
            expect(link).to_have_attribute("href", "http://127.0.0.1:8000/lab/index.html")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_build_ends_by_saying_how_to_view_the_site(site):
    assert re.search(r"To view it.*\n.* -m http\.server .*--directory site\n$", site.said)
