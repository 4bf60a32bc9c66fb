"""Convert one page without a build, using snippets with synthetic records."""

from types import SimpleNamespace

from markdown import Markdown

from tfguide.export.toolbars import insert_toolbars
from tfguide.model.record import Record
from tfguide.project.course import Course
from tfguide.project.parsers.script import parse_script
from tfguide.render.context import Lesson, SiteContext
from tfguide.render.links import UrlResolver
from tfguide.render.page import Page
from tfguide.render.syntax.extension import DEFAULT_EXTENSIONS, TfguideExtension

EXTENSIONS = ["tables", "footnotes", *DEFAULT_EXTENSIONS]


def plain_html(text, *extra):
    return Markdown(extensions=[*EXTENSIONS, *extra], extension_configs=DEFAULT_EXTENSIONS).convert(
        text
    )


def convert_page(project, text, links=None, **fields):
    """The snippet `s` has the cells `a` to `d` and an empty `end`; `other` has `z`."""
    project.write("docs/part/one.md", text.encode())
    lessons = {"s": _create_lesson("s", "abcd", **fields), "other": _create_lesson("other", "z")}
    paths = {name: lesson.snippet.path for name, lesson in lessons.items()}
    context = SiteContext(Course(project.root), paths, lessons)
    page = Page("part/one.md", context, links or UrlResolver())
    extension = TfguideExtension(lambda md: page)
    html = insert_toolbars(plain_html(text, extension), extension.outlines)
    return SimpleNamespace(html=html, files=context.files, diagnostics=context.diagnostics)


def _create_lesson(name, cells, **fields):
    source = "".join(f"# %% {cell}\n{cell}()\n" for cell in cells) + "# %% end\n"
    snippet = parse_script(name, f"snippets/{name}.py", source)
    recorded_cells = [
        {
            "name": cell.name,
            "code": cell.code,
            "outputs": [_create_stream_output(cell.name)] if cell.code else [],
        }
        for cell in snippet.cells
    ]
    return Lesson(snippet, Record(snippet.path, recorded_cells, **fields))


def _create_stream_output(name):
    return {"output_type": "stream", "name": "stdout", "text": f"``` {name}\n"}
