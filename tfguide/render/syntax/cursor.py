"""Resolve block directives, and track the last cell that a page has shown of each lesson."""

from typing import NamedTuple

from tfguide.model.snippet import Cell, Prose
from tfguide.render.context import DirectiveError, Lesson
from tfguide.render.directives import BlockDirective, PartDirective
from tfguide.render.exercises import ExerciseSheet, read_exercise_sheet
from tfguide.render.page import Page


class ShownBlock(NamedTuple):
    """The content that a block directive resolves to."""

    kind: str
    """cell, output, claims, lab, exercise or prose."""
    lesson: Lesson | None = None
    cells: range = range(0)
    prose: Prose | None = None
    sheet: ExerciseSheet | None = None


class CellCursor:
    """Tracks the last cell shown of each lesson. An inline value is read as of that cell."""

    def __init__(self, page: Page) -> None:
        self.last_cell: dict[Lesson, int] = {}
        self._page = page

    def advance_past(self, directive: BlockDirective | PartDirective) -> ShownBlock:
        if isinstance(directive, PartDirective):
            shown = self._resolve_part(directive.part_index)
        else:
            shown = self._resolve_block(directive)
        if shown.lesson and shown.cells:
            self.last_cell[shown.lesson] = shown.cells[-1]
        return shown

    def _resolve_block(self, directive: BlockDirective) -> ShownBlock:
        kind, name = directive.kind, directive.snippet
        if kind in ("claims", "lab", "exercise") and directive.cell:
            raise DirectiveError(f"{{{{ {kind} {name} }}}} takes no cell name")
        if kind == "lab":
            return ShownBlock("lab")
        if kind == "exercise":
            return ShownBlock("exercise", sheet=read_exercise_sheet(self._page.context, name))
        lesson = self._page.get_lesson(name)
        if kind == "claims":
            return ShownBlock("claims", lesson)
        if directive.cell is None:
            return ShownBlock(kind, lesson, range(len(lesson.snippet.cells)))
        index = lesson.get_cell_index(directive.cell)
        if "remove-cell" in lesson.snippet.cells[index].tags:
            raise DirectiveError(f"the cell '{directive.cell}' is removed by its options")
        return ShownBlock(kind, lesson, range(index, index + 1))

    def _resolve_part(self, part_index: int) -> ShownBlock:
        """An index past the lesson's last part denotes its claims."""
        lesson = self._page.get_lesson(self._page.context.get_source_path(self._page.path))
        parts = lesson.snippet.parts
        if part_index >= len(parts):
            return ShownBlock("claims", lesson)
        if not isinstance(part := parts[part_index], Cell):
            return ShownBlock("prose", lesson, prose=part)
        index = lesson.snippet.cell_numbers[part_index]
        return ShownBlock("cell", lesson, range(index, index + 1))
