"""Directives in every context that Markdown allows."""

import pytest
from support import REPOSITORY, Project

SNIPPET = """
import numpy as np
from tfguide import claim

# %% one
price, count, done = np.float32(12.51), 3, np.bool_(True)
shape, row, plain = (None, 28), np.array([[1.5, 2], [3, 4]]), [1, 2.5]
huge, nothing, größe = 573147844013817084101, float("nan"), 7
print("first")

# %% two
print("second")
claim("The count is three", count, equals=3)
"""

HOSTILE = (
    "</samp></pre><script>alert(1)</script> # h *em* {{ a.count }} $x$ \\x02wzxhzdk:0\\x03 &amp;"
)

PAGES = {
    "values": """
        {{ a.price }}|{{a.count:03d}}|{{ a.done }}|{{ a.shape }}|{{ a.row }}|{{ a.row:.1f }}
        |{{ a.plain }}|{{ a.huge:, }}|{{ a.nothing:.2f }}|{{ a.größe }}|{{ a.count:*^5 }}
    """,
    "containers": """
        # Title {{ a.count }}

        !!! note "Count {{ a.count }}"
            Before
            {{ cell a.one }}
            After

        === "Tab"

            {{ output a.two }}

        - {{ output a.one }}
        - Item

            {{ claims a }}

        > {{ output a.two }}

        | Name | Value |
        |---|---|
        | price | {{ a.price:.1f }} |
    """,
    "literal": """
        `{{ a.count }}` and ``a ` {{ cell a }}`` and {{ x }}, {{ 1.5 }}, {{ x.b.c }}, {{ x.f() }}.

        It costs $5 or $10, or \\$x\\$, or ${{ a.count }}.

        ```text
        {{ cell nothing }} $x$
        ```

        !!! note

            ~~~
            {{ nothing.x }}
            ~~~

        <!-- {{ nothing.x }} -->

        Indented:

            PS1='$x$' {{ page.title }} <

        - a stray ` tick
        - {{ a.count }} and `code`

        ![Plot of $x^{{ a.count }}$](https://example.com/a.svg)
    """,
    "maths": """
        Inline $y = {{ a.price }} x^{{ a.count }}$ here.

        $$
        \\frac{{{ a.count }}}{2} < a_1 * b_2 * c \\text{if a<b}
        \\begin{aligned} a &= b \\end{aligned}
        $$
    """,
    "whole": "{{ cell a }}  \n",
    "hostile": "{{ cell hostile }}\n\n{{ claims hostile }}",
    "terms": "# A tensor\n\n`tensor` aside, two Tensors make a *learning\nrate*, and a tensor.",
    "glossary": 'Tensor\n:   A "box" of `numbers`.\n\nLearning rate\n:   A step size.\n',
}


@pytest.fixture(scope="module")
def article(tmp_path_factory):
    project = Project.create_minimal(tmp_path_factory.mktemp("pages"))
    project.write_snippet("a", SNIPPET)
    project.write_snippet(
        "hostile",
        f"""
        import plotly.graph_objects as go
        from tfguide import claim
        print("{HOSTILE}")
        go.Figure(layout_title_text="{HOSTILE}").show()
        claim("{HOSTILE}", True)
        """,
    )
    for name, text in PAGES.items():
        project.write(f"docs/{name}.md", text)
    project.build()
    return lambda name: project.parse_article(f"{name}/index.html")


def test_values_print_as_numpy_prints_them(article):
    assert article("values").p.text.replace("\n", "").split("|") == [
        "12.51",
        "003",
        "True",
        "(None, 28)",
        "[[1.5 2. ] [3. 4. ]]",
        "[[1.5 2.0] [3.0 4.0]]",
        "[1, 2.5]",
        "573,147,844,013,817,084,101",
        "nan",
        "7",
        "**3**",
    ]


def test_directives_work_inside_containers(article):
    page = article("containers")
    assert page.h1.text == "Title 3"
    note = page.select_one(".admonition")
    assert [p.text.strip() for p in note.select("p")] == ["Count 3", "Before", "After"]
    assert 'print("first")' in note.select_one(".highlight").text
    for container, text in [(".admonition", "first"), (".tabbed-block", "second"), ("li", "first")]:
        assert page.select_one(f"{container} .tfg-output").text == text
    assert page.select_one("blockquote .tfg-output").text == "second"
    assert not page.select(".tabbed-block .highlight") and not page.select("p div")
    claims = page.select_one("li .tfg-claims").text
    assert "The count is three Value 3; bound: equals 3" in claims
    assert "Checked on the CPU with Python 3." in claims and "NumPy 2." in claims
    assert page.select("td")[1].text == "12.5"


def test_code_other_braces_and_prices_are_unchanged(article):
    page = article("literal")
    first, second = (p.text for p in page.select("p")[:2])
    assert first == (
        "{{ a.count }} and a ` {{ cell a }} and {{ x }}, {{ 1.5 }}, {{ x.b.c }}, {{ x.f() }}."
    )
    assert second == "It costs $5 or $10, or $x$, or $3."
    assert [pre.text.strip() for pre in page.select("pre")] == [
        "{{ cell nothing }} $x$",
        "{{ nothing.x }}",
        "PS1='$x$' {{ page.title }} <",
    ]
    assert page.select("li")[1].text == "3 and code"
    assert page.img["alt"] == "Plot of $x^3$"


def test_maths_becomes_mathml_with_its_values(article):
    inline, block = article("maths").select("math")
    assert [number.text for number in inline.select("mn")] == ["12.51", "3"]
    assert block["display"] == "block"
    assert block.mfrac.text == "32" and "a<b" in block.text and "&" not in block.text


def test_a_whole_snippet_shows_every_cell_and_its_command(article):
    page = article("whole")
    assert len(page.select(".highlight")) == 3
    assert [output.text for output in page.select(".tfg-output")] == ["first", "second"]
    assert page.select_one(".tfg-toolbar code").text == "tfguide run a"


def test_snippet_output_is_escaped(article):
    page = article("hostile")
    assert not page.select("script, em, math") and len(page.select("h1")) == 1
    expected = HOSTILE.replace("\\x02", "").replace("\\x03", "")
    for selector in (".tfg-output", "figcaption", ".tfg-claims span"):
        assert page.select_one(selector).text == expected


def test_a_glossary_term_gets_a_tooltip_once(article):
    tooltips = [(abbr.text, abbr["title"]) for abbr in article("terms").select("abbr")]
    assert tooltips == [("Tensors", 'A "box" of numbers.'), ("learning\nrate", "A step size.")]
    assert article("terms").p.text.endswith("make a learning\nrate, and a tensor.")
    assert not article("glossary").select("abbr")


@pytest.mark.parametrize("builder", ["mkdocs", "zensical"])
def test_our_theme_shows_the_clone_command(course, builder):
    course.write("theme/main.html", (REPOSITORY / "docs/assets/theme/main.html").read_bytes())
    course.write(
        "mkdocs.yml",
        """
        site_name: Test
        repo_url: !ENV [REPO_URL, null]
        theme: {name: material, custom_dir: theme}
        plugins: [tfguide]
        nav: [Course: [index.md]]
        """,
    )
    course.write_page("# Home\n\n<!-- how to get the project -->")
    course.build("--with", builder, env={"REPO_URL": "https://example.org/a/b"})
    assert course.parse_article().code.text == "git clone https://example.org/a/b"
    course.build("--with", builder)
    assert "has no public repository" in course.parse_article().text
