"""The content of the diff report, with the most urgent section first."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from tfguide.diff.claims import ClaimChange
from tfguide.diff.comparison import Comparison
from tfguide.diff.formats import Block, Change, Heading, Listing, ListItem, Paragraph, Table
from tfguide.diff.noise import is_noise
from tfguide.diff.text_output import LineChange
from tfguide.util.errors import summarize_list

_CLAIM_COLUMNS = ("Lesson", "Claim", "Value", "Bound", "Margin", "Relative margin")

type _Claims = list[tuple[str, ClaimChange]]
"""Each change, with the name of its lesson."""


def create_report(old: str, lessons: list[Comparison]) -> Iterator[Block]:
    yield Heading(f"Changes since {old}", level=2)
    yield from _report_overview(lessons)
    claims = [(lesson.name, claim) for lesson in lessons for claim in lesson.claims]
    yield from _report_failures(lessons, [item for item in claims if item[1].has_failed])
    claims = [item for item in claims if not item[1].has_failed]
    if weakened := [item for item in claims if item[1].weakening]:
        yield Heading("Loosened and deleted claims")
        yield _create_claim_table(weakened, _CLAIM_COLUMNS[:4])
    yield from _report_stale_lessons(lessons)
    yield from _report_claims([item for item in claims if not item[1].weakening])
    yield from _report_platforms(lessons)
    for lesson in lessons:
        if lesson.has_changed and not lesson.unpaired_reason:
            yield from _report_lesson(lesson)


def _report_overview(lessons: list[Comparison]) -> Iterator[Block]:
    if failed_names := [lesson.name for lesson in lessons if lesson.has_failed]:
        count = _format_count(len(failed_names), "lesson")
        yield Paragraph(f"{count} failed: {summarize_list(failed_names)}.")
    changed_count = sum(lesson.has_changed for lesson in lessons)
    summary = f"{changed_count} of {_format_count(len(lessons), 'lesson')} changed."
    if stale_count := sum(bool(lesson.stale_reason) for lesson in lessons):
        text = f"The results of {_format_count(stale_count, 'lesson')} are unknown: see below."
        if changed_count:
            text += f" {summary}"
        elif stale_count < len(lessons):
            text += " The others are unchanged."
        yield Paragraph(text)
    else:
        yield Paragraph(summary if changed_count else "No lesson changed.")
    for reason, names in _group_names(lessons, lambda lesson: lesson.unpaired_reason).items():
        yield ListItem([f"{reason}: {names}"])
    yield from (ListItem([f"Renamed: {it.old_name} to {it.name}"]) for it in lessons if it.old_name)
    unchanged = [lesson for lesson in lessons if not (lesson.has_changed or lesson.stale_reason)]
    if edited := [lesson.name for lesson in unchanged if lesson.input_changes]:
        yield Paragraph(f"The same results from changed code or data: {summarize_list(edited)}.")
    if noise_counts := sum((lesson.noise_counts for lesson in lessons), Counter[str]()):
        counts = ", ".join(_format_count(count, kind) for kind, count in noise_counts.items())
        yield Paragraph(f"Not listed, as only their last digits differ: {counts}.")


def _report_failures(lessons: list[Comparison], failed_claims: _Claims) -> Iterator[Block]:
    if any(lesson.has_failed for lesson in lessons):
        yield Heading("Failed")
    if failed_claims:
        yield _create_claim_table(failed_claims, _CLAIM_COLUMNS[:5])
    yield from (ListItem([f"{it.name}: {it.error}"]) for it in lessons if it.error)


def _report_stale_lessons(lessons: list[Comparison]) -> Iterator[Block]:
    if reasons := _group_names(lessons, lambda lesson: lesson.stale_reason):
        yield Heading("Not up to date")
        yield Paragraph("These lessons have no current results. To run them: tfguide record")
        yield from (ListItem([f"{names}: {reason}"]) for reason, names in reasons.items())


def _group_names(lessons: list[Comparison], key: Callable[[Comparison], str]) -> dict[str, str]:
    groups = defaultdict(list)
    for lesson in filter(key, lessons):
        groups[key(lesson)].append(lesson.name)
    return {text: ", ".join(names) for text, names in groups.items()}


def _report_claims(claims: _Claims) -> Iterator[Block]:
    if claims:
        claims.sort(key=lambda item: item[1].relative_margin)
        yield Heading("Claims, closest to failing first")
        yield _create_claim_table(claims, _CLAIM_COLUMNS)
        yield Paragraph(
            "The margin is how far a value could still move before its claim fails. "
            "The relative margin is the margin divided by the size of the bound."
        )


def _create_claim_table(claims: _Claims, columns: Sequence[str]) -> Table:
    return Table(columns, [[name, *_format_claim(it)][: len(columns)] for name, it in claims])


def _format_claim(claim: ClaimChange) -> list[str | Change]:
    results = [result for result in (claim.old, claim.new) if result]
    old, new = results[0], results[-1]
    note = claim.weakening if claim.old else "new"
    # A failed claim has its bound with more digits, or no bound if it was never reached.
    is_same_bound = claim.has_failed and (not new.bound or is_noise(old.bound, new.bound))
    return [
        f"{claim.statement} ({note})" if note else claim.statement,
        Change(old.value, new.value),
        old.bound if is_same_bound else Change(old.bound, new.bound),
        Change(*("none" if it.margin is None else f"{it.margin:.3g}" for it in (old, new))),
        f"{claim.relative_margin:.1%}" if math.isfinite(claim.relative_margin) else "",
    ]


def _report_platforms(lessons: list[Comparison]) -> Iterator[Block]:
    groups = defaultdict(list)  # an upgrade affects many lessons, and is reported once
    for lesson in lessons:
        for item in lesson.platform.items():
            groups[item].append(lesson.name)
    if not groups:
        return
    yield Heading("Libraries and device")
    rows = [
        (component, change, summarize_list(names))
        for (component, change), names in groups.items()
        if change.old != change.new
    ]
    if rows:
        yield Table(["Component", "Change", "Lessons"], rows)
    if unchanged := [f"{component} {it.new}" for component, it in groups if it.old == it.new]:
        yield Paragraph(f"Unchanged: {', '.join(unchanged)}.")


def _report_lesson(lesson: Comparison) -> Iterator[Block]:
    yield Heading(f"Lesson {lesson.name}")
    causes = lesson.input_changes + [
        f"{component} was {change.old} and is now {change.new}"
        for component, change in lesson.platform.items()
        if change.old != change.new
    ]
    if causes:
        yield Paragraph(f"Between the runs: {summarize_list(causes)}.")
    else:
        yield Paragraph("Its records show no change to its code, data, libraries or device.")
    yield from (ListItem([f"{it.location}: ", *it.spans]) for it in lesson.sentences)
    yield from (ListItem([f"{it.title} {it.description}"], it.outputs) for it in lesson.figures)
    if lesson.lines:
        title = f"Printed output: {_format_count(len(lesson.lines), 'line')} changed"
        yield Listing(title, list(_format_hunks(lesson.lines)))


def _format_hunks(changes: list[LineChange]) -> Iterator[str]:
    for cell, cell_changes in groupby(changes, lambda change: change.cell):
        yield f"@@ {cell} @@"
        for change in cell_changes:
            texts = {"-": change.old, "+": change.new}
            yield from (f"{sign} {text}" for sign, text in texts.items() if text is not None)


def _format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
