"""An ordinary notebook in docs/ runs as a snippet does, and becomes a page."""

import base64
import gzip
import json

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from matrix import sample_cases
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as prose
from nbformat.v4 import new_notebook, new_output, new_raw_cell
from readers import WCAG
from support import Project, serve_directory

from tfguide.model.outputs import PLOTLY

NAME = "docs/guide/tour.ipynb"
DOT = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAA"
    "DUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
MARKUP = "<script>window.ran = 1</script> <b>**bold**</b> $x$ {{ a.b }} &lt; 日本語"
RAISES = {"tags": ["raises-exception"]}

# Each cell, and what it shows: text, or the richest type of anything else.
CELLS = {
    "imports": (
        "%matplotlib inline\n%config InlineBackend.figure_format = 'retina'\n"
        "import matplotlib.pyplot as plt\nimport pandas as pd\nimport plotly.graph_objects as go\n"
        "from IPython.display import HTML, SVG, Image, Markdown, Math, clear_output\n"
        "from tfguide import claim\nRATE = 2",
        [],
    ),
    "last value": ("1\nRATE * 21", ["42"]),
    "semicolon": ("RATE * 21;  # quiet", []),
    "order": ("print('a')\ndisplay('b')\nprint('c')\n'd'", ["a\n", "'b'", "c\n", "'d'"]),
    "markup": (f"print({MARKUP!r})", [f"{MARKUP}\n"]),
    "address": ("object()", ["<object>"]),
    "table": ("pd.DataFrame({f'column {n}': [n, '<i>'] for n in range(12)})", ["text/html"]),
    "styled table": (
        "pd.DataFrame([1, 2]).style.highlight_max(props='background: yellow; color: black')",
        ["text/html"],
    ),
    "style": ("%%html\n<style>h1 { display: none }</style>", ["text/html"]),
    "drawn by a script": ("HTML('<div></div><script>window.ran = 1</script>')", ["text/html"]),
    "latex for print": ("Math(r'\\frac{1}{')", ["text/latex"]),
    "open figure": ("plt.plot([1, 2])\nplt.title('Rising');", ["image/png"]),
    "shown figure": ("plt.plot([1, 2])\nplt.show()\nprint('after')", ["image/png", "after\n"]),
    "figure as value": ("figure, axes = plt.subplots()\nfigure", ["image/png"]),
    "figure redrawn": ("display(plt.figure())\nplt.plot([1]);", ["image/png", "image/png"]),
    "plotly shown": ("go.Figure(go.Bar(y=[1, 2])).show(alt='Two bars')", [PLOTLY]),
    "plotly as value": ("go.Figure(go.Bar(y=[3]))", [PLOTLY]),
    "capture": ("%%capture held\nprint('x')\ngo.Figure().show()\nplt.plot([1])", []),
    "captured": ("held.stdout, len(held.outputs)", ["('x\\n', 3)"]),
    "run": ("%run helper.py\nhelped", ["helping\n", "7"]),
    "shell": ("!echo {RATE} shells", ["2 shells\n"]),
    "await": ("import asyncio\nawait asyncio.sleep(0, 5)", ["5"]),
    "clear": ("print('old')\nclear_output()\nprint('new')", ["new\n"]),
    "clear later": ("for n in range(3):\n    print(n)\n    clear_output(wait=True)", ["2\n"]),
    "updated": ("handle = display('first', display_id=True)", ["'second'"]),
    "update": ("handle.update('second')", []),
    "source": ("import inspect\ndef f(): ...\ninspect.getsource(f)", ["'def f(): ...\\n'"]),
    "image": ("Image('dot.png')", ["image/png"]),
    "drawing": ("SVG('<svg xmlns=\"http://www.w3.org/2000/svg\"/>')", ["image/svg+xml"]),
    "formula": ("Math('e^{i x}')", ["text/latex"]),
    "markdown": ("Markdown('[Back](../index.md) to $y_1$')", ["text/markdown"]),
    "script": ("HTML('<u>kept</u><script>window.ran = 1</script>')", ["text/html"]),
    "empty": ("", []),
    "claim": ("claim('The rate is two', RATE, equals=2)", []),
}
TEXT = r"""
# A *grand* tour

Go [home](../index.md#home), [down](#Sums-of-$x$) or to the [gradient](../index.md). A gradient.
Inline $a_1 * b_2 * c$, spaced $ q^2 $, a price of $5 or $6, `$code$`, &lt;b&gt; and {braces}.
![A dot](dot.png) ![Pasted](attachment:my%20dot.png) <img src="dot.png" alt="Raw">
<a name="spot"></a>

## Sums of $x$

$$
\sum_i x_i
- y
$$

\begin{align} a &= 1 \\ b &< 2 \end{align}

| size | value |
|---|---|
| $|x|$ | 1 |

```mermaid
graph LR; A --> B
```

```python
cost = "$a$"
```
"""


def write_notebook(course, *cells, path=NAME):
    cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    return course.write(path, json.dumps(new_notebook(cells=cells)).encode())


def summarize_output(output):
    data = output.get("data", {})
    rich = [kind for kind in data if kind != "text/plain"]
    return output.get("text") or (rich[0] if rich else data["text/plain"])


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    course = Project.create_minimal(tmp_path_factory.mktemp("tour") / "mon cours é")
    course.write_page("# Home\n\n[The tour](guide/tour.ipynb#sums-of-x)\n")
    course.write("docs/glossary.md", "# Glossary\n\ngradient\n:   A slope.\n")
    course.write("docs/guide/helper.py", "print('helping')\nhelped = 7\n")
    course.write("docs/guide/dot.png", base64.b64decode(DOT))
    course.write("docs/guide/.ipynb_checkpoints/tour-checkpoint.ipynb", "not JSON")
    file = write_notebook(
        course,
        *(source for source, _ in CELLS.values()),
        code("open(__import__('os').path.abspath('absent'))", metadata=RAISES),
        code("print('fresh')", outputs=[new_output("stream", text="saved long ago")]),
        prose(TEXT, attachments={"my dot.png": {"image/png": DOT}}),
        new_raw_cell("for another converter"),
    )
    course.saved = file.read_bytes(), file.stat().st_mtime_ns, set(course.read_tree("docs"))
    with serve_directory(course.root / "site") as course.url:
        course.write(
            "mkdocs.yml",
            f"""
            site_name: Test
            site_url: {course.url}
            plugins: [search, tfguide]
            validation: {{anchors: warn}}
            theme:
              name: material
              features: [navigation.instant]
              palette:
                - {{media: "(prefers-color-scheme: light)", scheme: default}}
                - {{media: "(prefers-color-scheme: dark)", scheme: slate}}
            """,
        )
        course.build()
        yield course


@pytest.fixture
def article(tour):
    return tour.parse_article("guide/tour/index.html")


@pytest.mark.parametrize("name", CELLS)
def test_a_cell_shows_what_it_would_in_jupyter(tour, name):
    cell = tour.load_record(NAME).cells[list(CELLS).index(name)]
    assert list(map(summarize_output, cell["outputs"])) == CELLS[name][1]


def test_the_docs_directory_is_unchanged(tour):
    file = tour.root / NAME
    assert (file.read_bytes(), file.stat().st_mtime_ns, set(tour.read_tree("docs"))) == tour.saved


def test_the_record_holds_no_path_and_repeats_exactly(tour):
    record = tour.read(f".tfguide/records/{NAME}.json")
    assert tour.root.name not in record
    assert "site-packages" not in record
    assert tour.update_records("--force") == {NAME}
    assert tour.read(f".tfguide/records/{NAME}.json") == record


def test_the_page_opens_with_its_title_and_toolbar_and_ends_with_its_claims(tour, article):
    title, toolbar, *_, claims = article.find_all(recursive=False)
    assert (title.name, title.text) == ("h1", "A grand tour")
    assert toolbar.code.text == "tfguide run tour"
    assert "The rate is two" in claims.text
    page = article.find_parent("html")
    assert page.title.text == "A grand tour - Test"
    contents = {link["href"] for link in page.select(".md-nav--secondary a")}
    assert contents == {"#sums-of-x", "#checked-claims"}
    assert "a price of" in tour.read("site/search/search_index.json")


def test_outputs_come_from_the_run_and_text_stays_text(article):
    printed = [block.text for block in article.select("pre.tfg-output")]
    assert {MARKUP, "fresh", "42"} <= set(printed)
    assert "saved long ago" not in article.text
    assert "for another converter" not in article.text
    assert article.select_one(".tfg-error").text.startswith("FileNotFoundError")
    assert "<i>" in [cell.text for cell in article.select(".tfg-rich td")]
    assert not article.select("script, link, b, i")
    assert article.select("iframe[sandbox]")
    assert article.find("img", alt="Rising")


def test_maths_becomes_mathml_and_code_and_prices_do_not(article):
    formulas = ["".join(math.text.split()) for math in article.select("math")]
    assert formulas[:2] == ["eix", "y1"]  # the outputs'
    assert formulas[2:] == ["a1∗b2∗c", "q2", "x", "∑ixi−y", "a=1(1)b<2(2)", "(1)", "(2)", "|x|"]
    assert "a price of $5 or $6, $code$, <b> and {braces}." in article.text
    assert 'cost = "$a$"' in article.text


def test_links_images_and_tooltips_work_as_in_a_lesson(tour, article):
    links = {link.text: link["href"] for link in article.select("p a[href]")}
    assert links == {
        "home": "../../#home",
        "down": "#sums-of-x",
        "gradient": "../../",
        "Back": "../../",
    }
    images = {image["alt"]: image["src"] for image in article.select("p img")}
    assert images == {
        "A dot": "../dot.png",
        "Raw": "../dot.png",
        "Pasted": f"data:image/png;base64,{DOT}",
    }
    assert article.abbr["title"] == "A slope."
    assert article.select_one("a[name=spot]")
    assert tour.parse_article().a["href"] == "guide/tour/#sums-of-x"


def test_the_download_is_the_executed_notebook(tour, article):
    assert article.find("a", download=True)["href"] == "../../downloads/guide/tour.ipynb"
    notebook = nbformat.reads(tour.read("site/downloads/guide/tour.ipynb"), as_version=4)
    nbformat.validate(notebook)
    cells = {cell.source: cell for cell in notebook.cells}
    assert cells["print('fresh')"].outputs[0].text == "fresh\n"
    assert "%%writefile helper.py\nprint('helping')\nhelped = 7\n" in cells
    assert f"[home]({tour.url}#home)" in notebook.cells[-4].source
    tags = [cell.metadata.tags for cell in notebook.cells if cell.metadata]
    assert tags == [["hide-input"], ["hide-input"], RAISES["tags"]]  # the helper, and the picture


@pytest.mark.parametrize(
    ("scheme", "width"), sample_cases([("light", 1280), ("dark", 375)], ("dark", 375))
)
def test_the_page_works_in_a_browser_after_instant_navigation(tour, new_page, scheme, width):
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    page.goto(tour.url, wait_until="networkidle")
    page.evaluate("window.stayed = true")
    page.get_by_role("link", name="The tour", exact=True).click()
    page.locator(".tfg-plot").first.scroll_into_view_if_needed()
    page.locator(".tfg-plot .bars .point").nth(1).wait_for()
    assert page.evaluate("[window.stayed, window.ran]") == [True, None]
    assert page.locator("h1").is_visible()
    highlight = page.locator("#table_0_row1_col0").evaluate("e => getComputedStyle(e).background")
    assert highlight.startswith("rgb(255, 255, 0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    results = Axe().run(page, "article", WCAG)
    assert not results.violations_count, results.generate_report()


def test_the_page_is_small_and_loads_no_other_script(tour, article):
    page = article.find_parent("html")
    assets = [tag.get("src") or tag["href"] for tag in page.select("script[src], [rel=stylesheet]")]
    directory = tour.root / "site/guide/tour"
    files = [(directory / path).read_bytes() for path in ["index.html", *assets]]
    assert sum(len(gzip.compress(file)) for file in files) < 250_000
    assert len(list((tour.root / "site").rglob("plotly*.js"))) == 1


def test_run_accepts_the_stem_and_sets_parameters(tour, tmp_path):
    env = {"TMPDIR": str(tmp_path)}
    output = tour.tfguide("run", "tour", "--set", "RATE=3", status=None, env=env)
    assert "\n63\n" in output
    assert "These claims fail" in output


def build_with_import_log(course, *arguments):
    """Return the output of a build, which includes a line for each imported module."""
    return course.tfguide("build", *arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})


def test_a_course_without_notebooks_imports_none_of_their_libraries(course):
    output = build_with_import_log(course)
    assert "mkdocs.commands" in output
    assert not {"nbconvert", "jupytext", "markdown_it", "bs4", "IPython"} & set(output.split())


def test_only_what_changed_is_run_or_rendered_again(course):
    write_notebook(course, prose("# First"), "print(1)")
    assert course.build() == {NAME}
    site = course.read_tree()
    assert "pygments.lexers.python" not in build_with_import_log(course)
    assert course.read_tree() == site

    course.write(".tfguide/rendered.json", '{"cut')
    write_notebook(course, prose("# Second"), code("print(1)", execution_count=9), prose("More"))
    assert course.build() == set()
    assert course.parse_article("guide/tour/index.html").h1.text == "Second"

    write_notebook(course, prose("# Second"), "print(2)", prose("More"))
    assert f"{NAME}: stale" in course.tfguide("build", "--frozen", status=1)
    assert course.build() == {NAME}
    assert course.parse_article("guide/tour/index.html").samp.text == "2"

    site = course.read_tree()
    (course.root / ".tfguide/rendered.json").unlink()
    assert course.build("--frozen") == set()
    assert course.read_tree() == site


def test_listing_mkdocs_jupyter_to_do_the_same_changes_nothing(course):
    write_notebook(course, "print(1)", path="docs/untitled é.ipynb")
    course.write("docs/script.py", "print(2)\n")
    course.build()
    site = course.read_tree()
    assert course.parse_article("untitled é/index.html").h1.text == "Untitled é"
    assert "script/index.html" not in site
    listed = "{mkdocs-jupyter: {execute: true, allow_errors: false, include: ['*.ipynb']}}, search"
    course.write("mkdocs.yml", course.read("mkdocs.yml").replace("search", listed))
    course.run("mkdocs", "build", "--strict")
    assert course.read_tree() == site


FAILURES = {
    "raised": ("\n\nx = 1\n1 / 0", ":line 4: ZeroDivisionError"),
    "syntax": ("x = 1\nx +", ":line 2: SyntaxError"),
    "indent": ("if 1:\nx = 1", ":line 2: IndentationError"),
    "magic": ("%nothing", ":line 1: IPython.core.error.UsageError: Line magic function `%nothing`"),
    "timed": ("%time 1 / 0", ":line 1: ZeroDivisionError"),
    "captured": ("%%capture\n1 / 0", ":line 2: ZeroDivisionError"),
    "ran": ("%run broken.py", ":line 1: ZeroDivisionError"),
    "absent": ("%run nowhere.py", ":line 1: "),
    "repr": ("class A:\n    def _repr_html_(self): 1 / 0\nA()", ":line 2: ZeroDivisionError"),
    "called": ("x = 1\nfail()", ":line 2: OSError\n  <cell 3>:2: fail()\n  <cell 2>:1: def"),
    "asked": ("input()", ":line 1: EOFError: input() is unavailable"),
    "left": ("import sys\nsys.exit(0)", ":line 2: sys.exit(0) ended the snippet early"),
    "quit": ("exit()", ":line 1: sys.exit(None) ended the snippet early"),
    "died": ("import os\nos._exit(0)", ": the process exited with status 0"),
    "claimed": ("from tfguide import claim\nclaim('No', False)", ":line 2: claim failed: No"),
}


@pytest.fixture(scope="module")
def failed_build(tmp_path_factory):
    course = Project.create_minimal(tmp_path_factory.mktemp("failures"))
    course.write("docs/broken.py", "x = 1\n1 / 0\n")
    for name, (source, _) in FAILURES.items():
        write_notebook(
            course,
            prose("# Title"),
            "def fail(): raise OSError",
            source,
            "2",
            path=f"docs/{name}.ipynb",
        )
    write_notebook(course, "1", prose("$\\frac{1}{$ and $x^$"), path="docs/maths.ipynb")
    write_notebook(course, prose("![](attachment:lost.png)"), path="docs/pasted.ipynb")
    write_notebook(course, path="docs/index.ipynb")
    course.write("docs/cut.ipynb", '{"cells":\n[')
    output = course.tfguide("build", status=1)
    assert "Traceback" not in output
    assert "tfguide/run" not in output
    return output


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_names_its_notebook_and_cell(failed_build, name):
    assert f"docs/{name}.ipynb:cell 3{FAILURES[name][1]}" in failed_build


def test_a_failure_in_a_file_that_a_magic_ran_names_that_line_too(failed_build):
    assert "docs/broken.py:2: 1 / 0" in failed_build


def test_a_page_that_cannot_be_rendered_reports_the_cause(failed_build):
    assert "docs/maths.ipynb:cell 2:line 1: this maths cannot be read" in failed_build
    assert "docs/pasted.ipynb:cell 1:line 1: the cell has no attachment 'lost.png'" in failed_build
    assert "docs/index.ipynb: index.md has the same URL" in failed_build
    assert "docs/cut.ipynb:2: not a Jupyter notebook" in failed_build


def test_a_timeout_names_its_cell_and_line(course):
    course.write_settings("timeout = 5")
    write_notebook(course, "import time", code("x = 1\ntime.sleep(600)", metadata=RAISES))
    assert f"{NAME}:cell 2:line 2: timed out after 5 s" in course.tfguide("record", status=1)


def test_pytest_checks_each_claim_even_inside_a_magic(course):
    write_notebook(
        course,
        "from tfguide import claim\n%time x = 1",
        "%%time\nclaim('Timed', x, equals=1)",
        "claim('Wrong', x, equals=2)",
    )
    output = course.run("pytest", "docs", status=1)
    assert "1 failed, 1 passed" in output
    assert f"{NAME}:cell 3:line 1" in output
