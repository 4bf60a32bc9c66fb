"""Decide which jobs a request needs. It reads no file, apart from asking for stored outputs."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from tfguide.build.status import CourseStatus, SnippetStatus
from tfguide.model.messages import Event, Instrumentation
from tfguide.model.snippet import Snippet
from tfguide.project.imports import read_imports


@dataclass(frozen=True)
class RunRequest:
    """A run that happens whether or not `snippet` has a fresh record, or is a lesson at all."""

    snippet: Snippet
    parameters: Mapping[str, str] = field(default_factory=dict)

    @property
    def key(self) -> str:
        """Identifies its job. Without parameters, it shares that of the lesson with its name."""
        return f"{self.snippet.name} {self.parameters}" if self.parameters else self.snippet.name


@dataclass(frozen=True)
class BuildRequest:
    names: Collection[str] | None = None
    """The lessons to bring up to date, with their dependencies. None stands for all."""
    forced: Collection[str] = ()
    """Those of them that run even if they are fresh."""
    outputs_of: Collection[str] = ()
    """Those of them that also run if their outputs are not stored."""
    runs: Sequence[RunRequest] = ()
    updates_records: bool = True
    """Otherwise it saves private records, and checks out only the outputs that it was asked for."""
    checkout: Literal["none", "outputs", "retained"] = "outputs"
    is_frozen: bool = False
    """Run nothing, and treat a stale record as an error."""
    keeps_lock: bool = False
    """Keep other commands from changing the outputs in the course until the builder closes."""
    base_status: CourseStatus | None = None
    """From a caller that watches the course, and submits again when a fresh lesson changes."""
    observer: Callable[[Event], None] | None = None
    """Gets the events of `runs`."""
    on_result: Callable[[str, SnippetStatus], None] | None = None
    """Gets the key and result of each job, as it ends."""
    instrumentation: Instrumentation = field(default_factory=Instrumentation)


@dataclass(frozen=True)
class BuildJob:
    key: str
    target: SnippetStatus
    parameters: Mapping[str, str] = field(default_factory=dict)
    is_saved: bool = True
    is_forced: bool = False
    """Otherwise it does not run if its dependencies turn out to change nothing that it used."""


def create_plan(
    status: CourseStatus,
    request: BuildRequest,
    run_targets: Mapping[str, SnippetStatus],
    completed_keys: Collection[str] = (),
) -> list[BuildJob]:
    """Return the jobs that are left, each after its dependencies.

    `run_targets` has a status for the key of each of `request.runs`.
    """
    runs = [run for run in request.runs if run.key not in completed_keys]
    forced = {*request.forced, *(run.key for run in runs)}.difference(completed_keys)
    required = {
        *request.outputs_of,
        *(it for run in runs for it in run_targets[run.key].dependencies),
    }
    names = None if request.names is None else [*request.names, *sorted(required | forced)]
    lessons = [it for it in status.list_with_dependencies(names) if not it.diagnostics]

    # A job needs the outputs of its dependencies, and may change those that its dependents need.
    jobs: dict[str, BuildJob] = {}
    previous_size = -1
    while previous_size != (previous_size := len(jobs) + len(required)):
        for lesson in lessons:
            is_missing = lesson.name in required and not lesson.has_outputs
            is_forced = is_missing or lesson.name in forced
            may_change = not jobs.keys().isdisjoint(lesson.dependencies)
            if is_forced or may_change or lesson.stale_reasons or _has_old_needs(lesson, status):
                jobs[lesson.name] = BuildJob(lesson.name, lesson, is_forced=is_forced)
                required.update(lesson.dependencies)

    return [jobs[lesson.name] for lesson in lessons if lesson.name in jobs] + [
        BuildJob(run.key, run_targets[run.key], run.parameters, is_saved=False, is_forced=True)
        for run in runs
        if run.key not in jobs
    ]


def sort_jobs(jobs: Sequence[BuildJob], root: Path) -> list[BuildJob]:
    """Put the chains that last took longest first. Each job stays after its dependencies."""
    jobs_by_key = {job.key: job for job in jobs}
    seconds = {job.key: _estimate_seconds(job.target, root) for job in jobs}
    chains = [[it for it in (*job.target.dependencies, job.key) if it in seconds] for job in jobs]
    chains.sort(key=lambda chain: sum(seconds[key] for key in chain), reverse=True)
    return [jobs_by_key[key] for key in dict.fromkeys(it for chain in chains for it in chain)]


def _estimate_seconds(target: SnippetStatus, root: Path) -> float:
    """Without an earlier run to go by, a snippet that imports Keras probably trains."""
    if target.entry and target.entry.metadata:
        return target.entry.metadata.seconds
    return 3 if target.snippet and "keras" in read_imports(root, target.snippet).packages else 0.5


def _has_old_needs(lesson: SnippetStatus, status: CourseStatus) -> bool:
    """A fresh record must name its dependencies' present outputs, or a clone would rerun it."""
    entries = status.get_entries(lesson.dependencies)
    expected = {name: entry.record.made for name, entry in entries.items()}
    return bool(lesson.entry and lesson.entry.record.needs != expected)
