"""Wake a waiting thread as soon as the operating system reports a file change."""

import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

POLL_SECONDS = 0.25
"""The timeout of `wait`. WSL and shared directories send no events, so callers must also poll."""
_DEBOUNCE_SECONDS = 0.015

_WRITES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
]


class ChangeNotifier(events.FileSystemEventHandler):
    def __init__(self) -> None:
        self._notified = threading.Event()
        self._last_write = 0.0
        self._written_files: set[str] = set()
        self._observer = Observer()
        self._observer.start()

    def watch_directories(self, directories: Iterable[Path]) -> None:
        for directory in directories:
            with suppress(OSError):  # the directory is missing, or the watch limit is reached
                self._observer.schedule(self, str(directory), recursive=True, event_filter=_WRITES)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._written_files.update(
            map(os.fsdecode, filter(None, (event.src_path, event.dest_path)))
        )
        self._last_write = time.monotonic()
        self.notify()

    def notify(self) -> None:
        self._notified.set()

    def pop_written_files(self) -> list[str]:
        return [self._written_files.pop() for _ in range(len(self._written_files))]

    def wait(self, timeout: float = POLL_SECONDS) -> bool:
        """Return whether it was notified. Debounced, because editors save in several steps."""
        was_notified = self._notified.wait(timeout)
        deadline = time.monotonic() + POLL_SECONDS
        while (delay := min(self._last_write + _DEBOUNCE_SECONDS, deadline) - time.monotonic()) > 0:
            time.sleep(delay)
        self._notified.clear()
        return was_notified
