r"""Convert text mode, as in \text: characters, escapes, font changes and embedded maths."""

import unicodedata
from collections.abc import Callable
from itertools import groupby
from xml.etree.ElementTree import Element

from tfguide.render.latex.numbering import format_anchor_id
from tfguide.render.latex.symbols import create_element
from tfguide.render.latex.tokens import (
    MathsError,
    TokenReader,
    Tokens,
    is_control_word,
    join_tokens,
)

TEXT_STYLES = dict.fromkeys(
    [r"\text", r"\textrm", r"\textnormal", r"\textup", r"\mbox", r"\hbox"], ""
)
TEXT_STYLES |= {r"\textbf": "tfg-bold", r"\textit": "tfg-italic", r"\emph": "tfg-italic"}
TEXT_STYLES |= {r"\textsf": "tfg-sans", r"\texttt": "tfg-mono", r"\textsc": "tfg-caps"}
_TEXT_SWITCHES = {r"\bf": r"\textbf", r"\it": r"\textit", r"\rm": r"\text", r"\tt": r"\texttt"}
_ESCAPES = {"\\" + character: character for character in "_%$&#{}"}
_ESCAPES |= dict.fromkeys([" ", "~", r"\ "], "\xa0")
_ESCAPES |= {r"\textbackslash": "\\", r"\textasciitilde": "~", r"\textasciicircum": "^"}
_ESCAPES |= {r"\textless": "<", r"\textgreater": ">", r"\textbar": "|", r"\textunderscore": "_"}
_ESCAPES |= {r"\ldots": "…", r"\dots": "…", r"\,": "\u202f", r"\;": "\xa0", r"\:": "\xa0"}
_ESCAPES |= {r"\quad": "\xa0" * 4, r"\qquad": "\xa0" * 8, r"\!": ""}
_COMBINING_ACCENTS = {
    r"\`": "\u0300",
    r"\'": "\u0301",
    r"\^": "\u0302",
    r"\~": "\u0303",
    r"\"": "\u0308",
}


def convert_text(tokens: Tokens, style: str, convert_maths: Callable[[Tokens], Element]) -> Element:
    """Return an <mrow> for `tokens`, whose text has the CSS classes in `style`."""
    reader, row = TokenReader(tokens), create_element("mrow")
    for token in reader:
        if is_control_word(token) and reader.stack[-1:] == [" "]:
            reader.stack.pop()
        if token in ("$", r"\("):
            maths = reader.read_until("$" if token == "$" else r"\)")
            row.append(convert_maths([r"\textstyle", *maths]))
        elif token == "{":
            row.extend(convert_text(reader.read_until("}"), style, convert_maths))
        elif token in TEXT_STYLES or token in _TEXT_SWITCHES:
            inner = list(reader) if token in _TEXT_SWITCHES else reader.read_argument()
            inner_style = TEXT_STYLES[_TEXT_SWITCHES.get(token, token)]
            row.extend(convert_text(inner, f"{style} {inner_style}", convert_maths))
        elif token == r"\ref":
            anchor_id = format_anchor_id(join_tokens(reader.read_argument()))
            tag = convert_text(reader.read_argument(), style, convert_maths)
            link = create_element("a", create_element("math", tag), href=f"#{anchor_id}")
            link.set("aria-label", "".join(link.itertext()))  # MathML gives no accessible name
            row.append(create_element("mtext", link))
        else:
            row.append(create_element("mtext", text=_read_character(token, reader)))
            if style.strip():
                row[-1].set("class", style.strip())
    return _merge_text_runs(row)


def _read_character(token: str, reader: TokenReader) -> str:
    """Return the text for `token`. An accent consumes its argument from `reader`."""
    if token in _COMBINING_ACCENTS:
        if not (base := join_tokens(reader.read_argument())):
            return token[1]
        # Only the last character: normalizing a long run of combining marks is quadratic.
        return base[:-1] + unicodedata.normalize("NFC", base[-1] + _COMBINING_ACCENTS[token])
    if token.startswith("\\") and token not in _ESCAPES:
        raise MathsError(rf"this maths has an unknown command, {token}, in \text")
    return _ESCAPES.get(token, token)


def _merge_text_runs(row: Element) -> Element:
    """Return `row` with adjacent <mtext> elements of the same style merged."""
    merged = create_element("mrow")
    for (is_text, _), run in groupby(row, lambda child: (bool(child.text), child.attrib)):
        first, *rest = run
        merged.append(first)
        if is_text:
            first.text = "".join(child.text or "" for child in (first, *rest))
        else:
            merged.extend(rest)
    return merged
