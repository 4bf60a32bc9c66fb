"""Convert the `.tfguide/` of releases that ran snippets in the course itself.

Those moved the author's files into it during a run, so after a kill it may hold their only copy.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from tfguide.cache.manifest import OutputManifest
from tfguide.cache.set_aside import copy_aside
from tfguide.cache.store import OutputStore
from tfguide.project.course import Course
from tfguide.util.files import DIRECTORY, hash_json, hash_path, remove_path, write_atomically

_OLD_NAMES = ("running", "displaced", "parked", "store", "by-hand", "receipts", "outputs.json")
_RENAMED_FIELDS = {
    "fetched": "external_outputs",
    "borrowed": "used_outputs",
    "borrowed_digest": "used_outputs_digest",
}
_HEARTBEAT_SECONDS = 1


def upgrade_cache(course: Course, report: Callable[[str], None]) -> None:
    """Convert `course.cache` if it has the old layout. It is safe to repeat after a kill."""
    if not any((course.cache / name).exists() for name in _OLD_NAMES):
        return
    from tfguide.cache.lock import CourseLock  # slow to import

    (lock := CourseLock(course, report)).acquire()
    try:
        old_cache = _OldCache(course, report)
        old_cache.register_outputs()
        old_cache.undo_killed_runs()
        old_cache.restore_outputs()
        old_cache.convert_metadata()
        for name in (*_OLD_NAMES, "practice", "digests.json"):
            remove_path(course.cache / name)
    finally:
        lock.release()


class _OldCache:
    def __init__(self, course: Course, report: Callable[[str], None]) -> None:
        self._root, self._cache, self._report = course.root, course.cache, report
        self._manifest = OutputManifest(course)
        state: Any = next(_read_json_lines(self._cache / "outputs.json"), ({}, {}))
        versions, self._sets = state
        self._recorded = {pair for outputs in self._sets.values() for pair in outputs.items()}
        self._proofs = {(path, k): it[0] for path in versions for k, it in versions[path].items()}
        """For each path and digest, how that release came to take the file for an output."""

    def register_outputs(self) -> None:
        manifest, sets = self._manifest, self._sets
        for (path, digest), proof in self._proofs.items():
            if proof != "coincides" and (proof != "suspected" or (path, digest) in self._recorded):
                manifest.register_outputs({path: digest})
        for file in self._cache.glob("by-hand/*.json"):
            for notes in _read_json_lines(file):
                manifest.register_outputs({path: it for path, it, suspect in notes if not suspect})
        manifest.retained += [it for key in sets if key.startswith("answer:") for it in sets[key]]
        manifest.save()

    def undo_killed_runs(self) -> None:
        for journal in self._cache.glob("running/*/holds"):
            end_time = journal.stat().st_mtime + _HEARTBEAT_SECONDS
            entries = [entry[1:4] for entry in _read_json_lines(journal) if entry[0] == "hold"]
            for path, (kind, before) in {it[0]: it[1:] for it in reversed(entries)}.items():
                file = self._root / path
                backup = journal.with_name(hashlib.sha256(os.fsencode(path)).hexdigest())
                is_from_run = os.path.lexists(file) and file.lstat().st_ctime <= end_time
                if os.path.lexists(backup):
                    self._restore_file(backup, path, may_replace=is_from_run)
                elif kind == "emptied":
                    file.mkdir(parents=True, exist_ok=True)
                elif is_from_run and before is None and kind in ("written", "folder"):
                    self._manifest.register_outputs({path: hash_path(str(file)) or DIRECTORY})
        for file in list((displaced := self._cache / "displaced").rglob("*")):
            if file.is_symlink() or file.is_file():
                self._restore_file(file, file.relative_to(displaced).as_posix())

    def restore_outputs(self) -> None:
        root, cache = self._root, self._cache
        for path, digest in sorted(self._proofs, key=lambda it: it not in self._recorded):
            if digest == DIRECTORY and (path, digest) in self._recorded:
                with suppress(OSError):
                    (root / path).mkdir(parents=True)
            for copy in (cache / "store" / hash_json([path, digest]), cache / "parked" / path):
                is_kept = self._proofs[path, digest] == "watched" and os.path.lexists(root / path)
                if not is_kept and digest != DIRECTORY and hash_path(str(copy)) == digest:
                    self._restore_file(copy, path)
        self._manifest.save()
        for outputs in self._sets.values():
            if all(hash_path(f"{root}/{path}") == digest for path, digest in outputs.items()):
                OutputStore(cache).put(str(root), outputs)

    def convert_metadata(self) -> None:
        for file in (receipts := self._cache / "receipts/records").rglob("*.json"):
            name = file.relative_to(receipts).as_posix()
            outputs = self._sets.get(f"records:{name.removesuffix('.json')}", {})
            for fields in _read_json_lines(file):
                fields = {_RENAMED_FIELDS.get(key, key): value for key, value in fields.items()}
                content = json.dumps(fields | {"made": hash_json(outputs)}).encode()
                write_atomically(self._cache / "metadata/records" / name, content)

    def _restore_file(self, copy: Path, path: str, may_replace: bool = False) -> None:
        if os.path.lexists(file := self._root / path):
            if hash_path(str(file)) == hash_path(str(copy)):
                return
            if not self._manifest.get_digest(path):
                other = copy_aside(str(self._root), str(file if may_replace else copy))
                self._report(f"Another version of {path} is now {other}")
                if not may_replace:
                    return
            remove_path(file)
        file.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(copy, file)


def _read_json_lines(file: Path) -> Iterator[Any]:
    with suppress(OSError):
        for line in file.read_bytes().splitlines():
            with suppress(ValueError):  # a kill cut it short
                yield json.loads(line)
