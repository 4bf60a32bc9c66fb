"""Isolate an HTML output that has scripts or styles in a sandboxed frame, and hold back an output
that needs another host until the reader asks for it. assets/frames.js loads both."""

import html
import re

from tfguide.render.libraries import VEGA_CDN

FRAME_DIRECTORY = "assets/tfguide/frames"

# Without `allow-same-origin`, a frame cannot reach the page, its storage or its cookies.
_SANDBOX = "allow-scripts allow-downloads allow-popups allow-popups-to-escape-sandbox"
_SCRIPT = re.compile(
    r"(?i)<script\b|<[a-z][^<>]*?\s(?:on[a-z]+|srcdoc)\s*=|<iframe\s[^<>]*?src=\W?data:"
)
_DATA_FRAME = re.compile(r'<table\b[^<>]*?(?:class="dataframe|id="(?:T|table)_)')
_STYLE = re.compile(r"(?is)<style\b.*?(?:</style>|$)")
_LOADING_SYNTAX = r"<[a-z][^<>]*?\s(?:src|srcset|poster)=|<(?:link|image)\s[^<>]*?href=|\burl\("
_REMOTE_RESOURCE = re.compile(
    rf"""(?i)(?:{_LOADING_SYNTAX})\s*["']?(?:https?:)?//([\w.-]+(?::\d+)?)"""
    r"|https?://(?:\{s}\.)?([\w.-]+)/[\w./-]*\{z}"  # a map's tiles
)
_LINK = re.compile(r"""<[a-z][^<>]*?\s(?:src|href)=["'](?![\w+.-]*+:|//|#)([^"'<>]++)""")


def needs_frame(markup: str) -> bool:
    """A DataFrame stays in the page, where it can be searched and printed across pages. Colab
    saves one with scripts for its own buttons."""
    if _SCRIPT.search(markup):
        return 'class="colab-df-container"' not in markup
    content = _STYLE.sub("", markup)
    return content != markup and bool(content.strip()) and not _DATA_FRAME.search(content)


def list_hosts(markup: str) -> list[str]:
    """Return the hosts that `markup` loads from. frame.js observes those that a script adds."""
    text = html.unescape(markup) if "srcdoc" in markup else markup
    hosts = [resource or tiles for resource, tiles in _REMOTE_RESOURCE.findall(text)]
    hosts += [url[0].split("/")[2] for url in VEGA_CDN.finditer(text)]  # in no attribute
    return sorted(set(hosts))


def render_frame(name: str, markup: str, title: str) -> str:
    """`markup` is stored as data under `name`, since a page of the site could be opened outside
    the sandbox. `title` is escaped."""
    # The build publishes a file that a lesson wrote only if some attribute refers to it.
    links = "".join(f'<span data-href="{url}"></span>' for url in _LINK.findall(markup))
    hosts = list_hosts(markup)
    return (
        f'<div class="tfg-frame" data-frame="{name}" data-search-exclude>{_render_prompt(hosts)}'
        f'<div class="tfg-viewport"><iframe sandbox="{_SANDBOX}" title="{title}"></iframe></div>'
        f"<noscript>This output needs JavaScript.</noscript>{links}</div>"
    )


def defer_remote(markup: str, hosts: list[str]) -> str:
    """`markup` has no script. A template loads nothing until its content is inserted."""
    if not hosts:
        return markup
    content = f"{_render_prompt(hosts)}<template>{markup}</template>"
    return f'<div class="tfg-deferred" data-search-exclude>{content}</div>'


def _render_prompt(hosts: list[str]) -> str:
    return (
        f'<p class="tfg-prompt"{"" if hosts else " hidden"}>This output needs '
        f'<span>{", ".join(hosts)}</span>. <button type="button">Load it</button></p>'
    )
