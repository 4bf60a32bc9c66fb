"""Remove from Markdown what its author hid, and report syntax of other tools that has no effect."""

import re
from typing import Literal, NamedTuple

from tfguide.project.fences import BLOCK_PREFIX, COMMENT, Fence, find_blocks
from tfguide.project.parsers.callouts import convert_callout_fences, is_callout
from tfguide.project.parsers.options import HIDING_OPTION
from tfguide.project.parsers.solutions import CODE_STUB, TEXT_STUB, RegionFilter
from tfguide.util.errors import Diagnostic, SourceLocation, create_error

DIV = re.compile(rf"(?P<margin>{BLOCK_PREFIX}):{{3,}}+(?P<attributes>.*)")
_CONDITIONAL_CLASS = re.compile(r"(?:^|[{ ]\.)(content-visible|(?:content-)?hidden)(?![\w.-])")
_CONDITION = re.compile(r"""\b(when|unless)-(\w++) *+= *+["']?([^\s"'}]*)""")
_CONDITIONAL = r"""\.content-(?:hid|vis)[^{}]{0,200}}|class=["']?[\w -]{0,200}content-(?:hid|vis)"""
# Anywhere but on a `:::` block: a span, a heading, HTML, or the text cells of MyST and jupytext.
_UNSUPPORTED_HIDING = re.compile(
    rf"{_CONDITIONAL}|^:*+\{{only}}|^:++\{{code-cell}}|^:hidden:"
    r"|^(?:\+\+\+|<!-- #region) .*remove[-_]|^[ \t>]*+:?tags:.*remove[-_](?:cell|input|output)"
)
_QUARTO_HIDING = re.compile(r"""[{ ](?:\.hidden|visibility="hidden")[^{}]{0,200}}""")
_CODE_SPAN = re.compile(r"(?<!`)(`++)[^`]++(?:(?!\1)`++[^`]++){0,9}\1")
_DIRECTIVE = re.compile(r"\{ *([A-Za-z][\w:-]*+)(?!=)")
_CELL_OPENING = re.compile(
    rf"(?m)^{BLOCK_PREFIX}(`{{3,}}+|~{{3,}}+) *+(?:\{{(?:[Pp]ython|code-cell)\b|python tags=)"
)
_EXECUTABLE_LANGUAGES = {"python", "python3", "r", "julia", "bash", "sh", "sql", "ojs"}
_UNSUPPORTED_SYNTAX = {
    "a `:::` block": re.compile(rf"^{BLOCK_PREFIX}:{{3,}}+ *+(?:\{{|callout)"),
    "a shortcode": re.compile(r"\{\{< "),
    "a cross-reference": re.compile(r"(?i)(?<![\w/])@(?:sec|eq|lst|thm|lem|def|ex[mr]|tip|nte)-\w"),
    "a MyST role": re.compile(r"(?<![\w}{\\])\{[a-z][\w:-]++}`"),
    "a MyST target": re.compile(r"^\([\w:.-]++\)=\s*$"),
}
# Most pages have none of this, and are not scanned line by line.
_TRIGGER = re.compile(r"(?m):::|BEGIN|END|content-|hidden|\{\{<|@\w++-|}`|\)=|[`~] *\{|tags|^ *%")

Dialect = Literal["page", "myst", "markdown", "notebook"]
"""A whole page with its `{python}` cells, or the text between the cells of a MyST file, of
jupytext's own Markdown format, or of a format in which no text can run into a cell."""


class _Div(NamedTuple):
    location: SourceLocation
    is_visible: bool | None
    """None unless it is conditional."""
    is_callout: bool = False


class ProseFilter:
    """Takes a document's Markdown cells in order, as a hidden region may span several."""

    def __init__(self, dialect: Dialect, hides_code: bool = False) -> None:
        """`hides_code` is whether the document's defaults hide the code of its cells."""
        self.notices: list[Diagnostic] = []
        self._dialect, self._hides_code = dialect, hides_code
        self._regions = RegionFilter()
        self._divs: list[_Div] = []
        self._hidden_depth = 0
        self._inline_comment: SourceLocation | None = None
        """Where a comment starts within a line of text, until it ends."""

    @property
    def is_hiding(self) -> bool:
        return bool(self._regions.kind or self._hidden_depth)

    def filter_text(self, text: str, start: SourceLocation) -> str:
        """Return `text` with each hidden line empty, so that line numbers stay the same."""
        if not (self.is_hiding or _TRIGGER.search(text)):
            return text
        text = convert_callout_fences(text)
        blocks = {index: block for block in find_blocks(text) for index in block.lines}
        lines = text.split("\n")
        for index, line in enumerate(lines):
            location = start._replace(line=(start.line or 1) + index)
            block = blocks.get(index)
            if block and index == block.lines.start:
                self._check_block(block, location)
                # A cell's regions are its parser's concern, and those of an example are shown.
                is_whole = self._is_cell(block) or bool(_CELL_OPENING.search(block.code))
                is_whole |= block.marker == COMMENT and bool(re.search(_CONDITIONAL, block.code))
            if block and (is_whole or self._hidden_depth):
                if self.is_hiding or block.marker == COMMENT:
                    lines[index] = "" if self.is_hiding else line.partition("-->")[2]
                continue
            stub = CODE_STUB.partition("\n")[0] if block and block.info else TEXT_STUB
            line = self._regions.filter_line(line, location, stub) or ""
            lines[index] = line if block else self._filter_line(line, location)
        for index, div in enumerate(self._divs):
            if div.is_callout:
                message = "this callout does not end in its cell or page, and is published as typed"
                self._add_notice(message, div.location)
                self._divs[index] = div._replace(is_callout=False)
        return "\n".join(lines)

    def check_closed(self) -> None:
        self._regions.check_closed()
        for div in self._divs:
            if div.is_visible is False:
                raise create_error("this hidden block has no closing `:::`", div.location)

    def _filter_line(self, line: str, location: SourceLocation) -> str:
        attributes = div["attributes"].strip(" \t:") if (div := DIV.fullmatch(line)) else ""
        if div and self._handle_div(attributes, location):
            return ""
        if self._hidden_depth or (self._dialect == "myst" and re.match(" {0,3}%", line)):
            return ""
        text = _CODE_SPAN.sub("`", line)
        _refuse_unsupported_hiding(text, location)
        if COMMENT in text or "-->" in text:
            self._inline_comment = location if text.rfind(COMMENT) > text.rfind("-->") else None
        for name, pattern in _UNSUPPORTED_SYNTAX.items():
            if pattern.search(text) and not is_callout(attributes):
                self._add_notice(f"{name} is not supported, and is published as typed", location)
        return line

    def _handle_div(self, attributes: str, location: SourceLocation) -> bool:
        """Open a div, or close one if there are no `attributes`. Return if it is conditional."""
        if attributes:
            is_visible = self._get_visibility(attributes, location)
            self._divs.append(div := _Div(location, is_visible, is_callout(attributes)))
        else:
            div = self._divs.pop() if self._divs else _Div(location, None)
        if div.is_visible is False:
            self._hidden_depth += 1 if attributes else -1
        return div.is_visible is not None

    def _get_visibility(self, attributes: str, location: SourceLocation) -> bool | None:
        """Evaluate a div's conditions as Quarto does for HTML."""
        if not (kind := _CONDITIONAL_CLASS.search(re.sub(r'"[^"]*"', "", attributes))):
            return None
        results: dict[str, bool] = {}
        for keyword, subject, value in _CONDITION.findall(attributes):
            if subject != "format":
                message = f"`{keyword}-{subject}` is not evaluated, so this block is not published"
                self._add_notice(message, location)
                return False
            results[keyword] = results.get(keyword) or value in ("html", "html:js", "html5")
        is_match = results.get("when", True) and not results.get("unless", False)
        return is_match == (kind[1] == "content-visible")

    def _check_block(self, block: Fence, location: SourceLocation) -> None:
        """Refuse `block` if it would publish something that is meant to be hidden."""
        inner_cells = [] if self._dialect == "notebook" else [*_CELL_OPENING.finditer(block.code)]
        if _contains_real_cell(block, inner_cells) or (
            self._is_cell(block) and not block.is_closed
        ):
            message = f"this {'comment' if block.marker == COMMENT else 'fence'} is never closed"
            if block.is_closed and block.marker != COMMENT:
                message += " before a cell; an example of one needs a longer fence with a language"
            raise create_error(message, location)
        if self._inline_comment and self._is_cell(block):
            message = "a comment that contains a cell must start on a line of its own"
            raise create_error(message, self._inline_comment)
        opening = COMMENT + block.code.partition("\n")[0] if block.marker == COMMENT else block.info
        _refuse_unsupported_hiding(opening, location)
        if self.is_hiding or self._is_cell(block):
            return
        name = directive[1].lower() if (directive := _DIRECTIVE.match(block.info)) else ""
        is_executed_elsewhere = name and name not in ("code", "code-block")
        if HIDING_OPTION.search(f"{block.info}\n{block.code if is_executed_elsewhere else ''}") or (
            self._hides_code and name in _EXECUTABLE_LANGUAGES
        ):
            message = "this block is not a cell that tfguide runs, so no option can hide it"
            raise create_error(f"{message}; delete it, or make it one", location)
        if name == "code-cell" or (is_executed_elsewhere and inner_cells):
            message = "a cell cannot run within a directive, a list or HTML; move it out"
            raise create_error(message, location)
        if name:
            self._add_notice(f"`{{{name}}}` is not supported, and is shown as code", location)

    def _is_cell(self, block: Fence) -> bool:
        return block.is_cell and self._dialect == "page"

    def _add_notice(self, message: str, location: SourceLocation) -> None:
        self.notices.append(Diagnostic(location, message))


def _contains_real_cell(block: Fence, inner_cells: list[re.Match[str]]) -> bool:
    """Such a block would publish the cell as its own text. An example of a cell is within a longer
    fence than its own, or in tildes, with a language if the cell hides anything."""
    if not block.is_closed:
        has_hidden_block = block.marker != COMMENT and re.search(_CONDITIONAL, block.code)
        return bool(inner_cells or has_hidden_block)
    if not inner_cells:
        return False
    if block.marker == COMMENT:
        ends_in_cell = inner_cells[-1][1] not in block.code[inner_cells[-1].end() :]
        return ends_in_cell or COMMENT in block.code  # whose `-->` is another comment's
    is_hiding = not block.info and block.marker[0] == "~" and HIDING_OPTION.search(block.code)
    return bool(is_hiding) or any(block.marker in opening[1] for opening in inner_cells)


def _refuse_unsupported_hiding(text: str, location: SourceLocation) -> None:
    is_quarto = location.path.endswith(".qmd")
    if _UNSUPPORTED_HIDING.search(text) or (is_quarto and _QUARTO_HIDING.search(text)):
        message = "this syntax is not supported, and could hide content"
        raise create_error(
            f"{message}; to hide text, use a `::: {{.content-hidden}}` block", location
        )
