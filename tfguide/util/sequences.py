"""The longest increasing subsequence."""

from bisect import bisect_right
from collections.abc import Mapping


def select_ordered_spans(spans: Mapping[int, range]) -> list[int]:
    """Return the keys of the longest subsequence of `spans` in which each follows the last."""
    ends: list[int] = []  # for each length, the last key of the subsequence that ends earliest
    predecessors: dict[int, int | None] = {}
    for key, span in spans.items():
        length = bisect_right(ends, span.start, key=lambda end: spans[end].stop)
        predecessors[key] = ends[length - 1] if length else None
        if length == len(ends) or span.stop < spans[ends[length]].stop:
            ends[length : length + 1] = [key]
    selected = []
    last = ends[-1] if ends else None
    while last is not None:
        selected.append(last)
        last = predecessors[last]
    return selected[::-1]
