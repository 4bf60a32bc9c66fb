"""The supervisor's descendants: find them, and leave none behind."""

import os
import signal
import sys
import time
from contextlib import suppress

import psutil

from tfguide.tracing.paths import PathClassifier


def kill_descendants(worker: int) -> None:
    """Repeat until none is left, as a process may start another while the first are dying."""
    with suppress(AttributeError, OSError):
        os.killpg(worker, signal.SIGKILL)
    while _has_children() and (living := list(filter(_is_alive, psutil.Process().children(True)))):
        for process in living:
            with suppress(psutil.Error):
                process.kill()
        time.sleep(0.005)


def has_pending_work(worker: int, sandbox_root: str) -> bool:
    """Whether `worker` has a file open for writing, or a child, that would outlast its run."""
    try:
        files = [file.path for file in psutil.Process(worker).open_files() if file.mode != "r"]
        other_processes = psutil.Process().children(recursive=True)[1:]
    except psutil.Error:
        return True
    can_be_input = PathClassifier(sandbox_root).can_be_input
    return any(it.startswith(sandbox_root) or can_be_input(it) for it in files) or bool(
        other_processes
    )


def _has_children() -> bool:
    """Usually there are none, which one system call can tell where psutil would read all /proc."""
    if sys.platform == "linux":
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return False
    return True


def _is_alive(process: psutil.Process) -> bool:
    """A process is a zombie once its first thread ends, but holds its GPU until the last does."""
    with suppress(psutil.Error):
        return _is_running(process.pid) or any(_is_running(it.id) for it in process.threads())
    return False


def _is_running(thread_id: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(thread_id).status() != psutil.STATUS_ZOMBIE
    return False
