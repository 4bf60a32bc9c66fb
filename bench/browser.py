"""Time a built page in Chromium, from asking for it to its first figure being drawn."""

import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, Error, sync_playwright

from bench.process import SCRATCH, BenchError

HOST = "127.0.0.1"

# A figure is drawn soonest when it is on screen, so go to it as soon as it exists.
_DRAWN_AT = """() => {
    const figure = document.querySelector("[data-figure]");
    figure?.scrollIntoView();
    return figure?.dataset.state === "ready" && performance.now();
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def open_browser(
    handler_class: type[QuietHandler] = QuietHandler,
) -> Iterator[tuple[Browser, str] | None]:
    """Chromium, and the address at which the scratch directory is served; None without Chromium."""
    names = "chromium", "chromium-browser", "chromium-headless-shell"
    chromium = next(filter(None, map(shutil.which, names)), None)
    if not chromium:
        yield None
        return
    handler = partial(handler_class, directory=str(SCRATCH))
    with ThreadingHTTPServer((HOST, 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        offline = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"
        browser = playwright.chromium.launch(executable_path=chromium, args=[offline])
        try:
            yield browser, f"http://{HOST}:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def open_figure_timer() -> Iterator[Callable[[Path], float] | None]:
    """Yield a function that times a page in the scratch directory, or None without Chromium."""
    with open_browser() as session:
        yield partial(_time_first_figure, *session) if session else None


def _time_first_figure(browser: Browser, address: str, file: Path) -> float:
    with browser.new_context() as context:  # with an empty cache, as on a first visit
        page = context.new_page()
        try:
            page.goto(f"{address}/{file.relative_to(SCRATCH)}", wait_until="commit")
            return float(page.wait_for_function(_DRAWN_AT, timeout=120_000).json_value()) / 1000
        except Error as failure:
            raise BenchError(f"{file} drew no figure: {failure.message}") from None
