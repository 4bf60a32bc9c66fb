"""Exclude private sources and unreferenced outputs in the docs directory from the site.

A site builder copies every file that is not a page. Paths are relative to the docs directory.
"""

import html
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from tfguide.project.course import PRIVATE_REASON
from tfguide.project.documents import LESSON_SUFFIXES, classify_file
from tfguide.project.parsers.script import get_public_source
from tfguide.render.context import SiteContext
from tfguide.render.links import UrlResolver
from tfguide.render.page import Page
from tfguide.util.errors import Diagnostic, SourceLocation, summarize_list
from tfguide.util.files import DIRECTORY, list_ancestors

_SOURCE_NAME = re.compile(r"(?i)\.(?:(?:quarto_)?ipynb|[qr]?md|py)(?:~|\.bak|\.orig)?$")
_TAG = re.compile(r"<[a-zA-Z][^<>]*+>")
_URL_ATTRIBUTE = re.compile(
    r"""\s(href|src|srcset|poster|data(?:-[\w-]++)?|content)=("[^"]*+"|'[^']*+'|[^\s>]++)"""
)
_STYLE = re.compile(r"<style\b[^<>]*+>([^<]*+)")
_CSS_URL = re.compile(r"""(?:url\(|@import )\s*+(?:["']|&quot;)?([^"'()&\n]++)""")
_MARKDOWN_LINK = re.compile(r"""(?:]\(|]: *+|href=["'])(?:<([^<>\n]++)|([^\s()"']++))""")


def exclude_private_files(context: SiteContext) -> None:
    """Add to `context.excluded`. Call this before any page is converted."""
    course = context.course
    for path in course.docs.list_files(course.root):
        if path.endswith(".pyc"):
            context.excluded.add(path)
        elif course.is_private(source := context.get_source_path(path)):  # via a symlink
            context.excluded.add(path)
            message = f"not published, as {PRIVATE_REASON}"
            context.notices.append(Diagnostic(SourceLocation(source), message))
        elif _SOURCE_NAME.search(path) and (reason := _explain_private_source(context, path)):
            _exclude_file(context, path, reason)
    # A page that is converted would also reach the navigation and the search index.
    outputs = list_private_outputs(context)
    if pages := {path for path in outputs if path.endswith(".md") or path in context.converted}:
        for path in sorted(pages - {*course.docs.nav, *_list_markdown_links(context, pages)}):
            _exclude_file(context, path, "a lesson wrote it, and nothing refers to it")


def diagnose_copied_source(context: SiteContext, path: str, file: Path) -> Diagnostic | None:
    """Return an error if `file`, which the builder is about to copy to `path`, is a lesson."""
    jupyter = context.course.docs.jupyter
    if not path.endswith(LESSON_SUFFIXES) or (jupyter and jupyter.is_ignored(file)):
        return None
    if path not in context.converted and file.suffix == ".py" and classify_file(file) == "plain":
        return None
    message = (
        "another plugin would publish this source as it is, with any hidden cells. Beside such a "
        "plugin, write it as a .md page with {python} fences in the main docs directory"
    )
    return Diagnostic(SourceLocation(context.get_source_path(path)), message)


def remove_unreferenced_outputs(
    context: SiteContext,
    site_directory: Path,
    destinations: Mapping[str, str],
    site_url: str | None,
) -> None:
    """Delete the lesson outputs in `site_directory` that no published file references.
    `destinations` maps each copied file to its site-relative path."""
    outputs = list_private_outputs(context)
    unreferenced = {
        destination: path
        for path, destination in destinations.items()
        if outputs and not outputs.isdisjoint((path, *list_ancestors(path)))  # via a symlink
    }
    if not unreferenced:
        return
    files = [*site_directory.rglob("*.html"), *site_directory.rglob("*.css")]
    referrers = [file.relative_to(site_directory).as_posix() for file in files]
    queue = [path for path in referrers if path not in unreferenced]
    for referrer in queue:
        text = (site_directory / referrer).read_text("utf-8", "replace")
        for target in list_references(text, referrer, site_url):
            if unreferenced.pop(target, None) and target.endswith((".html", ".css", ".svg")):
                queue.append(target)
    for destination in unreferenced:
        (site_directory / destination).unlink(missing_ok=True)
    if unreferenced:
        paths = summarize_list(sorted(map(context.get_source_path, unreferenced.values())))
        message = (
            f"not published, as lessons wrote them and no page refers to them: {paths}. "
            "To publish one, list it in the setting `assets`"
        )
        context.notices.append(Diagnostic(None, message))


def list_private_outputs(context: SiteContext) -> set[str]:
    """A notebook or a page runs in the docs directory, so its outputs are written there."""
    docs = context.course.docs
    paths = {
        path.removeprefix(f"{docs.directory}/")
        for record in context.records
        if docs.contains(record.path)
        for path, digest in record.outputs.items()
        if docs.contains(path) and digest != DIRECTORY
    }
    return {path for path in paths if not _is_asset(context, path)}


def _is_asset(context: SiteContext, path: str) -> bool:
    return any(map(PurePosixPath(context.get_source_path(path)).full_match, context.course.assets))


def _explain_private_source(context: SiteContext, path: str) -> str | None:
    if path.endswith(".md") or path in context.converted or path in context.excluded:
        return None
    jupyter, source = context.course.docs.jupyter, context.get_source_path(path)
    if _is_asset(context, path) or (jupyter and jupyter.is_ignored(context.course.root / source)):
        return None
    if not path.endswith(LESSON_SUFFIXES):
        return f"it may be a lesson, and its extension is none of {', '.join(LESSON_SUFFIXES)}"
    code = (context.course.root / source).read_text("utf-8-sig", "replace")
    if get_public_source(source, code) != code:
        return "it has hidden code"
    is_public = context.git_files.contains(source) or context.is_output(source)
    return None if is_public else "git ignores it"


def _exclude_file(context: SiteContext, path: str, reason: str) -> None:
    context.excluded.add(path)
    message = f"not published, as {reason}; to publish it, list it in the setting `assets`"
    context.notices.append(Diagnostic(SourceLocation(context.get_source_path(path)), message))


def _list_markdown_links(context: SiteContext, excluded: set[str]) -> Iterator[str]:
    course = context.course
    for page in {*course.docs.list_files(course.root, (".md",)), *context.converted} - excluded:
        text = (course.root / context.get_source_path(page)).read_text("utf-8-sig", "replace")
        for link in _MARKDOWN_LINK.finditer(
            Page(page, context, UrlResolver()).prepare_markdown(text)
        ):
            yield _resolve_url(page, (link[1] or link[2]).partition("#")[0])


def list_references(text: str, referrer: str, site_url: str | None) -> Iterator[str]:
    """Yield the site-relative path of each URL in `text`, which is the file `referrer`."""
    tags = "".join(_TAG.findall(text))
    styles = text if referrer.endswith(".css") else tags + "".join(_STYLE.findall(text))
    urls = _CSS_URL.findall(styles)
    for name, quoted_value in _URL_ATTRIBUTE.findall(tags):
        value = html.unescape(quoted_value.strip("\"'"))
        urls += re.findall(r"(?:^|,)\s*+([^\s,]++)", value) if name == "srcset" else [value]
    scheme, host, base_path = urlsplit(site_url or "")[:3]
    for url in urls:
        path = re.split("[?#]", url.removeprefix(f"{scheme}://{host}"), maxsplit=1)[0]
        if path.startswith("/"):
            yield _resolve_url("", path.removeprefix(base_path).lstrip("/"))
        else:
            yield _resolve_url(referrer, path)


def _resolve_url(referrer: str, url: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(referrer), unquote(url)))
