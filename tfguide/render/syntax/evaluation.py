"""Evaluate directives and formulas in document order, which determines each inline value."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from posixpath import dirname, relpath
from urllib.parse import quote

from tfguide.model.snippet import Caption
from tfguide.render import blocks
from tfguide.render.context import DirectiveError, Lesson, SnippetFailedError
from tfguide.render.directives import BRACES, REFERENCE, BlockDirective, InlineValue, PartDirective
from tfguide.render.exercises import render_exercise
from tfguide.render.latex import Formula, typeset
from tfguide.render.numbering import get_numbering
from tfguide.render.outputs import escape
from tfguide.render.page import Page
from tfguide.render.syntax.cursor import CellCursor, ShownBlock
from tfguide.render.syntax.fences import highlight_fence
from tfguide.render.syntax.placeholders import Placeholder, Placeholders
from tfguide.render.values import format_inline_value
from tfguide.util.errors import Diagnostic

_CAPTION_SYNTAX = re.compile(rf"`[^`]*+`|(?P<reference>{REFERENCE})|(?P<braces>{BRACES})")
_DRAFT_VALUE = '<span class="tfg-draft-value" title="Draft">{}</span>'


class Evaluator:
    def __init__(
        self,
        page: Page,
        placeholders: Placeholders,
        format_value: Callable[[Lesson, InlineValue, int | None], str] = format_inline_value,
    ) -> None:
        self.current_start = 0
        """The offset of the placeholder that is being evaluated."""
        self.value_starts: set[int] = set()
        """The offsets of those that contain an inline value."""
        self._format_inline_value = format_value
        self.shown_blocks: dict[int, ShownBlock] = {}
        """Keyed by the placeholder's `start` offset."""
        self.part_indices: set[int] = set()
        self.has_errors = False
        self.page, self.placeholders = page, placeholders
        self._cursor = CellCursor(page)
        self._formulas: list[tuple[Placeholder, Formula]] = []

    def evaluate_placeholders(self, placeholders: list[Placeholder]) -> None:
        for placeholder in placeholders:
            self.current_start = placeholder.start
            with self._report_errors(placeholder, placeholder.source, placeholder.start):
                if placeholder.is_maths:
                    self._evaluate_maths(placeholder)
                elif placeholder.is_reference:
                    self._evaluate_reference(placeholder)
                else:
                    self._evaluate_directive(placeholder)
        results = typeset([formula for _, formula in self._formulas], self.page.context.macros)
        for (placeholder, _), result in zip(self._formulas, results, strict=True):
            with self._report_errors(placeholder, placeholder.source, placeholder.start):
                if result.diagnostic:
                    raise DirectiveError(result.diagnostic)
                delimiter = "$$" if placeholder.is_display else "$"
                placeholder.html = result.html
                placeholder.markdown = result.latex and f"{delimiter}{result.latex}{delimiter}"

    def _evaluate_directive(self, placeholder: Placeholder) -> None:
        in_maths, in_prose = placeholder.container == "arithmatex", placeholder.container == "prose"
        directive = self.page.directive_parser.parse(placeholder.source, in_maths)
        if directive is None:
            placeholder.markdown = placeholder.source
        elif isinstance(directive, InlineValue):
            text = self._format_value(directive)
            if in_maths:
                text = _format_latex_group(text)
            placeholder.html = escape(text)
            is_draft = self.page.get_lesson(directive.snippet).draft
            if in_prose and is_draft and not self.page.context.is_interactive:
                placeholder.html = _DRAFT_VALUE.format(placeholder.html)
            placeholder.markdown = escape_markdown(text) if in_prose else text
        elif placeholder.is_alone and in_prose:
            if isinstance(directive, PartDirective):
                self.part_indices.add(directive.part_index)
            self.shown_blocks[placeholder.start] = shown = self._cursor.advance_past(directive)
            placeholder.html = self._render_block(shown, directive) or blocks.EMPTY_HTML
        elif not isinstance(directive, PartDirective):
            raise DirectiveError(f"{placeholder.source} must be on its own line")

    def _evaluate_reference(self, placeholder: Placeholder) -> None:
        page, numbering = self.page, get_numbering(self.page.context)
        title, path, label = numbering.resolve_reference(placeholder.source, page)
        placeholder.html = placeholder.markdown = title
        if placeholder.container == "prose":
            file = "" if path == page.path else quote(relpath(f"/{path}", f"/{dirname(page.path)}"))
            target = f"{file}#{quote(label)}"
            placeholder.html = f'<a href="{page.get_relative_url(target)}">{title}</a>'
            if url := page.links.get_absolute_url(page.path, target):
                placeholder.markdown = f"[{title}]({url})"

    def _resolve_caption(self, lesson: Lesson, index: int) -> Caption | None:
        """Return the caption of cell `index`, with its inline values and references as text."""
        cell = lesson.snippet.cells[index]

        def substitute_match(match: re.Match[str], format_value: Callable[[str], str]) -> str:
            if match["reference"]:
                numbering = get_numbering(self.page.context)
                return numbering.resolve_reference(match[0], self.page)[0]
            directive = match["braces"] and self.page.directive_parser.parse(match[0])
            if not isinstance(directive, InlineValue):
                return match[0]
            return format_value(self._format_value(directive))

        def resolve_texts(texts: Sequence[str], format_value: Callable[[str], str]) -> list[str]:
            substitute = partial(substitute_match, format_value=format_value)
            return [_CAPTION_SYNTAX.sub(substitute, text) for text in texts]

        if not (cell.caption and cell.shows_output):
            return None
        try:
            return cell.caption._replace(
                texts=resolve_texts(cell.caption.texts, escape_markdown),
                alt_texts=resolve_texts(cell.caption.alt_texts, str),
            )
        except DirectiveError as error:
            self.page.context.diagnostics.append(
                Diagnostic(cell.location, f"in its caption: {error}")
            )
            return None

    def _render_cell(self, lesson: Lesson, index: int, with_code: bool) -> str:
        self._cursor.last_cell[lesson] = index  # a caption's values are those after its own cell
        if caption := self._resolve_caption(lesson, index):
            key = lesson.snippet.name, index
            target = caption.label and get_numbering(self.page.context).targets.get(key)
            is_repeated = key in self.page.captions  # only the first showing has the anchor
            caption = caption._replace(title=target.title if target else "")
            self.page.captions[key] = caption
            caption = caption._replace(label=None) if is_repeated else caption
        highlight = partial(highlight_fence, self.placeholders.md)
        return blocks.render_cell(self.page, lesson, index, with_code, caption, highlight)

    def _evaluate_maths(self, placeholder: Placeholder) -> None:
        def substitute_value(braces: re.Match[str]) -> str:
            start = self.placeholders.page_source.find(braces[0], placeholder.start)
            with self._report_errors(placeholder, braces[0], start):
                directive = self.page.directive_parser.parse(braces[0], in_maths=True)
                if not isinstance(directive, InlineValue):
                    return braces[0]
                text = self._format_value(directive)
                return _format_latex_group(text) if placeholder.container == "prose" else text
            return "{}"  # the error is reported, and the rest of the formula may be valid

        if placeholder.container == "prose":
            latex = re.sub(BRACES, substitute_value, placeholder.latex)
            self._formulas.append((placeholder, Formula(latex, placeholder.is_display)))
        else:  # an attribute cannot hold MathML
            placeholder.markdown = re.sub(BRACES, substitute_value, placeholder.source)
            placeholder.html = escape(placeholder.markdown)

    def _format_value(self, directive: InlineValue) -> str:
        lesson = self.page.get_lesson(directive.snippet)
        self.value_starts.add(self.current_start)
        try:
            return self._format_inline_value(lesson, directive, self._cursor.last_cell.get(lesson))
        except DirectiveError:
            if lesson.draft:  # the clean run may still record the value
                return "…"
            raise

    def _render_block(self, shown: ShownBlock, directive: BlockDirective | PartDirective) -> str:
        if shown.sheet:
            return render_exercise(self.page, shown.sheet)
        if shown.lesson is None:
            assert isinstance(directive, BlockDirective)
            return blocks.render_lab(self.page, directive.snippet, directive.extra_lessons)
        if shown.kind == "claims":
            return blocks.render_claims(shown.lesson)
        with_code = shown.kind == "cell"
        cells = [self._render_cell(shown.lesson, index, with_code) for index in shown.cells]
        return f"<div>{''.join(cells)}</div>" if len(cells) > 1 else "".join(cells)

    @contextmanager
    def _report_errors(self, placeholder: Placeholder, source: str, start: int) -> Iterator[None]:
        try:
            yield
        except (DirectiveError, SnippetFailedError) as error:
            if isinstance(error, DirectiveError):
                occurrence = self.placeholders.count_before(source, start)
                self.page.report_error(str(error), source, occurrence)
            self.has_errors = True
            source = "This cell has no result." if source.startswith("{{ cell #") else source
            placeholder.html = f'<mark class="tfg-error">{escape(source)}</mark>'


def escape_markdown(text: str) -> str:
    """Escape `text` so that none of it is parsed as Markdown, HTML or maths."""
    if re.fullmatch(r"[-+\w.,% ()\[\]]*", text) and not re.search(r"_|]\(", text):
        return text
    escaped = escape(" ".join(text.split())).replace("&#x27;", "'").replace("&quot;", '"')
    escaped = re.sub(r"[\\`*_~|]|(?<=])\(|^[-+#]", lambda match: f"&#{ord(match[0])};", escaped)
    return escaped.replace("$", "<span>$</span>")


def _format_latex_group(text: str) -> str:
    """Format `text` as a single LaTeX group, with special characters escaped."""
    if re.fullmatch(r"[-+]?[\d.]+", text):
        return f"{{{text}}}"
    parts = [re.sub(r"[{}_%$&#]", r"\\\g<0>", part) for part in text.split("\\")]
    return r"\text{" + r"\textbackslash{}".join(parts) + "}"
