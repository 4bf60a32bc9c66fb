"""Match the records of removed lessons with new lessons, by the similarity of their code."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from tfguide.model.record import Record
from tfguide.model.snippet import Snippet

_MIN_SIMILARITY = 0.5  # as in git


def find_renames(removed: Mapping[str, Record], added: Sequence[Snippet]) -> dict[str, str]:
    """Map each old name to its new one. The most similar pairs are matched first."""
    old = {name: _get_bigrams([cell["code"] for cell in it.cells]) for name, it in removed.items()}
    new = {it.name: _get_bigrams([cell.code for cell in it.cells]) for it in added if removed}
    scores = {
        (old_name, new_name): 2 * len(before & after) / (len(before) + len(after) or 1)
        for old_name, before in old.items()
        for new_name, after in new.items()
    }
    renames: dict[str, str] = {}
    for (old_name, new_name), score in sorted(scores.items(), key=lambda item: -item[1]):
        if score >= _MIN_SIMILARITY and not (old_name in renames or new_name in renames.values()):
            renames[old_name] = new_name
    return renames


def _get_bigrams(cell_sources: list[str]) -> set[tuple[str, str]]:
    return set(pairwise(["", *re.findall(r"\w+", "\n".join(cell_sources))]))
