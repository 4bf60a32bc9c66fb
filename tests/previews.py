"""A course under `serve`, seen as a browser would see it."""

import json
import re
import signal
import socket
import time
from contextlib import contextmanager, suppress
from functools import cached_property
from urllib.request import urlopen

import psutil
from bs4 import BeautifulSoup
from support import wait_for


class Gate:
    """Runs wait at its `code` until they are let through. Files would count as their inputs."""

    def __init__(self):
        self._server = socket.create_server(("127.0.0.1", 0))
        self._server.settimeout(60)
        port = self._server.getsockname()[1]
        self.code = (
            f"with __import__('socket').create_connection(('127.0.0.1', {port})) as gate: "
            "gate.recv(1)"
        )

    def accept_run(self):
        """Waits for a run. Closing what it gives lets that run go on."""
        return self._server.accept()[0]

    def release_run(self):
        self.accept_run().close()

    def close(self):
        self._server.close()


class Preview:
    def __init__(self, process, log):
        self.process, self._log = process, log

    @cached_property
    def url(self):
        """The system chooses the port, when the server binds it after the first build."""

        def find_port():
            assert self.process.poll() is None, self.log
            connections = psutil.Process(self.process.pid).net_connections()
            return next((it.laddr.port for it in connections if it.status == "LISTEN"), None)

        return f"http://127.0.0.1:{wait_for(find_port)}/"

    @property
    def log(self):
        return self._log.read_text()

    def get(self, path=""):
        with suppress(OSError):
            return urlopen(self.url + path).read().decode(errors="replace")
        return ""

    def parse_article(self, path=""):
        return BeautifulSoup(self.get(path) or "<article>", "html.parser").article

    def wait_for(self, text, path="", draft=False):
        """Gives the page's content, once it has the text as a result or else as a draft."""

        def shown():
            article = self.parse_article(path)
            is_draft = bool(article.select(".tfg-pending"))
            return text in article.text and is_draft == draft and [article]

        try:
            return wait_for(shown, 120)[0]
        except AssertionError:
            raise AssertionError(f"no {text!r} in {self.parse_article(path)}\n{self.log}") from None

    def get_progress(self):
        return json.loads(self.get(".tfguide/progress"))

    def list_runs(self):
        return re.findall(r"\b(?:ran|FAILED) (\S+) \(", self.log)

    def wait_until_quiet(self):
        """Fails if it keeps rebuilding."""

        def is_quiet():
            before = self.log
            time.sleep(1)
            return self.log == before

        wait_for(is_quiet, 20)

    def stop(self):
        family = psutil.Process(self.process.pid).children(recursive=True)
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait(30) == 0
        assert not any(process.is_running() for process in family)
        assert "Traceback" not in self.log


@contextmanager
def start_preview(course, *options, program="tfguide", env=None):
    log = course.root.parent / "log"
    with log.open("w") as file:
        command = [program, "serve", "-a", "127.0.0.1:0", *options]
        process = course.start(*command, env=env, stdout=file)
    try:
        yield Preview(process, log)
    finally:
        process.kill()
        process.wait()
