"""What the parsers hide or refuse, in the syntax of Quarto, MyST, knitr and nbgrader."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tfguide.project.course import Course
from tfguide.project.parsers import read_snippet
from tfguide.project.parsers.prose import ProseFilter
from tfguide.project.parsers.script import get_public_source
from tfguide.project.parsers.solutions import CODE_STUB
from tfguide.util.errors import CourseError, SourceLocation

CELL = "```{python}\nx = 1\n```\n"


def parse_lesson(course, path, text):
    course.write(path, text.encode())
    return read_snippet(Course.find(course.root), "a", path)


def parse_cells(course, *cells, **metadata):
    notebook = new_notebook(cells=[*cells], metadata=metadata)
    return parse_lesson(course, "docs/a.ipynb", json.dumps(notebook))


def filter_page(text):
    prose_filter = ProseFilter("page")
    public_text = prose_filter.filter_text(text, SourceLocation("a.md", 1))
    prose_filter.check_closed()
    assert public_text.count("\n") == text.count("\n")
    return public_text.split(), list(map(str, prose_filter.notices))


@pytest.mark.parametrize(
    ("options", "tags"),
    [
        ("#| tags:\n#|   - remove-cell\n#|   - other", {"remove-cell", "other"}),
        ("#| tags:\n#| - remove_input", {"remove-input"}),
        ("#|tags: ['remove-code']", {"remove-input"}),
        ("# | fig-cap: |\n# |   echo: false\n# | output: false # why", {"remove-output"}),
        ("#| {echo: false, output: false}", {"remove-input", "remove-output"}),
        ("#| echo:false", {"remove-input"}),
        ("#| include = FALSE", {"remove-cell"}),
        ("  #| echo: 'false'", {"remove-input"}),
        ("%%time\n#| echo: false", {"remove-input"}),
        ("#| hide\n#| default_exp core", {"remove-cell"}),
        ("#| results: hide\n#| warning: false", {"remove-output", "remove-stderr"}),
        ("#  | echo: false", {"remove-input"}),
        ("# |x| is the absolute value\n# | a | b |\n# |---|---|", set()),
        ("text = '''\n#| echo: false\n'''", set()),
    ],
)
def test_option_lines_are_yaml(course, options, tags):
    [cell] = parse_lesson(course, "docs/a.md", f"```{{python}}\n{options}\nx = 1\n```").cells
    assert cell.tags == tags


@pytest.mark.parametrize(
    ("header", "tags"),
    [
        ("echo: false", {"remove-input"}),
        ("format:\n  html:\n    echo: false", {"remove-input"}),
        ("format: {pdf: {echo: false}, html: default}", set()),
        ("echo: false\nformat: {html: {execute: {echo: true, output: false}}}", {"remove-output"}),
        ("format: revealjs", {"remove-input"}),
        ("execute: false", {"skip-execution"}),
        ("execute: {enabled: false, eval: true}", {"skip-execution"}),
        ("execute: true\noutput: html_document\ntag: maths", set()),
        ("knitr: {opts_chunk: {include: false}}", {"remove-cell"}),
    ],
)
def test_front_matter_sets_defaults_as_in_quarto(course, header, tags):
    assert parse_lesson(course, "docs/a.qmd", f"---\n{header}\n---\n{CELL}").cells[0].tags == tags
    front_matter = new_markdown_cell(f"---\n{header}\n...")
    assert parse_cells(course, front_matter, new_code_cell("1")).cells[0].tags == tags


def test_the_nearest_of_quartos_project_files_and_the_cell_take_precedence(course):
    course.write("_quarto.yml", "execute: {echo: false, output: false}")
    course.write("docs/_metadata.yml", "output: true")
    cells = parse_lesson(course, "docs/a.qmd", CELL + "```{python}\n#| echo: true\n```").cells
    assert [cell.tags for cell in cells] == [{"remove-input"}, set()]


@pytest.mark.parametrize(
    ("metadata", "tags"),
    [
        ({"echo": False}, {"remove-input"}),
        ({"mystnb": {"remove_code_outputs": True}}, {"remove-output"}),
        ({"nbsphinx": "hidden"}, {"remove-cell"}),
        ({"hide_input": True}, {"remove-input"}),
        ({"jupyter": {"source_hidden": True}}, {"hide-input"}),
        ({"output": {"another": "tool"}, "scrolled": True}, set()),
    ],
)
def test_a_cells_metadata_sets_options(course, metadata, tags):
    assert parse_cells(course, new_code_cell("1", metadata=metadata)).cells[0].tags == tags


def test_a_saved_stream_is_removed_by_its_name(course):
    outputs = [new_output("stream", name=name, text=name) for name in ("stdout", "stderr")]
    [cell] = parse_cells(course, new_code_cell("#| warning: false", outputs=outputs)).cells
    assert [output["text"] for output in cell.saved_outputs] == ["stdout"]


@pytest.mark.parametrize(
    "marker", ['tags=["remove-cell"] a', 'a tags=["remove-cell"] id="1"', "a include=false"]
)
def test_a_scripts_options_may_be_anywhere_in_its_marker(course, marker):
    [cell] = parse_lesson(course, "snippets/a.py", f"# %% {marker}\nx = 1").cells
    assert (cell.name, cell.tags) == ("a", {"remove-cell"})


@pytest.mark.parametrize("text", ["~~~\n# ```\n# ~~~ a", "```python", "'''"])
def test_a_scripts_markdown_cell_ends_at_the_next_marker(course, text):
    script = f'# %% [markdown]\n# {text}\n\n# %% tags=["remove-cell"]\nx = 1\n\n' * 2
    cells = parse_lesson(course, "docs/a.py", f"{script}# %% [markdown]\n# ```\n# ~~~\n").cells
    assert [(cell.code, cell.tags) for cell in cells] == [("x = 1", {"remove-cell"})] * 2


def test_an_equals_sign_may_be_part_of_a_cells_name(course):
    [cell] = parse_lesson(course, "snippets/a.py", "# %% train with lr=0.1\nx = 1").cells
    assert cell.name == "train with lr=0.1"


@pytest.mark.parametrize(
    "settings",
    ["project: {render: ['!docs/a.*']}", "website: {drafts: [docs/a.qmd]}", "draft: true"],
)
def test_a_lesson_that_quarto_omits_is_refused(course, settings):
    course.write("_quarto.yml", settings)
    with pytest.raises(CourseError, match=r"^_quarto\.yml:1: .* `exclude_docs`"):
        parse_lesson(course, "docs/a.qmd", CELL)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("# %%\nconnect(echo=False)", "# %%\nconnect(echo=False)"),
        ("### begin solution\n1\n### end solution", CODE_STUB),
        ("# %%\n#| include: false\n1", None),
    ],
)
def test_a_helper_is_public_without_what_it_hides(source, expected):
    assert get_public_source("a.py", source) == expected


def test_a_myst_file_needs_no_jupytext_header_and_its_comments_are_hidden(course):
    text = "---\nmystnb: {remove_code_source: true}\n---\nA\n\n% B\n\n```{code-cell}\n1\n```\n"
    prose, cell = parse_lesson(course, "docs/a.md", text).parts
    assert (prose.text.strip(), cell.tags, cell.location.line) == ("A", {"remove-input"}, 9)
    assert Course.find(course.root).find_snippets() == {"docs/a.md": "docs/a.md"}


def test_a_solution_becomes_a_stub_and_hidden_tests_become_nothing(course):
    code = (
        "def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION\n"
        "print('BEGIN SOLUTION')\n# BEGIN HIDDEN TESTS\nassert f()\n# END HIDDEN TESTS"
    )
    graded = {"nbgrader": {"solution": True}}
    snippet = parse_cells(
        course,
        new_code_cell(code, metadata=graded),
        new_code_cell("f()", metadata=graded),
        new_markdown_cell("Because.", metadata=graded),
    )
    assert [cell.public_code for cell in snippet.cells] == [
        "def f():\n    # YOUR CODE HERE\n    raise NotImplementedError()\nprint('BEGIN SOLUTION')",
        "# YOUR CODE HERE\nraise NotImplementedError()",
    ]
    assert snippet.parts[2].text == "YOUR ANSWER HERE"
    assert json.loads(snippet.source)[0][0] == code


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("::: {.content-hidden}", ":::"), ("# BEGIN SOLUTION", "# END SOLUTION")],
)
def test_a_hidden_region_removes_the_cells_within_it(course, opening, closing):
    page = parse_lesson(course, "docs/a.md", f"{opening}\n{CELL}{closing}\n{CELL}")
    code = new_code_cell("1"), new_code_cell("2")
    book = parse_cells(
        course, new_markdown_cell(opening), code[0], new_markdown_cell(closing), code[1]
    )
    for snippet in page, book:
        assert [cell.tags for cell in snippet.cells] == [{"remove-cell"}, set()]


@pytest.mark.parametrize(
    ("attributes", "is_visible"),
    [
        ("{.content-hidden}", False),
        ("content-hidden", False),
        ("{#a .hidden} :::", False),
        ('{.content-hidden when-format="html"}', False),
        ('{.content-hidden when-format="pdf"}', True),
        ("{.content-hidden unless-format=pdf}", False),
        ('{.content-visible when-format="pdf" when-format="html"}', True),
        ('{.content-visible unless-format="html"}', False),
        ('{.content-visible when-profile="solutions"}', False),
        ('{.content-visible when-profile = "a"}', False),
        ('{.content-hidden when-meta="is_student"}', False),
    ],
)
def test_conditional_blocks_are_evaluated_for_html(attributes, is_visible):
    words, _ = filter_page(f"a\n:::: {attributes}\nb\n::::\nc")
    assert words == (["a", "b", "c"] if is_visible else ["a", "c"])


def test_examples_of_the_syntax_stay_as_they_are():
    text = (
        "`::: {.content-hidden}` `### BEGIN SOLUTION`\n\n```\n::: {.content-hidden}\n```\n"
        "::: a.hidden\n- BEGIN SOLUTION opens it\n\n````\n```{python}\n#| echo: false\n```\n````"
    )
    assert filter_page(text) == (text.split(), [])


def test_an_example_of_a_cell_keeps_its_solution_and_other_fences_do_not():
    solution = "### BEGIN SOLUTION\nanswer\n### END SOLUTION\n"
    assert "answer" in filter_page(f"~~~markdown\n```{{python}}\n{solution}```\n~~~")[0]
    assert "answer" not in filter_page(f"```python\n{solution}```")[0]


@pytest.mark.parametrize("ending", ["-->", ""])
def test_a_hidden_block_in_a_comment_is_not_published(ending):
    assert filter_page(f"a\n<!--\n::: {{.content-hidden}}\nb\n:::\n{ending}")[0] == ["a"]


def test_a_cell_in_a_comment_is_not_published():
    assert filter_page(f"<!--\n{CELL}-->\n<!-- more -->")[0] == ["<!--", "more", "-->"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("::: {.panel-tabset}\n:::", "a `:::` block"),
        ("{{< include _a.qmd >}}", "a shortcode"),
        ("See @sec-loss.", "a cross-reference"),
        ("See {ref}`loss`.", "a MyST role"),
        ("(loss)=", "a MyST target"),
        ("```{r}\n1\n```", "`{r}`"),
    ],
)
def test_unsupported_syntax_gets_a_notice(text, name):
    [notice] = filter_page(f"A\n\n{text}")[1]
    assert notice.startswith(f"a.md:3: {name} is not supported")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("```{python}\n#| label: a\n#| tags: [b\n```", "3: invalid YAML in `#|` lines"),
        ("```{python}\n#| fig.width=5, echo=FALSE\n```", "2: give each option its own line"),
        ("```{python}\nx = 1\n#| echo: false\n```", "3: an option must be above"),
        ("```{python}\n#| tags: [remove-cel]\n```", "1: unknown tag 'remove-cel'; did you mean"),
        ("```{python}\n#| tag: remove-cell\n```", "2: unknown option 'tag'"),
        ("```{python}\n1\n### BEGIN SOLUTION\n```", "3: BEGIN SOLUTION has no END SOLUTION"),
        ("```{python}\n### END SOLUTION\n```", "2: END SOLUTION has no BEGIN SOLUTION"),
        (f"---\necho: no\n---\n{CELL}", "1: `echo` must be true or false, not 'no'"),
        (f"---\ntitle: a\nexecute: [\n---\n{CELL}", "3: invalid YAML in the front matter"),
        (f"---\nmetadata-files: [a.yml]\n---\n{CELL}", "1: `metadata-files` is not read"),
        (f"{CELL}::: {{.content-hidden}}\na", "4: this hidden block has no closing"),
        (f"{CELL}[a]{{.content-hidden}}", "4: this syntax is not supported"),
        (f"{CELL}```{{r}}\n#| echo: false\n```", "4: this block is not a cell that tfguide runs"),
        (f"---\necho: false\n---\n{CELL}```{{r}}\n```", "7: this block is not a cell"),
        (f"{CELL}```python\na\n\n{CELL}", "4: this fence is never closed"),
        (f"{CELL}~~~\n```{{python}}\n#| echo: false\n```\n~~~", "4: this fence is never closed"),
        (f"{CELL}::: {{.content-hiden}}", "4: this syntax is not supported"),
        (f'{CELL}<div class="a content-hidden">', "4: this syntax is not supported"),
        (f"{CELL}```{{only}} teachers\n```", "4: this syntax is not supported"),
        (f'{CELL}<!-- #region tags=["remove-cell"] -->', "4: this syntax is not supported"),
        (f"{CELL}```{{solution}} a\n:hidden:\n```", "4: this block is not a cell"),
        (f"{CELL}```{{r}}\nopts_chunk$set(echo = FALSE)\n```", "4: this block is not a cell"),
        (f"{CELL}A <!--\n\n{CELL}-->", "4: a comment that contains a cell must start"),
        ("```{python}\nx = 1  #| hide_line\n```", "2: an option must be above"),
        ("```{code-cell}\n:tag: [remove-cell]\n1\n```", "3: unknown option 'tag'"),
        (f"{CELL}<!--\n\n{CELL}<!-- b -->", "4: this comment is never closed"),
        (f"{CELL}<!-- a\n\n{CELL}", "4: this comment is never closed"),
        ("```{code-cell}\n1\n```\n\n- a\n  ```{code-cell}\n  2\n  ```", "6: a cell cannot run"),
    ],
)
def test_what_cannot_be_hidden_is_refused_with_its_line(course, text, error):
    with pytest.raises(CourseError) as failure:
        parse_lesson(course, "docs/a.md", text)
    assert str(failure.value).startswith(f"docs/a.md:{error}")
