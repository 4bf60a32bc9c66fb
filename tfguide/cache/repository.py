"""Load and save a run's record together with its local metadata."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from tfguide.cache.metadata import LocalMetadata
from tfguide.cache.store import NO_OUTPUTS, OutputStore, StoredOutputs
from tfguide.model.record import Record, has_record_header, parse_record, serialize_record
from tfguide.model.run import Digests
from tfguide.project.course import Course, normalize_name
from tfguide.util.errors import CourseError, SourceLocation, create_error
from tfguide.util.files import StatSignature, get_signature, write_atomically


@dataclass(frozen=True)
class CacheEntry:
    record: Record
    metadata: LocalMetadata | None
    """None if the record was made on another machine."""
    stored: StoredOutputs | None = None
    signature: StatSignature | None = field(default=None, compare=False)
    """That of the record's file, if it was loaded from one."""

    @cached_property
    def outputs(self) -> Digests:
        """All of them if they are stored, and otherwise those that the record names in full."""
        if self.stored:
            return self.stored.digests
        return {path: it for path, it in get_named_outputs(self.record).items() if "*" not in path}

    @cached_property
    def has_outputs(self) -> bool:
        """Whether all of them are available to a dependent snippet."""
        return self.record.made == NO_OUTPUTS or bool(self.stored and self.stored.is_intact())

    @property
    def input_keys(self) -> list[str]:
        return [*self.record.inputs, *(self.metadata.inputs if self.metadata else ())]

    @property
    def citable_record(self) -> Record:
        """The record with the values that only this machine has."""
        private_values = self.metadata.values if self.metadata else {}
        return replace(self.record, values=self.record.values | private_values)


class RecordRepository:
    """The course's records, the private ones of commands that must not change those, or the
    records of failed runs."""

    def __init__(
        self, course: Course, kind: Literal["records", "private", "failures"] = "records"
    ) -> None:
        directories = {"private": ".tfguide/practice", "failures": ".tfguide/failures"}
        self._course = replace(course, records=directories.get(kind, course.records))
        self._metadata_directory = course.cache / "metadata" / kind
        self._store = OutputStore(course.cache)

    def get(self, name: str) -> CacheEntry | None:
        signature = self.get_signature(name)
        if (record := load_record(self._course, name)) is None:
            return None
        metadata, stored = self.get_metadata(name), self._store.get(record.made)
        is_current = metadata and metadata.checksum == record.checksum
        return CacheEntry(record, metadata if is_current else None, stored, signature)

    def get_signature(self, name: str) -> StatSignature | None:
        return get_signature(f"{self._course.root}/{self._course.records}/{name}.json")

    def put(self, name: str, entry: CacheEntry) -> None:
        checksum = save_record(self._course, name, entry.record)
        if entry.metadata:
            fields = vars(entry.metadata) | {"checksum": checksum, "made": entry.record.made}
            write_atomically(self.get_metadata_file(name), json.dumps(fields).encode())

    def delete(self, name: str) -> None:
        get_record_file(self._course, name).unlink(missing_ok=True)
        self.get_metadata_file(name).unlink(missing_ok=True)

    def delete_orphans(self) -> list[str]:
        """Delete the records whose source file is gone, and return their names. A lesson that is
        only excluded still has its file, and a copy of a record is not named after its source."""
        course, names = self._course, []
        directory, lessons = course.root / course.records, course.find_snippets()
        for file in sorted(directory.rglob("*.json")):
            name = normalize_name(file.relative_to(directory).as_posix().removesuffix(".json"))
            with suppress(CourseError):  # it is not a record, or has a newer format
                if name not in lessons and (record := load_record(course, name)):
                    path = normalize_name(record.path)
                    is_gone = not os.path.lexists(course.root / record.path)
                    if is_gone and name in (path, Path(path).stem):
                        self.delete(name)
                        names.append(name)
        return names

    def get_metadata(self, name: str) -> LocalMetadata | None:
        with suppress(OSError, ValueError, TypeError):
            return LocalMetadata(**json.loads(self.get_metadata_file(name).read_bytes()))
        return None

    def get_metadata_file(self, name: str) -> Path:
        return self._metadata_directory / f"{name}.json"


def get_record_file(course: Course, name: str) -> Path:
    return course.root / course.records / f"{name}.json"


def get_failure_marker(course: Course, name: str) -> Path:
    """While this file exists, the record of `name` is stale although its inputs are unchanged."""
    return course.cache / "failed" / name


def load_record(course: Course, name: str) -> Record | None:
    """Return None if it is missing or damaged. Refuse a file that `save_record` would destroy."""
    file, location = get_record_file(course, name), SourceLocation(f"{course.records}/{name}.json")
    try:
        content = file.read_bytes()
    except (OSError, ValueError):
        return None
    record = parse_record(content, location)
    if content and not (record or file.is_relative_to(course.cache) or has_record_header(content)):
        raise create_error(
            f"this is not a record, and that of '{name}' would replace it; "
            "move it, or give `records` in pyproject.toml a directory of its own",
            location,
        )
    return record


def save_record(course: Course, name: str, record: Record) -> str:
    """Return the checksum of the saved record."""
    content, checksum = serialize_record(record)
    write_atomically(get_record_file(course, name), content)
    return checksum


def get_named_outputs(record: Record) -> Digests:
    """Return the outputs that `record` names. A `*` in a path stands for something private."""
    return {  # records come from other machines, and their paths must not leave the course
        path: digest
        for path, digest in record.outputs.items()
        if digest and not Path(path).anchor and not {"..", ".git"} & {*Path(path).parts}
    }


def merge_outputs(entries: Iterable[CacheEntry]) -> Digests:
    return {path: digest for entry in entries for path, digest in entry.outputs.items()}
