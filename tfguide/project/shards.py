"""Partition a course's work among the jobs of a CI matrix."""

from argparse import ArgumentTypeError
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self


class Shard(NamedTuple):
    number: int = 1
    total: int = 1

    @classmethod
    def parse(cls, text: str) -> Self:
        number, _, total = text.partition("/")
        if not (number.isdecimal() and total.isdecimal() and 1 <= int(number) <= int(total)):
            raise ArgumentTypeError(f"expected I/N with I from 1 to N, such as 1/4, not {text}")
        return cls(int(number), int(total))

    def select_names(self, dependencies: Mapping[str, Iterable[str]]) -> list[str]:
        """Return this shard's keys of `dependencies`. Each shares a shard with its dependencies, so
        that its record is built from the same run of them."""
        groups = _find_connected_groups(dependencies)
        shards: list[list[str]] = [[] for _ in range(min(self.total, len(groups)))]
        for group in sorted(groups, key=len, reverse=True):
            min(shards, key=len).extend(group)
        return shards[self.number - 1] if self.number <= len(shards) else []


def _find_connected_groups(dependencies: Mapping[str, Iterable[str]]) -> list[list[str]]:
    group_of: dict[str, set[str]] = {}
    for name, others in dependencies.items():
        merged = {name, *others}
        merged.update(*(group_of.get(other, ()) for other in list(merged)))
        group_of.update(dict.fromkeys(merged, merged))
    groups: dict[str, list[str]] = {}
    for name in sorted(dependencies):
        groups.setdefault(min(group_of[name]), []).append(name)
    return list(groups.values())
