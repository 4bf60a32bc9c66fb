"""Ever more small lessons. tfguide's own time is a build's, less the same site's without it."""

from functools import partial

from bench.lessons import list_small_lessons
from bench.plain import build_plain
from bench.process import sample_memory
from bench.report import print_table
from bench.sites import Site
from bench.timing import BenchOptions, Timer, measure_medians
from bench.tools import TFGUIDE

BUILDS = ("Cold", "Unchanged")
PLAIN = "Without tfguide"


def run(options: BenchOptions) -> None:
    sizes = (2, 4) if options.is_brief else (7, 70, 700)
    columns = [_measure_size(size, options.repeat) for size in sizes]
    rows = [[what, *(column[what] for column in columns)] for what in columns[0]]
    print_table(["Lessons", *map(str, sizes)], rows)


def _measure_size(size: int, repeat: int) -> dict[str, object]:
    site = Site(TFGUIDE, list_small_lessons(size))
    memory: list[float] = []

    def time_cold_build() -> float:
        with sample_memory(0.25) as samples:  # seldom, so as not to slow the build
            seconds = site.build_cold()
        memory.extend(samples)
        return seconds

    timers: dict[str, Timer] = {
        "Cold": time_cold_build,
        "Unchanged": site.time_build,
        PLAIN: partial(build_plain, site.root),
    }
    times = measure_medians(timers, repeat)
    own = {f"{it}, own time": f"{times[it].seconds - times[PLAIN].seconds:.2f} s" for it in BUILDS}
    return {**times, **own, "Peak proportional set size": f"{max(memory):.2f} GB"}
