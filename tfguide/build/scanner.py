"""Read a course and its cache, and give each snippet a status. It runs nothing."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from tfguide.build.conflicts import ConflictFinder
from tfguide.build.status import CourseStatus, SnippetStatus
from tfguide.cache.digests import DigestCache
from tfguide.cache.failures import Failure, FailureRepository
from tfguide.cache.freshness import (
    find_changes,
    find_dependency_changes,
    find_frozen_changes,
    find_possible_input_changes,
)
from tfguide.cache.libraries import Libraries
from tfguide.cache.manifest import OutputManifest
from tfguide.cache.repository import (
    CacheEntry,
    RecordRepository,
    get_failure_marker,
    get_named_outputs,
    get_record_file,
)
from tfguide.cache.source_tree import SourceTree
from tfguide.cache.upgrade import upgrade_cache
from tfguide.model.snippet import Snippet
from tfguide.project.course import Course, normalize_name
from tfguide.project.dependencies import DependencyGraph
from tfguide.util.errors import CourseError


class Scanner:
    def __init__(self, course: Course, report: Callable[[str], None]) -> None:
        self.course = course
        upgrade_cache(course, report)
        self.digests, self.manifest = DigestCache(course), OutputManifest(course)
        self.records = RecordRepository(course)
        self.private_records = RecordRepository(course, "private")
        self.failures = FailureRepository(course)
        self.tree_lock = threading.RLock()
        """Held while `manifest` or the outputs in the course change, and to keep them still."""

    def create_tree(self) -> SourceTree:
        return SourceTree(self.course, self.manifest, self.digests)

    def scan_course(
        self,
        names: Iterable[str] | None = None,
        results: Mapping[str, SnippetStatus] = {},
        is_frozen: bool = False,
        base: CourseStatus | None = None,
    ) -> CourseStatus:
        """Scan `names` and their dependencies, or else every lesson.

        With `names`, a private record stands in for one that is stale or lacks its outputs. Each
        of `results` is used as it is, for as long as nothing that its run depended on has changed.
        `base` is an earlier scan of every lesson. Its fresh lessons are not scanned again.
        """
        libraries = Libraries()
        base = base if base and base.libraries.has_same_versions(libraries) else None
        graph = DependencyGraph(self.course, base.get_paths() if base else None)
        unchanged = self._select_unchanged(base) if base else {}
        queue, statuses = list(graph.paths if names is None else names), dict[str, SnippetStatus]()
        with self.tree_lock:
            self.manifest.reload()
            for name in queue:
                if name not in statuses and name in graph.paths:
                    statuses[name] = unchanged.get(name) or self._load_status(graph, name)
                    queue += statuses[name].dependencies
            status = CourseStatus(statuses, self.create_tree(), libraries)
            for loaded in status.list_with_dependencies(
                it for it in statuses if it not in unchanged
            ):
                checked = _reuse_result(loaded, results.get(loaded.name), status)
                if not checked:
                    loaded = replace(loaded, failure=self._load_failure(loaded, status, is_frozen))
                    checked = check_status(loaded, status, is_frozen)
                if names is not None and (checked.stale_reasons or not checked.has_outputs):
                    entry = self.private_records.get(loaded.name)
                    checked = check_status(replace(loaded, entry=entry), status)
                statuses[loaded.name] = checked
            finder = ConflictFinder(statuses.values(), status.tree)
            for checked in status.list_with_dependencies():
                if conflict := next(finder.find_conflicts(checked), None):
                    checked = replace(checked, diagnostics=(conflict, *checked.diagnostics))
                dependencies = (statuses[it] for it in checked.dependencies)
                statuses[checked.name] = add_blocker(checked, dependencies)
        return status

    def _select_unchanged(self, base: CourseStatus) -> dict[str, SnippetStatus]:
        """Omit each lesson that is not fresh, with its dependents and their dependencies."""
        changed = {
            name
            for name, lesson in base.snippets.items()
            if lesson.stale_reasons
            or lesson.diagnostics
            or not (lesson.entry and lesson.entry.signature == self.records.get_signature(name))
        }
        changed |= {k for k, it in base.snippets.items() if not changed.isdisjoint(it.dependencies)}
        changed.update(it.name for it in base.list_with_dependencies(changed))
        return {name: lesson for name, lesson in base.snippets.items() if name not in changed}

    def _load_failure(
        self, status: SnippetStatus, course_status: CourseStatus, is_frozen: bool
    ) -> Failure | None:
        """Return the last failure of `status`, unless something that it depended on has changed."""
        if not (failure := status.snippet and self.failures.get(status.snippet)):
            return None
        statuses = dict(course_status.snippets)
        latest = replace(course_status, snippets=statuses)
        for name in status.dependencies:
            if statuses[name].stale_reasons:  # pytest runs it without updating its record
                entry = self.private_records.get(name)
                statuses[name] = check_status(replace(statuses[name], entry=entry), latest)
        reasons = _find_stale_reasons(replace(status, entry=failure.entry), latest, is_frozen)
        return None if any(reasons) else failure

    def _load_status(self, graph: DependencyGraph, name: str) -> SnippetStatus:
        entry = None
        try:
            if entry := self.records.get(name):
                self.manifest.confirm_outputs(name, entry.outputs)
                if not entry.metadata:
                    self.manifest.adopt_outputs(
                        get_named_outputs(entry.record), entry.record.inputs
                    )
            return replace(inspect_snippet(graph, graph.get_snippet(name)), entry=entry)
        except CourseError as failure:
            return SnippetStatus(name, graph.paths[name], None, (), entry, (), failure.diagnostics)


def inspect_snippet(graph: DependencyGraph, snippet: Snippet) -> SnippetStatus:
    """Return a status with what the source of `snippet` says, and nothing of any record."""
    status = SnippetStatus(snippet.name, snippet.path, snippet)
    try:
        snippet.claims  # noqa: B018 - listing them finds malformed ones
        return replace(status, dependencies=tuple(graph.list_dependencies(snippet)))
    except CourseError as failure:
        return replace(status, diagnostics=failure.diagnostics)


def check_status(
    status: SnippetStatus, course_status: CourseStatus, is_frozen: bool = False
) -> SnippetStatus:
    """Return `status` with the reasons for which its entry is stale."""
    reasons = tuple(dict.fromkeys(_find_stale_reasons(status, course_status, is_frozen)))
    has_failed = status.failure and not is_frozen  # it may have run with other libraries
    if has_failed or (
        not reasons and get_failure_marker(course_status.course, status.name).exists()
    ):
        reasons = ("its last run failed", *reasons)
    return replace(status, stale_reasons=reasons)


def is_entry_current(entry: CacheEntry, status: SnippetStatus, course_status: CourseStatus) -> bool:
    """Whether a run of `status` would depend on the same things as the run of `entry` did."""
    return not any(_find_stale_reasons(replace(status, entry=entry), course_status, False))


def add_blocker(status: SnippetStatus, dependencies: Iterable[SnippetStatus]) -> SnippetStatus:
    """Give `status` an error if it has none and one of `dependencies` has."""
    failed = (
        None if status.diagnostics else next((it for it in dependencies if it.diagnostics), None)
    )
    return status.with_error(f"it needs '{failed.name}', which failed") if failed else status


def _reuse_result(
    loaded: SnippetStatus, result: SnippetStatus | None, course_status: CourseStatus
) -> SnippetStatus | None:
    if not (result and result.snippet and loaded.snippet) or loaded.diagnostics:
        return None
    if result.run_entry:
        is_current = is_entry_current(result.run_entry, loaded, course_status)
    else:  # it failed in a way that a change of data would not fix
        is_current = result.code_version == course_status.get_code_version(loaded)
    if not is_current:
        return None
    # Its prose may be newer, and its diagnostics supersede an earlier failure.
    return replace(result, snippet=loaded.snippet, entry=loaded.entry, failure=None)


def _find_stale_reasons(
    status: SnippetStatus, course_status: CourseStatus, is_frozen: bool
) -> Iterator[str]:
    entry, tree = status.entry, course_status.tree
    dependencies = [course_status.snippets[name] for name in status.dependencies]
    if not status.snippet:
        return
    if entry is None:
        is_damaged = get_record_file(tree.course, status.name).exists()
        yield "its record is damaged" if is_damaged else "it has no record"
    elif entry.record.source != status.snippet.digest:
        yield f"{status.path} changed"
    elif normalize_name(entry.record.path) != normalize_name(status.snippet.path):
        yield f"it was recorded as {entry.record.path}"
    elif not (entry.record.is_complete or is_frozen):
        yield "its record has an older format, which lacks some inputs and values"
    elif entry.record.possible_inputs is not None:
        records = (it.record for it in course_status.get_entries().values())
        outputs = {path for record in records for path in record.outputs}
        yield from find_possible_input_changes(entry.record, outputs, tree)
    else:
        if stale := [it.name for it in dependencies if it.stale_reasons or it.diagnostics]:
            yield f"it needs {stale[0]}, which is stale"
        else:
            yield from find_dependency_changes(
                entry, {it.name: it.entry for it in dependencies if it.entry}
            )
        if is_frozen:
            yield from find_frozen_changes(entry, tree)
        else:
            yield from find_changes(entry, tree, course_status.libraries)
