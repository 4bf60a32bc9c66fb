"""React to each file access of a run: fill its sandbox, protect the course, and log its inputs."""

import errno
import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from tfguide.cache.set_aside import copy_aside
from tfguide.cache.walk import is_environment
from tfguide.execution.sandbox import Sandbox
from tfguide.model.run import LINK_SUFFIX, AccessLog
from tfguide.tracing.operations import READ_OPERATIONS, Operation
from tfguide.tracing.paths import CACHE_DIRECTORY, PathClassifier, get_installed_module
from tfguide.util.files import (
    StatSignature,
    get_signature,
    is_directory,
    list_ancestors,
    list_directory,
    list_tree,
)

_ON_LINK_ITSELF = (Operation.CREATE, Operation.REMOVE, Operation.RENAME)
_ON_DIRECTORY_ENTRIES = (Operation.LIST, Operation.SEARCH, Operation.REMOVE, Operation.RENAME)
_WITHOUT_READING = (Operation.OVERWRITE, Operation.CREATE, Operation.RENAME, Operation.SEARCH)
_MAX_LINK_DEPTH = 40
_MAX_LOCK_COUNT = 1000
_SHARED_MEMORY_PREFIXES = ("/dev/shm/sem.", "/dev/shm/psm_")
"""Where multiprocessing creates its locks and buffers."""


class AccessTracker:
    def __init__(self, sandbox: Sandbox) -> None:
        self.log = AccessLog()
        self.on_entry: Callable[[str, str, Any], object] | None = None
        """Gets the table, key and value of each entry that is added to `log`."""
        self._sandbox = sandbox
        self._in_sandbox = PathClassifier(sandbox.root)
        self._in_course = PathClassifier(sandbox.course_root)
        self._resolved_directories: dict[str, str] = {}
        self._opened_keys: dict[str, str] = {}
        self._signatures_before_append: dict[str, StatSignature | None] = {}
        self._has_moved_external_file = False
        self._draft_directory: str | None = None
        self._lock_descriptor: int | None = None
        self._lock_count = 0

    def handle_access(self, operation: Operation, file: str, target: str = "") -> None:
        """An `AccessHandler`."""
        if not file.startswith(self._sandbox.root):
            if self._in_course.is_device(file):
                return
            if operation in READ_OPERATIONS and self._in_course.is_library(file):
                self._add_entry("modules", get_installed_module(file) or "", None)
                return
        if target:
            self._handle_transfer(operation, file, target)
        else:
            self._handle_path(operation, file)
        if operation in _ON_LINK_ITSELF:
            self._resolved_directories.clear()

    def start_drafts(self, temporary_directory: str) -> None:
        """From now on, refuse any write outside the sandbox and `temporary_directory`."""
        self._draft_directory = temporary_directory
        if self._lock_descriptor is not None:
            os.close(self._lock_descriptor)

    def _handle_transfer(self, operation: Operation, file: str, target: str) -> None:
        """Rename or link. Neither may leave a shared inode under a name that is not protected."""
        real_file = self._resolve_path(file, follow=False)
        if not os.path.lexists(real_file):
            self._handle_path(Operation.READ, file)
            return
        if path := self._in_sandbox.get_relative_path(real_file):
            for inner_path in (path, *self._sandbox.sync_tree(path)):
                self._unshare_file(inner_path, keep_content=True)
                self._handle_sandbox_path(Operation.LIST, inner_path)
                self._handle_sandbox_path(Operation.REMOVE, inner_path)
        else:
            is_link = operation is Operation.LINK
            # From then on, that file may be inside anything that the run has created.
            is_preexisting = self.log.writes.get(self._get_external_key(file, real_file), True)
            self._has_moved_external_file |= is_preexisting and not is_link
            self._handle_path(Operation.UPDATE if is_link else Operation.REMOVE, file)
        self._handle_path(Operation.RENAME, target)
        real_target = self._resolve_path(target, follow=False)
        if not (target_path := self._in_sandbox.get_relative_path(real_target)):
            return
        if self._has_moved_external_file and not (path or self._draft_directory):
            self._add_entry("set_aside", real_file, copy_aside(self._in_course.root, real_file))
        if list_directory(real_target):  # the rename is about to fail
            return
        for inner_path in list_tree(real_file):
            self._sandbox.sources.setdefault(f"{target_path}/{inner_path}", None)
            self._add_entry("writes", f"{target_path}/{inner_path}", False)

    def _handle_path(self, operation: Operation, file: str) -> None:
        real_file = self._resolve_path(file, follow=operation not in _ON_LINK_ITSELF)
        if operation is Operation.CREATE and os.path.lexists(real_file):
            operation = Operation.READ  # it fails, and changes nothing
        if path := self._in_sandbox.get_relative_path(real_file):
            self._handle_sandbox_path(operation, path)
            return
        is_write = operation not in READ_OPERATIONS
        if is_write and self._draft_directory and not self._in_course.is_device(real_file):
            if not real_file.startswith((self._draft_directory, *_SHARED_MEMORY_PREFIXES)):
                raise OSError(errno.EROFS, os.strerror(errno.EROFS), real_file)
        elif self._in_course.can_be_input(real_file) and operation is not Operation.SEARCH:
            path = self._in_course.get_relative_path(real_file)
            if path and not self._is_tool_path(path):
                self._check_course_access(operation, path)
                self._log_real_read(operation, path, real_file)
            else:
                key = real_file if path else self._get_external_key(file, real_file)
                self._handle_external_path(operation, key, real_file)
        if is_write and self._sandbox.is_shared_version(get_signature(real_file, False)):
            message = f"it writes {real_file}, which is linked into the course; use a relative path"
            self._refuse_access(real_file, message)

    def _handle_sandbox_path(self, operation: Operation, path: str) -> None:
        sandbox, file = self._sandbox, f"{self._sandbox.root}/{path}"
        if path in sandbox.linked_databases:
            self._unshare_file(path, keep_content=True)
        if operation in _ON_DIRECTORY_ENTRIES and path not in self.log.listings:
            names = sandbox.sync_directory(path)
            if operation is Operation.LIST and is_directory(file):
                self._add_entry("listings", path, names)
        is_source = path not in self.log.writes or sandbox.is_unmodified(path)  # a write may fail
        if is_source and operation not in _WITHOUT_READING:
            self._log_source(path)
        if operation in READ_OPERATIONS:
            return
        if operation is Operation.UPDATE_DESCRIPTOR and sandbox.is_shared(path):
            self._refuse_access(path, f"it changes {path} through a read-only descriptor")
        if operation not in _ON_LINK_ITSELF:
            self._unshare_file(path, keep_content=operation is not Operation.OVERWRITE)
        self._add_entry("writes", path, sandbox.sources.get(path) is not None)

    def _log_source(self, path: str) -> None:
        source = self._sandbox.sources.get(path)
        if source and source.is_dependency:
            self._add_entry("used_outputs", path, None)
        elif not (source and source.link_target):
            self._add_entry("reads", path, source and source.signature)
        elif not os.path.isabs(source.link_target):
            self._add_entry("reads", path + LINK_SUFFIX, source.signature)
        elif not os.path.exists(source.file):  # a broken link, which the author may yet fix
            self._add_entry("reads", path, None)

    def _handle_external_path(self, operation: Operation, key: str, real_file: str) -> None:
        if operation is Operation.READ:
            self._opened_keys[real_file] = key
        elif operation is Operation.LIST:  # the kernel gives only the real path of its descriptor
            key = self._opened_keys.get(real_file, key)
        if operation in (Operation.READ, Operation.LIST, Operation.UPDATE):
            self._log_real_read(operation, key, real_file)
        if operation not in READ_OPERATIONS and key not in self.log.writes:
            if operation is Operation.OVERWRITE:
                self._lock_external_file(real_file)
            elif operation is Operation.APPEND:
                self._signatures_before_append[key] = get_signature(real_file)
            self._add_entry("writes", key, os.path.lexists(real_file))

    def _log_real_read(self, operation: Operation, key: str, real_file: str) -> None:
        if operation is Operation.LIST and key not in self.log.listings:
            self._add_entry("listings", key, list_directory(real_file))
        elif key not in self.log.reads and key not in self.log.writes:
            self._add_entry("reads", key, get_signature(real_file))
        elif signature := self._signatures_before_append.get(key):
            self._add_entry("reads", key, signature)

    def _check_course_access(self, operation: Operation, path: str) -> None:
        """The run reaches the course itself, where it may only read the author's files."""
        suffix = "by its absolute path in the course; use a relative path, or one from `__file__`"
        if operation not in READ_OPERATIONS:
            self._refuse_access(path, f"it writes {path} {suffix}")
        source = self._sandbox.sources.get(path)
        is_hidden = not self._sandbox.hidden_paths.isdisjoint([path, *list_ancestors(path)])
        is_dependency = source and source.is_dependency and source.signature
        if is_hidden or is_dependency or path in self.log.writes:
            self._refuse_access(path, f"it reads the output {path} {suffix}")

    def _refuse_access(self, key: str, message: str) -> NoReturn:
        """Fail this access, and the run too, even if the snippet handles the error."""
        self._add_entry("violations", key, message)
        raise OSError(errno.EROFS, message)

    def _unshare_file(self, path: str, keep_content: bool) -> None:
        try:
            self._sandbox.unshare_file(path, keep_content)
        except OSError as failure:
            self._refuse_access(path, f"{path} cannot be copied for writing: {failure.strerror}")

    def _is_tool_path(self, path: str) -> bool:
        """Git and pip may write their own directories, which the sandbox links to."""
        directories = (f"{self._in_course.root}/{it}" for it in (path, *list_ancestors(path)))
        return path.partition("/")[0] == ".git" or any(map(is_environment, directories))

    def _resolve_path(self, file: str, follow: bool, depth: int = 0) -> str:
        """Return the real path of `file`, synchronising each part of it that is in the sandbox."""
        directory, name = os.path.split(file)
        if directory == file or self._in_course.is_device(file):
            return file if file.strip("/") else "/"  # `split` keeps the two slashes of //a
        if (parent := self._resolved_directories.get(directory)) is None:
            parent = self._resolve_path(directory, True, depth)
            self._resolved_directories[directory] = parent
        if name in ("", ".", ".."):
            return os.path.dirname(parent) if name == ".." else parent
        file = os.path.join(parent, name)
        path = self._in_sandbox.get_relative_path(file)
        try:
            source = self._sandbox.sync_path(path) if path else None
        except OSError as failure:
            self._refuse_access(file, f"{path} cannot be put in its sandbox: {failure.strerror}")
        is_plain = source and not source.link_target and path not in self.log.writes
        if is_plain or not (follow and os.path.islink(file)) or self._sandbox.is_shared(path or ""):
            return file
        if depth == _MAX_LINK_DEPTH:
            raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), file)
        if path and path not in self.log.writes:
            self._log_source(path)
        return self._resolve_path(os.path.join(parent, os.readlink(file)), True, depth + 1)

    def _get_external_key(self, file: str, real_file: str) -> str:
        """Keep the links in the last part of `file`, since they may later lead elsewhere."""
        head, parent, tail = file.rpartition(f"{os.sep}..{os.sep}")
        key = os.path.join(self._resolve_path(head + parent, True), tail) if head else file
        key = os.path.normpath(key)
        if self._in_sandbox.get_relative_path(key):
            key = real_file
        elif file.startswith(self._sandbox.root):
            key = os.path.relpath(key, self._sandbox.root)
        return key.replace(os.sep, "/")

    def _lock_external_file(self, file: str) -> None:
        """Wait for any parallel run that overwrites `file` too, so that each reads its own."""
        if sys.platform == "win32" or self._lock_count == _MAX_LOCK_COUNT:
            return
        import fcntl

        self._lock_count += 1
        with suppress(OSError):  # EDEADLK, if two runs would wait for each other
            if self._lock_descriptor is None:
                lock_file = os.path.join(self._in_course.root, CACHE_DIRECTORY, "external.lock")
                self._lock_descriptor = os.open(lock_file, os.O_WRONLY | os.O_CREAT)
            fcntl.lockf(self._lock_descriptor, fcntl.LOCK_EX, 1, zlib.crc32(os.fsencode(file)))

    def _add_entry(self, table_name: str, key: str, value: Any) -> None:
        if key and key not in (table := getattr(self.log, table_name)):
            table[key] = value
            if self.on_entry:
                self.on_entry(table_name, key, value)
