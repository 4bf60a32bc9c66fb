"""Carry out one job: prepare its sandbox, trace and time its worker, and store its outputs."""

import os
import pickle
import re
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, NoReturn

from tfguide.cache.set_aside import copy_aside
from tfguide.cache.store import OutputStore
from tfguide.execution.outputs import collect_outputs, find_shared_changes
from tfguide.execution.processes import has_pending_work, kill_descendants
from tfguide.execution.sandbox import Sandbox
from tfguide.execution.tracker import AccessTracker
from tfguide.execution.worker_launch import Worker, receive_accesses, send_sandbox, spawn_worker
from tfguide.model.channel import Sender
from tfguide.model.messages import Exited, Job
from tfguide.model.run import Digests
from tfguide.tracing.kernel import KernelTracer, TracingUnsupportedError
from tfguide.tracing.operations import Operation
from tfguide.tracing.paths import CACHE_DIRECTORY
from tfguide.util.files import (
    StatSignature,
    get_file_time_ns,
    get_signature,
    list_tree,
    remove_path,
    write_atomically,
)
from tfguide.util.system import adopt_orphans

_STACK_DUMP_SECONDS = 0.3


def supervise_job(
    start_worker: Callable[[Job, int], Worker], preload_reads: Mapping[str, StatSignature | None]
) -> NoReturn:
    """Read a job from standard input. `preload_reads` are the fork server's, made on its behalf."""
    control_pipe = open(0, "rb", closefd=False)  # noqa: SIM115 - it lasts as long as this process
    job = Job.decode(control_pipe.readline())
    adopt_orphans()
    # Not a `TemporaryDirectory`, whose exit handler a forked worker would run.
    job = job._replace(temporary_directory=os.path.realpath(tempfile.mkdtemp(prefix="tfguide-")))
    try:
        if any(get_signature(key) != signature for key, signature in preload_reads.items()):
            exited = Exited(retry_reason="preload_outdated")
        else:
            exited = _Supervisor(job, control_pipe, preload_reads).run(start_worker)
    except OSError as failure:
        exited = Exited(error=f"its sandbox failed: {failure}")
    except Exception:
        exited = _describe_internal_error()
    with suppress(OSError):
        remove_path(job.temporary_directory)
    with suppress(OSError):
        Sender(1, job.token).send(exited)
    os._exit(0)


class _Supervisor:
    _worker: Worker

    def __init__(
        self, job: Job, control_pipe: IO[bytes], preload_reads: Mapping[str, StatSignature | None]
    ) -> None:
        self._job, self._control_pipe = job, control_pipe
        self._sandbox = Sandbox(job)
        self._tracker = AccessTracker(self._sandbox)
        self._tracker.log.reads |= preload_reads
        self._events: SimpleQueue[Exited | bytes | None] = SimpleQueue()
        """The worker's end; a draft's job; or None when the worker becomes idle."""
        self._start_time_ns = get_file_time_ns()

    def run(self, start_worker: Callable[[Job, int], Worker]) -> Exited:
        with closing(self._sandbox), tempfile.TemporaryFile() as crash_log:
            self._prepare_sandbox()
            start_time = time.monotonic()
            self._worker = worker = start_worker(self._job, crash_log.fileno())
            try:
                for target in (self._follow_worker, self._follow_control_pipe):
                    threading.Thread(target=target, daemon=True).start()
                while (exited := self._wait_for_worker()) is None:
                    assert worker.connection
                    if not has_pending_work(worker.pid, self._job.root):
                        return self._serve_drafts(time.monotonic() - start_time)
                    worker.connection.send(b"\n")  # so that it exits, as any other does
            finally:
                kill_descendants(worker.pid)
            exited = exited._replace(seconds=time.monotonic() - start_time)
            outputs = {} if exited.retry_reason else self._store_outputs()
            crash_log.seek(0)
            log = crash_log.read(2**20).decode("utf-8", "replace")
        self._write_result(outputs)
        summary = "" if "most recent call first" in log else log[-2000:].strip()
        return exited._replace(line=_find_last_line(log, self._job), log=exited.log or summary)

    def _prepare_sandbox(self) -> None:
        self._sandbox.open()
        if self._job.is_traced:  # now, as AutoGraph must not read a later version of the source
            self._tracker.handle_access(Operation.READ, f"{self._job.root}/{self._job.path}")
        else:
            self._sandbox.sync_tree(".")
            self._sandbox.is_complete = True
            send_sandbox(self._job, self._sandbox)

    def _follow_worker(self) -> None:
        try:
            if not self._job.is_traced:
                self._events.put(Exited(self._worker.wait()))
            elif tracer := self._attach_tracer():
                threading.Thread(target=self._follow_connection, daemon=True).start()
                tracer.run(on_exit=lambda status: self._events.put(Exited(status)))
            else:
                self._events.put(Exited(retry_reason="tracing_unavailable"))
        except TracingUnsupportedError as failure:
            self._events.put(Exited(retry_reason="tracing_unsupported", log=str(failure)))
        except Exception:
            self._events.put(_describe_internal_error())

    def _attach_tracer(self) -> KernelTracer | None:
        assert self._worker.connection
        with suppress(OSError):
            tracer = KernelTracer(self._worker.pid, self._tracker.handle_access)
            self._worker.connection.send(b"!")
            return tracer if self._worker.connection.recv(1) == b"!" else None
        return None

    def _follow_connection(self) -> None:
        with suppress(OSError):
            while self._worker.connection and self._worker.connection.recv(1):
                self._events.put(None)

    def _follow_control_pipe(self) -> None:
        """The pipe closes when the command cancels the job, or dies."""
        for line in self._control_pipe:
            self._events.put(line)
        self._events.put(Exited(error="it was cancelled"))

    def _wait_for_worker(self) -> Exited | None:
        """Return None if the worker is idle."""
        with suppress(Empty):
            event = self._events.get(timeout=self._job.timeout)
            return event if isinstance(event, Exited) else None
        if sys.platform != "win32":
            with suppress(ProcessLookupError):
                os.kill(self._worker.pid, signal.SIGUSR2)  # the worker dumps its stack
            time.sleep(_STACK_DUMP_SECONDS)
        return Exited(timed_out=True)

    def _store_outputs(self) -> Digests:
        sandbox, log = self._sandbox, self._tracker.log
        paths = [it for it in log.writes if not (it.startswith("../") or os.path.isabs(it))]
        if not self._job.is_traced:
            for table_name, key, value in receive_accesses(self._job):
                getattr(log, table_name).setdefault(key, value)
            log.violations |= find_shared_changes(sandbox)
            paths = list_tree(sandbox.root)
        outputs = collect_outputs(sandbox, paths, log)
        # An output that is older than the run may have been moved in by untraced native code.
        for path in outputs.keys() - log.writes.keys():
            signature = get_signature(file := f"{sandbox.root}/{path}", follow_links=False)
            if signature and signature[0] < self._start_time_ns:
                log.set_aside[path] = copy_aside(sandbox.course_root, file)
        if log.violations:
            return {}
        OutputStore(Path(self._job.course_root, CACHE_DIRECTORY)).put(sandbox.root, outputs)
        for path in outputs:
            sandbox.mark_shared(path)
        return outputs

    def _write_result(self, outputs: Digests) -> None:
        write_atomically(Path(self._job.result_file), pickle.dumps((self._tracker.log, outputs)))

    def _serve_drafts(self, seconds: float) -> Exited:
        """Report the end of the run, and pass drafts to its worker for as long as that lives."""
        assert self._worker.connection
        self._write_result(self._store_outputs())
        self._tracker.start_drafts(self._job.temporary_directory)
        sender, event = Sender(1, self._job.token), None
        while not isinstance(event, Exited):
            if event is None:
                sender.send(Exited(0, seconds, idle_worker=self._worker.pid))
            else:
                self._worker.connection.sendall(event)
            event = self._events.get()
        return event


def _describe_internal_error() -> Exited:
    return Exited(error="tfguide failed while supervising it", log=traceback.format_exc().strip())


def _find_last_line(stack_dump: str, job: Job) -> int | None:
    directory, _, name = job.path.encode("ascii", "backslashreplace").decode().rpartition("/")
    file = rf".*{directory}[/\\]{re.escape(name)}" if job.is_script else r"<cell \d+>"
    frame = re.search(rf'File "{file}", line (\d+)', stack_dump)
    return int(frame[1]) if frame else None


if __name__ == "__main__":
    supervise_job(spawn_worker, {})
