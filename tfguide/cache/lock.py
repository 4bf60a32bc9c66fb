"""The lock that lets one command at a time run a course's snippets and change its cache."""

import os
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress

from filelock import FileLock, Timeout

from tfguide.project.course import Course
from tfguide.tracing.paths import LOCKED_VARIABLE

_POLL_SECONDS = 0.1


class CourseLock:
    def __init__(self, course: Course, report: Callable[[str], None]) -> None:
        self.is_waiting = False
        self._course, self._report = course, report
        # A script that holds the lock may be waiting for this process, so each level of
        # descendants has its own lock file.
        depth = os.environ.get(LOCKED_VARIABLE, "").split("|").count(str(course.root))
        self._lock = FileLock(course.cache / f"records{depth or ''}.lock", thread_local=False)

    @property
    def is_held(self) -> bool:
        return self._lock.is_locked

    def is_held_elsewhere(self) -> bool:
        with suppress(Timeout), FileLock(self._lock.lock_file).acquire(timeout=0):
            return False
        return not self.is_held

    def acquire(self, is_cancelled: Callable[[], bool] = lambda: False) -> None:
        try:
            while not self.is_held:
                self._course.make_cache()
                try:
                    self._lock.acquire(_POLL_SECONDS if self.is_waiting else 0)
                except Timeout:
                    if not self.is_waiting:
                        self._report("Waiting for another tfguide that is running this course")
                    self.is_waiting = True
                    if is_cancelled():
                        raise CancelledError from None
        finally:
            self.is_waiting = False

    def release(self) -> None:
        self._lock.release()
