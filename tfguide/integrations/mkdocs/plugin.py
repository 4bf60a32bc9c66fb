"""The MkDocs plugin."""

import logging
from concurrent.futures import Future
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from mkdocs.config.base import Config
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page as MkDocsPage

from tfguide.build.builder import Builder, BuildResult
from tfguide.build.plan import BuildRequest
from tfguide.build.status import CourseStatus
from tfguide.export.toolbars import get_download_stem, insert_toolbars
from tfguide.integrations import publication
from tfguide.integrations.attachments import AttachmentOverlay
from tfguide.integrations.mkdocs.templates import wrap_environment_factory
from tfguide.integrations.staging import StagingDirectory
from tfguide.project.course import Course
from tfguide.render import search, static
from tfguide.render.context import SiteContext, create_site_context
from tfguide.render.disk_cache import open_disk_cache
from tfguide.render.links import UrlResolver
from tfguide.render.page import Page
from tfguide.render.syntax.extension import DEFAULT_EXTENSIONS, TfguideExtension
from tfguide.util.errors import CourseError, diagnose_encoding
from tfguide.util.terminal import print_notices

if TYPE_CHECKING:
    from tfguide.integrations.mkdocs.preview_site import PreviewSite

log = logging.getLogger("mkdocs.plugins.tfguide")


class PluginConfig(Config):  # type: ignore[no-untyped-call]
    """Empty, because a course is configured in its pyproject.toml."""


class ConvertedFile(File):
    """A page whose source MkDocs does not recognize as Markdown."""

    def is_documentation_page(self) -> bool:
        return True


class NotebookFile(ConvertedFile):
    """`Page` supplies its Markdown."""

    content_string = ""


class TfguidePlugin(BasePlugin[PluginConfig]):  # type: ignore[no-untyped-call]
    pending_build: tuple[Course, Future[BuildResult]] | None = None
    """Set by `tfguide build`, which starts the snippets before it imports MkDocs."""
    prepared_context: SiteContext | None = None
    """Set by `tfguide learn`."""

    def __init__(self) -> None:
        self._preview: PreviewSite | None = None
        self._exit_stack = ExitStack()
        self._staging: StagingDirectory | None = None
        self._awaits_shutdown = self._is_site_complete = False
        self._destinations: dict[str, str] = {}
        """The site-relative path of each file that MkDocs copies."""

    def on_startup(self, *, command: str, dirty: bool) -> None:
        if dirty:
            raise PluginError("tfguide cannot build with --dirty: pages would keep stale results")
        if command == "serve":
            from tfguide.integrations.mkdocs.preview_site import PreviewSite

            self._preview = PreviewSite()
        self._awaits_shutdown = True

    @event_priority(50)  # so that other plugins also get the run's outputs and the template cache
    def _configure_build(self, config: MkDocsConfig) -> None:
        self._exit_stack.close()
        self._extension = TfguideExtension(lambda md: self._page)
        try:
            if self._preview:
                self._context = self._preview.start_build(config, self._extension.search_metadata)
                self._apply_status(self._preview.status, config)
            else:
                self._context = self._start_build(config)
        except CourseError as error:
            raise PluginError(str(error)) from None
        publication.exclude_private_files(self._context)

        for name, options in DEFAULT_EXTENSIONS.items():
            if name not in config.markdown_extensions:
                config.markdown_extensions.append(name)
                config.mdx_configs[name] = dict(options)
        config.markdown_extensions.append(self._extension)  # type: ignore[arg-type]
        if jupyter_plugin := config.plugins.get("mkdocs-jupyter"):
            # tfguide replaces that plugin, and `Docs` has already read its options.
            _remove_event_handlers(jupyter_plugin, config)
        config.theme["font"] = False  # otherwise the theme loads fonts from Google
        config.extra_css[:0] = static.STYLES
        if self._preview:
            config.extra_css.append(static.DRAFT_STYLE)
        script = ExtraScriptValue(static.SCRIPT)
        script.type = "module"
        config.extra_javascript.append(script)
        search_plugin = config.plugins.get("material/search")
        has_default_separator = search_plugin and not search_plugin.config["separator"]
        self._default_search = search_plugin if has_default_separator else None

    @event_priority(-50)  # once the search plugin has chosen a separator for the site's language
    def _extend_search_separator(self, config: MkDocsConfig) -> None:
        if index := getattr(self._default_search, "search_index", None):
            index.config["separator"] += f"|{search.IDENTIFIER_SEPARATOR}"

    on_config = CombinedEvent(_configure_build, _extend_search_separator)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        source_directory = str(self._overlay.docs_directory)
        for path in self._overlay.paths:
            if file := files.get_file_from_path(path):
                files.remove(file)
            files.append(File(path, source_directory, config.site_dir, config.use_directory_urls))
        context = self._context
        for path in sorted(context.converted | context.excluded):
            if file := files.get_file_from_path(path):
                files.remove(file)
                if path not in context.excluded:
                    file_class = NotebookFile if path in context.notebooks else ConvertedFile
                    paths = (file.src_uri, file.src_dir, file.dest_dir, file.use_directory_urls)
                    files.append(file_class(*paths, inclusion=file.inclusion))

    @event_priority(-200)
    def on_nav(self, nav: Any, /, *, files: Files, **_: Any) -> None:
        """Runs last, after every other plugin has added, moved or removed its files."""
        context, self._destinations = self._context, {}
        for file in files:
            context.urls[file.src_uri] = file.url
            if file.inclusion is InclusionLevel.DRAFT and not self._preview:
                context.excluded.add(file.src_uri)  # so that its figures get no numbers
            if file.is_documentation_page() or file.inclusion.value <= InclusionLevel.DRAFT.value:
                continue
            self._destinations[file.src_uri] = file.dest_uri
            source = Path(file.abs_src_path or "")
            if diagnostic := publication.diagnose_copied_source(context, file.src_uri, source):
                context.diagnostics.append(diagnostic)
                file.inclusion = InclusionLevel.EXCLUDED
        context.published = frozenset(map(context.get_source_path, self._destinations))

    def on_pre_page(self, page: MkDocsPage, /, **_: Any) -> None:
        try:
            page.file.content_string  # noqa: B018
        except UnicodeDecodeError as error:
            source_path = self._context.get_source_path(page.file.src_uri)
            self._context.diagnostics.append(diagnose_encoding(source_path, error))
            page.file.content_string = error.object.decode("utf-8", "replace")

    @event_priority(50)  # before mkdocs-macros, whatever the order of `plugins`
    def on_page_markdown(
        self, markdown: str, /, *, page: MkDocsPage, config: MkDocsConfig, **_: Any
    ) -> str:
        self._page = create_page(page.file.src_uri, self._context, config)
        page.markdown = self._page.prepare_markdown(markdown)  # MkDocs may read the title from it
        return page.markdown

    def on_page_content(self, html: str, /, *, page: MkDocsPage, **_: Any) -> str:
        """Themes made for mkdocs-jupyter link to `nb_url`."""
        source, html = self._page, insert_toolbars(html, self._extension.outlines)
        download = source.lesson and f"{get_download_stem(source, source.lesson)}.ipynb"
        if source.is_notebook and download and download in self._context.files:
            vars(page)["nb_url"] = source.links.get_file_url(source.path, download)
        return html

    def on_env(self, env: Any, /, **_: Any) -> None:
        if self._context.diagnostics and not self._preview:  # which shows them on every page
            raise PluginError(str(CourseError(*dict.fromkeys(self._context.diagnostics))))

    def on_post_page(self, output: str, /, *, config: MkDocsConfig, **_: Any) -> str:
        return postprocess_html(output, config)

    def on_post_template(self, output_content: str, /, *, config: MkDocsConfig, **_: Any) -> str:
        return postprocess_html(output_content, config)

    def _add_static_files(self, *, config: MkDocsConfig) -> None:
        static.write_static_files(Path(config.site_dir), self._context.files, bool(self._preview))
        if not self._preview:  # which goes on to convert single pages
            self._exit_stack.close()

    @event_priority(-200)  # once every other plugin has written its files
    def _finalize_site(self, *, config: MkDocsConfig) -> None:
        site, context = Path(config.site_dir), self._context
        publication.remove_unreferenced_outputs(context, site, self._destinations, config.site_url)
        search.extend_search_index(site, self._extension.search_metadata)
        if not self._preview:
            print_notices(context.notices)
        self._is_site_complete = True
        if not self._awaits_shutdown:  # a strict build can still fail, but no later event follows
            self._close_staging()

    on_post_build = CombinedEvent(_add_static_files, _finalize_site)

    def on_build_error(self, *, error: Exception) -> None:
        self._is_site_complete = False
        self._exit_stack.close()
        self._close_staging()

    def on_shutdown(self) -> None:
        self._exit_stack.close()
        self._close_staging()
        if self._preview:
            self._preview.close()

    def _start_build(self, config: MkDocsConfig) -> SiteContext:
        file = Path(config.config_file_path)
        course, result = self.pending_build or (Course.find(file.parent, config=file), None)
        if not self._staging:  # MkDocs would empty the site before building
            self._staging = StagingDirectory(course, Path(config.site_dir), file)
            self._config = config
            config.site_dir = str(self._staging.path)
        if not result:
            builder = self._exit_stack.enter_context(Builder(course, log.info))
            result = builder.submit(BuildRequest(keeps_lock=True))
        status = result.result().status  # a page may include what a run writes
        self._apply_status(status, config)
        context = self.prepared_context or create_site_context(status)
        context.diagnostics[:0] = status.get_diagnostics()
        return context

    def _apply_status(self, status: CourseStatus, config: MkDocsConfig) -> None:
        cache, theme = status.course.cache, cast(Any, config.theme)
        self._exit_stack.enter_context(open_disk_cache(cache, status.libraries.versions))
        theme.get_env = wrap_environment_factory(theme.get_env, theme.dirs, cache)
        self._overlay = self._exit_stack.enter_context(closing(AttachmentOverlay(status)))
        self._overlay.add_to_include_paths(config)

    def _close_staging(self) -> None:
        if self._staging:
            self._config.site_dir = str(self._staging.site_directory)
            self._staging.close(publish=self._is_site_complete)
        self._staging, self._is_site_complete = None, False


def create_page(
    path: str, context: SiteContext, config: MkDocsConfig, from_source: bool = False
) -> Page:
    site = (config.site_url, config.repo_url, config.remote_branch, config.use_directory_urls)
    page = Page(path, context, UrlResolver(*site, context.converted, context.urls, from_source))
    page.has_macros = "macros" in config.plugins
    page.has_bibtex = "bibtex" in config.plugins
    if "pymdownx.arithmatex" in config.markdown_extensions:
        # mkdocs-jupyter renders a notebook's maths itself, so a course may have no maths script.
        scripts = set(map(str, config.extra_javascript)) - {static.SCRIPT}
        page.uses_arithmatex = bool(scripts) or not page.is_notebook
    return page


def postprocess_html(html: str, config: MkDocsConfig) -> str:
    """Offline sites get no search relay: a worker loaded from a file cannot start another."""
    offline = config.plugins.get("material/offline")
    is_offline = offline and offline.config["enabled"]
    return static.postprocess_page(html if is_offline else search.add_search_relay(html))


def _remove_event_handlers(plugin: object, config: MkDocsConfig) -> None:
    """`plugin` stays in `config.plugins`, but receives no further events."""
    events = config.plugins.events
    for name, methods in events.items():
        events[name] = [it for it in methods if getattr(it, "__self__", None) is not plugin]
