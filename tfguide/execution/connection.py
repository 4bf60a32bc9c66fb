"""The two pipes to a supervisor. It kills its worker as soon as the control pipe closes."""

import time
from contextlib import suppress
from io import FileIO
from typing import Any

from tfguide.execution.collector import EventCollector
from tfguide.model.messages import Job
from tfguide.model.snippet import Snippet


def get_code_fields(snippet: Snippet) -> dict[str, Any]:
    """Return the fields of a job that say what to run. A draft's job replaces them."""
    return {
        "source": snippet.source,
        "starts": snippet.starts,
        "claims": list(snippet.claims),
        "needs": list(snippet.needs),
        "removed_streams": snippet.removed_streams,
        "fatal_stderr_cells": snippet.fatal_stderr_cells,
        "svg_cells": snippet.svg_cells,
    }


class SupervisorConnection:
    def __init__(self, control_pipe: int, event_pipe: int) -> None:
        self._control_pipe, self._event_pipe = FileIO(control_pipe, "w"), FileIO(event_pipe)

    def run(self, job: Job, collector: EventCollector) -> None:
        """Send `job`, and feed the answer to `collector`."""
        with suppress(BrokenPipeError, ValueError):
            unsent = job.encode()
            while unsent:
                unsent = unsent[self._control_pipe.write(unsent) :]
        while not collector.is_done and (chunk := self._event_pipe.read(2**16)):
            collector.feed(chunk)
            if len(chunk) < 128 and not collector.is_done:
                time.sleep(0.0005)  # being woken for each print would slow both sides

    def cancel(self) -> None:
        """Any thread may call it, to end `run`."""
        self._control_pipe.close()

    def close(self, wait: bool = True) -> None:
        self.cancel()
        with self._event_pipe:
            while wait and self._event_pipe.read(2**16):
                pass  # the pipe ends when the last process that holds it has
