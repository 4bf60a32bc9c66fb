"""Copy small files, and clone or hard-link bulk data."""

import ctypes
import errno
import os
import shutil
import sys
from contextlib import suppress

MEGABYTE = 2**20

_FICLONE = 0x40049409
_MINIMUM_COST = 16 * 2**10
"""What a tiny file takes from a budget, since creating it costs more than its bytes do."""


class CopyBudget:
    """Allows copies of files of up to `max_file_size` bytes, until `total_size` is used up."""

    def __init__(self, max_file_size: int, total_size: int) -> None:
        self._max_file_size, self._remaining_size = max_file_size, total_size

    def try_spend(self, file_size: int) -> bool:
        is_allowed = file_size <= min(self._max_file_size, self._remaining_size)
        if is_allowed:
            self._remaining_size -= max(file_size, _MINIMUM_COST)
        return is_allowed


def copy_file(source: str, target: str) -> None:
    """Copy `source` with its mode and times. Raise ENOSPC before a large copy fills the disk."""
    size = os.path.getsize(source)
    if size > MEGABYTE:
        if try_clone(source, target):
            return
        if size > (free := shutil.disk_usage(os.path.dirname(target)).free):
            sizes = f"a copy needs {size // MEGABYTE} MB, and {free // MEGABYTE} MB are free"
            raise OSError(errno.ENOSPC, f"{os.strerror(errno.ENOSPC)}: {sizes}", source)
    shutil.copy2(source, target)


def link_or_copy(source: str, target: str) -> None:
    """Hard-link `target` to `source`, or copy it where the file system refuses."""
    if os.path.islink(source):
        os.symlink(os.readlink(source), target)
        return
    try:
        os.link(source, target)
    except OSError:
        copy_file(source, target)


def create_link(target: str, link: str) -> None:
    """Create a symbolic link. Windows allows few users to, but any may create a junction."""
    absolute_target = os.path.join(os.path.dirname(link), target)
    if sys.platform != "win32":
        os.symlink(target, link)
    elif os.path.isdir(absolute_target):
        from _winapi import CreateJunction

        CreateJunction(os.path.abspath(absolute_target), link)
    else:
        copy_file(absolute_target, link)


def try_clone(source: str, target: str) -> bool:
    """Make a copy that shares its blocks with `source`, as APFS, Btrfs and XFS can."""
    if sys.platform == "darwin":
        return bool(ctypes.CDLL(None).clonefile(os.fsencode(source), os.fsencode(target), 0) == 0)
    if sys.platform == "linux":
        from fcntl import ioctl

        with suppress(OSError):
            with open(source, "rb") as source_stream, open(target, "wb") as target_stream:
                ioctl(target_stream, _FICLONE, source_stream.fileno())
            shutil.copystat(source, target)
            return True
        with suppress(FileNotFoundError):
            os.remove(target)
    return False
