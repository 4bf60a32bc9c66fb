"""The setting `execute`, which runs a page's plain `python` fences."""

import json

import pytest
from matrix import sample_cases

from tfguide.project.course import Course
from tfguide.project.parsers import read_snippet
from tfguide.util.errors import CourseError

INCLUDES = "site_name: Test\nmarkdown_extensions:\n- pymdownx.snippets:\n    {}\n"


@pytest.fixture(autouse=True)
def _set_execute(course):
    course.write_settings('execute = ["docs/index.md", "./docs/guide/**"]')
    course.write("docs/guide/text.md", "```sh\nls\n```\n")


def parse_page(course, text):
    course.write_page(text)
    return read_snippet(Course.find(course.root), "index", "docs/index.md")


def list_code(snippet):
    return [cell.code for cell in snippet.cells if not cell.is_skipped]


@pytest.mark.parametrize(
    "info", ["python", "py", "Python3", ' py title="a.py" hl_lines="1"', "{ .python .annotate }"]
)
def test_a_python_fence_is_a_cell(course, info):
    snippet = parse_page(course, f"\ufeff# A\r\n\r\n```{info}\r\nx = 1\r\n```\r\n".encode())
    assert list_code(snippet) == ["x = 1"] and snippet.cells[0].location.line == 3


@pytest.mark.parametrize(
    "block",
    [
        "```pycon\n>>> 1\n1\n```",
        "```python\n>>> 1\n1\n```",
        "```python-console\n1\n```",
        "```\n1\n```",
        "```python\n#| eval: false\n1\n```",
        "````markdown\n```python\n1\n```\n````",
        "<!--\n```python\n1\n```\n-->",
    ],
)
def test_other_blocks_are_not_run(course, block):
    assert list_code(parse_page(course, f"{block}\n\n```py\nx = 1\n```\n")) == ["x = 1"]


def test_only_matching_pages_with_code_are_lessons(course):
    for path in "other.md", "guide/a/deep.md", "guide/quarto.qmd":
        course.write(f"docs/{path}", "```python\n1\n```\n")
    assert set(Course.find(course.root).find_snippets()) == {"deep", "quarto"}


@pytest.mark.parametrize("pattern", ["docs/typo.md", "index.md", "docs/guide", "README.md"])
def test_a_glob_that_matches_no_page_is_an_error(course, pattern):
    course.write("README.md", "```python\n1\n```\n")
    course.write_settings(f'execute = ["docs/index.md", "{pattern}"]')
    with pytest.raises(CourseError, match=rf"pyproject.toml:\d: '{pattern}' .* no page in docs/"):
        Course.find(course.root)
    assert Course.find(course.root, config=course.write("other.yml", "docs_dir: docs/guide"))


def test_a_jupytext_notebook_stays_a_notebook(course):
    header = "jupyter:\n  kernelspec: {name: python3, language: python, display_name: Python}"
    assert parse_page(course, f"---\n{header}\n---\n```python\n1\n```").source_format == "notebook"


@pytest.mark.parametrize(
    "text", ["```python\n1\n", "```text\n\n```python\n#| include: false\n1\n```\n```py\n2\n```"]
)
def test_an_unclosed_fence_is_an_error(course, text):
    with pytest.raises(CourseError, match=r"index\.md:1: this fence is never closed"):
        parse_page(course, text)


@pytest.mark.parametrize(
    ("option", "path"),
    [
        ("base_path: [examples]", "a.py"),
        ("base_path: !relative $config_dir", "examples/a.py"),
        ("auto_append: [docs/index.md]", "examples/a.py"),
    ],
)
def test_an_include_is_part_of_the_code(course, option, path):
    course.write("mkdocs.yml", INCLUDES.format(option))
    course.write("examples/a.py", "0\n# --8<-- [start:one]\nx = 1\n# --8<-- [end:one]\n")
    page = f'=== "Tab"\n\n    ```python\n    --8<-- "{path}:one"\n    ```\n'
    snippet = parse_page(course, page)
    assert list_code(snippet) == ["x = 1"]
    course.write("examples/a.py", course.read("examples/a.py").replace("= 1", "= 2"))
    assert parse_page(course, page).digest != snippet.digest
    (course.root / "examples/a.py").unlink()
    with pytest.raises(CourseError, match=r"index\.md:3: .*include failed.*a\.py"):
        parse_page(course, page)


PAGE = """
    # Usage

    ```py title="first.py" hl_lines="2"
    width = 3
    print("area", width * width)
    ```

    ```python unknown=option
    height = 2  # (1)!
    ```

    1. An annotation.

    ::: shapes.get_area

    !!! note

        ```python
        #| echo: false
        print("sum", width + height, "secret"[:0])
        ```

    ::: {.content-hidden}
    ```python
    from tfguide import claim
    claim("A secret", width, at_least=1)
    ```
    :::

    --8<-- "part.md"
"""


@pytest.mark.parametrize("site_builder", sample_cases(["mkdocs", "zensical"]))
def test_a_page_keeps_its_fences_options_beside_mkdocstrings(course, site_builder):
    plugins = "plugins: [tfguide, mkdocstrings]\n"
    course.env = {"PYTHONPATH": str(course.root / "src")}
    course.write("mkdocs.yml", f"{INCLUDES.format('base_path: .')}theme: material\n{plugins}")
    course.write("src/shapes.py", 'def get_area():\n    """Return the *area*."""\n')
    course.write("part.md", "```python\nincluded()\n```\n")
    course.write_page(PAGE)
    output = course.tfguide("build", "--with", site_builder)
    assert "docs/index.md:30: an included file's `python` fences are not run" in output
    article = course.parse_article()
    assert article.select_one(".filename").text == "first.py"
    assert "print" in article.select_one(".hll").text
    assert "area 9" in article.text and "sum 5" in article.select_one(".note").text
    assert "height = 2" in article.ol.find_previous_sibling(class_="highlight").text
    assert article.select_one(".doc em").text == "area"
    assert len(article.select(".tfg-toolbar")) == 1
    cells = json.loads(course.read("site/downloads/index.ipynb"))["cells"]
    assert "height = 2  # (1)!" in ["".join(cell["source"]) for cell in cells]
    assert "<div" not in str(cells)
    assert "secret" not in str(cells) + course.read("site/index.html")
