"""Format an inline value: select the variable's version, apply its accessors, format it."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any

from tfguide.model.values import MAX_ELEMENTS, Description, describe_value, hash_key
from tfguide.render.context import DirectiveError, Lesson
from tfguide.render.directives import InlineValue, Subscript
from tfguide.util.errors import describe_unknown

_NOT_RECORDED = (
    "its value is not recorded. Records store numbers, booleans, shapes, and arrays, lists and "
    f"dicts of up to {MAX_ELEMENTS} elements. A string is recorded only if it is the value of a "
    "parameter or was passed to publish()"
)


def format_inline_value(lesson: Lesson, directive: InlineValue, last_cell_index: int | None) -> str:
    name, expression = directive.variable, directive.expression
    value = _select_version(lesson, directive, last_cell_index)
    if value.get("private"):
        raise DirectiveError(
            f"{expression} holds the same number as an environment variable that the snippet "
            f"read, so it is not recorded. If it is not a secret, call publish({name}={name})"
        )
    try:
        for accessor in directive.accessors:
            if isinstance(accessor, Subscript):
                value = _get_item(value, accessor.key)
            else:
                value = _get_attribute(value, accessor)
    except (LookupError, TypeError, ValueError) as error:
        raise DirectiveError(f"{expression} cannot be shown inline: {error.args[0]}") from None
    if "keys" in value and len(value.get("shape", ())) == 2:
        raise DirectiveError(
            f"{expression} is a table; display it in a cell, or select one value, as in "
            f'{{{{ {expression}["COLUMN"][0] }}}}'
        )
    try:
        if re.search(r"\d{4}", directive.format):
            raise ValueError("the width and precision must have at most three digits")
        return _format_value(value, directive.format)
    except LookupError:
        has_members = value.get("keys") or value.get("fields")
        reason = "select one of its keys or fields" if has_members else _NOT_RECORDED
        raise DirectiveError(f"{expression} cannot be shown inline: {reason}") from None
    except (ValueError, OverflowError) as error:
        message = f"invalid format '{directive.format}' for {expression}: {error}"
        if "string" not in value:
            digits = re.search(r"\d{1,2}", directive.format)
            message += f"; did you mean '.{digits[0] if digits else 2}f'?"
        raise DirectiveError(message) from None


def _select_version(
    lesson: Lesson, directive: InlineValue, last_cell_index: int | None
) -> Description:
    """Return the value after `directive.cell`, else after `last_cell_index`, else the final
    value."""
    record = lesson.checked
    name = unicodedata.normalize("NFKC", directive.variable)  # as Python normalises identifiers
    if name not in record.values:
        recorded_names = [name for name, value in record.values.items() if value]
        raise DirectiveError(describe_unknown("variable", name, recorded_names, directive.snippet))
    if directive.cell and not record.is_complete:
        raise DirectiveError(f"{directive.snippet} has only final values recorded; record it again")
    label, final = f"{directive.snippet}.{name}", record.values[name]
    history = [*final.get("earlier", ()), (final.get("since", 0), final)]
    cell_index = lesson.get_cell_index(directive.cell) if directive.cell else last_cell_index
    versions = [value for since, value in history if cell_index is not None and since <= cell_index]
    if directive.cell and not versions:
        raise DirectiveError(f"{label} does not exist yet after the cell '{directive.cell}'")
    value: Description | None = versions[-1] if versions else final
    if value is None or value.get("deleted"):
        raise DirectiveError(f"{label} has been deleted at this point; select a cell with `@ CELL`")
    return value


def _get_attribute(value: Description, name: str) -> Description:
    if name in value.get("fields", ()):
        return dict(value["fields"][name])
    if name == "shape" and "shape" in value:
        return describe_value(tuple(value["shape"]))
    names = [*value.get("fields", ()), *(["shape"] if "shape" in value else [])]
    raise LookupError(describe_unknown("attribute", name, names) if value else _NOT_RECORDED)


def _get_item(value: Description, key: Any) -> Description:
    if "keys" in value:
        if hash_key(key) not in value["keys"]:
            raise LookupError(f"it has no key {key!r} whose value is recorded")
        return dict(value["keys"][hash_key(key)])
    if "list" in value:
        selected = value["list"][key]
        return {"list": selected} if isinstance(key, slice) else dict(selected)
    if "string" in value:
        return {"string": value["string"][key]}
    if "numbers" not in value:
        raise LookupError(_NOT_RECORDED)
    keys = key if isinstance(key, tuple) else (key,)
    numbers = _index_nested(value["numbers"], keys)
    texts = _index_nested(value.get("texts", value["numbers"]), keys)
    selection = {"numbers": numbers, "texts": texts, "style": value["style"]}
    return selection | {"text": _join_nested(texts, value["style"], str)}


def _index_nested(nested: Any, keys: tuple[Any, ...]) -> Any:
    """Index nested lists as NumPy indexes an array."""
    if not keys:
        return nested
    if not isinstance(nested, list):
        raise LookupError("too many indices")
    if isinstance(keys[0], slice):
        return [_index_nested(row, keys[1:]) for row in nested[keys[0]]]
    return _index_nested(nested[keys[0]], keys[1:])


def _format_value(value: Description, spec: str, is_nested: bool = False) -> str:
    """For a list or an array, `spec` applies to each element."""
    if "string" in value:
        return repr(value["string"]) if is_nested else format(value["string"], spec)
    if "list" in value:
        items = [_format_value(item, spec, is_nested=True) for item in value["list"]]
        return f"[{', '.join(items)}]"
    if not spec:
        return str(value["text"])

    def format_number(number: str) -> str:
        return number if number == "None" else format(_parse_number(number), spec)

    return _join_nested(value["numbers"], value["style"], format_number)


def _join_nested(nested: Any, style: str, format_element: Callable[[str], str]) -> str:
    """`style` is an opening bracket, a separator and a closing bracket, as in "[, ]"."""
    if not isinstance(nested, list):
        return format_element(nested)
    opening, separator, closing = style[0], style[1:-1], style[-1]
    items = [_join_nested(item, style, format_element) for item in nested]
    return opening + separator.join(items) + closing


def _parse_number(text: str) -> complex:
    if text in ("True", "False"):
        return text == "True"
    if text.lstrip("-").isdigit():
        return int(text)
    return complex(text) if "j" in text else float(text)
