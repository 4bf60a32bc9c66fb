"""Figures and labs in a real browser, on a course that is not ours, from both builders."""

import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from readers import SAVE_DATA
from support import Project, serve_directory

SNIPPET = """
import matplotlib.pyplot as plt
import plotly.graph_objects as go
from tfguide import publish

# %% line
title = '<a href="javascript:window.hacked=1">a</a><img src=x onerror="window.hacked=1"></script>'
go.Figure(go.Scatter(y=[1, 3, 2]), {"title": title}).show(alt="A line")

# %% moving
frames = [go.Frame(data=[go.Bar(y=[n])], name=str(n)) for n in range(1, 4)]
now = {"mode": "immediate", "frame": {"duration": 0}, "transition": {"duration": 0}}
steps = [{"label": f.name, "method": "animate", "args": [[f.name], now]} for f in frames]
play = {"label": "Play", "method": "animate", "args": [None, now]}
layout = {"sliders": [{"steps": steps}], "updatemenus": [{"buttons": [play]}]}
go.Figure(frames[0].data, layout, frames).show()

# %% matplotlib
plt.plot([1, 2])
plt.title("Rising")
plt.show()
publish(answer=41 + 1)
"""

LAB = """
export default function mount(root, { data, signal }) {
  root.textContent = `The answer is ${data.answer}`;
  window.running = (window.running ?? 0) + 1;
  signal.addEventListener("abort", () => (window.running -= 1));
}
"""

CONFIG = """
site_name: Figures
site_url: {url}
repo_url: https://github.com/owner/repository
theme:
  name: material
  features: [navigation.instant]
  palette:
    - scheme: default
      toggle: {{icon: material/weather-night, name: Dark}}
    - scheme: slate
      toggle: {{icon: material/weather-sunny, name: Light}}
plugins: [search, tfguide]
"""

PAGES = {
    "index": """
        # Home

        [Onwards](deep/page.md)

        <div style="height: 5000px"></div>

        {{ output a.line }}
    """,
    "deep/page": """
        # Deep

        [Homewards](../index.md)

        {{ lab a }}

        === "First"

            {{ output a.moving }}

        === "Second"

            {{ output a.line }}

        ??? note "Closed"

            {{ output a.line }}

        {{ cell a.matplotlib }}
    """,
}


@pytest.fixture(scope="module", params=sample_cases(["mkdocs", "zensical"]))
def url(request, tmp_path_factory):
    project = Project.create_minimal(tmp_path_factory.mktemp("figures"))
    project.write_snippet("a", SNIPPET.replace("41 + 1", "7"))
    project.write("docs/labs/a.js", LAB)
    for name, text in PAGES.items():
        project.write(f"docs/{name}.md", text)
    with serve_directory(project.root / "site") as url:
        project.write("mkdocs.yml", CONFIG.format(url=url))
        project.build("--with", request.param)
        project.write_snippet("a", SNIPPET)  # the page's text is the same, but its result is not
        project.build("--with", request.param)
        assert len(list(project.root.glob("site/**/plotly*.js"))) == 1
        yield url


def wait_for_drawing(scope):
    plot = scope.locator(".tfg-plot:visible").first
    plot.scroll_into_view_if_needed()
    expect(plot).to_have_attribute("data-state", "ready")
    return plot


def expect_to_fill(page, plot):
    fills = (
        "e => Math.abs(e.querySelector('svg').getBoundingClientRect().width - e.clientWidth) < 2"
    )
    page.wait_for_function(fills, arg=plot.element_handle())


def test_to_save_data_plotly_loads_only_when_a_figure_nears_the_screen(page, url):
    page.add_init_script(SAVE_DATA)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(url, wait_until="networkidle")
    assert not any("plotly" in address for address in requests)
    height = page.evaluate("document.body.scrollHeight")
    plot = wait_for_drawing(page)
    assert plot.locator(".scatterlayer .point").count() == 3
    assert sum("plotly" in address for address in requests) == 1
    assert page.evaluate("document.body.scrollHeight") == height
    assert page.evaluate("window.hacked") is None and not page.locator("[href^=javascript]").count()


def test_figures_follow_the_theme_and_the_width(page, url):
    page.goto(url)
    plot = wait_for_drawing(page)
    tick = plot.locator(".xtick text").first
    expect(tick).to_have_css("fill", "rgb(36, 41, 47)")
    page.get_by_title("Dark").click()
    expect(tick).to_have_css("fill", "rgb(223, 227, 236)")
    page.set_viewport_size({"width": 375, "height": 700})
    expect_to_fill(page, plot)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_instant_navigation_tabs_and_closed_blocks(page, url):
    page.goto(url, wait_until="networkidle")
    wait_for_drawing(page)
    page.evaluate("window.sameDocument = true")
    for _ in range(2):
        page.get_by_role("link", name="Onwards").click()
        expect(page.locator(".tfg-lab")).to_have_text("The answer is 42")
        assert page.evaluate("running") == 1
        page.get_by_text("Second").click()
        plot = wait_for_drawing(page.locator(".tabbed-block").nth(1))
        expect_to_fill(page, plot)
        expect(plot.locator("svg.main-svg").first).to_have_css("position", "absolute")
        page.get_by_text("Closed").click()
        expect_to_fill(page, wait_for_drawing(page.locator("details")))
        page.get_by_role("link", name="Homewards").click()
        page.wait_for_function("running === 0")
    assert page.evaluate("window.sameDocument")


def test_sliders_work_by_keyboard_and_matplotlib_and_downloads_arrive(page, url):
    page.goto(f"{url}deep/page/")
    plot = wait_for_drawing(page)
    page.get_by_role("slider").press("ArrowRight")
    page.wait_for_function("e => e.data[0].y[0] === 2", arg=plot.element_handle())
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("slider")).to_have_value("2")
    assert page.get_by_alt_text("Rising").evaluate("image => image.naturalWidth") > 0
    with page.expect_download() as download:
        page.get_by_role("link", name="Script").click()
    assert "publish(answer=41 + 1)" in download.value.path().read_text()
