"""File digests, cached by stat signature so that large data is read once."""

import marshal
import os
import threading
import time
from collections.abc import Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cached_property

from tfguide.project.course import Course
from tfguide.util.files import (
    DIRECTORY,
    DIRECTORY_SIGNATURE,
    StatSignature,
    get_signature,
    hash_file,
    is_same_version,
    write_atomically,
)

_CLOCK_RESOLUTION_NS = 2 * 10**9
"""A file that is younger than this could change again and keep its signature."""


class DigestCache:
    def __init__(self, course: Course) -> None:
        self._root, self._file = str(course.root), course.cache / "digests"
        self.is_closed = False
        """Set it to stop the threads that are hashing, as after Ctrl-C."""
        self.verified_paths: set[str] = set()
        """For these a new ctime alone is no change, since a sandbox's hard link causes one."""
        self._locks = [threading.Lock() for _ in range(64)]
        self._is_modified = False

    @cached_property
    def _entries(self) -> dict[str, tuple[StatSignature, str]]:
        with suppress(OSError, ValueError, TypeError, EOFError):
            return dict(marshal.loads(self._file.read_bytes()))
        return {}

    def get(self, path: str) -> tuple[str | None, StatSignature | None]:
        """Return the digest of `path`, and its signature at a time no earlier than the digest's.

        `path` is relative to the course, or absolute. Symbolic links are followed.
        """
        file = path if os.path.isabs(path) else f"{self._root}/{path}"
        if not (signature := get_signature(file)):
            return DIRECTORY if signature == DIRECTORY_SIGNATURE else None, signature
        with self._locks[hash(path) % len(self._locks)]:  # so that two jobs do not both read it
            if not (digest := self._get_cached(path, signature)):
                digest = self._hash_file(path, file, signature)
                signature = get_signature(file)
        return digest, signature

    def verify_signatures(self, signatures: Mapping[str, StatSignature | None]) -> None:
        """Accept the `signatures` that a run saw, before its sandbox linked to those files."""
        for path, signature in signatures.items():
            if signature and self._entries.get(path, (None,))[0] == signature:
                self.verified_paths.add(path)

    def _get_cached(self, path: str, signature: StatSignature) -> str | None:
        old_signature, digest = self._entries.get(path, (None, ""))
        if old_signature != signature:
            if not (path in self.verified_paths and is_same_version(old_signature, signature)):
                return None
            self._entries[path], self._is_modified = (signature, digest), True
        self.verified_paths.add(path)
        return digest

    def _hash_file(self, path: str, file: str, signature: StatSignature) -> str | None:
        if self.is_closed:
            raise CancelledError
        is_settled = time.time_ns() - signature[0] > _CLOCK_RESOLUTION_NS
        if (digest := hash_file(file)) and is_settled:
            self._entries[path], self._is_modified = (signature, digest), True
            self.verified_paths.add(path)
        return digest

    def save(self) -> None:
        if self._is_modified:
            self._is_modified = False
            with suppress(OSError):  # it only saves time
                write_atomically(self._file, marshal.dumps(self._entries.copy()))
