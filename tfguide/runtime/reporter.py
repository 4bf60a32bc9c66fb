"""Send a worker's events to the process that collects them."""

import os
import sys
from collections.abc import Sequence
from typing import Any

from tfguide.model.channel import Sender
from tfguide.model.claims import ClaimResult, keep_worst_result, to_numeric_array, to_plain_strings
from tfguide.model.messages import (
    CellStarted,
    Claimed,
    Event,
    Failed,
    Finished,
    Job,
    Published,
    Shown,
)
from tfguide.model.outputs import Output
from tfguide.runtime import figures
from tfguide.runtime.api import ApiHandler
from tfguide.runtime.history import ValueHistory
from tfguide.runtime.streams import Streams
from tfguide.util.system import flush_native_output

_INDIRECT_CALL = (
    "{}() must be called by name in the snippet itself, with {}, "
    "so that its {} can be listed without running it"
)


class Reporter(ApiHandler):
    def __init__(self, job: Job, history: ValueHistory) -> None:
        super().__init__()
        self.history = history
        self._sender = Sender(os.dup(1), job.token)  # the snippet may redirect descriptor 1
        self._pid = os.getpid()
        self._streams = Streams(self._sender.send)
        self.set_job(job)

    @property
    def is_own_process(self) -> bool:
        """False in a child process that the snippet has forked."""
        return os.getpid() == self._pid

    def set_job(self, job: Job) -> None:
        self._statements = set(job.claims)
        self._needs = set(job.needs)
        self._job = job
        self._configure_cell(0)

    def send(self, event: Event) -> None:
        if isinstance(event, Finished | Failed):
            if not self.is_own_process:
                return  # a forked child has ended, not the snippet
            self._streams.report_captured()
        self._sender.send(event)

    def start_cell(self, index: int) -> None:
        if index != self.history.cell:
            self.history.end_cell()
            self.history.cell = index
        flush_native_output()
        for stream in (sys.stdout, sys.stderr):
            if not getattr(stream, "closed", True):
                stream.flush()
        self._configure_cell(index)
        self.send(CellStarted(index))

    def _configure_cell(self, index: int) -> None:
        self._streams.redirect_descriptors(self._job, index)
        figures.is_svg_cell = index in self._job.svg_cells

    def show_output(self, output: Output) -> None:
        self.send(Shown(output))

    def handle_claim(self, claim_result: ClaimResult) -> None:
        if claim_result.statement not in self._statements:
            raise ValueError(_INDIRECT_CALL.format("claim", "a string literal", "claims"))
        if keep_worst_result(self.claim_results, claim_result):
            self.send(Claimed(list(claim_result)))

    def handle_needs(self, names: Sequence[str]) -> None:
        if not self._needs.issuperset(names):
            raise ValueError(_INDIRECT_CALL.format("needs", "string literals", "needs"))

    def handle_publish(self, data: dict[str, Any]) -> None:
        for name, value in data.items():
            try:
                self._sender.send(Published(name, value), _to_serializable)
            except TypeError:
                raise TypeError(
                    f"cannot publish '{name}': use numbers, arrays, tensors, strings, "
                    "and lists or dicts of them"
                ) from None
            self.history.publish(name, value)


def _to_serializable(value: Any) -> Any:
    if (strings := to_plain_strings(value)) is not None:
        return strings
    array = to_numeric_array(value)
    if array.ndim and array is not value:
        return array
    return array.tolist() if array.flags.c_contiguous else array.copy()
