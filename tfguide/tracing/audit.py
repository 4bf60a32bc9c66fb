"""Trace file accesses from within Python. Those of native code and subprocesses are not seen."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from types import BuiltinFunctionType, ModuleType
from typing import Any
from urllib.parse import unquote

from tfguide.tracing.operations import READ_OPERATIONS, AccessHandler, Operation, get_open_operation

IMPORT_SEARCH_MARKER = "/dev/null/tfguide: an import searches the next directory"
"""Accessing this path tells the kernel tracer that the next listing is an `Operation.SEARCH`."""
PAUSE_MARKERS = {"/dev/null/tfguide: pause": 1, "/dev/null/tfguide: resume": -1}
"""Between accesses to these two paths, neither tracer reports the calling thread's reads."""

_LISTING_EVENTS = ("os.listdir", "os.scandir")
_IMPORTERS = ("importlib", "_frozen_importlib", "pkg_resources")
_FINDER_MODULES = ("importlib._bootstrap_external", "_frozen_importlib_external")
# For each audit event: the operation, the indexes of its paths, and the index of a `dir_fd`.
_EVENTS: dict[str, tuple[Operation, tuple[int, ...], int | None]] = {
    "os.mkdir": (Operation.CREATE, (0,), 2),
    "os.symlink": (Operation.CREATE, (1,), 2),
    "os.rmdir": (Operation.REMOVE, (0,), 1),
    "os.remove": (Operation.REMOVE, (0,), 1),
    "shutil.rmtree": (Operation.REMOVE, (0,), 1),
    "os.rename": (Operation.RENAME, (0, 1), 2),
    "os.link": (Operation.LINK, (0, 1), 2),
    "os.utime": (Operation.UPDATE, (0,), 3),
    "os.chmod": (Operation.UPDATE, (0,), 2),
    "os.chown": (Operation.UPDATE, (0,), 3),
    "os.setxattr": (Operation.UPDATE, (0,), None),
    "_winapi.CopyFile2": (Operation.OVERWRITE, (1,), None),
    "os.truncate": (Operation.UPDATE, (0,), None),
}
_TRACED_EVENTS = {*_EVENTS, *_LISTING_EVENTS, "open", "sqlite3.connect"}
# These raise no audit event. On Windows, those of `os.path` are native and bypass `os.stat`.
_STAT_FUNCTIONS = {
    os: ("stat", "lstat", "access"),
    os.path: ("exists", "lexists", "isfile", "isdir", "islink"),
}

probed_package_directories: set[str] = set()


def is_import_search(event: str, arguments: tuple[Any, ...]) -> bool:
    """For an audit hook. Python lists `snippets/` or a package to import anything, yet a new file
    there changes no result. Each module that is imported is looked up by its name instead."""
    if event not in _LISTING_EVENTS:
        return False
    caller = sys._getframe(2).f_globals.get("__name__", "")
    is_on_path = arguments[0] in (*sys.path, ".", os.getcwd())
    is_in_package = caller in _FINDER_MODULES and arguments[0] in probed_package_directories
    return is_in_package or (is_on_path and caller.startswith(_IMPORTERS))


@contextmanager
def ignore_reads() -> Iterator[None]:
    pause_marker, resume_marker = PAUSE_MARKERS
    os.access(pause_marker, os.F_OK)
    try:
        yield
    finally:
        os.access(resume_marker, os.F_OK)


class AuditTracer:
    """Calls `handler` from its creation until `stop`."""

    def __init__(self, handler: AccessHandler) -> None:
        self._handler: AccessHandler | None = handler
        self._thread_state = threading.local()
        self._lock = threading.Lock()
        self._originals: list[tuple[ModuleType, str, Any]] = []
        for module, names in _STAT_FUNCTIONS.items():
            for name in names:
                if isinstance(original := getattr(module, name), BuiltinFunctionType):
                    self._originals.append((module, name, original))
                    setattr(module, name, self._wrap_stat(original))
                    getattr(module, name).__module__ = module.__name__  # for pickle
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=lambda: setattr(self, "_lock", threading.Lock()))
        sys.addaudithook(self._handle_event)

    def stop(self) -> None:
        self._handler = None
        for module, name, original in self._originals:
            setattr(module, name, original)

    def _wrap_stat(self, original: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(original)
        def call_traced(path: Any, *arguments: Any, **options: Any) -> Any:
            if options.get("dir_fd") is None:
                self._call_handler(Operation.READ, path)
            return original(path, *arguments, **options)

        for functions in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if original in functions:
                functions.add(call_traced)
        return call_traced

    def _handle_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _TRACED_EVENTS or not self._handler:
            return
        if event == "open":
            self._call_handler(get_open_operation(arguments[2]), arguments[0])
        elif event == "sqlite3.connect":
            self._handle_database(os.fsdecode(arguments[0]))
        elif event in _LISTING_EVENTS:
            if not is_import_search(event, arguments):
                self._call_handler(Operation.LIST, "." if arguments[0] is None else arguments[0])
        else:
            operation, path_indexes, descriptor_index = _EVENTS[event]
            if descriptor_index is None or arguments[descriptor_index] in (-1, None):
                self._call_handler(operation, *(arguments[index] for index in path_indexes))

    def _handle_database(self, name: str) -> None:
        query = ""
        if name.startswith("file:"):
            name, _, query = unquote(name.removeprefix("file:")).partition("?")
        if name not in ("", ":memory:"):
            self._call_handler(Operation.READ if "mode=ro" in query else Operation.UPDATE, name)

    def _call_handler(self, operation: Operation, *paths: Any) -> None:
        if getattr(self._thread_state, "is_in_handler", False) or not self._handler:
            return
        depth = getattr(self._thread_state, "pause_depth", 0)
        self._thread_state.pause_depth = depth + PAUSE_MARKERS.get(str(paths[0]), 0)
        if depth and operation in READ_OPERATIONS:
            return
        try:
            files = [os.path.join(os.getcwd(), os.fsdecode(path)) for path in paths]
        except (OSError, TypeError):  # a descriptor, or an argument that the call will refuse
            return
        self._thread_state.is_in_handler = True
        try:
            with self._lock:
                self._handler(operation, *files)
        finally:
            self._thread_state.is_in_handler = False
