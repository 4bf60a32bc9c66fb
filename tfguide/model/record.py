"""The record of one run: the only interface between executing a snippet and rendering it."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypedDict

import orjson

from tfguide.model.claims import ClaimResult
from tfguide.model.migrations import migrate_fields
from tfguide.model.record_layout import format_record_json, split_cell_texts
from tfguide.util.errors import SourceLocation, create_error

FORMAT = 5

_HEADER = re.compile(rb'\W*"format":\s*\d+,.*?"checksum":', re.DOTALL)


class RecordedCell(TypedDict):
    name: str | None
    code: str
    outputs: list[dict[str, Any]]


@dataclass
class Record:
    path: str
    cells: list[RecordedCell] = field(default_factory=list)
    claims: list[ClaimResult] = field(default_factory=list)
    values: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Each variable's final value, and its `earlier` values."""
    data: dict[str, Any] = field(default_factory=dict)
    device: dict[str, str] | None = None

    # What the run wrote.
    made: str = ""
    """One digest of all its outputs."""
    outputs: dict[str, str] = field(default_factory=dict)
    """The digest of each output, limited in number to keep the record small."""
    attachments: dict[str, str] = field(default_factory=dict)
    """The Base64 content of the outputs in the docs directory."""

    # What the run depended on.
    source: str = ""
    inputs: dict[str, str | None] = field(default_factory=dict)
    """The fingerprint of each file, listing or pattern; None where nothing was found."""
    in_checkout: dict[str, str | None] = field(default_factory=dict)
    """The fingerprints that would differ in a checkout, which lacks what git ignores."""
    read_elsewhere: bool = False
    """Whether it also read data by an absolute path, which only its local metadata names."""
    variables: dict[str, bool] = field(default_factory=dict)
    """Whether each environment variable that it read was set."""
    needs: dict[str, str] = field(default_factory=dict)
    """The `made` digest of each dependency."""
    imports: list[str] = field(default_factory=list)
    """The libraries that it imported itself; `libraries` adds what those require."""
    libraries: dict[str, str | None] = field(default_factory=dict)
    keras_backend: str | None = None

    # How it was loaded. These are not stored.
    is_complete: bool = True
    """False if it was migrated from a format with only final values, and fewer inputs."""
    possible_inputs: dict[str, str | None] | None = None
    """If its reads were not traced, the digest of every file that it might have read."""
    checksum: str = field(default="", compare=False)
    """The checksum in the file that this record was loaded from."""

    @property
    def device_name(self) -> str:
        """A run that used no framework reports no device."""
        return self.device["name"] if self.device else "CPU"


def has_record_header(content: bytes) -> bool:
    """Return whether `content` starts like a record, even a corrupt one."""
    return bool(_HEADER.match(content[:300]))


def parse_record(content: bytes, location: SourceLocation) -> Record | None:
    """Return the record in `content`, or None if it is corrupt."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        fields = orjson.loads(content)
        version = fields.pop("format")
        if version > FORMAT:
            raise create_error(
                f"this record has format {version}, and this tfguide reads up to {FORMAT}; "
                "upgrade tfguide, or delete the record",
                location,
            )
        if (checksum := fields.pop("checksum")) == _compute_checksum(fields):
            return Record(**migrate_fields(fields, version), checksum=checksum)
    return None


def serialize_record(record: Record) -> tuple[bytes, str]:
    """Return the content of the file of `record`, in the latest format, and its checksum."""
    fields = vars(record) | {
        "cells": split_cell_texts(record.cells),
        "claims": [claim._asdict() for claim in record.claims],
    }
    del fields["is_complete"], fields["possible_inputs"], fields["checksum"]
    checksum = _compute_checksum(fields)
    return format_record_json({"format": FORMAT, "checksum": checksum, **fields}), checksum


def _compute_checksum(fields: dict[str, Any]) -> str:
    return hashlib.sha256(orjson.dumps(fields, option=orjson.OPT_SORT_KEYS)).hexdigest()
