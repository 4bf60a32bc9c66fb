"""Find the fenced blocks in Markdown, with their lines, for commands that build no page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

FRONT_MATTER = re.compile(r"(?s)\s*+---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)")
COMMENT = "<!--"
BLOCK_PREFIX = r"[ \t>]*+(?:(?:[-*+:]|\d++\.) ++)?"
"""What may precede a block: indentation, blockquote markers and a list marker."""

_OPENING = re.compile(rf"({BLOCK_PREFIX})(`{{3,}}+(?!.*`)|~{{3,}}+)(.*)")
_CELL_INFO = re.compile(r"\{[Pp]ython(?:[ ,].*)?}")
_PLAIN_INFO = re.compile(r"(?i)(?:\{ *\.|\.)?(?:py|py3|python|python3)(?:[\s}].*)?")


class Fence(NamedTuple):
    lines: range
    """Zero-based, including the opening and closing lines."""
    margin: str
    marker: str
    """Its backticks or tildes, or `COMMENT`."""
    info: str
    code: str
    is_closed: bool

    @property
    def is_cell(self) -> bool:
        return bool(_CELL_INFO.fullmatch(self.info))

    @property
    def is_plain_python(self) -> bool:
        """An interactive session is excluded, as it mixes code with output."""
        return bool(_PLAIN_INFO.fullmatch(self.info)) and not self.code.lstrip().startswith(">>>")


def find_blocks(text: str) -> Iterator[Fence]:
    """Yield the fences and the HTML comments in `text`. Neither has any effect within the other."""
    lines = text.split("\n")
    index = 0
    while index < len(lines):
        if opening := _OPENING.fullmatch(lines[index]):
            block = _read_fence(lines, index, *opening.groups())
        elif lines[index].lstrip().startswith(COMMENT):
            block = _read_comment(lines, index)
        else:
            index += 1
            continue
        yield block
        index = block.lines.stop


def find_literal_indices(text: str) -> set[int]:
    """Return the indices of the lines that are within a fence or an HTML comment."""
    return {index for block in find_blocks(text) for index in block.lines}


def find_fences(text: str) -> Iterator[Fence]:
    return (block for block in find_blocks(text) if block.marker != COMMENT)


def has_cells(text: str) -> bool:
    """Few pages have cells, and the substring test is much faster than parsing their fences."""
    return "ython" in text and any(fence.is_cell for fence in find_fences(text))


def mark_cells(text: str) -> str:
    """Turn each plain `python` fence into a `{python}` one, for a page that `execute` matches."""
    lines = text.split("\n")
    for fence in find_fences(text):
        # An opening within a fence that lacks its end is marked too, so that it is reported.
        for index in fence.lines[0 if fence.is_plain_python else 1 :]:
            opening = _OPENING.fullmatch(lines[index])
            if opening and fence.marker in opening[2] and _PLAIN_INFO.fullmatch(opening[3].strip()):
                lines[index] = f"{opening[1]}{opening[2]}{{python}}"
    return "\n".join(lines)


def has_myst_cells(text: str) -> bool:
    fences = find_fences(text) if "{code-cell}" in text else ()
    return any(fence.info.startswith("{code-cell}") for fence in fences)


def _read_comment(lines: list[str], first: int) -> Fence:
    last = next((index for index in range(first, len(lines)) if "-->" in lines[index]), None)
    span = range(first, len(lines) if last is None else last + 1)
    content = "\n".join(lines[first : span.stop]).partition(COMMENT)[2]
    return Fence(span, "", COMMENT, "", content, last is not None)


def _read_fence(lines: list[str], first: int, margin: str, marker: str, info: str) -> Fence:
    prefix_class = "[ \t>]" if ">" in margin else "[ \t]"
    indentation = re.compile(f"{prefix_class}{{0,{len(margin)}}}")
    closing = re.compile(rf" {{0,3}}{marker}{marker[0]}*+\s*")
    code: list[str] = []
    span, is_closed = range(first, len(lines)), False
    for index in span[1:]:
        line = indentation.sub("", lines[index], count=1)
        if closing.fullmatch(line):
            span, is_closed = range(first, index + 1), True
            break
        code.append(line)
    return Fence(span, margin, marker, info.strip(), "\n".join(code), is_closed)
