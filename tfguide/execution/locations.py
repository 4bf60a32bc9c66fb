"""Where a sandbox is while it is in use, and the removal of those that a kill left behind."""

import os
from contextlib import suppress
from pathlib import Path

from tfguide.project.course import Course
from tfguide.tracing.paths import SANDBOX_INFIX
from tfguide.util.files import list_directory, remove_path


def choose_sandbox_root(course: Course, token: str) -> str:
    """Return a path that has the same siblings as the course, or links to them."""
    name = f"{_get_prefix(course)}{os.getpid()}-{token}"
    if course.root != course.root.parent and os.access(course.root.parent, os.W_OK):
        return str(course.root.parent / name)
    # No run can add to or remove from such a parent, so links to its entries stand in for it.
    (mirror := _get_mirror(course)).mkdir(parents=True, exist_ok=True)
    for directory, copy in zip(course.root.parents, (mirror, *mirror.parents), strict=False):
        for entry in {*list_directory(str(directory))} - {*list_directory(str(copy))}:
            with suppress(FileExistsError):
                (copy / entry).symlink_to(directory / entry)
    return str(mirror / name)


def remove_abandoned_sandboxes(course: Course) -> None:
    """The caller must hold the course's lock, and have no run in progress."""
    prefix = _get_prefix(course)
    for directory in (course.root.parent, _get_mirror(course)):
        for name in list_directory(str(directory)):
            owner = name.removeprefix(prefix).partition("-")[0]
            if name.startswith(prefix) and owner.isdigit():
                from psutil import pid_exists  # slow to import, and seldom needed

                if not pid_exists(int(owner)):
                    remove_path(Path(directory, name))
    remove_path(course.cache / "results")


def _get_prefix(course: Course) -> str:
    return f".{course.root.name[:40]}{SANDBOX_INFIX}"


def _get_mirror(course: Course) -> Path:
    return course.cache / "mirror" / course.root.parent.relative_to(course.root.anchor)
