"""Recognise the callouts of Quarto and MyST."""

import re

from tfguide.project.fences import find_fences

# Each callout, and the theme's admonition that looks most like it.
CALLOUT_STYLES = {
    "note": "note",
    "tip": "tip",
    "hint": "tip",
    "important": "info",
    "seealso": "info",
    "warning": "warning",
    "attention": "warning",
    "caution": "warning",
    "danger": "danger",
    "error": "danger",
    "admonition": "note",
    "dropdown": "note",
}
_NAMES = "|".join(CALLOUT_STYLES)
MYST_CALLOUT = re.compile(rf"(?i)\{{({_NAMES})}}[ \t]*+(.*)")
QUARTO_CALLOUT = re.compile(rf"(?:^|[{{ ]\.)callout(?:-({_NAMES}))?(?![\w-])")


def is_callout(attributes: str) -> bool:
    """`attributes` follow the colons that open a block."""
    return bool(MYST_CALLOUT.match(attributes) or QUARTO_CALLOUT.search(attributes))


def convert_callout_fences(text: str) -> str:
    """Rewrite MyST's fenced callouts with colons, line for line, so that their content is prose."""
    if not MYST_CALLOUT.search(text):
        return text
    lines = text.split("\n")
    for fence in find_fences(text):
        has_cell = re.search(r"[`~] *\{(?:[Pp]ython|code-cell)", fence.code)
        if fence.is_closed and MYST_CALLOUT.match(fence.info) and not has_cell:
            first, last = fence.lines[0], fence.lines[-1]
            content = lines[first + 1 : last]
            lines[first] = f"{fence.margin}:::{fence.info}"
            lines[last] = re.sub("[`~]+", ":::", lines[last])
            if content:
                lines[first + 1 : last] = convert_callout_fences("\n".join(content)).split("\n")
    return "\n".join(lines)
