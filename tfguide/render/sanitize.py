"""Sanitise the HTML of an output or a notebook cell: balance its tags and remove scripts."""

import re
from functools import cache
from typing import Any

from tfguide.render.disk_cache import disk_cached
from tfguide.render.styles import add_contrast, scope_stylesheet

# Tags to allow in addition to nh3's defaults.
_HTML_TAGS = """
    address audio big button fieldset font iframe input label legend main meter optgroup option
    picture progress section select source textarea tfoot track video
"""
_SVG_AND_MATHML_TAGS = """
    svg animate animateMotion animateTransform circle clipPath defs desc ellipse feBlend
    feColorMatrix feComponentTransfer feComposite feDisplacementMap feDropShadow feFlood feFuncA
    feFuncB feFuncG feFuncR feGaussianBlur feMerge feMergeNode feMorphology feOffset feTurbulence
    filter foreignObject g image line linearGradient marker mask path pattern polygon polyline
    radialGradient rect set stop switch symbol text textPath title tspan use
    math annotation menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot
    mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover semantics
"""
_INVISIBLE_TAGS = {"script", "style", "noscript", "metadata"}
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*+)([^<>]*+)>")
_DATA_URL = re.compile("(?i)" + "".join(rf"[\0- ]*+{letter}" for letter in "data:"))
_DATA_URL_TAGS = ("a", "audio", "image", "img", "source", "track", "video")

# These match nh3's output, in which text and attribute values have no `<` or `>`.
_STYLE = re.compile(r"<style\b([^<>]*)>((?:[^<]++|<(?!/?style\b))*+)</style>")
_TABLE = re.compile(r"<table\b([^<>]*)>")


@disk_cached
def sanitize_output(markup: str) -> str:
    """Remove scripts, as Jupyter does in an untrusted notebook, and scope styles to `markup`."""
    # Python-Markdown delimits its placeholders with these two characters.
    cleaned = _clean_html(re.sub(r"[\x02\x03]", "", markup), keeps_styles=True)
    cleaned = _STYLE.sub(_scope_style, cleaned)
    return _TABLE.sub(_add_table_class, cleaned).strip()


def sanitize_prose(markup: str) -> str:
    """Close every element that `markup` opens. As in Jupyter, remove its styles and scripts."""
    return _clean_html(markup, keeps_styles=False)


def _clean_html(markup: str, keeps_styles: bool) -> str:
    """Remove unknown tags outside SVG and MathML first: nh3 would drop the text after an unmatched
    `<mask>` or `<int>`. Convert `object` and `embed` elements to iframes."""
    import nh3

    known_names = {*nh3.ALLOWED_TAGS, *_HTML_TAGS.split(), *_INVISIBLE_TAGS, "title"}
    foreign_depth = 0

    def replace_tag(tag: re.Match[str]) -> str:
        nonlocal foreign_depth
        slash, name, attributes = tag[1], tag[2].lower(), tag[3]
        if name in ("svg", "math"):
            foreign_depth = max(foreign_depth + (-1 if slash else 1), 0)
        elif name in ("object", "embed"):
            iframe = f"<{slash}iframe{attributes.replace(' data=', ' src=')}>"
            return iframe + ("</iframe>" if name == "embed" else "")
        elif not (foreign_depth or name in known_names):
            return ""
        return tag[0]

    return str(_get_cleaner(keeps_styles).clean(_TAG.sub(replace_tag, markup)))


@cache
def _get_cleaner(keeps_styles: bool) -> Any:
    import nh3

    def filter_attribute(tag: str, name: str, value: str) -> str | None:
        if name.startswith("on") or name == "srcdoc":
            return None
        if _DATA_URL.match(value):
            return value if tag in _DATA_URL_TAGS else None
        if name == "attributeName" and re.search("href|^ *on", value):  # could animate to a script
            return None
        return add_contrast(value) if name == "style" and keeps_styles else value

    style = {"style"} if keeps_styles else set()
    return nh3.Cleaner(
        tags=nh3.ALLOWED_TAGS | {*_HTML_TAGS.split(), *_SVG_AND_MATHML_TAGS.split()} | style,
        clean_content_tags=_INVISIBLE_TAGS - style,
        generic_attribute_prefixes={""},
        attribute_filter=filter_attribute,
        url_schemes=nh3.ALLOWED_URL_SCHEMES | {"data", "attachment", "vscode", "zoommtg"},
        link_rel=None,
        strip_comments=keeps_styles,  # in prose, a comment may be a plugin's directive
    )


def _scope_style(style: re.Match[str]) -> str:
    """Drop pandas' `scoped` rules, which the site's table style replaces, and scope all others."""
    return "" if " scoped" in style[1] else f"<style>{scope_stylesheet(style[2])}</style>"


def _add_table_class(table: re.Match[str]) -> str:
    classes = re.search(r' class="([^"]*)"', table[1])
    attributes = re.sub(r' (?:class|border)="[^"]*"', "", table[1])
    return f'<table class="{f"tfg-table {classes[1]}" if classes else "tfg-table"}"{attributes}>'
