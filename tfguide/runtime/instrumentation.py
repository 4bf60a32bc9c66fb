"""Apply pytest's warning filters to a run, and measure its coverage."""

import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from traceback import walk_stack
from types import TracebackType
from typing import Any

from tfguide.model.messages import Job, get_class_name
from tfguide.tracing.audit import ignore_reads
from tfguide.tracing.paths import PathClassifier

# These only pass on the lesson's own imports and calls.
_WRAPPER_MODULES = ("tfguide.runtime.hooks", "tfguide.runtime.patching", "tfguide.tracing.audit")


def install_filters(job: Job, report_failure: Callable[[BaseException], None]) -> None:
    """`report_failure` gets each warning that a finalizer or a thread raises."""
    classifier = PathClassifier(job.root)

    class Category(type):
        """Matches by name, as importing the category's module would change the run."""

        def __subclasscheck__(cls, category: type) -> bool:
            is_match = cls.__name__ in map(get_class_name, category.__mro__)
            # tfguide compiles the lesson, but the syntax is the lesson's.
            return is_match and (category is SyntaxWarning or not _is_own_call(classifier))

    def handle_exception(original_hook: Callable[[Any], object], arguments: Any) -> None:
        if isinstance(failure := arguments.exc_value, Warning):
            stack = failure.__traceback__
            callers = walk_stack(stack.tb_frame.f_back) if stack and stack.tb_frame.f_back else ()
            for frame, line in callers:  # a finalizer's traceback omits them
                stack = TracebackType(stack, frame, frame.f_lasti, line)
            report_failure(failure.with_traceback(stack))
        else:
            original_hook(arguments)

    filters = job.instrumentation.get("warning_filters", [])
    for action, message, name, module, line in filters:
        category: Any = Category(name, (Warning,), {})
        warnings.filterwarnings(action, message, category, module, line)
    if filters:
        sys.unraisablehook = partial(handle_exception, sys.unraisablehook)
        threading.excepthook = partial(handle_exception, threading.excepthook)


def _is_own_call(classifier: PathClassifier) -> bool:
    """Whether tfguide, rather than course code, called the code that is issuing a warning."""
    for frame, _ in walk_stack(sys._getframe(2)):
        if classifier.is_course_code(frame.f_code.co_filename):
            return False
        module = str(frame.f_globals.get("__name__"))
        if module.startswith("tfguide.") and module not in _WRAPPER_MODULES:
            return True
    return False


@contextmanager
def measure_coverage(job: Job) -> Iterator[None]:
    if not (options := job.instrumentation.get("coverage_options")):
        yield
        return
    with ignore_reads():  # those of coverage are not the run's inputs
        lesson_directory = sys.path.pop(0)  # it may contain a coverage.py
        from coverage import Coverage  # deptry: ignore[DEP003]

        sys.path.insert(0, lesson_directory)
        coverage = Coverage(config_file=False, data_suffix=True, **options)
        should_trace = ignore_reads()(coverage._should_trace)  # it resolves each executed file
        coverage._should_trace = should_trace  # type: ignore[method-assign]
        coverage.start()
    for directory in [it for it in sys.path_importer_cache if it.startswith(job.root)]:
        del sys.path_importer_cache[directory]  # the sandbox was not filled for those imports
    try:
        yield
    finally:
        with ignore_reads(), warnings.catch_warnings(action="ignore"):  # "No data was collected"
            coverage.stop()
            coverage.save()
