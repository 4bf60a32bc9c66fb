"""Detect edits to a course's pages, exercises and settings, and to the inputs of its snippets."""

import os
import time
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from tfguide.build.scanner import Scanner
from tfguide.build.status import SnippetStatus
from tfguide.cache.source_tree import is_listing, is_pattern
from tfguide.cache.walk import walk_directory
from tfguide.project.documents import LESSON_SUFFIXES
from tfguide.project.imports import read_imports
from tfguide.project.parsers.defaults import PROJECT_FILES
from tfguide.util.files import StatSignature, get_signature

_SETTINGS_FILES = {"pyproject.toml", *PROJECT_FILES}
_MAX_POLL_DELAY_SECONDS = 1
"""How long other work may postpone a poll of every file."""


class Changes(NamedTuple):
    paths: set[str]
    affects_inputs: bool
    """Whether one of `paths` is a helper module or a lesson's data."""
    affects_layout: bool
    """Whether the settings changed, or which files are pages, lessons and exercises."""


class CourseWatcher:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        # Separate pollers, so that a large data set does not delay the detection of source edits.
        self._source_poller = _FilePoller(scanner, self._list_source_files)
        self._data_poller = _FilePoller(scanner, self._list_data_files)
        self._helpers_by_lesson: dict[str, Collection[str]] = {}
        self._input_keys_by_lesson: dict[str, Collection[str]] = {}
        self._kinds = {path: self._classify_source(path) for path in self._source_poller.paths}

    def update_dependencies(self, lessons: Iterable[SnippetStatus]) -> None:
        """Watch the present helpers and inputs of `lessons`. Other lessons keep theirs."""
        root = self._scanner.course.root
        for lesson in lessons:
            helpers = read_imports(root, lesson.snippet).helpers if lesson.snippet else ()
            self._helpers_by_lesson[lesson.name] = list(helpers)
            self._input_keys_by_lesson[lesson.name] = lesson.input_keys
        self._source_poller.set_keys(set[str]().union(*self._helpers_by_lesson.values()))
        self._data_poller.set_keys(set[str]().union(*self._input_keys_by_lesson.values()))

    def poll_changes(self, written_files: Iterable[str], is_idle: bool) -> Changes:
        """`written_files` are those that the operating system has reported."""
        root = self._scanner.course.root
        written_paths = {Path(os.path.relpath(file, root)).as_posix() for file in written_files}
        sources = self._source_poller.pop_changes(written_paths, is_idle)
        data = self._data_poller.pop_changes(written_paths, is_idle)
        kinds = {path: self._classify_source(path) for path in sources}
        has_new_kinds = any(self._kinds.get(path) != kind for path, kind in kinds.items())
        self._kinds |= kinds
        has_new_settings = any(path.rpartition("/")[2] in _SETTINGS_FILES for path in sources)
        return Changes(
            sources | data,
            affects_inputs=bool(data or sources & self._source_poller.keys),
            affects_layout=has_new_kinds or has_new_settings,
        )

    def _classify_source(self, path: str) -> str | None:
        """Return None for a file that is missing, or is no part of the layout."""
        course = self._scanner.course
        is_in_layout = course.docs.contains(path) or path.startswith(f"{course.exercises}/")
        if not ((is_in_layout or course.get_script_name(path)) and (course.root / path).exists()):
            return None
        is_document = course.docs.contains(path) and path.endswith(LESSON_SUFFIXES)
        return course.classify_document(path) if is_document else "plain"

    def _list_source_files(self, helpers: set[str]) -> set[str]:
        course = self._scanner.course
        root = str(course.root)
        pages = {
            *walk_directory(root, course.docs.directory),
            *walk_directory(root, course.exercises),
        }
        return {*_SETTINGS_FILES, *pages, *course.find_scripts().values(), *helpers}

    def _list_data_files(self, keys: set[str]) -> set[str]:
        tree = self._scanner.create_tree()
        patterns, paths = set(filter(is_pattern, keys)), set[str]()
        for key in (keys - patterns).union(*map(tree.list_members, patterns)):
            paths.update(tree.list_members(key) if is_listing(key) else [key.rstrip("/")])
        return paths


class _FilePoller:
    def __init__(self, scanner: Scanner, list_paths: Callable[[set[str]], set[str]]) -> None:
        self.keys: set[str] = set()
        self.paths: set[str] = set()
        self._scanner, self._list_paths = scanner, list_paths
        self._signatures: dict[str, StatSignature | None] = {}
        self._changed_paths: set[str] = set()
        self._next_poll_time = 0.0
        self._poll_all_files()

    def set_keys(self, keys: set[str]) -> None:
        """A file that enters or leaves the watched set does not count as changed."""
        if keys != self.keys:
            self._changed_paths |= self._poll_all_files()
            self.keys = keys
            self._poll_all_files()

    def pop_changes(self, written_paths: set[str], is_idle: bool) -> set[str]:
        delay = 0 if is_idle else _MAX_POLL_DELAY_SECONDS
        if time.monotonic() >= self._next_poll_time + delay:
            self._changed_paths |= self._poll_all_files()
        changed = self._changed_paths | self._update_signatures(written_paths & self.paths)
        self._changed_paths = set()
        return changed

    def _poll_all_files(self) -> set[str]:
        """It is throttled to a sixth of the time."""
        start_time = time.thread_time()
        self.paths = self._list_paths(self.keys)
        changed = self._update_signatures(self.paths | self._signatures.keys())
        self._next_poll_time = time.monotonic() + 5 * (time.thread_time() - start_time)
        return changed

    def _update_signatures(self, paths: Iterable[str]) -> set[str]:
        previous, changed = self._signatures, set[str]()
        if candidates := [it for it in paths if self._read_signature(it) != previous.get(it)]:
            with self._scanner.tree_lock:  # so that no checkout changes them meanwhile
                tree = self._scanner.create_tree()
                for path in candidates:
                    signature = None if tree.is_output(path) else self._read_signature(path)
                    if signature != previous.get(path):
                        changed.add(path)
                        previous[path] = signature
        return changed

    def _read_signature(self, path: str) -> StatSignature | None:
        """Omits the ctime, which changes when a sandbox hard-links the file."""
        root = self._scanner.course.root
        signature = get_signature(os.path.join(root, path)) if path in self.paths else None
        return signature and signature[:4]
