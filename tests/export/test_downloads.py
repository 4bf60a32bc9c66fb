"""A lesson's script and notebook, as a reader downloads them."""

import base64
import re
import shlex
import shutil
from xml.etree import ElementTree

import pytest
from kernel import outputs, read_notebook, run_in_kernel, sources
from matrix import sample_cases
from pages import convert_page
from support import Project, git
from support import notebook as saved_notebook

from tfguide.assets import plotly_js
from tfguide.export.bundle import MAX_DATA_BYTES
from tfguide.export.install import RUNTIME_DEPENDENCIES
from tfguide.model.outputs import PLOTLY
from tfguide.render.links import UrlResolver

END = "{{ cell s.end }}"
SITE = "https://example.org/course/"
REPO = "https://github.com/teacher/course"
SNIPPET = """
    from pathlib import Path

    import plotly.graph_objects as go
    from _maths import double
    from tools.shapes import SIDES

    from tfguide import claim

    # %% work
    answer = double(21)
    print(answer, SIDES, Path(__file__).stem)

    # %% figure
    go.Figure(go.Bar(y=[1, 2], name="</script>")).show(alt="Two <bars>")

    # %% claims
    claim("It *doubles* <b>$1</b> [x](y)", answer, equals=42)
"""
PAGE = """
    # Doubling

    {{ cell sums.setup }}

    ??? tip "Work it out"
        It is ${{ sums.answer }} = 2x$.

        {{ cell sums.work }}

        See the [start](../index.md).

    <figure>
    --8<-- "docs/dot.svg"
    <figcaption>A dot.</figcaption>
    </figure>

    {{ output sums.figure }}

    {{ claims sums }}
"""


@pytest.fixture(scope="module")
def built_course(tmp_path_factory):
    course = Project.create_minimal(tmp_path_factory.mktemp("downloads") / "mon cours é")
    extra = f"site_url: {SITE}\nrepo_url: {REPO}\nmarkdown_extensions: [pymdownx.snippets]\n"
    course.write("mkdocs.yml", course.read("mkdocs.yml") + extra)
    course.write_snippet("sums", SNIPPET)
    course.write_snippet("_maths", "def double(x):\n    return 2 * x  # é\n")
    course.write_snippet("_unused", "")
    course.write_snippet("tools/__init__", "")
    course.write_snippet("tools/shapes", "SIDES = 3\n")
    course.write("docs/part/one.md", PAGE)
    course.write(
        "docs/dot.svg",
        """
        <svg aria-label="A [red] dot" fill="currentColor">

          <circle r="4" stroke="var(--tfg-color-2)"/><text fill="var(--own, teal)">$1 `x`</text>
        </svg>
        """,
    )
    course.build()
    return course


@pytest.fixture
def notebook(built_course):
    return read_notebook(built_course.root / "site/downloads/part/one/sums.ipynb")


def test_the_toolbar_links_to_the_script_the_notebook_and_colab(built_course):
    toolbar = built_course.parse_article("part/one/index.html").select_one(".tfg-toolbar")
    assert toolbar.code.text == "tfguide run sums"
    assert {link.text: link["href"] for link in toolbar.select("a")} == {
        "Script (zip)": "../../downloads/part/one/sums.zip",
        "Notebook": "../../downloads/part/one/sums.ipynb",
        "Open in Colab": "https://colab.research.google.com/github/teacher/course/blob/gh-pages/"
        "downloads/part/one/sums.ipynb",
    }


def extract_archive(archive, directory):
    shutil.unpack_archive(archive, directory)
    return Project(directory / archive.stem)


def test_the_script_bundles_its_helpers_and_runs_from_its_own_directory(built_course, tmp_path):
    download = extract_archive(built_course.root / "site/downloads/part/one/sums.zip", tmp_path)
    assert download.read("snippets/sums.py") == built_course.read("snippets/sums.py")
    assert "snippets/_unused.py" not in download.read_tree(".")
    command = download.read("README.txt").splitlines()[2].split()
    assert "42 3 sums" in download.run(*command, env={"TMPDIR": str(tmp_path)})


def test_a_self_contained_script_is_not_archived(course):
    course.write_snippet("alone", "print(1)\n")
    course.write_snippet(
        "rereads",
        """
        from pathlib import Path
        Path("made").mkdir(exist_ok=True)
        for file in [Path(f"made/{number}.txt") for number in range(300)]:
            if not file.exists():
                file.write_text("Its own")
        """,
    )
    course.write_page("{{ cell alone }}\n\n{{ cell rereads }}")
    course.build()
    assert course.read("site/downloads/index/alone.py") == "print(1)\n"
    assert course.read("site/downloads/index/rereads.py") == course.read("snippets/rereads.py")


@pytest.mark.parametrize("builder", sample_cases(["mkdocs", "zensical"]))
def test_downloads_bundle_only_the_data_that_the_site_publishes(course, tmp_path, builder):
    table = "é,b\r\n1,2".encode("utf-8-sig")
    course.write("docs/data/my table.csv", table)
    course.write("docs/data/withheld.csv", "SECRET")
    course.write("private.csv", "SECRET")
    course.write("mkdocs.yml", course.read("mkdocs.yml") + "exclude_docs: withheld.csv\n")
    course.write_snippet(
        "twin", "open('copy.bin', 'wb').write(open('docs/data/my table.csv', 'rb').read())"
    )
    course.write_snippet(
        "use", "from tfguide import needs\nneeds('twin')\nprint(open('copy.bin', 'rb').read())"
    )
    course.write_snippet(
        "hush", "import _quiet\nopen('private.csv'), open('docs/data/withheld.csv');"
    )
    course.write_snippet("_quiet", "")
    course.write_page("{{ cell use }}\n\n{{ cell hush }}\n\n[Next](part/book.ipynb)")
    course.write(
        "docs/part/book.ipynb", saved_notebook("print(open('../data/my table.csv', 'rb').read())")
    )
    course.build("--with", builder)

    downloads = course.root / "site/downloads"
    for name in "index/use", "part/book":
        (directory := tmp_path / name).mkdir(parents=True)
        assert repr(table) in run_in_kernel(read_notebook(downloads / f"{name}.ipynb"), directory)
    assert repr(table) in extract_archive(downloads / "index/use.zip", tmp_path).run(
        "python", "snippets/use.py"
    )
    private_download = extract_archive(downloads / "index/hush.zip", tmp_path)
    assert not [path for path in private_download.read_tree(".") if path.endswith(".csv")]
    assert "private.csv" in private_download.read("README.txt")
    assert "unpack" not in course.read("site/downloads/index/hush.ipynb")


def test_the_notebook_bundles_its_helpers_and_runs_from_an_empty_directory(notebook, tmp_path):
    assert "42 3 sums\n" in [output.get("text") for output in outputs(notebook)]
    printed = run_in_kernel(notebook, tmp_path)
    assert "42 3 sums\n" in printed
    assert "holds  It *doubles*" in printed
    assert "%pip" in notebook.cells[0].source
    assert notebook.cells[0].outputs == []  # tfguide is here, so nothing was installed
    written = {file.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*.py")}
    assert written == {"_maths.py", "tools/__init__.py", "tools/shapes.py"}


def test_the_prose_is_plain_markdown_with_its_values_filled_in(notebook):
    title, _, rest, *_, claims = sources(notebook, "markdown")
    assert (title, rest) == ("# Doubling", "**Work it out**\n\nIt is ${42} = 2x$.")
    assert f"See the [start]({SITE})." in sources(notebook, "markdown")[3]
    assert claims.startswith("- It &#42;doubles&#42; &lt;b&gt;<span>$</span>1&lt;/b&gt; [x]&#40;y)")


def test_an_inlined_picture_becomes_an_image_with_fixed_colours(notebook):
    prose = sources(notebook, "markdown")[3]
    image = re.search(
        r"!\[A red dot]\(data:image/svg\+xml;base64,(.*)\)\n\n<em>A dot.</em>$", prose
    )
    picture = ElementTree.fromstring(base64.b64decode(image[1]))
    _, circle, text = picture
    assert picture.tag == "{http://www.w3.org/2000/svg}svg"
    colours = picture.get("fill"), circle.get("stroke"), text.get("fill")
    assert colours == ("#24292f", "#d55e00", "teal")
    assert text.text == "$1 `x`"


def test_a_plotly_figure_has_an_html_fallback(notebook, page):
    [figure] = [output.data for output in outputs(notebook) if "data" in output]
    assert figure[PLOTLY]["data"][0]["y"] == [1, 2]
    page.route("**/plotly-*.min.js", lambda route: route.fulfill(path=plotly_js()))
    page.set_content(figure["text/html"])
    page.locator(".bars .point").nth(1).wait_for()
    assert page.evaluate("`plotly-${Plotly.version}.min.js`") in figure["text/html"]


def test_downloads_are_reproducible(built_course):
    downloads = built_course.read_tree("site/downloads")
    built_course.update_records("--force")
    built_course.build()
    assert built_course.read_tree("site/downloads") == downloads


@pytest.fixture
def convert(course):
    """Make a page's notebook from a snippet whose cells are `a` to `d`."""
    course.write("docs/labs/s.js", "")

    def convert_to_notebook(source, links=None, **fields):
        page = source if "cell s" in source and "```" not in source else f"{source}\n\n{END}"
        context = convert_page(
            course, page, links or UrlResolver(SITE, converted={"part/n.ipynb"}), **fields
        )
        file = course.write("made.ipynb", context.files["downloads/part/one/s.ipynb"])
        return read_notebook(file)

    return convert_to_notebook


@pytest.mark.parametrize(
    ("directives", "layout"),
    [
        ("cell s", "0 a b c d 1"),
        ("cell s.c", "0 a b c 1 d"),
        ("cell s.a, output s.b, cell s.d", "0 a 1 b 2 c d 3"),
        ("cell s.a, output s.a", "0 a 1 quote 2 b c d"),
        ("output s.d, cell s.a, cell s.b", "0 quote 1 a 2 b 3 c d"),
        ("cell s.a, cell other.z, cell s.b", "0 a 1 quote 2 b 3 c d"),
        ("cell s.a, claims s", "0 a 1 b c d claims 2"),
        ("claims s, cell s.a", "0 claims 1 a 2 b c d"),
    ],
)
def test_each_cell_comes_once_and_in_order_whatever_the_page_shows(convert, directives, layout):
    page = "0\n" + "".join(
        f"\n{{{{ {directive} }}}}\n\n{n}\n" for n, directive in enumerate(directives.split(", "), 1)
    )
    names = {"`": "quote", "T": "claims"}
    cells = convert(page).cells
    assert " ".join(names.get(cell.source[0], cell.source[0]) for cell in cells) == layout


def test_a_quoted_cell_keeps_its_code_and_output(convert):
    quoted = convert("{{ cell other.z }}").cells[0].source
    assert quoted == "```python\nz()\n```\n\n````text\n``` z\n````"


MARKDOWN = {
    "admonition": (
        "!!! note\n\n    One.\n\n    Two.\n\nOut.",
        "> **Note**\n>\n> One.\n>\n> Two.\n\nOut.",
    ),
    "untitled": ('!!! tip inline end ""\n    One.', "> One."),
    "details": (
        '???+ tip "Is `a < b` *so*?"\n    Yes.',
        "<details open><summary>Is <code>a &lt; b</code> <em>so</em>?</summary>\n\n"
        "Yes.\n\n</details>",
    ),
    "quiz": (
        '!!! quiz "Why?"\n\n    ??? right "So"\n        Right.',
        "> **Why?**\n>\n> <details><summary>So</summary>\n>\n> Right.\n>\n> </details>",
    ),
    "tabs": ('=== "A"\n\n    One.\n\n=== "B"\n    Two.', "**A**\n\nOne.\n\n**B**\n\nTwo."),
    "box in a list": (
        "1. Step.\n\n    !!! note\n        One.",
        "1. Step.\n\n    > **Note**\n    >\n    > One.",
    ),
    "fence in a box": (
        '=== "A"\n\n    ```py title="x"\n    a = 1\n\n\n    # b\n    ```',
        "**A**\n\n```py\na = 1\n\n\n# b\n```",
    ),
    "fence in braces": ("``` { .python .copy }\nx\n```", "```python\nx\n```"),
    "definitions": ("Term\n:   One\n    two.\n\n:   More.", "**Term**\n\nOne\ntwo.\n\nMore."),
    "attributes": (
        "## Top {#top}\n\n*a*{ .big } `b`{: x=1 }\n{ .lead }\n\nThe set {1, 2}",
        "## Top\n\n*a* `b`\n\nThe set {1, 2}",
    ),
    "markdown in html": (
        '<div class="x" markdown>\n*a*\n</div>',
        '<div class="x">\n\n*a*\n\n</div>',
    ),
    "maths": (
        r"\(a_{b}\) \[ c" + "\n- d % note\n" + r"\] $e[f](g)$",
        "$a_{b}$ $$c - d$$ $e[f](g)$",
    ),
    "dollars": (r"$5 or \$6", "<span>$</span>5 or <span>$</span>6"),
    "lab": ("{{ lab s }}", f"[Open this lab on the lesson's page]({SITE}part/one/)."),
    "links": (
        '[a](two.md#x "T") [b](#y) [![c](../c.png)](../README.md) [d](n.ipynb) <a href="e.csv">',
        f'[a]({SITE}part/two/#x "T") [b]({SITE}part/one/#y) [![c]({SITE}c.png)]({SITE}) '
        f'[d]({SITE}part/n/) <a href="{SITE}part/e.csv">',
    ),
    "references": (
        "[a][k], [K] and [no]\n\n[k]: x.md",
        f"[a]({SITE}part/x/), [K]({SITE}part/x/) and [no]",
    ),
}
UNCHANGED_PAGES = [
    "# Title\n\n| a | b |\n| :-- | --: |\n| 1 \\| 2 | `x` |",
    "- a\n    1. *b*\n- c \\* <kbd>d</kbd>",
    "````md\n!!! note\n    {{ cell s.a }}\n\n\n# x {#y}\n```\n[a](b.md) $1 <svg></svg>\n````",
    "`{{ s.x }}`, `[a](b.md)`, {{ name }} and [far](https://example.org/a_(b).md)",
]


@pytest.mark.parametrize("name", MARKDOWN)
def test_the_sites_markdown_becomes_jupyters(convert, name):
    page, expected = MARKDOWN[name]
    assert "\n\n".join(sources(convert(page), "markdown")) == expected


@pytest.mark.parametrize("page", UNCHANGED_PAGES)
def test_code_and_standard_markdown_are_unchanged(convert, page):
    assert sources(convert(page), "markdown") == [page]


def test_links_use_the_site_url_or_become_text(convert):
    page = "[a](two.md) ![b](b.png) [c](https://example.org)\n\n{{ lab s }}"
    assert "\n\n".join(sources(convert(page, UrlResolver()), "markdown")) == (
        "a b [c](https://example.org)\n\nThis lab is on the lesson's page."
    )
    flat = convert("[a](é.md) [b](../index.md)", UrlResolver(SITE, directory_urls=False))
    assert flat.cells[0].source == f"[a]({SITE}part/%C3%A9.html) [b]({SITE}index.html)"


def test_data_files_are_named_but_not_published(convert, course):
    course.write("snippets/`private`.csv", "secret")
    inputs = {"snippets/`private`.csv": "digest", "absent.csv": None}
    assert sources(convert("", UrlResolver(repo_url=REPO), inputs=inputs), "markdown") == [
        "This code needs files that are not in this download, at these paths from its "
        "directory:\n\n"
        "- `` snippets/`private`.csv ``\n\n"
        f"Where no URL is given, look in the course's repository, <{REPO}>, or ask the "
        "course's author."
    ]
    assert "secret" not in course.read("made.ipynb")


def test_a_download_runs_once_its_omitted_files_are_added(course, tmp_path):
    course.write("mkdocs.yml", course.read("mkdocs.yml") + f"site_url: {SITE}\n")
    course.write("docs/part/big é.bin", bytes(MAX_DATA_BYTES + 1))
    course.write("raw/table.csv", "1,2")
    course.write("docs/part/near.ipynb", saved_notebook("print(len(open('big é.bin').read()))"))
    course.write("docs/part/far.ipynb", saved_notebook("print(open('../../raw/table.csv').read())"))
    course.write_snippet("plain", "print(open('raw/table.csv').read())")
    course.write_page("{{ cell plain }}")
    course.build()

    downloads = course.root / "site/downloads"
    near, far = (read_notebook(downloads / f"part/{name}.ipynb") for name in ("near", "far"))
    assert near.cells[0].source.endswith(f"- `big é.bin`, from <{SITE}part/big%20%C3%A9.bin>")
    assert "- `raw/table.csv`\n" in far.cells[0].source
    assert "- `raw/table.csv`\n" in extract_archive(downloads / "index/plain.zip", tmp_path).read(
        "README.txt"
    )
    reader = Project(tmp_path / "reader")
    reader.write("big é.bin", course.read_tree()["part/big é.bin"])
    reader.write("raw/table.csv", "1,2")
    assert run_in_kernel(near, reader.root) == f"{MAX_DATA_BYTES + 1}\n"
    assert run_in_kernel(far, reader.root).endswith("1,2\n")


def test_a_helper_that_git_ignores_is_named_but_not_published(course, tmp_path):
    git(course.root, "init")
    course.write(".gitignore", "_keys.py\n")
    course.write_snippet("_keys", "PASSWORD = 'hunter' + '2'")
    course.write_snippet("_shared", "")
    course.write_snippet("a", "import _keys, _shared")
    course.write_page("{{ cell a }}")
    course.build()
    download = extract_archive(course.root / "site/downloads/index/a.zip", tmp_path)
    assert set(download.read_tree("snippets")) == {"a.py", "_shared.py"}
    assert "snippets/_keys.py" in download.read("README.txt")
    assert not [path for path, content in course.read_tree().items() if b"hunter" in content]


TFGUIDE_URL = "git+https://example.org/a/tfguide"
TFGUIDE_PYPROJECT = "[project]\nname = 'tfguide'\ndependencies = ['numpy>=2', 'ziamath']"
COURSE_PYPROJECT = (
    "[project]\nname = 'mine'\noptional-dependencies = {plots = ['seaborn'], dev = ['ruff']}"
)


@pytest.mark.parametrize(
    ("requirements", "project", "source", "libraries"),
    [
        (
            "-c constraints.txt\n-e .[lessons]",
            TFGUIDE_PYPROJECT,
            f"git+{REPO}",
            {"pandas<4", "pillow<14"},
        ),
        ("tfguide[lessons] @ file:///here", "", f"git+{REPO}", {"pandas<4", "pillow<14"}),
        (
            f"{TFGUIDE_URL}\nmkdocs-material==9.7.0\nmkdocs-macros-plugin\nzensical",
            "",
            TFGUIDE_URL,
            set(),
        ),
        (
            f"TFGuide[zensical] @ {TFGUIDE_URL}\n-e .[plots]",
            COURSE_PYPROJECT,
            TFGUIDE_URL,
            {"seaborn"},
        ),
        (
            "# Ours\ntfguide @ git+https://me:secret@example.org/a/tfguide@v1\npandas>=2  # tables",
            "",
            f"{TFGUIDE_URL}@v1",
            {"pandas>=2"},
        ),
        (
            "",
            f"[project]\ndependencies = ['tfguide[gpu] @ {TFGUIDE_URL}', 'scipy']",
            TFGUIDE_URL,
            {"scipy"},
        ),
    ],
)
def test_the_first_cell_installs_what_the_course_declares_but_not_the_sites_libraries(
    convert, course, requirements, project, source, libraries
):
    course.write("requirements.txt", requirements)
    course.write("pyproject.toml", project)
    notebook = convert("# Title", UrlResolver(repo_url=REPO), libraries={"keras": "3.13"})
    *_, first, last = notebook.cells[0].source.splitlines()
    tfguide_dependencies = {*RUNTIME_DEPENDENCIES, "keras<4", "tensorflow<3", "numpy<2.6"} - {
        "numpy"
    }
    assert set(shlex.split(first)[3:]) == tfguide_dependencies | libraries
    assert shlex.split(last)[3:] == ["--no-deps", f"tfguide @ {source}"]


def test_without_a_repository_there_is_nothing_to_install(convert):
    assert sources(convert("# Title"), "code") == ["a()", "b()", "c()", "d()"]
