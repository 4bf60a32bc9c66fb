"""Convert and render single pages of a finished MkDocs build again, as that build did."""

import logging
from collections.abc import Collection
from itertools import groupby
from pathlib import Path
from typing import Any

import orjson
from jinja2 import Environment
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from tfguide.integrations import publication
from tfguide.render import search, static
from tfguide.render.context import SiteContext
from tfguide.util.errors import summarize_list
from tfguide.util.files import write_atomically

log = logging.getLogger("mkdocs.plugins.tfguide")


class BuiltSite:
    def __init__(
        self,
        config: MkDocsConfig,
        files: Files,
        nav: Navigation,
        env: Environment,
        context: SiteContext,
        search_metadata: search.SearchMetadata,
    ) -> None:
        self.config, self._files, self._nav, self._env = config, files, nav, env
        self._context, self._search_metadata = context, search_metadata
        self._directory = Path(config.site_dir)
        self._page_files = files.documentation_pages(inclusion=InclusionLevel.is_in_serve)
        self._pages = {file.src_uri: file.page for file in self._page_files if file.page}
        private_outputs = publication.list_private_outputs(context)
        self._private_names = set[str]().union(*map(_list_stems, private_outputs))
        self._search_plugin: Any = config.plugins.get("material/search")
        self._search_entries: dict[str, list[Any]] = {}
        self._search_config = self._load_search_index()
        context.files.clear()

    def update_pages(self, paths: Collection[str]) -> bool:
        """Return False if that outdates other pages, which leaves this object unusable."""
        pages = [page for path, page in self._pages.items() if path in paths]
        if any(
            it.file.inclusion is InclusionLevel.DRAFT or not it.file.abs_src_path for it in pages
        ):
            return False  # MkDocs marks it as a draft, or a plugin has replaced its source
        try:
            for page in pages:
                previous_state = self._get_shared_state(page)
                self._convert_page(page)
                if self._get_shared_state(page) != previous_state:
                    return False
            self._render_pages(pages)
        except Exception:  # the whole build reports it, unless it is due to a plugin's teardown
            log.debug("Cannot update single pages", exc_info=True)
            return False
        for page in self._pages.values():
            level = self.config.validation.links.anchors
            page.validate_anchor_links(files=self._files, log_level=level)
        if pages:
            log.info(f"Updated {summarize_list([page.file.src_uri for page in pages])}")
        return True

    def _get_shared_state(self, page: Page) -> object:
        """Other pages show its title and metadata, and its links decide what is published."""
        content = page.content if self._private_names and page.content else ""
        urls = publication.list_references(content, page.file.dest_uri, self.config.site_url)
        private_urls = {url for url in urls if not self._private_names.isdisjoint(_list_stems(url))}
        return page.title, page.meta, private_urls

    def _convert_page(self, page: Page) -> None:
        plugins, config, files = self.config.plugins, self.config, self._files
        plugins.on_pre_page(page, config=config, files=files)
        page.read_source(config)
        arguments: dict[str, Any] = {"page": page, "config": config, "files": files}
        page.markdown = plugins.on_page_markdown(page.markdown or "", **arguments)
        page.render(config, files)
        page.content = plugins.on_page_content(page.content or "", **arguments)

    def _render_pages(self, pages: list[Page]) -> None:
        static.write_generated_files(self._directory, self._context.files)
        self._context.files.clear()
        if self._search_config:
            self._search_plugin.on_config(self.config)  # it starts an empty index
        for page in pages:
            html = self._render_page(page).encode(errors="xmlcharrefreplace")
            write_atomically(Path(page.file.abs_dest_path), html)
            self._search_entries[page.url] = []
        if self._search_config:
            self._search_plugin.on_post_build(config=self.config)
            search.extend_search_index(self._directory, self._search_metadata)
            self._load_search_index()
            entries = [entry for group in self._search_entries.values() for entry in group]
            index = orjson.dumps({"config": self._search_config, "docs": entries})
            write_atomically(self._directory / search.MATERIAL_INDEX_FILE, index)

    def _render_page(self, page: Page) -> str:
        plugins, config, nav = self.config.plugins, self.config, self._nav
        page.active = True
        template = self._env.get_template(page.meta.get("template", "main.html"))
        variables = get_context(nav, self._page_files, config, page)
        variables = plugins.on_page_context(variables, page=page, config=config, nav=nav)
        html = plugins.on_post_page(template.render(variables), page=page, config=config)
        page.active = False
        return html

    def _load_search_index(self) -> Any:
        """Replace the entries of the pages in the index file, and return its configuration."""
        if not (self._search_plugin and self._search_plugin.config.enabled):
            return None
        index = orjson.loads((self._directory / search.MATERIAL_INDEX_FILE).read_bytes())
        for url, entries in groupby(index["docs"], lambda it: it["location"].partition("#")[0]):
            self._search_entries[url] = list(entries)
        return index["config"]


def _list_stems(path: str) -> list[str]:
    """A page's URL lacks the suffix of its source."""
    return [name.partition(".")[0] for name in path.split("/")]
