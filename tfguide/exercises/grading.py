"""Grade an answer: run it as a snippet, with one appended line that calls the check."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from tfguide.build.builder import Builder
from tfguide.build.plan import BuildRequest, RunRequest
from tfguide.build.status import SnippetStatus
from tfguide.execution.collector import Observer
from tfguide.exercises import checking, progress
from tfguide.exercises.checking import CHECK_FAILED, CHECK_RESULT_KEY, CODE_FAILED, CheckResult
from tfguide.exercises.discovery import Exercise
from tfguide.model.run import RunResult
from tfguide.model.snippet import Cell, Snippet, parse_python
from tfguide.util.errors import CourseError, Diagnostic, SourceLocation


class Grade(NamedTuple):
    passed: bool
    headline: str
    details: str = ""


def grade_answers(
    builder: Builder,
    exercises: Sequence[Exercise],
    observer: Observer | None = None,
    checkout: Literal["none", "retained"] = "retained",
) -> Iterator[Grade]:
    """Grade the current answers to `exercises` in parallel, and yield the grades in order."""
    digests = list(map(progress.get_source_digest, exercises))
    answers = [prepare_answer(exercise, exercise.starter_path) for exercise in exercises]
    runs = [RunRequest(answer) for answer in answers if isinstance(answer, Snippet)]
    results: dict[str, Future[SnippetStatus]] = {run.key: Future() for run in runs}
    request = BuildRequest(
        names=(),
        runs=runs,
        updates_records=False,
        checkout=checkout,
        observer=observer,
        on_result=lambda key, result: results.get(key, Future()).set_result(result),
    )
    build: Future[Any] = builder.submit(request)
    for exercise, digest, answer in zip(exercises, digests, answers, strict=True):
        if isinstance(answer, Snippet):
            while not results[answer.name].done():
                if build in wait([results[answer.name], build], 0.1, FIRST_COMPLETED).done:
                    build.result()  # it raises if it ended without that result
            if not (result := results[answer.name].result()).run:
                raise CourseError(*result.diagnostics)
            answer = grade_run(result.run)
        progress.save_result(exercise, digest, answer.passed)
        yield answer
    build.result()


def prepare_answer(exercise: Exercise, path: str) -> Snippet | Grade:
    """Return the answer in `path` as a snippet at the starter's path, or a failing `Grade`."""
    check = exercise.read_check()
    try:
        answer = exercise.parse_file(path)
    except CourseError as failure:
        return Grade(False, "Your file cannot run.", str(failure))
    source = f"{answer.source}\n__import__('tfguide.exercise').exercise.run_check(__file__)"
    location = SourceLocation(exercise.starter_path)
    return replace(
        answer,
        path=location.path,
        source=source,
        parts=[Cell(None, source, location)],
        trees=[(location, parse_python(source))],
        extra_files=(check.path,),
    )


def grade_run(run: RunResult) -> Grade:
    published = run.record.data.get(CHECK_RESULT_KEY)
    result = CheckResult(*published) if published else None
    if run.failure:
        return _grade_failure(run.failure, run.snippet, result.advice if result else "")
    if not result:
        return Grade(False, CODE_FAILED, f"{run.snippet.path}: it ended before it could be checked")
    if result.line is None:
        return Grade(result.passed, result.headline, result.advice)
    details = f"{SourceLocation(run.snippet.path, result.line)}: {result.advice}"
    return Grade(False, result.headline, f"{details} The task is at the top of the file.")


def _grade_failure(failure: Diagnostic, snippet: Snippet, advice: str) -> Grade:
    """Hide the appended line and the check's own code, which might reveal the answer."""
    appended = SourceLocation(snippet.path, snippet.source.count("\n") + 1)
    checks = re.escape(posixpath.dirname(snippet.extra_files[0]))
    hidden = re.compile(rf"\n  (?:{re.escape(str(appended))}|({checks}/.+?\.py:\d+)):.*")
    headline, location = CODE_FAILED, failure.location
    # Under `tf.function`, the learner's line is in the message rather than in the traceback.
    traced_lines = re.findall(rf'File "{re.escape(snippet.path)}", line (\d+)', failure.message)
    if traced_lines:
        location = SourceLocation(snippet.path, int(traced_lines[-1]))
    elif location == appended:
        check_frames = [frame for frame in hidden.findall(failure.message) if frame]
        headline = CHECK_FAILED
        location = SourceLocation(check_frames[-1] if check_frames else snippet.path)
    details = str(Diagnostic(location, hidden.sub("", failure.message)))
    return Grade(
        False, headline, f"{details}\n\n{checking.wrap_text(advice)}" if advice else details
    )
