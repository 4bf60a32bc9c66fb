"""Convert environments: matrices, cases, arrays and aligned equations."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from tfguide.render.latex.symbols import create_element
from tfguide.render.latex.tokens import (
    LENGTH_PATTERN,
    MathsError,
    ParseError,
    TokenReader,
    Tokens,
    join_tokens,
    parse_length,
    split_tokens,
    strip_spaces,
)

_DELIMITERS = {"pmatrix": "()", "bmatrix": "[]", "Bmatrix": "{}", "vmatrix": "||", "Vmatrix": "‖‖"}
_DELIMITERS |= {"cases": "{.", "dcases": "{.", "rcases": ".}"}
_MAX_COLUMN_REPEATS = 100
# For each environment: its columns, and its class in maths.css.
_ENVIRONMENTS = {
    name: (columns, css_class)
    for names, columns, css_class in [
        ("matrix pmatrix bmatrix Bmatrix vmatrix Vmatrix", "c" * _MAX_COLUMN_REPEATS, "matrix"),
        ("smallmatrix", "c" * _MAX_COLUMN_REPEATS, "small"),
        ("subarray", "", "small"),
        ("array", "", "array"),
        ("cases dcases rcases", "ll", "cases"),
        ("align aligned flalign split", "rl" * _MAX_COLUMN_REPEATS, "aligned"),
        ("alignat alignedat", "rl" * _MAX_COLUMN_REPEATS, "packed"),
        ("eqnarray", "rcl", "packed"),
        ("gather gathered multline", "c", "packed"),
    ]
    for name in names.split()
}
_ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}
_RULE_STYLES = {"|": "solid", ":": "dashed", r"\hline": "solid", r"\hdashline": "dashed"}
_REPEAT_PATTERN = re.compile(r"\*\{(\d\d?)}\{([lcr|:]{1,9})}")  # as in *{3}{c}


def create_delimiter(text: str, atom_type: str) -> Element:
    """Return a stretchy delimiter, or the space of a null delimiter if `text` is "."."""
    if text == ".":
        return create_element("mspace", width="0.12em", atom_type=atom_type)
    return create_element("mo", text=text, stretchy="true", symmetric="true", atom_type=atom_type)


def convert_environment(
    name: str, body: Tokens, convert_cell: Callable[[Tokens], Element]
) -> Element:
    """Return the <mtable> for the `body` of environment `name`, with any delimiters around it."""
    base_name = name.removesuffix("*")
    if base_name in ("equation", "displaymath"):
        raise ParseError(rf"\begin{{{name}}} must enclose the whole formula")
    if base_name not in _ENVIRONMENTS:
        raise MathsError(f"this maths has an unknown environment, {name}")
    reader = TokenReader(body)
    columns, rules = _read_columns(name, reader)
    css_class = _ENVIRONMENTS[base_name][1]
    is_equations = css_class in ("aligned", "packed")
    table = create_element("mtable", class_=f"tfg-{css_class}")
    table.set("displaystyle", "true" if is_equations or base_name == "dcases" else "false")
    if css_class == "small":
        table.set("scriptlevel", "1")
    for tokens in split_tokens(list(reader), r"\\"):
        reader, row = TokenReader(tokens), create_element("mtr")
        if len(table) and (gap := _read_row_gap(reader)):
            _add_style(table[-1], f"--tfg-gap:{gap}em")
        rule_styles = []
        while reader.peek_token() in (r"\hline", r"\hdashline"):
            rule_styles.append(_RULE_STYLES[reader.read_token()])
        if rule_styles:
            _add_style(row, f"border-top:{_format_border(rule_styles)}")
        cells = split_tokens(list(reader), "&")
        if len(cells) > len(columns):
            raise ParseError(f"unexpected & after column {len(columns)} of {name}")
        if len(cells) == 1 and not strip_spaces(cells[0]):
            cells = []  # as after the last row's \\
        for index, cell in enumerate(cells):
            # Empty groups give the = or + at a cell's edge its missing operand.
            follows_cell = index > 0 and columns[index] != "r"
            follows_row = base_name == "multline" and len(table) > 0
            if is_equations and (follows_cell or follows_row):
                cell = ["{", "}", *cell]
            if base_name == "eqnarray" and index == 1 and r"\tag" not in cell:
                cell += ["{", "}"]
            alignment = _ALIGNMENTS[columns[index]]
            row.append(create_element("mtd", convert_cell(cell), columnalign=alignment))
            for side, boundary in (("left", index), ("right", index + 1)):
                if rules.get(boundary):
                    _add_style(row[-1], f"border-{side}:{_format_border(rules[boundary])}")
        if len(row):
            table.append(row)
        elif rule_styles and len(table):
            _add_style(table[-1], f"border-bottom:{_format_border(rule_styles)}")
    if base_name == "multline" and len(table) > 1:
        table.set("class", "tfg-packed tfg-multline")
        table[0][0].set("columnalign", "left")
        table[-1][0].set("columnalign", "right")
    _move_numbers_to_column(table)
    if base_name not in _DELIMITERS:
        return table
    left = create_delimiter(_DELIMITERS[base_name][0], "open")
    right = create_delimiter(_DELIMITERS[base_name][1], "close")
    return create_element("mrow", left, table, right, atom_type="inner")


def _move_numbers_to_column(table: Element) -> None:
    """Move equation numbers to a last column, which aligns them in Firefox, where CSS cannot."""
    column_count = max(map(len, table), default=0)
    for row in table:
        last_cell = row[-1][0]
        if (number := last_cell.find("mtext/span[@class='tfg-number']/..")) is not None:
            last_cell.remove(number)
            row.extend([create_element("mtd") for _ in range(column_count - len(row))])
            # WebKit finds no baseline in an empty cell.
            content = create_element("mrow", create_element("mspace", height="0.5em"), number)
            row.append(create_element("mtd", content, style="padding-inline:0"))


def _read_columns(name: str, reader: TokenReader) -> tuple[str, dict[int, list[str]]]:
    """Return an alignment letter for each column, and the vertical rules by boundary index."""
    columns = _ENVIRONMENTS[name.removesuffix("*")][0]
    takes_position = name in ("aligned", "gathered", "array")
    has_position = takes_position and re.match(r"\[[tbc]]", reader.peek_text())
    if has_position and (position := join_tokens(reader.read_optional_argument() or [])) != "c":
        raise MathsError(f"this maths has an option that cannot be drawn, {name}[{position}]")
    if name.startswith(("alignat", "alignedat")):
        reader.read_argument()
    if name.endswith("matrix*"):
        columns = join_tokens(reader.read_optional_argument() or ["c"])[:1] * _MAX_COLUMN_REPEATS
    specification = columns or join_tokens(reader.read_argument())
    specification = specification.replace(" ", "").replace("@{}", "")
    specification = _REPEAT_PATTERN.sub(lambda match: int(match[1]) * match[2], specification)
    if not re.fullmatch("[lcr|:]+", specification):
        raise MathsError(f"this maths has columns that cannot be drawn, {{{specification[:40]}}}")
    separators = re.split("[lcr]", specification)
    rules = {
        boundary: [_RULE_STYLES[mark] for mark in marks]
        for boundary, marks in enumerate(separators)
    }
    return re.sub("[|:]", "", specification), rules


def _read_row_gap(reader: TokenReader) -> float:
    r"""Consume the [4pt] of \\[4pt], and return it in em. Other brackets belong to the row."""
    option = re.match(r"\[(.*?)]", reader.peek_text())
    if not (option and LENGTH_PATTERN.fullmatch(option[1].strip())):
        return 0
    return parse_length(join_tokens(reader.read_optional_argument() or []))


def _format_border(rule_styles: list[str]) -> str:
    """Return the CSS border for one or more adjacent rules."""
    return "3px double" if len(rule_styles) > 1 else f"1px {rule_styles[0]}"


def _add_style(element: Element, style: str) -> None:
    """Append the CSS declaration `style` to the style attribute of `element`."""
    element.set("style", f"{element.get('style', '')}{style};")
