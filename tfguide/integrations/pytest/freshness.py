"""What `--stale` may skip, and the records of exercises' tests that `--record` keeps for it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from tfguide.build.scanner import Scanner, check_status, inspect_snippet
from tfguide.build.status import SnippetStatus
from tfguide.model.snippet import Snippet
from tfguide.project.dependencies import DependencyGraph
from tfguide.util.errors import CourseError


def find_fresh_names(scanner: Scanner, snippets: Iterable[Snippet]) -> set[str]:
    """Return the names of the lessons, and the answers to exercises, whose records are fresh."""
    course_status, graph = scanner.scan_course(), DependencyGraph(scanner.course)
    fresh_names = set()
    for snippet in snippets:
        with suppress(CourseError):  # its run reports the error
            if not (status := course_status.snippets.get(snippet.name)):
                entry = scanner.records.get(_get_record_name(snippet.name))
                status = replace(inspect_snippet(graph, snippet), entry=entry)
                status = check_status(status, course_status)
            if not (status.stale_reasons or status.diagnostics):
                fresh_names.add(snippet.name)
    return fresh_names


def save_exercise_record(scanner: Scanner, result: SnippetStatus, is_expected: bool) -> None:
    """Save the dependencies of a run whose grade `is_expected`; otherwise delete its record."""
    if is_expected and result.entry:
        record = replace(result.entry.record, cells=[], claims=[], values={}, data={})
        scanner.records.put(_get_record_name(result.name), replace(result.entry, record=record))
    else:
        scanner.records.delete(_get_record_name(result.name))


def _get_record_name(answer_path: str) -> str:
    """The hidden directory `.exercises` separates these from lessons' records."""
    return f".{answer_path}"
