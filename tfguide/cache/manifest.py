"""Which files in the course are outputs. A checkout replaces or removes no other."""

import glob
import json
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from tfguide.model.run import Digests
from tfguide.project.course import Course
from tfguide.util.files import (
    StatSignature,
    get_signature,
    hash_path,
    is_same_version,
    write_atomically,
)

type OutputVersions = dict[str, dict[str, StatSignature | None]]
"""For each path, its registered digests and the signature that each was last seen with."""


class OutputManifest:
    """A file is an output while it has a registered digest, so an edit makes it the author's. So
    does a move or a link that puts an existing file at its path, even with the same content."""

    def __init__(self, course: Course) -> None:
        self.outputs: OutputVersions = {}
        self.retained: list[str] = []
        """The outputs of a learner's answers, which no checkout removes."""
        self.unconfirmed: dict[str, Digests] = {}
        """By snippet, what appeared while plain Python ran it but was not seen being written."""
        self._root, self._file = str(course.root), course.cache / "manifest.json"
        self._content = b""
        self._registration_files: list[Path] = []
        self._released: set[str] = set()
        self.reload()

    def reload(self) -> None:
        """Read what other processes have registered."""
        with suppress(OSError, ValueError, TypeError):
            if (content := self._file.read_bytes()) != self._content:
                self.outputs, self.retained, self.unconfirmed, *location = json.loads(content)
                self._content = content
                if location != [self._get_location()]:  # a copy of the course has other inodes
                    self.outputs = {path: dict.fromkeys(it) for path, it in self.outputs.items()}
        self._registration_files = list(self._file.parent.glob("registrations/*.json"))
        for file in self._registration_files:
            with suppress(OSError, ValueError):
                name, outputs, unconfirmed = json.loads(file.read_bytes())
                self.outputs |= {k: self.outputs.get(k, {}) | it for k, it in outputs.items()}
                self.unconfirmed[name] = self.unconfirmed.get(name, {}) | unconfirmed

    def save(self) -> None:
        """The caller must hold the course's lock."""
        fields = [self.outputs, self.retained, self.unconfirmed, self._get_location()]
        if (content := json.dumps(fields).encode()) != self._content or not self._file.exists():
            write_atomically(self._file, content)
            self._content = content
        while self._registration_files:
            self._registration_files.pop().unlink(missing_ok=True)

    def register_outputs(self, outputs: Digests) -> None:
        for path, digest in outputs.items():
            self.outputs.setdefault(path, {})[digest] = None

    def release_output(self, path: str) -> None:
        """Make the output at `path` the author's file."""
        self.outputs.pop(path, None)
        self._released.add(path)

    def adopt_outputs(self, outputs: Digests, inputs: Mapping[str, str | None]) -> None:
        """Register the files that match the `outputs` of a record from another machine. A file
        that is among its `inputs` too was the author's before that run rewrote it."""
        for pattern, digest in outputs.items():
            for path in glob.glob(pattern, root_dir=self._root) if "*" in pattern else [pattern]:
                is_known = path in self._released or digest in self.outputs.get(path, ())
                if (
                    not (is_known or inputs.get(path))
                    and hash_path(f"{self._root}/{path}") == digest
                ):
                    self.register_outputs({path: digest})

    def confirm_outputs(self, name: str, written_paths: Collection[str]) -> None:
        """Register the unconfirmed files of the snippet `name` that a run of it also writes."""
        files = self.unconfirmed.get(name, {})
        self.register_outputs({path: files.pop(path) for path in files.keys() & written_paths})

    def list_unconfirmed(self, name: str) -> list[str]:
        files = list(self.unconfirmed.get(name, {}).items())
        return [path for path, digest in files if hash_path(f"{self._root}/{path}") == digest]

    def settle_unconfirmed(self, name: str, written_paths: Collection[str]) -> None:
        """After a run, those that it did not write are the author's, and visible from now on."""
        self.confirm_outputs(name, written_paths)
        if self.unconfirmed.pop(name, None) is not None:
            self.save()

    def get_digest(self, path: str) -> str | None:
        """Return the digest of the file at `path`, or None unless that is a registered output."""
        file, versions = f"{self._root}/{path}", self.outputs.get(path)
        if not versions or (signature := get_signature(file, follow_links=False)) is None:
            return None
        for known_digest, known_signature in list(versions.items()):
            if is_same_version(signature, known_signature):
                return known_digest
        if not (digest := hash_path(file)) or digest not in versions:
            return None
        if (known := versions[digest]) and known[2] != signature[2] and known[0] >= signature[0]:
            return None  # another inode, which is no newer, so the output was not just rewritten
        versions[digest] = signature
        return digest

    def _get_location(self) -> StatSignature | None:
        """Return the signature of a file that is written once, which no copy of it has."""
        return get_signature(str(self._file.with_name(".gitignore")))


def queue_registration(
    course: Course, name: str, outputs: OutputVersions, unconfirmed: Digests
) -> None:
    """Register the outputs of the snippet `name` from a process that does not hold the lock."""
    file = course.make_cache() / "registrations" / f"{os.urandom(8).hex()}.json"
    write_atomically(file, json.dumps([name, outputs, unconfirmed]).encode())
