"""Build the site for `learn`, from whatever records are fresh."""

from dataclasses import replace
from pathlib import Path
from shutil import copyfile, copytree
from urllib.parse import unquote

from tfguide.assets import ASSETS, plotly_js
from tfguide.build.scanner import Scanner
from tfguide.build.status import CourseStatus
from tfguide.integrations.mkdocs.commands import build_interactive_site
from tfguide.model.draft import Draft
from tfguide.model.record import Record
from tfguide.render.context import SiteContext, create_site_context
from tfguide.render.static import STATIC_DIRECTORY
from tfguide.render.syntax.evaluation import Evaluator


class Site:
    """A lesson without a fresh record is shown with no outputs or values."""

    def __init__(self, scanner: Scanner, directory: Path) -> None:
        self.directory, self.status = directory, _scan_course(scanner)
        self._evaluators: list[Evaluator] = []
        drafts = {
            name: Draft(Record(lesson.path)).rebase_onto(lesson.snippet)
            for name, lesson in self.status.snippets.items()
            if lesson.snippet and not lesson.entry
        }
        self.context: SiteContext = create_site_context(self.status, drafts)
        self.context.on_evaluated = self._mark_page
        build_interactive_site(self.status, self.context, directory)
        copytree(ASSETS / "learn", directory / STATIC_DIRECTORY / "learn", copy_function=copyfile)
        copyfile(plotly_js(), directory / STATIC_DIRECTORY / plotly_js().name)
        urls = self.context.urls
        self.pages = {normalize_url(urls.get(it.page.path, "?")): it for it in self._evaluators}

    def _mark_page(self, evaluator: Evaluator) -> None:
        """Wrap each value, each formula with one, and each list of claims, for updates to find."""
        self._evaluators.append(evaluator)
        for placeholder in evaluator.placeholders.all:
            block = evaluator.shown_blocks.get(placeholder.start)
            is_live = (
                block.kind == "claims" if block else placeholder.start in evaluator.value_starts
            )
            if is_live and placeholder.container == "prose":
                tag = "div" if placeholder.html.startswith(("<div", "<details")) else "span"
                placeholder.html = (
                    f'<{tag} data-live="{placeholder.start}">{placeholder.html}</{tag}>'
                )


def normalize_url(url: str) -> str:
    return unquote(url).removeprefix("./").removesuffix("index.html")


def _scan_course(scanner: Scanner) -> CourseStatus:
    """Give each lesson its fresh record, its fresh private record, or none."""
    status = scanner.scan_course()
    private = scanner.scan_course([name for name, it in status.snippets.items() if it.needs_run])
    lessons = {
        name: private.snippets[name] if lesson.needs_run else lesson
        for name, lesson in status.snippets.items()
    }
    stale = {name: replace(it, entry=None) for name, it in lessons.items() if it.stale_reasons}
    return replace(status, snippets=lessons | stale)
