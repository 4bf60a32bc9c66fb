"""`tfguide learn`: from Run to a lesson's first output, beside a new Jupyter kernel."""

import re
import time
from functools import partial
from pathlib import Path

from jupyter_client.manager import start_new_kernel
from playwright.sync_api import Page

from bench.browser import open_browser
from bench.courses import copy_course
from bench.process import SCRATCH, BenchError, start_command
from bench.report import print_table
from bench.timing import BenchOptions, Timer, measure_medians
from tfguide.project.course import Course
from tfguide.project.parsers import read_snippet

LESSONS = ("tensors", "fibonacci", "penguins")
READING_SECONDS = 4
SPARE_KERNEL_SECONDS = 12

# Presses Run on the second cell, which is the first that prints, and so runs the setup too.
_TIME_RUN = """() => new Promise((resolve) => {
    const cell = document.querySelectorAll(".tfg-cell:has(textarea)")[1];
    const start = performance.now();
    const check = () => cell.dataset.state === "yours" && resolve(performance.now() - start);
    new MutationObserver(check).observe(cell, { attributes: true });
    cell.querySelector(".tfg-action").click();
})"""


def run(options: BenchOptions) -> None:
    root = copy_course()
    command = "tfguide learn --no-browser -a 127.0.0.1:0"
    with open_browser() as session, start_command(command, root) as server:
        if not session:
            raise BenchError("this section needs Chromium")
        server.wait_until(lambda: "token=" in server.read_output(), "its URL")
        url = re.findall(r"http\S+", server.read_output())[0]
        page = session[0].new_page()
        page.goto(url)
        page.request.get(url.replace("?", "_learn/help?"), timeout=0)  # until it is idle
        timers: dict[tuple[str, str], Timer] = {}
        for name in LESSONS:
            timers[name, "learn"] = partial(_time_page, page, url.replace("?", f"lessons/{name}/?"))
            timers[name, "Jupyter"] = partial(_time_kernel, root, name)
        times = measure_medians(timers, options.repeat)
    pairs = ((name, times[name, "learn"], times[name, "Jupyter"]) for name in LESSONS)
    rows = [(name, ours, peer, f"{peer.seconds / ours.seconds:.0f}×") for name, ours, peer in pairs]
    print_table(["Lesson", "tfguide learn", "A new Jupyter kernel", "Ratio"], rows)


def _time_page(page: Page, url: str) -> float:
    """Restart takes the spare kernel, as opening a lesson does. A learner takes far longer between
    two lessons than its replacement takes to start."""
    page.goto(url)
    page.wait_for_selector(".tfg-lab[data-state=ready]", timeout=0)
    time.sleep(SPARE_KERNEL_SECONDS)
    page.get_by_role("button", name="Restart").first.click()
    time.sleep(READING_SECONDS)
    seconds = float(page.evaluate(_TIME_RUN)) / 1000
    time.sleep(SPARE_KERNEL_SECONDS)  # or its import would slow the peer's
    return seconds


def _time_kernel(root: Path, name: str) -> float:
    """The kernel has already started, as it has once a notebook is open."""
    cells = read_snippet(Course.find(root), name, f"snippets/{name}.py").cells[:2]
    manager, client = start_new_kernel(cwd=str(root), stderr=(SCRATCH / "kernel.log").open("w"))
    try:
        client.execute_interactive("import sys; sys.path.insert(0, 'snippets')")
        start = time.perf_counter()
        for cell in cells:
            reply = client.execute_interactive(cell.code, output_hook=id)
            if reply["content"]["status"] != "ok":
                raise BenchError(f"{name} failed in a kernel: {reply['content']}")
        return time.perf_counter() - start
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
