"""Find a course's exercises, and read each one's starter, check and solution."""

import ast
import inspect
import io
import re
import tokenize
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from tfguide.model.snippet import Snippet
from tfguide.project.course import Course, normalize_name
from tfguide.project.imports import read_imports
from tfguide.project.parsers import read_snippet, read_text
from tfguide.project.parsers.script import parse_script
from tfguide.util.errors import CourseError, SourceLocation, create_error


class Starter(NamedTuple):
    title: str
    """Its docstring's first line."""
    task: str
    """The rest of its docstring."""
    code: str


@dataclass(frozen=True)
class Exercise:
    course: Course
    name: str

    @property
    def lesson(self) -> str:
        return re.sub(r"_\d+$", "", self.name)

    @property
    def is_homework(self) -> bool:
        return self.course.is_homework(self.name)

    @property
    def starter_path(self) -> str:
        return f"{self.course.exercises}/{self.name}.py"

    @property
    def check_path(self) -> str:
        return f"{self.course.exercises}/checks/{self.name}.py"

    @property
    def solution_path(self) -> str:
        return f"{self.course.exercises}/solutions/{self.name}.py"

    def parse_file(self, path: str) -> Snippet:
        return read_snippet(replace(self.course, stderr="show"), path, path)  # it is for lessons

    def read_starter(self) -> Starter:
        docstring, code = _split_docstring(read_text(self.course, self.starter_path))
        title, _, task = docstring.partition("\n")
        return Starter(title, task.strip(), code)

    def read_title(self) -> str:
        try:
            return self.read_starter().title
        except CourseError as error:  # one missing file must not hide the other exercises
            return str(error)

    def read_check(self) -> Snippet:
        check = self.parse_file(self.check_path)
        if not any(getattr(node, "name", None) == "check" for node in check.trees[0][1].body):
            location = SourceLocation(check.path, 1)
            raise create_error("a check must define `def check(answer)`", location)
        return check

    def list_check_files(self) -> list[str]:
        """Return the paths of the check and of the helpers that it imports."""
        # A check runs after the answer, so its imports resolve from the starter's directory.
        empty_answer = parse_script(self.name, self.starter_path, "")
        return list(read_imports(self.course.root, empty_answer, [self.check_path]).helpers)

    def list_files(self) -> list[str]:
        """Return the paths of all files that the grade depends on."""
        files = [self.starter_path, *self.list_check_files()]
        with suppress(CourseError):
            files += read_imports(self.course.root, self.parse_file(self.starter_path)).helpers
        return files

    def read_hint(self) -> str | None:
        hint = self.parse_file(self.check_path).parameters.get("HINT")
        return hint if isinstance(hint, str) else None

    def read_solution(self) -> str | None:
        """Return None for homework, even if the file exists."""
        return None if self.is_homework else read_text(self.course, self.solution_path).rstrip()


def find_exercises(course: Course) -> dict[str, Exercise]:
    """Return the exercises in the navigation order of their lessons, and then by number."""
    pages = [normalize_name(PurePosixPath(page).stem) for page in course.docs.nav]

    def get_sort_key(exercise: Exercise) -> tuple[int, str, int, str]:
        lesson = normalize_name(exercise.lesson)
        page = pages.index(lesson) if lesson in pages else len(pages)
        return page, lesson, len(exercise.name), exercise.name  # so that 10 comes after 9

    exercises = sorted((Exercise(course, it) for it in course.list_exercises()), key=get_sort_key)
    return {normalize_name(exercise.name): exercise for exercise in exercises}


def find_docstring(source: str) -> tokenize.TokenInfo | None:
    """Tokenize only as far as the docstring, as an incomplete answer may follow."""
    ignored_types = (tokenize.COMMENT, tokenize.NL)
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    with suppress(SyntaxError, ValueError, StopIteration, tokenize.TokenError):
        first = next(token for token in tokens if token.type not in ignored_types)
        if first.type == tokenize.STRING and isinstance(ast.literal_eval(first.string), str):
            return first
    return None


def _split_docstring(source: str) -> tuple[str, str]:
    if not (docstring := find_docstring(source)):
        return "", source.strip()
    lines = source.split("\n")
    del lines[docstring.start[0] - 1 : docstring.end[0]]
    return inspect.cleandoc(ast.literal_eval(docstring.string)), "\n".join(lines).strip()
