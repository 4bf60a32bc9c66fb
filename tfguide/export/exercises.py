"""The notebook cells of an exercise: its task, its starter code and its check."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from tfguide.exercises.discovery import Exercise
from tfguide.export.ipynb import COLLAPSED_TAGS, Cell, create_code_cell, create_markdown_cell
from tfguide.export.setup_cells import create_helper_cells
from tfguide.model.snippet import Snippet, parse_python
from tfguide.project.imports import read_imports
from tfguide.project.parsers import read_text
from tfguide.render.exercises import ExerciseSheet
from tfguide.render.syntax.portable import format_fence
from tfguide.util.errors import CourseError
from tfguide.util.git import GitFiles

# Colab shows the title instead of the collapsed code, and JupyterLab the first line.
_CHECK_TEMPLATE = """\
# @title Run this cell to check your answer to {name}
from tfguide.exercise import check_here

check_here({name!r}, {files!r})"""


def create_exercise_cells(sheet: ExerciseSheet, checkout: GitFiles) -> Iterator[Cell]:
    exercise, starter = sheet.exercise, sheet.starter
    instructions = "Write your answer in the next cell and run it. Then run the cell after that."
    title = starter.title or exercise.name
    yield create_markdown_cell(f"### {title}\n\n{starter.task}\n\n{instructions}")
    with suppress(CourseError):  # the starter may not parse
        starter_snippet = exercise.parse_file(exercise.starter_path)
        helpers = read_imports(exercise.course.root, starter_snippet).helpers
        yield from create_helper_cells(_read_sources(exercise, filter(checkout.contains, helpers)))
    yield create_code_cell(starter.code)
    files = _read_sources(exercise, filter(checkout.contains, exercise.list_check_files()))
    check_code = _CHECK_TEMPLATE.format(name=exercise.name, files=files)
    yield create_code_cell(check_code, tags=COLLAPSED_TAGS)
    solution = sheet.solution and format_fence(sheet.solution, "python")
    if sections := [
        f"<details><summary>Show the {label}</summary>\n\n{text}\n\n</details>"
        for label, text in (("hint", sheet.hint), ("solution", solution))
        if text
    ]:
        yield create_markdown_cell("\n\n".join(sections))


def has_name_conflict(sheet: ExerciseSheet, snippet: Snippet, next_cell: int) -> bool:
    """Return whether the starter binds a name that `snippet` uses from cell `next_cell` on."""
    bound_names = set()
    with suppress(SyntaxError, ValueError):
        for statement in parse_python(sheet.starter.code).body:
            if isinstance(statement, ast.FunctionDef | ast.ClassDef):
                bound_names.add(statement.name)
            else:
                names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
                bound_names.update(name.id for name in names if isinstance(name.ctx, ast.Store))
    later_code = "\n".join(cell.code for cell in snippet.cells[next_cell:])
    return not bound_names.isdisjoint(re.findall(r"\w+", later_code))


def _read_sources(exercise: Exercise, paths: Iterable[str]) -> dict[str, str]:
    return {
        path.removeprefix(f"{exercise.course.exercises}/"): read_text(exercise.course, path)
        for path in paths
    }
