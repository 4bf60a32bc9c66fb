"""Diagnostics about a course, and their source locations."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_WORKFLOW_COMMAND = re.compile(r"((?:^|[\r\n])[^\S\r\n]*+(?=::[A-Za-z])|##(?=\[[\w-]++[] ]))")


class SourceLocation(NamedTuple):
    """A position in a file, relative to the course root. In a notebook, `line` is per cell."""

    path: str
    line: int | None = None
    cell: int | None = None

    def __str__(self) -> str:
        if self.cell:
            return f"{self.path}:cell {self.cell}" + (f":line {self.line}" if self.line else "")
        return f"{self.path}:{self.line}" if self.line else self.path


class Diagnostic(NamedTuple):
    location: SourceLocation | None
    message: str

    def __str__(self) -> str:
        text = f"{self.location}: {self.message}" if self.location else self.message
        return escape_workflow_commands(text)


class CourseError(Exception):
    """Errors that the user can fix. They are printed without a traceback."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("\n".join(map(str, diagnostics)))
        self.diagnostics = diagnostics


def create_error(message: str, location: SourceLocation | None = None) -> CourseError:
    return CourseError(Diagnostic(location, message))


def escape_workflow_commands(text: str) -> str:
    """Insert a backslash where GitHub Actions would take a log's text for a command."""
    return _WORKFLOW_COMMAND.sub(r"\1\\", text) if "::" in text or "##[" in text else text


def describe_unknown(kind: str, name: str, choices: Iterable[str], owner: str = "") -> str:
    """Return a message that `name` does not exist, suggesting the closest of `choices`."""
    from difflib import get_close_matches

    by_casefold = {choice.casefold(): choice for choice in choices}
    message = f"unknown {kind} '{name}'" + (f" in {owner}" if owner else "")
    if nearest := get_close_matches(name.casefold(), by_casefold, n=1, cutoff=0.5):
        return f"{message}; did you mean '{by_casefold[nearest[0]]}'?"
    if 0 < len(by_casefold) <= 12:
        return f"{message}; choose from {', '.join(by_casefold.values())}"
    return message


def summarize_list(items: Sequence[object]) -> str:
    suffix = f"; and {len(items) - 5} more" if len(items) > 5 else ""
    return "; ".join(map(str, items[:5])) + suffix


def diagnose_encoding(path: str, error: UnicodeDecodeError) -> Diagnostic:
    line = error.object.count(b"\n", 0, error.start) + 1
    return Diagnostic(SourceLocation(path, line), "not UTF-8 text; save it as UTF-8")
