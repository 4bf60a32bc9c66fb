"""Run a check against the learner's code, in a script's process or a notebook's kernel."""

import runpy
import sys
import traceback
from textwrap import fill
from typing import Any, NamedTuple

from tfguide.runtime.failures import strip_graph_stack

CHECK_RESULT_KEY = "tfguide.finding"
CODE_FAILED = "Your code stopped with an error."
CHECK_FAILED = "The check could not use your answer. Is it what the task asks for?"


class Mistake(Exception):
    """Ends a check. Its message is shown to the learner as it is."""


class CheckResult(NamedTuple):
    passed: bool
    headline: str
    advice: str = ""
    line: int | None = None
    """The line of the placeholder, if the exercise is not started."""


class _Answer:
    """The learner's functions and variables, by name."""

    def __getattr__(self, name: str) -> Any:
        try:
            return _get_namespace()[name]
        except KeyError:
            raise Mistake(f"Your code no longer defines `{name}`. Keep that name.") from None


def evaluate_check(file: str) -> tuple[CheckResult, Exception | None]:
    """Run the check in `file`. Return its result and the exception that stopped it, if any."""
    check = runpy.run_path(file)
    try:
        check["check"](_Answer())
    except Mistake as mistake:
        advice, separator, table = str(mistake).partition("\n")
        return CheckResult(False, "Not yet.", wrap_text(advice) + separator + table), None
    except Exception as failure:
        *_, (frame, line) = traceback.walk_tb(failure.__traceback__)
        if isinstance(failure, NotImplementedError) and frame.f_globals is _get_namespace():
            advice = (
                f"`{frame.f_code.co_name}` is waiting for your code.\n"
                "Write it in place of `raise NotImplementedError`."
            )
            return CheckResult(False, "Not started.", advice, line), None
        message = f"{type(failure).__name__}: {failure}".casefold()
        hints = (hint for key, hint in check.get("ERRORS", {}).items() if key.casefold() in message)
        return CheckResult(False, CODE_FAILED, next(hints, "")), failure
    return CheckResult(True, "Correct!"), None


def format_check_result(result: CheckResult, failure: Exception | None) -> str:
    """Include the learner's stack frames, but not the check's, which might reveal the answer."""
    if failure is None:
        return f"{result.headline}\n{result.advice}".strip()
    frames = traceback.walk_tb(failure.__traceback__)
    stack = traceback.StackSummary.extract(
        it for it in frames if it[0].f_globals is _get_namespace()
    )
    cause = strip_graph_stack("".join(traceback.format_exception_only(failure))).strip()
    lines = [f"  line {frame.lineno}, in {frame.name}: {frame.line}" for frame in stack]
    is_in_answer = stack or "in user code" in cause  # TensorFlow's wording for a traced function
    headline = CODE_FAILED if is_in_answer else CHECK_FAILED
    return "\n".join([headline, cause, *lines, "", wrap_text(result.advice)]).strip()


def wrap_text(text: str) -> str:
    return fill(text, 80, break_on_hyphens=False)


def _get_namespace() -> dict[str, Any]:
    return vars(sys.modules["__main__"])
