"""Console output."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterable

from tfguide.util.errors import Diagnostic, escape_workflow_commands

GREEN, RED, BOLD = 32, 31, 1


def print_line(text: str = "", style: int | None = None) -> None:
    """Print `text`, styled only on a terminal, escaping what stdout's encoding cannot represent."""
    text = escape_workflow_commands(text)
    if style and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        text = f"\x1b[{style}m{text}\x1b[0m"
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def print_warning(text: str) -> None:
    print(escape_workflow_commands(text), file=sys.stderr, flush=True)


def print_notices(notices: Iterable[Diagnostic]) -> None:
    """Print each message once for each file, at its first location."""
    groups: defaultdict[object, list[Diagnostic]] = defaultdict(list)
    for notice in dict.fromkeys(notices):
        groups[notice.location and notice.location.path, notice.message].append(notice)
    for first, *others in groups.values():
        print_warning(f"Notice: {first}" + (f" (and {len(others)} more)" if others else ""))
