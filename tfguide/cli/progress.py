"""A transient terminal display of each running lesson, its current cell and its elapsed time."""

import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import TYPE_CHECKING, Any, TextIO, cast

from tfguide.build.builder import Builder
from tfguide.model.snippet import Cell
from tfguide.project.course import Course
from tfguide.project.parsers import read_snippet
from tfguide.util.errors import CourseError

if TYPE_CHECKING:
    from rich.live import Live

_REFRESH_SECONDS = 0.1


@contextmanager
def show_progress(builder: Builder) -> Iterator[None]:
    """Display the jobs of `builder` below all other output, if stdout is a terminal."""
    if not sys.stdout.isatty():
        yield
        return
    display, finished = _LiveDisplay(sys.stdout), threading.Event()
    thread = threading.Thread(target=_poll_jobs, args=(builder, display, finished), daemon=True)
    with (
        redirect_stdout(cast(TextIO, _StreamProxy(sys.stdout, display))),
        redirect_stderr(cast(TextIO, _StreamProxy(sys.stderr, display))),
    ):
        try:
            thread.start()
            yield
        finally:
            finished.set()
            thread.join()


class _LiveDisplay:
    """rich's own redirection would rewrap lines, send stderr to stdout, and race with a refresh.
    Here a write erases the display, and the next `draw_lines` restores it."""

    def __init__(self, terminal: TextIO) -> None:
        self._terminal = terminal
        self._live: Live | None = None
        self._has_partial_line = False
        self._lock = threading.RLock()

    def write_above(self, stream: TextIO, text: str) -> None:
        with self._lock:
            self.erase_lines()
            print(text, end="", file=stream, flush=True)
            self._has_partial_line = not text.endswith("\n")

    def draw_lines(self, lines: Sequence[str]) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        with self._lock:
            live = self._live or Live(
                console=Console(file=self._terminal),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            if self._has_partial_line or not live.console.is_interactive:
                return
            encoding = live.console.encoding
            rows = [Text(it.encode(encoding, "backslashreplace").decode(encoding)) for it in lines]
            for row in rows:
                row.truncate(live.console.width - len("^C"), overflow="crop")  # its echo would wrap
            self._live = live
            live.start()
            live.update(Text("\n").join(rows[: live.console.height - 1]), refresh=True)

    def erase_lines(self) -> None:
        with self._lock:
            live, self._live = self._live, None
            if live:
                live.stop()


class _StreamProxy:
    def __init__(self, stream: TextIO, display: _LiveDisplay) -> None:
        self._stream, self._display = stream, display

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        if text:
            self._display.write_above(self._stream, text)
        return len(text)


def _poll_jobs(builder: Builder, display: _LiveDisplay, finished: threading.Event) -> None:
    runs: dict[str, tuple[float, Sequence[Cell]]] = {}  # the start time and cells of each
    try:
        while not finished.wait(_REFRESH_SECONDS):
            jobs, now = builder.get_running_cells(), time.monotonic()
            indices = {name: index for name, index in jobs.items() if index is not None}
            runs = {
                name: runs.get(name) or (now, _read_cells(builder.scanner.course, name))
                for name in indices
            }
            lines = [
                f"{now - start_time:4.0f} s  {name}  {_describe_cell(cells, indices[name])}"
                for name, (start_time, cells) in runs.items()
            ]
            if waiting_count := len(jobs) - len(runs):
                lines.append(f"{waiting_count:4} waiting")
            if lines:
                display.draw_lines(lines)
            else:
                display.erase_lines()
    finally:
        display.erase_lines()


def _read_cells(course: Course, name: str) -> Sequence[Cell]:
    with suppress(CourseError, OSError, KeyError):  # edited or deleted since its run started
        return read_snippet(course, name, course.find_snippets()[name]).cells
    return ()


def _describe_cell(cells: Sequence[Cell], index: int) -> str:
    if index >= len(cells):
        return f"cell {index + 1}"
    label = f": {cells[index].name}" if cells[index].name else ""
    return f"cell {index + 1} of {len(cells)}{label}"
