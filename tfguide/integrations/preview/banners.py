"""Show drafts and errors above each page, and the progress of clean runs at a JSON endpoint.

A banner is inserted as its page is served, so that one error does not outdate every page.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote, unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import orjson

from tfguide.integrations.preview import Preview
from tfguide.render.blocks import render_diagnostics
from tfguide.render.context import SiteContext
from tfguide.render.outputs import escape
from tfguide.util.errors import Diagnostic

_PROGRESS_URL = "/.tfguide/progress"
_PLACEHOLDER = re.compile(rb'<template id="?tfg-banner:([\w%.~/-]+)"?></template>')
_STALE_FILES_NOTE = "writes files for the site, which are its earlier run's"


class Banners:
    """A snapshot, for the server's threads."""

    def __init__(self, preview: Preview, context: SiteContext, errors: list[Diagnostic]) -> None:
        self.preview, self._errors = preview, render_diagnostics(errors) if errors else ""
        drafts = {name: lesson for name, lesson in context.lessons.items() if lesson.draft}
        self._drafts_by_page = {k: drafts.keys() & it for k, it in context.lessons_by_page.items()}
        # Any page may link to, or include, a file that a lesson writes in the docs directory.
        self._writer_names = [name for name, it in drafts.items() if it.checked.attachments]

    def render(self, page: str) -> str:
        states = {name: ["is a draft"] for name in self._drafts_by_page.get(page, ())}
        for name in self._writer_names:
            states.setdefault(name, []).append(_STALE_FILES_NOTE)
        lines = ""
        for name, state in sorted(states.items()):
            _, message = _get_progress(self.preview, name)
            lines += f"<p><strong>{escape(name)} {', and '.join(state)}.</strong> "
            lines += f'<span data-progress="{escape(name)}">{escape(message)}</span></p>'
        attributes = f'class="tfg-pending" role="status" data-address="{_PROGRESS_URL}"'
        return self._errors + (lines and f"<div {attributes}>{lines}</div>")


def render_placeholder(page: str) -> str:
    return f'<template id="tfg-banner:{quote(page)}"></template>'


def add_banners(site_app: WSGIApplication, get_banners: Callable[[], Banners]) -> WSGIApplication:
    """Unlike a page, the progress endpoint responds even while the site is being built."""

    def handle_request(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == _PROGRESS_URL:
            preview = get_banners().preview
            progress = {name: _get_progress(preview, name) for name in preview.pending_names}
            headers = {"Content-Type": "application/json", "Cache-Control": "no-store"}
            status, body = "200 OK", orjson.dumps(progress)
        elif environ["PATH_INFO"].endswith(("/", ".html")):
            banners = None
            while banners is not (banners := get_banners()):  # so that both are of one version
                status, headers, body = _call_app(site_app, environ)
            body = _PLACEHOLDER.sub(lambda it: banners.render(unquote(it[1])).encode(), body)
        else:
            return site_app(environ, start_response)
        start_response(status, list((headers | {"Content-Length": str(len(body))}).items()))
        return [body]

    return handle_request


def _call_app(app: WSGIApplication, environ: WSGIEnvironment) -> tuple[str, dict[str, str], bytes]:
    arguments: list[Any] = []
    start_response: Any = lambda *it: arguments.extend(it)  # noqa: E731
    body = b"".join(app(environ, start_response))
    return arguments[0], dict(arguments[1]), body


def _get_progress(preview: Preview, name: str) -> tuple[int | None, str]:
    """Return the index of the running cell, if any, and a status message."""
    if preview.builder.lock.is_waiting:
        return None, "Waiting for another tfguide that is running this course."
    lesson, index = preview.status.snippets.get(name), preview.builder.get_running_cells().get(name)
    cells = lesson and lesson.snippet and lesson.snippet.cells
    if index is None or not cells or index >= len(cells):
        return None, "Waiting for a clean run."
    label = f": {cells[index].name}" if cells[index].name else ""
    return index, f"The clean run is in cell {index + 1} of {len(cells)}{label}."
