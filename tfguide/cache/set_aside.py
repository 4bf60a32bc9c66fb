"""The one directory in `.tfguide/` whose files may have no other copy."""

import os
import shutil

from tfguide.tracing.paths import CACHE_DIRECTORY
from tfguide.util.copying import copy_file
from tfguide.util.files import DIRECTORY, hash_path


def copy_aside(course_root: str, file: str) -> str:
    """Copy `file`, which may be a directory. Return the copy's path from `course_root`."""
    digest = hash_path(file)
    label = os.urandom(4).hex() if digest in (None, DIRECTORY) else digest[:8]
    path = f"{CACHE_DIRECTORY}/set-aside/{label}/{os.path.basename(file)}"
    target = os.path.join(course_root, path)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    if digest == DIRECTORY:
        shutil.copytree(file, target, symlinks=True, copy_function=copy_file)
    elif hash_path(target) != digest:
        shutil.copy2(file, target, follow_symlinks=False)
    return path
