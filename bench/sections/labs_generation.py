"""The language model's row of the section `labs`."""

from pathlib import Path

from playwright.sync_api import Page

from bench.process import BenchError
from bench.report import print_table
from tfguide.cache.repository import load_record
from tfguide.project.course import Course

CHARACTER_COUNT = 200
LOGIT_TOLERANCE = 1e-4


def compare_generation(page: Page, url: str, course: Course) -> None:
    """Print both generation speeds. `page` must have loaded TensorFlow.js and labs.js."""
    record = load_record(course, "attention")
    if record is None:
        raise BenchError("the lesson attention has no record")
    page.add_script_tag(path=Path(__file__).with_suffix(".js"))
    tfjs_ms, lab_ms, difference = page.evaluate(
        "args => timeGeneration(...args)", [f"{url}labs/", record.data, CHARACTER_COUNT]
    )
    if not difference < LOGIT_TOLERANCE:
        raise BenchError(f"the lab's logits differ from TensorFlow.js's by {difference}")
    speeds = [f"{1000 * CHARACTER_COUNT / ms:,.0f} characters/s" for ms in (tfjs_ms, lab_ms)]
    print_table(
        ["Task", "TensorFlow.js", "Lab", "Ratio", "Largest logit difference"],
        [["Language model", *speeds, f"{tfjs_ms / lab_ms:.0f}×", f"{difference:.0e}"]],
    )
