"""A script shows what a notebook does, on its page, in a terminal and in its download."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from kernel import outputs, read_notebook
from readers import WCAG
from support import Project, serve_directory

OPENING = """
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import sympy
from IPython.display import HTML, JSON, Audio, Markdown, clear_output
from PIL import Image
import tfguide
wide = pd.DataFrame({f"column{n}": [n, "<i>"] for n in range(25)})
"""
STYLED = """pd.DataFrame({"n": [1, 2]}).style.highlight_max().highlight_min(props="color: navy")"""
# Each cell, and the richest type of each of its outputs.
CELLS = {
    "table": ("wide.head()", ["text/html"]),
    "displayed": ("print('a')\ndisplay(wide, 3)", ["stream", "text/html", "text/plain"]),
    "imported": ("from IPython.display import display as d\nd(wide)", ["text/html"]),
    "styled": (STYLED, ["text/html"]),
    "picture": ("Image.new('L', (900, 9))", ["image/png"]),
    "sound": ("Audio(np.sin(np.arange(800)), rate=8000)", ["text/html"]),
    "formula": ("sympy.sqrt(sympy.Symbol('x')) / 2", ["text/latex"]),
    "markdown": ("Markdown('**Bold** $y$ {{ a.x }}\\n* item')", ["text/markdown"]),
    "json": ("JSON({'<b>': np.int64(1)})", ["application/json"]),
    "hostile": ("HTML('<div><u onclick=\"1\">open<script>window.ran = 1</script>')", ["text/html"]),
    "updated": ("display(1, display_id=True).update(Markdown('Two'))", ["text/markdown"]),
    "cleared": ("print('old')\nclear_output()", []),
    "column": ("wide.column0.describe()", ["text/plain"]),
    "number": ("1 + 1", []),
    "quiet": ("wide.head();  # é", []),
    "early": ("wide.head()\nx = 1", []),
    "plotly": ("go.Figure().update_layout(height=200)", []),
    "matplotlib": ("plt.figure()", []),
    "diagram": (
        "type('M', (), {'_repr_html_': lambda _: '<table></table><script></script>'})()",
        [],
    ),
}
RICHEST = [
    "text/html",
    "text/markdown",
    "text/latex",
    "image/png",
    "application/json",
    "text/plain",
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Project.create_minimal(tmp_path_factory.mktemp("rich"))
    palette = "theme: {name: material, palette: {scheme: slate}}"
    course.write("mkdocs.yml", course.read("mkdocs.yml").replace("theme: material", palette))
    course.write_snippet(
        "a", OPENING + "".join(f"# %% {n}\n{code}\n" for n, (code, _) in CELLS.items())
    )
    course.write_page("# Rich\n\n{{ cell a }}\n\nAfter.")
    course.env = {"TMPDIR": str(tmp_path_factory.mktemp("galleries"))}
    course.build()
    return course


def get_richest_type(output):
    return next((kind for kind in RICHEST if kind in output.get("data", ())), "stream")


@pytest.mark.parametrize("name", CELLS)
def test_what_a_cell_shows(built, name):
    [cell] = [cell for cell in built.load_record("a").cells if cell["name"] == name]
    assert list(map(get_richest_type, cell["outputs"])) == CELLS[name][1]


def test_text_stays_text_and_html_stays_in_its_box(built):
    page = built.parse_article()
    assert [len(table.select("thead th")) for table in page.select("table")] == [26, 26, 26, 2]
    assert "<i>" in [cell.text for cell in page.select("td")]
    assert '{\n  "<b>": 1\n}' in [block.text for block in page.select(".tfg-output")]
    assert page.select_one(".tfg-rich p").text == "Bold y {{ a.x }}"
    assert page.select_one(".tfg-rich li") and page.select_one("msqrt") and page.audio
    assert not page.select("script, i, b, [onclick]")
    assert page.find_all(recursive=False)[-1].text == "After."


def test_it_fits_a_phone_and_is_legible_in_the_dark(built, new_page):
    page = new_page(viewport={"width": 375, "height": 800})
    with serve_directory(built.root / "site") as url:
        page.goto(url, wait_until="networkidle")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.evaluate("window.ran") is None
        results = Axe().run(page, "article", WCAG)
    assert not results.violations_count, results.generate_report()


def test_the_download_has_every_output_and_the_record_repeats(built):
    notebook = read_notebook(built.root / "site/downloads/index/a.ipynb")
    kinds = [kind for _, kinds in CELLS.values() for kind in kinds]
    assert list(map(get_richest_type, outputs(notebook))) == kinds
    record = built.read(".tfguide/records/a.json")
    built.update_records("--force")
    assert built.read(".tfguide/records/a.json") == record


@pytest.mark.parametrize("command", ["tfguide run a", "python snippets/a.py"])
def test_a_terminal_gets_the_text_and_a_page_of_the_rest(built, page, command):
    printed = built.run(*command.split())
    assert all(f"column{number}" in printed for number in range(25))
    assert " object" not in printed
    page.goto("file://" + re.search("Figures: (.*)", printed)[1])
    assert page.locator("th", has_text="column24").count() >= 2
    if command.startswith("tfguide"):
        assert all(text in printed for text in ("**Bold**", "sqrt(x)/2", '"<b>": 1', "1  2"))
        assert [page.locator(tag).count() for tag in ("audio", "img", "msqrt")] == [1, 1, 1]
