"""Parse a lesson into a snippet from any source format: script, notebook or page with fences."""

from functools import partial
from importlib.util import decode_source
from pathlib import Path

from tfguide.model.snippet import Snippet
from tfguide.project.course import Course
from tfguide.project.documents import (
    MAX_NOTEBOOK_BYTES,
    PAGE_SUFFIXES,
    classify_file,
    matches_globs,
)
from tfguide.project.fences import has_cells, mark_cells
from tfguide.project.parsers.defaults import read_project_defaults
from tfguide.project.parsers.includes import expand_includes
from tfguide.project.parsers.notebook import parse_jupytext, parse_notebook
from tfguide.project.parsers.options import get_stderr_default
from tfguide.project.parsers.page import parse_page
from tfguide.project.parsers.script import parse_script
from tfguide.util.errors import CourseError, SourceLocation, create_error, diagnose_encoding

MAX_SCRIPT_BYTES = 4 * 2**20


def read_snippet(course: Course, name: str, path: str) -> Snippet:
    is_script = not course.docs.contains(path)
    if is_script and "." in Path(path).stem:
        raise create_error(
            "pages could not cite it, as its name has a dot; rename it", SourceLocation(path, 1)
        )
    text = read_text(course, path, MAX_SCRIPT_BYTES if is_script else MAX_NOTEBOOK_BYTES)
    if is_script:
        return parse_script(name, path, text, course.stderr)
    defaults = get_stderr_default(course.stderr) | read_project_defaults(course.root, path)
    if path.endswith(".ipynb"):
        return parse_notebook(name, path, text, course.docs.jupyter, defaults)
    if matches_globs(path, course.execute) and classify_file(course.root / path, True) == "fences":
        return parse_page(name, path, mark_cells(text), defaults, partial(expand_includes, course))
    if path.endswith(PAGE_SUFFIXES) and has_cells(text):
        return parse_page(name, path, text, defaults)
    return parse_jupytext(name, path, text, course.docs.jupyter, defaults)


def read_text(course: Course, path: str, limit: int = MAX_SCRIPT_BYTES) -> str:
    file = course.root / path
    try:
        if file.stat().st_size > limit:
            raise create_error(f"larger than the limit of {limit >> 20} MB", SourceLocation(path))
        if path.endswith(".py"):
            return decode_source(file.read_bytes())
        return file.read_text("utf-8-sig")
    except OSError as error:
        raise create_error(f"cannot be read: {error.strerror}", SourceLocation(path)) from None
    except UnicodeDecodeError as error:
        raise CourseError(diagnose_encoding(path, error)) from None
    except SyntaxError as error:
        raise create_error(f"{error.msg}; save it as UTF-8", SourceLocation(path, 1)) from None
