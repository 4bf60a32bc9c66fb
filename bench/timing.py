"""Repeat measurements in turn, so that a slow minute of the machine falls on all of them alike."""

from collections.abc import Callable, Collection, Mapping
from statistics import median
from typing import NamedTuple

Timer = Callable[[], float]

LONG_SECONDS = 15
"""A trial that takes longer is made once."""


class BenchOptions(NamedTuple):
    repeat: int
    is_brief: bool
    """Whether to shorten the inputs, which shows only that the benchmark works."""


class Timing(NamedTuple):
    seconds: float
    runs: int
    requested_runs: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s{' (once)' if self.runs < self.requested_runs else ''}"


def measure_medians[Key](
    timers: Mapping[Key, Timer], repeat: int, peer_groups: Collection[Collection[Key]] = ()
) -> dict[Key, Timing]:
    """Of each group of `rivals`, only the fastest is repeated: ratios are taken against it."""
    times = {key: [timer()] for key, timer in timers.items()}
    slower_keys = {key for group in peer_groups for key in sorted(group, key=times.__getitem__)[1:]}
    for _ in range(repeat - 1):
        for key, timer in timers.items():
            if key not in slower_keys and times[key][0] <= LONG_SECONDS:
                times[key].append(timer())
    return {key: Timing(median(runs), len(runs), repeat) for key, runs in times.items()}
