"""A page printed to A4 is a handout. These tests read the PDF, with Poppler's programs."""

import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from matplotlib.image import imread
from matrix import sample_cases
from playwright.sync_api import expect
from readers import SAVE_DATA
from support import Project, serve_directory

SNIPPET = """
import pandas as pd
import plotly.graph_objects as go
from IPython.display import display

# %% line
go.Figure(go.Scatter(x=["Leftmost", "Rightmost"], y=[1, 2])).show()

# %% moving
frames = [go.Frame(data=[go.Bar(y=[n], text=[f"Bar{n}"])], name=str(n)) for n in (1, 2)]
now = {"mode": "immediate", "frame": {"duration": 0}, "transition": {"duration": 0}}
steps = [{"label": f"Step{f.name}", "method": "animate", "args": [[f.name], now]} for f in frames]
go.Figure(frames[0].data, {"sliders": [{"steps": steps}]}, frames).show()

# %% pixels
go.Figure(go.Heatmap(z=[[0, 1]], colorscale=["#f0f", "#f0f"], showscale=False)).show()

# %% solid
flat = {"colorscale": ["#0f0", "#0f0"], "showscale": False, "lighting": {"ambient": 1}}
go.Figure(go.Surface(z=[[0, 1], [1, 0]], **flat)).show()

# %% long
print(*range(120), "LastLine", sep="\\n")
print("wide " * 60, "LineEnd")  # WORDS CodeEnd
display(pd.DataFrame({f"column{n}": [n] * 40 for n in range(18)} | {"Corner": range(9001, 9041)}))
""".replace("WORDS", "and so on, " * 12)

PAGE = r"""
# Handout

!!! quiz "Which?"

    ??? right "Alike"
        Secret one.

    ??? wrong "Alike"
        Secret two.

??? success "Explain"
    Secret three.

<details class="tfg-claims"><summary>Two results checked</summary><p>Secret four.</p></details>

{{ lab a }}

After the lab.

<div style="height: 1500px"></div>

=== "First"

    {{ output a.moving }}

=== "Second"

    {{ output a.line }}

{{ output a.pixels }}

{{ cell a.long }}

$$\frac{SUM + \text{FormulaEnd}}{2}$$
""".replace("SUM", " + ".join(f"x_{{{n}}}" for n in range(30)))

CONFIG = """
site_name: Print
theme:
  name: material
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
plugins: [search, tfguide]
"""
LAB = "export default (root) => (root.innerHTML = `<div>${'Lab<br>'.repeat(12)}LabEnd</div>`);"
WINDOWS = {
    "dark phone": {"color_scheme": "dark", "viewport": {"width": 375, "height": 667}},
    "light desktop": {"color_scheme": "light", "viewport": {"width": 1700, "height": 900}},
}
RIGHT_MARGIN = 595 - 40  # in points


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    project = Project.create_minimal(tmp_path_factory.mktemp("print"))
    project.write("mkdocs.yml", CONFIG)
    project.write("docs/labs/a.js", LAB)
    project.write_snippet("a", SNIPPET)
    project.write_page(PAGE)
    project.write("docs/solid.md", "{{ output a.solid }}")
    project.build()
    with serve_directory(project.root / "site") as url:
        yield url


class Handout:
    """A page, printed."""

    def __init__(self, page, directory):
        if not shutil.which("pdftotext"):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("install poppler-utils")
        self.file = directory / "handout.pdf"
        page.pdf(path=self.file, format="A4")
        listing = subprocess.check_output(["pdftotext", "-bbox", self.file, "-"], encoding="utf-8")
        words = re.findall(r'xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)<', listing)
        self.words = [(text, *map(float, box)) for *box, text in words]
        self.text = " ".join(text for text, *_ in self.words)

    def list_boxes(self, word):
        return [box for text, *box in self.words if text == word]

    def list_pictures(self):
        """Each sheet's red, green and blue, at one pixel to the point."""
        command = ["pdftoppm", "-r", "72", "-png", self.file, self.file.with_name("sheet")]
        subprocess.run(command, check=True)
        return [imread(file)[..., :3] for file in sorted(self.file.parent.glob("sheet-*.png"))]


@pytest.mark.parametrize("window", sample_cases(WINDOWS))
@pytest.mark.parametrize("has_plotly", sample_cases([True, False]))
def test_nothing_is_missing_cut_or_pale(new_page, url, tmp_path, window, has_plotly):
    page = new_page(**WINDOWS[window])
    if not has_plotly:
        page.add_init_script(SAVE_DATA)
    page.goto(url)
    expect(page.locator(".tfg-lab")).to_contain_text("LabEnd")
    if has_plotly:
        expect(page.locator(".tfg-plot").last).to_have_attribute(
            "data-state", "ready", timeout=60_000
        )
    handout = Handout(page, tmp_path)
    ends = ["Leftmost", "Rightmost", "Bar1", "Step1", "LastLine", "LineEnd", "CodeEnd", "Corner"]
    for word in [*ends, "119", "9040", "FormulaEnd"]:
        assert handout.list_boxes(word), word
    assert max(right for *_, right, _ in handout.words) < RIGHT_MARGIN
    assert "Loading" not in handout.text
    assert handout.list_boxes("LabEnd")[0][3] < handout.list_boxes("After")[0][1]

    sheets = handout.list_pictures()
    assert sum((sheet == [1, 0, 1]).all(axis=2).sum() for sheet in sheets) > 50_000  # the heatmap
    left, top, right, bottom = map(round, handout.list_boxes("Leftmost")[0])
    assert min(sheet[top:bottom, left:right].min() for sheet in sheets) < 0.5


def test_colours_are_the_same_from_either_scheme(new_page, url, tmp_path):
    printed = []
    for scheme in ("light", "dark"):
        page = new_page(color_scheme=scheme)
        page.goto(url)
        expect(page.locator(".tfg-lab")).to_contain_text("LabEnd")
        printed.append(Handout(page, tmp_path).list_pictures())
    assert np.array_equal(*printed)


def test_answers_are_not_printed_and_the_screen_is_left_as_it_was(new_page, url, tmp_path):
    page = new_page(**WINDOWS["dark phone"])
    page.goto(url)
    expect(page.locator(".tfg-lab")).to_contain_text("LabEnd")
    unanswered = Handout(page, tmp_path).list_pictures()[0]
    for box in ("right", "success", "tfg-claims"):
        page.locator(f"details.{box} > summary").click()
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    plot = page.locator(".tfg-plot").last
    expect(plot).to_have_attribute("data-state", "ready", timeout=60_000)
    screen = """() => [scrollY, document.body.scrollHeight, document.body.dataset.mdColorScheme,
        [...document.querySelectorAll("details")].map(box => box.open)]"""
    before = page.evaluate(screen)

    handout = Handout(page, tmp_path)
    assert "Secret" not in handout.text and "Two results checked" in handout.text
    sheet = handout.list_pictures()[0]
    assert np.array_equal(sheet, unanswered)
    right, wrong = (round(top) for _, top, _, _ in handout.list_boxes("Alike"))
    assert np.allclose(
        sheet[right - 2 : right + 13].mean((0, 1)), sheet[wrong - 2 : wrong + 13].mean((0, 1)), 1e-3
    )
    assert page.evaluate(screen) == before
    expect(page.get_by_text("Secret one")).to_be_visible()
    expect(plot.locator(".xtick text").first).not_to_have_css("fill", "rgb(36, 41, 47)")
    assert not page.locator(".tfg-printed").count()


def test_a_figure_is_printed_where_its_slider_was_left(page, url, tmp_path):
    page.goto(url)
    page.locator(".tfg-plot").first.scroll_into_view_if_needed()
    page.get_by_role("slider").press("ArrowRight", timeout=60_000)
    expect(page.get_by_text("Bar2")).to_be_visible()
    text = Handout(page, tmp_path).text
    assert "Bar2" in text and "Step2" in text and "Bar1" not in text


def test_a_three_dimensional_figure_is_printed(page, url, tmp_path):
    page.goto(f"{url}solid/")
    [sheet] = Handout(page, tmp_path).list_pictures()
    assert (sheet[..., 1] - sheet[..., 0] > 0.5).sum() > 1000


def test_a_script_may_start_the_printing(page, url):
    page.goto(url)
    page.evaluate(
        "for (const type of ['beforeprint', 'afterprint']) dispatchEvent(new Event(type))"
    )
    page.wait_for_timeout(200)  # for any error to reach the console
    assert not page.locator(".tfg-printed").count()


def test_a_lesson_prints_every_figure_and_no_answer(course_site, new_page, tmp_path):
    page = new_page(**WINDOWS["dark phone"])
    page.goto(f"{course_site.url}lessons/fibonacci/")
    text = Handout(page, tmp_path).text
    assert not re.search("Not quite|Loading the figure|could not be loaded", text)
    assert "term being predicted" in text  # an axis of the last figure
