"""Align two sequences with the patience diff algorithm.

difflib takes quadratic time on a long log of similar lines.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import zip_longest

from tfguide.util.sequences import select_ordered_spans


def align_sequences[Item](
    old: Sequence[Item], new: Sequence[Item], *keys: Callable[[Item], Hashable]
) -> Iterator[tuple[Item | None, Item | None]]:
    """Match items by each of `keys` in turn, then by position. None marks an unmatched item."""
    if not (old and new and keys):
        yield from zip_longest(old, new)
        return
    old_start = new_start = 0
    for old_index, new_index in _find_matches(list(map(keys[0], old)), list(map(keys[0], new))):
        if (old_start, new_start) != (old_index, new_index):
            old_gap, new_gap = old[old_start:old_index], new[new_start:new_index]
            yield from align_sequences(old_gap, new_gap, *keys[1:])
        yield old[old_index], new[new_index]
        old_start, new_start = old_index + 1, new_index + 1
    yield from align_sequences(old[old_start:], new[new_start:], *keys[1:])


def _find_matches(old: list[Hashable], new: list[Hashable]) -> Iterator[tuple[int, int]]:
    """Yield the indices of the anchors, and of the common prefix and suffix of each gap."""
    old_start = new_start = 0
    for old_stop, new_stop in [*_find_anchors(old, new), (len(old), len(new))]:
        gap_size = min(old_stop - old_start, new_stop - new_start)
        head = tail = 0
        while head < gap_size and old[old_start + head] == new[new_start + head]:
            head += 1
        while head + tail < gap_size and old[old_stop - tail - 1] == new[new_stop - tail - 1]:
            tail += 1
        yield from ((old_start + offset, new_start + offset) for offset in range(head))
        yield from ((old_stop + offset, new_stop + offset) for offset in range(-tail, 0))
        if old_stop < len(old):
            yield old_stop, new_stop
        old_start, new_start = old_stop + 1, new_stop + 1


def _find_anchors(old: list[Hashable], new: list[Hashable]) -> list[tuple[int, int]]:
    """Return the indices of the longest common subsequence of keys that are unique in each list."""
    old_counts, new_counts = Counter(old), Counter(new)
    old_spans = {key: range(index, index + 1) for index, key in enumerate(old)}
    spans = {i: old_spans[it] for i, it in enumerate(new) if old_counts[it] == new_counts[it] == 1}
    return [(spans[index].start, index) for index in select_ordered_spans(spans)]
