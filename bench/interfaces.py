"""Time one course through each of tfguide's interfaces, and check that each did the work."""

import shutil
from pathlib import Path

from bench.courses import build_course, clear_cache
from bench.process import BenchError, run_command, time_command
from bench.timing import Timer
from tfguide.project.course import Course

PYTEST = "pytest -p no:nbmake"
OPENING = "from tfguide import claim"
CLOSING = 'claim("The work was done", total, at_least=1)\nprint("work", "done", 0, sep="-")'
"""The last lines of each lesson, which has to set `total`."""


def create_timers(root: Path, lesson: str) -> dict[str, Timer]:
    """To be tried in this order. `lesson` is the path of the one that is edited and run."""
    name, lessons = Path(lesson).stem, len(Course.find(root).find_snippets())
    old_records = root.with_name(f"{root.name}-earlier")
    edit_count = 0

    def get_expected_text() -> str:
        return f"work-done-{edit_count}"

    def time_build(expected_runs: int) -> float:
        seconds = build_course(root, expected_runs)
        if get_expected_text() not in (root / f"site/{name}/index.html").read_text("utf-8"):
            raise BenchError(f"the page of {root.name} lacks the lesson's output")
        return seconds

    def time_cold_build() -> float:
        clear_cache(root)
        return time_build(lessons)

    def time_edited_build() -> float:
        nonlocal edit_count
        shutil.copytree(root / Course.records, old_records, dirs_exist_ok=True)
        before, edit_count = edit_count, edit_count + 1
        source = (root / lesson).read_text("utf-8")
        (root / lesson).write_text(
            source.replace(f", {before}, sep", f", {edit_count}, sep"), "utf-8"
        )
        return time_build(1)

    def time_status() -> float:
        seconds, output = run_command("tfguide status", root)
        if "fresh" not in output or "stale:" in output:
            raise BenchError(f"{root.name} is not fresh:\n{output}")
        return seconds

    timers: dict[str, Timer] = {
        "Cold": time_cold_build,
        "Unchanged": lambda: time_build(0),
        "Edited": time_edited_build,
        "`status`": time_status,
        "`diff`": lambda: time_command(
            f"tfguide diff {old_records}", root, f"+ {get_expected_text()}"
        ),
        "`pytest --stale`": lambda: time_command(f"{PYTEST} --stale", root, " skipped"),
        "`pytest`": lambda: time_command(f"{PYTEST} {lesson}", root, " passed"),
        "`run`": lambda: time_command(f"tfguide run {name}", root, get_expected_text()),
    }
    if lesson.endswith(".py"):
        timers["`python`"] = lambda: time_command(f"python {lesson}", root, get_expected_text())
    return timers
