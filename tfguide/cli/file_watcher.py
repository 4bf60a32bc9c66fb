"""For `--watch`: wait for a file to be saved, and cancel a run that the save made stale."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tfguide.util.files import StatSignature, get_signature
from tfguide.util.notifier import ChangeNotifier


class FileWatcher:
    def __init__(self, root: Path, paths: Iterable[str]) -> None:
        self._root = root
        self._signatures = self._stat_paths(paths)
        self._notifier = ChangeNotifier()
        self._notifier.watch_directories({(root / path).parent for path in self._signatures})

    def wait_for_changes(self) -> set[str]:
        while (current := self._stat_paths(self._signatures)) == self._signatures:
            self._notifier.wait()
        changed = {path for path in current if current[path] != self._signatures[path]}
        self._signatures = current
        return changed

    def has_changes(self, paths: Iterable[str]) -> bool:
        return any(new != self._signatures[path] for path, new in self._stat_paths(paths).items())

    @contextmanager
    def cancel_on_change(self, paths: list[str], cancel: Callable[[], None]) -> Iterator[None]:
        """Call `cancel` if one of `paths` changes in the block, to stop even an infinite loop."""
        finished = threading.Event()

        def poll_changes() -> None:
            while not finished.is_set():
                if self.has_changes(paths):
                    cancel()
                self._notifier.wait()

        self._signatures |= self._stat_paths(paths)  # the run includes every earlier save
        thread = threading.Thread(target=poll_changes, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            self._notifier.notify()
            thread.join()

    def _stat_paths(self, paths: Iterable[str]) -> dict[str, StatSignature | None]:
        return {path: get_signature(str(self._root / path)) for path in paths}
