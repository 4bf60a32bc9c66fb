"""Generate the notebook cells that extract a download's bundle."""

import base64
import posixpath
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from textwrap import shorten

from tfguide.export.bundle import DownloadBundle, list_output_directories
from tfguide.export.ipynb import COLLAPSED_TAGS, Cell, create_code_cell, create_markdown_cell
from tfguide.model.record import Record
from tfguide.project.course import Course
from tfguide.render.context import Lesson
from tfguide.render.page import Page

_COURSE_SETUP_TEMPLATE = """\
# This lesson uses other files of its course, so it works in a small copy of that.
import os, shutil, sys

HERE = globals().get("HERE", os.getcwd())
COURSE = os.path.join(HERE, {name!r})
for folder in {directories!r}:
    os.makedirs(os.path.join(COURSE, folder), exist_ok=True)
os.chdir(COURSE)"""

_COPY_DATA_TEMPLATE = """
for name in {names!r}:
    if os.path.isdir(os.path.join(HERE, name)):
        shutil.copytree(os.path.join(HERE, name), name, dirs_exist_ok=True)
    elif os.path.exists(os.path.join(HERE, name)):
        shutil.copy(os.path.join(HERE, name), name)"""

_UNPACK_DATA_TEMPLATE = """\
# @title Write out the data: {names}
def unpack(files):
    import base64, pathlib, zlib

    for path, packed in files.items():
        if not (file := pathlib.Path(path)).exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(zlib.decompress(base64.b64decode(packed)))


unpack({files!r})"""


def create_setup_cells(lesson: Lesson, bundle: DownloadBundle, page: Page) -> Iterator[Cell]:
    # A script runs from the course root, and a notebook from its own directory.
    prefix = "" if lesson.snippet.is_script else f"{posixpath.dirname(lesson.snippet.path)}/"
    data_paths = [*bundle.data, *bundle.omitted_files]
    needs_course = bundle.dependencies or not all(path.startswith(prefix) for path in data_paths)
    if bundle.omitted_files:
        text = bundle.describe_omitted_files(page.links.repo_url, "" if needs_course else prefix)
        yield create_markdown_cell(text)
    if bundle.helpers or bundle.data:
        yield create_markdown_cell("The collapsed cells write the lesson's files. Run them first.")
    if needs_course:
        yield from _create_course_cells(lesson, bundle, page.context.course)
    else:
        yield from _create_directory_cells(lesson, bundle.helpers)
        data = {path.removeprefix(prefix): content for path, content in bundle.data.items()}
        yield from _create_data_cells(data)


def create_helper_cells(
    helpers: dict[str, str], directories: Collection[str] = (), lines: Collection[str] = ()
) -> Iterator[Cell]:
    """Yield cells that create `directories`, execute `lines` and then write `helpers`."""
    paths = sorted({*directories, *map(posixpath.dirname, helpers)} - {""})
    if statements := [*(f"os.makedirs({path!r}, exist_ok=True)" for path in paths), *lines]:
        yield create_code_cell("\n".join(["import os\n", *statements]), tags=COLLAPSED_TAGS)
    yield from (_create_writefile_cell(path, code) for path, code in helpers.items())


def _create_directory_cells(lesson: Lesson, helpers: dict[str, str]) -> Iterator[Cell]:
    """Use the notebook's directory as the snippet's directory."""
    record = lesson.checked
    lesson_directory = posixpath.dirname(record.path)
    helpers = {path.removeprefix(f"{lesson_directory}/"): code for path, code in helpers.items()}
    directories = list_output_directories(record) if lesson.snippet.is_script else ()
    return create_helper_cells(helpers, directories, _create_file_assignment(record))


def _create_course_cells(lesson: Lesson, bundle: DownloadBundle, course: Course) -> Iterator[Cell]:
    record, records = lesson.checked, [member.checked for member in (lesson, *bundle.dependencies)]
    files = bundle.create_course_files(course)
    lesson_directory = posixpath.dirname(record.path)
    directories = {lesson_directory, *map(posixpath.dirname, files)}
    directories.update(*map(list_output_directories, records))
    name = f"{Path(record.path).stem}-course"
    setup_code = _COURSE_SETUP_TEMPLATE.format(name=name, directories=sorted(directories - {""}))
    if top_level_names := {path.partition("/")[0] for path in bundle.omitted_files} - {".."}:
        setup_code += _COPY_DATA_TEMPLATE.format(names=sorted(top_level_names))
    yield create_code_cell(setup_code, tags=COLLAPSED_TAGS)
    yield from (_create_writefile_cell(path, code) for path, code in files.items())
    yield from _create_data_cells(bundle.data)
    lines = [f"sys.path.insert(0, os.path.join(COURSE, {lesson_directory!r}))"]
    lines += _create_file_assignment(record, f"{lesson_directory}/")
    if not lesson.snippet.is_script:
        lines.append(f"os.chdir({lesson_directory!r})")
    yield create_code_cell("\n".join(lines), tags=COLLAPSED_TAGS)


def _create_data_cells(data: dict[str, bytes]) -> Iterator[Cell]:
    if data:
        files = {path: base64.b64encode(zlib.compress(it)).decode() for path, it in data.items()}
        code = _UNPACK_DATA_TEMPLATE.format(names=shorten(", ".join(data), 200), files=files)
        yield create_code_cell(code, tags=COLLAPSED_TAGS)


def _create_file_assignment(record: Record, prefix: str = "") -> list[str]:
    if not any("__file__" in cell["code"] for cell in record.cells):
        return []
    # A .py suffix would identify a script, whose failed claims are raised only at exit.
    notebook = f"{prefix}{Path(record.path).stem}.ipynb"
    return [f"__file__ = os.path.abspath({notebook!r})"]


def _create_writefile_cell(path: str, code: str) -> Cell:
    target = f'"{path}"' if " " in path else path
    body = code if code.strip() else "# Empty."
    return create_code_cell(f"%%writefile {target}\n{body}", tags=COLLAPSED_TAGS)
