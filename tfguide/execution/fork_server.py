"""Import libraries once, then fork a supervisor for each job. It runs no op and no course code.

A job must find loaded only what its own snippet imports. So servers form a tree: each is forked
from the last and imports one module more, and forwards the jobs that need yet another.
"""

import gc
import os
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple, NoReturn

import orjson

from tfguide.execution import supervisor
from tfguide.execution.worker_launch import fork_worker
from tfguide.model.messages import DRAIN_REQUEST
from tfguide.runtime.drafts import track_exit_handlers
from tfguide.tracing.audit import AuditTracer
from tfguide.tracing.operations import READ_OPERATIONS, Operation
from tfguide.tracing.paths import PathClassifier
from tfguide.util.files import StatSignature, get_signature
from tfguide.util.system import adopt_orphans, set_parent_death_signal

MAX_BRANCHES = 8


class _Branch(NamedTuple):
    pid: int
    control: socket.socket


class _Preloader:
    def __init__(self) -> None:
        self.reads: dict[str, StatSignature | None] = {}
        """The files that imports have read, such as `matplotlibrc`. They are each run's inputs."""
        self._written_keys: set[str] = set()
        self._classifier = PathClassifier(os.getcwd())

    def load_module(self, module: str) -> None:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # an import may run a program
        tracer = AuditTracer(self._handle_access)
        # The snippet raises any error again, and reports it with its line.
        with suppress(Exception), track_exit_handlers():
            import_module(module)
            if module == "plotly.graph_objects":
                _warm_plotly()
        tracer.stop()
        # A library writes its own settings or cache on first use.
        self.reads |= {key: get_signature(key) for key in self._written_keys}
        gc.freeze()  # a child's collections would otherwise touch, and so copy, every page

    def _handle_access(self, operation: Operation, file: str, target: str = "") -> None:
        if self._classifier.can_be_input(file := os.path.normpath(target or file)):
            key = self._classifier.get_relative_path(file) or file
            self.reads.setdefault(key, get_signature(file))
            if operation not in READ_OPERATIONS:
                self._written_keys.add(key)


def serve_requests(control: socket.socket, preloader: _Preloader) -> NoReturn:
    """Each request is a list of modules, with a job's two pipes or, to preload, none."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that ended children are reaped
    branches: dict[str, _Branch] = {}
    while True:
        message, pipes, *_ = socket.recv_fds(control, 2**16, 2)
        if message in (b"", DRAIN_REQUEST):
            _shut_down(list(branches.values()), force=not message)
        modules = orjson.loads(message)
        while modules and not _needs_import(modules[0]):
            modules.pop(0)
        sockets = [control, *(branch.control for branch in branches.values())]
        if modules:
            branch = branches.pop(modules[0], None) or _create_branch(
                modules[0], preloader, sockets, pipes
            )
            with suppress(ConnectionError):  # the import crashed; the job gets a closed pipe
                socket.send_fds(branch.control, [orjson.dumps(modules[1:])], pipes)
                branches[modules[0]] = branch  # the most recently used comes last
            if len(branches) > MAX_BRANCHES:
                _drain_branch(branches.pop(next(iter(branches))))
        elif pipes and os.fork() == 0:
            _become_supervisor(sockets, pipes, preloader)
        for pipe in pipes:
            os.close(pipe)


def _needs_import(module: str) -> bool:
    """In `from a import b`, `a.b` need not be a module."""
    parent = module.rpartition(".")[0]
    if module in sys.modules or (parent and parent not in sys.modules):
        return False
    try:
        return find_spec(module) is not None
    except (ImportError, ValueError):
        return False


def _create_branch(
    module: str, preloader: _Preloader, sockets: list[socket.socket], pipes: list[int]
) -> _Branch:
    parent_end, child_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
    if pid := os.fork():
        child_end.close()
        return _Branch(pid, parent_end)
    try:
        set_parent_death_signal()
        for inherited in (parent_end, *sockets):
            inherited.close()
        for pipe in pipes:
            os.close(pipe)
        preloader.load_module(module)
        serve_requests(child_end, preloader)
    finally:
        os._exit(1)


def _drain_branch(branch: _Branch) -> None:
    """Let `branch` exit after serving its pending requests."""
    with suppress(ConnectionError), branch.control:
        branch.control.send(DRAIN_REQUEST)


def _shut_down(branches: list[_Branch], force: bool) -> NoReturn:
    for branch in branches:
        _drain_branch(branch)
        if force:
            with suppress(ProcessLookupError):
                os.kill(branch.pid, signal.SIGKILL)
    with suppress(ChildProcessError):
        os.wait()  # for all, as SIGCHLD is ignored
    os._exit(0)


def _become_supervisor(
    sockets: list[socket.socket], pipes: list[int], preloader: _Preloader
) -> NoReturn:
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for inherited in sockets:
            inherited.close()
        for target, pipe in enumerate(pipes):
            os.dup2(pipe, target)
            os.close(pipe)
        supervisor.supervise_job(fork_worker, preloader.reads)
    finally:
        os._exit(1)


def _warm_plotly() -> None:
    """Plotly loads its classes, validators and template on first use, which would be every run. At
    its first array, it also searches every installed library for plugins."""
    import numpy as np
    import plotly.graph_objects as go

    from tfguide.runtime.figures import convert_plotly

    traces = [go.Scatter(y=np.zeros(1), line={}, marker={}), go.Bar(y=[0]), go.Heatmap(z=[[0]])]
    figure = go.Figure(traces).update_layout(title="", xaxis_title="", yaxis_title="", legend={})
    convert_plotly(figure)


if __name__ == "__main__":
    gc.disable()  # imports make many objects and little garbage
    adopt_orphans()  # so that this, the first server, is the last to end
    control_socket = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    serve_requests(control_socket, _Preloader())
