"""A run's private view of the course: the author's files, under the outputs of its dependencies.

A sandbox is a hidden sibling of the course while it is in use, so that `../data` needs no
translation. Between runs it is kept in `.tfguide/sandboxes/`, and the next run synchronises it.
Nothing in a kept sandbox is trusted: each path is compared with its source before it is used.
"""

import marshal
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tfguide.cache.walk import is_built_site, is_environment
from tfguide.model.messages import Job
from tfguide.tracing.paths import CACHE_DIRECTORY, SANDBOX_INFIX, PathClassifier
from tfguide.util.copying import MEGABYTE, CopyBudget, copy_file, create_link, try_clone
from tfguide.util.files import (
    StatSignature,
    get_signature,
    is_directory,
    is_link,
    is_same_version,
    join_path,
    list_ancestors,
    list_directory,
    list_tree,
    remove_path,
    write_atomically,
)

# The largest file and the total size that are copied. The kernel tracer sees every write in time
# to copy a shared file, so with it a copy only spares the author's file a second link.
TRACED_COPY_LIMITS = (MEGABYTE, 128 * MEGABYTE)
UNTRACED_COPY_LIMITS = (64 * MEGABYTE, 1024 * MEGABYTE)
_SQLITE_HEADER = b"SQLite format 3\0"


class Source(NamedTuple):
    """What a path in the sandbox stands for."""

    file: str
    signature: StatSignature
    is_dependency: bool
    link_target: str | None = None
    """If the sandbox has a symbolic link there."""


class Sandbox:
    def __init__(self, job: Job) -> None:
        self.root, self.course_root = job.root, job.course_root
        self.sources: dict[str, Source | None] = {".": Source(job.course_root, [], False)}
        """For each synchronised path. The run's own changes to these are left alone."""
        self.linked_databases: set[str] = set()
        """SQLite would resolve these symbolic links, and so write their sources."""
        self.is_complete = False
        self._shared_versions: set[tuple[int, ...]] = set()
        self.hidden_paths, self._is_traced = set(job.hidden_paths), job.is_traced
        self._layers = {".": [*reversed(job.dependency_directories), job.course_root]}
        """For each directory, the roots that have it. The first takes precedence."""
        self._classifier = PathClassifier(job.course_root)
        self._budget = CopyBudget(*TRACED_COPY_LIMITS if job.is_traced else UNTRACED_COPY_LIMITS)
        self._can_clone = True
        self._pool = Path(job.course_root, CACHE_DIRECTORY, "sandboxes")
        self._index: dict[str, tuple[StatSignature, StatSignature, bool]] = {}
        """For each file: its source's signature, its own, and whether it is shared."""

    def open(self) -> None:
        """Take over the fullest kept sandbox, or else create an empty one."""
        sizes = {it: (get_signature(str(it)) or [0, 0])[1] for it in self._pool.glob("*.index")}
        for index_file in sorted(sizes, key=sizes.__getitem__, reverse=True):
            with suppress(OSError, ValueError, EOFError, TypeError):  # another run was quicker
                index_file.with_suffix("").rename(self.root)
                self._index = dict(marshal.loads(index_file.read_bytes()))
            if os.path.isdir(self.root):
                index_file.unlink(missing_ok=True)
                break
        os.makedirs(self.root, 0o700, exist_ok=True)
        directories = (Path(self.course_root), *Path(self.course_root).parents)
        if next((it for it in directories if (it / ".git").exists()), None) in directories[1:]:
            self._hide_from_git()

    def close(self) -> None:
        """Keep the sandbox for the next run, without links that would pin large files."""
        for path, source in self.sources.items():
            is_large = source and source.signature and source.signature[1] > MEGABYTE
            if (is_large and self.is_shared(path)) or (source and source.link_target):
                with suppress(OSError):
                    self._remove_entry(path)
        kept_directory = self._pool / os.urandom(8).hex()
        with suppress(OSError):  # the cache may be on another file system
            self._pool.mkdir(parents=True, exist_ok=True)
            os.rename(self.root, kept_directory)
            write_atomically(kept_directory.with_suffix(".index"), marshal.dumps(self._index))
        remove_path(self.root)

    def sync_path(self, path: str) -> Source | None:
        """Make `path` match its source, unless that is done. Its parent must be synchronised."""
        if path not in self.sources and not self.is_complete:
            source = self._find_source(path)
            with suppress(FileNotFoundError, NotADirectoryError):  # the source or parent has gone
                self._materialize_path(path, source)
            self.sources[path] = source
        return self.sources.get(path)

    def sync_directory(self, path: str) -> list[str]:
        """Synchronise the entries of `path`. Return the names of those that are the author's."""
        if not self._is_directory(path):
            return []
        listings = {it: {*list_directory(f"{it}/{path}")} for it in self._layers.get(path, ())}
        course_names = listings.get(self.course_root, set())
        return [
            name
            for name in sorted({*list_directory(f"{self.root}/{path}")}.union(*listings.values()))
            if (source := self.sync_path(join_path(path, name)))
            if name in course_names or not source.is_dependency
        ]

    def sync_tree(self, path: str) -> list[str]:
        """Synchronise all that is below `path`, breadth first, and return those paths."""
        paths = []
        queue: list[tuple[str, frozenset[str]]] = [(path, frozenset())]
        for directory, visited in queue:
            real_directory = os.path.realpath(f"{self.course_root}/{directory}")
            if self._is_directory(directory) and real_directory not in visited:  # or a link loops
                self.sync_directory(directory)
                with os.scandir(f"{self.root}/{directory}") as entries:
                    for entry in entries:
                        paths.append(join_path(directory, entry.name))
                        if entry.is_dir(follow_symlinks=False):
                            queue.append((paths[-1], visited | {real_directory}))
        return paths

    def unshare_file(self, path: str, keep_content: bool = True) -> None:
        """Give the shared file at `path` an inode of its own, so that the run may change it."""
        if not self.is_shared(path):
            return
        file, entry = f"{self.root}/{path}", self._index.get(path)
        temporary_file = f"{file}.{os.urandom(4).hex()}"
        if keep_content:
            copy_file(file, temporary_file)
        else:
            Path(temporary_file).touch(stat.S_IMODE(os.stat(file).st_mode))
        self._remove_entry(path)
        os.rename(temporary_file, file)
        if keep_content and entry:
            self._index[path] = entry[0], get_signature(file) or [], False

    def mark_shared(self, path: str) -> None:
        """Protect the output at `path`, which the store now has a link to."""
        signature = get_signature(f"{self.root}/{path}", follow_links=False)
        if signature and not is_link(signature):
            self._index[path] = signature, signature, True
            self.sources[path] = Source(f"{self.root}/{path}", signature, is_dependency=True)

    def is_shared(self, path: str) -> bool:
        """Whether `path` has a shared inode. A file system may ignore the case of its name."""
        if not (signature := get_signature(f"{self.root}/{path}")):
            return False
        _, expected, is_shared = self._index.get(path, (None, [], False))
        return (is_shared and signature[2:3] == expected[2:3]) or self.is_shared_version(signature)

    def is_shared_version(self, signature: StatSignature | None) -> bool:
        """Whether the file with `signature`, at whatever path, is a shared source."""
        return bool(signature and tuple(signature[:3]) in self._shared_versions)

    def is_unmodified(self, path: str) -> bool:
        """Whether the file at `path` is still the one that was put there."""
        _, expected, is_shared = self._index.get(path, (None, None, False))
        file = f"{self.root}/{path}"
        return bool(expected) and _is_matching(expected, get_signature(file), is_shared)

    def is_physical(self, directory: str) -> bool:
        """Whether `directory` is reached from the root without following a link."""
        return all(map(self._is_directory, (directory, *list_ancestors(directory))))

    def _find_source(self, path: str) -> Source | None:
        parent, _, name = path.rpartition("/")
        if name in (CACHE_DIRECTORY, "__pycache__") or SANDBOX_INFIX in name:
            return None
        sources = {}
        for layer in self._layers.get(parent or ".", ()):
            if layer != self.course_root:
                if (signature := get_signature(file := f"{layer}/{path}", False)) is not None:
                    link_target = os.readlink(file) if is_link(signature) else None
                    sources[layer] = Source(file, signature, True, link_target)
            elif path not in self.hidden_paths and (source := self._find_course_source(path)):
                sources[layer] = source
        source = next(iter(sources.values()), None)
        if source and not (source.signature or source.link_target):
            self._layers[path] = [it for it in sources if not sources[it].signature]
        return source

    def _find_course_source(self, path: str) -> Source | None:
        """A link that leads out of the course is replaced by what it leads to."""
        file = f"{self.course_root}/{path}"
        signature = get_signature(file, follow_links=False)
        if signature and is_link(signature):
            directory = os.path.realpath(os.path.dirname(file))
            targets = (
                os.path.normpath(os.path.join(directory, os.readlink(file))),
                os.path.realpath(file),
            )
            if target := next(filter(None, map(self._classifier.get_relative_path, targets)), None):
                return Source(file, signature, False, os.path.relpath(f"/{target}", f"/{path}/.."))
            signature = get_signature(file)
        if not (signature or "." in os.path.basename(file)) and is_built_site(file):
            return None
        if signature is None:  # a pipe, a socket or a device is reached through a link
            return Source(file, [], False, file) if os.path.lexists(file) else None
        is_installed = not signature and (is_environment(file) or self._classifier.is_library(file))
        return Source(file, signature, False, file if is_installed or path == ".git" else None)

    def _materialize_path(self, path: str, source: Source | None) -> None:
        file = f"{self.root}/{path}"
        if source is None or source.link_target:
            self._remove_entry(path)
            if source and source.link_target:
                create_link(source.link_target, file)
        elif source.signature:
            self._materialize_file(path, source)
        elif self._is_directory(path):
            os.chmod(file, 0o755)
        else:
            self._remove_entry(path)
            os.mkdir(file)

    def _materialize_file(self, path: str, source: Source) -> None:
        file, signature = f"{self.root}/{path}", source.signature
        may_share = source.is_dependency and self._is_traced
        may_share = may_share or not self._budget.try_spend(signature[1])
        if not self._is_reusable(path, signature, may_share):
            self._remove_entry(path)
            # Windows could not remove a link to a read-only file without making both writable.
            if not may_share or (sys.platform == "win32" and not os.access(source.file, os.W_OK)):
                with suppress(PermissionError):  # a link then gives the run the same error
                    copy_file(source.file, file)
            elif self._can_clone:
                self._can_clone = try_clone(source.file, file)
            if is_shared := not os.path.lexists(file):
                self._link_source(path, source)
            self._index[path] = signature, get_signature(file) or signature, is_shared
        if self._index[path][2]:
            self._shared_versions.add(tuple(signature[:3]))

    def _is_reusable(self, path: str, source_signature: StatSignature, may_share: bool) -> bool:
        old_source_signature, expected, is_shared = self._index.get(path, (None, None, False))
        return (
            (may_share or not is_shared)
            and _is_matching(old_source_signature, source_signature, is_shared)
            and _is_matching(expected, get_signature(f"{self.root}/{path}", False), is_shared)
        )

    def _link_source(self, path: str, source: Source) -> None:
        """Unlike a symbolic link, a hard link looks like the file itself to `tar` or `find`."""
        file = os.path.realpath(source.file) if os.path.islink(source.file) else source.file
        try:
            os.link(file, f"{self.root}/{path}")
        except OSError:  # the source is on another file system, or is another user's
            os.symlink(file, f"{self.root}/{path}")
            with suppress(PermissionError), open(file, "rb", buffering=0) as stream:
                if stream.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                    self.linked_databases.add(path)

    def _remove_entry(self, path: str) -> None:
        """The only deletion. It never reaches through a link that has replaced a directory."""
        file = f"{self.root}/{path}"
        self._index.pop(path, None)
        if os.path.lexists(file) and self.is_physical(os.path.dirname(path)):
            for inner_path in list_tree(file):
                self._index.pop(f"{path}/{inner_path}", None)
            remove_path(file)

    def _is_directory(self, path: str) -> bool:
        return is_directory(f"{self.root}/{path}")

    def _hide_from_git(self) -> None:
        """Inside a larger repository, `git add -A` would otherwise commit the sandbox."""
        self.sync_path(".gitignore")
        self.unshare_file(".gitignore")
        with open(file := f"{self.root}/.gitignore", "ab") as stream:
            stream.write(b"\n*\n")
        self._index[".gitignore"] = [], get_signature(file) or [], False  # no output, and no source


def _is_matching(
    expected: StatSignature | None, actual: StatSignature | None, is_shared: bool
) -> bool:
    """Any new link to a shared file changes its ctime."""
    return is_same_version(expected, actual) if is_shared else expected == actual
