"""Save a learner's work: edited cells outside the course, and answers in the exercises' files."""

import json
import tokenize
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_data_dir

from tfguide.exercises import progress
from tfguide.exercises.discovery import Exercise, find_docstring
from tfguide.model.snippet import Snippet
from tfguide.project.course import Course
from tfguide.project.parsers import read_text
from tfguide.util.files import hash_text, write_atomically


class EditStore:
    """It is not in `.tfguide/`, which may be deleted, nor in the browser, whose storage is lost
    with the port. Each edit has its own file, so two commands cannot undo each other's."""

    def __init__(self, course: Course) -> None:
        name = f"{course.root.name}-{hash_text(str(course.root))[:12]}"
        self._directory = Path(jupyter_data_dir(), "tfguide", name)
        files = self._directory.glob("*.json")
        entries = (json.loads(file.read_bytes()) for file in files)
        self._edits: dict[str, str] = {entry["key"]: entry["code"] for entry in entries}

    def get(self, key: str) -> str | None:
        return self._edits.get(key)

    def put(self, key: str, code: str | None) -> None:
        file = self._directory / f"{hash_text(key)[:16]}.json"
        if code is None:
            file.unlink(missing_ok=True)
            self._edits.pop(key, None)
        else:
            write_atomically(file, json.dumps({"key": key, "code": code}).encode())
            self._edits[key] = code

    def get_cell(self, snippet: Snippet, index: int) -> str | None:
        return self.get(_get_cell_key(snippet, index))

    def put_cell(self, snippet: Snippet, index: int, code: str) -> None:
        is_original = code.rstrip() == snippet.cells[index].public_code.rstrip()
        self.put(_get_cell_key(snippet, index), None if is_original else code)


def _get_cell_key(snippet: Snippet, index: int) -> str:
    """An edit follows its cell when others are added: by its name, or else by its code."""
    *earlier_keys, key = (cell.name or cell.code for cell in snippet.cells[: index + 1])
    return f"{snippet.name} {earlier_keys.count(key)} {hash_text(key)[:16]}"


def read_answer(exercise: Exercise, edits: EditStore) -> dict[str, Any]:
    """`header` is the task, which the page shows above the editor. `unsaved` is the page's text,
    if the file was changed outside the page before that could be saved."""
    text = read_text(exercise.course, exercise.starter_path)
    docstring, lines = find_docstring(text), text.splitlines(keepends=True)
    line_count = docstring.end[0] if docstring else 0
    line_count += len([*takewhile(str.isspace, lines[line_count:])]) if docstring else 0
    return {
        "header": "".join(lines[:line_count]),
        "code": "".join(lines[line_count:]).removesuffix("\n"),
        "version": hash_text(text),
        "unsaved": edits.get(exercise.starter_path),
        "isPassed": progress.is_passed(exercise),
    }


def save_answer(exercise: Exercise, edits: EditStore, header: str, code: str, version: str) -> None:
    """Write the file only if it still has `version`, keeping its encoding and line endings."""
    file = (exercise.course.root / exercise.starter_path).resolve()
    edits.put(exercise.starter_path, code)
    if hash_text(read_text(exercise.course, exercise.starter_path)) == version:
        content = file.read_bytes()
        encoding, _ = tokenize.detect_encoding(BytesIO(content).readline)
        text = f"{header}{code}\n".replace("\n", "\r\n" if b"\r\n" in content else "\n")
        if (new_content := text.encode(encoding)) != content:
            write_atomically(file, new_content)
        edits.put(exercise.starter_path, None)
