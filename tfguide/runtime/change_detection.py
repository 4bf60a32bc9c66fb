"""Detect that variables are unchanged, much faster than by describing them after every cell.

Many values are compared at once, level by level, so that the loops run in C.
"""

from collections.abc import Iterator
from itertools import chain, compress
from operator import attrgetter, is_, methodcaller
from types import FunctionType, ModuleType, NoneType
from typing import Any

from tfguide.model.values import MAX_ELEMENTS, MAX_PARTS

_IMMUTABLE_TYPES = {bool, int, float, complex, str, NoneType}
_OPAQUE_TYPES = {FunctionType, ModuleType, type}
"""Any two values of one of these types have the same description."""
_COLLECTION_TYPES = {list, tuple, dict}

_get_layout, _get_bytes = attrgetter("shape", "dtype"), methodcaller("tobytes")


class Snapshot:
    """It keeps no array or collection alive, so their memory can be freed."""

    def __init__(self, values: list[Any]) -> None:
        """`is_comparable` must be true of each of `values`."""
        self._types = types = list(map(type, values))
        self._is_immutable = [cls in _IMMUTABLE_TYPES for cls in types]
        self._is_array = list(map(_is_array_type, types))
        self._is_collection = [cls in _COLLECTION_TYPES for cls in types]
        self._is_dict = [cls is dict for cls in types]
        self._immutables = list(compress(values, self._is_immutable))
        arrays = list(compress(values, self._is_array))
        self._layouts, self._bytes = list(map(_get_layout, arrays)), list(map(_get_bytes, arrays))
        self._sizes = list(map(len, compress(values, self._is_collection)))
        self._items = Snapshot(self._list_items(values)) if any(self._sizes) else None

    def matches_values(self, values: list[Any]) -> bool:
        """True only if each value still has its description. Sizes are compared before contents."""
        return (
            all(map(is_, map(type, values), self._types))
            and all(map(is_, compress(values, self._is_immutable), self._immutables))
            and list(map(_get_layout, compress(values, self._is_array))) == self._layouts
            and list(map(_get_bytes, compress(values, self._is_array))) == self._bytes
            and list(map(len, compress(values, self._is_collection))) == self._sizes
            and (not self._items or self._items.matches_values(self._list_items(values)))
        )

    def _list_items(self, values: list[Any]) -> list[Any]:
        mapped_values = map(dict.values, compress(values, self._is_dict))
        return list(chain(*compress(values, self._is_collection), *mapped_values))


def is_comparable(value: Any, budget: Iterator[int] | None = None) -> bool:
    """Whether `value` is small, and holds only plain data. `budget` ends a cycle of references."""
    cls = type(value)
    if cls in _IMMUTABLE_TYPES or cls in _OPAQUE_TYPES:
        return True
    if _is_array_type(cls):
        return bool(value.size <= MAX_ELEMENTS and not value.dtype.hasobject)
    budget = budget or iter(range(MAX_PARTS))
    if cls not in _COLLECTION_TYPES or len(value) > MAX_ELEMENTS or next(budget, None) is None:
        return False
    items = [*value, *value.values()] if cls is dict else value
    return all(is_comparable(item, budget) for item in items)


def _is_array_type(cls: type) -> bool:
    return cls.__module__ == "numpy" and hasattr(cls, "tobytes")
