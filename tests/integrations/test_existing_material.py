"""Cell options, saved outputs, and the settings and plugins that a course already has."""

import json

import pytest
from kernel import read_notebook, run_in_kernel, sources
from matrix import sample_cases
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from support import Project

SAVED = [new_output("stream", text=["\x1b[1msaved", " output\n"])]


def create_tagged_cell(source, *tags, outputs=()):
    return new_code_cell(source, metadata={"tags": [*tags]}, outputs=[*outputs])


def write_notebook(course, path, *cells, **metadata):
    course.write(path, json.dumps(new_notebook(cells=[*cells], metadata=metadata)).encode())


def write_config(course, plugins="[search, tfguide]", more=""):
    course.write("mkdocs.yml", f"site_name: Test\ntheme: material\nplugins: {plugins}\n{more}\n")


def read_site(course):
    return b"".join(
        content for path, content in course.read_tree().items() if "assets/" not in path
    )


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    course = Project.create_minimal(tmp_path_factory.mktemp("tagged"))
    write_notebook(
        course,
        "docs/tags.ipynb",
        create_tagged_cell("from tfguide import claim\nscore = 1"),
        create_tagged_cell(
            "import _SECRET_helper\nscore = 2\nclaim('SECRET', True)", "remove-cell"
        ),
        new_markdown_cell("Score {{ tags.score }}."),
        create_tagged_cell("print('input', 'gone')  # SECRET", "remove_input"),
        create_tagged_cell("print('SEC' + 'RET')", "remove-output"),
        create_tagged_cell("#| echo: false\nprint('echo', 'gone')  # SECRET"),
        create_tagged_cell("#| output: false\nprint('SEC' + 'RET')"),
        create_tagged_cell("# | include: FALSE\nprint('SECRET')"),
        new_markdown_cell("SECRET", metadata={"tags": ["remove_cell"]}),
        new_markdown_cell("SECRET", metadata={"tags": ["remove-input"]}),
        create_tagged_cell("#| Echo: false\n# SECRET"),
        create_tagged_cell("print(1)", "hide-input"),
        create_tagged_cell("print(2)", "hide_output"),
        create_tagged_cell("print(3)", "hide-cell"),
        create_tagged_cell("claim('Never', 1 / 0)", "skip-execution", outputs=SAVED),
        create_tagged_cell("#| eval: false\nnot python"),
        create_tagged_cell("score = 3"),
    )
    course.write("docs/_SECRET_helper.py", "")
    course.write("docs/front.md", "---\nexecute:\n  echo: false\n---\n```{python}\n1 # SECRET\n```")
    course.write_snippet(
        "a", '# %% one tags=["remove-input"]\nprint(4)  # SECRET\n# %% two\nprint(5)'
    )
    course.write_page("{{ cell a }}\n\n{{ cell tags }}")
    course.build()
    return course


@pytest.mark.parametrize("builder", ["zensical", "mkdocs"])
def test_removed_content_is_nowhere_in_the_site(tagged, builder):
    tagged.build("--with", builder)
    assert b"SECRET" not in read_site(tagged)
    assert b"input gone" in read_site(tagged) and b"echo gone" in read_site(tagged)


def test_hidden_parts_fold_and_skipped_cells_say_so(tagged):
    page = tagged.parse_article("tags/index.html")
    assert page.p.text == "Score 2."
    folds = [(bool(fold.code), bool(fold.samp)) for fold in page.select("details:not([open])")]
    assert folds == [(True, False), (False, True), (True, True)]
    assert page.select(".tfg-output")[-1].text == "saved output"
    assert "Not checked" in page.select_one(".tfg-note").text
    assert "not python" in page.text


def test_the_download_runs_without_what_was_removed(tagged, tmp_path):
    notebook = read_notebook(tagged.root / "site/downloads/tags.ipynb")
    notebook.cells = [cell for cell in notebook.cells if "not python" not in cell.source]
    assert "1\n2\n3\n" in run_in_kernel(notebook, tmp_path)
    assert "downloads/index/a.py" not in tagged.read_tree()


KEPT = "import json\nkept = {}\ndef check(): solution()\ndef fill(): kept['a'] = 1"
DEPENDENCE = {
    "function": ("def f(): ...", "f()", False),
    "module": ("import math", "%time math.pi", False),
    "item": ("kept['a'] = 1", "kept['a']", False),
    "method": ("kept.update(a=1)", "kept['a']", False),
    "argument": ("def f(d): d['a'] = 1\ndone = f(kept)", "kept['a']", False),
    "counter": ("n = 0", "n += 1", False),
    "file": ("_ = open('made.txt', 'w').write('1')", "open('made.txt')", False),
    "magic": ("%env A=1", "import os\nos.environ['A']", False),
    "callee": ("def solution(): ...", "check()", False),
    "caller": ("fill()", "kept['a']", False),
    "unused": ("def f(): return kept", "print(kept)", True),
    "checked": ("assert not kept\nprint(kept)", "print(kept)", True),
    "library": ("text = json.dumps(1)", "json.dumps(2)", True),
    "redone": ("n = 0", "n = 1\nprint(n)", True),
}


def test_there_is_no_download_that_could_not_run(course):
    for name, (removed, later, _) in DEPENDENCE.items():
        cells = (
            create_tagged_cell(KEPT),
            create_tagged_cell(removed, "remove-cell"),
            create_tagged_cell(later),
        )
        write_notebook(course, f"docs/{name}/n.ipynb", *cells)
    course.write_snippet("reader", "from tfguide import needs\nneeds('docs/unused/n.ipynb')")
    course.write_snippet("base", "#| echo: false\n# SECRET")
    course.write_snippet("user", "import base")
    course.write_page("{{ cell reader }}\n\n{{ cell user }}")
    course.build()
    offered = {name: f"downloads/{name}/n.ipynb" in course.read_tree() for name in DEPENDENCE}
    assert offered == {name: case[2] for name, case in DEPENDENCE.items()}
    assert not course.parse_article("item/n/index.html").select("[download]")
    assert "downloads/index/reader.ipynb" not in course.read_tree()
    assert b"SECRET" not in read_site(course)


def test_bad_options_name_their_line(course):
    course.write_page("Text.\n\n```{python}\n#| label: a\n#| echo: flase\n```")
    course.write("docs/open.md", "A\n```{python}\n1")
    course.write_snippet("a", "x = 1\n# %% b\n#| eval: false\n")
    course.write("docs/slip.md", "```{python}\n#| output-location: x\n#| ehco: false\n```")
    course.write(
        "docs/inline.md", "---\ntitle: '{{ inline.x }}'\n---\n```{python}\n```\n`{python} 1`"
    )
    output = course.tfguide("build", status=1)
    assert "docs/slip.md:3: unknown option 'ehco'; did you mean 'echo'?" in output
    assert "docs/inline.md:2: {{ inline.x }} cannot be in front matter" in output
    assert "docs/inline.md:6: inline code is not run" in output
    assert "docs/index.md:5: `echo` must be true or false" in output
    assert "docs/open.md:2: this fence is never closed" in output
    assert "snippets/a.py:2: a script runs whole" in output


def test_a_notebook_is_published_with_its_saved_outputs(course):
    failure = new_output("error", ename="OSError", evalue="no", traceback=["/home/SECRET.py"])
    write_notebook(
        course, "docs/work/one.ipynb", create_tagged_cell("1 / 0", outputs=[*SAVED, failure])
    )
    kernel = {"name": "ir", "display_name": "R", "language": "R"}
    write_notebook(
        course, "docs/r.ipynb", create_tagged_cell("x <- c(1)", outputs=SAVED), kernelspec=kernel
    )
    course.write_settings('unchecked = ["docs/work/*.ipynb"]')
    assert course.build("--frozen") == set()
    for page in (course.parse_article("work/one/index.html"), course.parse_article("r/index.html")):
        assert "Not checked" in page.aside.text and page.samp.text == "saved output"
    assert b"OSError: no" in read_site(course) and b"SECRET" not in read_site(course)
    assert read_notebook(course.root / "site/downloads/r.ipynb").metadata.kernelspec.name == "ir"
    assert "no tests ran" in course.run("pytest", status=5)
    assert "this page is not run" in course.tfguide("run", "one", status=1)
    course.write_page("{{ one.x }}")
    assert "docs/index.md:1: docs/work/one.ipynb is not run" in course.tfguide("build", status=1)


def test_an_error_that_was_saved_too_says_how_to_tag_it(course):
    saved = new_output("error", ename="ZeroDivisionError", evalue="", traceback=[])
    write_notebook(course, "docs/a.ipynb", create_tagged_cell("1 / 0", outputs=[saved]))
    assert "`raises-exception`" in course.tfguide("record", status=1)
    write_notebook(course, "docs/a.ipynb", create_tagged_cell("[][0]", outputs=[saved]))
    assert "raises-exception" not in course.tfguide("record", status=1)


def test_mkdocs_jupyters_options_mean_what_they_mean_there(course):
    for name in ("a", "slow", "draft"):
        cells = (
            create_tagged_cell("print('fresh')", outputs=SAVED),
            create_tagged_cell("1 / 0"),
            create_tagged_cell("1 # SECRET", "answer"),
        )
        write_notebook(course, f"docs/{name}.ipynb", *cells[: 2 if name == "draft" else 3])
    course.write("docs/plain.py", "print('fresh')\n")
    header = (
        "---\njupyter:\n  kernelspec:\n    {name: python3, language: python, display_name: P}\n---"
    )
    course.write("docs/text.md", f"{header}\n\n```python\nprint('fresh')\n```\n")

    def build_with_options(options):
        tags = "remove_tag_config: {remove_cell_tags: [other, answer]}"
        write_config(course, f"[{{mkdocs-jupyter: {{{tags}, {options}}}}}, tfguide]")

    build_with_options("ignore: [draft.ipynb]")
    assert course.build() == set()
    assert course.parse_article("a/index.html").samp.text == "saved output"
    assert {"draft.ipynb", "plain/index.html"} <= course.read_tree().keys()
    assert b"SECRET" not in read_site(course)

    build_with_options("execute: !ENV [RUN, true], execute_ignore: [slow.*], ignore: [draft.ipynb]")
    assert course.build() == {"docs/a.ipynb", "docs/plain.py", "docs/text.md"}
    assert "ZeroDivisionError" in course.parse_article("a/index.html").text
    assert course.parse_article("text/index.html").samp.text == "fresh"
    assert course.parse_article("slow/index.html").samp.text == "saved output"

    build_with_options("execute: true, execute_include: [slow.*], include: [a.ipynb, plain.py]")
    assert course.build() == set()
    assert course.parse_article("a/index.html").samp.text == "saved output"
    build_with_options("notebook_dirs: {more: ../elsewhere}")
    assert "mkdocs.yml: `notebook_dirs` is not supported" in course.tfguide("build", status=1)

    build_with_options("execute: true, allow_errors: false, include: [a.ipynb]")
    output = course.tfguide("build", status=1)
    assert "docs/a.ipynb:cell 2:line 1: ZeroDivisionError" in output and "slow" not in output
    build_with_options("execute: perhaps")
    assert "mkdocs.yml: a setting is malformed: `execute`" in course.tfguide("status", status=1)


@pytest.mark.parametrize("builder", sample_cases(["mkdocs", "zensical"]))
def test_docs_dir_and_exclude_docs_are_followed(course, builder, tmp_path):
    course.write("base.yml", "docs_dir: course/pages\n")
    write_config(course, more="INHERIT: base.yml\nexclude_docs: |\n  drafts/\n  *.old.*")
    course.write("course/pages/index.md", "![Made](made.svg) {{ a.x }}")
    write_notebook(
        course,
        "course/pages/a.ipynb",
        create_tagged_cell("x = open('made.svg', 'w').write('<svg/>')"),
    )
    for path in ("course/pages/drafts/b.ipynb", "course/pages/c.old.ipynb", "docs/d.ipynb"):
        write_notebook(course, path, create_tagged_cell("SECRET"))
    assert course.build("--with", builder) == {"course/pages/a.ipynb"}
    assert course.parse_article().p.text.strip() == "6" and b"SECRET" not in read_site(course)
    course.write(".gitignore", "made.svg\nsite\n")
    clone = course.clone(tmp_path / "clone")
    clone.build("--frozen")
    assert clone.read("site/made.svg") == "<svg/>"


@pytest.mark.parametrize(
    ("plugins", "builder"),
    sample_cases(
        [
            ("[macros, tfguide]", "mkdocs"),
            ("[tfguide, macros]", "mkdocs"),
            ("[tfguide, macros]", "zensical"),
        ]
    ),
)
def test_mkdocs_macros_works_beside_it(course, plugins, builder):
    write_config(course, plugins, "extra: {term: spring}")
    course.write_page(
        """
        # Loss {{ index.x }}

        ```{python}
        x = len(f"{{{1}}}")
        ```

        {{ term }} {{ config.site_name }} {{ index.x:.1f }} `{{ cell a }}`{% if term %}!{% endif %}

        $\\newcommand{\\v}[1]{\\hat{#1}} \\v{x}^{{ index.x }}$
        """
    )
    write_notebook(course, "docs/n.ipynb", new_markdown_cell("{% raw {{ index.x }}"))
    course.build("--with", builder)
    page = course.parse_article()
    assert page.h1.text.startswith("Loss 3") and page.p.text == "spring Test 3.0 {{ cell a }}!"
    assert page.select_one("msup mn").text == "3"
    assert course.parse_article("n/index.html").p.text == "{% raw 3"


def test_an_author_who_configures_arithmatex_keeps_it(course):
    extension = "markdown_extensions: [{pymdownx.arithmatex: {generic: true}}]"
    write_config(course, more=extension)
    course.write_page(
        "```{python}\nx = 2\n```\n\n$\\own{ {{ index.x }} } < 1$\n\n$$\ny^{{ index.x }}\n$$"
    )
    write_notebook(course, "docs/n.ipynb", new_markdown_cell("$z$"))
    course.build()
    formulas = ["".join(it.text.split()) for it in course.parse_article().select(".arithmatex")]
    assert formulas == [r"\(\own{{2}}<1\)", r"\[y^{2}\]"]
    assert course.parse_article("n/index.html").math
    notebook = read_notebook(course.root / "site/downloads/index.ipynb")
    assert sources(notebook, "markdown") == ["$\\own{ {2} } < 1$\n\n$$y^{2}$$"]
    write_config(course, more=f"{extension}\nextra_javascript: [mathjax.js]")
    course.build()
    assert course.parse_article("n/index.html").select_one(".arithmatex")


def test_macros_labels_and_faults_in_maths(course):
    course.write("docs/macros.tex", "% Ours\n\\newcommand{\\R}{\\mathbb{R}}\n")
    page = "See \\eqref{a}.\n\n\\begin{equation}\nx \\in \\R\n- 1 \\label{a}\n\\end{equation}\n"
    course.write_page(page + "\n```{python}\n1\n```")
    course.build()
    link = course.parse_article().select_one("p a")
    assert link.text == "(1)" and course.parse_article().find(id=link["href"][1:])
    assert "ℝ" in course.parse_article().text
    [prose] = sources(read_notebook(course.root / "site/downloads/index.ipynb"), "markdown")
    assert r"\mathbb{R}" in prose and r"\tag{1}" in prose and "label" not in prose
    course.write_page(page + "\n$\\nothing$")
    course.write("docs/macros.tex", "%\n\\newcommand{\\R}{\n")
    output = course.tfguide("build", status=1)
    assert "docs/index.md:8: this maths has an unknown command, \\nothing" in output
    assert "docs/macros.tex:2:" in output


def test_widgets_get_a_frame_and_tasks_outlive_their_cell(course):
    write_notebook(
        course,
        "docs/a.ipynb",
        create_tagged_cell("import ipywidgets\nipywidgets.IntSlider()"),
        create_tagged_cell("import asyncio\ntask = asyncio.create_task(asyncio.sleep(0.01, 5))"),
        create_tagged_cell("await task"),
        create_tagged_cell("asyncio.run(asyncio.sleep(0, 6))"),
    )
    course.build()
    page = course.parse_article("a/index.html")
    assert "cdn.jsdelivr.net" in page.select_one(".tfg-frame").text
    assert [output.text for output in page.select("samp")] == ["5", "6"]
    record = course.read(".tfguide/records/docs/a.ipynb.json")
    course.update_records("--force")
    assert course.read(".tfguide/records/docs/a.ipynb.json") == record
