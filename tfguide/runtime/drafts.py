"""Keep the worker and its variables alive after a run, and rerun the cells that are edited."""

import atexit
import os
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import ModuleType
from typing import Any

from tfguide.model.messages import Finished, Job
from tfguide.runtime.failures import describe_failure
from tfguide.runtime.frameworks import PRELOADABLE
from tfguide.runtime.reporter import Reporter
from tfguide.runtime.shutdown import flush_files
from tfguide.util.modules import get_top_package

_library_exit_handlers: list[Callable[..., object]] = []


@contextmanager
def track_exit_handlers() -> Iterator[None]:
    """Track the exit handlers that are registered while a preloadable library is imported. They
    tear it down: after optree's has run, for example, Keras no longer recognizes arrays."""
    register = atexit.register

    def register_and_track(handler: Any, /, *arguments: Any, **options: Any) -> Any:
        package = get_top_package(getattr(handler, "__module__", None) or "")
        if package not in sys.stdlib_module_names and _is_importing_library():
            _library_exit_handlers.append(handler)
        return register(handler, *arguments, **options)

    atexit.register = register_and_track
    try:
        yield
    finally:
        atexit.register = register


def _is_importing_library() -> bool:
    frames = (it for it, _ in walk_stack(sys._getframe()) if it.f_code.co_name == "<module>")
    return any(get_top_package(it.f_globals.get("__name__", "")) in PRELOADABLE for it in frames)


def drop_exit_handlers() -> None:
    for handler in _library_exit_handlers:
        atexit.unregister(handler)


def has_other_threads() -> bool:
    """Whether there are other non-daemon threads, which Python would join before it exits."""
    return sum(not thread.daemon for thread in threading.enumerate()) > 1


def has_finalisers(main: ModuleType) -> bool:
    """Whether the snippet defines a `__del__`, which runs only when its variables are released."""
    classes = [value for value in vars(main).values() if isinstance(value, type)]
    return any(it.__module__ == "__main__" and "__del__" in vars(it) for it in classes)


def run_drafts(
    supervisor: socket.socket,
    execute: Callable[[Job], None],
    reporter: Reporter,
    temporary_directory: str,
) -> None:
    """Send the supervisor an empty line when idle. It replies with a job, or with an empty line to
    stop this process."""
    os.environ["TMPDIR"] = tempfile.tempdir = temporary_directory
    signal.signal(signal.SIGUSR1, signal.SIG_IGN)
    jobs = supervisor.makefile("rb")
    while supervisor.send(b"\n") and (line := jobs.readline().strip()):
        job = Job.decode(line)
        reporter.set_job(job)
        try:
            reporter.start_cell(0)
            with _allow_interrupts():
                execute(job)
            flush_files()
            reporter.send(Finished(reporter.history.get_entries(), {}, None, False, []))
        except BaseException as failure:
            reporter.send(describe_failure(failure, job))
        if not reporter.is_own_process:
            return


@contextmanager
def _allow_interrupts() -> Iterator[None]:
    """Let the session manager interrupt a draft when it has a newer version."""
    signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGUSR1, signal.SIG_IGN)
