"""Keep the scheduler's jobs in step with the latest plan."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import replace
from typing import NamedTuple

from tfguide.build.plan import BuildJob
from tfguide.build.scheduler import Scheduler
from tfguide.build.status import CodeVersion, CourseStatus, SnippetStatus
from tfguide.execution.executor import RunHandle

type RunJob = Callable[[BuildJob, Sequence[SnippetStatus], RunHandle], SnippetStatus]


class ActiveJob(NamedTuple):
    job: BuildJob
    code_version: CodeVersion
    priority: int
    handle: RunHandle
    future: Future[SnippetStatus]


class ActiveJobs:
    """`on_change` is called whenever a job ends. One thread at a time may call `update`."""

    def __init__(self, worker_count: int, on_change: Callable[[], None]) -> None:
        self.jobs: dict[str, ActiveJob] = {}
        self.scheduler, self._on_change = Scheduler(worker_count), on_change
        self._plan_count = 0

    def update(self, plan: Sequence[BuildJob], status: CourseStatus, run_job: RunJob) -> None:
        """Schedule `plan`. A job that has started goes on, unless its code has changed."""
        self.scheduler.cancel_waiting()
        self._plan_count += 1
        old_jobs, self.jobs = self.jobs, {}
        for key, old in old_jobs.items():
            target = status.snippets.get(key) if old.job.is_saved else old.job.target
            if not target or old.code_version != status.get_code_version(target):
                old.handle.cancel()
            elif not _is_cancelled(old.future):
                self.jobs[key] = old
        for job in (job for job in plan if job.key not in self.jobs):
            self._submit_job(job, old_jobs.get(job.key), status, run_job)

    def list_results(self) -> list[SnippetStatus]:
        futures = [it.future for it in list(self.jobs.values())]
        return [it.result() for it in futures if it.done() and not _is_cancelled(it)]

    def pop_results(self) -> Iterator[tuple[BuildJob, SnippetStatus]]:
        """Remove each job that has ended, and yield it with its result."""
        for key, active in list(self.jobs.items()):
            if active.future.done():
                del self.jobs[key]
                if not _is_cancelled(active.future):
                    yield active.job, active.future.result()

    def cancel(self) -> None:
        self.scheduler.cancel_waiting()
        while self.jobs:
            self.jobs.popitem()[1].handle.cancel()

    def _submit_job(
        self, job: BuildJob, previous: ActiveJob | None, status: CourseStatus, run_job: RunJob
    ) -> None:
        code_version = status.get_code_version(job.target)
        # What was saved last is what its author is waiting for.
        is_unchanged = previous and previous.code_version == code_version
        priority = previous.priority if previous and is_unchanged else self._plan_count
        handle, names = RunHandle(), job.target.dependencies
        futures = {name: self.jobs[name].future for name in names if name in self.jobs}

        def run_after_dependencies() -> SnippetStatus:
            results = [
                futures[it].result() if it in futures else status.snippets[it] for it in names
            ]
            return replace(run_job(job, results, handle), code_version=code_version)

        future = self.scheduler.submit(run_after_dependencies, [*futures.values()], priority)
        self.jobs[job.key] = ActiveJob(job, code_version, priority, handle, future)
        future.add_done_callback(lambda _: self._on_change())


def _is_cancelled(future: Future[SnippetStatus]) -> bool:
    return future.done() and isinstance(future.exception(), CancelledError)
