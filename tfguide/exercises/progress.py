"""Store locally which answers passed. Editing an answer or its check invalidates the pass."""

from contextlib import suppress
from pathlib import Path

from tfguide.exercises.discovery import Exercise
from tfguide.project.parsers import read_text
from tfguide.util.errors import CourseError
from tfguide.util.files import hash_text, write_atomically


def get_source_digest(exercise: Exercise) -> str:
    """Return a digest of the answer, the check and their helpers."""
    try:
        return hash_text(repr([read_text(exercise.course, path) for path in exercise.list_files()]))
    except CourseError:
        return ""


def save_result(exercise: Exercise, source_digest: str, passed: bool) -> None:
    with suppress(OSError):  # failing to save progress must not hide the grade
        if passed:
            exercise.course.make_cache()
            write_atomically(_get_progress_file(exercise), source_digest.encode())
        else:
            _get_progress_file(exercise).unlink(missing_ok=True)


def is_passed(exercise: Exercise) -> bool:
    file = _get_progress_file(exercise)
    return was_passed(exercise) and file.read_text("utf-8") == get_source_digest(exercise)


def was_passed(exercise: Exercise) -> bool:
    """Whether it passed when it was last checked. It may have been edited since."""
    return _get_progress_file(exercise).is_file()


def _get_progress_file(exercise: Exercise) -> Path:
    return exercise.course.cache / "passed" / exercise.name
