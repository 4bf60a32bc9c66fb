"""Convert single symbols. latex2mathml gives the character; this adds its style and atom type."""

import unicodedata
from functools import cache
from html import unescape
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tfguide.render.latex.tokens import MathsError, ParseError

_SYMBOLS_BY_ATOM_TYPE = {
    "bin": "+−±∓×÷⋅·∗⋆∘∙•∩∪⊎⊓⊔∧∨∖⧵⊕⊖⊗⊘⊙⊚⊛⊞⊟⊠⊡†‡⋄≀⨿⋉⋊∔◁▷",
    "open": "([{⟨⌊⌈⟦",
    "close": ")]}⟩⌋⌉⟧!?",
    "punct": ",;",
    "op": "∑∏∐⋀⋁⋂⋃⨀⨁⨂⨄⨆⨉∫∬∭⨌∮∯",
    "inner": "…⋯⋱",
    "ord": "∀∃∄∅∆⊤⊥⊺¬|‖∠∡√⋮⋰∎℘♯",
}
_SYMBOL_OVERRIDES = {"-": "−", "*": "∗", r"\|": "‖", r"\perp": "⟂", r"\hbar": "ℏ"}
_SYMBOL_OVERRIDES |= {r"\square": "□", r"\Box": "□", r"\blacksquare": "■", r"\bullet": "∙"}
_SYMBOL_OVERRIDES |= {r"\sim": "∼", r"\ast": "∗", r"\cdot": "⋅", r"\models": "⊨", r"\dag": "†"}
_SYMBOL_OVERRIDES |= {r"\setminus": "⧵"}
_FUNCTIONS_WITH_LIMITS = {"lim", "sup", "inf", "max", "min", "det", "gcd", "Pr"}
# Some letters of these alphabets are in the Letterlike Symbols block, under other names.
_LETTERLIKE_ALPHABETS = {
    "SCRIPT": "SCRIPT",
    "FRAKTUR": "BLACK-LETTER",
    "DOUBLE-STRUCK": "DOUBLE-STRUCK",
}


class FontStyle(NamedTuple):
    """The maths alphabet and weight in effect."""

    alphabet: str = ""  # as Unicode names it, or UPRIGHT; by default Latin letters are italic
    bold: bool = False


def create_element(
    tag: str, *children: Element, text: str | None = None, **attributes: str
) -> Element:
    """Create an element. `atom_type` and `limits` are temporary attributes for `apply_layout`."""
    element = Element(tag, {name.rstrip("_"): value for name, value in attributes.items()})
    element.text = text
    element.extend(children)
    return element


def create_symbol(token: str, font: FontStyle) -> Element:
    """Return the <mi>, <mn> or <mo> for `token`, a symbol or a run of digits."""
    text = get_symbol_text(token)
    if len(text) > 1 and text[0].isalpha():  # a function's name
        has_limits = text in _FUNCTIONS_WITH_LIMITS or "lim" in text
        upright = _style_text(text, FontStyle("UPRIGHT", font.bold))
        name = create_element("mi", text=upright, atom_type="op")
        return enable_limits(name) if has_limits else name
    if text[0].isdigit():
        return create_element("mn", text=_style_text(text, font))
    if text.isalpha() or text in "∂∇∞":
        letter = create_element("mi", text=_style_text(text, font))
        if (font.alphabet and text.isascii()) or "Α" <= text <= "Ω" or text == "∇":
            letter.set("mathvariant", "normal")
        return letter
    operator = create_element("mo", text=text, atom_type=get_atom_type(text))
    if token[1:] in ("lvert", "lVert", "rvert", "rVert"):
        operator.set("atom_type", "open" if token[1] == "l" else "close")
    if operator.get("atom_type") not in ("bin", "punct", "op"):
        operator.set("stretchy", "false")
    if text in "′″‴⁗":
        operator.set("class", "tfg-prime")
    elif font.bold:
        operator.set("class", "tfg-bold")
    has_limits = operator.get("atom_type") == "op" and text not in "∫∬∭⨌∮∯"
    return enable_limits(operator) if has_limits else operator


def get_atom_type(text: str) -> str:
    """Return TeX's atom type for the symbol `text`, which determines the gaps around it."""
    is_relation = text == ":" or unicodedata.category(text[0]) == "Sm" or "←" <= text <= "⇿"
    matches = (name for name, members in _SYMBOLS_BY_ATOM_TYPE.items() if text in members)
    return next(matches, "rel" if is_relation else "ord")


def enable_limits(operator: Element) -> Element:
    """Mark `operator` to take its scripts above and below in display style, and return it."""
    operator.set("limits", "display")
    return operator


@cache
def get_symbol_text(token: str) -> str:
    """Return the character or function name that `token` stands for."""
    from latex2mathml.converter import convert_to_element

    if token in ("&", "#", "$", "}", "^", "_", "\\", r"\\", r"\right", r"\end", r"\hline"):
        raise ParseError(f"unexpected {token}")
    if token in _SYMBOL_OVERRIDES or not token.startswith("\\"):
        return _SYMBOL_OVERRIDES.get(token, token)
    try:
        (element,) = convert_to_element(token)[0]
    except Exception:  # latex2mathml's exceptions have no common base class
        element = Element("merror")
    text = unescape(element.text or "")
    # latex2mathml treats any \mathfoo as an alphabet.
    if text == token or (token.startswith(r"\math") and not text):
        raise MathsError(f"this maths has an unknown command, {token}")
    if element.tag not in ("mi", "mo") or not text or unicodedata.combining(text[0]):
        raise MathsError(f"this maths has a command that cannot be drawn, {token}")
    return text


def _style_text(text: str, font: FontStyle) -> str:
    """Map `text` to the Unicode alphabet of `font`, since Chromium ignores mathvariant."""
    return text if font == FontStyle() else "".join(_style_letter(letter, font) for letter in text)


def _style_letter(letter: str, font: FontStyle) -> str:
    """Return the variant of `letter` in `font`, or `letter` if Unicode has none."""
    name = unicodedata.name(letter, "").replace("LUNATE ", "")
    is_upright = name.startswith(("GREEK CAPITAL", "DIGIT", "NABLA"))
    for word in ("LATIN ", "GREEK ", "LETTER "):
        name = name.replace(word, "")
    alphabet = (font.alphabet or ("" if is_upright else "ITALIC")).replace("UPRIGHT", "")
    if alphabet == "ITALIC" and letter == "h" and not font.bold:
        return "ℎ"
    names = [f"MATHEMATICAL {alphabet} {name}", f"{_LETTERLIKE_ALPHABETS.get(alphabet)} {name}"]
    if font.bold:
        names[:0] = [f"MATHEMATICAL BOLD {alphabet} {name}", f"MATHEMATICAL {alphabet} BOLD {name}"]
    for candidate in names:
        try:
            return unicodedata.lookup(" ".join(candidate.split()))
        except KeyError:
            continue
    return letter
