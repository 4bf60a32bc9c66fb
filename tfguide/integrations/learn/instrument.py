"""Runs in a learner's kernel: sets it up as a worker is, and reports the end of each cell."""

import os
import re
import traceback
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from tfguide.execution.worker_launch import enter_sandbox
from tfguide.model.claims import ClaimResult, keep_worst_result
from tfguide.model.messages import Job
from tfguide.model.values import find_strings
from tfguide.runtime import api
from tfguide.runtime.failures import format_cause
from tfguide.runtime.figures import capture_figures
from tfguide.runtime.history import ValueHistory
from tfguide.runtime.notebook import report_incomplete_input
from tfguide.runtime.worker import configure_process

SUMMARY = "application/vnd.tfguide.summary+json"

cell_index = 0
"""The server sets it before each cell."""


def import_modules(names: Sequence[str]) -> None:
    for name in names:
        with suppress(Exception):  # the cell that imports it reports the error
            import_module(name)


def install(shell: Any, encoded_job: bytes, modules: Sequence[str]) -> None:
    job = Job.decode(encoded_job)
    import_modules(modules)
    enter_sandbox(job)
    configure_process(job)
    if job.is_script:
        shell.user_ns["__file__"] = str(Path(job.root, job.path))
    else:
        os.chdir(Path(job.root, job.path).parent)
    report_incomplete_input(shell.compile)
    shell.InteractiveTB.set_mode("Minimal")  # its tracebacks are slow, and are not shown
    capture_figures(lambda output: shell.display_pub.publish(output["data"], output["metadata"]))
    api.handler = reporter = _CellReporter(shell)
    shell.events.register("pre_run_cell", reporter.restore_bindings)
    shell.events.register("post_run_cell", reporter.report_cell)


class _CellReporter(api.ApiHandler):
    def __init__(self, shell: Any) -> None:
        super().__init__()
        self._shell = shell
        self._published: dict[str, Any] = {}
        self._cells_by_file: dict[str, int] = {}
        self._bindings = {-1: (dict(shell.user_ns), dict(self._published))}
        """The variables and the published values after each cell."""

    def handle_claim(self, claim_result: ClaimResult) -> None:
        keep_worst_result(self.claim_results, claim_result)

    def handle_publish(self, data: dict[str, Any]) -> None:
        self._published |= data

    def handle_needs(self, names: Sequence[str]) -> None:
        """The sandbox has the outputs of the lesson's own dependencies."""

    def restore_bindings(self, _info: Any) -> None:
        """As in a script, a cell must not see what it or a later cell has assigned before."""
        variables, published = self._bindings[cell_index - 1]
        self._shell.user_ns.clear()
        self._shell.user_ns.update(variables)
        self._published = dict(published)

    def report_cell(self, result: Any) -> None:
        file = self._shell.compile.get_code_name(result.info.raw_cell, "", 0)
        self._cells_by_file[file] = cell_index
        self._bindings[cell_index] = dict(self._shell.user_ns), self._published
        failure = result.error_before_exec or result.error_in_exec
        summary = {
            "values": self._describe_variables(),
            "claims": [list(claim_result) for claim_result in self.claim_results.values()],
            "error": self._describe_error(failure) if failure else None,
        }
        self.claim_results.clear()
        self._shell.display_pub.publish({SUMMARY: summary})

    def _describe_variables(self) -> dict[str, Any]:
        namespace = self._shell.user_ns
        # A page may show a string that only a later cell publishes.
        values = [it for name, it in namespace.items() if isinstance(it, str) or name.isupper()]
        history = ValueHistory(namespace, find_strings(values))
        history.hidden = self._shell.user_ns_hidden
        for name, value in self._published.items():
            history.publish(name, value)
        return history.get_entries()

    def _describe_error(self, failure: BaseException) -> dict[str, Any]:
        """`locations` has the cell and line of each of the lesson's frames, innermost last."""
        message = format_cause(failure)
        frames = [(it.filename, it.lineno) for it in traceback.extract_tb(failure.__traceback__)]
        # Under `tf.function`, the lesson's frames are in the message rather than in the traceback.
        frames += [(it[1], int(it[2])) for it in re.finditer(r'File "(.+?)", line (\d+)', message)]
        if isinstance(failure, SyntaxError):
            frames.append((failure.filename or "", failure.lineno))
        cells = self._cells_by_file
        for file in cells:
            message = message.replace(file, "cell")
        locations = [(cells[file], line) for file, line in frames if file in cells]
        text = message.encode("utf-8", "backslashreplace").decode()
        return {"message": text, "locations": locations}
