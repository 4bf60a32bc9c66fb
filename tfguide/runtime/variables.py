"""Report the environment variables that course code reads."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

from tfguide.model.messages import ReadVariable
from tfguide.runtime.reporter import Reporter
from tfguide.tracing.paths import PathClassifier
from tfguide.util.modules import get_top_package

# Modules that read a variable, or start a subprocess, only on behalf of their caller.
_OS_WRAPPERS = ("os", "collections.abc", "_collections_abc", "posixpath", "ntpath")
_PROCESS_WRAPPERS = (*_OS_WRAPPERS, "subprocess", "asyncio", "IPython", "pexpect", "ptyprocess")


class EnvironmentTracker:
    def __init__(self, classifier: PathClassifier, reporter: Reporter) -> None:
        self.values: set[str] = set()
        """The values that were read. They never leave this process."""
        self._classifier, self._reporter = classifier, reporter
        self._reported: set[str | None] = set()
        self._being_copied: set[str] = set()
        tracker = self

        class Environment(type(os.environ)):  # type: ignore[misc]
            def __getitem__(self, name: str) -> Any:
                value = ""
                try:
                    return (value := super().__getitem__(name))
                finally:
                    tracker.handle_read(name, value, sys._getframe(1))

            def __iter__(self) -> Iterator[str]:
                names = list(super().__iter__())
                tracker.handle_copy(names, sys._getframe(1))
                return iter(names)

        os.environ.__class__ = Environment

    def handle_read(self, name: str, value: str, frame: FrameType) -> None:
        if not self._is_called_by_course(frame, _OS_WRAPPERS):
            return
        if name in self._being_copied:
            self._being_copied.remove(name)
            if len(value) > 3:  # in a full copy, a short value is no secret and matches by chance
                self.values.add(value)
        else:
            self.values.add(value)
            self._report_read(name)

    def handle_copy(self, names: list[str], frame: FrameType) -> None:
        if self._is_called_by_course(frame, _OS_WRAPPERS):
            self._being_copied = set(names)
            self._report_read(None)

    def handle_subprocess(self, frame: FrameType) -> None:
        """Report all variables, as a subprocess's reads cannot be observed."""
        if self._is_called_by_course(frame, _PROCESS_WRAPPERS):
            self._report_read(None)

    def report_all(self) -> None:
        self._report_read(None)

    def _is_called_by_course(self, frame: FrameType, wrappers: tuple[str, ...]) -> bool:
        while frame.f_back:
            module = frame.f_globals.get("__name__", "")
            if module not in wrappers and get_top_package(module) not in wrappers:
                break
            frame = frame.f_back
        return self._classifier.is_course_code(frame.f_code.co_filename)

    def _report_read(self, name: str | None) -> None:
        if name not in self._reported:
            self._reported.add(name)
            with suppress(OSError):  # a forked child closes its descriptors before exec
                self._reporter.send(ReadVariable(name))
