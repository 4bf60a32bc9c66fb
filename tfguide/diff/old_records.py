"""Load the records that `OLD` names, from a directory or a git revision."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path

from tfguide.model.record import Record, has_record_header, parse_record
from tfguide.project.course import Course, normalize_name
from tfguide.util import git
from tfguide.util.errors import SourceLocation, create_error

type OldRecords = Iterator[tuple[str, Record | None]]
"""Each snippet's name and record, or None if it is damaged. Lazy, because records may be large."""

type _Files = Iterator[tuple[str, SourceLocation, bytes]]
"""Each JSON file's path relative to its directory of records, its location and its content."""


def load_old_records(course: Course, old: str) -> OldRecords:
    """Read the first candidate directory that has records. An empty directory `old` is no error."""
    configured = Path(os.path.relpath(course.root / course.records, course.root)).as_posix()
    candidates = list(dict.fromkeys([configured, Course.records, "records", "."]))
    if old and Path(old).is_dir():
        if not any(Path(old).iterdir()):
            return
        current = (course.root / course.records).resolve()  # it would always equal itself
        paths = (Path(old, candidate) for candidate in candidates)
        directories = (_read_directory(course, it) for it in paths if it.resolve() != current)
    elif revision := git.find_revision(str(course.root), old):
        listings = _list_revision(course, revision, candidates)
        directories = (_read_revision(course, old, revision, listing) for listing in listings)
    else:
        raise create_error(
            f"'{old}' is neither a directory nor a git revision of this course's repository"
        )
    for files in directories:
        has_records = False
        for path, location, content in files:
            if has_record_header(content):
                has_records = True
                yield normalize_name(path.removesuffix(".json")), parse_record(content, location)
        if has_records:
            return
    searched = ", ".join(f"{candidate}/" for candidate in candidates if candidate != ".")
    raise create_error(
        f"'{old}' contains no earlier records, in {searched} or its root. Copy {course.records} "
        "before you record again, or commit records by setting `records` in pyproject.toml"
    )


def _read_directory(course: Course, directory: Path) -> _Files:
    files = [*directory.glob("*.json"), *(directory / course.docs.directory).rglob("*.json")]
    for file in sorted(filter(Path.is_file, files)):
        yield file.relative_to(directory).as_posix(), SourceLocation(str(file)), file.read_bytes()


def _list_revision(
    course: Course, revision: str, candidates: list[str]
) -> Iterator[dict[str, str]]:
    """For each candidate directory, map its files' relative paths to their repository paths."""
    root = str(course.root)
    paths = [
        it for it in git.list_files_at(root, revision) if it.endswith(".json") and "\n" not in it
    ]
    for base in dict.fromkeys([git.get_repository_prefix(root), ""]):
        for candidate in candidates:
            prefix = f"{posixpath.normpath(base + candidate)}/".removeprefix("./")
            names = (path.removeprefix(prefix) for path in paths if path.startswith(prefix))
            yield {it: prefix + it for it in names if "/" not in it or course.docs.contains(it)}


def _read_revision(course: Course, old: str, revision: str, listing: dict[str, str]) -> _Files:
    contents = git.read_files_at(str(course.root), revision, listing.values())
    for (relative_path, path), content in zip(listing.items(), contents, strict=True):
        yield relative_path, SourceLocation(f"{old}:{path}"), content
