"""Turn a worker's events into a record, or into the reason that there is none."""

import re
import signal
from collections.abc import Callable, Iterable
from itertools import groupby
from operator import itemgetter

from tfguide.execution.privacy import shorten_paths, shorten_paths_in_output
from tfguide.execution.redaction import redact_variables
from tfguide.execution.text import clean_output, remove_colours
from tfguide.model import messages
from tfguide.model.channel import Receiver
from tfguide.model.claims import ClaimResult, keep_worst_result
from tfguide.model.messages import Event, Exited, Finished, Job, Printed, Shown
from tfguide.model.outputs import Output
from tfguide.model.record import Record
from tfguide.model.run import RunResult
from tfguide.model.snippet import Cell, Snippet
from tfguide.util.errors import Diagnostic, SourceLocation

Observer = Callable[[Event], None]

MAX_PRINTED_BYTES = 16 * 2**20
MAX_EVENT_BYTES = 64 * 2**20
MAX_TOTAL_BYTES = 256 * 2**20
_MAX_QUOTED_LINES = 10


class EventCollector:
    def __init__(
        self,
        snippet: Snippet,
        job: Job,
        observer: Observer | None = None,
        variables: Iterable[str | None] = (),
    ) -> None:
        """`variables` are the environment variables that the worker has already reported."""
        self.snippet = snippet
        self.cell = 0
        """The index of the cell that is running."""
        self.is_done = False
        self.exited: Exited | None = None
        self._record = Record(snippet.path)
        self._record.cells = [
            {"name": c.name, "code": c.code, "outputs": []} for c in snippet.cells
        ]
        self._job, self._observer = job, observer
        self._receiver = Receiver(job.token)
        self._failure: Diagnostic | None = None
        self._finished: Finished | None = None
        self._imported_modules: set[str] = set()
        self._variables = set(variables)
        self._texts: list[tuple[str, bytearray]] = []
        """The name of the stream and the bytes, for each stretch since the last flush."""
        self._text_size = self._total_bytes = 0
        self._claim_results: dict[str, ClaimResult] = {}
        self._displays: dict[str | None, list[Output]] = {}
        self._cell_to_clear: int | None = None

    def get_result(self) -> RunResult:
        run = RunResult(
            self.snippet,
            self._record,
            self._failure,
            self.exited.seconds if self.exited else 0,
            frozenset(self._imported_modules),
            frozenset(self._variables),
            self._finished,
            self._job.is_traced,
        )
        return redact_variables(run)

    def feed(self, chunk: bytes) -> None:
        self._total_bytes += len(chunk)
        for event in self._receiver.feed(chunk):
            self._handle_event(event)
            if self._observer:
                self._observer(event)
        for size, limit, label in (
            (self._text_size, MAX_PRINTED_BYTES, "its printed output"),
            (self._receiver.largest_pending_size, MAX_EVENT_BYTES, "a figure or published value"),
            (self._total_bytes, MAX_TOTAL_BYTES, "all that it shows and publishes"),
        ):
            if size > limit:
                self._texts.clear()
                self.fail(f"{label} is over the limit of {limit >> 20} MB")

    def fail(self, message: str, line: int | None = None) -> None:
        """Fail the run now, without waiting for its process."""
        self._set_failure(message, line)
        self.is_done = True

    def _set_failure(self, message: str, line: int | None) -> None:
        """Keep the first failure. Without a line, it is attributed to the running cell."""
        snippet = self.snippet
        cell = snippet.cells[self.cell] if snippet.cells else None
        location = cell.location if cell else SourceLocation(snippet.path, 1)
        if line and cell and not snippet.is_script:
            location = cell.locate_line(line)
        elif line:
            location = location._replace(line=line)
        elif cell and cell.name:
            message = f"in the cell '{cell.name}': {message}"
        if cell and not snippet.is_script:
            message = _map_cell_lines(snippet, message) + _suggest_error_tag(cell, message)
        self._failure = self._failure or Diagnostic(location, self._decode_text(message.encode()))

    def _handle_event(self, event: Event) -> None:
        match event:
            case Printed(text):
                self._add_text("stdout", text)
            case messages.PrintedToStderr(message):
                self._add_text("stderr", message.encode())
            case messages.CellStarted(cell):
                self._flush_text()
                self.cell = cell
            case Shown():
                self._flush_text()
                self._handle_display(event)
            case messages.Cleared(wait):
                self._flush_text()
                self._cell_to_clear = self.cell
                if not wait:
                    self._add_outputs()
            case messages.Claimed(claim_result):  # from any of the run's processes
                keep_worst_result(self._claim_results, ClaimResult(*claim_result))
            case messages.Published(name, value):
                self._record.data[name] = value
            case messages.Imported(module):
                self._imported_modules.add(module)
            case messages.ReadVariable(variable):
                self._variables.add(variable)
            case messages.Failed(line, message):
                self._set_failure(message, line)
            case Finished():
                self._finished = event
                self._record.values, self._record.device = event.values, event.device
            case Exited():
                self._handle_exit(event)

    def _handle_exit(self, exited: Exited) -> None:
        if exited.error or exited.retry_reason or not self._finished:
            tail = b"".join(text for _, text in self._texts)[-2000:]
            lines = clean_output(tail).splitlines(True)
            last_lines = "".join(lines[-5:]).rstrip()
            notes = "".join(f"\n{text}" for text in (last_lines, exited.log) if text)
            cause = _describe_exit(exited, self._job.timeout)
            self._set_failure(cause + notes.replace("\n", "\n  "), exited.line)
        self._flush_text()
        self._record.claims = [
            self._claim_results.get(statement) or ClaimResult(statement, False, "never reached", "")
            for statement in self.snippet.claims
        ]
        self.is_done, self.exited = True, exited

    def _add_text(self, stream: str, text: bytes) -> None:
        self._text_size += len(text)
        if not self._texts or self._texts[-1][0] != stream:
            self._texts.append((stream, bytearray()))
        self._texts[-1][1].extend(text)

    def _flush_text(self) -> None:
        # A progress bar leaves blank text on standard error, which must not split the output.
        texts = [it for it in self._texts if it[0] == "stdout" or clean_output(it[1]).strip()]
        self._texts.clear()
        for stream, group in groupby(texts if self._record.cells else (), itemgetter(0)):
            if text := self._decode_text(b"".join(text for _, text in group), keeps_colours=True):
                self._add_outputs({"output_type": "stream", "name": stream, "text": text})
                if stream == "stderr" and "fail-stderr" in self.snippet.cells[self.cell].tags:
                    lines = "\n  ".join(text.strip().splitlines()[:_MAX_QUOTED_LINES])
                    self._set_failure(
                        f'wrote to standard error (`stderr` is "fail"): {lines}', None
                    )

    def _decode_text(self, printed: bytes, keeps_colours: bool = False) -> str:
        """Colours are dropped if they split a path that has to be shortened."""
        text = shorten_paths(printed.decode("utf-8", "replace"), self._job)
        if "\x1b" in text:
            plain = remove_colours(text)
            text = text if (shortened := shorten_paths(plain, self._job)) == plain else shortened
        return clean_output(text.encode(), keeps_colours)

    def _handle_display(self, shown: Shown) -> None:
        """In a notebook, a display with an id can be updated from any later cell."""
        output = shorten_paths_in_output(shown.output, self._job)
        if shown.is_update:
            for earlier in self._displays.get(shown.display_id, []):
                earlier.update(output)
            return
        if shown.display_id:
            self._displays.setdefault(shown.display_id, []).append(output)
        self._add_outputs(output)

    def _add_outputs(self, *new: Output) -> None:
        """`clear_output(wait=True)` takes effect only when there is something else to show."""
        outputs = self._record.cells[self.cell]["outputs"]
        if self._cell_to_clear == self.cell:
            outputs.clear()
        self._cell_to_clear = None
        outputs += new


def _map_cell_lines(snippet: Snippet, message: str) -> str:
    """Map the cell-relative lines that a worker reports to locations in the source file."""
    cells = dict(zip(snippet.starts, snippet.cells, strict=True))

    def locate_frame(frame: re.Match[str]) -> str:
        cell = cells.get(int(frame[1]))
        return str(cell.locate_line(int(frame[2]))) if cell and not cell.location.cell else frame[0]

    return re.sub(r"<cell (\d+)>:(\d+)", locate_frame, message)


def _suggest_error_tag(cell: Cell, message: str) -> str:
    error_name = re.split(r"[:\n]", message)[0].rpartition(".")[2]
    if not any(output.get("ename") == error_name for output in cell.saved_outputs):
        return ""
    return (
        "\nThe cell's saved output shows this error too. If it is meant, give the cell the tag "
        "`raises-exception`, or start it with the line `#| error: true`."
    )


def _describe_exit(exited: Exited, timeout: float) -> str:
    if exited.error:
        return exited.error
    if exited.retry_reason:
        return "the files that it and its libraries use kept changing as it started"
    if exited.timed_out:
        return f"timed out after {timeout:g} s (the `timeout` setting)"
    if exited.status >= 0:
        return f"the process exited with status {exited.status} before the snippet's end"
    names = {member.value: member.name for member in signal.Signals}
    number = -exited.status
    return f"the process was killed by {names.get(number, number)} ({signal.strsignal(number)})"
