"""Fold many input keys into a few patterns that match them, to keep a record small."""

import re
from collections import defaultdict
from collections.abc import Iterable

from tfguide.cache.source_tree import ALL_DATA
from tfguide.model.run import LINK_SUFFIX

MAX_KEY_COUNT = 100

_MIN_GROUP_SIZE = 8
_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,11}$|/$")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def fold_keys(keys: Iterable[str]) -> set[str]:
    folded = set(keys)
    for depth in range(1, max((key.count("/") for key in folded), default=0) + 2):
        if len(folded) <= MAX_KEY_COUNT:
            break
        groups = defaultdict(list)
        for key in folded:
            groups[_create_pattern(key, depth)].append(key)
        for pattern, group in groups.items():
            if pattern and len(group) >= _MIN_GROUP_SIZE:
                folded.difference_update(group)
                folded.add(pattern)
    return folded


def make_storable(key: str) -> str:
    """JSON cannot hold a `key` that is not UTF-8, but it can hold a pattern that matches it."""
    patterns = (_create_pattern(key, depth) for depth in range(1, key.count("/") + 2))
    return next((it for it in (key, *patterns) if it and not _SURROGATE.search(it)), ALL_DATA)


def _create_pattern(key: str, depth: int) -> str | None:
    """Replace the last `depth` parts of `key` by stars, if that leaves a directory to search."""
    parts = key.rstrip("/").split("/")
    directory, rest = parts[:-depth], parts[-depth:]
    is_too_wide = depth > 1 and directory[-1:] in ([], [""], [".."])
    if is_too_wide or ".." in rest or "." in rest or key.endswith(LINK_SUFFIX):
        return None
    suffix = _SUFFIX.search(key)
    return "/".join([*directory, *["*"] * depth]) + (suffix[0] if suffix else "")
