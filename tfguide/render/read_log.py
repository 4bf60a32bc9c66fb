"""Observe which files a build reads for each page, to find the pages that an edit outdates."""

import os
import sys
import sysconfig
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from tfguide.util.files import StatSignature, get_signature, is_same_version

WHOLE_SITE = ""
"""The reader of a file that was not opened for one page, such as a template or a style sheet."""

_active = threading.local()


class ReadLog:
    def __init__(self) -> None:
        self.reader = WHOLE_SITE
        """The path of the page that is being converted."""
        self.outdated_readers: set[str] = set()
        self._ignored_prefixes: tuple[str, ...] = ()
        self._signatures: dict[str, StatSignature | None] = {}
        self._readers: defaultdict[str, set[str]] = defaultdict(set)
        self.ignore_directories(*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))

    def ignore_directories(self, *directories: str) -> None:
        self._ignored_prefixes += tuple(it + os.sep for it in directories)

    def add_file(self, file: str) -> None:
        if not file.startswith(self._ignored_prefixes):
            self._signatures.setdefault(file, get_signature(file))
            self._readers[file].add(self.reader)

    def assign_source(self, file: str, page: str) -> None:
        """The whole site does not depend on it, although it was also read to classify it."""
        self._signatures.setdefault(file, get_signature(file))
        self._readers[file] = self._readers[file] - {WHOLE_SITE} | {page}

    def pop_outdated_readers(self) -> set[str]:
        """Return the readers of the files that have changed, and forget those files."""
        readers, self.outdated_readers = self.outdated_readers, set()
        for file, signature in list(self._signatures.items()):
            if not is_same_version(get_signature(file), signature):
                del self._signatures[file]
                readers |= self._readers.pop(file)
        return readers


@contextmanager
def log_reads(log: ReadLog | None) -> Iterator[None]:
    """Add the files that the calling thread opens to `log`, or to no log if it is None."""
    if log:
        _install_audit_hook()
    previous, _active.log = getattr(_active, "log", None), log
    try:
        yield
    finally:
        _active.log = previous


def log_missing_file() -> None:
    """No audit event tells where the present reader looked, so every update includes it."""
    if log := getattr(_active, "log", None):
        log.outdated_readers.add(log.reader)


@cache
def _install_audit_hook() -> None:
    sys.addaudithook(_handle_audit_event)


def _handle_audit_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and (log := getattr(_active, "log", None)):
        file, _, flags = arguments
        if not (isinstance(file, int) or flags & (os.O_WRONLY | os.O_RDWR)):
            log.add_file(str(Path(os.fsdecode(file)).absolute()))
