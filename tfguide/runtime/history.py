"""Each variable's value after each cell, without what a record must not disclose.

A variable's entry describes its final value. `since` is the cell after which it had that value, and
`earlier` lists its previous values as [cell, description], with None while it was undefined.
"""

import re
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import groupby, repeat
from typing import Any

from tfguide.model.values import Description, describe_value, find_strings
from tfguide.runtime.change_detection import Snapshot, is_comparable

Timeline = list[tuple[int, Description | None]]

_UNDEFINED = object()


class ValueHistory:
    def __init__(self, namespace: dict[str, Any], public: Iterable[str]) -> None:
        self.cell = 0
        self.hidden: Container[str] = ()
        """Names that the author did not define, such as IPython's."""
        self.published: dict[str, Timeline] = {}
        self._namespace = namespace
        self._variables: dict[str, Timeline] = {}
        self._batches: list[tuple[list[str], Snapshot]] = []
        """The variables that are described again only if their snapshot no longer matches."""
        self._keys: list[str] = []
        self._unbatched_names: set[str] = set()
        self._public = set(public)

    def end_cell(self) -> None:
        namespace, batches, self._batches = self._namespace, self._batches, []
        for names, snapshot in batches:
            if snapshot.matches_values(list(map(namespace.get, names, repeat(_UNDEFINED)))):
                self._batches.append((names, snapshot))
            else:
                self._unbatched_names.update(names)
        self._unbatched_names.update(self._find_new_names())
        values = {name: namespace.get(name, _UNDEFINED) for name in self._unbatched_names}
        for name, value in values.items():
            description = None if value is _UNDEFINED else describe_value(value)
            self._append(self._variables.setdefault(name, []), description)
        # What has just changed may change again, so it is kept apart from the others.
        comparable = {name for name, value in values.items() if is_comparable(value)}
        changed = {name for name in comparable if self._variables[name][-1][0] == self.cell}
        for names in filter(None, (list(changed), list(comparable - changed))):
            self._batches.append((names, Snapshot([values[name] for name in names])))
        self._unbatched_names -= comparable

    def _find_new_names(self) -> list[str]:
        """Unless a name was deleted, they are the last keys: a dictionary keeps its order."""
        known, self._keys = self._keys, list(self._namespace)
        has_same_start = self._keys[: len(known)] == known
        return [
            name
            for name in self._keys[len(known) if has_same_start else 0 :]
            if type(name) is str and not name.startswith("__") and name not in self.hidden
            if name not in self._variables
        ]

    def publish(self, name: str, value: Any) -> None:
        self._public.update(find_strings(value))
        self._append(self.published.setdefault(name, []), describe_value(value))

    def get_entries(self) -> dict[str, Description]:
        """A published value replaces a variable of the same name that could never be cited."""
        self.end_cell()
        result = {name: self._redact(timeline) for name, timeline in self._variables.items()}
        for name, timeline in self.published.items():
            if not any(past and past.keys() - {"shape"} for _, past in result.get(name, ())):
                published = self._redact(timeline)
                if name not in result or any(it and it.keys() - {"shape"} for _, it in published):
                    result[name] = published
        return {name: _create_entry(result[name]) for name in sorted(result)}

    def _append(self, timeline: Timeline, current: Description | None) -> None:
        if timeline and timeline[-1][0] == self.cell:
            timeline.pop()
        if not timeline or timeline[-1][1] != current:
            timeline.append((self.cell, current))

    def _redact(self, timeline: Timeline) -> Timeline:
        redacted = [(cell, past and self._strip_strings(past)) for cell, past in timeline]
        return [next(group) for _, group in groupby(redacted, lambda item: item[1])]

    def _strip_strings(self, value: Description) -> Description:
        """Records get published, and a string may hold a token or a path."""
        result = {key: it for key, it in value.items() if key != "string" or it in self._public}
        if "list" in result:
            result["list"] = [self._strip_strings(item) for item in result["list"]]
            if not any(result["list"]):
                del result["list"]
        for key in result.keys() & {"keys", "fields"}:
            parts = {name: self._strip_strings(item) for name, item in result[key].items()}
            result[key] = {name: item for name, item in parts.items() if item}
            if not result[key] and "numbers" not in result:
                del result[key]
        return result


def _create_entry(timeline: Timeline) -> Description:
    *earlier, (since, last) = timeline
    entry = {"deleted": True} if last is None else last
    if earlier:
        return entry | {"since": since, "earlier": earlier}
    return entry | {"since": since} if entry else {}


def redact_secrets(values: dict[str, Description], texts: Iterable[str]) -> dict[str, Description]:
    """Return a redacted entry for each variable that ever held a number that is in `texts`."""
    secrets = {number for text in texts for number in _parse_numbers(text)}
    if not secrets:
        return {}

    def redact(value: Description | None) -> Description | None:
        if value and any(secrets & _parse_numbers(text) for text in _list_texts(value)):
            return {"private": True}
        return value

    entries = {}
    for name, value in values.items():
        timing = {"since": value["since"]} if "since" in value else {}
        if "earlier" in value:
            timing["earlier"] = [(cell, redact(past)) for cell, past in value["earlier"]]
        if (entry := (redact(value) or {}) | timing) != value:
            entries[name] = entry
    return entries


def _list_texts(value: Description) -> Iterator[str]:
    yield f"{value.get('numbers')} {value.get('text')}"
    for part in [*value.get("list", ()), *(value.get("keys") or value.get("fields", {})).values()]:
        yield from _list_texts(part)


def _parse_numbers(text: str) -> set[float]:
    """Parse `text` both as one number with separators and as a list of numbers."""
    tokens = [text, re.sub(r"[\s,_-]", "", text), *re.split(r"[^\w.+-]+", text), *text.split("-")]
    numbers = set()
    for token in tokens:
        with suppress(ValueError):
            numbers.add(abs(float(token)))
    return numbers
