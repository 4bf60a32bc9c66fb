"""Render an exercise: the task and starter code, with the hint and solution collapsed."""

import shlex
from typing import NamedTuple

from tfguide.exercises.discovery import Exercise, Starter
from tfguide.project.course import PRIVATE_REASON, normalize_name
from tfguide.project.parsers import read_text
from tfguide.project.parsers.script import get_public_source
from tfguide.render.blocks import highlight_code
from tfguide.render.context import DirectiveError, SiteContext
from tfguide.render.links import rewrite_links
from tfguide.render.outputs import escape, render_details
from tfguide.render.page import Page
from tfguide.render.sanitize import sanitize_output
from tfguide.render.syntax.jupyter import render_markdown
from tfguide.util.errors import CourseError, describe_unknown


class ExerciseSheet(NamedTuple):
    """The parts of an exercise that are published to readers."""

    exercise: Exercise
    starter: Starter
    hint: str | None
    solution: str | None


def read_exercise_sheet(context: SiteContext, name: str) -> ExerciseSheet:
    if (exercise := context.exercises.get(normalize_name(name))) is None:
        raise DirectiveError(describe_unknown("exercise", name, context.exercises))
    try:
        exercise.read_check()
        for path in exercise.list_files():
            _validate_public_file(context, path)
        return ExerciseSheet(
            exercise, exercise.read_starter(), exercise.read_hint(), exercise.read_solution()
        )
    except CourseError as error:
        raise DirectiveError(str(error)) from None


def _validate_public_file(context: SiteContext, path: str) -> None:
    """The notebook has the starter, the check and their helpers, verbatim."""
    if context.course.is_private(path):
        raise DirectiveError(f"this exercise cannot import {path}, as {PRIVATE_REASON}")
    if get_public_source(path, source := read_text(context.course, path)) != source:
        raise DirectiveError(f"{path} cannot have hidden code, as the notebook includes all of it")


def render_exercise(page: Page, sheet: ExerciseSheet) -> str:
    def render_prose(markdown: str) -> str:
        markup = sanitize_output(render_markdown(markdown))
        return rewrite_links(markup, page.get_relative_url)

    name, starter = sheet.exercise.name, sheet.starter
    command = f"tfguide exercise {shlex.quote(name)}"
    hint = _render_spoiler("hint", render_prose(sheet.hint)) if sheet.hint else ""
    solution = sheet.solution and highlight_code(sheet.solution, "python")
    return (
        # No ancestor of a code block has an id: the theme would derive its copy target from it.
        f'<div class="tfg-exercise"><div class="tfg-exercise-title" id="exercise.{escape(name)}">'
        f"{render_prose(starter.title or name)}</div>"
        f"{render_prose(starter.task)}"
        f'<div class="tfg-cell" data-search-exclude>{highlight_code(starter.code, "python")}</div>'
        f'<p class="tfg-exercise-how" data-search-exclude>Do it in this page\'s notebook, or edit '
        f"<code>{escape(sheet.exercise.starter_path)}</code> and run "
        f"<code>{escape(command)}</code>.</p>"
        f"{hint}{_render_spoiler('solution', solution) if solution else ''}</div>"
    )


def _render_spoiler(label: str, markup: str) -> str:
    return render_details(label, f'<div class="tfg-cell">{markup}</div>', is_indexed=False)
