"""Find the regions that nbgrader withholds from students, such as `### BEGIN SOLUTION`."""

import re

from tfguide.model.snippet import Cell
from tfguide.util.errors import SourceLocation, create_error

CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE"

DELIMITER = re.compile(
    r"""(?m)^([ \t>]*+)(?:(?![-*+] )[^\w\n`'"]*+|[^\n`'"#]++#++ *+)(BEGIN|END) """
    r"(SOLUTION|HIDDEN TEST|MARK SCHEME)S?\b"
)
_LOWER_CASE_DELIMITER = re.compile(r"(?im)^[ \t]*+###++ *+(?:begin|end) solution *+$")


class RegionFilter:
    """Takes lines in order. A solution becomes a stub, and any other region becomes nothing."""

    def __init__(self) -> None:
        self.kind: str | None = None
        """The kind of the open region, if there is one."""
        self._start: SourceLocation | None = None

    def filter_line(self, line: str, location: SourceLocation, stub: str) -> str | None:
        """Return what is published in place of `line`, if anything."""
        if not (delimiter := DELIMITER.match(line)):
            return None if self.kind else line
        indentation, keyword, kind = delimiter.groups()
        if keyword == "END":
            if kind != self.kind:
                raise create_error(f"END {kind} has no BEGIN {kind} before it", location)
            self.kind = None
            return None
        self.check_closed()
        self.kind, self._start = kind, location
        return re.sub("(?m)^", indentation, stub) if kind == "SOLUTION" else None

    def check_closed(self) -> None:
        if self.kind:
            raise create_error(f"BEGIN {self.kind} has no END {self.kind}", self._start)


def has_solution_region(text: str) -> bool:
    return any(delimiter[3] == "SOLUTION" for delimiter in DELIMITER.finditer(text))


def redact_solutions(cell: Cell, is_solution: bool = False) -> Cell:
    """If `is_solution`, as nbgrader's metadata may say, a cell with no region is hidden whole."""
    code = _LOWER_CASE_DELIMITER.sub(lambda line: line[0].upper(), cell.code)
    lines = dict(enumerate(code.split("\n"), 1))
    if is_solution and not has_solution_region(code):
        return cell._replace(redacted_code=CODE_STUB, redacted_lines=frozenset(lines))
    if not DELIMITER.search(code):
        return cell
    regions = RegionFilter()
    filtered = {
        n: regions.filter_line(line, cell.locate_line(n), CODE_STUB) for n, line in lines.items()
    }
    regions.check_closed()
    return cell._replace(
        redacted_code="\n".join(line for line in filtered.values() if line is not None),
        redacted_lines=frozenset(number for number in lines if filtered[number] != lines[number]),
    )
