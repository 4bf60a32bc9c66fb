"""Parse a course's pages as a build does, without rendering them."""

import logging
from collections.abc import Container
from contextlib import chdir

from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig

from tfguide.integrations.mkdocs.commands import load_config, report_mkdocs_messages
from tfguide.integrations.mkdocs.plugin import create_page
from tfguide.project.docs import find_config
from tfguide.project.documents import PAGE_SUFFIXES
from tfguide.render.context import SiteContext
from tfguide.render.page import Page
from tfguide.render.syntax.extension import add_default_extensions
from tfguide.render.syntax.sentences import Sentence, find_sentences_with_values

# An included file may be an output not yet written.
_OVERRIDES = {"pymdownx.snippets": {"check_paths": False}, "toc": {"permalink": False}}


def load_page(path: str, context: SiteContext, config: MkDocsConfig) -> tuple[Markdown, Page, str]:
    """Return a new converter, the page and its text. Includes are relative to the course root."""
    extensions = add_default_extensions(config.markdown_extensions, config.mdx_configs)
    options = {name: {**it, **_OVERRIDES.get(name, {})} for name, it in extensions.items()}
    converter = Markdown(extensions=list(options), extension_configs=options)
    return converter, create_page(path, context, config), context.read_page(path)


def search_sentences(context: SiteContext, names: Container[str]) -> list[Sentence]:
    """Return the sentences that have an inline value from a lesson in `names`."""
    course, sentences = context.course, list[Sentence]()
    if not find_config(course.root):
        return []
    with chdir(course.root), report_mkdocs_messages(logging.WARNING):
        config = load_config(course)
        for path in course.docs.list_files(course.root):
            is_page = path.endswith(PAGE_SUFFIXES) and path not in context.excluded
            if is_page or path in context.notebooks:
                sentences += find_sentences_with_values(*load_page(path, context, config), names)
    return sentences
