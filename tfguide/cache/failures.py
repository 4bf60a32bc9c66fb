"""Keep each lesson's last failed run. It is stored as a record, so the same rules make it stale."""

import os
from dataclasses import replace
from typing import Any, NamedTuple

from tfguide.cache.libraries import Libraries
from tfguide.cache.repository import CacheEntry, RecordRepository
from tfguide.model.claims import ClaimResult
from tfguide.model.run import RunResult
from tfguide.model.snippet import Snippet
from tfguide.project.course import Course
from tfguide.util.files import hash_json


class Failure(NamedTuple):
    entry: CacheEntry
    error: str
    """The location and first line of the error. Empty if the run finished, but a claim failed."""

    @property
    def failed_claims(self) -> list[ClaimResult]:
        """Without those that `error` kept the run from reaching, which have no bound."""
        claims = self.entry.record.claims
        return [it for it in claims if not it.holds and (it.bound or not self.error)]


class FailureRepository:
    def __init__(self, course: Course) -> None:
        self._course, self.records = course, RecordRepository(course, "failures")

    def get(self, snippet: Snippet) -> Failure | None:
        entry = self.records.get(snippet.name)
        if not entry or entry.record.data.get("limits") != self._get_limits(snippet):
            return None
        data = entry.record.data
        if data["error"] and entry.metadata and data["environment"] != _hash_environment():
            return None
        record = replace(entry.record, data=data["published"])
        return Failure(replace(entry, record=record), data["error"])

    def put(self, run: RunResult, entry: CacheEntry) -> None:
        """An error's later lines are omitted, as they quote source code that may be hidden."""
        record, error = entry.record, str(run.failure or "").partition("\n")[0]
        if error:  # its output is incomplete
            record = replace(record, cells=[], values={}, data={})
        data = {"published": record.data, "error": error, "limits": self._get_limits(run.snippet)}
        data["environment"] = _hash_environment()
        self.records.put(run.snippet.name, replace(entry, record=replace(record, data=data)))

    def _get_limits(self, snippet: Snippet) -> list[Any]:
        """Return the settings that can fail a run without being among its inputs."""
        return [self._course.timeout, [*snippet.fatal_stderr_cells]]


def _hash_environment() -> str:
    """Installing any library may fix an error, though the run never loaded that library."""
    return hash_json([sorted(Libraries().versions.items()), os.environ.get("PYTHONPATH")])
