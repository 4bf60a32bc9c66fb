"""Export a lesson as a notebook: the page's prose, and each cell once, in execution order."""

from collections.abc import Iterable, Iterator

from tfguide.execution.text import remove_colours
from tfguide.export import ipynb
from tfguide.export.bundle import DownloadBundle
from tfguide.export.exercises import create_exercise_cells, has_name_conflict
from tfguide.export.install import create_install_code
from tfguide.export.setup_cells import create_setup_cells
from tfguide.model.outputs import is_picture
from tfguide.render.captions import format_caption
from tfguide.render.context import Lesson
from tfguide.render.outputs import format_error
from tfguide.render.page import Page
from tfguide.render.syntax.cursor import ShownBlock
from tfguide.render.syntax.evaluation import escape_markdown
from tfguide.render.syntax.portable import format_fence
from tfguide.runtime.displays import get_plain_text
from tfguide.util.sequences import select_ordered_spans

_HIDDEN_CODE_COMMENT = "# This cell's code is not published."
_SHOW_PATCH = """\
# @title Let show() take the alt text and the caption of the lesson's page
import matplotlib.pyplot as plt

def drop_page_arguments(show):
    return lambda *args, alt=None, caption=None, **kwargs: show(*args, **kwargs)

plt.show, plt.Figure.show = map(drop_page_arguments, (plt.show, plt.Figure.show))"""


def create_notebook(
    page: Page, pieces: list[str | ShownBlock], lesson: Lesson, bundle: DownloadBundle | None
) -> bytes:
    """`bundle` is None for a lesson that is not executed."""
    spans = {
        index: piece.cells
        for index, piece in enumerate(pieces)
        if isinstance(piece, ShownBlock) and piece.lesson is lesson and piece.cells
    }
    # These become code cells; those out of order are quoted as Markdown.
    executable_indices = set(select_ordered_spans(spans))
    trailing_index = _find_trailing_index(pieces, lesson, after=max(executable_indices, default=-1))
    cell_count = len(lesson.snippet.cells)
    cells: list[ipynb.Cell] = []
    deferred_cells: list[ipynb.Cell] = []
    next_cell = 0
    for index, piece in enumerate(pieces):
        if index == trailing_index:
            cells += _create_code_cells(page, lesson, range(next_cell, cell_count))
            next_cell = cell_count
        if isinstance(piece, str):
            cells.append(ipynb.create_markdown_cell(piece))
        elif index in executable_indices:
            cells += _create_code_cells(page, lesson, range(next_cell, piece.cells.stop))
            next_cell = piece.cells.stop
        elif not piece.sheet:
            cells += _create_fallback_cells(page, piece)
        elif has_name_conflict(piece.sheet, lesson.snippet, next_cell):
            note = f"The exercise `{piece.sheet.exercise.name}` is at the end of this notebook"
            cells.append(ipynb.create_markdown_cell(f"{note}, as it reuses the lesson's names."))
            deferred_cells += create_exercise_cells(piece.sheet, page.context.git_files)
        else:
            cells += create_exercise_cells(piece.sheet, page.context.git_files)
    cells += [*_create_code_cells(page, lesson, range(next_cell, cell_count)), *deferred_cells]
    if bundle is None:
        return ipynb.serialize_notebook(cells, lesson.snippet.kernel)
    first_code = next((i for i, cell in enumerate(cells) if cell["cell_type"] == "code"), 0)
    cells[first_code:first_code] = [
        *create_setup_cells(lesson, bundle, page),
        *_create_show_patch(lesson),
    ]
    if install_code := create_install_code(page, bundle):
        cells.insert(0, ipynb.create_code_cell(install_code))
    return ipynb.serialize_notebook(cells)


def _create_show_patch(lesson: Lesson) -> list[ipynb.Cell]:
    """Jupyter's `plt.show()` refuses the arguments that tfguide adds. Plotly's ignores them."""
    cells = lesson.record.cells if lesson.record else []
    outputs = (output for cell in cells for output in cell["outputs"])
    needs_patch = any(output.get("metadata", {}).get("has_show_arguments") for output in outputs)
    return [ipynb.create_code_cell(_SHOW_PATCH, tags=ipynb.COLLAPSED_TAGS)] if needs_patch else []


def _find_trailing_index(pieces: list[str | ShownBlock], lesson: Lesson, after: int) -> int | None:
    """Return the index in `pieces` for the cells that follow the last displayed one: before the
    lesson's claims, or before an exercise and its introduction. None means the notebook's end."""
    for index in range(after + 1, len(pieces)):
        match pieces[index]:
            case ShownBlock(kind="claims", lesson=owner) if owner is lesson:
                return index
            case ShownBlock(kind="exercise"):
                has_introduction = index > 0 and isinstance(pieces[index - 1], str)
                return index - 1 if has_introduction else index
    return None


def _create_code_cells(page: Page, lesson: Lesson, indices: Iterable[int]) -> Iterator[ipynb.Cell]:
    for index in indices:
        cell, outputs = lesson.snippet.cells[index], lesson.get_public_outputs(index)
        if cell.shows_code and (cell.code or not lesson.snippet.is_script):
            yield ipynb.create_code_cell(cell.public_code, outputs, cell.tags)
        elif outputs:
            yield ipynb.create_code_cell(_HIDDEN_CODE_COMMENT, outputs)
        if caption := _format_caption(page, lesson, index):
            yield ipynb.create_markdown_cell(caption)  # not an output, so it survives a rerun


def _format_caption(page: Page, lesson: Lesson, index: int) -> str:
    caption = page.captions.get((lesson.snippet.name, index))
    return format_caption(caption) if caption else ""


def _create_fallback_cells(page: Page, block: ShownBlock) -> Iterator[ipynb.Cell]:
    """Represent a `block` that is neither Markdown prose nor an executable cell."""
    if block.prose and block.prose.is_raw and not block.prose.is_removed:
        yield ipynb.create_markdown_cell(block.prose.text) | {"cell_type": "raw"}
    elif block.lesson is None:
        url = page.links.get_absolute_url(page.path)
        link = f"[Open this lab on the lesson's page]({url})."
        yield ipynb.create_markdown_cell(link if url else "This lab is on the lesson's page.")
    elif block.kind == "claims":
        items = []
        for claim in block.lesson.get_public_record().claims:
            fields = map(escape_markdown, (claim.statement, claim.value, claim.bound))
            items.append("- {} (value: {}; bound: {})".format(*fields))
        yield ipynb.create_markdown_cell("\n".join(items) or "This snippet makes no claims.")
    elif quotation := "\n\n".join(
        _quote_cells(page, block.lesson, block.cells, block.kind == "cell")
    ):
        yield ipynb.create_markdown_cell(quotation)


def _quote_cells(page: Page, lesson: Lesson, indices: range, include_code: bool) -> Iterator[str]:
    for index in indices:
        cell = lesson.snippet.cells[index]
        if include_code and cell.public_code:
            yield format_fence(cell.public_code, lesson.snippet.language)
        for output in lesson.get_public_outputs(index):
            data = output.get("data")
            if data and is_picture(data):
                yield f"Figure: {escape_markdown(get_plain_text(data) or 'A picture')}"
                continue
            text = get_plain_text(data) if data else (output.get("text") or format_error(output))
            if text:
                yield format_fence(remove_colours(text), "text")
        if caption := _format_caption(page, lesson, index):
            yield caption
