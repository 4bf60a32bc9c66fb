"""Render a page's inline values and claims from a learner's runs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from tfguide.integrations.learn.session import Session
from tfguide.model.record import Record
from tfguide.render.blocks import render_claims
from tfguide.render.context import DirectiveError, Lesson
from tfguide.render.directives import InlineValue
from tfguide.render.outputs import escape
from tfguide.render.syntax.evaluation import Evaluator
from tfguide.render.values import format_inline_value

type Update = dict[str, Any]


def render_live_parts(original: Evaluator, sessions: Mapping[str, Session]) -> Update:
    """Evaluate the page again. Return the HTML and state of each part that `Site` has marked."""
    states: defaultdict[int, set[str]] = defaultdict(set)
    counts = {name: session.count_current() for name, session in sessions.items()}

    def format_value(lesson: Lesson, directive: InlineValue, last_index: int | None) -> str:
        name = lesson.snippet.name
        text, state = _select_value(
            lesson, sessions.get(name), counts.get(name, 0), directive, last_index
        )
        states[evaluator.current_start].add(state)
        return text

    original.page.captions.clear()
    evaluator = Evaluator(original.page, original.placeholders, format_value)
    placeholders = [it for it in original.placeholders.all if it.container == "prose"]
    evaluator.evaluate_placeholders(placeholders)
    parts = {}
    for placeholder in placeholders:
        block = evaluator.shown_blocks.get(placeholder.start)
        if block and block.kind == "claims" and block.lesson:
            name = block.lesson.snippet.name
            markup = _render_claims(block.lesson, sessions.get(name), counts.get(name, 0))
            parts[str(placeholder.start)] = {"html": markup, "state": "", "lesson": name}
        elif not block and placeholder.start in states:
            state = next(
                (it for it in ("outdated", "yours") if it in states[placeholder.start]), ""
            )
            parts[str(placeholder.start)] = {"html": placeholder.html, "state": state}
    return parts


def _select_value(
    lesson: Lesson,
    session: Session | None,
    current_count: int,
    directive: InlineValue,
    last_index: int | None,
) -> tuple[str, str]:
    """Return the text of the value, and "yours", "outdated", or "" for the recorded value."""
    runs = (
        {i: it.values for i, it in session.runs.items() if it.values is not None} if session else {}
    )
    index = lesson.get_cell_index(directive.cell) if directive.cell else last_index
    recorded = lesson.checked.values.get(directive.variable, {})
    if recorded:  # as in a build, a variable that is not yet defined there has its final value
        first_index = min(
            [recorded.get("since", 0), *(it for it, _ in recorded.get("earlier", ()))]
        )
        index = recorded.get("since", 0) if index is None or index < first_index else index
    defining_indexes = sorted(i for i in runs if directive.variable in runs[i])
    if defining_indexes and not recorded and index not in defining_indexes:
        index = defining_indexes[-1] if index is None or index < defining_indexes[0] else index
    try:
        if index in runs:
            learner = Lesson(lesson.snippet, Record(lesson.snippet.path, values=runs[index]))
            text = format_inline_value(learner, directive._replace(cell=None), None)
            return text, "yours" if index < current_count else "outdated"
        text = format_inline_value(lesson, directive, last_index)
    except DirectiveError:
        return "…", ""
    cells = lesson.snippet.cells[: (index or 0) + 1]
    is_edited = session and any(
        session.get_code(i) not in ("", it.code) for i, it in enumerate(cells)
    )
    return text, "outdated" if is_edited else ""


def _render_claims(lesson: Lesson, session: Session | None, current_count: int) -> str:
    rows = "".join(_render_claim_rows(lesson, session, current_count)) if session else ""
    if rows:
        return f'<ul class="tfg-your-claims">{rows}</ul>'
    return "" if lesson.draft else render_claims(lesson)


def _render_claim_rows(lesson: Lesson, session: Session, current_count: int) -> Iterator[str]:
    snippet = lesson.snippet
    for index, run in sorted(session.runs.items()):
        for claim in run.claims:
            location = snippet.claims.get(claim.statement)
            if not (location and snippet.cells[index].hides_location(location)):
                state = (
                    "outdated" if index >= current_count else "holds" if claim.holds else "fails"
                )
                statement, value, bound = map(escape, (claim.statement, claim.value, claim.bound))
                yield (
                    f'<li data-state="{state}"><b>{state.capitalize()}:</b> {statement} <small>'
                    f"Your value <samp>{value}</samp>; bound: <samp>{bound}</samp></small></li>"
                )
