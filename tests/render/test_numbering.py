"""Numbered figures and tables, references to them, and citations."""

from base64 import b64decode

import pytest
from kernel import read_notebook, run_in_kernel
from matrix import sample_cases
from support import Project, notebook

CONFIG = """
site_name: Test
site_url: https://example.com/
theme: material
markdown_extensions: [footnotes]
plugins: [search, tfguide, bibtex: {bib_file: works.bib}]
nav: [index.md, z.ipynb, sub/page.md]
"""
SCRIPT = """
import matplotlib.pyplot as plt
# %% curve
#| label: fig-curve
#| fig-cap: "Loss *falls* to {{ a.loss }}, unlike in @fig-notebook"
#| fig-alt: A falling line
loss = 0.5
print("Before")
plt.plot([1, loss])
plt.show()
# %% described
loss = 0.25
plt.plot([1, 2])
plt.show(alt="A rising line", caption="It <rises>")
# %% vector
#| fig-format: svg
plt.xlabel("step"), plt.ylabel("loss")
plt.show()
# %% hidden
#| label: fig-hidden
#| output: false
print("Hidden")
"""
HOME = """
See @fig-curve, [@tbl-scores], @fig-notebook and @fig-drawing [@euler].

Not `@fig-code`, nor a@fig-mail.org.

@Fig-curve and [-@tbl-scores].

: Above {#tbl-above}

| b |
|---|
| 2 |

![A *drawing*](a.svg){#fig-drawing fig-alt="Two boxes"}

| a |
|---|
| 1 |

: Prices in $x$ {#tbl-prices}
"""
PAGE = """
# Page

```{python}
#| label: tbl-scores
#| tbl-cap: Scores
#| output: asis
print("| a |\\n|---|\\n| 1 |")
```

{{ cell a }}

{{ output a.curve }}

Above is @fig-curve.
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create_minimal(tmp_path_factory.mktemp("numbering"))
    project.write("mkdocs.yml", CONFIG)
    entry = "author={Euler, L.}, title={Mechanica}, year={1736}, publisher={Academy}"
    project.write("works.bib", f"@book{{euler, {entry}}}")
    project.write_snippet("a", SCRIPT)
    project.write_page(HOME)
    project.write("docs/a.svg", "<svg/>")
    project.write("docs/sub/page.md", PAGE)
    svg_cell = """
        #| label: fig-notebook
        %config InlineBackend.figure_formats = ["svg"]
        __import__("matplotlib.pyplot").pyplot.plot([1]);"""
    project.write("docs/z.ipynb", notebook(svg_cell))
    return project


@pytest.fixture(scope="module", params=["mkdocs", "zensical"])
def site(project, request):
    output = project.tfguide("build", "--with", request.param)
    assert "Notice" not in output and "WARNING" not in output
    return project


def list_captions(article):
    return [" ".join(caption.text.split()) for caption in article.select("figcaption")]


def test_references_link_to_numbers_in_the_order_of_the_navigation(site):
    references, literal = site.parse_article().find_all("p", recursive=False)[:2]
    assert [(link.text, link["href"].removeprefix("./")) for link in references.select("a")][
        :4
    ] == [
        ("Figure 3", "sub/page/#fig-curve"),
        ("Table 3", "sub/page/#tbl-scores"),
        ("Figure 2", "z/#fig-notebook"),
        ("Figure 1", "#fig-drawing"),
    ]
    assert literal.text == "Not @fig-code, nor a@fig-mail.org."


def test_a_reference_may_be_capitalised_or_give_only_the_number(site):
    links = site.parse_article().find_all("p", recursive=False)[2].select("a")
    assert [(link.text, link["href"].partition("#")[2]) for link in links] == [
        ("Figure 3", "fig-curve"),
        ("3", "tbl-scores"),
    ]


def test_a_draft_page_takes_no_number(course):
    course.write("mkdocs.yml", course.read("mkdocs.yml") + "\ndraft_docs: a.md\n")
    for name in "ab":
        course.write(f"docs/{name}.md", f"![Picture](data:,){{#fig-{name}}}")
    course.build()
    assert list_captions(course.parse_article("b/index.html")) == ["Figure 1: Picture"]


def test_a_citation_becomes_a_footnote(site):
    assert "Mechanica" in site.parse_article().select_one(".footnote").text


def test_prose_has_numbered_images_and_tables(site):
    article = site.parse_article()
    assert list_captions(article) == [
        "Table 1: Above",
        "Figure 1: A drawing",
        "Table 2: Prices in x",
    ]
    assert article.select_one("#tbl-above td").text == "2"
    assert article.select_one("#fig-drawing img")["alt"] == "Two boxes"
    assert article.select_one("#tbl-prices > figcaption + table")


def test_a_cell_has_its_caption_and_alt_text(site):
    article = site.parse_article("sub/page/index.html")
    curve = "Figure 3: Loss falls to 0.5, unlike in Figure 2"
    assert list_captions(article) == ["Table 3: Scores", curve, "It <rises>", curve]
    alt_texts = [image["alt"] for image in article.select("img")]
    assert alt_texts == ["A falling line", "A rising line", "loss against step", "A falling line"]
    [figure] = article.select("#fig-curve")
    assert "Before" not in figure.text and article.select_one("#tbl-scores td").text == "1"


def test_a_request_for_svg_applies_to_its_cell(site):
    images = [*site.parse_article("sub/page/index.html").select("img")[1:3]]
    images += site.parse_article("z/index.html").select("img")
    contents = [b64decode(image["src"].partition(",")[2]) for image in images]
    assert [b"<svg" in content[:500] for content in contents] == [False, True, True]


def test_the_download_has_captions_and_runs(project, tmp_path):
    project.build()
    download = read_notebook(project.root / "site/downloads/sub/page/a.ipynb")
    prose = "\n".join(cell.source for cell in download.cells if cell.cell_type == "markdown")
    assert "**Figure 3:** Loss *falls* to 0.5" in prose
    assert "[Figure 3](https://example.com/sub/page/#fig-curve)" in prose
    run_in_kernel(download, tmp_path)


@pytest.mark.parametrize(
    ("text", "expected"),
    sample_cases(
        [
            ("@fig-lost", "index.md:3: unknown label 'fig-lost'; did you mean 'fig-loss'?"),
            ("@fig-loss", "index.md:3: the label 'fig-loss' is used twice, in a.md and b.md"),
            (
                "Prose\n\n: Lost {#tbl-a}",
                "index.md:5: the caption of tbl-a must be next to its table",
            ),
            ("```{python}\n#| label: fig-a\n#| tbl-cap: A\n```", "index.md:5: `tbl-cap` is given"),
            ("```{python}\n#| fig-cap: See @fig-no\n```", "index.md:3: in its caption: unknown"),
        ]
    ),
)
def test_a_mistake_fails_the_build_at_its_line(course, text, expected):
    for name in "ab":
        course.write(f"docs/{name}.md", "![A](data:,){#fig-loss}\n\nIts own @fig-loss.")
    course.write_page(f"# Home\n\n{text}\n")
    output = course.tfguide("build", status=1)
    assert expected in output and "docs/a.md" not in output
