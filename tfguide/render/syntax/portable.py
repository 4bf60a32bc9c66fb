"""Serialise a page's element tree as Markdown that any Jupyter front end can display."""

import html
import re
from collections.abc import Iterator
from textwrap import dedent, indent
from typing import NamedTuple
from xml.etree.ElementTree import Element

from markdown.extensions.footnotes import NBSP_PLACEHOLDER
from markdown.util import AMP_SUBSTITUTE, ETX, HTML_PLACEHOLDER_RE, STX

from tfguide.project.fences import Fence
from tfguide.render.blocks import EMPTY_HTML
from tfguide.render.context import Lesson
from tfguide.render.inline_svg import convert_figures
from tfguide.render.links import rewrite_links
from tfguide.render.page import Page
from tfguide.render.syntax.cursor import ShownBlock
from tfguide.render.syntax.evaluation import Evaluator
from tfguide.render.syntax.placeholders import TOKEN

TOOLBAR_PLACEHOLDER = '<div data-toolbars="{}"></div>'
"""The placeholder for a page's toolbars. The argument is the URL-quoted page path."""

_CELL_BREAK = "\ufdd3"
"""Ends a Markdown cell. It may be followed by the offset of the next block directive."""
_CELL_BREAK_LINE = re.compile(rf"(?m)^.*{_CELL_BREAK}(\d*)[ \t]*$")
_ESCAPED_CHARACTER = re.compile(f"{STX}([0-9]+){ETX}")
"""Python-Markdown stores a backslash-escaped character as its code point."""
_FENCED_HTML = re.compile(
    r"(?s)<(?:div|pre|table)\b(?=[^>]*class=|><code)(?>.*?<code[^<>]*>)(.*)</code>.*"
)
_EMPHASIS = {"em": "*", "strong": "**", "del": "~~"}
_ALIGNMENTS = {"left": ":--", "right": "--:", "center": ":-:"}


class Outline(NamedTuple):
    """The content from which a converted page's downloads are generated."""

    page: Page
    lessons: list[Lesson]
    """The lessons whose code the page shows."""
    pieces: list[str | ShownBlock]


def format_fence(code: str, language: str) -> str:
    fence = max(["``", *re.findall("`+", code)], key=len) + "`"
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"


def format_code_span(text: str) -> str:
    fence = max(["", *re.findall("`+", text)], key=len) + "`"
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{' '.join(text.splitlines())}{padding}{fence}"


class ProseWriter:
    def __init__(self, root: Element, evaluator: Evaluator, fences: list[Fence]) -> None:
        self._root, self._page = root, evaluator.page
        self._placeholders, self._shown_blocks = evaluator.placeholders, evaluator.shown_blocks
        self._fence_info = {fence.code.strip(): fence.info for fence in fences}

    def split_cells(self) -> list[str | ShownBlock]:
        """Return the text of each Markdown cell, interleaved with the blocks between the cells."""
        pieces: list[str | ShownBlock] = []
        for index, piece in enumerate(_CELL_BREAK_LINE.split(self._format_children(self._root))):
            if index % 2:
                if piece:
                    pieces.append(self._shown_blocks[int(piece)])
                continue
            # Dedent the remainder of a list item that a code cell has split.
            indented, rest = re.split(r"(?m)^(?=\S)|\Z", piece, maxsplit=1)
            if text := self._substitute_tokens(dedent(indented) + rest).strip():
                pieces.append(text)
        return pieces

    def _substitute_tokens(self, text: str) -> str:
        def get_replacement(token: re.Match[str]) -> str:
            placeholder = self._placeholders[token]
            return placeholder.html if placeholder.container == "code" else placeholder.markdown

        return TOKEN.sub(get_replacement, text)

    def _format_children(self, parent: Element, separator: str = "\n\n") -> str:
        splits_at_headings = parent is self._root and not self._page.is_notebook
        blocks, line = [], self._format_text(parent.text)
        for child in parent:
            if self._placeholders.md.is_block_level(child.tag):
                blocks.append(line)
                if splits_at_headings and child.tag in ("h1", "h2", "h3"):
                    blocks.append(_CELL_BREAK)
                blocks.append(self._format_block(child))
                line = ""
            else:
                line += self._format_inline(child)
            line += self._format_text(child.tail)
        return separator.join(filter(None, (block.strip() for block in [*blocks, line])))

    def _format_block(self, element: Element) -> str:
        classes = element.get("class", "").split()
        if "arithmatex" in classes:
            return f"$${_extract_latex(element)}$$"
        if "mkdocstrings" in classes:  # Jupyter would show its indented HTML as code
            url = self._page.links.get_absolute_url(self._page.path)
            return f"[See the API reference]({url})." if url else "See the API reference online."
        if "tabbed-set" in classes:
            return "\n\n".join(self._format_tabs(element))
        match element.tag:
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                if element.attrib and self._page.is_notebook:  # it was written in HTML
                    return self._format_html(element)
                return f"{'#' * int(element.tag[1])} {self._format_children(element)}"
            case "dt":
                term = self._format_children(element)
                return term if _CELL_BREAK in term else f"**{term}**"
            case "p" if "admonition-title" in classes:
                return f"**{self._format_children(element)}**"
            case "p" | "dl" | "dd" | "figure":
                return self._format_children(element)
            case "figcaption":
                return f"<em>{self._format_children(element)}</em>"
            case "ul" | "ol":
                return self._format_list(element)
            case "table":
                return self._format_table(element)
            case "details":
                return self._format_details(element)
            case "pre":
                return format_fence(html.unescape("".join(element.itertext())), "")
            case "hr":
                return "---"
        content = self._format_children(element)
        if _CELL_BREAK in content:  # a code cell cannot be nested
            return content
        if element.tag == "blockquote" or "admonition" in classes:
            return re.sub(r"(?m)^> $", ">", indent(content, "> ", lambda line: True))
        return f"{_format_start_tag(element)}\n\n{content}\n\n</{element.tag}>"

    def _format_tabs(self, tabs: Element) -> Iterator[str]:
        labels = tabs.findall("div/label") or tabs.findall("label")
        bodies = tabs.findall("div/div[@class='tabbed-block']") or tabs.findall("div")
        for label, body in zip(labels, bodies, strict=False):
            yield from (f"**{self._format_children(label)}**", self._format_children(body))

    def _format_details(self, details: Element) -> str:
        summary, body = details.find("summary"), Element("div")
        body.text = details.text
        body.extend(child for child in details if child is not summary)
        content = self._format_children(body)
        if _CELL_BREAK in content:
            title = "" if summary is None else f"**{self._format_children(summary)}**\n\n"
            return title + content
        title = "" if summary is None else self._format_html(summary)
        opening = "<details open>" if "open" in details.attrib else "<details>"
        return f"{opening}{title}\n\n{content}\n\n</details>"

    def _format_list(self, items: Element) -> str:
        separator = "\n" if items.find("li/p") is None else "\n\n"
        lines = []
        for number, item in enumerate(items, int(items.get("start", 1))):
            bullet = f"{number}. " if items.tag == "ol" else "- "
            lines.append(bullet + indent(self._format_children(item, separator), "    ").lstrip())
        return separator.join(lines)

    def _format_table(self, table: Element) -> str:
        def format_cell(cell: Element) -> str:
            return re.sub(r"(?<!\\)\|", r"\\|", " ".join(self._format_children(cell).split()))

        def format_alignment(cell: Element) -> str:
            return _ALIGNMENTS.get(cell.get("style", "").strip(";").rpartition(" ")[2], "---")

        rows = list(table.iter("tr"))
        lines = [list(map(format_cell, row)) for row in rows]
        if rows:
            lines.insert(1, list(map(format_alignment, rows[0])))
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def _format_inline(self, element: Element) -> str:
        if "arithmatex" in element.get("class", ""):
            return f"${_extract_latex(element)}$"
        if element.tag == "code":
            return format_code_span(html.unescape("".join(element.itertext())))
        content = self._format_children(element)
        match element.tag:
            case "a" if "footnote-backref" in element.get("class", ""):
                return ""
            case "a":
                return self._format_link("[", content, "href", element)
            case "img":
                return self._format_link("![", element.get("alt", ""), "src", element)
            case "br":
                return "  "
            case "abbr":
                return content
            case tag if tag in _EMPHASIS:
                return f"{_EMPHASIS[tag]}{content}{_EMPHASIS[tag]}"
        return f"{_format_start_tag(element)}{content}</{element.tag}>"

    def _format_link(self, opening: str, label: str, attribute: str, element: Element) -> str:
        url = self._resolve_url(element.get(attribute, "").replace(AMP_SUBSTITUTE, "&"))
        title = f' "{element.get("title")}"' if element.get("title") else ""
        return f"{opening}{label}]({url.replace(' ', '%20')}{title})" if url else label

    def _resolve_url(self, target: str) -> str | None:
        is_notebook_anchor = self._page.is_notebook and target.startswith("#")
        return (
            target
            if is_notebook_anchor
            else self._page.links.get_absolute_url(self._page.path, target)
        )

    def _format_html(self, element: Element) -> str:
        """Serialise as HTML, because Markdown is not parsed inside an HTML block."""
        children = [self._format_html(child) + self._format_text(child.tail) for child in element]
        text = (element.text or "") if element.tag == "code" else self._format_text(element.text)
        if element.tag == "abbr":
            return text
        markup = f"{_format_start_tag(element)}{text}{''.join(children)}</{element.tag}>"
        return rewrite_links(markup, self._resolve_url)

    def _format_text(self, text: str | None) -> str:
        def restore_escape(match: re.Match[str]) -> str:
            return "$" if (character := chr(int(match[1]))) == "$" else f"\\{character}"

        def mark_cell_break(token: re.Match[str]) -> str:
            start = self._placeholders[token].start
            return f"{_CELL_BREAK}{start}" if start in self._shown_blocks else token[0]

        text = re.sub(r"\n +", "\n", text or "")
        text = _ESCAPED_CHARACTER.sub(restore_escape, text).replace(AMP_SUBSTITUTE, "&")
        text = text.replace(NBSP_PLACEHOLDER, "")
        text = text.replace("$", "<span>$</span>")  # or Jupyter would parse it as maths
        return TOKEN.sub(mark_cell_break, HTML_PLACEHOLDER_RE.sub(self._format_stashed_html, text))

    def _format_stashed_html(self, stash_match: re.Match[str]) -> str:
        markup = self._placeholders.get_stashed_html(stash_match[1])
        if highlighted := _FENCED_HTML.fullmatch(markup):
            code = html.unescape(re.sub(r"<[^<>]*>", "", highlighted[1])).strip("\n")
            info = self._fence_info.get(code.strip())
            is_generated = "\n" not in markup[:60]  # handwritten HTML has an early line break
            if info is not None or is_generated:
                language = re.match(r"[{ .]*([\w+-]*(?![\w=]))?", info or "")
                return format_fence(code, (language and language[1]) or "")
        markup = HTML_PLACEHOLDER_RE.sub(self._format_stashed_html, markup)
        return convert_figures(rewrite_links(markup, self._resolve_url).removeprefix(EMPTY_HTML))


def _format_start_tag(element: Element) -> str:
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in element.items())
    return f"<{element.tag}{attributes}>"


def _extract_latex(arithmatex: Element) -> str:
    script = arithmatex.find("script")
    latex = (arithmatex if script is None else script).text or ""
    return " ".join(html.unescape(latex[2:-2] if script is None else latex).split())
