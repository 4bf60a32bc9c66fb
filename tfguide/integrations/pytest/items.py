"""A course's test items: one for each claim, two for each exercise, and one for each page."""

from pathlib import Path
from typing import Any

import pytest

from tfguide.integrations.pytest.runs import COORDINATOR_KEY, RunKey, RunOutcome
from tfguide.model.run import diagnose_claim
from tfguide.model.snippet import Snippet
from tfguide.project.course import Course
from tfguide.util.errors import CourseError, Diagnostic, SourceLocation, summarize_list

_CHECKERS_KEY = pytest.StashKey[dict[Path, Any]]()


class CourseTest(pytest.Item):
    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, CourseError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def raise_failure(self, *diagnostics: Diagnostic) -> None:
        if location := diagnostics[0].location:
            line = location.line if location.line and not location.cell else 1
            self.user_properties.append(("tfguide.line", line))
        raise CourseError(*diagnostics)


class BrokenTest(CourseTest):
    def __init__(self, *, error: CourseError, **options: Any) -> None:
        super().__init__(**options)
        self._error = error

    def runtest(self) -> None:
        self.raise_failure(*self._error.diagnostics)


class PageTest(CourseTest):
    def __init__(self, *, course: Course, page: str, **options: Any) -> None:
        super().__init__(**options)
        self._course, self._page = course, page

    def runtest(self) -> None:
        from tfguide.integrations.pytest.pages import PageChecker  # slow to import

        checkers, root = self.config.stash.setdefault(_CHECKERS_KEY, {}), self._course.root
        if root not in checkers:
            values = self.config.stash[COORDINATOR_KEY].wait_for_values(root)
            checkers[root] = PageChecker(self._course, values)
        if diagnostics := checkers[root].check_page(self._page):
            self.user_properties.append(("tfguide.value", summarize_list(diagnostics)))
            self.raise_failure(*diagnostics)


class RunTest(CourseTest):
    """A test that waits for the outcome of a run."""

    def __init__(
        self, *, course: Course, snippet: Snippet, run_key: RunKey, **options: Any
    ) -> None:
        super().__init__(**options)
        self.course, self.snippet, self.run_key = course, snippet, run_key

    def wait_for_outcome(self) -> RunOutcome:
        outcome = self.config.stash[COORDINATOR_KEY].wait_for_outcome(self.run_key)
        if outcome.is_skipped:
            self.user_properties.append(("tfguide.fresh", self.snippet.name))
            pytest.skip(f"the record of {self.snippet.name} is fresh")
        return outcome


class ClaimTest(RunTest):
    def __init__(self, *, statement: str | None, **options: Any) -> None:
        super().__init__(**options)
        self.statement = statement

    def runtest(self) -> None:
        outcome = self.wait_for_outcome()
        if outcome.failure:
            self.raise_failure(outcome.failure)
        if self.statement is not None:
            claim_result = outcome.claim_results[self.statement]
            self.user_properties += [
                (f"tfguide.{name}", getattr(claim_result, name))
                for name in ("value", "bound", "margin")
            ]
            if not claim_result.holds:
                self.raise_failure(diagnose_claim(self.snippet, claim_result))

    def reportinfo(self) -> tuple[Path, int, str]:
        location = self.snippet.claims.get(self.statement or "", SourceLocation(self.snippet.path))
        return self.path, (location.line or 1) - 1, self.name


class AnswerTest(RunTest):
    """An exercise's solution, which must pass, or its starter, which must not."""

    def runtest(self) -> None:
        failure, _, grade, *_ = self.wait_for_outcome()
        path = self.snippet.name  # the source file; `snippet.path` is the starter's
        if grade is None:
            self.raise_failure(failure or Diagnostic(SourceLocation(path), "it was not run"))
        elif self.run_key.must_pass and not grade.passed:
            details = grade.details.replace(self.snippet.path, path)
            message = f"the solution fails. {grade.headline}\n{details}"
            self.raise_failure(Diagnostic(SourceLocation(path), message))
        elif grade.passed and not self.run_key.must_pass:
            message = (
                "the starter passes, so a learner has nothing to do. If it contains your own "
                f"answer, test the lessons alone: pytest --ignore {self.course.exercises}"
            )
            self.raise_failure(Diagnostic(SourceLocation(path), message))
