"""The labs against TensorFlow.js's CPU back end, side by side in one Chromium run."""

import statistics
import subprocess
import tarfile
from pathlib import Path
from typing import Literal

from playwright.sync_api import Page

from bench.browser import open_browser
from bench.courses import copy_course
from bench.process import SCRATCH, BenchError, run_command
from bench.report import print_table
from bench.sections.labs_generation import compare_generation
from bench.timing import BenchOptions
from tfguide.cache.repository import load_record
from tfguide.project.course import Course

TFJS = "@tensorflow/tfjs@4.22.0"
TOLERANCE = 0.02  # TensorFlow.js's Adam scales its epsilon unlike Keras's, which the labs follow

Role = Literal["slider", "switch"]

# For each lab: its heaviest settings, and a control that makes it start all over again.
HEAVIEST_SETTINGS: dict[str, tuple[str, Role, str]] = {
    "weighted_sum": ("", "slider", "Bias"),
    "fibonacci": ("?steps=20000", "slider", "Learning rate"),
    "click_linear": ("?points=0.1-0.2_0.5-0.4_0.9-0.9", "slider", "Learning rate"),
    "cubic": ("?steps=5000", "slider", "a"),
    "mlp": ("?units=64&activation=tanh&epochs=500", "slider", "a"),
    "mnist": ("", "slider", "Shift sideways (pixels)"),
    "penguins": ("", "switch", "Normalization"),
    "overfitting": ("?data=spiral&points=1000&train=90&layer4=8&epochs=3000", "slider", "Noise"),
    "backprop": ("?step=10", "slider", "Input x"),
    "convolution": ("", "slider", "Shift sideways (pixels)"),
    "shipping": ("", "switch", "Even out the light"),
    "text": (f"?question={'a+' * 250}&padding=30&mask=false", "slider", "Padding"),
    "forecasting": ("?model=gru&horizon=168", "slider", "Day"),
    "attention": ("?at=200", "slider", "Temperature"),
}
KEYS = {"slider": ["ArrowLeft", "ArrowRight"], "switch": ["Space", "Space"]}

# Resolves with the time from the next key press to the end of the frame that answers it.
TIME_NEXT_KEY = """() => {
    window.response = new Promise(resolve => addEventListener("keydown", ({ timeStamp }) =>
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp))),
        { once: true }));
}"""


def run(_: BenchOptions) -> None:
    """Its tasks take milliseconds, so it chooses its own repeats."""
    root = copy_course()
    run_command("tfguide build", root)
    with open_browser() as session:
        if session is None:
            raise BenchError("the labs need a chromium on PATH")
        browser, address = session
        page, url = browser.new_page(), f"{address}/{root.relative_to(SCRATCH)}/site/"
        _compare_training(page, url, Course.find(root))
        compare_generation(page, url, Course.find(root))
        _time_key_presses(page, url)


def _download_tfjs() -> str:
    subprocess.run(["npm", "pack", "--silent", TFJS], cwd=SCRATCH, check=True, capture_output=True)
    with tarfile.open(next(SCRATCH.glob("*.tgz"))) as package:
        script = package.extractfile("package/dist/tf.min.js")
        assert script
        return script.read().decode()


def _compare_training(page: Page, url: str, course: Course) -> None:
    page.goto(url)
    page.add_script_tag(content=_download_tfjs())
    page.add_script_tag(path=Path(__file__).with_suffix(".js"))
    records = {name: load_record(course, name) for name in ("click_linear", "cubic", "mlp")}
    data = {name: record.data for name, record in records.items() if record}
    rows = page.evaluate("([labs, data]) => race(labs, data)", [f"{url}labs/", data])
    if not all(error < TOLERANCE for *_, error in rows):
        raise BenchError(f"the labs and TensorFlow.js disagree: {rows}")
    print_table(
        ["Task", "TensorFlow.js", "Lab", "Ratio"],
        [[task, f"{a:.0f} ms", f"{b:.2f} ms", f"{a / b:.0f}×"] for task, a, b, _ in rows],
    )


def _time_key_presses(page: Page, url: str) -> None:
    latencies = {}
    for name, (query, role, label) in HEAVIEST_SETTINGS.items():
        page.goto(f"{url}lessons/{name}/{query}")
        page.locator(".tfg-lab").scroll_into_view_if_needed()
        page.get_by_role(role, name=label, exact=True).focus()
        page.wait_for_load_state("networkidle")
        times = []
        for key in KEYS[role] * 10:
            page.evaluate(TIME_NEXT_KEY)
            page.keyboard.press(key)
            times.append(page.evaluate("response"))
        latencies[name] = statistics.median(times)
    print_table(
        ["Lab, at its heaviest", "Key press to frame, median of 20"],
        [[name, f"{median:.0f} ms"] for name, median in latencies.items()],
    )
