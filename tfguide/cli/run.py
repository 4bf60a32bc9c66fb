"""`tfguide run`: run one lesson and stream its output, without updating any record."""

import ast
from collections.abc import Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import NoReturn

from tfguide.build.builder import Builder
from tfguide.build.plan import BuildRequest, RunRequest
from tfguide.cli import display
from tfguide.execution.text import clean_output
from tfguide.model.messages import CellStarted, Event, Printed, PrintedToStderr, Shown
from tfguide.model.outputs import Output
from tfguide.model.snippet import Cell, Snippet
from tfguide.project.course import Course
from tfguide.project.imports import read_imports
from tfguide.project.parsers import read_snippet
from tfguide.util.errors import CourseError, SourceLocation, create_error, describe_unknown
from tfguide.util.terminal import BOLD, print_line, print_warning


def list_lessons(course: Course) -> int:
    print_line("Run a lesson with `tfguide run NAME [--set PARAMETER=VALUE]`.\n")
    for name, path in course.find_snippets().items():
        snippet = read_snippet(course, name, path)
        print_line(Path(path).stem, BOLD)
        if summary := snippet.trees and ast.get_docstring(snippet.trees[0][1]):
            print_line(f"  {summary.splitlines()[0]}")
        if snippet.parameters:
            print_line(f"  parameters: {', '.join(snippet.parameters)}")
    return 0


def run_lesson(course: Course, name: str, overrides: Sequence[str], watch: bool) -> int:
    [(name, path)] = course.select_snippets([name]).items()
    with Builder(course, print_warning) as builder:
        if watch:
            _watch_lesson(builder, name, path, overrides)
        return _run_once(builder, read_snippet(course, name, path), overrides, opens_browser=True)


def _watch_lesson(builder: Builder, name: str, path: str, overrides: Sequence[str]) -> NoReturn:
    from tfguide.cli.file_watcher import FileWatcher

    course = builder.scanner.course
    watcher = FileWatcher(course.root, [path])
    is_first = True
    while True:
        try:
            snippet = read_snippet(course, name, path)
            code_paths = [path, *read_imports(course.root, snippet).helpers]
            with watcher.cancel_on_change(code_paths, builder.cancel):
                _run_once(builder, snippet, overrides, opens_browser=is_first)
        except CancelledError:
            pass  # a save cancelled the run
        except CourseError as error:
            if not watcher.has_changes([path]):
                print_warning(str(error))
        print_line(f"\nWaiting for you to save {path}. Ctrl-C stops.")
        watcher.wait_for_changes()
        print_line(f"\n=== {path}", BOLD)
        is_first = False


def _run_once(
    builder: Builder, snippet: Snippet, overrides: Sequence[str], opens_browser: bool
) -> int:
    parameters = dict(_parse_override(snippet, override) for override in overrides)
    reporter = ConsoleReporter(snippet.cells)
    run = RunRequest(snippet, parameters)
    request = BuildRequest((), runs=[run], updates_records=False, observer=reporter.handle_event)
    status = builder.submit(request).result().results[run.key]
    if not (result := status.run):
        raise CourseError(*status.diagnostics)
    reporter.flush()
    display.show_figures(Path(snippet.path).stem, reporter.figures, opens_browser)
    if result.failure:
        raise CourseError(result.failure)
    display.show_claims(result.record.claims)
    failed = [claim.statement for claim in result.record.claims if not claim.holds]
    if failed and not parameters:
        raise CourseError(*result.get_diagnostics())
    if failed:
        print_line(f"\nThese claims fail with {', '.join(overrides)}:", BOLD)
    for statement in failed:
        print_line(f"  {snippet.claims[statement]}: {statement}")
    return int(bool(failed))


def _parse_override(snippet: Snippet, override: str) -> tuple[str, str]:
    """Parse `PARAMETER=VALUE` into the parameter's name and the source code of its value."""
    name, equals, text = (part.strip() for part in override.partition("="))
    if name not in snippet.parameters:
        message = describe_unknown("parameter", name, snippet.parameters)
        raise create_error(message, SourceLocation(snippet.path))
    default = snippet.parameters[name]
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        value = text
    if isinstance(default, str) and not isinstance(value, str):
        value = text
    if type(default) is float and type(value) is int:
        text = f"{value}.0"
    types = {type(default), type(value)}
    is_compatible = default is None or len(types) == 1 or types in ({int, float}, {list, tuple})
    if not (equals and is_compatible):
        message = f"{name} needs a value of its default's type, as in {name}={default!r}"
        raise create_error(f"--set {override}: {message}")
    return name, repr(value) if isinstance(value, str) else text


class ConsoleReporter:
    """Prints each cell's output as it arrives, under the cell's name."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.figures: list[Output] = []
        self._cells = cells
        self._cell_index, self._heading_index = 0, -1
        self._buffer = bytearray()

    @property
    def has_printed(self) -> bool:
        return self._heading_index >= 0

    def handle_event(self, event: Event) -> None:
        if isinstance(event, PrintedToStderr):
            event = Printed(event.text.encode())
        if isinstance(event, Printed):
            self._buffer += event.text
            if b"\n" in event.text:
                self.flush(self._buffer.rindex(b"\n") + 1)
        elif isinstance(event, CellStarted):
            self.flush()
            self._cell_index = event.cell
        elif isinstance(event, Shown):
            self.flush()
            self._print_text(display.format_output(event.output, self.figures))

    def flush(self, end: int | None = None) -> None:
        self._print_text(clean_output(bytes(self._buffer[:end])))
        del self._buffer[:end]

    def _print_text(self, text: str) -> None:
        if not text:
            return
        if self._heading_index != self._cell_index:
            self._heading_index = self._cell_index
            cell = self._cells[self._cell_index]
            print_line(f"\n# %% {cell.name or cell.location}", BOLD)
        print_line(text.removesuffix("\n"))
