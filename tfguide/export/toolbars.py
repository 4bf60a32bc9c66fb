"""Render the toolbar below a lesson's title: its run command and its download links."""

import re
import shlex
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

from tfguide.export.bundle import create_bundle
from tfguide.export.notebook import create_notebook
from tfguide.export.removed_code import explain_missing_download
from tfguide.export.script import create_script_archive, is_self_contained
from tfguide.model.record import Record
from tfguide.model.snippet import Snippet
from tfguide.render.context import DirectiveError, Lesson
from tfguide.render.outputs import escape
from tfguide.render.page import Page
from tfguide.render.syntax.cursor import ShownBlock
from tfguide.render.syntax.portable import TOOLBAR_PLACEHOLDER, Outline
from tfguide.util.errors import Diagnostic, SourceLocation


def insert_toolbars(html: str, outlines: Mapping[str, Outline]) -> str:
    """Replace the toolbars' placeholder in a converted page, and add its downloads to the site."""
    pattern = TOOLBAR_PLACEHOLDER.format('([^"]*)')
    return re.sub(pattern, lambda match: _render_toolbars(outlines[unquote(match[1])]), html)


def _render_toolbars(outline: Outline) -> str:
    page, lessons, pieces = outline
    toolbars, has_notebook = [], False
    for lesson in lessons:
        stem = get_download_stem(page, lesson)
        download_paths = {}
        for label, suffix, content in _create_downloads(page, pieces, lesson):
            download_paths[label] = f"{stem}{suffix}"
            page.context.files[download_paths[label]] = content
        has_notebook |= "Notebook" in download_paths
        toolbars.append(_render_toolbar(page, *_describe_lesson(page, lesson), download_paths))
    has_exercise = any(isinstance(piece, ShownBlock) and piece.sheet for piece in pieces)
    if has_exercise and not (has_notebook or page.context.list_drafts(page.path)):
        toolbars.append(_render_exercise_toolbar(page, pieces))
    return "".join(toolbars)


def _render_exercise_toolbar(page: Page, pieces: list[str | ShownBlock]) -> str:
    """Export the page as a lesson without cells, as no other notebook has its exercises."""
    source_path, path = page.context.get_source_path(page.path), f"{_get_page_stem(page)}.ipynb"
    lesson = Lesson(Snippet(source_path, source_path, "", [], []), Record(source_path))
    bundle = create_bundle(lesson, [], page, pieces)
    page.context.files[path] = create_notebook(page, pieces, lesson, bundle)
    return _render_toolbar(page, "Exercises", "Do the exercises yourself:", {"Notebook": path})


def _create_downloads(
    page: Page, pieces: list[str | ShownBlock], lesson: Lesson
) -> Iterator[tuple[str, str, bytes]]:
    context, snippet = page.context, lesson.snippet
    if context.list_drafts(page.path):  # a draft's download would look like a final one
        return
    dependencies = (
        [context.resolve_lesson(name) for name in lesson.record.needs] if lesson.record else []
    )
    if reason := explain_missing_download(lesson, dependencies, context):
        message = f"this lesson has no download, as {reason}"
        context.notices.append(Diagnostic(SourceLocation(snippet.path), message))
        return
    bundle = create_bundle(lesson, dependencies, page, pieces) if lesson.record else None
    if bundle and snippet.is_script and not snippet.has_removed_code:
        if is_self_contained(bundle):
            yield "Script", ".py", snippet.source.encode()
        else:
            yield "Script (zip)", ".zip", create_script_archive(lesson, bundle, page)
    try:
        yield "Notebook", ".ipynb", create_notebook(page, pieces, lesson, bundle)
    except DirectiveError as error:  # in the output of a cell that the page does not show
        context.diagnostics.append(Diagnostic(None, str(error)))


def get_download_stem(page: Page, lesson: Lesson) -> str:
    """Return the site-relative path of the downloads of `lesson`, without a suffix."""
    stem = _get_page_stem(page)
    return stem if lesson is page.lesson else f"{stem}/{PurePosixPath(lesson.snippet.path).stem}"


def _get_page_stem(page: Page) -> str:
    return f"downloads/{page.path.rpartition('.')[0]}"


def _describe_lesson(page: Page, lesson: Lesson) -> tuple[str, str]:
    """Return the accessible label of its toolbar, and the toolbar's text as HTML."""
    stem = PurePosixPath(lesson.snippet.path).stem
    name = stem if len(page.context.aliases.get(stem, ())) == 1 else lesson.snippet.name
    if lesson.record:
        command = escape(f"tfguide run {shlex.quote(name)}")
        return f"Run {name} yourself", f"Run it yourself: <code>{command}</code>"
    description = "<strong>Not checked.</strong> This code was not run; any output is a saved one."
    return f"About {name}", description


def _render_toolbar(page: Page, label: str, description: str, downloads: dict[str, str]) -> str:
    links = page.links._replace(from_source=False)  # the builder has already rewritten its links
    anchors = [
        f'<a href="{links.get_file_url(page.path, path)}" download>{text}</a>'
        for text, path in downloads.items()
    ]
    # Colab opens notebooks only from GitHub, so this works once the site has been pushed there.
    repo_url = links.repo_url or ""
    github_match = re.match(r"https://github\.com/([^/]+/[^/]+?)(?:\.git)?/?$", repo_url)
    if github_match and "Notebook" in downloads:
        path = quote(f"{github_match[1]}/blob/{links.branch}/{downloads['Notebook']}")
        colab_url = f"https://colab.research.google.com/github/{path}"
        anchors.append(f'<a href="{colab_url}">Open in Colab</a>')
    if github_match and (page.context.course.root / ".devcontainer/devcontainer.json").is_file():
        codespace_url = f"https://codespaces.new/{quote(github_match[1])}?quickstart=1"
        anchors.append(f'<a href="{codespace_url}">Open in Codespaces</a>')
    return (
        f'<aside class="tfg-toolbar" aria-label="{escape(label)}" data-search-exclude>'
        f"<span>{description}</span>{''.join(anchors)}</aside>"
    )
