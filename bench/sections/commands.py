"""The commands that should answer at once."""

from functools import partial
from pathlib import Path

from bench.courses import copy_course
from bench.process import BenchError, run_command
from bench.report import print_table
from bench.timing import BenchOptions, measure_medians

BASELINE_COMMAND = "mkdocs --help"
EXPECTED_TEXTS = {BASELINE_COMMAND: "Usage:", "tfguide --help": "usage:", "tfguide status": "fresh"}


def run(options: BenchOptions) -> None:
    root = copy_course(options.is_brief)
    run_command(
        "tfguide record", root
    )  # checking a fresh record is the most work that `status` has
    # They are so short that more runs cost nothing, and noise matters more.
    repeat = 5 * options.repeat
    times = measure_medians(
        {command: partial(_time_response, command, root) for command in EXPECTED_TEXTS}, repeat
    )
    baseline = times[BASELINE_COMMAND].seconds
    print_table(
        ["Command, in our course", f"Median of {repeat}", f"Over `{BASELINE_COMMAND}`"],
        [
            (f"`{command}`", f"{time.seconds * 1000:.0f} ms", f"{time.seconds / baseline:.2f}×")
            for command, time in times.items()
        ],
    )


def _time_response(command: str, root: Path) -> float:
    seconds, output = run_command(command, root)
    if EXPECTED_TEXTS[command] not in output or "stale:" in output:
        raise BenchError(f"`{command}` gave an unexpected answer:\n{output}")
    return seconds
