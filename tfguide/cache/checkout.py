"""The only code that writes outputs into the course."""

import os
from base64 import b64decode
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tfguide.cache.manifest import OutputManifest
from tfguide.cache.repository import CacheEntry
from tfguide.cache.walk import BROWSING_ARTIFACTS
from tfguide.project.course import Course
from tfguide.util.copying import MEGABYTE, CopyBudget, copy_file, link_or_copy
from tfguide.util.files import DIRECTORY, get_signature, hash_path, remove_path
from tfguide.util.git import list_tracked_files


class Checkout:
    """Makes the course hold the outputs of `entries`, of which later ones take precedence.

    The caller must hold the course's lock.
    """

    def __init__(
        self, course: Course, manifest: OutputManifest, entries: Iterable[CacheEntry]
    ) -> None:
        self._course, self._manifest = course, manifest
        self._writers = {path: entry for entry in entries for path in entry.outputs}
        self._expected = {path: entry.outputs[path] for path, entry in self._writers.items()}
        self._present = {path: manifest.get_digest(path) for path in list(manifest.outputs)}
        self._budget = CopyBudget(max_file_size=64 * MEGABYTE, total_size=64 * MEGABYTE)
        self._staging_directories: dict[str, str] = {}

    def remove_obsolete(self) -> bool:
        """Remove every other output. Return whether any stays as data, since git tracks it."""
        retained = set(self._manifest.retained)
        obsolete = [
            path
            for path, digest in self._present.items()
            if digest != self._expected.get(path) and path not in retained
            if digest and not (path in self._expected and self._is_available(path))
        ]
        tracked = list_tracked_files(str(self._course.root)) if obsolete else set()
        for path in sorted(obsolete, reverse=True):  # a directory comes after its contents
            if path in tracked:
                self._manifest.release_output(path)
            else:
                self._remove_output(path)
        return not tracked.isdisjoint(obsolete)

    def write_outputs(self) -> list[str]:
        """Return the outputs that were not written, since a file of the author's is there."""
        manifest, conflicts = self._manifest, []
        missing = {}
        for path, digest in self._expected.items():
            if self._present.get(path) == digest:
                continue
            if self._is_writable(path):
                missing[path] = digest
            elif digest != DIRECTORY and hash_path(self._get_file(path)) != digest:
                conflicts.append(path)
        manifest.register_outputs(missing)
        manifest.save()  # first, so that a kill leaves no output unregistered
        for path in sorted(filter(self._is_available, missing)):
            try:
                self._write_output(path)
            except (FileExistsError, IsADirectoryError, NotADirectoryError):
                conflicts.append(path)
        for path in list(manifest.outputs):  # forget the versions that are not in the course
            if present := self._present.get(path):
                manifest.outputs[path] = {present: manifest.outputs[path].get(present)}
            else:
                del manifest.outputs[path]
        manifest.save()
        return conflicts

    def _get_file(self, path: str) -> str:
        return f"{self._course.root}/{path}"

    def _is_available(self, path: str) -> bool:
        entry = self._writers[path]
        is_in_record = self._expected[path] == DIRECTORY or path in entry.record.attachments
        return is_in_record or bool(entry.stored and entry.stored.get_file(path))

    def _is_writable(self, path: str) -> bool:
        return not os.path.lexists(self._get_file(path)) or bool(self._manifest.get_digest(path))

    def _remove_output(self, path: str) -> None:
        file = self._get_file(path)
        if (digest := self._manifest.get_digest(path)) is None:  # it was edited just now
            return
        with suppress(PermissionError):  # an unreadable directory need not be empty
            if digest != DIRECTORY or BROWSING_ARTIFACTS.issuperset(os.listdir(file)):
                remove_path(file)
                self._present[path] = None

    def _write_output(self, path: str) -> None:
        file, digest = self._get_file(path), self._expected[path]
        if DIRECTORY in (digest, self._present.get(path)):
            self._remove_output(path)
        if digest == DIRECTORY:
            os.makedirs(file, exist_ok=True)
        else:
            self._replace_file(path, file)
        self._present[path] = digest
        self._manifest.outputs[path][digest] = get_signature(file, follow_links=False)

    def _replace_file(self, path: str, file: str) -> None:
        entry, directory = self._writers[path], os.path.dirname(file)
        if directory not in self._staging_directories:
            os.makedirs(directory, exist_ok=True)
            cache = str(self._course.cache)
            # A linked directory may be on another file system, where a rename from the cache fails.
            is_same_device = os.stat(directory).st_dev == os.stat(cache).st_dev
            self._staging_directories[directory] = cache if is_same_device else directory
        temporary_file = f"{self._staging_directories[directory]}/.checkout.tmp"
        with suppress(FileNotFoundError):
            os.remove(temporary_file)
        if not (entry.stored and (stored_file := entry.stored.get_file(path))):
            Path(temporary_file).write_bytes(b64decode(entry.record.attachments[path]))
        elif os.path.islink(stored_file) or (
            not self._budget.try_spend(os.stat(stored_file).st_size)
            and entry.stored.may_link(stored_file)
        ):
            link_or_copy(stored_file, temporary_file)
        else:
            copy_file(stored_file, temporary_file)
        if not self._is_writable(path):  # the author saved it during the copy
            os.remove(temporary_file)
            raise FileExistsError(file)
        os.replace(temporary_file, file)
