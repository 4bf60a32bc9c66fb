"""Stat signatures, digests and atomic writes."""

import hashlib
import json
import os
import shutil
import stat
import sys
import time
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path

type StatSignature = list[int]
"""A file's mtime, size, inode, mode and ctime. It is empty for a directory."""

DIRECTORY_SIGNATURE: StatSignature = []
DIRECTORY = "folder"
"""The digest of any directory, as records spell it."""


def get_signature(file: str, follow_links: bool = True) -> StatSignature | None:
    """Return None unless `file` is a regular file, a directory or a symbolic link."""
    try:
        status = os.stat(file) if follow_links else os.lstat(file)
    except (OSError, ValueError):
        return None
    is_junction = sys.platform == "win32" and not follow_links and os.path.isjunction(file)
    mode = stat.S_IFLNK if is_junction else status.st_mode
    if stat.S_ISREG(mode) or stat.S_ISLNK(mode):
        return [status.st_mtime_ns, status.st_size, status.st_ino, mode, status.st_ctime_ns]
    return DIRECTORY_SIGNATURE if stat.S_ISDIR(mode) else None


def is_same_version(first: StatSignature | None, second: StatSignature | None) -> bool:
    """Compare two signatures without ctime, which a new hard link also changes."""
    return first == second or bool(first and second and first[:4] == second[:4])


def get_file_time_ns() -> int:
    """Return a time that is no later than the mtime of a file which is written from now on."""
    return time.time_ns() - 10**8  # a file system's clock is coarse


def is_link(signature: StatSignature | None) -> bool:
    return bool(signature and stat.S_ISLNK(signature[3]))


def is_directory(path: str | Path) -> bool:
    """A link to a directory is not one."""
    return get_signature(str(path), follow_links=False) == DIRECTORY_SIGNATURE


def list_ancestors(path: str) -> list[str]:
    """Return the directories above the slash-separated `path`, nearest first."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(len(parts) - 1, 0, -1)]


def list_directory(directory: str) -> list[str]:
    """Return no names if `directory` is missing or unreadable."""
    try:
        return os.listdir(directory)
    except OSError:
        return []


def list_tree(directory: str) -> list[str]:
    """Return the slash-separated paths below `directory`. No link is followed."""
    paths = [""]
    for path in paths:
        if is_directory(f"{directory}{path}"):
            paths += [f"{path}/{name}" for name in list_directory(f"{directory}{path}")]
    return [path[1:] for path in paths[1:]]


def join_path(directory: str, name: str) -> str:
    """Join with a slash. `directory` may be "." or "/"."""
    return name if directory == "." else f"{directory.removesuffix('/')}/{name}"


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def hash_json(content: object) -> str:
    return hash_text(json.dumps(content, sort_keys=True))


def hash_path(file: str) -> str | None:
    """Return the digest that `file` would have as an output. A link is not followed."""
    if not (signature := get_signature(file, follow_links=False)):
        return DIRECTORY if signature == DIRECTORY_SIGNATURE else None
    return hash_json(["link", os.readlink(file)]) if is_link(signature) else hash_file(file)


def hash_file(file: str) -> str | None:
    """Return None if `file` is unreadable. Python source is hashed without its CRs and BOM."""
    try:
        with open(file, "rb", buffering=0) as stream:
            if file.endswith(".py"):
                with suppress(SyntaxError, ValueError):
                    return hash_text(decode_source(stream.read()))
                stream.seek(0)
            digest = hashlib.sha256()
            while chunk := stream.read(2**16):  # `file_digest` clears a large buffer for each file
                digest.update(chunk)
            return digest.hexdigest()
    except OSError:
        return None


def write_atomically(file: Path, content: bytes) -> None:
    """Replace `file` in one step, so that a reader never sees part of `content`."""
    file.parent.mkdir(parents=True, exist_ok=True)
    temporary_file = file.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        temporary_file.write_bytes(content)
        temporary_file.replace(file)
    finally:
        temporary_file.unlink(missing_ok=True)


def remove_path(path: str | Path) -> None:
    """Remove a file, a link, or a directory tree with read-only parts. It may be missing."""
    if not is_directory(path):
        with suppress(FileNotFoundError):
            if sys.platform == "win32" and not os.access(path, os.W_OK):
                os.chmod(path, stat.S_IWRITE)
            os.remove(path)
        return
    shutil.rmtree(path, ignore_errors=True)
    with suppress(FileNotFoundError):
        os.chmod(path, stat.S_IRWXU)
        for name in os.listdir(path):
            remove_path(os.path.join(path, name))
        os.rmdir(path)
