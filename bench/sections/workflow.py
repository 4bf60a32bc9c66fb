"""The publish workflow's recording job on our course, against testing and then recording."""

import re
from pathlib import Path

from bench.courses import clear_cache, copy_course
from bench.process import REPOSITORY, BenchError, run_command, time_command
from bench.report import print_ratios, print_table
from bench.timing import BenchOptions
from tfguide.project.course import Course

RECORD = "tfguide record --device cpu"


def run(options: BenchOptions) -> None:
    root = copy_course(options.is_brief)
    present = _read_workflow_command()
    lessons = f"{present} --ignore exercises"
    tests = lessons.replace(" --record", "")
    times = {tests: time_command(tests, clear_cache(root), " passed")}
    times[RECORD] = time_command(RECORD, root, f"[{len(Course.find(root).find_snippets())}/")
    twice = times[tests] + times[RECORD]
    _check_records(root)
    for command in (lessons, present):
        times[command] = time_command(command, clear_cache(root), " passed")
        _check_records(root)
    print_table(
        ["Command, once", "Time"], [(f"`{it}`", f"{time:.1f} s") for it, time in times.items()]
    )
    print_ratios(
        {
            "Testing and then recording the lessons, over both at once": twice / times[lessons],
            "The same, over the workflow's job, which adds the exercises": twice / times[present],
        }
    )


def _read_workflow_command() -> str:
    workflow = (REPOSITORY / ".github/workflows/publish.yml").read_text("utf-8")
    if not (step := re.search(r"(?m)run: (pytest .* --record .*)$", workflow)):
        raise BenchError("publish.yml has no step that runs `pytest --record`")
    return step[1].replace('"$DEVICE"', "cpu").replace('"$SHARD"', "1/1")


def _check_records(root: Path) -> None:
    if "stale:" in (output := run_command("tfguide status", root).output):
        raise BenchError(f"the job left stale records:\n{output}")
