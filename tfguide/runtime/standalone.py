"""File handling for `python snippets/NAME.py` or a Jupyter kernel, which run outside a build."""

import atexit
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from tfguide.cache.manifest import OutputManifest, queue_registration
from tfguide.cache.walk import list_data_files
from tfguide.model.messages import RUN_VARIABLE
from tfguide.project.course import Course, find_root
from tfguide.runtime.shutdown import flush_files
from tfguide.tracing.audit import AuditTracer
from tfguide.tracing.operations import READ_OPERATIONS, Operation
from tfguide.tracing.paths import LOCKED_VARIABLE, PathClassifier
from tfguide.util.files import get_file_time_ns, get_signature, hash_path, list_tree

READY_LINE = "\0ready"

_PREPARED_VARIABLE = "TFGUIDE_SUPPLIED"
_MAIN_PID = os.getpid()
_prepared: list[str] = []
_cleanup = ExitStack()


def prepare_dependencies(names: Sequence[str], directory: str, is_script: bool) -> None:
    """Check out the outputs of the snippets `names`, running them first if necessary."""
    import psutil

    inherited = [] if _prepared else os.environ.get(_PREPARED_VARIABLE, "").split("|")
    if RUN_VARIABLE in os.environ or {*names} <= {*inherited}:
        return  # the parent run or script has already checked them out
    all_names = list(dict.fromkeys([*_prepared, *names]))
    _cleanup.close()
    command = [sys.executable, "-P", "-m", "tfguide.cli.dependencies"]
    environment = psutil.Process().environ()  # the initial one, without the script's own changes
    process = subprocess.Popen(
        [*command, "script" if is_script else "session", *all_names],
        cwd=directory,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    _cleanup.callback(lambda: print(process.communicate("done\n")[0], end="", file=sys.stderr))
    for line in process.stdout or ():
        if line.startswith(READY_LINE):
            _prepared[:] = all_names
            os.environ[_PREPARED_VARIABLE] = "|".join(all_names)
            if is_script:
                root = find_root(Path(directory).resolve())
                os.environ[LOCKED_VARIABLE] = f"{environment.get(LOCKED_VARIABLE, '')}|{root}"
            return
        print(line, end="", file=sys.stderr)
    raise RuntimeError(f"needs() could not get the files of {', '.join(names)}; see above")


@atexit.register  # registered on import, so that it runs after the outputs are registered
def _stop_helper() -> None:
    if os.getpid() == _MAIN_PID:
        _cleanup.close()


def register_outputs_at_exit(script: Path) -> None:
    """Register what `script` writes, or a later build would take that for the author's data."""
    root = find_root(script.parent)
    course = Course.load_or_default(root) if root and RUN_VARIABLE not in os.environ else None
    if course and (name := course.get_script_name(script.relative_to(course.root).as_posix())):
        recorder = _OutputRecorder(course, name)
        atexit.register(recorder.register_outputs)
        _call_on_hang_up(recorder.register_outputs)


def _call_on_hang_up(callback: Callable[[], None]) -> None:
    """Closing the terminal skips exit handlers."""

    def handle_hang_up(*_: object) -> None:
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        callback()
        signal.raise_signal(signal.SIGHUP)

    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        with suppress(ValueError):  # tfguide was first imported in another thread
            signal.signal(signal.SIGHUP, handle_hang_up)


class _OutputRecorder:
    """Files that Python writes are outputs, unless they replace the author's. Files that appear or
    change in other ways are unconfirmed until a run of the snippet writes the same path, unless
    they are older than the script: those may have been moved, and be the only copy."""

    def __init__(self, course: Course, name: str) -> None:
        self._course, self._name = course, name
        self._classifier, self._manifest = PathClassifier(str(course.root)), OutputManifest(course)
        self._written_paths: dict[str, bool] = {}
        """For each path that Python wrote, whether it is an output."""
        paths = list_data_files(course, include_code=False)
        self._source_paths = {path for path in paths if not self._manifest.get_digest(path)}
        self._prepared_count = 0
        self._start_time_ns = get_file_time_ns()
        self._tracer = AuditTracer(self._handle_access)

    def register_outputs(self) -> None:
        self._tracer.stop()
        if os.getpid() != _MAIN_PID:
            return
        if self._written_paths:
            flush_files()
        self._manifest.reload()
        paths = {*list_data_files(self._course, include_code=False)} - self._source_paths
        paths |= {key for key in self._written_paths if not os.path.isabs(key)}
        outputs, unconfirmed = {}, {}
        for path in (it for it in paths if not self._manifest.get_digest(it)):
            signature = get_signature(file := f"{self._course.root}/{path}", follow_links=False)
            is_new = not signature or signature[0] >= self._start_time_ns
            if self._written_paths.get(path, is_new) and (digest := hash_path(file)):
                if path in self._written_paths:
                    outputs[path] = {digest: signature}
                else:
                    unconfirmed[path] = digest
        if outputs or unconfirmed:
            with suppress(OSError):
                queue_registration(self._course, self._name, outputs, unconfirmed)

    def _handle_access(self, operation: Operation, file: str, target: str = "") -> None:
        if operation in READ_OPERATIONS:
            return
        if self._prepared_count != len(_prepared):  # `needs` has checked out more outputs
            self._prepared_count = len(_prepared)
            self._manifest.reload()
        self._classify_file(file)
        # What is moved may be the only copy of a file of the author's.
        for suffix in ["", *(f"/{path}" for path in list_tree(file))] if target else ():
            is_output = self._classify_file(file + suffix) and self._classify_file(target + suffix)
            self._written_paths[self._get_key(target + suffix)] = is_output

    def _classify_file(self, file: str) -> bool:
        """Return whether `file` was absent or an output when the script first changed it."""
        if (key := self._get_key(file)) not in self._written_paths:
            is_absent = not os.path.lexists(file)
            self._written_paths[key] = is_absent or bool(self._manifest.get_digest(key))
        return self._written_paths[key]

    def _get_key(self, file: str) -> str:
        file = os.path.normpath(file)
        path = self._classifier.get_relative_path(file)
        return path if path and self._classifier.can_be_input(file) else file
