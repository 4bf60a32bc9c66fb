"""Formulas: what is accepted and refused, and what Chromium draws."""

import shutil
import time
from io import BytesIO
from xml.etree.ElementTree import fromstring

import pytest
from fontTools.ttLib import TTFont
from hypothesis import given, settings
from hypothesis import strategies as st
from support import REPOSITORY, serve_directory

from tfguide.render.latex import Formula, find_macro_error, typeset
from tfguide.render.latex.font import FONT, create_font_subset


def typeset_display(*sources, macros=""):
    return typeset([Formula(source, True) for source in sources], macros)


def get_rendered_text(source):
    (result,) = typeset_display(source)
    assert result.diagnostic is None
    return "".join(fromstring(result.html).itertext()).replace("\xa0", " ")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\boldsymbol{\theta} \bm\Sigma \boldsymbol{x\epsilon\nabla}", "𝜽𝚺𝒙𝝐𝛁"),
        (r"\mathbf{Wx} {\bf y} z", "𝐖𝐱𝐲z"),
        (r"\mathbb{RE1} \mathcal{LN} \mathfrak{Rg}", "ℝ𝔼𝟙ℒ𝒩ℜ𝔤"),
        (r"\mathit{ah} \mathsf{T} \mathtt{a}", "𝑎ℎ𝖳𝚊"),
        (r"\boldsymbol{\mathcal{X}} \mathbf{\mathsf{T}} \mathbf{x_1^{a}}", "𝓧𝗧𝐱𝟏𝐚"),
        (r"a \not= b \not\in C \sim D", "a≠b∉C∼D"),
        (r"2in + 3 em", "2in+3em"),
        (r"{12.51} {-0.3} \text{[1 2]}", "12.51−0.3[1 2]"),
        (r"\text{\_ \% \$ \& \# \{ \} \textbackslash{}n}", r"_ % $ & # { } \n"),
        (r"\text{if $\alpha > 0$ and {so} \textbf{on}}", "if α>0 and so on"),
        (r"\text{<script>alert(1)</script> &lt;}", "<script>alert(1)</script> &lt;"),
        (r"\begin{matrix} a \\ [b] \\[2pt] c \\ \end{matrix}", "a[b]c"),
        ("x % not this\n + y", "x+y"),
    ],
)
def test_a_formula_shows_the_right_characters(source, text):
    assert get_rendered_text(source) == text


def test_not_negates_the_relation_after_a_negative_space():
    spaced, plain = typeset_display(r"X \not\!\!\perp Y \not\!= Z", r"X \not\perp Y \neq Z")
    assert spaced.diagnostic is None and spaced.html == plain.html


def test_limits_go_under_an_operator_only_in_display():
    for source in (r"\max_x", r"\lim_{n}", r"\sum_i", r"\operatorname*{arg\,min}_x"):
        block, inline = typeset([Formula(source, True), Formula(source, False)])
        assert "<munder>" in block.html and "<msub>" in inline.html
    assert "<munder>" not in typeset_display(r"\log_2 \int_a \sum\nolimits_i")[0].html


@pytest.mark.parametrize(
    ("source", "gaps"),
    [(r"\log x", 1), (r"\log(x)", 0), ("a = -b", 2), (r"|x| \|y\|", 0), ("x_{i=1}", 0)],
)
def test_gaps_are_where_tex_puts_them(source, gaps):
    assert typeset_display(source)[0].html.count("<mspace") == gaps


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (r"\foo x", r"this maths has an unknown command, \foo"),
        (r"\mathfoo{x}", r"this maths has an unknown command, \mathfoo"),
        (r"\text{\foo}", r"this maths has an unknown command, \foo"),
        (r"\begin{foo} x \end{foo}", "unknown environment, foo"),
        (r"\sideset{}{'}\sum", r"\sideset"),
        (r"\href{javascript:alert(1)}{x}", r"\href"),
        (r"\style{color:red}{x}", r"\style"),
        (r'\color{red" onclick="x} y', "unknown colour"),
        (r"\begin{array}{p{2cm}} x \end{array}", "{p{2cm}}"),
        ("a & b", "unexpected &"),
        (r"\begin{cases} a & b & c \end{cases}", "unexpected &"),
        (r"\frac{a}", "this maths cannot be read (an argument is missing)"),
        (r"x^ \tag{1}", "this maths cannot be read"),
        ("x_a_b", "this maths cannot be read (double subscripts)"),
        ("{x", "this maths cannot be read"),
        ("x}", "this maths cannot be read"),
        ("x\0", "this maths cannot be read"),
        (r"\left( x", r"\right is missing"),
        (r"\begin{matrix} x \end{cases}", r"ends with \end{cases}"),
        (r"\eqref{absent}", r"no \label{absent}"),
        (r"x \tag{1} \tag{2}", r"more than one \tag"),
    ],
)
def test_what_cannot_be_drawn_is_refused_by_name(source, message):
    assert message in typeset_display(source)[0].diagnostic


@pytest.mark.parametrize(
    "source",
    [
        r"\def\a{\a}\a",
        r"\def\a{\a\a}\a",
        r"\def\a#1{\a{#1#1#1#1}}\a x",
        "{" * 5000 + "}" * 5000,
        r"\hat" * 4000 + " x",
        r"\bf" * 6000,
        "x+" * 100_000,
        r"\def\a{" + "x" * 1000 + "}" + r"\a" * 150 + " " * 20_000,
    ],
    ids=lambda source: source[:12],
)
def test_input_beyond_the_limits_is_rejected_quickly(source):
    start = time.process_time()
    assert "this maths cannot be read" in typeset_display(source)[0].diagnostic
    assert time.process_time() - start < 2


# The prefix, the repeated unit and the suffix of each formula.
LONG_FORMULAS = {
    "sum": ("", "x+", "y"),
    "scripts": ("", r"\frac{x_i^2}{2}+", "y"),
    "macros": (r"\def\R{\mathbb{R}}", r"\R+", "y"),
    "unmatched brackets": ("", "[0,1[", ""),
    "text": (r"\text{", "a <b> ", "}"),
    "combining marks": (r"\text{\'{a", "\u0301\u0323", "}}"),
    "numbered rows": (r"\begin{align}", r"a&=b\\", r"\end{align}"),
}


@pytest.mark.parametrize("name", LONG_FORMULAS)
def test_a_long_formula_is_converted_in_linear_time(name):
    prefix, unit, suffix = LONG_FORMULAS[name]

    def measure_cpu_seconds(length):
        source = prefix + unit * (length // len(unit)) + suffix
        start = time.process_time()
        (result,) = typeset_display(source)
        assert result.diagnostic is None
        return time.process_time() - start

    # Linear time gives a ratio of 10, and quadratic time gives 100.
    assert measure_cpu_seconds(21_000) < 30 * measure_cpu_seconds(2_100)


FRAGMENTS = r"""x 1 . { } [ ] ^ _ ' & \\ $ # * ( \frac \sqrt \left \right \middle \big \not \limits
\over \choose \text \tag \label \ref \def \newcommand \a \color{red} \hat \mathbf \bf \kern \hline
\binom \begin{align} \end{align} \begin{array} \end{array} {c|} \overset \operatorname"""


@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS.split()), max_size=8).map(" ".join), st.booleans())
def test_nothing_raises(source, display):
    (result,) = typeset([Formula(source, display)], source)
    assert result.diagnostic or not result.html or fromstring(result.html) is not None


def test_macros_apply_from_the_file_and_to_later_formulas():
    macros = "% ours\n\\newcommand{\\R}{\\mathbb{R}} % reals\n\\DeclareMathOperator*{\\best}{best}"
    results = typeset_display(
        r"\newcommand{\norm}[2][2]{\|#2\|_{#1}} \def\pair#1#2{(#1,#2)} \providecommand{\R}{R}",
        "\\norm{x} % a comment\n\\norm[1]\\R\\pair\\alpha b",
        r"\renewcommand\R{\beta}\R x\best",
        macros=macros,
    )
    assert results[0] == ("", "", None)
    assert results[1].latex == r"\|x\|_{2} \|\mathbb{R}\|_{1}(\alpha,b)"
    assert results[2].latex == r"\beta x\operatorname*{best}"
    assert typeset_display(r"\R", macros=macros)[0].latex == r"\mathbb{R}"
    assert typeset_display(r"\norm{x}", macros=macros)[0].diagnostic


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("\\newcommand{\\b}{x\n\\def\\c{y}", "} is missing"),
        (r"\newcommand{b}{x}", "needs a name"),
        (r"\newcommand{\b}[1]{#2}", "no argument #2"),
        (r"\newcommand{\b}[x]{y}", "0 to 9 arguments"),
        (r"\usepackage{bm}", r"not \usepackage"),
    ],
)
def test_an_error_in_the_macros_file_has_a_line_number(definition, cause):
    valid_macros = "% ours\n\\def\\a{x}\n\n"
    assert find_macro_error(valid_macros) is None
    line, message = find_macro_error(valid_macros + definition)
    assert line == 4 and cause in message


def test_equations_are_numbered_through_the_page():
    results = typeset_display(
        r"\eqref{last}\ref{star}",
        r"\begin{equation}a\end{equation}",
        r"\begin{align}b&=c\\d\notag\\e\tag*{A}\label{star}\\f\\\end{align}",
        r"\begin{gather*}g\\h\end{gather*}",
        r"\begin{equation*}i\end{equation*}",
        r"j\\k\label{last}",
    )
    assert [result.latex for result in results] == [
        r"\text{(4)}\text{A}",
        r"a \tag{1}",
        r"\begin{align*}b&=c \tag{2}\\d\\e \tag*{A}\\f \tag{3}\end{align*}",
        r"\begin{gather*}g\\h\end{gather*}",
        "i",
        r"\begin{gathered}j\\k\end{gathered} \tag{4}",
    ]


def test_a_label_is_unique_and_belongs_to_displayed_maths():
    first, second = typeset_display(r"a \label{x}", r"b \label{x}")
    assert first.diagnostic is None and r"already has \label{x}" in second.diagnostic
    assert "displayed" in typeset([Formula(r"a \label{x}", False)])[0].diagnostic


def test_the_font_has_what_the_pages_use_and_little_else():
    [formula] = typeset([Formula(r"\mathfrak{A} \oint x \tag{1}", True)])
    font = create_font_subset(["<p>⨁</p>", formula.html])
    letters = TTFont(BytesIO(font)).getBestCmap()
    assert all(ord(letter) in letters for letter in "𝔄∮𝑥") and ord("⨁") not in letters
    assert len(font) < 50_000 and create_font_subset(["<p>No maths</p>"]) is None


@pytest.fixture
def open_maths(page, tmp_path):
    """Opens formulas on a plain page. Returns a function from a selector to the elements' boxes."""
    shutil.copy(REPOSITORY / "tfguide/assets/maths.css", tmp_path)

    def get_boxes(selector):
        return [element.bounding_box() for element in page.locator(selector).all()]

    def open_formulas(*sources, display=True):
        results = typeset([Formula(source, display) for source in sources])
        assert not any(result.diagnostic for result in results)
        (tmp_path / FONT).write_bytes(create_font_subset(result.html for result in results))
        head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
        body = "".join(f"<p>{result.html}</p>" for result in results)
        html = f'{head}<link rel="stylesheet" href="maths.css">{body}'
        (tmp_path / "index.html").write_text(html, "utf-8")
        page.goto(url)
        page.evaluate("document.fonts.ready")
        return get_boxes

    with serve_directory(tmp_path) as url:
        yield open_formulas


def get_right_edge(box):
    return box["x"] + box["width"]


def test_bold_is_drawn_bold(open_maths, page):
    get_boxes = open_maths(r"\mathrm{Wxab}", r"\mathbf{Wxab}", r"\theta", r"\boldsymbol\theta")
    plain, bold, *_ = get_boxes("math")
    assert bold["width"] > plain["width"] + 1
    *_, theta, bold_theta = page.locator("mi").all()
    assert theta.screenshot() != bold_theta.screenshot()


def test_lines_break_and_columns_align(open_maths):
    get_boxes = open_maths(
        r"a = 1 \\ b = 2", r"\begin{aligned} c &< 1+2+3 \\ p+q+r &< 4 \end{aligned}"
    )
    first, second = get_boxes("mo:text-is('=')")
    assert second["y"] > first["y"] + 15
    upper, lower = get_boxes("mo:text-is('<')")
    assert upper["x"] == pytest.approx(lower["x"], abs=0.5)
    assert upper["x"] - get_right_edge(get_boxes("mi:text-is('c')")[0]) == pytest.approx(5, abs=2)


def test_brackets_stretch_around_a_matrix(open_maths):
    get_boxes = open_maths(r"\begin{pmatrix} 1 \\ 2 \\ 3 \\ 4 \end{pmatrix} (x)")
    tall, plain = get_boxes("mo:text-is('(')")
    assert tall["height"] > 0.9 * get_boxes("mtable")[0]["height"] > 3 * plain["height"]


def test_boxes_strokes_and_rules_are_visible(open_maths, page):
    array = r"\begin{array}{c%sc} %s\phantom x & \phantom x \end{array}"
    marks = [rf"\{name}{{\phantom x}}" for name in ("boxed", "cancel", "bcancel", "xcancel")]
    open_maths(array % ("", ""), array % ("|", ""), array % ("", r"\hline"), *marks)
    page.add_style_tag(content=".tfg-maths { height: 40px; padding: 0; margin: 16px }")
    screenshots = [formula.screenshot() for formula in page.locator(".tfg-maths").all()]
    assert len(set(screenshots)) == len(screenshots)


def test_a_phone_scrolls_the_formula_and_keeps_its_numbers_in_view(open_maths, page):
    page.set_viewport_size({"width": 375, "height": 600})
    get_boxes = open_maths(
        r"\begin{align} a &= " + "x+" * 40 + r"y \tag{9} \\ \frac bc &= z \end{align}"
    )
    assert page.locator(".tfg-number").all_text_contents() == ["(9)", "(1)"]
    (window,), numbers = get_boxes(".tfg-maths"), get_boxes(".tfg-number > math")
    assert get_boxes("mi:text-is('a')")[0]["x"] >= window["x"]
    for number, sign in zip(numbers, get_boxes("mo:text-is('=')"), strict=True):
        assert get_right_edge(window) <= number["x"] and get_right_edge(number) <= 375
        assert number["y"] < sign["y"] < number["y"] + number["height"]
    assert page.locator(".tfg-maths").evaluate("e => (e.scrollLeft = 9999, e.scrollLeft)") > 300
    assert get_right_edge(get_boxes("mi:text-is('y')")[0]) <= get_right_edge(window) + 1
    assert get_boxes(".tfg-number > math") == numbers


def test_long_inline_maths_wraps_on_a_phone(open_maths, page):
    page.set_viewport_size({"width": 375, "height": 600})
    open_maths("x+" * 40 + "y", display=False)
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_reference_leads_to_its_equation(open_maths, page):
    open_maths(r"\eqref{eq:the loss}", r"x \label{eq:the loss}")
    page.get_by_role("link", name="(1)").click()
    assert page.locator(":target").text_content() == "(1)"
