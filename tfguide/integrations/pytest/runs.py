"""Run each selected snippet once, however many tests and pytest workers wait for it."""

import sys
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import orjson
import pytest

from tfguide.build.builder import Builder, BuildResult
from tfguide.build.plan import BuildRequest, RunRequest
from tfguide.build.scheduler import InterruptibleFuture
from tfguide.build.status import SnippetStatus
from tfguide.cache.repository import get_failure_marker
from tfguide.exercises.grading import Grade, grade_run
from tfguide.integrations.pytest.freshness import find_fresh_names, save_exercise_record
from tfguide.model.claims import ClaimResult
from tfguide.model.messages import Instrumentation, WarningFilter
from tfguide.model.snippet import Snippet
from tfguide.project.course import Course
from tfguide.util.errors import CourseError, Diagnostic, SourceLocation
from tfguide.util.files import write_atomically
from tfguide.util.terminal import print_warning


class RunKey(NamedTuple):
    root: Path
    name: str
    seed: int | None = None
    must_pass: bool | None = None
    """True for an exercise's solution, False for its starter, and None for a lesson."""

    @property
    def is_exercise(self) -> bool:
        return self.must_pass is not None


class RunOutcome(NamedTuple):
    failure: Diagnostic | None
    claim_results: dict[str, ClaimResult]
    grade: Grade | None = None
    is_skipped: bool = False
    values: dict[str, Any] | None = None
    """The variables of a run that finished, for the tests of pages."""


_SKIPPED = RunOutcome(None, {}, is_skipped=True)
_POLL_SECONDS = 0.02


class RunCoordinator:
    """Under pytest-xdist, the worker with the leader lock runs everything and the others read its
    outcomes: one builder already uses every core, and only one can enforce the per-GPU limit."""

    def __init__(self, targets: dict[RunKey, tuple[Course, Snippet]], config: pytest.Config):
        self._targets = targets
        self._updates_records = config.option.tfguide_record
        self._only_stale = config.option.tfguide_stale and not config.stash[STALE_NOTICE_KEY]
        self._warning_filters = config.stash[FILTERS_KEY]
        self._files: dict[RunKey, Path] = {}
        if directory := getattr(config, "workerinput", {}).get("tfguide_directory"):
            self._files = {key: Path(directory, f"{i}.json") for i, key in enumerate(targets)}
        self._futures: dict[RunKey, Future[RunOutcome]] = {}
        self._builds: list[Future[BuildResult]] = []
        self._exit_stack = ExitStack()

    def __enter__(self) -> Self:
        self._start_if_leader()
        return self

    def __exit__(self, exception_type: object, *_: object) -> None:
        with self._exit_stack:
            is_complete = all(future.done() for future in self._futures.values())
            if not exception_type and (self._files or is_complete):
                for build in self._builds:  # finish the checkout, and other workers' runs
                    with suppress(Exception):
                        build.result()

    def wait_for_outcome(self, key: RunKey) -> RunOutcome:
        while key not in self._futures:
            if self._files[key].exists():
                return _decode_outcome(self._files[key].read_bytes())
            time.sleep(_POLL_SECONDS)
            self._start_if_leader()  # in case the leader has crashed
        return self._futures[key].result()

    def wait_for_values(self, root: Path) -> dict[str, dict[str, Any] | None]:
        """Return the values of each lesson that runs in `root`, from its default seed if any."""
        keys = [key for key in self._targets if key.root == root and not key.is_exercise]
        keys.sort(key=lambda key: is_default_seed(key.seed, self._targets[key][1]))
        outcomes = {key.name: self.wait_for_outcome(key) for key in keys}
        return {name: it.values for name, it in outcomes.items() if not it.is_skipped}

    def _start_if_leader(self) -> None:
        if self._files:
            from filelock import FileLock, Timeout

            lock = FileLock(next(iter(self._files.values())).with_name("leader.lock"))
            try:
                self._exit_stack.enter_context(lock.acquire(blocking=False))
            except Timeout:
                return
        done = {key for key, file in self._files.items() if file.exists()}
        for root in {key.root for key in self._targets}:
            if keys := [it for it in self._targets if it.root == root and it not in done]:
                self._submit_runs(keys)

    def _submit_runs(self, keys: list[RunKey]) -> None:
        course = self._targets[keys[0]][0]
        snippets = {key: self._targets[key][1] for key in keys}
        runs = {key: _create_request(it, key.seed) for key, it in snippets.items()}
        keys_by_job = {run.key: key for key, run in runs.items()}
        self._futures |= {key: InterruptibleFuture() for key in keys}
        instrumentation = Instrumentation(warning_filters=self._warning_filters)
        if _is_coverage_measured():
            from tfguide.integrations.pytest.measurement import collect_coverage

            options = self._exit_stack.enter_context(collect_coverage(course))
            instrumentation["coverage_options"] = options
        builder = self._exit_stack.enter_context(Builder(course, print_warning, is_quiet=True))
        fresh = find_fresh_names(builder.scanner, snippets.values()) if self._only_stale else set()
        # Only the build can determine whether the outputs of a lesson's dependencies change.
        lessons = [key.name for key, run in runs.items() if not (run.parameters or key.is_exercise)]
        deferred = lessons if self._updates_records and self._only_stale else []
        failed_names: set[str] = set()

        def handle_result(job_key: str, result: SnippetStatus) -> None:
            key = keys_by_job.get(job_key)
            if not key or (job_key == key.name and result.needs_run):
                return
            outcome = _create_outcome(key, result)
            if self._updates_records and outcome.grade:
                is_expected = outcome.grade.passed == key.must_pass
                save_exercise_record(builder.scanner, result, is_expected)
            elif self._updates_records and result.diagnostics and job_key != key.name:
                failed_names.add(key.name)
            self._publish_outcome(key, outcome)

        def handle_completion(build: Future[BuildResult]) -> None:
            for name in failed_names:  # otherwise `--stale` would skip the failing seed
                write_atomically(get_failure_marker(course, name), b"")
            for key in keys:
                if not isinstance(build.exception(), CancelledError):
                    self._publish_outcome(key, _get_final_outcome(key, build))

        immediate_runs = {key: run for key, run in runs.items() if run.key not in deferred}
        for key in immediate_runs:
            if key.name in fresh:
                self._publish_outcome(key, _SKIPPED)
        request = BuildRequest(
            deferred,
            runs=[run for key, run in immediate_runs.items() if key.name not in fresh],
            updates_records=self._updates_records,
            checkout="outputs" if self._updates_records else "none",
            on_result=handle_result,
            instrumentation=instrumentation,
        )
        try:
            self._builds.append(builder.submit(request))
        except CourseError as error:
            self._builds.append(Future())
            self._builds[-1].set_exception(error)
        self._builds[-1].add_done_callback(handle_completion)

    def _publish_outcome(self, key: RunKey, outcome: RunOutcome) -> None:
        if self._futures[key].done():  # keep the first outcome
            return
        if self._files:
            write_atomically(self._files[key], orjson.dumps(outcome, default=list))
        self._futures[key].set_result(outcome)


COORDINATOR_KEY = pytest.StashKey[RunCoordinator]()
FILTERS_KEY = pytest.StashKey[list[WarningFilter]]()
STALE_NOTICE_KEY = pytest.StashKey[str | None]()


def explain_ignored_stale(filters: list[WarningFilter]) -> str | None:
    """A record contains neither coverage nor the warnings that Python hides."""
    if filters:
        return "a warning filter is set to `error`; `-W default` overrides it"
    return "coverage is measured; `--no-cov` disables it" if _is_coverage_measured() else None


def _is_coverage_measured() -> bool:
    return "coverage" in sys.modules and bool(sys.modules["coverage"].Coverage.current())


def is_default_seed(seed: int | None, snippet: Snippet) -> bool:
    return seed is None or repr(seed) == repr(snippet.parameters["SEED"])


def _create_request(snippet: Snippet, seed: int | None) -> RunRequest:
    return RunRequest(snippet, {} if is_default_seed(seed, snippet) else {"SEED": repr(seed)})


def _create_outcome(key: RunKey, result: SnippetStatus) -> RunOutcome:
    if (run := result.run) and (run.get_diagnostics() or not result.diagnostics):
        claim_results = {claim.statement: claim for claim in run.record.claims}
        grade = grade_run(run) if key.is_exercise else None
        values = None if run.failure else run.record.values
        return RunOutcome(run.failure, claim_results, grade, values=values)
    return _create_failure(result.diagnostics) if result.diagnostics else _SKIPPED


def _get_final_outcome(key: RunKey, build: Future[BuildResult]) -> RunOutcome:
    """Return the outcome of a run for which no job reported a result."""
    try:
        status = build.result().status
    except CourseError as error:
        return _create_failure(error.diagnostics)
    except Exception as error:
        return RunOutcome(Diagnostic(None, f"{key.name} could not be run: {error!r}"), {})
    if diagnostics := status.get_diagnostics([key.name]):
        return _create_failure(diagnostics[::-1])
    return _create_outcome(key, build.result().results.get(key.name) or SnippetStatus("", ""))


def _create_failure(diagnostics: Sequence[Diagnostic]) -> RunOutcome:
    first, *others = diagnostics
    return RunOutcome(first._replace(message="\n".join([first.message, *map(str, others)])), {})


def _decode_outcome(content: bytes) -> RunOutcome:
    failure, claim_results, grade, *others = orjson.loads(content)
    diagnostic = failure and Diagnostic(failure[0] and SourceLocation(*failure[0]), failure[1])
    claim_results = {statement: ClaimResult(*fields) for statement, fields in claim_results.items()}
    return RunOutcome(diagnostic, claim_results, grade and Grade(*grade), *others)
