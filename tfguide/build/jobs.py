"""Carry out one job of a plan: run its snippet, record what that depended on, and save it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from tfguide.build.conflicts import ConflictFinder, find_private_inputs
from tfguide.build.plan import BuildJob, BuildRequest
from tfguide.build.scanner import Scanner, add_blocker, check_status, is_entry_current
from tfguide.build.status import CourseStatus, SnippetStatus
from tfguide.cache.freshness import omit_volatile_inputs
from tfguide.cache.metadata import Inputs
from tfguide.cache.recording import attach_outputs, fingerprint_blanket_inputs, record_dependencies
from tfguide.cache.repository import CacheEntry, get_failure_marker
from tfguide.cache.store import OutputStore
from tfguide.execution.executor import Executor, RunHandle, RunSpec
from tfguide.model.run import RunResult
from tfguide.util.errors import CourseError, Diagnostic
from tfguide.util.files import DIRECTORY, hash_json, write_atomically
from tfguide.util.git import list_tracked_files


class JobRunner:
    """Runs the jobs that were planned for `request` from `status`."""

    def __init__(
        self, request: BuildRequest, status: CourseStatus, scanner: Scanner, executor: Executor
    ) -> None:
        self._request, self._status = request, status
        self._scanner, self._executor = scanner, executor
        self._repository = scanner.records if request.updates_records else scanner.private_records

    def run(
        self, job: BuildJob, dependencies: Sequence[SnippetStatus], handle: RunHandle
    ) -> SnippetStatus:
        """Return the new status. It has stale reasons if an input changed during the run."""
        target = add_blocker(job.target, dependencies)
        if target.diagnostics:
            causes = (it for dependency in dependencies for it in dependency.diagnostics)
            return replace(target, diagnostics=(*target.diagnostics, *causes))
        if dependencies and target.entry and not job.is_forced:
            target = check_status(target, self._create_snapshot(dependencies))
            if target.entry and not target.stale_reasons:
                needs = {it.name: it.entry.record.made for it in dependencies if it.entry}
                entry = replace(target.entry, record=replace(target.entry.record, needs=needs))
                return self._save_entry(target, entry)
        return self._run_snippet(replace(job, target=target), dependencies, handle)

    def _run_snippet(
        self, job: BuildJob, dependencies: Sequence[SnippetStatus], handle: RunHandle
    ) -> SnippetStatus:
        target, scanner = job.target, self._scanner
        assert target.snippet
        entries = {it.name: it.entry for it in dependencies if it.entry}
        stores = [entry.stored for entry in entries.values() if entry.stored]
        is_requested = any(run.key == job.key for run in self._request.runs)
        spec = RunSpec(
            target.snippet,
            job.parameters,
            [stored.files_directory for stored in stores],
            [*self._status.tree.outermost_outputs, *scanner.manifest.list_unconfirmed(target.name)],
            self._request.observer if is_requested else None,
            self._request.instrumentation,
        )
        blanket_inputs: Inputs = {}
        run, session = self._executor.run(
            spec,
            handle,
            lambda it: blanket_inputs.update(fingerprint_blanket_inputs(scanner.create_tree(), it)),
        )
        result = replace(target, run=run, run_entry=None, diagnostics=tuple(run.get_diagnostics()))
        if not run.accesses:
            return result
        scanner.digests.verify_signatures(run.accesses.reads)
        with scanner.tree_lock:
            scanner.manifest.settle_unconfirmed(
                target.name, run.outputs.keys() | run.accesses.writes
            )
        snapshot = self._create_snapshot(dependencies)
        record, metadata = replace(run.record, made=hash_json(run.outputs)), None
        if job.is_saved or result.diagnostics or self._request.updates_records:  # or it is unused
            record, metadata = record_dependencies(
                run, entries, blanket_inputs, snapshot.tree, snapshot.libraries
            )
        entry = CacheEntry(record, metadata, OutputStore(snapshot.course.cache).get(record.made))
        if session and self._executor.sessions:
            self._executor.sessions.offer_session(session, entry)
        used_outputs = run.accesses.used_outputs if run.is_traced else None
        if (run.outputs and not entry.stored) or not all(
            it.is_intact(used_outputs) for it in stores
        ):
            return target.with_error("stored outputs were changed or deleted during its run")
        result = replace(result, run_entry=omit_volatile_inputs(entry))
        if is_requested and run.failure:
            result = self._add_needs_hint(result, run, run.failure)
        if not job.is_saved:
            return replace(result, entry=entry)
        return self._finish_lesson(result, run, entry, snapshot)

    def _add_needs_hint(
        self, result: SnippetStatus, run: RunResult, failure: Diagnostic
    ) -> SnippetStatus:
        """The scan for a requested run omits the lessons whose outputs it may have looked for."""
        scanner, writers = self._scanner, []
        for name, path in scanner.course.find_snippets().items():
            with suppress(CourseError):
                entry = scanner.records.get(name) or scanner.private_records.get(name)
                writers.append(SnippetStatus(name, path, entry=entry))
        if hint := next(ConflictFinder(writers, self._status.tree).find_conflicts(result), None):
            failure = failure._replace(message=f"{failure.message}\n{hint}")
        return replace(result, run=replace(run, failure=failure), diagnostics=(failure,))

    def _finish_lesson(
        self, result: SnippetStatus, run: RunResult, entry: CacheEntry, snapshot: CourseStatus
    ) -> SnippetStatus:
        if leak := next(find_private_inputs(result, snapshot.tree), None):  # it gets no record
            result = replace(result, diagnostics=(*result.diagnostics, leak))
        if result.diagnostics:
            if not result.stale_reasons and self._request.updates_records:  # it was forced
                write_atomically(get_failure_marker(snapshot.course, result.name), b"")
            return self._handle_former_outputs(result, entry)
        is_current = is_entry_current(omit_volatile_inputs(entry), result, snapshot)
        reasons = () if is_current else ("an input changed during its run",)
        return self._save_entry(replace(result, stale_reasons=reasons), entry, run)

    def _save_entry(
        self, result: SnippetStatus, entry: CacheEntry, run: RunResult | None = None
    ) -> SnippetStatus:
        try:
            entry = attach_outputs(entry, run, self._status.tree) if run else entry
            self._repository.put(result.name, entry)
        except CourseError as failure:
            return replace(result, diagnostics=failure.diagnostics)
        except (OSError, TypeError) as failure:  # JSON refuses a file name that is not UTF-8
            reason = getattr(failure, "strerror", failure)
            return result.with_error(f"its record could not be saved: {reason}")
        if self._request.updates_records:
            get_failure_marker(self._status.course, result.name).unlink(missing_ok=True)
        return replace(result, entry=entry)

    def _create_snapshot(self, dependencies: Sequence[SnippetStatus]) -> CourseStatus:
        statuses = {dependency.name: dependency for dependency in dependencies}
        return CourseStatus(statuses, self._scanner.create_tree(), self._status.libraries)

    def _handle_former_outputs(self, result: SnippetStatus, entry: CacheEntry) -> SnippetStatus:
        """A snippet may fail for want of a file that it used to write. If git tracks that file, it
        is data from now on, which outdates this failure."""
        manifest, log = self._scanner.manifest, result.run and result.run.accesses
        old_outputs = result.entry.outputs if result.entry else {}
        paths = {
            path
            for path in old_outputs.keys() & entry.input_keys
            if manifest.get_digest(path) not in (None, DIRECTORY) and log and path not in log.writes
        }
        tracked_paths = paths and paths & list_tracked_files(self._status.tree.root)
        if result.entry and result.entry.record.possible_inputs is not None:
            tracked_paths = paths  # without tracing, data that it rewrote counted as an output
        for path in tracked_paths:
            with self._scanner.tree_lock:
                manifest.release_output(path)
                manifest.save()
        for path in sorted(paths - tracked_paths):
            result = result.with_error(
                f"{path} is its own earlier output, so its sandbox excludes it. "
                "To keep that as data, `git add` it or rename it"
            )
        return result
