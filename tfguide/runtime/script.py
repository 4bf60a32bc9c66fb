"""Execute a script as one module, with a call at the start of each cell."""

import ast
import builtins
import linecache
import traceback
from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from tfguide.model.messages import Job
from tfguide.model.snippet import find_parameters, get_first_line
from tfguide.runtime.displays import ScriptDisplays
from tfguide.runtime.reporter import Reporter
from tfguide.util.files import hash_text

_START_CELL = "__tfguide_cell__"
_LAST_EXPRESSION = "__tfguide_show__"


def prepare_script(main: ModuleType, reporter: Reporter) -> Callable[[Job], None]:
    displays = ScriptDisplays(reporter.send)
    displays.install()
    setattr(builtins, _LAST_EXPRESSION, displays.show_last_expression)
    setattr(builtins, _START_CELL, reporter.start_cell)
    return partial(_run_script, main, reporter)


def _run_script(main: ModuleType, reporter: Reporter, job: Job) -> None:
    file = str(Path(job.root, job.path))
    loader = SourceFileLoader("__main__", file)
    vars(main).update(__file__=file, __loader__=loader, __cached__=None, __builtins__=builtins)
    if job.draft_cells is not None:
        # Functions from other cells must keep their own version of the text.
        file += f" (draft {hash_text(job.source)[:8]})"
    # AutoGraph reads functions' source, and must get the text that runs even if the file is saved.
    lines = [f"{line}\n" for line in job.source.split("\n")]
    linecache.cache[file] = (len(job.source), None, lines, file)
    tree = ast.parse(job.source, file)
    last_line = tree.body[-1].end_lineno if tree.body else 0
    set_parameters(tree, job.parameters)
    _wrap_last_expressions(tree, job.starts, lines)
    if job.draft_cells is not None:
        tree.body = [
            statement
            for statement in tree.body
            if _get_cell_index(statement, job.starts) in job.draft_cells or _is_future(statement)
        ]
    _insert_cell_calls(tree, job.starts)
    try:
        exec(compile(tree, file, "exec", dont_inherit=True), vars(main))
    except SystemExit as exit:
        # `sys.exit(main())` on the last line is a normal exit; anywhere else, cells were skipped.
        frames = traceback.extract_tb(exit.__traceback__)
        innermost = [frame for frame in frames if frame.filename == file][-1]
        is_last_line = (innermost.name, innermost.end_lineno) == ("<module>", last_line)
        if exit.code not in (0, None) or not is_last_line:
            raise
    reporter.start_cell(max(len(job.starts) - 1, 0))


def set_parameters(tree: ast.Module, parameters: dict[str, str]) -> None:
    for name, _, assignment in find_parameters(tree):
        if name in parameters:
            literal = ast.parse(parameters[name], mode="eval").body
            assignment.value = ast.increment_lineno(literal, assignment.lineno - 1)


def _wrap_last_expressions(tree: ast.Module, starts: list[int], lines: list[str]) -> None:
    """As in Jupyter, a trailing semicolon suppresses the output."""
    last = {_get_cell_index(statement, starts): statement for statement in tree.body}
    for statement in last.values():
        if isinstance(statement, ast.Expr) and not isinstance(statement.value, ast.Constant):
            rest = lines[(statement.end_lineno or 1) - 1].encode()[statement.end_col_offset :]
            if not rest.lstrip().startswith(b";"):
                show = ast.copy_location(ast.Name(_LAST_EXPRESSION, ast.Load()), statement)
                is_call = ast.copy_location(ast.Constant(type(statement.value) is ast.Call), show)
                call = ast.Call(show, [statement.value, is_call], [])
                statement.value = ast.copy_location(call, statement)


def _insert_cell_calls(tree: ast.Module, starts: list[int]) -> None:
    body: list[ast.stmt] = []
    cell = 0
    for statement in tree.body:
        docstring = not body and ast.get_docstring(tree) is not None
        must_be_first = docstring or _is_future(statement)
        while not must_be_first and cell < _get_cell_index(statement, starts):
            cell += 1
            call = ast.parse(f"{_START_CELL}({cell})").body[0]
            # On a line of its own, it would divert the branches that coverage expects.
            body.append(ast.increment_lineno(call, get_first_line(statement) - 1))
        body.append(statement)
    tree.body = body


def _get_cell_index(statement: ast.stmt, starts: list[int]) -> int:
    return bisect_left(starts, get_first_line(statement), 1) - 1


def _is_future(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
