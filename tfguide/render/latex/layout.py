"""Apply TeX's rules for spacing and limits. A browser's own misplace `a = -b` and `|x|`."""

from xml.etree.ElementTree import Element

from tfguide.render.latex.symbols import create_element
from tfguide.render.latex.tokens import ParseError

_LIMIT_TAGS = {"msub": "munder", "msup": "mover", "msubsup": "munderover"}
_SCRIPT_TAGS = {*_LIMIT_TAGS, *_LIMIT_TAGS.values()}
_GAPS_MU = {"rel": 5, "bin": 4, "inner": 3}
_CLOSING_DELIMITERS = set(")]}|‖")
_MAX_ELEMENT_DEPTH = 150  # browsers flatten what is nested much deeper


def apply_layout(element: Element, display: bool, script: bool = False, depth: int = 0) -> str:
    """Space the contents of `element` in place, and return its atom type.

    `display` and `script` give the inherited TeX style. The temporary attributes `atom_type` and
    `limits` are removed.
    """
    if depth > _MAX_ELEMENT_DEPTH:
        raise ParseError("it is nested too deeply")
    if "displaystyle" in element.attrib:
        display = element.get("displaystyle") == "true"
    if "scriptlevel" in element.attrib:
        script = element.get("scriptlevel") != "0"
    if element.tag in _LIMIT_TAGS:
        limits = element[0].get("limits")
        if limits == "always" or (limits == "display" and display):
            element.tag = _LIMIT_TAGS[element.tag]
    if element.tag == "mrow":
        element[:] = _flatten_transparent_rows(element)
    if element.tag == "mo":
        element.attrib |= {"lspace": "0", "rspace": "0"}
        if element.get("limits"):
            element.set("movablelimits", "false")
    if element.tag == "mfrac" and not display:  # WebKit does not shrink an inline fraction
        element.set("class", "tfg-tight")
    atom_types = []
    for index, child in enumerate(element):
        is_script = element.tag in _SCRIPT_TAGS and index > 0
        is_smaller = is_script or element.tag == "mfrac"
        is_tight = script or is_script or (is_smaller and not display)
        atom_types.append(apply_layout(child, display and not is_smaller, is_tight, depth + 1))
    if element.tag == "mrow":
        _insert_gaps(element, atom_types, script)
    element.attrib.pop("limits", None)
    default_type = atom_types[0] if element.tag in _SCRIPT_TAGS else "ord"
    atom_type = element.attrib.pop("atom_type", default_type)
    return "ord" if atom_type == "transparent" else atom_type


def split_at_breakpoints(row: Element) -> list[Element]:
    """Split a spaced `row` after each operator, where a line may break."""
    segments = [create_element("mrow")]
    for child in row:
        segments[-1].append(child)
        tail = segments[-1][-2:]
        is_spaced_operator = [element.tag for element in tail] == ["mo", "mspace"]
        if is_spaced_operator and tail[0].text not in _CLOSING_DELIMITERS:
            segments.append(create_element("mrow"))
    return segments


def _flatten_transparent_rows(row: Element) -> list[Element]:
    """Return the atoms of `row`, including those in a colour change, which is not a TeX group."""
    atoms = []
    for child in row:
        if child.get("atom_type") == "transparent":
            atoms += _flatten_transparent_rows(child)
        else:
            atoms.append(child)
    return atoms


def _insert_gaps(row: Element, atom_types: list[str], script: bool) -> None:
    """Insert <mspace> between the children of `row`, whose types are `atom_types`."""
    indices = [index for index, atom_type in enumerate(atom_types) if atom_type != "space"]
    types = ["open", *(atom_types[index] for index in indices), "close"]
    for position in range(1, len(types) - 1):
        lacks_left_operand = types[position - 1] in ("bin", "op", "rel", "open", "punct")
        lacks_right_operand = types[position + 1] in ("rel", "close", "punct")
        if types[position] == "bin" and (lacks_left_operand or lacks_right_operand):
            types[position] = "ord"
    gaps = {
        indices[position]: _get_gap(types[position], types[position + 1], script)
        for position in range(1, len(indices))
    }
    children = []
    for index, child in enumerate(row):
        if gap := gaps.get(index):
            # Not the operator's own lspace, which a row such as `\text{a} = \text{b}` takes over.
            children.append(create_element("mspace", width=f"{gap / 18:.2f}em"))
        children.append(child)
    row[:] = children


def _get_gap(left: str, right: str, script: bool) -> int:
    """Return the gap between atoms of the types `left` and `right`, in mu (1/18 em)."""
    pair = {left, right}
    if pair in ({"op"}, {"op", "ord"}) or (right == "op" and left in ("close", "inner")):
        return 3
    if script or left == "open":
        return 0
    if left == "punct":
        return 3
    if right in ("close", "punct") or pair == {"rel"}:
        return 0
    return max(_GAPS_MU.get(atom_type, 0) for atom_type in pair)
