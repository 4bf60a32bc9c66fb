"""The seven lessons as tests: tfguide's claims, and nbmake on notebooks that assert the same.

nbmake runs everything after any edit, so its one time stands against each of tfguide's."""

import re

from bench.lessons import list_classic_lessons
from bench.process import CORES, BenchError, run_command
from bench.report import print_table
from bench.sites import Site, write_files
from bench.timing import BenchOptions, measure_medians
from bench.tools import MKDOCS_JUPYTER, TFGUIDE

# Neither pays for loading the other's plugin.
OURS = "pytest -p no:nbmake snippets"
THEIRS = f"pytest --nbmake -n {CORES} -p no:tfguide docs"
STALE = f"{OURS} --stale"
NBMAKE = "nbmake"


def run(options: BenchOptions) -> None:
    lessons = list_classic_lessons(options.is_brief)
    for command, tool in {STALE: TFGUIDE, THEIRS: MKDOCS_JUPYTER}.items():
        _check_that_it_can_fail(command, Site(tool, lessons[:1]))
    ours, theirs = Site(TFGUIDE, lessons), Site(MKDOCS_JUPYTER, lessons)
    run_command("tfguide record", ours.root)

    def time_after_code_edit() -> float:
        seconds = _time_tests(STALE, ours.edit_code("cubic"), lessons=1)
        ours.save(next(lesson for lesson in lessons if lesson.name == "cubic"))  # fresh again
        return seconds

    timers = {
        NBMAKE: lambda: _time_tests(THEIRS, theirs, len(lessons)),
        "`pytest`": lambda: _time_tests(OURS, ours, len(lessons)),
        "`pytest --stale`, after editing a small lesson (cubic)": time_after_code_edit,
        "`pytest --stale`, after editing prose": lambda: _time_tests(
            STALE, ours.edit_prose("mnist"), 0
        ),
    }
    times = measure_medians(timers, options.repeat)
    slow = times[NBMAKE].seconds
    rows = [(what, time, f"{slow / time.seconds:.2f}×") for what, time in times.items()]
    print_table(["What", "Time", "nbmake over it"], rows)


def _time_tests(command: str, site: Site, lessons: int) -> float:
    """`lessons` is how many should run. A lesson has one test or more."""
    seconds, output = run_command(command, site.root)
    counts = {kind: int(number) for number, kind in re.findall(r"(\d+) (passed|skipped)", output)}
    passed, skipped = counts.get("passed", 0), counts.get("skipped", 0)
    if passed < lessons or skipped < len(site.lessons) - lessons or (passed and not lessons):
        raise BenchError(f"`{command}` did not test just {lessons} of the lessons:\n{output}")
    return seconds


def _check_that_it_can_fail(command: str, site: Site) -> None:
    files = site.tool.files(site.lessons["tensors"])
    write_files(site.root, {path: text.replace("== [7,", "== [8,") for path, text in files.items()})
    output = run_command(command, site.root, status=1).output
    if "1 failed" not in output or "as worked out by hand" not in output:
        raise BenchError(f"`{command}` did not report a wrong result:\n{output}")
