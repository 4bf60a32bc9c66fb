"""The one entry point for running snippets. Commands, pytest and previews differ in the request."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

from tfguide.build.active_jobs import ActiveJobs
from tfguide.build.jobs import JobRunner
from tfguide.build.outputs import check_out_results
from tfguide.build.plan import BuildJob, BuildRequest, create_plan, sort_jobs
from tfguide.build.scanner import Scanner, inspect_snippet
from tfguide.build.scheduler import InterruptibleFuture
from tfguide.build.status import CourseStatus, SnippetStatus
from tfguide.cache.lock import CourseLock
from tfguide.execution.executor import Executor, RunHandle
from tfguide.execution.locations import remove_abandoned_sandboxes
from tfguide.project.course import Course
from tfguide.project.dependencies import DependencyGraph
from tfguide.util.errors import CourseError, summarize_list

MAX_RUN_COUNT = 3
"""For one request. A snippet may itself keep changing a file that it reads."""


@dataclass(frozen=True)
class BuildResult:
    status: CourseStatus
    results: Mapping[str, SnippetStatus]
    """The last result of each job, by its key."""


@dataclass(eq=False)
class _Build:
    request: BuildRequest
    results: dict[str, SnippetStatus] = field(default_factory=dict)
    job_counts: Counter[str] = field(default_factory=Counter)
    reported_count: int = 0
    planned_count: int = 0
    has_started: threading.Event = field(default_factory=threading.Event)


class Builder:
    """Works on one request at a time. `report` gets notices, and progress unless `is_quiet`."""

    def __init__(
        self, course: Course, report: Callable[[str], None], is_quiet: bool = False
    ) -> None:
        self.scanner, self.lock = Scanner(course, report), CourseLock(course, report)
        self._report, self._is_quiet = report, is_quiet
        self._has_changed = threading.Event()
        self._active = ActiveJobs(course.jobs, self._has_changed.set)
        self._thread = ThreadPoolExecutor(1)
        self._build: _Build | None = None
        self._progress_lock = threading.Lock()
        self._runs: dict[str, SnippetStatus] = {}
        """The latest run of each lesson. A failure is not run again until its inputs change."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()
        self.scanner.digests.is_closed = True
        self._thread.shutdown()
        if "executor" in vars(self):
            if self._active.scheduler.is_busy:
                self.executor.launcher.stop_servers()
            self._active.scheduler.close()
            self.executor.close()
        self.scanner.digests.save()
        self.lock.release()

    @cached_property
    def executor(self) -> Executor:
        return Executor(self.scanner.course, self._report)

    def submit(self, request: BuildRequest) -> Future[BuildResult]:
        """Return once the first jobs have started. An unfinished earlier request is cancelled, but
        those of its jobs that have started go on if their code is unchanged."""
        if self.scanner.course.device == "gpu" and not request.is_frozen:
            self.executor  # noqa: B018 - without a GPU, refuse even if there is nothing to run
        self._build = build = _Build(request)
        self._has_changed.set()
        future = InterruptibleFuture[BuildResult]()
        future.add_done_callback(lambda _: build.has_started.set())
        self._thread.submit(future.resolve, partial(self._run_build, build))
        while not (build.has_started.wait(0.05) or self.lock.is_waiting):
            pass
        return future

    def cancel(self) -> None:
        """Cancel the request and kill its runs."""
        self._build = None
        self._has_changed.set()
        self._thread.submit(self._active.cancel)

    def scan_course(self, base: CourseStatus | None = None) -> CourseStatus:
        """Return the present status of every lesson, without waiting for any run."""
        results = {it.name: it for it in self._active.list_results() if it.run}
        if not self.lock.is_held:  # no sandbox has changed a ctime since the last scan
            self.scanner.digests.verified_paths.clear()
        return self.scanner.scan_course(results=self._runs | results, base=base)

    def get_running_cells(self) -> dict[str, int | None]:
        """Return the cell that each unfinished job is in, or None if it has not started."""
        jobs = [(key, it) for key, it in list(self._active.jobs.items()) if not it.future.done()]
        return {key: it.handle.collector.cell if it.handle.collector else None for key, it in jobs}

    def _run_build(self, build: _Build) -> BuildResult:
        request = build.request
        if not self.lock.is_held:
            self.lock.acquire(is_cancelled=lambda: self._build is not build)
            self.scanner.digests.verified_paths.clear()
            remove_abandoned_sandboxes(self.scanner.course)
        try:
            self._collect_results(_Build(request))  # those of an earlier request
            self._runs = {
                k: it for k, it in self._runs.items() if it.diagnostics and request.updates_records
            }
            return self._run_plans(build)
        finally:
            if not (request.keeps_lock or self._active.scheduler.is_busy):
                self.lock.release()

    def _run_plans(self, build: _Build) -> BuildResult:
        """Plan again whenever a run ends outdated, and once more at the end, for late saves."""
        request = build.request
        graph = DependencyGraph(self.scanner.course) if request.runs else None
        targets = {run.key: inspect_snippet(graph, run.snippet) for run in request.runs if graph}
        names = None if request.updates_records else _list_private_names(request, targets, graph)
        while True:
            status = self.scanner.scan_course(
                names, self._runs, request.is_frozen, request.base_status
            )
            plan = [] if request.is_frozen else create_plan(status, request, targets, build.results)
            if exhausted := [job for job in plan if build.job_counts[job.key] >= MAX_RUN_COUNT]:
                self._runs |= {job.key: _give_up(job, build.results[job.key]) for job in exhausted}
                continue
            if plan or self._active.jobs:
                self._start_jobs(build, plan, status)
                self._wait_for_jobs(build)
                self._collect_results(build)
                if request.updates_records:
                    continue
                lessons = {k: build.results.get(k, it) for k, it in status.snippets.items()}
                status = replace(status, snippets=lessons)
            results = [build.results[run.key] for run in request.runs]
            if not check_out_results(request, status, results, self.scanner, self._report):
                status = _refuse_stale(status) if request.is_frozen else status
                return BuildResult(status, build.results)

    def _start_jobs(self, build: _Build, plan: Sequence[BuildJob], status: CourseStatus) -> None:
        plan = sort_jobs(plan, status.course.root)
        self.executor.preload(filter(None, (job.target.snippet for job in plan)), status.libraries)
        job_count = len({job.key for job in plan} - {run.key for run in build.request.runs})
        is_first_plan = build.request.updates_records and not build.planned_count
        if job_count and is_first_plan and not self._is_quiet:
            self._report(f"Running {job_count} of {len(status.snippets)} snippets")
        build.planned_count = build.reported_count + job_count
        runner = JobRunner(build.request, status, self.scanner, self.executor)
        self._active.update(plan, status, partial(self._run_job, runner, build))
        build.has_started.set()

    def _wait_for_jobs(self, build: _Build) -> None:
        while True:
            self._has_changed.clear()
            if self._build is not build:
                raise CancelledError
            is_outdated = any(it.needs_run for it in self._active.list_results())
            if not self._active.scheduler.is_busy or (
                is_outdated and build.request.updates_records
            ):
                return
            self._has_changed.wait()

    def _collect_results(self, build: _Build) -> None:
        for job, result in self._active.pop_results():
            build.results[job.key] = result
            build.job_counts[job.key] += 1
            if job.is_saved and result.run:
                self._runs = self._runs | {job.key: result}

    def _run_job(
        self,
        runner: JobRunner,
        build: _Build,
        job: BuildJob,
        dependencies: Sequence[SnippetStatus],
        handle: RunHandle,
    ) -> SnippetStatus:
        result = runner.run(job, dependencies, handle)
        self._update_failure(job, result)
        if not (self._is_quiet or any(run.key == job.key for run in build.request.runs)):
            with self._progress_lock:
                build = self._build or build
                build.reported_count += 1
                count = f"{build.reported_count}/{max(build.planned_count, build.reported_count)}"
                self._report(f"[{count}] {_describe_result(result)}")
        if build.request.on_result:
            build.request.on_result(job.key, result)
        return result

    def _update_failure(self, job: BuildJob, result: SnippetStatus) -> None:
        """Keep a lesson's failure, or delete the last one. Other jobs say nothing of a lesson."""
        if job.parameters or not (result.run and result.run_entry):
            return
        if not result.run.get_diagnostics():
            self.scanner.failures.records.delete(result.name)
        elif job.is_saved or result.name in self.scanner.course.find_snippets():
            with suppress(OSError, TypeError, CourseError):  # the run's own error matters more
                self.scanner.failures.put(result.run, result.run_entry)


def _list_private_names(
    request: BuildRequest, targets: Mapping[str, SnippetStatus], graph: DependencyGraph | None
) -> list[str]:
    """A requested run is saved too if another lesson needs it, so that it is not run twice."""
    dependencies = [name for target in targets.values() for name in target.dependencies]
    names = [*(request.names or ()), *dependencies]
    lessons = graph.paths.keys() & targets.keys() if graph else set()
    return [*names, *(sorted(lessons & graph.list_needed_names()) if graph and lessons else ())]


def _give_up(job: BuildJob, result: SnippetStatus) -> SnippetStatus:
    reasons = summarize_list(job.target.stale_reasons)
    message = f"after {MAX_RUN_COUNT} runs in a row, it is still out of date ({reasons})"
    return replace(result if result.diagnostics else result.with_error(message), run_entry=None)


def _refuse_stale(status: CourseStatus) -> CourseStatus:
    lessons = dict(status.snippets)
    for name, lesson in status.snippets.items():
        if lesson.needs_run:
            reasons = summarize_list(lesson.stale_reasons)
            lessons[name] = lesson.with_error(f"stale ({reasons}); run `tfguide record {name}`")
    return replace(status, snippets=lessons)


def _describe_result(result: SnippetStatus) -> str:
    if result.run:
        outcome = "FAILED" if result.diagnostics else "ran"
        note = ", but an input changed meanwhile" if result.needs_run else ""
        return f"{outcome} {result.name} ({result.run.seconds:.1f} s){note}"
    if result.diagnostics:
        return f"skipped {result.name}: {result.diagnostics[0].message}"
    return f"kept {result.name}, as nothing that it used has changed"
