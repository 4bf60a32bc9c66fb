"""Replace the values of environment variables in a run's output and errors with `${NAME}`."""

import html
import json
import os
import re
from collections import defaultdict
from dataclasses import replace
from itertools import takewhile
from typing import Any
from urllib.parse import quote

from tfguide.execution.text import remove_colours
from tfguide.model.run import RunResult
from tfguide.model.values import find_strings

MIN_VALUE_LENGTH = 12
MIN_TRUNCATED_LENGTH = 40
"""pandas and many error messages show only the start of a long string."""

_SECRET_WORDS = "(?i)(TOKEN|SECRET|KEY|PASSWORD)"


def redact_variables(run: RunResult) -> RunResult:
    """Redact the variables that `run` read by name, and those named like secrets. A library may
    have read one unobserved, and after a copy or a subprocess so may the course."""
    secret_name = re.compile(_SECRET_WORDS + ("" if None in run.variables else "$"))
    values = {
        name: value
        for name, value in os.environ.items()
        if len(value) >= MIN_VALUE_LENGTH and (name in run.variables or secret_name.search(name))
    }
    published = set(find_strings(run.record.data)) if values else set()
    redactor = _Redactor({name: it for name, it in values.items() if it not in published})
    if not redactor.tails:
        return run
    cells: Any = [
        {**cell, "outputs": redactor.redact_value(cell["outputs"])} for cell in run.record.cells
    ]
    claims = [
        claim._replace(
            value=redactor.redact_value(claim.value), bound=redactor.redact_value(claim.bound)
        )
        for claim in run.record.claims
    ]
    failure = run.failure and run.failure._replace(
        message=redactor.redact_value(run.failure.message)
    )
    record = replace(run.record, cells=cells, claims=claims)
    return replace(
        run, record=record, failure=failure, redacted_variables=frozenset(redactor.names)
    )


class _Redactor:
    def __init__(self, values: dict[str, str]) -> None:
        self.names: set[str] = set()
        """The names of the variables whose values it has replaced."""
        self.tails: defaultdict[str, dict[str, str]] = defaultdict(dict)
        """For each start of a value, each continuation and its variable. Tokens may start alike."""
        names = {it: name for name, value in values.items() for it in _list_encodings(value)}
        for encoding in sorted(names, key=lambda it: (-len(it), it)):
            head, tail = encoding[:MIN_TRUNCATED_LENGTH], encoding[MIN_TRUNCATED_LENGTH:]
            self.tails[head][tail] = names[encoding]

    def redact_value(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.redact_value(item) for item in value]
        if isinstance(value, dict):
            return {self.redact_value(key): self.redact_value(item) for key, item in value.items()}
        if isinstance(value, str) and len(value) >= MIN_VALUE_LENGTH:
            plain = remove_colours(value)  # a highlighter may colour each part of a value
            if any(head in plain for head in self.tails):
                value = plain
            for head in self.tails:
                first, *pieces = value.split(head)
                value = first + "".join(self._replace_tail(head, piece) for piece in pieces)
        return value

    def _replace_tail(self, head: str, text: str) -> str:
        """Replace the start of `text`, which followed `head`, as far as it continues a value."""
        length, name = max(
            (len([*takewhile(bool, map(str.__eq__, text, tail))]), name)
            for tail, name in self.tails[head].items()
        )
        self.names.add(name)
        return f"${{{name}}}{text[length:]}"


def _list_encodings(value: str) -> set[str]:
    """Return `value` as `repr`, JSON, HTML and a URL would show it."""
    stripped = value.strip() if len(value.strip()) >= MIN_VALUE_LENGTH else value
    escaped = [repr(stripped)[1:-1], json.dumps(stripped)[1:-1], quote(os.fsencode(stripped), "")]
    return {stripped, html.escape(stripped), html.escape(stripped, quote=False), *escaped}
