"""Close a lesson's fences where CommonMark closes them, and never beyond their own cell.

pymdownx.superfences pairs fences by stricter rules, and after an unrecognised fence it swaps text
and code. It is therefore given one fence at a time, in the syntax that it expects.
"""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from markdown import Markdown
from markdown.util import HTML_PLACEHOLDER_RE

from tfguide.project.fences import Fence, find_fences
from tfguide.render.directives import CELL_MARKER

type LineProcessor = Callable[[list[str]], list[str]]


def isolate_fences(md: Markdown) -> None:
    preprocessor = md.preprocessors["fenced_code_block"]
    format_fence = preprocessor.run

    def run(lines: list[str]) -> list[str]:
        cells = [list(group) for _, group in groupby(lines, lambda line: CELL_MARKER in line)]
        return [line for cell in cells for line in _format_fences(cell, format_fence)]

    preprocessor.run = run  # type: ignore[method-assign]


def highlight_fence(md: Markdown, info: str, code: str) -> str:
    """Return the HTML that the site gives a fence, with its title and its highlighted lines."""
    marker = max(["``", *re.findall("`+", code)], key=len) + "`"
    lines = [marker + info, *code.replace(CELL_MARKER, "").split("\n"), marker]
    [line] = md.preprocessors["fenced_code_block"].run(lines)
    return HTML_PLACEHOLDER_RE.sub(lambda it: str(md.htmlStash.rawHtmlBlocks[int(it[1])]), line)


def _format_fences(lines: list[str], format_fence: LineProcessor) -> Iterator[str]:
    position = 0
    for fence in find_fences("\n".join(lines)):
        yield from lines[position : fence.lines.start]
        position = fence.lines.stop
        original = lines[fence.lines.start : position]
        yield from (fence.is_closed and _format_closed_fence(fence, format_fence)) or original
    yield from lines[position:]


def _format_closed_fence(fence: Fence, format_fence: LineProcessor) -> list[str] | None:
    """Return the line with the stash placeholder. Options that cannot be parsed are dropped."""
    margin = re.sub(r"[^>\s]", " ", fence.margin)  # without any list marker
    language = re.sub(r"[^\w+#-].*", "", fence.info.lstrip("{."))
    for info in (fence.info, language, ""):
        lines = [f"{fence.marker}{info}", *fence.code.split("\n"), fence.marker]
        if len(formatted := format_fence([margin + line for line in lines])) == 1:
            return [fence.margin + formatted[0].removeprefix(margin)]
    return None
