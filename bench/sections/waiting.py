"""What a reader on a slow link waits for, on a first visit to each lesson of this course."""

import gzip
from functools import cache
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, Error

from bench.browser import QuietHandler, open_browser
from bench.courses import copy_course
from bench.process import SCRATCH, BenchError, run_command
from bench.report import print_table
from bench.timing import BenchOptions

LINK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 94_000}
READING_S = 15

WATCH = """
    window.seen = { lab: 0, figure: 0, task: 0 };
    new MutationObserver(() => {
        if (document.querySelector(".tfg-lab[data-state=ready]")) seen.lab ||= performance.now();
        if (document.querySelector(".tfg-plot")?.dataset.state === "ready")
            seen.figure ||= performance.now();
    }).observe(document, { subtree: true, attributeFilter: ["data-state"] });
    new PerformanceObserver(tasks => {
        seen.task = Math.max(seen.task, ...tasks.getEntries().map(task => task.duration));
    }).observe({ type: "longtask" });
"""

# The wait runs from when the reader meant to scroll to the end of a frame that shows the figure.
READ_THEN_SCROLL = """async (readingMs) => {
    const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    await new Promise(done => setTimeout(done, readingMs - performance.now()));
    const figure = document.querySelector(".tfg-plot");
    figure.scrollIntoView();
    do await painted();
    while (figure.dataset.state === "waiting");
    const wait = performance.now() - readingMs;
    const bytes = performance.getEntries().reduce((sum, file) => sum + (file.transferSize ?? 0), 0);
    return { ...seen, wait, bytes };
}"""


class Visit(NamedTuple):
    """Milliseconds, and then bytes."""

    lab: float
    figure: float
    wait: float
    task: float
    bytes: float


class PagesHandler(QuietHandler):
    """Compresses as GitHub Pages does, and lets the browser cache for as long."""

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        file = path / "index.html" if path.is_dir() else path
        if not file.is_file():
            return self.send_error(404)
        content = _compress_file(file)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(file))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        self.wfile.write(content)


def run(_: BenchOptions) -> None:
    """Each visit lasts as long as the reader reads, so it is made once."""
    root = copy_course()
    run_command("tfguide build", root)
    for file in (root / "site").rglob("*.*"):  # now, and not while the browser waits
        _compress_file(file)
    with open_browser(PagesHandler) as session:
        if session is None:
            raise BenchError("this section needs a chromium on PATH")
        browser, address = session
        visits = {}
        for lesson in sorted((root / "site/lessons").iterdir()):
            url = f"{address}/{lesson.relative_to(SCRATCH)}/"
            visits[lesson.name] = _time_visit(browser, url)
    print(f"1.6 Mbit/s, 150 ms a request. The reader scrolls after {READING_S} s.\n")
    print_table(
        ["Lesson", "Lab ready at", "First figure drawn at", "Wait", "Longest task", "Fetched"],
        [[name, *_format_cells(visit)] for name, visit in visits.items()],
    )


def _time_visit(browser: Browser, url: str) -> Visit:
    with browser.new_context(viewport={"width": 375, "height": 667}) as context:
        page = context.new_page()
        page.add_init_script(WATCH)
        tools = context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", LINK)
        try:
            page.goto(url, wait_until="domcontentloaded")
            visit = Visit(**page.evaluate(READ_THEN_SCROLL, READING_S * 1000))
        except Error as failure:
            raise BenchError(f"{url} did not load: {failure.message}") from None
    if not visit.figure:
        raise BenchError(f"{url} drew no figure")
    return visit


def _format_cells(visit: Visit) -> list[str]:
    lab, figure, wait, task = (f"{ms / 1000:.2f} s" if ms else "–" for ms in visit[:4])
    return [lab, figure, wait, task, f"{visit.bytes / 1e6:.2f} MB"]


@cache
def _compress_file(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), compresslevel=5)
