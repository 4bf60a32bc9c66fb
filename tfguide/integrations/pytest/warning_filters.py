"""Translate pytest's warning filters for a run. They decide only which warnings are errors: any
other is shown or hidden as Python would, so that the record equals that of `tfguide record`."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

import pytest

from tfguide.model.messages import WarningFilter, get_class_name

_HIDDEN_BY_DEFAULT = (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning)


def list_warning_filters() -> list[WarningFilter]:
    """Return the filters in effect by increasing precedence, from the first that raises errors."""
    filters: list[WarningFilter] = []
    entries: Sequence[Any] = warnings.filters
    for action, message_pattern, category, module_pattern, line in reversed(entries):
        message = getattr(message_pattern, "pattern", message_pattern or "")
        module = getattr(module_pattern, "pattern", module_pattern or "")
        if action == "error" and not issubclass(category, pytest.PytestWarning):
            filters.append(("error", message, get_class_name(category), module, line))
        elif category is Warning and not (message or module or line):  # it overrides all so far
            filters.clear()
        elif filters:
            filters.append(("default", message, get_class_name(category), module, line))
            for hidden in _HIDDEN_BY_DEFAULT:
                if issubclass(category, hidden) or issubclass(hidden, category):
                    name = get_class_name(category if issubclass(category, hidden) else hidden)
                    filters.append(("ignore", message, name, module, line))
                    if hidden is DeprecationWarning and re.match(module, "__main__"):
                        filters.append(("default", message, name, r"__main__\Z", line))
    return filters
