"""Convert inline SVG, which Jupyter does not display, to Markdown images."""

import re
from base64 import b64encode
from collections.abc import Iterator
from functools import cache

from tfguide.assets import ASSETS

_SVG_TAG = re.compile(r"(?:<\?xml[^<>]*+>\s*+)?(<(/?)svg\b[^<>]*+>)")
_CAPTION = re.compile(
    r"(?<!\s)\s*+<figcaption[^<>]*+>((?:[^<]++|<(?!/?figcaption))*+)</figcaption>"
)


def convert_figures(markup: str) -> str:
    """Markdown images do not work inside an HTML block, so each `figure` is also unwrapped."""
    markup = _CAPTION.sub(_format_caption, "".join(_replace_svg_elements(markup)))
    return re.sub(r"(?:(?<!\s)\s++)?</?figure\b[^<>]*+>\s*+", "\n\n", markup)


def _replace_svg_elements(markup: str) -> Iterator[str]:
    position, open_tags = 0, []
    for tag in _SVG_TAG.finditer(markup):
        if not tag[2]:
            open_tags.append(tag)
        elif open_tags and (opening := open_tags.pop()) and not open_tags:
            yield markup[position : opening.start()]
            yield _format_image(markup[opening.start(1) : (position := tag.end())])
    yield markup[position:]


def _format_caption(caption: re.Match[str]) -> str:
    return f"\n\n<em>{' '.join(caption[1].split())}</em>"


def _format_image(svg: str) -> str:
    """A standalone image cannot read the site's CSS variables, so substitute the light scheme's."""
    colours = _read_light_colours()
    resolved_svg = re.sub(
        r"var\(\s*+--([\w-]++)\s*+(?:,\s*+([^()]++))?\)",
        lambda variable: colours.get(variable[1]) or variable[2] or colours["tfg-ink"],
        svg,
    ).replace("currentColor", colours["tfg-ink"])
    opening, _, rest = resolved_svg.partition(">")
    if "xmlns=" not in opening:
        opening += ' xmlns="http://www.w3.org/2000/svg"'
    css = f"svg{{background:{colours['tfg-paper']};font-family:sans-serif}}"
    content = b64encode(f"{opening}><style>{css}</style>{rest}".encode()).decode()
    label = re.search(r'aria-label="([^"]*)"|<title>([^<]*)', resolved_svg)
    alt = re.sub(r"[][\s]+", " ", label[1] or label[2] or "") if label else "A picture"
    return f"![{alt}](data:image/svg+xml;base64,{content})"


@cache
def _read_light_colours() -> dict[str, str]:
    light_scheme = (ASSETS / "colours.css").read_text("utf-8").partition("}")[0]
    colours = dict(re.findall(r"--([\w-]+): (#\w+)", light_scheme))
    background = colours["tfg-paper"]
    return colours | {"md-default-bg-color": background, "md-code-bg-color": colours["tfg-grid"]}
