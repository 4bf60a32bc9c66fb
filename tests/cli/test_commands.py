"""`tfguide run`, and the command line itself."""

import subprocess

import pytest
from support import wait_for

LESSON = '''
"""Halving, over and over."""
import plotly.graph_objects as go
from tfguide import claim

RATE: float = 0.5
STEPS = 3
LABEL = "left"

# %% shrink
left = RATE**STEPS
print(LABEL, left)
go.Figure(go.Scatter(y=[1, left])).show(alt="<b>It</b> shrinks")
go.Figure(go.Bar(y=[left])).show()
claim("It shrinks", left, at_most=1)
'''


@pytest.fixture
def lesson(course, tmp_path):
    course.write_snippet("halving", LESSON)
    course.env = {"TMPDIR": str(tmp_path)}
    return course


def test_run_shows_output_figures_and_claims_and_leaves_records_alone(lesson, tmp_path, page):
    output = lesson.tfguide("run", "halving")
    assert "# %% shrink\nleft 0.125\n[figure 1: <b>It</b> shrinks]" in output
    assert output.endswith("holds  It shrinks (value: 0.125; bound: at most 1)\n")
    assert "\x1b" not in output
    assert lesson.load_record("halving") is None

    [gallery] = tmp_path.glob("*.html")
    assert str(gallery) in output
    page.goto(gallery.as_uri())
    page.wait_for_selector(".bars .point")
    assert page.locator(".js-plotly-plot").count() == 2
    assert page.locator("figcaption").first.inner_text() == "<b>It</b> shrinks"


def test_claims_that_fail_with_an_override_are_listed(lesson):
    output = lesson.tfguide("run", "halving", "--set", "RATE=2", "--set", "LABEL=7", status=1)
    assert "7 8.0\n" in output
    assert "These claims fail with RATE=2, LABEL=7" in output
    assert "snippets/halving.py:14: It shrinks" in output
    assert "Traceback" not in output


def test_a_parameter_takes_any_literal(course):
    course.write_snippet("a", "RATE = 0.5\nRATES = [1.0]\nprint(RATE, RATES)")
    output = course.tfguide("run", "a", "--set", "RATE=1e999", "--set", "RATES=[-1e999, 2]")
    assert "inf [-inf, 2]" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run havling", "did you mean 'halving'?"),
        ("record havling", "did you mean 'halving'?"),
        ("run halving --set rate=1", "did you mean 'RATE'?"),
        ("run halving --set RATE=fast", "RATE needs a value of its default's type, as in RATE=0.5"),
        ("run halving --set RATE", "RATE needs a value"),
    ],
)
def test_a_typo_gets_a_suggestion(lesson, arguments, message):
    assert message in lesson.tfguide(*arguments.split(), status=1)


def test_run_without_a_name_lists_the_lessons(lesson):
    output = lesson.tfguide("run")
    assert "halving\n  Halving, over and over.\n  parameters: RATE, STEPS, LABEL" in output


def test_run_streams(course, tmp_path):
    course.write_snippet("slow", "import time\nprint('early')\ntime.sleep(600)")
    log = tmp_path / "log"
    with log.open("w") as file, course.start("tfguide", "run", "slow", stdout=file) as process:
        try:
            wait_for(lambda: "early" in log.read_text())
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.1)
        finally:
            process.kill()


def test_help_version_and_a_missing_course(course):
    assert "record" in course.tfguide("--help")
    assert course.tfguide("--version").startswith("tfguide 0.")
    assert "such as 1/4" in course.tfguide("record", "--shard", "0/2", status=2)
    (course.root / "pyproject.toml").unlink()
    assert "no course here" in course.tfguide("build", status=1)
