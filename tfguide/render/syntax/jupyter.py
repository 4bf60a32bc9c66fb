"""Make Python-Markdown parse a notebook's Markdown, which is CommonMark, as Jupyter does.

The two differ on blocks: CommonMark needs no blank line before a list, nests lists by two spaces,
and parses Markdown between HTML tags. The blocks are therefore rewritten in Python-Markdown syntax.
"""

import re
from collections.abc import Callable
from functools import cache, partial
from html import unescape
from itertools import groupby
from textwrap import dedent, indent
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.util import HTML_PLACEHOLDER_RE

from tfguide.render.disk_cache import disk_cached
from tfguide.render.latex import Formula, typeset
from tfguide.render.links import rewrite_links
from tfguide.render.sanitize import sanitize_prose
from tfguide.render.syntax.callouts import rewrite_callouts
from tfguide.render.syntax.fences import isolate_fences
from tfguide.render.syntax.maths import JUPYTER_DOLLARS, MATHS
from tfguide.render.syntax.placeholders import TOKEN, Placeholder, Placeholders
from tfguide.render.syntax.processors import HtmlHook, TextHook, TreeHook

_EXTENSIONS: dict[str, dict[str, Any]] = {
    "sane_lists": {},
    "pymdownx.magiclink": {},
    "pymdownx.tasklist": {},
    "pymdownx.tilde": {"subscript": False},
}
_HEADING = re.compile(r"(?i)(<h([1-6])(\s[^<>]*+)?>((?:[^<]++|<(?!/?h[1-6]\b))*+)</h\2>)")
_ATTRIBUTE = re.compile(r"""(?<!\S)([a-zA-Z][\w-]*+)\s*+=\s*+("[^"]*+"|'[^']*+'|\S++)""")
_COMMENT = re.compile(r"(?s)<!--(?:.*?-->|.*)")
_FENCE_PLACEHOLDER = re.compile(f"(?m)^{HTML_PLACEHOLDER_RE.pattern}$")
_PARAGRAPH_TOKEN = re.compile(f"(?:<p>)?({TOKEN.pattern})(?:</p>)?")
_ADMONITION = re.compile(r"(?m)^((?:!!!|\?\?\?\+?|===[!+]*) .*)((?:\n+ {4}.*)*)")
_ALIGNMENTS = {"text-align:left": ":--", "text-align:right": "--:", "text-align:center": ":-:"}


def register_jupyter_syntax(md: Markdown, placeholders: Placeholders) -> None:
    """Each cell is rewritten separately, so an unclosed construct cannot affect the next cell."""

    def rewrite_cells(text: str) -> str:
        segments = []
        for is_boundary, lines in groupby(text.split("\n"), placeholders.is_cell_boundary):
            segment = "\n".join(lines)
            segments.append(segment if is_boundary else _CellRewriter(md).rewrite_cell(segment))
        return "\n\n".join(segments)

    md.registerExtensions(list(_EXTENSIONS), _EXTENSIONS)
    md.treeprocessors.deregister("attr_list", strict=False)  # Jupyter has no attribute lists
    # Replaces Python-Markdown's HTML block preprocessor. After MkDocs collects anchors (21).
    md.preprocessors.register(TextHook(rewrite_cells), "html_block", 20)
    # Before inline patterns (20).
    hook = TreeHook(partial(_convert_headings, placeholders))
    md.treeprocessors.register(hook, "tfguide_headings", 25)


def sanitize_cells(placeholders: Placeholders, resolve_url: Callable[[str], str]) -> None:
    """As in Jupyter, resolve HTML links from the notebook and close elements at each cell's end."""
    blocks = placeholders.md.htmlStash.rawHtmlBlocks
    blocks[:] = [rewrite_links(str(block), resolve_url) for block in blocks]

    def sanitize_each_cell(markup: str) -> str:
        pieces, position = [], 0
        for token in _PARAGRAPH_TOKEN.finditer(markup):
            if placeholders.is_cell_boundary(token[1]):
                pieces += [sanitize_prose(markup[position : token.start()]), f"<p>{token[1]}</p>"]
                position = token.end()
        return "".join(pieces) + markup[position:]

    # After raw HTML is restored (30), and before cells and formulas are substituted (29).
    placeholders.md.postprocessors.register(HtmlHook(sanitize_each_cell), "tfguide_sanitize", 29.5)


def _convert_headings(placeholders: Placeholders, root: Element) -> None:
    """Convert raw HTML headings to elements, so that the table of contents includes them."""
    for element in root.iter("p"):
        stashed = HTML_PLACEHOLDER_RE.fullmatch(element.text or "")
        if stashed and (heading := _HEADING.fullmatch(placeholders.get_stashed_html(stashed[1]))):
            element.tag = f"h{heading[2]}"
            element.text = placeholders.md.htmlStash.store(heading[4])
            for name, value in _ATTRIBUTE.findall(heading[3] or ""):
                element.set(name.lower(), unescape(value.strip("\"'")))


@disk_cached
def render_markdown(text: str) -> str:
    """Render Markdown `text` as Jupyter does. Directives and invalid formulas remain as text."""

    def typeset_formulas(placeholders: list[Placeholder]) -> None:
        placeholders = [it for it in placeholders if it.container == "prose"]
        results = typeset([Formula(it.latex, it.is_display) for it in placeholders])
        for placeholder, result in zip(placeholders, results, strict=True):
            if not result.diagnostic:
                placeholder.html = result.html

    md = Markdown(extensions=["tables", "admonition", "pymdownx.details", "pymdownx.superfences"])
    placeholders = Placeholders(md, [*MATHS, JUPYTER_DOLLARS])
    register_jupyter_syntax(md, placeholders)
    isolate_fences(md)
    hook = TreeHook(partial(placeholders.resolve_tokens, evaluate=typeset_formulas))
    md.treeprocessors.register(hook, "tfguide", 6)
    return md.convert(rewrite_callouts(text, is_notebook=False))


class _CellRewriter:
    """Rewrites one cell in Python-Markdown syntax, and stashes its HTML blocks."""

    def __init__(self, md: Markdown) -> None:
        self._stash = md.htmlStash.store

    def rewrite_cell(self, source: str) -> str:
        # A leading colon would make the text before this cell a definition list's term.
        return re.sub("^:", "&#58;", self._rewrite_text(source))

    def _rewrite_text(self, source: str) -> str:
        """Split off admonitions first: CommonMark would parse their bodies as indented code."""
        from markdown_it.tree import SyntaxTreeNode

        text, *groups = _ADMONITION.split(source)
        pieces = [self._format_blocks(SyntaxTreeNode(_get_parser().parse(text)))]
        for opening, body, after in zip(groups[::3], groups[1::3], groups[2::3], strict=True):
            body = indent(self._rewrite_text(dedent(body)), "    ")
            pieces += [opening, body, self._rewrite_text(after)]
        return "\n\n".join(filter(None, pieces))

    def _format_blocks(self, parent: Any, separator: str = "\n\n") -> str:
        return separator.join(map(self._format_block, parent.children))

    def _format_block(self, node: Any) -> str:
        match node.type:
            case "paragraph":
                text = re.sub(r"(?<!\\)\\\n", "  \n", node.children[0].content)
                if not node.hidden:  # an empty line would end an item of a tight list
                    text = _FENCE_PLACEHOLDER.sub(r"\n\g<0>\n", text).strip()
                return re.sub(r"(?m)^#", r"\\#", text)  # `#word` would become a heading
            case "heading":
                title = " ".join(node.children[0].content.split())
                return f"{'#' * int(node.tag[1])} {title}"
            case "blockquote":
                return indent(self._format_blocks(node), "> ", lambda line: True)
            case "bullet_list" | "ordered_list":
                return self._format_list(node)
            case "table":
                return _format_table(node)
            case "html_block":
                return self._stash_html(node.content.strip())
            case "hr":
                return "---"
        return indent(node.content.rstrip("\n"), "    ")  # code

    def _format_list(self, node: Any) -> str:
        blocks = [block for item in node.children for block in item.children]
        is_tight = all(block.hidden or block.type.endswith("_list") for block in blocks)
        separator = "\n" if is_tight else "\n\n"
        items = []
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            bullet = f"{number}." if node.type == "ordered_list" else "-"
            content = indent(self._format_blocks(item, separator), "    ").lstrip()
            items.append(f"{bullet} {content}")
        return separator.join(items)

    def _stash_html(self, markup: str) -> str:
        """Stash each heading separately. A leading comment makes any other fragment a block."""
        if not _HEADING.search(_COMMENT.sub("", markup)):
            return str(self._stash(markup))
        parts = _HEADING.split(_COMMENT.sub("", markup))
        pieces = []
        for before, heading in zip(parts[::5], [*parts[1::5], ""], strict=True):
            pieces += [before.strip() and f"<!---->{before}", heading]
        return "\n\n".join(self._stash(piece) for piece in pieces if piece)


@cache
def _get_parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("table").disable(["inline", "reference"])


def _format_table(table: Any) -> str:
    def format_cell(cell: Any) -> str:
        parts = cell.children[0].content.split("`")  # `|` needs no escape in a code span
        return "`".join(p if n % 2 else p.replace("|", r"\|") for n, p in enumerate(parts))

    rows = [row.children for section in table.children for row in section.children]
    lines = [list(map(format_cell, row)) for row in rows]
    lines.insert(1, [_ALIGNMENTS.get(cell.attrs.get("style"), "---") for cell in rows[0]])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
