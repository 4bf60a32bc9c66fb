"""Under GitHub Actions: an annotation on each failing line, and a summary of every claim."""

import os
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import pytest

from tfguide.diff.formats import escape_markdown
from tfguide.integrations.pytest.runs import STALE_NOTICE_KEY


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if hasattr(config, "workerinput"):
        return
    stats = terminalreporter.stats
    reports = [
        (report, properties)
        for report in [*stats.get("failed", ()), *stats.get("passed", ())]
        if (properties := _get_properties(report))
    ]
    if os.environ.get("GITHUB_ACTIONS") == "true":
        annotations = [
            _format_annotation(config.rootpath, report, properties["line"])
            for report, properties in reports
            if "line" in properties
        ]
        for annotation in dict.fromkeys(annotations):
            terminalreporter.write_line(annotation)
    skipped_count = sum("fresh" in _get_properties(report) for report in stats.get("skipped", ()))
    parts = [_format_table(reports)] if reports else []
    if skipped_count:
        parts.append(f"Tests skipped, as their records are fresh: {skipped_count}.")
        terminalreporter.write_line(parts[-1])
    if config.option.tfguide_stale and (reason := config.stash.get(STALE_NOTICE_KEY, None)):
        terminalreporter.write_line(f"--stale skipped nothing, as {reason}.")
    if parts and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write("\n\n".join(["## Claims", *parts, ""]))


def _get_properties(report: pytest.TestReport) -> dict[str, Any]:
    properties = getattr(report, "user_properties", ())
    return {key.removeprefix("tfguide."): v for key, v in properties if key.startswith("tfguide.")}


def _format_annotation(root: Path, report: pytest.TestReport, line: int) -> str:
    def percent_encode(text: str, special: str) -> str:
        return re.sub(f"[{special}]", lambda match: f"%{ord(match[0]):02X}", text)

    workspace = os.environ.get("GITHUB_WORKSPACE") or Path.cwd()
    path = Path(os.path.relpath(root / report.location[0], workspace)).as_posix()
    file, message = percent_encode(path, "%\r\n:,"), percent_encode(str(report.longrepr), "%\r\n")
    return f"::error file={file},line={line}::{message}"


def _format_table(reports: list[tuple[pytest.TestReport, dict[str, Any]]]) -> str:
    """Return one row for each claim, from the seed with the worst result."""
    results_by_claim = defaultdict(list)
    for report, properties in reports:
        results_by_claim[re.sub(r"\[seed=\d+]$", "", report.nodeid)].append((report, properties))
    rows = ["| Result | Snippet | Claim | Value | Bound | Margin |", "|---|---|---|---|---|---|"]
    for results in results_by_claim.values():
        report, properties = min(results, key=lambda it: (it[0].passed, it[1].get("margin") or 0))
        snippet, _, statement = report.nodeid.partition("::")
        margin = "" if properties.get("margin") is None else f"{properties['margin']:.3g}"
        value, bound = properties.get("value", "did not finish"), properties.get("bound", "")
        cells = [snippet, statement, value, bound, margin]
        result = "holds" if report.passed else "**FAILS**"
        rows.append(f"| {result} | {' | '.join(map(escape_markdown, cells))} |")
    note = "The margin is how far a value could still move before its claim fails."
    return f"{note}\n\n" + "\n".join(rows)
