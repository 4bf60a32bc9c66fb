"""Tell standard error from standard output, which share one pipe, and discard either for a cell."""

import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from tfguide.model.messages import Job, PrintedToStderr


class Streams:
    """What Python writes to `sys.stderr` becomes an event. Native writes to descriptor 2, such as
    `tf.print` makes, stay in order among the printed output."""

    def __init__(self, send: Callable[[PrintedToStderr], None]) -> None:
        self._send = send
        self._saved_descriptors: dict[int, int] = {}
        self._stderr_file: IO[bytes] | None = None
        """Receives descriptor 2 during a cell in which standard error is fatal."""
        self._pipe_stat = os.fstat(2)
        # `sys.stderr` stays the same object, which the handlers of preloaded loggers hold.
        self._write_descriptor = sys.stderr.buffer.write
        sys.stderr.buffer.write = self._write_stderr  # type: ignore[method-assign]

    def redirect_descriptors(self, job: Job, cell_index: int) -> None:
        self.report_captured()
        while self._saved_descriptors:
            descriptor, saved = self._saved_descriptors.popitem()
            os.dup2(saved, descriptor)
            os.close(saved)
        for descriptor, name in enumerate(("stdout", "stderr"), 1):
            if (cell_index, name) in map(tuple, job.removed_streams):
                with open(os.devnull, "wb") as null:
                    self._replace_descriptor(descriptor, null)
        if cell_index in job.fatal_stderr_cells and 2 not in self._saved_descriptors:
            self._stderr_file = tempfile.TemporaryFile(dir=job.temporary_directory)  # noqa: SIM115
            self._replace_descriptor(2, self._stderr_file)

    def report_captured(self) -> None:
        if file := self._stderr_file:
            self._stderr_file = None
            with file:
                file.seek(0)
                self._send(PrintedToStderr(file.read().decode("utf-8", "replace")))

    def _replace_descriptor(self, descriptor: int, file: IO[bytes]) -> None:
        self._saved_descriptors[descriptor] = os.dup(descriptor)
        os.dup2(file.fileno(), descriptor)

    def _write_stderr(self, content: Any) -> int:
        with suppress(OSError):  # the snippet may have redirected or closed descriptor 2
            if 2 not in self._saved_descriptors and os.path.samestat(os.fstat(2), self._pipe_stat):
                self._send(PrintedToStderr(bytes(content).decode("utf-8", "replace")))
                return len(content)
        return self._write_descriptor(content)
