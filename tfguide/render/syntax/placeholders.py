"""Replace directives and formulas with tokens before Markdown parses a page, and restore them.

The position of a token in the parsed tree determines its container: prose, an attribute, or code.
In code, the token is replaced with its original source text.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.util import HTML_PLACEHOLDER_RE, STX, AtomicString, code_escape

from tfguide.project.fences import BLOCK_PREFIX
from tfguide.render.syntax.maths import ESCAPE
from tfguide.render.syntax.processors import HtmlHook, TextHook, TreeHook

# Unicode reserves U+FDD0 to U+FDEF for a program's internal use.
TOKEN = re.compile("\ufdd0([0-9]+)\ufdd1")

_MARGIN = re.compile(BLOCK_PREFIX)
_LINE_END = re.compile(r"[^\S\n]*$", re.MULTILINE)
_CODE_SPAN = re.compile(r"\\.|(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)", re.DOTALL)
_HTML_PART = re.compile(r"<!--(?:.*?-->|.*)|<(/?)([a-zA-Z][\w-]*+)[^<>]*+>|[^<]+", re.DOTALL)
_LITERAL_TAGS = {"code", "pre", "script", "style", "textarea"}
_RAW_TEXT_TAGS = {"iframe", "noembed", "noframes", "noscript", "plaintext", "title", "xmp"}
"""A browser parses the content of these elements as text."""

ContainerKind = Literal["prose", "attribute", "arithmatex", "code"]


@dataclass
class Placeholder:
    source: str
    start: int
    is_alone: bool
    """Whether nothing else is on its line."""
    container: ContainerKind = "code"
    html: str = ""
    markdown: str = ""
    """The replacement text in a downloaded notebook."""

    @property
    def is_maths(self) -> bool:
        return self.source[0] in "$\\"

    @property
    def is_reference(self) -> bool:
        return self.source[0] in "@["

    @property
    def is_display(self) -> bool:
        return self.source.startswith(("$$", r"\[", r"\begin"))

    @property
    def latex(self) -> str:
        """The formula without its delimiters or any blockquote markers."""
        delimiter = re.match(r"\$\$|\$|\\[\[(]|", self.source)
        width = delimiter.end() if delimiter else 0
        return re.sub(r"\n[ \t]*(> )+", "\n", self.source[width : len(self.source) - width])


class Placeholders:
    """The placeholders of one page, in source order."""

    def __init__(
        self,
        md: Markdown,
        patterns: Sequence[str],
        should_extract: Callable[[str], bool] = bool,
        is_block: Callable[[str], bool] = lambda source: False,
        is_cell_boundary: Callable[[str], bool] = lambda text: False,
    ) -> None:
        self.md = md
        self.all: list[Placeholder] = []
        self.page_source = ""
        self._pattern = re.compile(rf"(?=[$\\{{@\[])(?:{'|'.join(patterns)})")
        self._should_extract, self._is_block = should_extract, is_block
        self.is_cell_boundary = is_cell_boundary
        """Whether a string is the token between two cells of a notebook."""
        self._literal_depth = self._raw_text_depth = 0
        self._attributes: list[tuple[Element, str]] = []
        md.ESCAPED_CHARS = [*md.ESCAPED_CHARS, "$"]
        # After fenced code is stashed (25).
        md.preprocessors.register(TextHook(self._extract_placeholders), "tfguide_extract", 24)
        # Before code is highlighted (30).
        md.treeprocessors.register(TreeHook(self._restore_code), "tfguide_code", 40)
        # After raw HTML is restored (30).
        md.postprocessors.register(HtmlHook(self._substitute_html), "tfguide_substitute", 29)

    def resolve_tokens(self, root: Element, evaluate: Callable[[list[Placeholder]], None]) -> None:
        """Given the complete tree, call `evaluate` to set `html` on placeholders outside code."""
        self._visit_element(root)
        evaluate([it for it in self.all if it.container != "code"])
        for element, name in self._attributes:
            element.set(name, TOKEN.sub(lambda token: self[token].html, element.get(name, "")))

    def __getitem__(self, token: re.Match[str]) -> Placeholder:
        return self.all[int(token[1])]

    def count_before(self, source: str, start: int) -> int:
        """Count the occurrences of the first line of `source` before the offset `start`."""
        return self.page_source.count(source.partition("\n")[0], 0, start)

    def get_stashed_html(self, index: str) -> str:
        return str(self.md.htmlStash.rawHtmlBlocks[int(index)])

    def restore_source(self, text: str) -> str:
        return TOKEN.sub(lambda token: self[token].source, text)

    def _extract_placeholders(self, text: str) -> str:
        self.all, self._attributes = [], []  # a blog converts an excerpt once for each listing
        self.page_source = re.sub("[\ufdd0\ufdd1]", "", text)
        return self._pattern.sub(self._create_token, self.page_source)

    def _create_token(self, match: re.Match[str]) -> str:
        source, text = match[0], match.string
        if re.fullmatch(ESCAPE, source) or not self._should_extract(source):
            return source
        ends_line = _LINE_END.match(text, match.end())
        prefix = text[text.rfind("\n", 0, match.start()) + 1 : match.start()] if ends_line else ""
        is_alone = bool(ends_line and _MARGIN.fullmatch(prefix))
        self.all.append(Placeholder(source, match.start(), is_alone, html=code_escape(source)))
        token = f"\ufdd0{len(self.all) - 1}\ufdd1"
        if not (is_alone and self._is_block(source)) or prefix.strip(" \t>"):
            return token
        separator = f"\n{prefix.rstrip()}" * 2  # a separate paragraph, even in a blockquote
        return f"{separator}\n{prefix}{token}{separator}"

    def _restore_code(self, root: Element) -> None:
        def restore_spans(text: str | None) -> str | None:
            if not text or "`" not in text or isinstance(text, AtomicString):
                return text
            return _CODE_SPAN.sub(lambda it: self.restore_source(it[0]) if it[1] else it[0], text)

        def restore_block(token: re.Match[str]) -> str:
            return code_escape(self[token].source.replace("\n    ", "\n"))

        for code in root.iterfind(".//pre/code"):
            code.text = AtomicString(TOKEN.sub(restore_block, code.text or ""))
        for element in root.iter():
            element.text, element.tail = restore_spans(element.text), restore_spans(element.tail)

    def _visit_element(self, element: Element, container: ContainerKind = "prose") -> None:
        if "arithmatex" in element.get("class", ""):
            container = "arithmatex"
        elif element.tag == "code":  # Markdown pairs more backticks than `_CODE_SPAN` does
            container = "code"
        for name, value in element.items():
            if value and self._set_container(value, "attribute"):  # `{ hidden }` has no value
                self._attributes.append((element, name))
        self._visit_text(element.text, container)
        for child in element:
            self._visit_element(child, container)
            self._visit_text(child.tail, container)

    def _visit_text(self, text: str | None, container: ContainerKind) -> None:
        if self.is_cell_boundary(text or ""):
            self._literal_depth = self._raw_text_depth = 0
        for index, segment in enumerate(HTML_PLACEHOLDER_RE.split(text or "")):
            if index % 2:
                self._visit_html(self.get_stashed_html(segment))
            elif not self._literal_depth:
                self._set_container(segment, container)

    def _visit_html(self, markup: str) -> None:
        """An inline tag is stashed separately, and may open or close a literal element."""
        is_single_tag = markup.count("<") <= 1
        if not (is_single_tag or TOKEN.search(markup) or STX in markup):
            return  # no token, and no nested stash placeholder that could contain one
        for token in TOKEN.finditer(markup):
            self[token].html = self[token].source
        for part in _HTML_PART.finditer(markup):
            slash, tag = part.groups()
            if tag:
                self._set_container(part[0], "attribute")
                depth_change = -1 if slash else 1
                if tag.lower() in _LITERAL_TAGS:
                    self._literal_depth = max(self._literal_depth + depth_change, 0)
                elif tag.lower() in _RAW_TEXT_TAGS:
                    self._raw_text_depth = max(self._raw_text_depth + depth_change, 0)
            elif not part[0].startswith("<!--"):
                self._visit_text(part[0], "prose")

    def _set_container(self, text: str, container: ContainerKind) -> bool:
        placeholders = [self[token] for token in TOKEN.finditer(text)]
        for placeholder in placeholders:
            is_raw_text = self._raw_text_depth and placeholder.is_alone
            placeholder.container = "code" if is_raw_text else container
        return bool(placeholders)

    def _substitute_html(self, markup: str) -> str:
        def render_token(match: re.Match[str]) -> str:
            html = self.all[int(match[1] or match[2])].html
            fills_paragraph = match[1] is not None
            is_block = html.startswith(("<div", "<aside", "<!--"))
            return f"<p>{html}</p>" if fills_paragraph and not is_block else html

        return re.sub(f"<p>{TOKEN.pattern}</p>|{TOKEN.pattern}", render_token, markup)
