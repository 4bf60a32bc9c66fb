"""From saving an answer (tensors_1) or a small lesson (cubic) to its verdict in the terminal."""

import random
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from bench.courses import copy_course
from bench.lessons import Lesson
from bench.process import start_command, time_command
from bench.report import Row, print_table
from bench.sites import Site
from bench.timing import BenchOptions, measure_medians
from bench.tools import TFGUIDE

# A pass would lead on to the next exercise, so the answer has a learner's usual mistake.
ANSWER = """import tensorflow as tf

def row_means(table):
    print("attempt", {}, "end", sep="-")
    return tf.reduce_mean(table, axis=1)
"""
WAITING = "Waiting for you to save"


def run(options: BenchOptions) -> None:
    course, site, attempts = copy_course(), Site(TFGUIDE, [Lesson("cubic", "cubic")]), count()
    starter = course / "exercises/tensors_1.py"
    blank = starter.read_bytes()

    def save_answer() -> str:
        starter.write_text(ANSWER.format(attempt := next(attempts)))
        return f"attempt-{attempt}-end"

    def save_lesson() -> str:
        return site.edit_code("cubic").lessons["cubic"].expected_texts[0]

    try:
        rows = [
            _measure_command("tfguide exercise tensors_1", course, save_answer, 1, options.repeat),
            _measure_command("tfguide run cubic", site.root, save_lesson, 0, options.repeat),
        ]
    finally:
        starter.write_bytes(blank)
    print_table(["Command", "By itself", "With `--watch`", "Ratio"], rows)


def _measure_command(
    command: str, root: Path, save: Callable[[], str], status: int, repeat: int
) -> Row:
    """`save` makes an edit, and gives what only the edited code prints."""
    alone = measure_medians({command: lambda: time_command(command, root, save(), status)}, repeat)[
        command
    ]
    with start_command(f"{command} --watch", root) as watcher:
        watcher.wait_until(lambda: WAITING in watcher.read_output(), "its first verdict")

        def time_save() -> float:
            time.sleep(random.uniform(0.5, 1))  # to fall anywhere between its polls
            expected_text = save()
            return watcher.wait_until(
                lambda: WAITING in watcher.read_output().partition(expected_text)[2], expected_text
            )

        watched = measure_medians({command: time_save}, 2 * repeat + 1)[
            command
        ]  # they cost next to nothing
    return f"`{command}`", alone, watched, f"{alone.seconds / watched.seconds:.2f}×"
