"""The report on a change that breaks, weakens and renames lessons, as text and as HTML."""

import shutil

import pytest
from support import Project

from tfguide.cli.diff import print_diff
from tfguide.project.course import Course

MARKUP = "</script><img src=x onerror=alert(1)> $title"

BROKEN = f"""
import plotly.graph_objects as go
from IPython.display import HTML, SVG
from tfguide import claim

SCORE = 0.9
claim("It is accurate", SCORE, at_least=0.85)
go.Figure(go.Scatter(y=[0, SCORE], name={MARKUP!r})).show(alt="Curve")
svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{{SCORE * 1000}}" height="9"/>'
display(SVG(svg))
open("docs/bar.svg", "w").write(svg)
display(HTML(f"<script>document.title = {{SCORE}}</script>"))
print({MARKUP!r}, SCORE)
"""
CRASHED = """
from tfguide import claim
claim("It starts", 1, at_most=2)
ratio = 1 / 1
claim("It ends", ratio, at_most=2)
"""
WEAKENED = f"""
from tfguide import claim
accuracy = 0.9
open("docs/plot.svg", "w").write(f'<svg xmlns="http://www.w3.org/2000/svg" id="{{accuracy}}"/>')
claim("Most are right", accuracy, at_least=0.85)
claim("It is a share", accuracy, at_most=1)
claim({MARKUP!r}, True)
"""


@pytest.fixture(scope="module")
def regressed_course(tmp_path_factory):
    course = Project.create_minimal(tmp_path_factory.mktemp("regressed") / "mon cours é")
    for name, code in {"broken": BROKEN, "crashed": CRASHED, "before": WEAKENED}.items():
        course.write_snippet(name, code)
    course.write_snippet("gone", "from tfguide import claim\nclaim('Two is even', 2 % 2, equals=0)")
    course.update_records()
    course.old = shutil.copytree(course.root / ".tfguide/records", course.root.parent / "old")

    for name in ("before", "gone"):
        (course.root / f"snippets/{name}.py").unlink()
    course.write_snippet("broken", BROKEN.replace("0.9", "0.5"))
    course.write_snippet("crashed", CRASHED.replace("1 / 1", "1 / 0"))
    weakened = WEAKENED.replace("0.9", "0.5").replace("0.85", "0.2")
    course.write_snippet("after", weakened.rpartition("claim(")[0])
    course.write_snippet("added", "from tfguide import claim\nclaim('Lists sort', [1] < [2])")
    course.write_page("Now {{ after.accuracy }}.\n\nThe score is {{ broken.SCORE }}.")
    course.update_records(status=1)
    return course


def test_failures_come_first_and_then_loosened_and_deleted_claims(regressed_course):
    report = regressed_course.tfguide("diff", "../old", "--exit-code", status=1)
    assert report.split("\nClaims, closest")[0].splitlines()[2:] == [
        "2 lessons failed: broken; crashed.",
        "5 of 5 lessons changed.",
        "* New: added",
        "* Removed: gone",
        "* Renamed: before to after",
        "",
        "Failed",
        "------",
        "* broken: It is accurate",
        "    value: 0.9 -> 0.5   bound: at least 0.85   margin: 0.05 -> -0.35",
        "* crashed: snippets/crashed.py:3: ZeroDivisionError: division by zero",
        "",
        "Loosened and deleted claims",
        "---------------------------",
        "* after: Most are right (bound loosened)",
        "    value: 0.9 -> 0.5   bound: at least 0.85 -> at least 0.2",
        f"* after: {MARKUP} (deleted)",
        "    value: True   bound: is true",
        "* gone: Two is even (deleted)",
        "    value: 0   bound: equals 0",
    ]
    assert "SCORE was 0.9 and is now 0.5" in report and "It ends" not in report
    assert "Now [0.9 -> 0.5]." in report and "The score is [0.9 -> 0.5]." in report
    assert "bar.svg" not in report


def test_the_sentences_of_a_failed_lesson_are_compared_in_a_new_clone(regressed_course, tmp_path):
    clone = Project(shutil.copytree(regressed_course.root, tmp_path / "clone"))
    (clone.root / ".tfguide/records/broken.json").unlink()
    assert "The score is [0.9 -> 0.5]." in clone.tfguide("diff", regressed_course.old, "--frozen")


def test_the_page_shows_old_and_new_figures_offline(regressed_course, new_page, tmp_path):
    file = tmp_path / "report.html"
    file.write_text(regressed_course.tfguide("diff", "../old", "--format", "html"), "utf-8")
    page = new_page(viewport={"width": 1200, "height": 4000}, color_scheme="dark")
    page.goto(file.as_uri())
    page.wait_for_function(
        """() => {
            const [old, current] = document.querySelectorAll("[data-state=ready]");
            return current?.layout.yaxis.range[1] > 0.9;
        }"""
    )
    plots = page.locator("[data-figure]")
    assert plots.evaluate_all("all => all.map(it => it.data[0].y[1])") == [0.9, 0.5]
    old, new = (plot.bounding_box() for plot in plots.all())
    assert old["y"] == new["y"] and old["x"] + old["width"] <= new["x"]
    widths = page.locator("img").evaluate_all("all => all.map(it => it.naturalWidth)")
    assert len(widths) == 4 and all(widths) and {900, 500} <= {*widths}
    assert page.inner_text("main").count(MARKUP) == 3
    assert page.get_by_text("shown only on the site").count() == 2
    assert page.title() == "Changes since ../old"
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(30, 33, 41)"
    page.set_viewport_size({"width": 375, "height": 4000})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 375")


def test_exit_code_is_0_for_noise_and_1_for_an_unknown_result(course, tmp_path):
    def get_exit_code():
        return print_diff(Course.find(course.root), str(tmp_path / "old"), "text", False, True)

    course.write_snippet("a", "print(0.5000001)")
    course.update_records()
    shutil.copytree(course.root / ".tfguide/records", tmp_path / "old")
    course.write_snippet("a", "print(0.5000002)")
    assert get_exit_code() == 1
    course.update_records()
    assert get_exit_code() == 0
