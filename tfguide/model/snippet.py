"""A parsed snippet: its cells, claims, dependencies and parameters."""

import ast
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from tfguide.model.claims import validate_bounds
from tfguide.util.errors import CourseError, Diagnostic, SourceLocation, create_error
from tfguide.util.files import hash_text
from tfguide.util.modules import get_top_package

SourceFormat = Literal["script", "notebook", "page"]

_IMPORT_AND_CALL_TYPES = {ast.Import, ast.ImportFrom, ast.Call}


class Caption(NamedTuple):
    """The options that make a cell's output a figure or a table."""

    kind: str
    """`fig` or `tbl`."""
    label: str | None = None
    """Set if it is numbered."""
    texts: Sequence[str] = ()
    """One for the whole output, or one for each figure in it. So are `alt_texts`."""
    alt_texts: Sequence[str] = ()
    title: str = ""
    """Such as "Figure 2". A page sets it."""


class Cell(NamedTuple):
    name: str | None
    code: str
    location: SourceLocation
    tags: frozenset[str] = frozenset()
    offset: int = 0
    """The number of lines before `code`, counted the way `location` counts them."""
    saved_outputs: Sequence[dict[str, Any]] = ()
    """The outputs that Jupyter saved in the file."""
    redacted_code: str | None = None
    """`code` with placeholders for its solutions, if it has any."""
    redacted_lines: frozenset[int] = frozenset()
    """The lines of `code` that `redacted_code` lacks."""
    notices: tuple[Diagnostic, ...] = ()
    caption: Caption | None = None
    alias: str | None = None
    """The name on its `# %%` line, if a `label` has replaced that."""

    def locate_line(self, line: int) -> SourceLocation:
        """Return the source location of `line` of the cell's code."""
        return self.location._replace(line=self.offset + line)

    def hides_location(self, location: SourceLocation) -> bool:
        """Whether `location` is in this cell, and nothing of it may be published."""
        line = (location.line or 0) - self.offset
        is_inside = location.cell == self.location.cell and 0 < line <= self.code.count("\n") + 1
        return is_inside and ("remove-cell" in self.tags or line in self.redacted_lines)

    @property
    def public_code(self) -> str:
        """What a page or a download may show of `code`."""
        if not self.shows_code:
            return ""
        return self.code if self.redacted_code is None else self.redacted_code

    @property
    def removed_streams(self) -> list[str]:
        return [name for name in ("stdout", "stderr") if f"remove-{name}" in self.tags]

    @property
    def may_raise(self) -> bool:
        return "raises-exception" in self.tags

    @property
    def is_skipped(self) -> bool:
        return "skip-execution" in self.tags

    @property
    def shows_code(self) -> bool:
        return self.tags.isdisjoint(("remove-cell", "remove-input"))

    @property
    def shows_output(self) -> bool:
        return self.tags.isdisjoint(("remove-cell", "remove-output"))


class Prose(NamedTuple):
    """A notebook's Markdown cell, or a raw one."""

    text: str
    location: SourceLocation
    tags: frozenset[str]
    is_raw: bool
    attachments: Mapping[str, Mapping[str, Any]]

    @property
    def is_removed(self) -> bool:
        return not self.tags.isdisjoint(("remove-cell", "remove-input"))

    @property
    def is_shown(self) -> bool:
        return not (self.is_raw or self.is_removed)


@dataclass(frozen=True)
class Snippet:
    name: str
    path: str
    source: str
    parts: Sequence[Cell | Prose]
    trees: list[tuple[SourceLocation, ast.Module]] = field(compare=False)
    """A script's one syntax tree, or one for each cell that runs."""
    source_format: SourceFormat = "script"
    kernel: Mapping[str, str] = field(default_factory=dict)
    """A notebook's `kernelspec`."""
    extra_files: tuple[str, ...] = ()
    """Course files that it executes without importing them, such as an exercise's check."""
    notices: Sequence[Diagnostic] = ()
    """About syntax in a notebook's prose that has no effect. Each cell has its own."""

    @property
    def is_script(self) -> bool:
        """Other formats run in IPython, cell by cell, in their own directory."""
        return self.source_format == "script"

    @cached_property
    def cells(self) -> list[Cell]:
        return [part for part in self.parts if isinstance(part, Cell)]

    @cached_property
    def has_removed_code(self) -> bool:
        """Whether any code that runs is not published."""
        return any(cell.public_code != cell.code and not cell.is_skipped for cell in self.cells)

    @cached_property
    def cell_numbers(self) -> dict[int, int]:
        """For each part that is a cell, its index among the cells."""
        numbers = [number for number, part in enumerate(self.parts) if isinstance(part, Cell)]
        return {number: index for index, number in enumerate(numbers)}

    @property
    def language(self) -> str:
        return self.kernel.get("language", "python")

    @cached_property
    def starts(self) -> list[int]:
        """Each cell's identifier in a run: its first line in a script, or else its number."""
        if self.is_script:
            return [cell.location.line or 1 for cell in self.cells]
        return [cell.location.cell or number for number, cell in enumerate(self.cells, 1)]

    @cached_property
    def digest(self) -> str:
        options: list[object] = [*self.removed_streams]
        options += [(index, "fail-stderr") for index in self.fatal_stderr_cells]
        options += [(index, "svg") for index in self.svg_cells]
        return hash_text(self.source + "".join(map(str, options)))

    @cached_property
    def removed_streams(self) -> list[tuple[int, str]]:
        """The index of a cell and the name of a stream, for each that the run discards."""
        return [(i, name) for i, cell in enumerate(self.cells) for name in cell.removed_streams]

    @cached_property
    def fatal_stderr_cells(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if "fail-stderr" in cell.tags]

    @cached_property
    def svg_cells(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if "svg-figures" in cell.tags]

    @cached_property
    def nodes(self) -> list[tuple[SourceLocation, ast.AST]]:
        return [
            (location, node)
            for location, tree in self.trees
            for node in find_imports_and_calls(tree)
        ]

    @cached_property
    def claims(self) -> dict[str, SourceLocation]:
        """Each claim's statement and location, in source order."""
        claims: dict[str, SourceLocation] = {}
        diagnostics = []
        for location, call in self._find_calls("claim"):
            keywords = {keyword.arg: keyword.value for keyword in call.keywords}
            literal = call.args[0] if call.args else keywords.get("statement")
            bounds = [name for name in keywords if name not in ("statement", "value")]
            if not (isinstance(literal, ast.Constant) and isinstance(literal.value, str)):
                diagnostics.append(
                    Diagnostic(location, "a claim's statement must be a plain string literal")
                )
            elif literal.value in claims:
                message = f"the claim '{literal.value}' is already made at {claims[literal.value]}"
                diagnostics.append(Diagnostic(location, message))
            elif None not in bounds and (error := validate_bounds(list(map(str, bounds)))):
                diagnostics.append(Diagnostic(location, error))
            else:
                claims[literal.value] = location
        if diagnostics:
            raise CourseError(*diagnostics)
        return claims

    @cached_property
    def needs(self) -> dict[str, SourceLocation]:
        """The location of each name passed to `needs()`. Aliases are not resolved."""
        needs: dict[str, SourceLocation] = {}
        for location, call in self._find_calls("needs"):
            for name in [*call.args, *call.keywords]:
                if not (isinstance(name, ast.Constant) and isinstance(name.value, str)):
                    raise create_error(
                        'needs() takes plain string literals, as in needs("train")', location
                    )
                needs.setdefault(name.value, location)
        return needs

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """Each top-level UPPER_CASE literal and its value."""
        return {name: value for _, tree in self.trees for name, value, _ in find_parameters(tree)}

    def _find_calls(self, function: str) -> list[tuple[SourceLocation, ast.Call]]:
        """Return the calls of tfguide's `function`, however it was imported, in source order."""
        names = set()
        for _, node in self.nodes:
            if isinstance(node, ast.ImportFrom) and node.module == "tfguide":
                names |= {a.asname or function for a in node.names if a.name in (function, "*")}
            elif isinstance(node, ast.Import):
                aliases = [a for a in node.names if get_top_package(a.name) == "tfguide"]
                names |= {f"{alias.asname or 'tfguide'}.{function}" for alias in aliases}
        if not names:
            return []
        calls = []
        for location, node in self.nodes:
            match node:
                case ast.Call(func=ast.Name(id=name)) if name in names:
                    calls.append((location._replace(line=node.lineno), node))
                case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=attribute)):
                    if f"{name}.{attribute}" in names:
                        calls.append((location._replace(line=node.lineno), node))
        return sorted(calls, key=lambda call: (call[0].cell, call[0].line))


def find_imports_and_calls(tree: ast.Module) -> list[ast.AST]:
    """Return the import and call nodes of `tree`, outermost first."""
    return [node for node in ast.walk(tree) if type(node) in _IMPORT_AND_CALL_TYPES]


def find_parameters(tree: ast.Module) -> Iterator[tuple[str, Any, ast.Assign | ast.AnnAssign]]:
    for statement in tree.body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ) if name.isupper():
                try:
                    yield name, ast.literal_eval(value), statement
                except (ValueError, TypeError):
                    continue


def parse_python(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # the run reports them in the right cell
        return ast.parse(source)


def get_first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
