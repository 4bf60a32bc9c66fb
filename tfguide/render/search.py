"""Adapt the theme's search to a course: identifiers, typos, lesson ranking and glossary terms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from tfguide.render.page import Page
from tfguide.render.static import STATIC_DIRECTORY

# A JavaScript pattern for the separators between identifiers. 0.5 and reduce_mean are not split.
IDENTIFIER_SEPARATOR = r"""&\w+;|[,:;!?=@/|()\[\]{}"`“”—]+|\.(?!\d)|\B'|'\B"""
LESSON_BOOST = 4

MATERIAL_INDEX_FILE = "search/search_index.json"
_ENTRIES_KEY_BY_INDEX_FILE = {MATERIAL_INDEX_FILE: "docs", "search.json": "items"}  # or Zensical's
_CONFIG = '<script id="__config"'
_WORKER = re.compile(
    r'"search": ?"(?P<site>[^"]*)assets/(?P<script>javascripts/workers/search\.[\w.]+)"'
)


class Term(NamedTuple):
    """A glossary entry. `name` and `definition` are HTML."""

    anchor: str
    name: str
    definition: str
    lesson_url: str | None
    """The URL that `name` links to. search-ranking.js boosts that section along with the term."""


@dataclass
class SearchMetadata:
    """Data for the search index that is collected during page conversion, keyed by page URL."""

    is_lesson: dict[str, bool] = field(default_factory=dict)
    terms: dict[str, list[Term]] = field(default_factory=dict)


def get_page_url(page: Page, link: str = "") -> str:
    """Return the URL of `page`, or of `link` in it, in the search index's format."""
    return (page.links._replace(site_url="/").get_absolute_url(page.path, link) or "").removeprefix(
        "/"
    )


def add_search_relay(html: str) -> str:
    """Make the page start search-relay.js instead of the theme's worker."""
    before, tag, config = html.rpartition(_CONFIG)
    if not (tag and (worker := _WORKER.search(config))):
        return html
    ours = f"{worker['site']}{STATIC_DIRECTORY}"
    relay = f'"search": "{ours}/search-relay.js?{worker["script"]}"'
    return before + tag + config.replace(worker[0], relay, 1)


def extend_search_index(site_directory: Path, search_metadata: SearchMetadata) -> None:
    for name, key in _ENTRIES_KEY_BY_INDEX_FILE.items():
        if (file := site_directory / name).is_file():
            index = orjson.loads(file.read_bytes())
            index[key] = list(_extend_entries(index[key], search_metadata))
            file.write_bytes(content := orjson.dumps(index))
            if (script := file.with_suffix(".js")).is_file():  # the `offline` plugin's copy
                script.write_bytes(b"var __index = " + content)


def _extend_entries(entries: list[Any], search_metadata: SearchMetadata) -> Iterator[Any]:
    for entry in entries:
        location = entry["location"]
        if search_metadata.is_lesson.get(location.partition("#")[0]):
            entry.setdefault("boost", LESSON_BOOST)
        yield entry
        for term in search_metadata.terms.get(location, ()):
            term_fields = {
                "location": f"{location}#{term.anchor}",
                "title": term.name,
                "text": f"<p>{term.definition}</p>",
                "taughtAt": term.lesson_url,
            }
            yield {"boost": LESSON_BOOST} | entry | term_fields
