"""A tool's preview server, and its pages as a browser would fetch them."""

import re
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple

from bench.process import SERVER_TIMEOUT_SECONDS, RunningCommand, start_command
from bench.sites import Site

HOST = "127.0.0.1"

_DRAFT = re.compile(r'class="([^"]* )?tfg-draft[" ]')


class Preview(NamedTuple):
    site: Site
    server: RunningCommand
    port: int

    def wait_for_page(self, name: str) -> float:
        """The seconds until the page is whole: the present prose, and a clean run's output."""

        def is_whole() -> bool:
            page = self.fetch_page(name)
            return not (self.site.find_missing_texts(name, page) or has_draft(page))

        return self.server.wait_until(is_whole, f"the new page of {name}")

    def fetch_page(self, name: str) -> str:
        path = self.site.tool.page.format(name).removesuffix("index.html")
        try:
            with closing(
                HTTPConnection(HOST, self.port, timeout=SERVER_TIMEOUT_SECONDS)
            ) as connection:
                connection.request("GET", f"/{path}")
                return connection.getresponse().read().decode()
        except (OSError, HTTPException):
            return ""


@contextmanager
def start_preview(site: Site) -> Iterator[Preview]:
    assert site.tool.serve
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    with start_command(site.tool.serve.format(host=HOST, port=port), site.root) as server:
        yield Preview(site, server, port)


def has_draft(page: str) -> bool:
    return bool(_DRAFT.search(page))
