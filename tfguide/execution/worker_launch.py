"""Start a worker in its sandbox, under one of the two tracers."""

import gc
import os
import pickle
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from tfguide.execution.sandbox import Sandbox
from tfguide.execution.tracker import AccessTracker
from tfguide.model.messages import Job
from tfguide.runtime.worker import run_job
from tfguide.tracing.audit import AuditTracer
from tfguide.tracing.syscalls import install_filter


class Worker(NamedTuple):
    pid: int
    wait: Callable[[], int]
    """Returns its exit status."""
    connection: socket.socket | None = None
    """Carries the tracer's handshake, and later the jobs of drafts."""


def fork_worker(job: Job, crash_log: int) -> Worker:
    """A traced worker waits for a byte, installs its filter, and answers with a byte."""
    supervisor_end, worker_end = socket.socketpair()
    if (pid := os.fork()) == 0:
        try:
            os.dup2(crash_log, 2)
            supervisor_end.close()
            if job.is_traced and worker_end.recv(1):
                install_filter()
                worker_end.send(b"!")
            if not job.keeps_worker:
                worker_end.close()
            gc.enable()
            _run_in_sandbox(job, worker_end if job.keeps_worker else None)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(1)
    worker_end.close()
    return Worker(pid, lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), supervisor_end)


def spawn_worker(job: Job, crash_log: int) -> Worker:
    command = [sys.executable, "-P", "-m", __spec__.name]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=crash_log)
    assert process.stdin
    with suppress(BrokenPipeError), process.stdin:
        process.stdin.write(job.encode())
    return Worker(process.pid, process.wait)


def send_sandbox(job: Job, sandbox: Sandbox) -> None:
    """Save `sandbox` for a worker that is not traced, and so tracks its own accesses."""
    Path(job.temporary_directory, "sandbox").write_bytes(pickle.dumps(sandbox))


def receive_accesses(job: Job) -> Iterator[tuple[str, str, Any]]:
    """Yield the log entries of such a worker and its forks. A kill may have cut the last short."""
    file = Path(job.temporary_directory, "accesses")
    with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError), file.open("rb") as stream:
        while True:
            yield pickle.load(stream)


def enter_sandbox(job: Job) -> None:
    os.chdir(job.root)
    if not job.is_traced:
        tracker = AccessTracker(pickle.loads(Path(job.temporary_directory, "sandbox").read_bytes()))
        log = Path(job.temporary_directory, "accesses").open("ab", buffering=0)  # noqa: SIM115
        tracker.on_entry = lambda *entry: log.write(pickle.dumps(entry))
        AuditTracer(tracker.handle_access)


def _run_in_sandbox(job: Job, supervisor: socket.socket | None = None) -> NoReturn:
    enter_sandbox(job)
    run_job(job, supervisor)


if __name__ == "__main__":
    _run_in_sandbox(Job.decode(sys.stdin.buffer.read()))
