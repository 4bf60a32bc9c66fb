"""The outputs of runs, outside the course: one directory tree for each distinct set."""

import json
import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from tfguide.model.run import Digests
from tfguide.util.copying import link_or_copy
from tfguide.util.files import DIRECTORY, get_signature, hash_json, list_directory, remove_path

NO_OUTPUTS = hash_json({})
"""The `made` digest of a record without outputs."""


class StoredOutputs:
    """One set of outputs. A large file shares its inode with the course's copy, which an author
    may edit in place, so `get_file` checks each against the index."""

    def __init__(self, directory: Path) -> None:
        self.files_directory = str(directory / "files")
        self._index: dict[str, list[object]] = json.loads((directory / "index.json").read_bytes())

    @cached_property
    def digests(self) -> Digests:
        return {path: str(entry[0]) for path, entry in self._index.items()}

    def is_intact(self, paths: Iterable[str] | None = None) -> bool:
        """Whether all outputs, or those among `paths`, are still as they were stored."""
        checked_paths = self._index.keys() if paths is None else self._index.keys() & paths
        return os.path.isdir(self.files_directory) and all(map(self.get_file, checked_paths))

    def may_link(self, file: str) -> bool:
        """Whether a checkout may link to the stored `file`. After the first, another link to it may
        be an output that the author has moved, which a write to the new one would change."""
        return self._is_first_checkout or os.lstat(file).st_nlink == 1

    @cached_property
    def _is_first_checkout(self) -> bool:
        with suppress(FileExistsError):
            Path(self.files_directory).with_name("linked").mkdir()
            return True
        return False

    def get_file(self, path: str) -> str | None:
        """Return where the output `path` is stored, or None if it is missing or was changed."""
        file, (_, *expected) = f"{self.files_directory}/{path}", self._index[path]
        return file if _get_version(file) == expected else None


class OutputStore:
    """Sets of outputs, by the `made` digest of their records."""

    def __init__(self, cache_directory: Path) -> None:
        self._directory = cache_directory / "outputs"

    def get(self, made: str) -> StoredOutputs | None:
        with suppress(OSError, ValueError):
            return StoredOutputs(self._directory / Path(made).name)
        return None

    def put(self, root: str, outputs: Digests) -> None:
        """Store the `outputs` that are under `root`, by hard links where that is possible."""
        made = hash_json(outputs)
        if not outputs or self._has_equivalent(made, root):
            return
        self._directory.mkdir(parents=True, exist_ok=True)
        staging_directory = Path(tempfile.mkdtemp(dir=self._directory))
        files_directory = staging_directory / "files"
        for directory in {*(path.rpartition("/")[0] for path in outputs)}:
            os.makedirs(files_directory / directory, exist_ok=True)
        index = {}
        for path, digest in outputs.items():
            file = f"{files_directory}/{path}"
            if digest == DIRECTORY:
                os.makedirs(file, exist_ok=True)
            else:
                link_or_copy(f"{root}/{path}", file)
            index[path] = [digest, *(_get_version(file) or ())]
        (staging_directory / "index.json").write_text(json.dumps(index), "ascii")
        if not self._has_equivalent(made, root):  # a parallel run may have stored the same
            remove_path(self._directory / made)
            with suppress(OSError):
                staging_directory.rename(self._directory / made)

    def list_digests(self) -> set[str]:
        return set(list_directory(str(self._directory)))

    def delete(self, made: str) -> None:
        remove_path(self._directory / made)

    def _has_equivalent(self, made: str, root: str) -> bool:
        """Digests do not cover modes, so those are compared here."""
        if not ((stored := self.get(made)) and stored.is_intact()):
            return False
        return all(
            os.lstat(f"{root}/{path}").st_mode
            == os.lstat(f"{stored.files_directory}/{path}").st_mode
            for path, digest in stored.digests.items()
            if digest != DIRECTORY
        )


def _get_version(file: str) -> list[int] | None:
    """Return the mtime and size of `file`, which survive a copy of the whole course."""
    signature = get_signature(file, follow_links=False)
    return signature and signature[:2]
