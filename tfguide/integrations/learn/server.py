"""Serve `learn` from a Jupyter server, which checks the token, the host and the origin."""

import asyncio
import logging
import secrets
import signal
import socket
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
from jupyter_server.base.handlers import APIHandler, JupyterHandler
from jupyter_server.serverapp import ServerApp
from tornado import web
from tornado.iostream import StreamClosedError
from traitlets.config import Config

from tfguide.build.builder import Builder
from tfguide.integrations.learn.workspace import Workspace
from tfguide.project.course import Course
from tfguide.render.blocks import UNRECORDED_PREFIX
from tfguide.render.context import DirectiveError
from tfguide.render.outputs import DATA_DIRECTORY
from tfguide.util.errors import CourseError
from tfguide.util.terminal import print_line, print_warning

DEFAULT_ADDRESS = ("127.0.0.1", 8800)


class _Server(ServerApp):
    """It reads no Jupyter configuration, which might turn off the token or allow other origins."""

    # Their APIs would give the browser hidden source.
    default_services = ()  # type: ignore[assignment]

    def load_config_file(self, *_: Any, **__: Any) -> None: ...

    def init_signal(self) -> None:
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: self.stop(from_signal=True))


class _Handler(JupyterHandler):
    @property
    def workspace(self) -> Workspace:
        return self.settings["workspace"]  # type: ignore[no-any-return]

    async def prepare(self, **_: Any) -> None:
        await super().prepare()
        if not self.current_user:
            raise web.HTTPError(403, "Open the URL that `tfguide learn` printed, with its token.")

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(getattr(kwargs["exc_info"][1], "log_message", None) or self._reason)


class _FileHandler(_Handler, web.StaticFileHandler):
    def initialize(self) -> None:  # type: ignore[override]
        super().initialize(str(self.workspace.site.directory), "index.html")

    def compute_etag(self) -> None:
        """Tornado would cache each file's hash by its path."""

    async def get(self, path: str, include_body: bool = True) -> None:
        self.xsrf_token  # noqa: B018 - sets the cookie that the page's requests must repeat
        self.set_header("Cache-Control", "no-cache")
        if path.startswith(prefix := f"{DATA_DIRECTORY}/{UNRECORDED_PREFIX}"):
            name = bytes.fromhex(path.removeprefix(prefix).removesuffix(".json")).decode()
            entries = (await self.workspace.runner.record_lessons([name])).get_entries([name])
            self.write(orjson.dumps(entries[name].record.data))
        elif path.startswith("assets/") and path in self.workspace.files:
            self.absolute_path = path
            self.set_header("Content-Type", self.get_content_type())
            self.write(self.workspace.files[path])
        else:
            await super().get(path, include_body)


class _HelpHandler(_Handler):
    async def get(self) -> None:
        """Redirect to the search index, once that has the errors of the help lesson."""
        await asyncio.shield(self.settings["help_task"])
        self.redirect("../search/search_index.json")


class _ActionHandler(_Handler, APIHandler):
    async def post(self, action: str) -> None:
        """The response has one line of JSON for each update."""
        with suppress(StreamClosedError):  # a run goes on without its page
            try:
                request = orjson.loads(self.request.body)
                async for update in self.workspace.handle_request(action, request):
                    self.write(orjson.dumps(update, option=orjson.OPT_APPEND_NEWLINE))
                    await self.flush()
            except (CourseError, DirectiveError, OSError, UnicodeError) as error:
                self.write(orjson.dumps({"failure": str(error)}, option=orjson.OPT_APPEND_NEWLINE))


def serve_course(course: Course, address: tuple[str, int] | None, opens_browser: bool) -> None:
    server = _create_server(address, opens_browser)
    with (
        tempfile.TemporaryDirectory(prefix="tfguide-") as directory,
        Builder(course, print_warning, is_quiet=True) as builder,
    ):
        workspace = Workspace(builder, Path(directory))
        server.initialize([], find_extensions=False)
        routes = [("/_learn/help", _HelpHandler), (r"/_learn/(\w+)", _ActionHandler)]
        application: Any = server.web_app
        application.add_handlers(".*", [*routes, ("/(.*)", _FileHandler)])
        loop = asyncio.get_event_loop()
        help_task = loop.create_task(workspace.prepare())
        application.settings.update(workspace=workspace, help_task=help_task)
        url = f"{server.connection_url}?token={server.identity_provider.token}"
        message = f"The course is at {url}\nCtrl-C stops it. Your edits and answers are kept."
        loop.call_soon(print_line, message)  # after the callback in which it binds its port
        try:
            server.start()
        finally:
            help_task.cancel()
            loop.run_until_complete(workspace.close())


def _create_server(address: tuple[str, int] | None, opens_browser: bool) -> _Server:
    """Without an `address`, it takes the next free port."""
    host, port = address or DEFAULT_ADDRESS
    if address:  # for a clear error, and since Jupyter would report the port 0 as it is
        with socket.create_server(address, family=socket.getaddrinfo(*address)[0][0]) as listener:
            port = listener.getsockname()[1]
    return _Server(
        config=Config({"IdentityProvider": {"token": secrets.token_hex(24)}}),
        ip=host,
        port=port,
        port_retries=0 if address else 50,
        open_browser=opens_browser,
        allow_root=True,
        log_level=logging.ERROR,
    )
