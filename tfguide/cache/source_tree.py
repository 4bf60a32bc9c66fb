"""The course as a run sees it: the author's files, without any snippet's outputs.

An input has a key, which is relative to the course or absolute:

    data/a.csv      a file's content, or that a directory or nothing is there
    data/           the names in a directory
    latest//        the target of a symbolic link that leads to another path in the course
    data/*/*.png    many files or directories, folded into a pattern
    **              every data file, for a run that was not traced; `**.py` adds code
    *inputs         the files that the `inputs` setting matches
"""

import glob
import os
import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property

from tfguide.cache.digests import DigestCache
from tfguide.cache.manifest import OutputManifest
from tfguide.cache.metadata import Inputs
from tfguide.cache.walk import (
    BROWSING_ARTIFACTS,
    is_built_site,
    is_ignored_name,
    list_data_files,
    walk_directory,
)
from tfguide.model.run import LINK_SUFFIX
from tfguide.project.course import Course
from tfguide.util.files import (
    DIRECTORY,
    StatSignature,
    hash_json,
    hash_path,
    join_path,
    list_directory,
)
from tfguide.util.git import GitFiles

ALL_DATA, ALL_DATA_AND_CODE, DECLARED = BLANKET_KEYS = "**", "**.py", "*inputs"


class SourceTree:
    """It caches every answer, so a later look at the course needs a new tree."""

    def __init__(self, course: Course, manifest: OutputManifest, digests: DigestCache) -> None:
        self.course, self.manifest, self.digests = course, manifest, digests
        self.root = str(course.root)
        self.signatures: dict[str, StatSignature | None] = {}
        """Of the files that have been fingerprinted."""
        self._records_directory = posixpath.normpath(course.records)
        self._fingerprints: Inputs = {}
        self._matches: dict[str, Inputs] = {}
        self._listings: dict[str, list[str]] = {}
        self._output_flags: dict[str, bool] = {}

    def get_fingerprint(self, key: str) -> str | None:
        return hash_json(self.get_matches(key)) if is_pattern(key) else self._hash_entry(key)

    def get_clone_fingerprint(self, key: str) -> str | None:
        """Return the fingerprint that `key` would have in a clone, which lacks ignored files."""
        if not is_pattern(key):
            return self._hash_clone_entry(key)
        matches = {member: self._hash_clone_entry(member) for member in self.get_matches(key)}
        return hash_json({member: it for member, it in matches.items() if it})

    def get_matches(self, pattern: str) -> Inputs:
        """Return the fingerprints of a pattern's members. A blanket key omits directories."""
        if pattern not in self._matches:
            omitted = (None, DIRECTORY) if pattern in BLANKET_KEYS else (None,)
            members = ((member, self._hash_entry(member)) for member in self.list_members(pattern))
            self._matches[pattern] = {member: it for member, it in members if it not in omitted}
        return self._matches[pattern]

    def get_breakdown(self, key: str) -> Inputs | None:
        """Return enough of a pattern or a listing to tell later which file changed."""
        if is_pattern(key):
            return self.get_matches(key)
        return dict.fromkeys(self.list_members(key), "listed") if is_listing(key) else None

    def list_members(self, key: str) -> list[str]:
        """Return the keys that a pattern matches, or the paths in a listing."""
        if key in (ALL_DATA, ALL_DATA_AND_CODE):
            files = list_data_files(self.course, include_code=key == ALL_DATA_AND_CODE)
            return [path for path in files if not self._is_tool_file(path)]
        if key == DECLARED:
            return list(self._list_declared())
        if not is_pattern(key):
            return [join_path(key[:-1] or "/", name) for name in self._list_names(key[:-1] or "/")]
        parts = key.rstrip("/").split("/")
        first = next(index for index, part in enumerate(parts) if part.startswith("*"))
        paths = ["/".join(parts[:first]) or ("/" if first else ".")]
        for suffix in (part.removeprefix("*") for part in parts[first:]):
            paths = [
                join_path(directory, name)
                for directory in paths
                for name in self._list_names(directory)
                if name.endswith(suffix)
            ]
        return [f"{path}/" for path in paths] if key.endswith("/") else paths

    def hash_names(self, directory: str, names: list[str]) -> str | None:
        """Return the fingerprint that `directory` has if it holds `names`."""
        return _hash_listing(self._filter_names(directory, names))

    def _filter_names(self, directory: str, names: Iterable[str]) -> list[str]:
        """Return those of the `names` in `directory` that count in a listing, sorted."""
        paths = {name: join_path(directory, name) for name in names if not is_ignored_name(name)}
        return sorted(
            name
            for name, path in paths.items()
            if not (self.is_output(path) or self._is_tool_file(path))
            if "." in name or not is_built_site(os.path.join(self.root, path))
        )

    def is_output(self, path: str) -> bool:
        """A directory is an output only until the author puts a file in it."""
        if path not in self.manifest.outputs:
            return False
        if path not in self._output_flags:
            digest = self.manifest.get_digest(path)
            names = list_directory(f"{self.root}/{path}") if digest == DIRECTORY else []
            children = (f"{path}/{name}" for name in names if name not in BROWSING_ARTIFACTS)
            self._output_flags[path] = digest is not None and all(map(self.is_output, children))
        return self._output_flags[path]

    @cached_property
    def outermost_outputs(self) -> list[str]:
        """The outputs in the course that are not inside a directory which is itself one."""
        outputs = set(filter(self.is_output, list(self.manifest.outputs)))
        return [path for path in outputs if path.rpartition("/")[0] not in outputs]

    def _hash_entry(self, key: str) -> str | None:
        """Fingerprint one file, link or listing, even if its name has a `*`."""
        if key not in self._fingerprints:
            if key.endswith(LINK_SUFFIX):
                fingerprint = hash_path(f"{self.root}/{key.rstrip('/')}")
            elif key.endswith("/"):
                fingerprint = _hash_listing(self._list_names(key[:-1] or "/"))
            elif self.is_output(key):
                fingerprint = None
            else:
                fingerprint, self.signatures[key] = self.digests.get(key)
            self._fingerprints[key] = fingerprint
        return self._fingerprints[key]

    def _hash_clone_entry(self, key: str) -> str | None:
        if is_listing(key):
            paths = filter(self._git_files.contains, self.list_members(key))
            return _hash_listing([posixpath.basename(path) for path in paths])
        return self._hash_entry(key) if self._git_files.contains(key.rstrip("/")) else None

    def _list_names(self, directory: str) -> list[str]:
        if directory not in self._listings:
            names = list_directory(os.path.join(self.root, directory))
            self._listings[directory] = self._filter_names(directory, names)
        return self._listings[directory]

    def _list_declared(self) -> Iterator[str]:
        for pattern in self.course.inputs:
            for match in glob.glob(pattern, root_dir=self.root, recursive=True):
                path = posixpath.normpath(match.replace(os.sep, "/"))
                yield from (path, *walk_directory(self.root, path))

    def _is_tool_file(self, path: str) -> bool:
        if path.startswith(f"{self._records_directory}/"):
            return path in self._record_paths or path.endswith(".tmp")
        return path in (self._records_directory, "site", ".pytest_cache")

    @cached_property
    def _record_paths(self) -> set[str]:
        return {f"{self._records_directory}/{name}.json" for name in self.course.find_snippets()}

    @cached_property
    def _git_files(self) -> GitFiles:
        return GitFiles(self.root)


def _hash_listing(names: list[str]) -> str | None:
    return hash_json(names) if names else None


def is_pattern(key: str) -> bool:
    return key.startswith("*") or "/*" in key


def is_listing(key: str) -> bool:
    return key.endswith("/") and not key.endswith(LINK_SUFFIX)
