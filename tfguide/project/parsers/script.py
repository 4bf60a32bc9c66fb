"""Parse a script, whose cells start at `# %%`."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from tfguide.model.snippet import Cell, Snippet, get_first_line, parse_python
from tfguide.project.parsers.options import FLAGS, apply_options, create_options, get_stderr_default
from tfguide.project.parsers.solutions import redact_solutions
from tfguide.util.errors import CourseError, SourceLocation, create_error

_MARKER = re.compile(r"# ?%%(?:\s(.*))?")
# A title may have `=` too, so an option has a known name or a quoted value.
_OPTION = re.compile(
    rf"""(?<!\S)({"|".join(FLAGS)}|tags|[\w-]++(?=="))=(\[[^][]*+]|"[^"]*+"|\S++)"""
)
_HIDING_SYNTAX = re.compile(r"# ?(?:\||%%)|(?i:begin (?:solution|hidden|mark))")


@lru_cache(1024)  # one command may scan a course several times
def parse_script(name: str, path: str, source: str, stderr: str = "show") -> Snippet:
    """`stderr` is the default of the cell option of that name."""
    try:
        tree = parse_python(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        location = SourceLocation(path, getattr(error, "lineno", None) or 1)
        raise create_error(cause, location) from None

    lines = source.split("\n")
    markers = list(_find_cells(path, lines, tree))
    ends = [number - 1 for number, _ in markers] + [len(lines)]
    cells: list[Cell] = []
    seen: dict[str | None, SourceLocation] = {}
    for (number, label), end in zip([(0, "setup"), *markers], ends, strict=True):
        code = "\n".join(lines[number:end]).rstrip()
        blank = re.match(r"(?:[ \t]*\n)*", code)
        assert blank
        if number == 0 and not code:
            continue
        location = SourceLocation(path, max(number, 1))
        title = _OPTION.sub("", label).strip()
        is_named = title and not re.search(r"\[(markdown|md|raw)]", title)
        cell = Cell(title if is_named else None, code[blank.end() :], location)
        cell = cell._replace(offset=number + blank[0].count("\n"))
        options = get_stderr_default(stderr) | create_options(
            dict(_OPTION.findall(label)), location
        )
        cell = redact_solutions(apply_options(cell, options))
        if cell.is_skipped or cell.may_raise:
            message = "a script runs whole, as `python` runs it: use `if`, or catch the error"
            raise create_error(message, location)
        if cell.name and cell.name in seen:
            message = f"the cell '{cell.name}' already starts at {seen[cell.name]}"
            raise create_error(message, location)
        seen[cell.name] = location
        cells.append(cell)
    return Snippet(name, path, source, cells, [(SourceLocation(path), tree)])


def get_public_source(path: str, source: str) -> str | None:
    """Return a module's `source` with stubs for its solutions, or None if it hides more."""
    if not _HIDING_SYNTAX.search(source):
        return source
    try:
        public_source = redact_solutions(Cell(None, source, SourceLocation(path))).public_code
        cells = parse_script(path, path, source).cells
    except CourseError:
        return None
    return public_source if all(cell.shows_code for cell in cells) else None


def _find_cells(path: str, lines: list[str], tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Yield the line number and label of each `# %%`, except those inside strings."""
    starts = [get_first_line(statement) for statement in tree.body]
    for number, line in enumerate(lines, 1):
        if not (marker := _MARKER.fullmatch(line)):
            continue
        index = bisect_right(starts, number)
        if not index or (tree.body[index - 1].end_lineno or 0) < number:
            yield number, marker[1] or ""
        elif not any(
            isinstance(node, ast.Constant | ast.JoinedStr)
            and node.lineno < number <= (node.end_lineno or 0)
            for node in ast.walk(tree.body[index - 1])
        ):
            message = f"a cell cannot start inside the statement of line {starts[index - 1]}"
            raise create_error(message, SourceLocation(path, number))
