"""Rewrite the callouts of Quarto and MyST as admonitions."""

import re
from textwrap import dedent, indent

from tfguide.project.fences import find_literal_indices
from tfguide.project.parsers.callouts import (
    CALLOUT_STYLES,
    MYST_CALLOUT,
    QUARTO_CALLOUT,
    is_callout,
)
from tfguide.project.parsers.prose import DIV
from tfguide.render.directives import CELL_MARKER

_QUARTO_OPTION = re.compile(r"""([\w-]++)=(?:"([^"]*+)"|'([^']*+)'|([^\s}]++))""")
_MYST_OPTION = re.compile(r"(?m)^:?([\w-]++):[ \t]*+(.*)")
# The options are lines such as `:class: tip`, or a block of YAML.
_MYST_HEADER = re.compile(r"^---\n(?:[\w-]++:.*\n)++---(?:\n|$)|^(?::[\w-]++:.*\n?)*+")
_HEADING = re.compile(r"\s*+#{1,6} ++(.*)\n?")


def rewrite_callouts(text: str, is_notebook: bool) -> str:
    """A block that is not closed, in a notebook within its own cell, stays as typed."""
    if ":::" not in text:
        return text
    literal_indices = find_literal_indices(text)
    lines: list[str] = []
    openings: list[tuple[int, re.Match[str]]] = []
    for index, line in enumerate(text.split("\n")):
        lines.append(line)
        if is_notebook and CELL_MARKER in line:
            openings.clear()
        elif index not in literal_indices and (div := DIV.fullmatch(line)):
            if div["attributes"].strip(" \t:"):
                openings.append((len(lines) - 1, div))
            elif openings:
                start, opening = openings.pop()
                if is_callout(attributes := opening["attributes"].strip()):
                    lines[start:] = _format_callout(attributes, opening["margin"], lines[start:])
    return "\n".join(lines)


def _format_callout(attributes: str, margin: str, lines: list[str]) -> list[str]:
    """`lines` are those of the block, with its opening and its closing."""
    inner_margin = re.sub(r"[^>\s]", " ", margin)  # without any list marker
    prefix = re.compile(rf"[ \t{'>' if '>' in margin else ''}]{{0,{len(margin)}}}")
    body = dedent("\n".join(prefix.sub("", line, count=1) for line in lines[1:-1]))
    parse = _parse_myst if MYST_CALLOUT.match(attributes) else _parse_quarto
    marker, name, title, body = parse(attributes, body)
    blank = inner_margin.rstrip()
    content = indent(body.strip("\n"), f"{inner_margin}    ", lambda line: True)
    return [blank, f'{margin}{marker} {CALLOUT_STYLES[name]} "{title}"', blank, content, blank]


def _parse_quarto(attributes: str, body: str) -> tuple[str, str, str, str]:
    """Return the admonition's marker, the callout's name, its title and its content."""
    options = {key: "".join(values) for key, *values in _QUARTO_OPTION.findall(attributes)}
    name = QUARTO_CALLOUT.findall(attributes)[0] or "note"
    title = options.get("title")
    if not title and (heading := _HEADING.match(body)):
        title, body = heading[1], body[heading.end() :]
    marker = {"true": "???", "false": "???+"}.get(options.get("collapse", ""), "!!!")
    return marker, name, title or name.capitalize(), body


def _parse_myst(attributes: str, body: str) -> tuple[str, str, str, str]:
    name, argument = MYST_CALLOUT.findall(attributes)[0]
    name, header = name.lower(), _MYST_HEADER.findall(body)[0]
    options, body = dict(_MYST_OPTION.findall(header)), body.removeprefix(header)
    classes = [name, *re.findall(r"[\w-]+", options.get("class", ""))]
    marker = "!!!" if "dropdown" not in classes else "???+" if "open" in options else "???"
    if name in ("admonition", "dropdown"):
        style = [it for it in classes if it in CALLOUT_STYLES and it != "dropdown"] or [name]
        return marker, style[-1], argument or "Details", body
    title = "See also" if name == "seealso" else name.capitalize()
    return marker, name, title, f"{argument}\n{body}"
