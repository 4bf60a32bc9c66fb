"""Seventy tiny lessons, cold. markdown-exec runs them all in one process, with shared state."""

from bench.lessons import list_small_lessons
from bench.report import print_ratios, print_table
from bench.sites import Site
from bench.timing import BenchOptions, measure_medians
from bench.tools import MARKDOWN_EXEC, TFGUIDE


def run(options: BenchOptions) -> None:
    lessons = list_small_lessons(5 if options.is_brief else 70)
    timers = {tool.name: Site(tool, lessons).build_cold for tool in (TFGUIDE, MARKDOWN_EXEC)}
    times = measure_medians(timers, options.repeat)
    print_table(["Tool", "Cold"], times.items())
    ours, theirs = times.values()
    print_ratios({"markdown-exec, over tfguide": theirs.seconds / ours.seconds})
