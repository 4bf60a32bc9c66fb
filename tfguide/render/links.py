"""Compute site and page URLs, for the links that the site builder does not rewrite."""

import posixpath
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin

_LINK_ATTRIBUTE = re.compile(r"""(<[a-zA-Z][^<>]*?)\s(href|src)\s*+=\s*+(?:"([^"]*)"|'([^']*)')""")
_ABSOLUTE_URL = re.compile(r"[A-Za-z][\w+.-]*:|//")


class UrlResolver(NamedTuple):
    site_url: str | None = None
    repo_url: str | None = None
    branch: str = "gh-pages"
    """The repository branch that contains the built site."""
    directory_urls: bool = True
    converted: frozenset[str] = frozenset()
    """The pages whose sources are not .md files."""
    urls: Mapping[str, str] = {}
    from_source: bool = False
    """Whether the site builder also resolves links in raw HTML relative to the source file."""

    def get_absolute_url(self, page: str, target: str = "") -> str | None:
        """Return the absolute URL of the link `target` in `page`, or None without a `site_url`."""
        if _ABSOLUTE_URL.match(target):
            return target
        if not self.site_url:
            return None
        path, suffix = _resolve_target(page, target)
        return urljoin(f"{self.site_url.rstrip('/')}/", quote(self._get_url_path(path))) + suffix

    def get_relative_url(self, page: str, target: str) -> str:
        """Convert `target`, which is relative to the source file of `page`, to a URL for HTML."""
        if not target or target[0] in "#/" or _ABSOLUTE_URL.match(target):
            return target
        path, suffix = _resolve_target(page, target)
        if self.from_source:
            return self.get_file_url(page, get_markdown_path(path, self.converted)) + suffix
        url_path = self._get_url_path(path)
        trailing_slash = "/" if url_path.endswith("/") or not url_path else ""
        return self.get_file_url(page, url_path) + trailing_slash + suffix

    def get_file_url(self, page: str, path: str) -> str:
        """Return the relative URL from `page` to `path` in the built site."""
        page_directory = posixpath.dirname(page if self.from_source else self._get_url_path(page))
        return quote(posixpath.relpath(f"/{path}", f"/{page_directory}"))

    def _get_url_path(self, path: str) -> str:
        if path in self.urls:
            return unquote(self.urls[path]).removeprefix("./")
        stem, extension = posixpath.splitext(get_markdown_path(path, self.converted))
        if extension != ".md":
            return path
        directory, name = posixpath.split(stem)
        if name in ("index", "README"):
            return posixpath.join(directory, "" if self.directory_urls else "index.html")
        return stem + ("/" if self.directory_urls else ".html")


def get_markdown_path(path: str, converted: frozenset[str]) -> str:
    """Return the path of the Markdown file that would have the same URL as `path`."""
    return f"{posixpath.splitext(path)[0]}.md" if path in converted else path


def rewrite_links(markup: str, rewrite: Callable[[str], str | None]) -> str:
    """Apply `rewrite` to each `href` and `src`. A result of None removes the attribute."""

    def replace_link(link: re.Match[str]) -> str:
        target = link[3] or link[4] or ""
        if (new_target := rewrite(target)) == target:
            return link[0]
        return link[1] if new_target is None else f'{link[1]} {link[2]}="{new_target}"'

    return _LINK_ATTRIBUTE.sub(replace_link, markup)


def _resolve_target(page: str, target: str) -> tuple[str, str]:
    """Return the path of `target` in the docs directory, and its query and fragment."""
    path, suffix = re.split(r"(?=[?#])|$", target, maxsplit=1)
    if not path:
        return page, suffix
    joined = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(path)))
    return f"{joined}/" if path.endswith("/") else joined, suffix
