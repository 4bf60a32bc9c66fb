"""The page being converted: its Markdown source, and the locations of its errors."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import quote

from tfguide.model.snippet import Caption, Prose
from tfguide.project.documents import matches_globs
from tfguide.project.fences import FRONT_MATTER, find_fences, mark_cells
from tfguide.project.parsers.prose import ProseFilter
from tfguide.render.context import Lesson, SiteContext
from tfguide.render.directives import BRACES, LABEL, DirectiveParser, PartDirective, is_directive
from tfguide.render.links import UrlResolver
from tfguide.util.errors import CourseError, Diagnostic, SourceLocation

MASKED_BRACE, MASKED_AT = "\ufdd2", "\ufdd6"

# Unicode reserves these for a program's internal use, and the conversion uses them as markers.
_NONCHARACTERS = re.compile("[\ufdd0-\ufdef]")


@dataclass
class Page:
    path: str
    """Relative to the docs directory."""
    context: SiteContext
    links: UrlResolver
    uses_arithmatex: bool = False
    """Whether pymdownx.arithmatex renders the page's maths instead of tfguide."""
    has_macros: bool = False
    """Whether mkdocs-macros processes the page before tfguide does."""
    has_bibtex: bool = False
    """Whether mkdocs-bibtex does, which would take `@fig-loss` for a citation."""
    has_includes: bool = False
    captions: dict[tuple[str, int], Caption] = field(default_factory=dict)
    """The captions as shown, by the lesson's name and the cell's index."""
    part_indices: set[int] = field(default_factory=set)
    """The indices of the lesson parts that `prepare_markdown` has inserted as directives."""
    fence_infos: dict[int, str] = field(default_factory=dict)
    """The language and options of each cell that is a plain `python` fence, by cell index."""
    _location_cache: dict[str, list[SourceLocation]] = field(default_factory=dict)

    @property
    def is_notebook(self) -> bool:
        return self.path in self.context.notebooks

    @property
    def lesson(self) -> Lesson | None:
        """The lesson whose source file is this page."""
        return self.context.lessons.get(self.context.get_lesson_name(self.path) or "")

    @property
    def is_executed(self) -> bool:
        """Whether the setting `execute` makes cells of its plain `python` fences."""
        path = self.context.get_source_path(self.path)
        return not self.is_notebook and matches_globs(path, self.context.course.execute)

    @cached_property
    def directive_parser(self) -> DirectiveParser:
        variables = self.lesson.record.values if self.lesson and self.lesson.record else ()
        return DirectiveParser(self.context.aliases, PurePosixPath(self.path).stem, variables)

    def get_lesson(self, alias: str) -> Lesson:
        return self.context.resolve_lesson(alias, self.path)

    def get_relative_url(self, target: str) -> str:
        return self.links.get_relative_url(self.path, target)

    def prepare_markdown(self, source: str) -> str:
        """Return `source` without its hidden text, and with a directive in place of each cell. For
        a notebook, `source` is ignored and the text comes from the cells."""
        lesson = self.lesson
        if self.is_notebook and lesson:
            text = "\n\n".join(_iterate_notebook_markdown(lesson))
            self.part_indices = set(range(len(lesson.snippet.parts)))
        elif self.is_notebook:
            text = "This notebook failed."
        else:
            text = self._filter_page(_NONCHARACTERS.sub("", source))
            self._check_front_matter()
        self.has_includes = "8<-" in text
        has_claims = lesson and lesson.record and lesson.get_public_record().claims
        if lesson and has_claims and not re.search(r"\{\{\s*claims\s", text):
            text += f"\n\n## Checked claims\n\n{PartDirective(len(lesson.snippet.parts))}\n"
        if self.has_bibtex:
            text = re.sub(f"(?i)@(?={LABEL})", MASKED_AT, text)
        return self._mask_braces(text) if self.has_macros else text

    def _filter_page(self, source: str) -> str:
        """`source` may lack the file's front matter, so line numbers are counted from the end."""
        line_count = next((text.count("\n") for _, text in self._prose_parts), 0)
        first_line = max(line_count - source.count("\n"), 0) + 1
        if self.is_executed and self.context.get_lesson_name(self.path):
            cells = [it for it in find_fences(source) if it.is_cell or it.is_plain_python]
            self.fence_infos = {i: it.info for i, it in enumerate(cells) if not it.is_cell}
            source = mark_cells(source)
        prose_filter = ProseFilter("page")
        try:
            start = SourceLocation(self.context.get_source_path(self.path), first_line)
            lines = prose_filter.filter_text(source, start).split("\n")
            prose_filter.check_closed()
        except CourseError as error:
            self.context.diagnostics += error.diagnostics
            return "This page failed."
        self.context.notices += prose_filter.notices
        fences = find_fences(source) if self.context.get_lesson_name(self.path) else ()
        cells = [fence for fence in fences if fence.is_cell]
        for index, fence in reversed(list(enumerate(cells))):
            if lines[fence.lines.start]:
                directive_line = f"{fence.margin}{PartDirective(index)}"
                lines[fence.lines.start : fence.lines.stop] = [directive_line]
                self.part_indices.add(index)
        return "\n".join(lines)

    def _check_front_matter(self) -> None:
        for _, text in self._prose_parts:
            front_matter = FRONT_MATTER.match(text)
            for braces in re.findall(BRACES, front_matter[1] if front_matter else ""):
                if is_directive(braces, self.context.aliases):
                    self.report_error(f"{braces} cannot be in front matter", braces)

    def _mask_braces(self, markdown: str) -> str:
        """Mask the braces that mkdocs-macros must not interpret."""

        def mask_match(braces: re.Match[str]) -> str:
            is_comment = re.match(
                r"\{#(?:\d|fig-|tbl-)", braces[0]
            )  # to Jinja; else LaTeX or a label
            needs_mask = is_comment or is_directive(braces[0], self.context.aliases)
            return braces[0].replace("{", MASKED_BRACE) if needs_mask else braces[0]

        if self.is_notebook:
            return markdown.replace("{", MASKED_BRACE)
        return re.sub(BRACES, mask_match, markdown)

    def report_error(self, message: str, text: str, occurrence: int = 0) -> None:
        self.context.diagnostics.append(Diagnostic(self.find_location(text, occurrence), message))

    def find_location(self, text: str, occurrence: int = 0) -> SourceLocation:
        """Search the file for `text`, skipping `occurrence` matches. Python-Markdown does not track
        line numbers, and front matter and includes would shift them."""
        first_line = text.strip().partition("\n")[0]
        if first_line not in self._location_cache:
            self._location_cache[first_line] = matches = []
            for location, line in self._prose_lines:
                matches += [location] * line.count(first_line)
        if locations := self._location_cache[first_line]:
            return locations[min(occurrence, len(locations) - 1)]
        return SourceLocation(self.context.get_source_path(self.path))

    @cached_property
    def _prose_lines(self) -> list[tuple[SourceLocation, str]]:
        """The lines of prose in the source file, excluding fenced code."""
        lines = []
        for location, text in self._prose_parts:
            fenced_indices = {line for fence in find_fences(text) for line in fence.lines[1:]}
            for index, line in enumerate(text.split("\n")):
                if index not in fenced_indices:
                    lines.append((location._replace(line=(location.line or 1) + index), line))
        return lines

    @cached_property
    def _prose_parts(self) -> list[tuple[SourceLocation, str]]:
        if self.is_notebook and self.lesson:
            prose_parts = [part for part in self.lesson.snippet.parts if isinstance(part, Prose)]
            return [(part.location, part.text) for part in prose_parts if part.is_shown]
        path = self.context.get_source_path(self.path)
        with suppress(OSError):  # a plugin generated the page
            text = (self.context.course.root / path).read_text("utf-8-sig", "replace")
            return [(SourceLocation(path), text)]
        return []


def _iterate_notebook_markdown(lesson: Lesson) -> Iterator[str]:
    if not lesson.snippet.parts:
        yield "<!---->"  # Python-Markdown would skip an empty document
    for index, part in enumerate(lesson.snippet.parts):
        if isinstance(part, Prose) and part.is_shown:
            if part.tags & {"hide-cell", "hide-input"}:  # the cell's end closes the element
                yield "<details>\n<summary>Show the text</summary>"
            yield _NONCHARACTERS.sub("", _embed_attachments(part))
        yield str(PartDirective(index))


def _embed_attachments(prose: Prose) -> str:
    text = prose.text
    for name in sorted(prose.attachments, key=len, reverse=True):
        for mime_type, content in prose.attachments[name].items():
            data_url = f"data:{mime_type};base64,{''.join(''.join(content).split())}"
            for reference in (name, quote(name)):
                text = text.replace(f"attachment:{reference}", data_url)
    return text
