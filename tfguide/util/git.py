"""Query git for the files in a checkout of the course, or in a revision."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tfguide.util.files import list_ancestors

URL_CREDENTIALS = r"(?<=://)(?!git@)[^/@]*@"  # SSH needs the user name `git`


def get_install_url() -> str | None:
    """Return the URL that tfguide was installed from, because no package index has it."""
    from importlib.metadata import distribution  # slow to import

    origin = json.loads(distribution("tfguide").read_text("direct_url.json") or "{}")
    url = re.sub(URL_CREDENTIALS, "", origin.get("url", "")) or None
    return f"{vcs['vcs']}+{url}@{vcs['commit_id']}" if (vcs := origin.get("vcs_info")) else url


def list_tracked_files(root: str) -> set[str]:
    return _list_files(root, "--cached")


def is_ignored(root: str, path: str) -> bool:
    return _run_git(root, "check-ignore", "--", path) is not None


def has_changes(root: str, paths: Iterable[str]) -> bool:
    """Whether any of `paths` has a file that is modified or untracked, and not ignored."""
    options = ("--porcelain", "--untracked-files=normal")
    return bool(_run_git(root, "--no-optional-locks", "status", *options, "--", *paths))


class GitFiles:
    """The files that a clone would have if everything that git does not ignore were committed."""

    def __init__(self, root: str, reads_ignore_files: bool = False) -> None:
        """Outside a repository, every file counts, unless `reads_ignore_files`."""
        self._root, self._reads_ignore_files = root, reads_ignore_files
        self._files = _list_files(root, "--cached", "--others", "--exclude-standard")
        self._directories = {".", *(it for path in self._files for it in list_ancestors(path))}

    def contains(self, path: str) -> bool:
        if path.startswith("../"):
            return False
        if not self._files:  # not in a repository
            return not (self._reads_ignore_files and _matches_ignore_files(self._root, path))
        if path in self._directories:
            return True
        return not self._files.isdisjoint([path, *list_ancestors(path)])  # a submodule is one entry


def find_revision(root: str, revision: str) -> str | None:
    """Return the object id of `revision`, or None if git cannot resolve it."""
    output = _run_git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
    return output.decode().strip() if output else None


def list_files_at(root: str, revision_id: str) -> list[str]:
    """Return the paths in `revision_id`, relative to the repository root."""
    listing = _run_git(root, "ls-tree", "-r", "-z", "--name-only", "--full-tree", revision_id)
    return [os.fsdecode(name) for name in (listing or b"").split(b"\0") if name]


def read_files_at(root: str, revision_id: str, paths: Iterable[str]) -> Iterator[bytes]:
    """Yield the content of each of `paths`, using one process. No path may contain a newline."""
    from subprocess import PIPE, Popen

    with Popen(["git", "cat-file", "--batch"], cwd=root, stdin=PIPE, stdout=PIPE) as batch:
        assert batch.stdin and batch.stdout
        for path in paths:
            batch.stdin.write(os.fsencode(f"{revision_id}:{path}\n"))
            batch.stdin.flush()
            size = batch.stdout.readline().rpartition(b" ")[2].strip()  # or the word "missing"
            yield batch.stdout.read(int(size) + 1)[:-1] if size.isdigit() else b""


def get_repository_prefix(root: str) -> str:
    return os.fsdecode(_run_git(root, "rev-parse", "--show-prefix") or b"").rstrip("\n")


def _matches_ignore_files(root: str, path: str) -> bool:
    """The nearest .gitignore that mentions `path` decides."""
    from pathspec import GitIgnoreSpec

    for directory in (*list_ancestors(path), ""):
        if (file := Path(root, directory, ".gitignore")).is_file():
            patterns = GitIgnoreSpec.from_lines(file.read_text("utf-8-sig", "replace").splitlines())
            is_match = patterns.check_file(path.removeprefix(directory).lstrip("/")).include
            if is_match is not None:
                return is_match
    return False


def _list_files(root: str, *options: str) -> set[str]:
    listing = _run_git(root, "ls-files", "-z", *options) or b""
    return {os.fsdecode(name).rstrip("/") for name in listing.split(b"\0") if name}


def _run_git(root: str, *arguments: str) -> bytes | None:
    """Return git's stdout, or None if it fails, is not installed or finds no repository."""
    import subprocess  # most courses never need git

    try:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
