"""Some lessons written out for one tool. Every build is checked against the pages that it made."""

import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from bench.lessons import Lesson, list_classic_lessons
from bench.process import SCRATCH, BenchError, run_command
from bench.tools import Files, Tool


class Site:
    def __init__(self, tool: Tool, lessons: Iterable[Lesson]) -> None:
        self.tool = tool
        self.lessons = {lesson.name: lesson for lesson in lessons}
        self.root = Path(tempfile.mkdtemp(prefix=f"{tool.name.replace(', ', '-')}-", dir=SCRATCH))
        self.reset_files()

    def reset_files(self) -> None:
        """Leave the sources, and no cache of any kind."""
        shutil.rmtree(self.root)
        write_files(self.root, self.tool.settings)
        for lesson in self.lessons.values():
            write_files(self.root, self.tool.files(lesson))

    def time_build(self, **env: str) -> float:
        seconds, output = run_command(self.tool.build, self.root, 0, **env)
        for name in self.lessons:
            if missing_texts := self.find_missing_texts(name, self._read_page(name)):
                raise BenchError(
                    f"{self.tool.name}'s page of {name} lacks {missing_texts}:\n{output}"
                )
        return seconds

    def build_cold(self) -> float:
        self.reset_files()
        return self.time_build()

    def ensure_built(self) -> None:
        if not (self.root / "site").exists():
            self.time_build()

    def edit_prose(self, name: str) -> "Site":
        return self.save(replace(self.lessons[name], draft=self.lessons[name].draft + 1))

    def edit_code(self, name: str) -> "Site":
        return self.save(replace(self.lessons[name], variant=self.lessons[name].variant + 1))

    def edit_last_cell(self, name: str) -> "Site":
        return self.save(replace(self.lessons[name], ending=self.lessons[name].ending + 1))

    def save(self, lesson: Lesson) -> "Site":
        self.lessons[lesson.name] = lesson
        write_files(self.root, self.tool.files(lesson))
        return self

    def find_missing_texts(self, name: str, page: str) -> list[str]:
        """What a page of the lesson as it now stands would show, and this one does not."""
        return [
            text
            for text in (*self.lessons[name].expected_texts, self.tool.figure)
            if text not in page
        ]

    def _read_page(self, name: str) -> str:
        file = self.root / "site" / self.tool.page.format(name)
        return file.read_text("utf-8") if file.exists() else ""


@cache
def get_classic_site(tool: Tool, is_brief: bool) -> Site:
    """The seven lessons. Sections share it, to spare the slow peers a second cold build."""
    return Site(tool, list_classic_lessons(is_brief))


def write_files(root: Path, files: Files) -> None:
    """Save the files that differ, as an author would."""
    for path, text in files.items():
        file = root / path
        if not file.exists() or file.read_text("utf-8") != text:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8")
