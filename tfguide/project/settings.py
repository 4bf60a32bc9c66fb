"""Read and validate the `[tool.tfguide]` table."""

import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from tfguide.util.errors import (
    CourseError,
    Diagnostic,
    SourceLocation,
    create_error,
    describe_unknown,
)

DEVICES = ("auto", "cpu", "gpu")


def _is_glob_list(value: Any) -> bool:
    is_list = type(value) is list
    return is_list and all(type(p) is str and p and not Path(p).is_absolute() for p in value)


def _is_records_directory(value: Any) -> bool:
    reserved = ("", "docs", "site", "tfguide")
    return type(value) is str and value.strip("./ ") not in reserved


def _is_source_directory(value: Any) -> bool:
    """The pattern rejects an absolute path on any platform, ".", ".." and hidden directories."""
    return type(value) is str and not re.search(r"^/|[:\\\0]|(^|/)\.", posixpath.normpath(value))


_DIRECTORY = ('a visible directory within the course, such as "a/b"', _is_source_directory)
_GLOBS = ("a list of globs, relative to the course", _is_glob_list)
_SETTINGS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "timeout": (
        "seconds, from above 0 to 604800",
        lambda v: type(v) in (int, float) and 0 < v <= 604800,
    ),
    "jobs": ("a whole number above 0", lambda v: type(v) is int and v > 0),
    "device": ('"auto", "cpu" or "gpu"', lambda v: v in DEVICES),
    "inputs": _GLOBS,
    "unchecked": _GLOBS,
    "execute": _GLOBS,
    "assets": _GLOBS,
    "homework": ("a list of globs that match exercises' names or paths", _is_glob_list),
    "stderr": ('"show", "hide" or "fail"', lambda v: v in ("show", "hide", "fail")),
    "records": ("a directory that holds only records", _is_records_directory),
    "snippets": _DIRECTORY,
    "exercises": _DIRECTORY,
}


def read_settings(file: Path) -> dict[str, Any]:
    try:
        settings = tomllib.loads(file.read_text("utf-8-sig")).get("tool", {}).get("tfguide", {})
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        location = SourceLocation(file.name, int(line[1]) if line else None)
        raise create_error(str(error), location) from None

    raise_setting_errors(file, _validate_settings(settings))
    directories = settings.keys() & {"snippets", "exercises"}
    return dict(settings) | {name: posixpath.normpath(settings[name]) for name in directories}


def _validate_settings(settings: Any) -> Iterator[tuple[str, str]]:
    if not isinstance(settings, dict):
        yield "tfguide", "tool.tfguide must be a table: [tool.tfguide]"
        return
    for name, value in settings.items():
        if name not in _SETTINGS:
            yield re.escape(name), describe_unknown("setting", name, _SETTINGS)
        elif not _SETTINGS[name][1](value):
            yield name, f"'{name}' must be {_SETTINGS[name][0]}, not {value!r}"


def raise_setting_errors(file: Path, errors: Iterable[tuple[str, str]]) -> None:
    """Each of `errors` is a regular expression for the setting's name, and a message."""
    diagnostics = []
    for name, message in errors:
        text = file.read_text("utf-8-sig")
        offset = max(text.find("tool.tfguide"), 0)
        key = re.compile(rf"(?m)^[^#=\n]*\b({name})\b").search(text, offset)
        line_number = text.count("\n", 0, key.end() if key else offset) + 1
        diagnostics.append(Diagnostic(SourceLocation(file.name, line_number), message))
    if diagnostics:
        raise CourseError(*diagnostics)
