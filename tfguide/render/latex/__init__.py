"""Convert LaTeX to MathML at build time: no script to load, and nothing to clash with Plotly.

`tokens` splits a formula, `macros` expands it, `numbering` resolves its numbers and references,
`convert` builds its element tree, and `layout` applies TeX's spacing to that tree.
"""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from tfguide.render.latex.convert import render_mathml
from tfguide.render.latex.macros import expand_macros, parse_definitions
from tfguide.render.latex.numbering import EquationNumbering
from tfguide.render.latex.tokens import MathsError, ParseError, Tokens, join_tokens, strip_spaces


class Formula(NamedTuple):
    """A formula's source, and whether it is displayed or inline."""

    latex: str  # without delimiters; a bare environment includes its \begin and \end
    display: bool


class TypesetResult(NamedTuple):
    """A converted formula. If `diagnostic` is set, `html` and `latex` show the source instead."""

    html: str  # phrasing content
    latex: str  # on one line and self-contained, for a notebook
    diagnostic: str | None


def typeset(formulas: Sequence[Formula], macros: str = "") -> list[TypesetResult]:
    """Convert one page's `formulas`, given in reading order, with the definitions in `macros`.

    Invalid input sets the result's `diagnostic`, and never raises.
    """
    page_macros, numbering = dict(parse_definitions(macros).macros), EquationNumbering()
    numbered: list[Tokens | MathsError] = []
    for formula in formulas:  # a separate pass, since a reference may point forward
        try:
            tokens = expand_macros(formula.latex, page_macros)
            numbered.append(numbering.assign_numbers(tokens, formula.display))
        except MathsError as error:
            numbered.append(error)
    return [_render_formula(*pair, numbering) for pair in zip(formulas, numbered, strict=True)]


def find_macro_error(macros: str) -> tuple[int, str] | None:
    """Return the line number and message of the first error in the definitions `macros`."""
    return parse_definitions(macros).error


def _render_formula(
    formula: Formula, tokens: Tokens | MathsError, numbering: EquationNumbering
) -> TypesetResult:
    """Resolve the references in `tokens`, the numbered form of `formula`, and render them."""
    if isinstance(tokens, MathsError):
        return _render_error(formula, tokens)
    if not strip_spaces(tokens):
        return TypesetResult("", "", None)
    try:
        html = render_mathml(numbering.resolve_references(tokens, linked=True), formula.display)
        latex = join_tokens(numbering.resolve_references(tokens, linked=False))
        return TypesetResult(html, latex, None)
    except MathsError as error:
        return _render_error(formula, error)
    except RecursionError:
        return _render_error(formula, ParseError("it is nested too deeply"))


def _render_error(formula: Formula, error: MathsError) -> TypesetResult:
    """Return the source of `formula` as code, with `error` as the diagnostic."""
    source = " ".join(formula.latex.split())
    return TypesetResult(f"<code>{escape(source)}</code>", source, str(error))
