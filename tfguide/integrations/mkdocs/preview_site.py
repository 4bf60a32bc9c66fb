"""Keep the last MkDocs build of a preview, and convert again only the pages that are outdated."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from tfguide.build.status import CourseStatus
from tfguide.integrations.mkdocs.built_site import BuiltSite
from tfguide.integrations.mkdocs.server import attach_preview, is_livereload_enabled
from tfguide.integrations.preview import Preview
from tfguide.integrations.preview.banners import Banners, add_banners, render_placeholder
from tfguide.integrations.preview.invalidation import refresh_lessons
from tfguide.render.context import SiteContext, create_site_context
from tfguide.render.read_log import WHOLE_SITE, ReadLog, log_reads
from tfguide.render.search import SearchMetadata
from tfguide.util.errors import Diagnostic
from tfguide.util.terminal import print_notices

log = logging.getLogger("mkdocs.plugins.tfguide")

_NAME = "tfguide-preview"
# Any other plugin or hook may combine pages, as a list of tags does.
_PAGE_LOCAL_PLUGINS = {"tfguide", _NAME, "material/search", "mkdocs-jupyter"}


class PreviewSite(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    """`TfguidePlugin` adds it to the plugins of each build."""

    def __init__(self) -> None:
        self._preview = Preview(log.info, is_livereload_enabled())
        self._exit_stack = ExitStack()
        self._site: BuiltSite | None = None
        self._context: SiteContext
        self._errors_by_reader: dict[str, list[Diagnostic]] = {}
        self._printed_notices: set[Diagnostic] = set()

    @property
    def status(self) -> CourseStatus:
        return self._preview.status

    def start_build(self, config: MkDocsConfig, search_metadata: SearchMetadata) -> SiteContext:
        self._exit_stack.close()
        self._is_nested = _NAME in config.plugins  # as for each language of a translated site
        if not self._is_nested:
            config.plugins[_NAME] = self
        self._site, self._reads, self._search_metadata = None, ReadLog(), search_metadata
        with log_reads(self._reads):
            self._preview.load_settings(Path(config.config_file_path))
        self._preview.scan_all_lessons()
        course = self.status.course
        self._reads.ignore_directories(config.site_dir, str(course.cache))
        for directory in ("", course.docs.directory, course.snippets, course.exercises):
            self._reads.add_file(str(course.root / directory / ".gitignore"))  # which git reads
        self._exit_stack.enter_context(self._start_rendering(config))
        self._rendered_status = self.status
        context = create_site_context(self.status, self._preview.get_drafts())
        if self._is_nested:  # the banners are for the earlier languages too
            context.lessons_by_page |= self._context.lessons_by_page
        else:
            self._errors_by_reader = {}
        self._context = context
        self._provisional_readers = set() if self._preview.is_run_complete else {WHOLE_SITE}
        return context

    def close(self) -> None:
        self._exit_stack.close()
        self._preview.close()

    @event_priority(-300)
    def on_nav(self, nav: Navigation, /, **_: Any) -> None:
        self._nav = nav

    @event_priority(300)
    def on_pre_page(self, page: Page, /, **_: Any) -> None:
        self._switch_reader(page.file.src_uri)
        self._context.lessons_by_page.pop(page.file.src_uri, None)
        if page.file.abs_src_path:
            self._reads.assign_source(page.file.abs_src_path, page.file.src_uri)

    @event_priority(-300)
    def on_page_content(self, html: str, /, **_: Any) -> None:
        self._switch_reader(WHOLE_SITE)

    @event_priority(-300)
    def on_env(self, env: Environment, /, *, files: Files, **_: Any) -> None:
        self._env, self._files = env, files
        self._publish_banners()

    @event_priority(-300)  # once the search plugin has indexed the content
    def on_page_context(self, variables: Any, /, *, page: Page, **_: Any) -> None:
        render_banner = render_placeholder if self._preview.is_live else self._banners.render
        page.content = render_banner(page.file.src_uri) + (page.content or "")

    @event_priority(-300)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._exit_stack.close()
        self._print_notices(is_complete=self._preview.is_run_complete)
        if not self._is_nested:
            parts = (config, self._files, self._nav, self._env)
            self._site = BuiltSite(*parts, self._context, self._search_metadata)

    def on_build_error(self, *, error: Exception) -> None:
        self._exit_stack.close()
        self._site = None

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, **_: Any) -> None:
        server.unwatch(config.docs_dir)  # it polls slowly, and reacts to snippets' outputs
        server.set_app(add_banners(server.serve_request, lambda: self._banners))
        attach_preview(server, config.config_file_path, self._preview, self._update_pages)

    def _update_pages(self) -> bool:
        """Return False if the whole site must be built instead."""
        site, self._site = self._site, None
        if not site or WHOLE_SITE in self._errors_by_reader:
            return False
        if not set(site.config.plugins) <= _PAGE_LOCAL_PLUGINS:
            self._provisional_readers.add(WHOLE_SITE)
        paths = self._reads.pop_outdated_readers() | self._errors_by_reader.keys()
        if self._preview.is_run_complete:
            paths, self._provisional_readers = paths | self._provisional_readers, set()
        with self._start_rendering(site.config):
            drafts = self._preview.get_drafts()
            paths |= refresh_lessons(
                self._context, self._rendered_status, self.status, drafts, paths
            )
            self._rendered_status, self._errors_by_reader = self.status, {}
            if WHOLE_SITE in paths or not site.update_pages(paths):
                return False
        if not self._preview.is_run_complete:
            self._provisional_readers |= paths
        self._site = site
        self._publish_banners()
        self._print_notices(is_complete=False)
        return True

    @contextmanager
    def _start_rendering(self, config: MkDocsConfig) -> Iterator[None]:
        with ExitStack() as stack:
            stack.enter_context(self._preview.builder.scanner.tree_lock)
            stack.enter_context(log_reads(self._reads))
            if not self._preview.is_run_complete:
                stack.enter_context(_ignore_missing_files(config))
            yield

    def _switch_reader(self, reader: str) -> None:
        """Attribute the errors so far to the previous reader."""
        if errors := self._context.diagnostics:
            self._errors_by_reader.setdefault(self._reads.reader, []).extend(errors)
            errors.clear()
        self._reads.reader = reader

    def _publish_banners(self) -> None:
        self._switch_reader(WHOLE_SITE)
        page_errors = (it for errors in self._errors_by_reader.values() for it in errors)
        errors = list(dict.fromkeys([*self._preview.list_diagnostics(), *page_errors]))
        for error in errors:
            log.error(error)
        self._banners = Banners(self._preview, self._context, errors)

    def _print_notices(self, is_complete: bool) -> None:
        """A notice is printed again only after a complete build without it."""
        notices = self._context.notices
        print_notices(it for it in notices if it not in self._printed_notices)
        self._printed_notices = {*notices, *(() if is_complete else self._printed_notices)}
        notices.clear()


@contextmanager
def _ignore_missing_files(config: MkDocsConfig) -> Iterator[None]:
    """Suppress warnings while snippets run: a link's target may not be written yet. The pages are
    converted again after the last run, which reports the warnings that remain."""

    def should_log(record: logging.LogRecord) -> bool:
        return record.levelno != logging.WARNING and record.name != "mkdocs.structure.pages"

    handlers = list(logging.getLogger("mkdocs").handlers)
    options = config.mdx_configs.setdefault("pymdownx.snippets", {})
    checks_paths, options["check_paths"] = options.get("check_paths", False), False
    for handler in handlers:
        handler.addFilter(should_log)
    try:
        yield
    finally:
        options["check_paths"] = checks_paths
        for handler in handlers:
            handler.removeFilter(should_log)
