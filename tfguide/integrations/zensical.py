"""Build with Zensical, which runs Markdown extensions but not MkDocs plugins.

It builds a temporary copy of the docs. That leaves the course unmodified, and bypasses Zensical's
cache, which is keyed by a page's text and would keep showing a result whose record has changed.
"""

import shutil
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache, partial
from pathlib import Path
from typing import Any

import yaml
from markdown import Markdown

from tfguide.build.builder import BuildResult
from tfguide.export.toolbars import insert_toolbars
from tfguide.integrations import publication
from tfguide.integrations.attachments import AttachmentOverlay
from tfguide.integrations.mkdocs.commands import load_config
from tfguide.integrations.mkdocs.plugin import create_page, postprocess_html
from tfguide.integrations.staging import StagingDirectory
from tfguide.project.course import Course
from tfguide.render import search, static
from tfguide.render.context import SiteContext, create_site_context
from tfguide.render.links import get_markdown_path
from tfguide.render.page import Page
from tfguide.render.syntax.extension import TfguideExtension, add_default_extensions
from tfguide.render.syntax.processors import TreeHook
from tfguide.util.errors import CourseError, create_error
from tfguide.util.terminal import print_notices

_extension: TfguideExtension


def makeExtension() -> TfguideExtension:
    """Zensical loads extensions by name, within this process."""
    return _extension


def build_site(course: Course, result: Future[BuildResult]) -> Path:
    global _extension
    try:
        import zensical
    except ImportError:
        raise create_error("Zensical is not installed: python -m pip install zensical") from None

    config = load_config(course)
    status = result.result().status
    context = create_site_context(status)
    publication.exclude_private_files(context)
    get_page = cache(partial(create_page, context=context, config=config, from_source=True))
    _extension = TfguideExtension(partial(_get_current_page, context, get_page))
    staging = StagingDirectory(course, Path(config.site_dir), Path(config.config_file_path))
    is_complete, overlay = False, AttachmentOverlay(status)
    try:
        if diagnostics := status.get_diagnostics() + context.diagnostics:
            raise CourseError(*diagnostics)
        overlay.add_to_include_paths(config)
        copied_paths = _copy_docs(
            context, overlay, get_page, _load_bibtex(config), staging.path.with_name("docs")
        )
        try:
            config_file = _write_config(config, context, staging.path)
            zensical.build(str(config_file), {"clean": True, "strict": True})
        except RuntimeError as error:
            if not context.diagnostics:
                raise create_error(f"Zensical failed: {error}") from None
        for file in staging.path.rglob("*.html"):
            html = insert_toolbars(file.read_text("utf-8"), _extension.outlines)
            file.write_text(postprocess_html(html, config), "utf-8")
        if context.diagnostics:
            raise CourseError(*dict.fromkeys(context.diagnostics))
        static.write_static_files(staging.path, context.files)
        destinations = {path: path for path in copied_paths}
        publication.remove_unreferenced_outputs(
            context, staging.path, destinations, config.site_url
        )
        search.extend_search_index(staging.path, _extension.search_metadata)
        is_complete = True
    finally:
        print_notices(context.notices)
        overlay.close()
        staging.close(publish=is_complete)
    return staging.site_directory


def _get_current_page(
    context: SiteContext, get_page: Callable[[str], Page], converter: Markdown
) -> Page:
    rendering_context: Any = converter.preprocessors["rendering_context"]
    sources = {get_markdown_path(path, context.converted): path for path in context.converted}
    page = get_page(sources.get(rendering_context.page.path, rendering_context.page.path))

    def rewrite_links(root: Any) -> None:
        for link in root.iter("a"):
            link.set("href", page.links.get_relative_url(page.path, link.get("href", "")))

    converter.treeprocessors.register(TreeHook(rewrite_links), "tfguide_links", 1)
    return page


def _load_bibtex(config: Any) -> Callable[[str], str]:
    """Return what mkdocs-bibtex does to a page's Markdown, if the course lists that plugin."""
    if not (plugin := config.plugins.get("bibtex")):
        return str
    plugin.on_config(config)
    return partial(plugin.on_page_markdown, page=None, config=config, files=None)


def _copy_docs(
    context: SiteContext,
    overlay: AttachmentOverlay,
    get_page: Callable[[str], Page],
    add_citations: Callable[[str], str],
    destination: Path,
) -> set[str]:
    """Write each page as Markdown, copy the other files, and return the copied paths."""
    course, copied = context.course, set()
    for path in set(course.docs.list_files(course.root)) - context.excluded:
        source = course.root / context.get_source_path(path)
        if path in overlay.paths:
            source = overlay.docs_directory / path
        target = destination / get_markdown_path(path, context.converted)
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.suffix == ".md":
            text = "" if path in context.notebooks else source.read_text("utf-8-sig", "replace")
            target.write_text(add_citations(get_page(path).prepare_markdown(text)), "utf-8")
        else:
            shutil.copy(source, target)
            copied.add(path)
    context.published = frozenset(map(context.get_source_path, copied))
    static.write_static_files(destination, {})  # so that Zensical finds the linked stylesheets
    return copied


def _write_config(config: Any, context: SiteContext, site_directory: Path) -> Path:
    """Extend the course's configuration with the settings that the MkDocs plugin would add."""
    theme: dict[str, Any] = {"font": False}
    if config.theme.custom_dir:
        shutil.copytree(config.theme.custom_dir, site_directory.with_name("overrides"))
        theme["custom_dir"] = "overrides"
    extensions = add_default_extensions(config.markdown_extensions, config.mdx_configs)
    extensions[__name__] = {}
    scripts = [
        script
        if isinstance(script, str)
        else {key: value for key, value in script.items() if value}
        for script in config.extra_javascript
    ]
    settings = {
        "INHERIT": config.config_file_path,
        "docs_dir": "docs",
        "site_dir": site_directory.name,
        "theme": theme,
        "markdown_extensions": [{name: options} for name, options in extensions.items()],
        "extra_css": [*static.STYLES, *config.extra_css],
        "extra_javascript": [*scripts, {"path": static.SCRIPT, "type": "module"}],
    }
    if config.nav:
        settings["nav"] = _convert_nav_paths(config.nav, context)
    file = site_directory.with_name("mkdocs.yml")
    file.write_text(yaml.dump(settings), "utf-8")
    return file


def _convert_nav_paths(nav: Any, context: SiteContext) -> Any:
    if isinstance(nav, list):
        return [_convert_nav_paths(entry, context) for entry in nav]
    if isinstance(nav, dict):
        return {title: _convert_nav_paths(entry, context) for title, entry in nav.items()}
    return get_markdown_path(nav, context.converted)
