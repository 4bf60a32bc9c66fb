"""Describe a snippet's exception with the course's own lines, omitting tfguide's frames."""

import re
import traceback
from textwrap import indent
from types import BuiltinFunctionType

from tfguide.model.messages import Failed, Job
from tfguide.tracing.paths import PathClassifier

_PIP_INSTALL = "python -m pip install"
_NUMPY_REQUIREMENT = '"numpy<2.6"'
_MAX_MESSAGE_LENGTH = 4000
_GRAPH_STACK = re.compile(r' defined at \(most recent call last\):(?:\s+File ".*)+')


class InvalidSnippetError(Exception):
    """Raised when the worker itself rejects a snippet."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


def describe_failure(failure: BaseException, job: Job) -> Failed:
    if isinstance(failure, InvalidSnippetError):
        return Failed(failure.line, str(failure))
    frames = list(traceback.extract_tb(failure.__traceback__))
    if isinstance(failure, SyntaxError) and failure.filename:
        frame = traceback.FrameSummary(failure.filename, failure.lineno, "", line=failure.text)
        frames.append(frame)
    classifier = PathClassifier(job.root)
    frames = [frame for frame in frames if classifier.is_course_code(frame.filename)]
    frames = [frame for frame in frames if "__autograph_generated_file" not in frame.filename]
    # A notebook's failure is attributed to the running cell, so only that cell's lines apply.
    top_file = frames[0].filename if frames else None
    line = next((frame.lineno for frame in reversed(frames) if frame.filename == top_file), None)

    stack = [f"{frame.filename}:{frame.lineno}: {frame.line or ''}" for frame in frames]
    if len(stack) > 10:
        stack[5:-5] = ["..."]
    headline, _, rest = format_cause(failure).partition("\n")
    text = "\n".join([headline, indent("\n".join(filter(None, [rest, *stack])), "  ")]).rstrip()
    return Failed(line, text.encode("utf-8", "backslashreplace").decode())


def strip_graph_stack(message: str) -> str:
    """When a graph op fails, TensorFlow quotes the whole stack that built it, tfguide's too."""
    return _GRAPH_STACK.sub("", message)


def format_cause(failure: BaseException) -> str:
    match failure:
        case SystemExit(code=code):
            return f"sys.exit({code!r}) ended the snippet early"
        case EOFError() if "reading a line" in str(failure):
            return "EOFError: input() is unavailable, as a snippet has no standard input"
        case ModuleNotFoundError(name="tensorflow" | "keras" as name):
            command = f'{_PIP_INSTALL} "tensorflow>=2.20,<3" {_NUMPY_REQUIREMENT}'
            return f"'{name}' is not installed. Install it with: {command}"
        case AttributeError(name="_tf_api_names", obj=BuiltinFunctionType()):
            command = f"{_PIP_INSTALL} {_NUMPY_REQUIREMENT}"
            return f"importing TensorFlow fails with this version of NumPy. Fix it with: {command}"
        case SyntaxError():
            return f"{type(failure).__name__}: {failure.msg}"
    message = "".join(traceback.format_exception_only(failure))
    if cause := failure.__cause__:
        message += "caused by " + "".join(traceback.format_exception_only(cause))
    return strip_graph_stack(message).strip()[:_MAX_MESSAGE_LENGTH]
