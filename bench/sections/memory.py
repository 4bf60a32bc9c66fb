"""The memory of a cold build of our course. Looking this often slows it, so it is not timed."""

from bench.courses import clear_cache, copy_course
from bench.process import CORES, run_command, sample_memory
from bench.report import print_table
from bench.timing import BenchOptions


def run(options: BenchOptions) -> None:
    root = clear_cache(copy_course(options.is_brief))
    with sample_memory(0.05) as samples:
        run_command("tfguide build", root)
    print_table(["Jobs", "Peak proportional set size"], [(CORES, f"{max(samples):.2f} GB")])
