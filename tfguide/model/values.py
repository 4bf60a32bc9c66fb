"""Describe a value so that a page can cite it, or a part of it.

A description may have any of these keys. With none, the value cannot be cited.

    text      how it prints
    numbers   the repr of a number, or nested lists of them; JSON has no NaN and no huge integer
    texts     how each of those prints, where that differs, as it does in float32
    style     the brackets and separator with which to print them
    string    a string's content
    shape     an array's, whatever its size
    list      a description of each item in a sequence that holds more than numbers
    keys      a description of each item in a mapping, by its key's digest
    fields    a description of each field of a dataclass, a named tuple or a namespace
"""

import hashlib
import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from functools import lru_cache
from numbers import Number
from types import SimpleNamespace
from typing import Any

from tfguide.model.claims import to_numeric_array, to_plain_strings

MAX_ELEMENTS = 64
MAX_PARTS = 256
_MAX_DEPTH = 4

Description = dict[str, Any]


def describe_value(value: Any) -> Description:
    budget = iter(range(MAX_PARTS))

    def visit(item: Any, depth: int) -> Description:
        result: Description = {}
        if depth <= _MAX_DEPTH and next(budget, None) is not None:
            with suppress(Exception):  # an object may have a `shape` and not be an array
                result |= _describe_whole(item)
            with suppress(Exception):
                result |= _describe_parts(item, "numbers" in result, lambda x: visit(x, depth + 1))
        return result

    return visit(value, 0)


def hash_key(key: Any) -> str:
    """Return the digest that a record stores for `key`, which may be a person's name or a token."""
    key = key.item() if hasattr(key, "item") else key
    key = int(key) if isinstance(key, int | float) and key % 1 == 0 else key
    return hashlib.sha256(repr(key).encode()).hexdigest()[:12]


def find_strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from find_strings([*value, *value.values()])
    elif isinstance(value, list | tuple | set):
        for item in value:
            if type(item) not in (int, float):
                yield from find_strings(item)
    elif (strings := to_plain_strings(value)) is not None:
        yield from find_strings(strings)


def _describe_whole(value: Any) -> Description:
    if isinstance(value, str):
        value.encode()  # JSON cannot encode a lone surrogate
        return {"string": str(value)}
    if type(value).__name__ == "TensorShape":
        value = tuple(value)
    if type(value) in (bool, int, float, complex):
        return {"numbers": repr(value), "text": str(value), "style": "[ ]"}
    if isinstance(value, list | tuple):
        budget = iter(range(MAX_ELEMENTS))
        style = "(, )" if isinstance(value, tuple) else "[, ]"
        return _describe_numbers(*_format_list(value, budget), style)
    if not _is_array(value):
        return {}
    result: Description = {"shape": [None if size is None else int(size) for size in value.shape]}
    with suppress(Exception):
        if _is_small(value) and isinstance(string := to_plain_strings(value), str):
            return result | {"string": string}
        result |= _describe_numbers(*_format_array(value), "[ ]")
    return result


def _describe_parts(value: Any, is_numeric: bool, visit: Any) -> Description:
    if hasattr(type(value), "_fields") and isinstance(value, tuple):
        fields = dict(zip(value._fields, map(visit, value), strict=True))  # type: ignore[attr-defined]
        return {"fields": fields} | ({} if is_numeric else {"list": list(fields.values())})
    if isinstance(value, SimpleNamespace) or is_dataclass(type(value)):
        return {"fields": {name: visit(item) for name, item in vars(value).items()}}
    is_table = _is_array(value) and hasattr(type(value), "items")  # pandas indexes by label
    if is_table or isinstance(value, Mapping):
        is_small = _is_small(value) if is_table else len(value) <= MAX_ELEMENTS
        labels = [key for key, _ in value.items()] if is_small else []
        if labels and len(set(labels)) == len(labels):
            is_column = is_table and len(value.shape) == 1  # whose `items` would widen float32
            pairs = zip(labels, value.array, strict=True) if is_column else value.items()
            plain = (pair for pair in pairs if isinstance(pair[0], str | Number))
            return {"keys": {hash_key(key): visit(item) for key, item in plain}}
        return {"keys": {}} if is_numeric else {}
    if _is_array(value) and not is_numeric and _is_small(value):
        value = to_plain_strings(value)
    if isinstance(value, list | tuple) and not is_numeric and len(value) <= MAX_ELEMENTS:
        return {"list": list(map(visit, value))}
    return {}


def _describe_numbers(numbers: Any, texts: Any, text: str, style: str) -> Description:
    result = {"numbers": numbers, "text": text, "style": style}
    return result | {"texts": texts} if texts != numbers and isinstance(numbers, list) else result


def _is_array(value: Any) -> bool:
    """Inspect the type only: attribute access would trigger a lazy module or a proxy."""
    return hasattr(type(value), "shape")


def _is_small(array: Any) -> bool:
    return bool(math.prod(array.shape) <= MAX_ELEMENTS)  # avoids copying a large tensor


def _format_list(value: Any, budget: Iterator[int], in_shape: bool = False) -> tuple[Any, Any, str]:
    """Return `numbers`, `texts` and `text` of nested lists. Raise unless they are a few numbers."""
    if isinstance(value, list | tuple) and value:
        is_tuple = isinstance(value, tuple)
        is_shape = is_tuple and len(value) <= MAX_ELEMENTS and int in map(type, value)
        items = [_format_list(item, budget, is_shape) for item in value]
        numbers, texts, item_texts = zip(*items, strict=True)
        inner = ", ".join(item_texts)
        text = f"({inner}{',' * (len(value) == 1)})" if is_tuple else f"[{inner}]"
        return list(numbers), list(texts), text
    for _ in range(max(math.prod(value.shape), 1) if _is_array(value) else 1):
        next(budget)
    if isinstance(value, list | tuple):
        return [], [], repr(value)
    if type(value) in (bool, int, float, complex) or (value is None and in_shape):
        return repr(value), str(value), str(value)
    return _format_array(value)


def _format_array(value: Any) -> tuple[Any, Any, str]:
    if not (_is_array(value) and _is_small(value)):
        raise ValueError
    import numpy as np

    if type(value).__name__.startswith("Masked"):  # its masked values would be exposed
        raise ValueError
    array = to_numeric_array(value)
    if array.dtype == object:
        return _format_ndarray(array)
    return _format_cached(array.tobytes(), array.dtype, array.shape, repr(np.get_printoptions()))


@lru_cache(4096)
def _format_cached(content: bytes, dtype: Any, shape: Any, _: str) -> tuple[Any, Any, str]:
    """NumPy formats slowly, and most variables do not change between cells."""
    import numpy as np

    return _format_ndarray(np.frombuffer(content, dtype).reshape(shape))


def _format_ndarray(array: Any) -> tuple[Any, Any, str]:
    def to_reprs(item: Any) -> Any:
        return list(map(to_reprs, item)) if isinstance(item, list) else repr(item)

    return to_reprs(array.tolist()), array.astype(str).tolist(), " ".join(str(array[()]).split())
