"""Convert the ANSI colour codes in printed text to HTML."""

import html
from typing import Any

from tfguide.render.disk_cache import disk_cached
from tfguide.render.styles import add_contrast

_NAMED_COLOUR_COUNT = 16
_ATTRIBUTES = ("bold", "dim", "italic", "underline", "strike")


@disk_cached
def render_colours(text: str) -> str:
    from rich.ansi import AnsiDecoder

    decoder, lines = AnsiDecoder(), []
    for source in text.split("\n"):
        line, pieces, position = decoder.decode_line(source), [], 0
        plain = line.plain
        for start, end, style in line.spans:
            content = html.escape(plain[start:end])
            pieces += [html.escape(plain[position:start]), _render_span(content, style)]
            position = end
        lines.append("".join(pieces) + html.escape(plain[position:]))
    return "\n".join(lines)


def _render_span(content: str, style: Any) -> str:
    """The style sheet has a legible shade of each named colour, for either theme."""
    classes = [f"tfg-ansi-{name}" for name in _ATTRIBUTES if getattr(style, name)]
    foreground, background = (
        None if it is None or it.is_default else it for it in (style.color, style.bgcolor)
    )
    css = ""
    if background:
        red, green, blue = rgb = background.get_truecolor()
        fallback = "#000" if 0.299 * red + 0.587 * green + 0.114 * blue > 128 else "#fff"
        colour = foreground.get_truecolor().hex if foreground else fallback
        css = f"background:{rgb.hex};color:{colour}"
    elif foreground and foreground.number in range(_NAMED_COLOUR_COUNT):
        classes.append(f"tfg-ansi-{foreground.number % 8}")
    elif foreground:
        css = add_contrast(f"color:{foreground.get_truecolor().hex}")
    attributes = {"class": " ".join(classes), "style": css}
    markup = "".join(f' {name}="{value}"' for name, value in attributes.items() if value)
    return f"<span{markup}>{content}</span>"
