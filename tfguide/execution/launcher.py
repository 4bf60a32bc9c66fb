"""Start supervisors: by forking them from warm servers, or by spawning them."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from tfguide.execution.preload import PreloadPlan
from tfguide.model.messages import DRAIN_REQUEST

MAX_SERVERS = 4

_ENVIRONMENT = {
    "PYTHONUNBUFFERED": "1",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "COLUMNS": "88",
    "MPLBACKEND": "agg",
}


def can_fork() -> bool:
    """macOS has fork, but its system libraries crash after one."""
    return sys.platform == "linux" and os.environ.get("TFGUIDE_START") != "spawn"


class Launcher:
    def __init__(self, root: Path, environment: dict[str, str]) -> None:
        self._root = root
        self._environment = _ENVIRONMENT | environment
        self._servers: dict[object, tuple[subprocess.Popen[bytes], socket.socket]] = {}
        self._processes: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()

    def preload(self, plan: PreloadPlan) -> None:
        """Start importing the modules of `plan` in a fork server, without waiting."""
        if can_fork() and (plan.settings in self._servers or len(self._servers) < MAX_SERVERS):
            self._send_request(plan, [])

    def start(
        self, plan: PreloadPlan, control_pipe: int, output: int, environment: dict[str, str]
    ) -> None:
        """Start a supervisor that reads its job from `control_pipe` and writes to `output`."""
        if can_fork():
            self._send_request(plan, [control_pipe, output])
        else:
            with self._lock:
                self._spawn_process("supervisor", environment, control_pipe, output)

    def drain_servers(self) -> None:
        """Let the servers exit after their pending jobs. Later jobs get new servers."""
        with self._lock:
            while self._servers:
                self._drain_oldest()

    def stop_servers(self) -> None:
        """Running supervisors continue. Jobs still waiting for an import get a closed pipe."""
        with self._lock:
            while self._servers:
                self._servers.popitem()[1][1].close()

    def close(self) -> None:
        self.stop_servers()
        for process in self._processes:
            process.wait()

    def _send_request(self, plan: PreloadPlan, descriptors: list[int]) -> None:
        with self._lock:
            entry = self._servers.pop(plan.settings, None)
            if entry is None or entry[0].poll() is not None:
                parent_end, child_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
                with child_end:
                    server = self._spawn_process(
                        "fork_server", dict(plan.settings), child_end, subprocess.DEVNULL
                    )
                entry = server, parent_end
            self._servers[plan.settings] = entry  # the most recently used comes last
            if len(self._servers) > MAX_SERVERS:
                self._drain_oldest()
            with suppress(ConnectionError):  # the job reports its closed pipe
                socket.send_fds(entry[1], [orjson.dumps(plan.modules)], descriptors)

    def _drain_oldest(self) -> None:
        _, control = self._servers.pop(next(iter(self._servers)))
        with suppress(ConnectionError), control:
            control.send(DRAIN_REQUEST)

    def _spawn_process(
        self, module: str, environment: dict[str, str], stdin: Any, stdout: int
    ) -> subprocess.Popen[bytes]:
        # With these, coverage would start in every process, and save its data in the real course.
        excluded = ("COVERAGE_PROCESS_", "COV_CORE_")
        inherited = {name: it for name, it in os.environ.items() if not name.startswith(excluded)}
        # In its own session, or its own group on Windows, it survives a Ctrl-C or a kill aimed at
        # this process for long enough to clean up.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"tfguide.execution.{module}"],
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            cwd=self._root,
            env={"TF_CPP_MIN_LOG_LEVEL": "3", **inherited} | self._environment | environment,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._processes = [*(other for other in self._processes if other.poll() is None), process]
        return process
