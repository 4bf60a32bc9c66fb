"""Run this environment's commands in a scratch directory, and measure their time or memory."""

import ctypes
import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil

from tfguide.project.course import Course

REPOSITORY = Path(__file__).resolve().parent.parent
CORES = Course(REPOSITORY).jobs

SERVER_TIMEOUT_SECONDS = 240
"""The most seconds to wait for a server."""

_PR_SET_CHILD_SUBREAPER = 36
_log_numbers = count()
_scratch = tempfile.TemporaryDirectory(prefix="tfguide-bench-", ignore_cleanup_errors=True)
SCRATCH = Path(_scratch.name)

_ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "TMPDIR": str(SCRATCH),
    "XDG_RUNTIME_DIR": str(SCRATCH),  # where Quarto keeps track of its kernels
    "CUDA_VISIBLE_DEVICES": "",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    # Or each of a peer's pages would carry its own copy of plotly.js.
    "PLOTLY_RENDERER": "notebook_connected",
}


class BenchError(Exception):
    """A tool failed or did not do the work, so its time means nothing."""


class CommandResult(NamedTuple):
    seconds: float
    output: str


class RunningCommand(NamedTuple):
    command: str
    process: subprocess.Popen[bytes]
    log: Path

    def read_output(self) -> str:
        return self.log.read_text(errors="replace")

    def wait_until(self, is_done: Callable[[], bool], description: str) -> float:
        """Gives the seconds. It looks less often as time passes, so as not to slow a long run."""
        start = time.perf_counter()
        while not is_done():
            waited = time.perf_counter() - start
            if self.process.poll() is not None or waited > SERVER_TIMEOUT_SECONDS:
                raise BenchError(
                    f"`{self.command}` never gave {description}:\n{self.read_output()[-3000:]}"
                )
            time.sleep(0.01 + waited / 200)
        return time.perf_counter() - start


@contextmanager
def start_command(command: str, directory: Path, **env: str) -> Iterator[RunningCommand]:
    # A file, since a pipe would stay open for as long as a tool's idle workers do.
    log = SCRATCH / f"{next(_log_numbers)}.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            shlex.split(command),
            cwd=directory,
            env=_ENVIRONMENT | env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        yield RunningCommand(command, process, log)
    finally:
        process.terminate()
        process.wait()


def run_command(command: str, directory: Path, status: int = 0, **env: str) -> CommandResult:
    """The wall time of a whole process, from its start to its exit."""
    start = time.perf_counter()
    with start_command(command, directory, **env) as running:
        exit_status = running.process.wait()
        result = CommandResult(time.perf_counter() - start, running.read_output())
    if exit_status != status:
        raise BenchError(
            f"`{command}` in {directory.name} exited with {exit_status}, not {status}:\n"
            f"{result.output[-3000:]}"
        )
    return result


def time_command(command: str, directory: Path, expected_text: str, status: int = 0) -> float:
    """The time of a command that prints `proof` only if it has done the work."""
    seconds, output = run_command(command, directory, status)
    if expected_text not in output:
        raise BenchError(
            f"`{command}` in {directory.name} never said '{expected_text}':\n{output[-3000:]}"
        )
    return seconds


@contextmanager
def kill_leftover_processes() -> Iterator[None]:
    """Quarto's server and kernels outlive its command. Orphans become our children, to be ended."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        yield
    finally:
        processes = psutil.Process().children(recursive=True)
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(processes, timeout=10)


@contextmanager
def sample_memory(interval: float) -> Iterator[list[float]]:
    """The proportional set size of all our descendants together, in GB, as the block runs."""
    samples: list[float] = []
    is_finished = threading.Event()

    def take_samples() -> None:
        while not is_finished.wait(interval):
            total = 0
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    total += process.memory_full_info().pss
            samples.append(total / 1e9)

    sampler = threading.Thread(target=take_samples)
    sampler.start()
    try:
        yield samples
    finally:
        is_finished.set()
        sampler.join()
