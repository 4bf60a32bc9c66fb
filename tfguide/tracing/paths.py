"""Classify absolute paths: course files, libraries, caches and devices."""

import os
import sys

CACHE_DIRECTORY = ".tfguide"
SANDBOX_INFIX = ".tfguide-sandbox-"
"""Follows the course's name in that of a sandbox."""
LOCKED_VARIABLE = "TFGUIDE_LOCKED"
"""Has the root of a course, after a `|`, for each ancestor process that holds a lock on it."""

_PACKAGE_DIRECTORY = os.path.dirname(os.path.dirname(__file__))
_SITE_PACKAGES, _DIST_PACKAGES = (f"{os.sep}{kind}-packages{os.sep}" for kind in ("site", "dist"))
_IGNORES_CASE = sys.platform in ("darwin", "win32")
_CACHE_NAMES = {CACHE_DIRECTORY, "__pycache__"}
_DEVICE_PREFIXES = ("/proc/", "/sys/", "/dev/", "/etc/ld.so.cache")


class PathClassifier:
    """Classifies paths for the course at `root`, which may contain Python and its libraries."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._root_prefix = os.path.join(root, "")
        directories = [os.path.dirname(os.__file__), _PACKAGE_DIRECTORY]
        if sys.prefix != sys.base_prefix:
            directories.append(sys.prefix)
        directories += list(map(os.path.realpath, directories))
        prefixes = (os.path.join(directory, "") for directory in directories)
        self._library_prefixes = tuple(
            it for it in prefixes if not self._root_prefix.startswith(it)
        )

    def is_library(self, file: str) -> bool:
        file += os.sep
        is_installed = _SITE_PACKAGES in file or _DIST_PACKAGES in file
        return is_installed or file.startswith(self._library_prefixes)

    def is_course_code(self, file: str) -> bool:
        """Whether a frame's `file` is a snippet, a cell, a helper or an uninstalled package."""
        return file.startswith("<cell ") or (os.path.isabs(file) and not self.is_library(file))

    def is_device(self, file: str) -> bool:
        shared_memory = "/dev/shm/"
        return file.startswith(_DEVICE_PREFIXES) and not file.startswith(shared_memory)

    def can_be_input(self, file: str) -> bool:
        """Libraries are compared by version instead, and caches and devices not at all."""
        return not (self.is_library(file) or self.is_device(file) or is_cache_path(file))

    def get_relative_path(self, file: str) -> str | None:
        """Return the slash-separated path of `file` from `root`, or None if it is outside."""
        is_inside = file.startswith(self._root_prefix)
        if is_inside or (_IGNORES_CASE and file.lower().startswith(self._root_prefix.lower())):
            return file[len(self._root_prefix) :].replace(os.sep, "/")
        return "." if file == self.root else None


def is_cache_path(path: str) -> bool:
    return not _CACHE_NAMES.isdisjoint(path.replace(os.sep, "/").split("/"))


def get_installed_module(file: str) -> str | None:
    """Return the top-level module that the installed `file` belongs to."""
    for directory in (_SITE_PACKAGES, _DIST_PACKAGES):
        if directory in file:
            name = file.rpartition(directory)[2].partition(os.sep)[0].removesuffix(".py")
            return name if name.isidentifier() and name != "__pycache__" else None
    return None
