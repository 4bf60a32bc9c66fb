"""Our own course, built from a copy."""

from itertools import count

from bench.courses import build_course, clear_cache, copy_course
from bench.limit import Limit
from bench.plain import build_plain
from bench.process import BenchError
from bench.report import print_ratios, print_table
from bench.timing import BenchOptions, measure_medians
from tfguide.project.course import Course


def run(options: BenchOptions) -> None:
    root = copy_course(options.is_brief)
    snippets = len(Course.find(root).find_snippets())
    limit = Limit(root)
    drafts = count()

    def edit_prose() -> float:
        sentence = f"This is draft {next(drafts)} of the page."
        with (root / "docs/index.md").open("a") as page:
            page.write(f"\n{sentence}\n")
        seconds = build_course(root, expected_runs=0)
        if sentence not in (root / "site/index.html").read_text("utf-8"):
            raise BenchError("the prose edit did not reach the page")
        return seconds

    timers = {
        "Cold": lambda: build_course(clear_cache(root), snippets),
        "Second build": lambda: build_course(root, expected_runs=0),
        "Prose edit": edit_prose,
        "Without tfguide": lambda: build_plain(root),
        "The lessons one by one, after one import": limit.measure_lessons,
    }
    times = measure_medians(timers, options.repeat)
    print_table(["What", "Time"], times.items())
    lower_bound = limit.print_parts(times["Without tfguide"])
    cold = times["Cold"].seconds
    print_ratios(
        {
            "Cold, over the limit by CPU time": cold / lower_bound.cpu,
            "Cold, over the limit by wall time": cold / lower_bound.wall,
        }
    )
