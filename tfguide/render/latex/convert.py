"""Convert a formula's tokens to MathML Core, the subset of MathML that Chromium renders.

latex2mathml builds scripts and fractions. Their operands are converted first and passed to it as
placeholder characters, so it never receives the author's text or a command that it mishandles.
"""

import re
import unicodedata
from functools import partial
from html import unescape
from xml.etree.ElementTree import Element, tostring

from tfguide.render.disk_cache import disk_cached
from tfguide.render.latex.commands import (
    ACCENTS,
    ALPHABETS,
    ATOM_TYPES,
    BUILTIN_MACROS,
    COLOURS,
    DECORATIONS,
    FONT_SWITCHES,
    LABELLED_ARROWS,
    SIZED_DELIMITERS,
    SPACES_MU,
    STYLE_SWITCHES,
)
from tfguide.render.latex.layout import apply_layout, split_at_breakpoints
from tfguide.render.latex.macros import parse_definitions
from tfguide.render.latex.numbering import format_anchor_id
from tfguide.render.latex.symbols import (
    FontStyle,
    create_element,
    create_symbol,
    enable_limits,
    get_atom_type,
    get_symbol_text,
)
from tfguide.render.latex.tables import convert_environment, create_delimiter
from tfguide.render.latex.text import TEXT_STYLES, convert_text
from tfguide.render.latex.tokens import (
    LENGTH_PATTERN,
    MathsError,
    ParseError,
    TokenReader,
    Tokens,
    join_tokens,
    parse_length,
    split_tokens,
)

_INFIX_TOKENS = ("^", "_", "'", r"\over", r"\atop", r"\choose")
_MAX_UNBROKEN_LENGTH = 24  # characters; a line on a phone fits a few more
_CHILD_COUNTS = {"mfrac": 2, "msub": 2, "msup": 2, "mover": 2, "munder": 2, "msubsup": 3}
_LINE_HEIGHT_TAGS = {"mrow", "mi", "mn", "mo", "mtext", "mspace", "msub", "msup", "msubsup"}
_FIRST_PLACEHOLDER = 0xF0000  # a private-use plane


@disk_cached
def render_mathml(tokens: Tokens, display: bool) -> str:
    """Return the HTML for `tokens`, whose macros and references are already resolved."""
    math = create_element("math", _convert_row(tokens, FontStyle()))
    apply_layout(math, display)
    root = _wrap_display(math) if display else _wrap_inline(math)
    return tostring(root, encoding="unicode", method="html")


def _wrap_inline(math: Element) -> Element:
    """Return `math`, or if it is long, a span of shorter <math> elements that can wrap."""
    if len("".join(math.itertext())) <= _MAX_UNBROKEN_LENGTH:
        return math
    # WebKit will not wrap the children of one <math>, whatever its style.
    segments = [create_element("math", segment) for segment in split_at_breakpoints(math[0])]
    return create_element("span", *segments, class_="tfg-long")


def _wrap_display(math: Element) -> Element:
    """Return `math` in a scroll container, with a margin for any equation numbers."""
    math.set("display", "block")
    container = create_element("span", math, class_="tfg-maths", tabindex="0")
    tags = ["".join(number.itertext()) for number in math.findall(".//span[@class='tfg-number']")]
    if not tags:
        return container
    width = max(len(tag) + sum(map(str.isupper, tag)) for tag in tags)  # capitals are wide
    return create_element("span", container, class_="tfg-numbered", style=f"--tfg-number:{width}")


def _convert_row(tokens: Tokens, font: FontStyle) -> Element:
    """Return an <mrow> of the atoms in `tokens` with their scripts, then any equation number."""
    tokens, *tags = split_tokens(tokens, r"\tag")
    reader, parts = TokenReader(tokens), list[str | Element]()
    while token := reader.peek_token():
        if token in _INFIX_TOKENS:
            parts.append(reader.read_token())
        elif token in (r"\limits", r"\nolimits"):
            if not parts or isinstance(parts[-1], str):
                raise ParseError(f"{token} must follow an operator")
            parts[-1].set("limits", "always" if reader.read_token() == r"\limits" else "never")
        else:
            digits = "" if parts[-1:] in (["^"], ["_"]) else _read_number(reader)  # x^23 is x² 3
            parts.append(create_symbol(digits, font) if digits else _read_atom(reader, font))
    row = _build_structure(parts)
    row.extend([_read_equation_number(TokenReader(tag)) for tag in tags])
    return row


def _read_number(reader: TokenReader) -> str:
    """Consume a decimal number. Return "" if none follows."""
    number = re.match(r"[0-9]+(\.[0-9]+)?", reader.peek_text())
    return "".join(reader.read_token() for _ in number[0]) if number else ""


def _build_structure(parts: list[str | Element]) -> Element:
    """Return an <mrow> in which the commands among `parts`, such as ^, have their operands."""
    from latex2mathml.converter import convert_to_element

    words = [
        part if isinstance(part, str) else chr(_FIRST_PLACEHOLDER + index)
        for index, part in enumerate(parts)
    ]
    atoms = {
        word: part for word, part in zip(words, parts, strict=True) if not isinstance(part, str)
    }
    if len(atoms) == len(parts):
        return create_element("mrow", *atoms.values())
    try:
        row = convert_to_element(" ".join(words))[0]
    except Exception as error:  # latex2mathml's exceptions have no common base class
        cause = re.sub("(?<=.)(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        raise ParseError(cause.replace("no available tokens", "an argument is missing")) from None
    for parent in list(row.iter()):
        if parent.tag in _CHILD_COUNTS and len(parent) != _CHILD_COUNTS[parent.tag]:
            raise ParseError("an argument is missing")
        if parent.tag == "mfrac":  # the font's thickness rounds to one pixel here and two there
            parent.attrib.setdefault("linethickness", "1px")
        for index, child in enumerate(parent):
            if child.text in atoms:
                parent[index] = atoms[child.text]
            elif child.tag == "mo":  # around \choose
                atom_type = "close" if index else "open"
                parent[index] = create_delimiter(unescape(child.text or ""), atom_type)
            elif child.text:
                parent[index] = create_symbol(unescape(child.text), FontStyle())
    return row


def _read_atom(reader: TokenReader, font: FontStyle) -> Element:
    """Consume and convert the next symbol, group, or command with its arguments."""
    token = reader.read_token()
    convert_row = partial(_convert_row, font=font)
    if macro := parse_definitions(BUILTIN_MACROS).macros.get(token):
        reader.push_tokens(macro.expand_call(reader))
        return _read_atom(reader, font)
    if token == "{":
        return _simplify_group(convert_row(reader.read_until("}")))
    if token in (r"\frac", r"\overset", r"\underset"):
        first, second = _read_atom(reader, font), _read_atom(reader, font)
        stack = _build_structure([token, first, second])[0]
        return stack if token == r"\frac" else _inherit_atom_type(second, stack)
    if token in FONT_SWITCHES:
        reader.push_tokens([FONT_SWITCHES[token], "{", *reader, "}"])
        return _read_atom(reader, font)
    if token in ALPHABETS:
        alphabet, bold = ALPHABETS[token]
        inner = FontStyle(font.alphabet if alphabet is None else alphabet, bold or font.bold)
        styled = _read_atom(reader, inner)
        return _inherit_atom_type(styled, styled)
    if token in TEXT_STYLES:
        style = f"{TEXT_STYLES[token]} tfg-bold" if font.bold else TEXT_STYLES[token]
        return convert_text(reader.read_argument(), style, partial(_convert_row, font=FontStyle()))
    if token in STYLE_SWITCHES:
        row = convert_row(list(reader))
        return create_element("mstyle", row, text=None, **STYLE_SWITCHES[token])
    if token in SPACES_MU:
        return _create_space(SPACES_MU[token] / 18)
    if token in ATOM_TYPES:
        atom = create_element("mrow", _read_atom(reader, font), atom_type=ATOM_TYPES[token])
        return enable_limits(atom) if token == r"\mathop" else atom
    if token in ACCENTS:
        return _add_accent(_read_atom(reader, font), token)
    if token in DECORATIONS:
        tag, attributes = DECORATIONS[token]
        return create_element(tag, _read_atom(reader, font), text=None, **attributes)
    if token in LABELLED_ARROWS:
        arrow = create_symbol(LABELLED_ARROWS[token], font)
        below = convert_row(reader.read_optional_argument() or [])
        return create_element("munderover", arrow, below, convert_row(reader.read_argument()))
    if token in SIZED_DELIMITERS:
        size, atom_type = SIZED_DELIMITERS[token]
        text = _read_delimiter(reader)
        delimiter = create_delimiter(text, "ord")
        delimiter.attrib |= {"minsize": size, "maxsize": size}
        return create_element("mrow", delimiter, atom_type=atom_type or get_atom_type(text))
    return _read_special_command(token, reader, font)


def _read_special_command(token: str, reader: TokenReader, font: FontStyle) -> Element:
    """Convert a command that has its own syntax. Any other `token` is a symbol."""
    convert_row = partial(_convert_row, font=font)
    match token:
        case r"\begin":
            return convert_environment(*reader.read_environment(), convert_row)
        case r"\left":
            left = create_delimiter(_read_delimiter(reader), "open")
            inside = convert_row(reader.read_until(r"\right", r"\left"))
            right = create_delimiter(_read_delimiter(reader), "close")
            if all(map(_fits_line_height, inside.iter())):
                for side in (left, right):  # Chromium pads a bracket that might stretch
                    side.set("stretchy", "false")
            return create_element("mrow", left, *inside, right, atom_type="inner")
        case r"\middle":
            return create_delimiter(_read_delimiter(reader), "ord")
        case r"\sqrt":
            index = reader.read_optional_argument()
            is_group = reader.peek_token() == "{"
            radicand = convert_row(reader.read_argument()) if is_group else _read_atom(reader, font)
            if index:
                return create_element("mroot", radicand, convert_row(index))
            return create_element("msqrt", radicand)
        case r"\operatorname":
            limits = "display" if reader.accept_token("*") else "never"
            # A hyphen (U+2010), since "-" would be rendered as a minus sign.
            letters = ["‐" if part == "-" else part for part in reader.read_argument()]
            name = _convert_row(letters, FontStyle("UPRIGHT", font.bold))
            return create_element("mrow", _simplify_group(name), atom_type="op", limits=limits)
        case r"\not":
            while reader.peek_token() == r"\!":  # in \not\!\perp, it only moves TeX's slash
                reader.read_token()
            return _negate_relation(_read_atom(reader, font))
        case r"\hspace" | r"\mspace":
            reader.accept_token("*")
            return _create_space(parse_length(join_tokens(reader.read_argument())))
        case r"\kern" | r"\mkern" | r"\hskip" | r"\mskip":
            match = LENGTH_PATTERN.match(reader.peek_text())
            length = match[0].replace(" ", "") if match else ""
            return _create_space(parse_length("".join(reader.read_token() for _ in length)))
        case r"\color" | r"\textcolor":
            return _read_colour_change(token, reader, font)
        case r"\ref":
            link = [token, "{", *reader.read_argument(), "}", "{", *reader.read_argument(), "}"]
            return convert_text(link, "", convert_row)
        case r"\dots" if reader.peek_token() in (*"+-=<>", r"\times", r"\cdot", r"\le", r"\leq"):
            return create_symbol(r"\cdots", font)
    return create_symbol(token, font)


def _simplify_group(row: Element) -> Element:
    """Return the ordinary atom for `row`, a group. A run of upright letters becomes one <mi>."""
    if len(row) and all(child.get("mathvariant") and not child.get("atom_type") for child in row):
        return create_element("mi", text="".join(row.itertext()), mathvariant="normal")
    return row[0] if len(row) == 1 and row[0].tag in ("mi", "mn") else row


def _inherit_atom_type(base: Element, atom: Element) -> Element:
    r"""Give `atom` the type of `base`, so that \overset{def}{=} is still a relation."""
    atom_types = {part.get("atom_type", "ord") for part in (base if base.tag == "mrow" else [base])}
    if atom_types in ({"rel"}, {"bin"}, {"op"}):
        atom.set("atom_type", base.get("atom_type", *atom_types))
    return atom


def _fits_line_height(part: Element) -> bool:
    """Return whether `part`, apart from its children, fits between unstretched delimiters."""
    can_grow = part.get("atom_type") == "op" or part.get("stretchy") == "true"
    is_large = part.tag == "mo" and can_grow
    return part.tag in _LINE_HEIGHT_TAGS and not is_large and part.get("limits") != "display"


def _read_colour_change(command: str, reader: TokenReader, font: FontStyle) -> Element:
    r"""Consume the arguments of \color or \textcolor, and return the coloured atoms."""
    colour = join_tokens(reader.read_optional_argument() or reader.read_argument())
    if colour not in COLOURS and not re.fullmatch("#([0-9a-fA-F]{3}){1,2}", colour):
        raise MathsError(f"this maths has an unknown colour, {colour}")
    row = _convert_row(list(reader) if command == r"\color" else reader.read_argument(), font)
    # Mixing in the text colour keeps it legible on a dark page too.
    style = f"color:color-mix(in srgb,{colour} 60%,currentColor);"
    for atom in row:
        atom.set("style", style + atom.get("style", ""))
    row.set("atom_type", "transparent")
    return row


def _create_space(width: float) -> Element:
    """Return an <mspace> of `width` em."""
    if width < 0:  # Chromium treats a negative width as zero
        return create_element("mspace", style=f"margin-left:{width:.3f}em", atom_type="space")
    return create_element("mspace", width=f"{width:.3f}em", atom_type="space")


def _read_delimiter(reader: TokenReader) -> str:
    """Consume a delimiter, and return its character."""
    token = reader.read_token()
    text = {"<": "⟨", ">": "⟩", r"\mid": "|"}.get(token) or get_symbol_text(token)
    if token == "{" or text not in ".()[]{}|‖⟨⟩⌊⌋⌈⌉⟦⟧/\\↑↓↕⇑⇓":
        raise ParseError(f"{token} is not a delimiter")
    return text


def _add_accent(base: Element, command: str) -> Element:
    """Return `base` with the accent or brace of `command` over or under it."""
    mark, is_wide = ACCENTS[command]
    accent = create_element("mo", text=mark, stretchy=str(is_wide).lower())
    if command == r"\vec":
        accent.set("mathsize", "65%")
    if command == r"\widetilde":  # Chromium will not stretch it
        accent.set("style", f"scale:{min(1.4 * len(''.join(base.itertext())), 5):.1f} 1")
    if not is_wide and command != r"\vec":
        # The font draws these above the height of an x. WebKit would lift them by as much again.
        accent = create_element("mpadded", accent, height="0.25em", depth="0", voffset="-0.47em")
    if command.startswith(r"\under"):
        accented = create_element("munder", base, accent, accentunder="true")
    else:
        accented = create_element("mover", base, accent, accent="true")
    if command.endswith(("brace", "bracket")):
        accented.attrib |= {"limits": "always", "class": "tfg-brace"}
    return accented


def _negate_relation(relation: Element) -> Element:
    """Return the negated character for `relation` if Unicode has one, or else strike it out."""
    negated = unicodedata.normalize("NFC", (relation.text or "") + "\u0338")
    if relation.text and len(negated) == 1:
        relation.text = negated
        return relation
    atom_type = relation.get("atom_type", "ord")
    return create_element("mrow", relation, class_="tfg-not", atom_type=atom_type)


def _read_equation_number(reader: TokenReader) -> Element:
    r"""Consume the argument of \tag and any \label after it, and return the number's element."""
    is_starred = reader.accept_token("*")
    tag = reader.read_argument() if is_starred else ["(", *reader.read_argument(), ")"]
    text = convert_text(tag, "", partial(_convert_row, font=FontStyle()))
    number = create_element("span", create_element("math", text), class_="tfg-number")
    if reader.accept_token(r"\label"):
        number.set("id", format_anchor_id(join_tokens(reader.read_argument())))
    return create_element("mtext", number, atom_type="space")
