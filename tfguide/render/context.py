"""The state that a site's pages share: lessons, their records, generated files and diagnostics."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from tfguide.build.status import CourseStatus, SnippetStatus
from tfguide.execution.text import remove_colours
from tfguide.exercises.discovery import Exercise, find_exercises
from tfguide.model.draft import Draft
from tfguide.model.outputs import Output, display_data
from tfguide.model.record import Record
from tfguide.model.snippet import Snippet
from tfguide.project.course import Course, normalize_name
from tfguide.project.parsers import read_snippet
from tfguide.project.parsers.prose import ProseFilter
from tfguide.render.latex import find_macro_error
from tfguide.util.errors import CourseError, Diagnostic, SourceLocation, describe_unknown
from tfguide.util.git import GitFiles

MACROS_FILE = "macros.tex"

_FRAME_SOURCE = re.compile(
    r'(?m)^([ |]++File "[^"\n]*+", line \d.*+\n)(?:(?![ |]*+File ")(?: *+\|)? {4}.*+\n)++'
)


class DirectiveError(Exception):
    """A directive is malformed, or refers to something that does not exist."""


class SnippetFailedError(Exception):
    """A directive refers to a failed snippet, whose own error is already reported."""


@dataclass(eq=False)
class Lesson:
    snippet: Snippet
    record: Record | None
    """None if the lesson is published without being run."""
    draft: Draft | None = None
    """Set in a preview until the clean run ends. `record` is then the draft's record."""

    @property
    def checked(self) -> Record:
        if self.record is None:
            raise DirectiveError(f"{self.snippet.path} is not run, so it has no values or claims")
        return self.record

    @property
    def notices(self) -> list[Diagnostic]:
        return [*self.snippet.notices, *(it for cell in self.snippet.cells for it in cell.notices)]

    def get_cell_index(self, name: str) -> int:
        names = [cell.name for cell in self.snippet.cells]
        if name not in names:
            names = [cell.alias or cell.name for cell in self.snippet.cells]
        if name not in names:
            message = describe_unknown("cell", name, filter(None, names), self.snippet.name)
            raise DirectiveError(message)
        if names.count(name) > 1:
            raise DirectiveError(f"{self.snippet.name} has several cells named '{name}'")
        return names.index(name)

    def get_public_outputs(self, index: int) -> list[Output]:
        """Return the publishable outputs of cell `index`: its saved outputs if it was not run."""
        cell = self.snippet.cells[index]
        if not cell.shows_output:
            return []
        if self.record is None or cell.is_skipped:
            outputs = list(cell.saved_outputs)
        else:
            outputs = self.record.cells[index]["outputs"]
        if self.snippet.has_removed_code:
            outputs = list(map(remove_frame_source, outputs))
        if "output-asis" in cell.tags:
            outputs = list(_convert_printed_markdown(outputs))
        return [_remove_hidden_blocks(output, cell.location) for output in outputs]

    def get_public_record(self) -> Record:
        """Return the record without the claims in removed code, which may reveal a solution."""
        cells, locations = self.snippet.cells, self.snippet.claims
        redacted = [cell for cell in cells if "remove-cell" in cell.tags or cell.redacted_lines]
        public_claims = [
            claim
            for claim in self.checked.claims
            if not any(cell.hides_location(locations[claim.statement]) for cell in redacted)
        ]
        return replace(self.checked, claims=public_claims)


@dataclass(eq=False)
class SiteContext:
    course: Course
    paths: dict[str, str]
    """The source path of every lesson, by name."""
    lessons: dict[str, Lesson]
    """The lessons that have not failed, by name."""
    notebooks: frozenset[str] = frozenset()
    """The paths of notebook pages, relative to the docs directory."""
    converted: frozenset[str] = frozenset()
    """`notebooks`, and the other pages that a site builder would not recognise as Markdown."""
    excluded: set[str] = field(default_factory=set)
    """Unpublished files in the docs directory, such as a notebook's paired formats."""
    records: list[Record] = field(default_factory=list)
    """The last record of every lesson, even of one that has failed since."""
    urls: dict[str, str] = field(default_factory=dict)
    """The site builder's URL for each docs file, if known. A plugin may move a page."""
    macros: str = ""
    published: frozenset[str] = frozenset()
    """The course files that the site builder copies into the site unchanged."""
    files: dict[str, bytes] = field(default_factory=dict)
    """The generated files that pages refer to, by path within the site."""
    diagnostics: list[Diagnostic] = field(default_factory=list)
    notices: list[Diagnostic] = field(default_factory=list)
    """Diagnostics that do not fail the build."""
    lessons_by_page: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The names of the lessons that each page uses, by page path."""
    on_evaluated: Callable[[Any], None] | None = None
    """Set by `learn`. It gets each page's `Evaluator`, before the placeholders are replaced."""

    @property
    def is_interactive(self) -> bool:
        return self.on_evaluated is not None

    @cached_property
    def aliases(self) -> dict[str, list[str]]:
        """The matching lesson names for each alias: a name, a path or a file stem."""
        aliases = defaultdict(list)
        for name, path in self.paths.items():
            for alias in {name, normalize_name(path), normalize_name(PurePosixPath(path).stem)}:
                aliases[alias].append(name)
        return dict(aliases)

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        return find_exercises(self.course)

    @cached_property
    def git_files(self) -> GitFiles:
        return GitFiles(str(self.course.root), reads_ignore_files=True)

    def is_output(self, path: str) -> bool:
        return any(path in record.outputs for record in self.records)

    def read_page(self, path: str) -> str:
        """Return the Markdown of the page at `path`. A notebook's comes from its cells instead."""
        file = self.course.root / self.get_source_path(path)
        return "" if path in self.notebooks else file.read_text("utf-8-sig", "replace")

    def get_source_path(self, page: str) -> str:
        return f"{self.course.docs.directory}/{page}"

    def get_lesson_name(self, page: str) -> str | None:
        """Return the name of the lesson whose source file is `page`, if any."""
        return next(iter(self.aliases.get(normalize_name(self.get_source_path(page)), ())), None)

    def resolve_lesson(self, alias: str, page: str | None = None) -> Lesson:
        """Resolve `alias`. If it is ambiguous, prefer the lesson in `page`, then an exact name."""
        names = self.aliases.get(alias := normalize_name(alias))
        if not names:
            stems = [PurePosixPath(path).stem for path in self.paths.values()]
            raise DirectiveError(describe_unknown("snippet", alias, stems))
        page_lesson = self.get_lesson_name(page) if page else None
        if page_lesson and page_lesson in names:
            names = [page_lesson]
        elif alias in names:
            names = [alias]
        if len(names) > 1:
            raise DirectiveError(f"'{alias}' could be {' or '.join(names)}; use its path")
        if page:
            self.lessons_by_page[page].add(names[0])
        if names[0] not in self.lessons:
            raise SnippetFailedError
        return self.lessons[names[0]]

    def list_drafts(self, page: str) -> set[str]:
        names = self.lessons_by_page[page]
        return {name for name in names if name in self.lessons and self.lessons[name].draft}


def remove_frame_source(output: Output) -> Output:
    """A printed traceback includes each frame's source line, which may be removed code."""
    text, count = _FRAME_SOURCE.subn(r"\1", remove_colours(output.get("text", "")))
    return output | {"text": text} if count else output


def _convert_printed_markdown(outputs: list[Output]) -> Iterator[Output]:
    """Standard error comes first, so that a warning cannot split a table or a hidden block."""
    for _, group in groupby(outputs, lambda output: "text" in output):
        adjacent = list(group)
        yield from (it for it in adjacent if it.get("name") != "stdout")
        if text := "".join(it["text"] for it in adjacent if it.get("name") == "stdout"):
            yield display_data({"text/markdown": remove_colours(text)}, {})


def _remove_hidden_blocks(output: Output, location: SourceLocation) -> Output:
    if ":::" not in (text := output.get("data", {}).get("text/markdown", "")):
        return output
    prose_filter = ProseFilter("notebook")
    try:
        text = prose_filter.filter_text(text, location)
        prose_filter.check_closed()
    except CourseError as error:
        raise DirectiveError(f"output of {location}: {error.diagnostics[0].message}") from None
    return output | {"data": output["data"] | {"text/markdown": text}}


def create_lesson(status: SnippetStatus, draft: Draft | None) -> Lesson | None:
    """Return None if the lesson has failed, or has never run."""
    if status.snippet and draft:
        return Lesson(status.snippet, draft.record, draft)
    if status.snippet and status.entry and not status.diagnostics:
        return Lesson(status.snippet, status.entry.citable_record)
    return None


def create_site_context(status: CourseStatus, drafts: Mapping[str, Draft] = {}) -> SiteContext:
    course = status.course
    lessons = {name: create_lesson(it, drafts.get(name)) for name, it in status.snippets.items()}
    documents = course.find_documents()
    docs_prefix = f"{course.docs.directory}/"
    notebooks = [path for path, document in documents.lessons.items() if document.is_notebook]
    context = SiteContext(
        course,
        status.get_paths(),
        {name: lesson for name, lesson in lessons.items() if lesson},
        frozenset(path.removeprefix(docs_prefix) for path in notebooks),
        frozenset(path.removeprefix(docs_prefix) for path in documents.converted_pages),
        {
            path.removeprefix(docs_prefix)
            for path in (*documents.paired_files, *documents.unpublished)
        },
        [entry.record for entry in status.get_entries().values()],
    )
    for path in documents.lessons.keys() - context.paths.values():
        _add_unexecuted_lesson(context, path, documents.lessons[path].is_run)
    for path, reason in documents.unpublished.items():
        context.notices.append(Diagnostic(SourceLocation(path), f"not published: {reason}"))
    context.notices += (it for lesson in context.lessons.values() for it in lesson.notices)
    for path in documents.converted_pages:
        md_path = PurePosixPath(path).with_suffix(".md")
        if str(md_path) not in (path, *documents.paired_files) and (course.root / md_path).exists():
            message = f"{md_path.name} has the same URL; rename one of the files"
            context.diagnostics.append(Diagnostic(SourceLocation(path), message))
    _read_macros(context)
    context.diagnostics.sort(key=str)
    return context


def _add_unexecuted_lesson(context: SiteContext, path: str, should_have_run: bool) -> None:
    name = normalize_name(path)
    context.paths[name] = path
    if should_have_run:
        message = "this lesson was added during the build; build again"
        context.diagnostics.append(Diagnostic(SourceLocation(path), message))
        return
    try:
        context.lessons[name] = Lesson(read_snippet(context.course, name, path), None)
    except CourseError as error:
        context.diagnostics += error.diagnostics


def _read_macros(context: SiteContext) -> None:
    path = context.get_source_path(MACROS_FILE)
    if (file := context.course.root / path).is_file():
        macros = file.read_text("utf-8-sig", "replace")
        if error := find_macro_error(macros):
            line_number, message = error
            context.diagnostics.append(Diagnostic(SourceLocation(path, line_number), message))
        else:
            context.macros = macros
