"""A page with fences, a jupytext script and a notebook support the same features."""

import json
from textwrap import indent

import pytest
from kernel import read_notebook, run_in_kernel, sources
from matrix import sample_cases
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from support import Project

QUIZ = '!!! quiz "Is it {{ NAME.loss }}?"\n\n    ??? right "Yes"\n        Right.'
PARTS = [
    "# A lesson\n\n!!! note\n    It ends at {{ NAME.loss }}.",
    ["#| label: start\nimport pandas as pd\nfrom tfguide import claim\nRATE = 2\nloss = 9.0"],
    "Before: {{ NAME.loss }}.",
    ["loss /= RATE\nclaim('It falls', loss, at_most=5)\npd.DataFrame({'loss': [loss]})"],
    f"After: {{{{ NAME.loss }}}}, from {{{{ NAME.loss @ start }}}}.\n\n{QUIZ}",
]


def format_page(parts):
    return "\n\n".join(p if isinstance(p, str) else f"```{{python}}\n{p[0]}\n```" for p in parts)


def format_jupytext(parts):
    return "\n\n".join(
        f"# %% [markdown]\n{indent(p, '# ', bool)}" if isinstance(p, str) else f"# %%\n{p[0]}"
        for p in parts
    )


def format_notebook(parts):
    cells = [new_markdown_cell(p) if isinstance(p, str) else new_code_cell(p[0]) for p in parts]
    return json.dumps(new_notebook(cells=cells))


FORMATS = {"page.md": format_page, "text.py": format_jupytext, "book.ipynb": format_notebook}
NAMES = {"page", "docs/text.py", "docs/book.ipynb"}
STEMS = ["page", "text", "book"]


def write_all_formats(course, parts, encode=str.encode):
    for file, format_lesson in FORMATS.items():
        text = format_lesson(parts).replace("NAME", file.partition(".")[0]) + "\n"
        course.write(f"docs/{file}", encode(text))


@pytest.fixture(scope="module")
def built_course(tmp_path_factory):
    course = Project.create_minimal(tmp_path_factory.mktemp("formats") / "mon cours é")
    write_all_formats(course, PARTS)
    course.write_page(
        "[Page](page.md) [Text](text.py#checked-claims) [Book](book.ipynb) {{ text.loss }}"
    )
    assert course.build() == NAMES
    return course


def check_page(course, stem):
    page = course.parse_article(f"{stem}/index.html")
    prose = [p.text for p in page.select("p")]
    assert {"It ends at 4.5.", "Before: 9.0.", "After: 4.5, from 9.0.", "Is it 4.5?"} <= {*prose}
    assert page.select_one(".quiz details.right") and page.select_one(".tfg-table td").text == "4.5"
    assert page.select_one(".tfg-toolbar code").text == f"tfguide run {stem}"
    assert "It falls" in page.select_one(".tfg-claims").text
    assert "#|" not in page.text
    assert (course.root / "site" / stem / page.select_one("[download]")["href"]).is_file()


@pytest.mark.parametrize("stem", STEMS)
def test_each_has_values_admonitions_tables_and_claims(built_course, stem):
    check_page(built_course, stem)


@pytest.mark.parametrize("stem", sample_cases(STEMS))
def test_each_has_parameters_and_a_download_that_runs(built_course, stem, tmp_path):
    env = {"TMPDIR": str(tmp_path)}
    assert "These claims fail" in built_course.tfguide(
        "run", stem, "--set", "RATE=1", status=1, env=env
    )
    notebook = read_notebook(built_course.root / f"site/downloads/{stem}.ipynb")
    assert "Before: 9.0." in sources(notebook, "markdown")
    assert "holds  It falls" in run_in_kernel(notebook, tmp_path)


def test_each_claim_is_a_test(built_course):
    assert "7 passed" in built_course.run("pytest")


def test_zensical_builds_the_same_pages(built_course):
    built_course.build("--with", "zensical")
    for stem in STEMS:
        check_page(built_course, stem)
    links = [link["href"].removeprefix("./") for link in built_course.parse_article().select("p a")]
    assert links == ["page/", "text/#checked-claims", "book/"]
    built_course.build()


def test_only_editing_code_that_runs_runs_anything(course, start_method):
    program = ["import os\nos.system('true')"]
    write_all_formats(course, [*PARTS, program, ["#| eval: false\nold"]])
    assert course.build() == NAMES
    edited = [
        "A new opening.",
        *PARTS,
        ["#| code-fold: true\n" + program[0]],
        ["#| eval: false\nnew"],
    ]
    write_all_formats(course, edited, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert course.build() == set()
    for stem in STEMS:
        check_page(course, stem)
    write_all_formats(course, [*PARTS, ["1"]])
    assert course.build() == NAMES


def test_errors_name_the_files_own_lines(course):
    parts = ["One.\nTwo.", ["def fail():\n    1 / 0"], ["#| label: b\nx = 1\nfail()"]]
    write_all_formats(course, parts)
    output = course.tfguide("build", status=1)
    assert "docs/page.md:12: ZeroDivisionError" in output and "docs/page.md:6: 1 / 0" in output
    assert "docs/text.py:12: ZeroDivisionError" in output and "docs/text.py:7: 1 / 0" in output
    assert "docs/book.ipynb:cell 3:line 3: ZeroDivisionError" in output

    write_all_formats(course, [["x = 1"], "{{ NAME.x }}\n\n`{{ NAME.y }}`\n{{ NAME.y }}"])
    output = course.tfguide("build", status=1)
    for location in ("page.md:8", "text.py:8", "book.ipynb:cell 2:line 4"):
        assert f"docs/{location}: unknown variable 'y'" in output


def test_ambiguous_syntax_is_an_error_with_its_line(course):
    table = ["import pandas as pd\ntable = pd.DataFrame({'a': [1.5, 2]})"]
    quiz = '!!! quiz "Why?"\n\n    ??? correct "So"\n        Yes.'
    prose = "{{ table.a }} {{ unknown }}\n{{ a.table }}\n{{ a.table['a'][0] }} {{ cell #0 }}"
    course.write("docs/a.md", format_page([table, prose, quiz, "<pre>", ["1"]]))
    course.write("docs/b.md", format_page(["One.", ["x = (1,\ny = 2"]]))
    errors = [line for line in course.tfguide("build", status=1).split("\n") if "docs/" in line]
    assert sorted(line.partition(";")[0] for line in errors if not line.startswith(" ")) == [
        "docs/a.md:10: this quiz has no right answer",
        "docs/a.md:17: this cell cannot be shown: it is indented as code, or in unclosed HTML",
        "docs/a.md:6: {{ table.a }} has no lesson name",
        "docs/a.md:7: a.table is a table",
        "docs/a.md:8: {{ cell #0 }} must be on its own line",
        "docs/b.md:4: SyntaxError: '(' was never closed",
    ]


def test_fences_run_wherever_markdown_shows_them(course):
    course.write_page(
        """
        ```{python first, echo=FALSE}
        seen = [1]
        ```

        - Item

            ~~~{python}
            seen.append(2)
            ~~~

        !!! note

            ```{python}
            if seen:
                seen.append(3)
            ```

        > ```{python}
        > seen.append(4)
        > ```

        ````markdown
        ```{python}
        seen.append(5)
        ```
        ````

        <!--
        ```{python}
        seen.append(6)
        ```
        -->

        ```python
        seen.append(7)
        ```

        {{ index.seen }} {{ index.seen @ first }}
        """
    )
    course.build()
    page = course.parse_article()
    assert page.select("p")[-1].text == "[1, 2, 3, 4] [1]"
    assert [cell.parent.name for cell in page.select(".tfg-cell")] == ["li", "div", "blockquote"]


def test_which_scripts_in_docs_are_lessons(course):
    header = (
        "# ---\n# jupyter:\n#   jupytext:\n#     formats: py:light\n# ---\n\n# Words.\n\nx = 1\n"
    )
    course.write("docs/headed.py", header)
    kernel = "kernelspec: {name: python3, language: python, display_name: P}"
    myst = f"---\njupytext:\n  text_representation: {{format_name: myst}}\n{kernel}\n---\n"
    course.write("docs/myst.md", f"{myst}```{{code-cell}}\n:tags: [remove-input]\n6 * 7\n```\n")
    course.write("docs/listed.py", "x = 1\n")
    course.write("docs/helper.py", "# %%\nraise SystemExit\n")
    course.write("docs/paired.py", format_jupytext([["solution = 1"], "Text."]))
    course.write("docs/paired.ipynb", format_notebook([["x = 1"]]))
    course.write("mkdocs.yml", course.read("mkdocs.yml") + "nav: [index.md, {A: [listed.py]}]\n")
    assert course.build() == {
        f"docs/{it}" for it in ("headed.py", "listed.py", "myst.md", "paired.ipynb")
    }
    assert course.parse_article("myst/index.html").select_one(".tfg-cell").text == "42"
    assert course.parse_article("headed/index.html").p.text == "Words."
    assert [path for path in course.read_tree() if path.endswith(".py")] == ["helper.py"]


def test_an_ambiguous_name_resolves_to_the_pages_own_lesson(course):
    for number, directory in enumerate(("docs", "docs/b", "docs/c")):
        course.write(f"{directory}/index.md", format_page([[f"x = {number}"], "{{ index.x }}"]))
    course.write("docs/1.2 Café.ipynb", format_notebook([["x = 5"]]))
    course.write("docs/other.md", "{{ docs/b/index.md.x }} {{ 1.2 Café.x }}")
    course.build()
    texts = [
        course.parse_article(f"{page}index.html").p.text for page in ("", "b/", "c/", "other/")
    ]
    assert texts == ["0", "1", "2", "1 5"]
    course.write("docs/other.md", "{{ index.x }}")
    assert "docs/other.md:1: 'index' could be docs/b/" in course.tfguide("build", status=1)


def test_a_lesson_may_depend_on_any_format_and_its_download_still_runs(course, tmp_path):
    course.write("docs/one.md", format_page([["open('1.txt', 'w').write('a')"]]))
    course.write("docs/two.py", format_jupytext(["Text.", ["open('2.txt', 'w').write('b')"]]))
    code = "from tfguide import needs\nneeds('one', 'two')\nprint(*open('1.txt'), *open('2.txt'))"
    course.write("docs/three.md", format_page([[code]]))
    course.build()
    (empty := tmp_path / "empty").mkdir()
    assert "a b\n" in run_in_kernel(
        read_notebook(course.root / "site/downloads/three.ipynb"), empty
    )


JUPYTER_PROSE = {
    "list": (
        "Steps:\n* a\n  * b\n* c",
        "<p>Steps:</p><ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>",
    ),
    "start": ("3) a\n4) b", '<ol start="3"><li>a</li><li>b</li></ol>'),
    "html": ("<div>\n\n*a*\n\n</div>", "<div><p><em>a</em></p></div>"),
    "break": ("a\\\n~~b~~ {c}", "<p>a<br/><del>b</del> {c}</p>"),
    "table": ("A:\na | b\n-|-\n`c\\|d` | e", "<td><code>c|d</code></td><td>e</td>"),
    "hash": ("#1 rule", "<p>#1 rule</p>"),
    "admonition": (
        "!!! tip\n    A:\n    - b\n      - c",
        "<p>A:</p><ul><li>b<ul><li>c</li></ul></li></ul></div>",
    ),
    "open fence": ("```\na", "</code></pre></div>"),
    "open comment": ("<!-- a", "<!-- a-->"),
    "open tag": ("<div>\n\na `<b>`", "<div><p>a <code>&lt;b&gt;</code></p></div>"),
    "stray tag": ("</div>\n</div>\n\na", "<p>a</p>"),
    "script": ("a <script>b</script>", "<p>a </p>"),
    "indented closing fence": ("```\na\n ```\nb\n```c d\n```", "</code></pre></div><p>b</p><div"),
    "open code": ("a <code>b", "<code>b</code>"),
    "unknown tag": ("a <mask> b List<int> c", "<p>a  b List c</p>"),
    "fence in a tight list": ("1. a\n   ```\n   b\n   ```\n2. c", "</div></li><li>c</li></ol>"),
    "definition": (": a", "<p>: a</p>"),
    "heading": (
        "<center><h2 id='x'>A <i>b</i></h2></center>",
        '<h2 id="x">A <i>b</i></h2>',
    ),
}


def test_a_notebooks_prose_is_parsed_as_in_jupyter(course):
    for name, (text, _) in JUPYTER_PROSE.items():
        course.write(f"docs/{name}.ipynb", format_notebook([text, ["print(1)"], "End."]))
    course.build()
    for name, (_, markup) in JUPYTER_PROSE.items():
        page = course.parse_article(f"{name}/index.html")
        assert markup in str(page).replace("\n", ""), name
        assert (page.samp.text, page.select("p")[-1].text) == ("1", "End."), name
    contents = (
        course.parse_article("heading/index.html")
        .find_parent("html")
        .select(".md-nav--secondary a")
    )
    assert {(link["href"], link.text.strip()) for link in contents} == {("#x", "A b")}


DOLLARS = {
    r"a 3$\times$3 kernel, 5$\times$5, $\pm$1": ["×", "×", "±"],
    "$k$NN and the $2$nd, $ q $ or $r $, x$_1$": ["k", "2", "q", "r", "1"],
    "$5 or $6, $5-$10, and ${{ n.x }} or ${{ n.x }}": [],
    "$$\na\n\n+ b\n$$": ["a+b"],
    "$\na + b\n$": ["a+b"],
    "$r = $0.5 ($n$ steps)": ["r=", "n"],
    "5$ or 6$": [],
    "$HOME or $PATH, ${A#x} or ${B%y}": [],
    "$ 5 or $ 6": [],
}


def test_a_notebooks_dollars_are_maths_unless_they_are_prices(course):
    course.write("docs/n.ipynb", format_notebook([["x = 1"], *DOLLARS, f"${'a + ' * 1500}a$"]))
    course.build()
    *paragraphs, long_formula = course.parse_article("n/index.html").select("p")
    assert len(long_formula.select("mi")) == 1501
    assert [[math.text for math in p.select("math")] for p in paragraphs] == [*DOLLARS.values()]


@pytest.mark.parametrize("builder", ["mkdocs", "zensical"])
def test_links_to_headings_may_use_jupyter_anchors(course, builder):
    course.write("mkdocs.yml", course.read("mkdocs.yml") + "validation: {anchors: warn}")
    course.write("docs/a.ipynb", format_notebook(["[Down](#My-Part)", "## My Part"]))
    course.write("docs/b.ipynb", format_notebook(["[Over](a.ipynb#My-Part)"]))
    course.build("--with", builder)
    assert course.parse_article("a/index.html").h2.find(id="My-Part")
