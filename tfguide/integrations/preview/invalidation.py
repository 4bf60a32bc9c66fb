"""Bring the lessons of a site's context up to date, and find the pages that this outdates."""

from collections.abc import Collection, Mapping

from tfguide.build.status import CourseStatus, SnippetStatus
from tfguide.model.draft import Draft
from tfguide.project.parsers import read_snippet
from tfguide.render.context import Lesson, SiteContext, create_lesson
from tfguide.render.numbering import is_numbering_current
from tfguide.render.read_log import WHOLE_SITE
from tfguide.util.errors import CourseError


def refresh_lessons(
    context: SiteContext,
    previous: CourseStatus,
    status: CourseStatus,
    drafts: Mapping[str, Draft],
    edited_pages: Collection[str],
) -> set[str]:
    """`context` shows `previous`. The result includes `WHOLE_SITE` if every page is outdated."""
    if WHOLE_SITE in edited_pages or status.get_paths() != previous.get_paths():
        return {WHOLE_SITE}
    lessons: dict[str, Lesson | None] = {}
    for name, snippet_status in status.snippets.items():
        if snippet_status is not previous.snippets[name]:
            if _get_site_outputs(snippet_status, context) != _get_site_outputs(
                previous.snippets[name], context
            ):
                return {WHOLE_SITE}
            lessons[name] = create_lesson(snippet_status, drafts.get(name))
    for name in filter(None, map(context.get_lesson_name, edited_pages)):
        if name not in status.snippets:  # it is published without being run
            try:
                lessons[name] = Lesson(
                    read_snippet(context.course, name, context.paths[name]), None
                )
            except CourseError:
                return {WHOLE_SITE}
    changed = {name for name, lesson in lessons.items() if _replace_lesson(context, name, lesson)}
    # A download contains the lessons that its own needs.
    changed |= {k for k, it in status.snippets.items() if not changed.isdisjoint(it.dependencies)}
    pages = {page for page, names in context.lessons_by_page.items() if names & changed}
    prefix = context.get_source_path("")
    sources = (context.paths[name] for name in changed)
    pages.update(path.removeprefix(prefix) for path in sources if path.startswith(prefix))
    return pages if is_numbering_current(context, {*pages, *edited_pages}) else {WHOLE_SITE}


def _replace_lesson(context: SiteContext, name: str, lesson: Lesson | None) -> bool:
    """Return whether it differs from the one that it replaces."""
    previous = context.lessons.pop(name, None)
    if lesson:
        context.lessons[name] = lesson
        context.notices += lesson.notices
    return (previous and vars(previous)) != (lesson and vars(lesson))


def _get_site_outputs(status: SnippetStatus, context: SiteContext) -> dict[str, str | None]:
    """Return the path of each output, with its digest if it is a file of the site."""
    outputs = status.entry.record.outputs if status.entry else {}
    return {
        path: it if context.course.docs.contains(path) else None for path, it in outputs.items()
    }
