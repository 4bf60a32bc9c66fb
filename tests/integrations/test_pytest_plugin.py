"""pytest, run on small courses with claims that are right and wrong."""

from xml.etree import ElementTree

import pytest
from matrix import sample_cases
from support import Project


@pytest.fixture
def runs(course, tmp_path):
    """Three snippets. Returns a function that lists their runs since it was last called."""
    log = tmp_path / "runs"
    preamble = f"open({str(log)!r}, 'a').write('%s ')\nfrom tfguide import claim\n"
    course.write_snippet(
        "sums",
        preamble % "sums" + "SEED = 0\n"
        "claim('Two and two make four', 2 + 2, equals=4)\n"
        "claim('The seed is | small', SEED, at_most=1)\n",
    )
    course.write_snippet("plain", preamble % "plain")
    course.write_snippet(
        "other", preamble % "other" + "claim('It is near', 1.25, near=1, within=1)"
    )
    course.write("snippets/_test.py", "raise SystemExit('a helper is never collected')")

    def pop_runs():
        names = sorted(log.read_text().split()) if log.exists() else []
        log.unlink(missing_ok=True)
        return names

    return pop_runs


def test_each_claim_is_a_test_and_each_snippet_runs_once_afresh(course, runs):
    listing = course.run("pytest", "--collect-only", "-q")
    assert "snippets/sums.py::Two and two make four\n" in listing
    assert "snippets/plain.py::runs\n" in listing
    assert runs() == []
    course.update_records()
    records = course.read_tree(".tfguide/records")
    runs()
    for options in ([], ["-n", "3"]):
        assert "4 passed" in course.run("pytest", *options)
        assert runs() == ["other", "plain", "sums"]
    assert course.read_tree(".tfguide/records") == records


@pytest.mark.parametrize(
    "selection", [["snippets/other.py"], ["-k", "near"], ["snippets/other.py::It is near"]]
)
def test_selecting_one_lesson_runs_only_that_one(course, runs, selection):
    assert "1 passed" in course.run("pytest", *selection)
    assert runs() == ["other"]


@pytest.mark.parametrize("workers", sample_cases([[], ["-n", "2"]]))
def test_a_sweep_of_seeds_is_reported_everywhere(course, runs, tmp_path, workers):
    summary = tmp_path / "summary.md"
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}
    output = course.run(
        "pytest", "--seeds", "3", "--junitxml=out.xml", *workers, env=github, status=1
    )
    assert runs() == ["other", "plain", "sums", "sums", "sums"]
    assert "1 failed, 7 passed" in output
    message = (
        "snippets/sums.py:5: claim failed: The seed is | small\n  value: 2\n  bound: at most 1"
    )
    assert message in output
    assert "::error file=snippets/sums.py,line=5::" + message.replace("\n", "%0A") in output

    rows = summary.read_text().splitlines()
    assert "| holds | snippets/other.py | It is near | 1.25 | near 1 within 1 | 0.75 |" in rows
    [failed] = [row for row in rows if "FAILS" in row]
    assert r"\| small" in failed and failed.endswith("| 2 | at most 1 | \\-1 |")
    [case] = ElementTree.parse(course.root / "out.xml").findall(".//failure/..")
    assert case.get("name") == "The seed is | small[seed=2]"


def test_last_failed_runs_only_the_failure(course, runs):
    course.run("pytest", "--seeds", "3", status=1)
    runs()
    course.run("pytest", "--seeds", "3", "--last-failed", status=1)
    assert runs() == ["sums"]


def test_a_crash_or_bad_syntax_fails_its_own_lesson_only(course, runs):
    course.write_snippet("crash", "from tfguide import claim\nclaim('Early', True)\n1 / 0")
    course.write_snippet("garbled", "\ndef (")
    course.write_snippet(
        "loop", "import tfguide as t\nfor n in (1, 2, 1):\n    t.claim('One', n, equals=1)"
    )
    output = course.run("pytest", status=1)
    assert "3 failed, 4 passed" in output
    for location in (
        "crash.py:3: ZeroDivisionError",
        "garbled.py:1: SyntaxError",
        "loop.py:3: claim",
    ):
        assert f"snippets/{location}" in output


def test_the_plugin_does_nothing_outside_a_course(tmp_path):
    project = Project(tmp_path)
    project.write_snippet("a", "raise SystemExit(1)")
    project.write("conftest.py", "def pytest_addoption(parser):\n    parser.addoption('--device')")
    project.write("test_it.py", "def test_it():\n    assert 1 + 1 == 2")
    assert "1 passed" in project.run("pytest", "--device", "tpu")


def test_a_directory_of_pictures_is_not_searched_for_tests(course):
    spy = "def pytest_collect_file(file_path):\n    print('Looked at', file_path.name)"
    course.write("conftest.py", spy)
    for path in ("cats/cat.JPG", "cats/.DS_Store", "mixed/dog.png", "kinds/png/bird.png"):
        course.write(f"data/{path}", "")
    course.write("data/mixed/test_mixed.py", "def test_it(): pass")
    course.write("data/kinds/png/test_deep.py", "def test_it(): pass")
    output = course.run("pytest", "-s", "data")
    assert "2 passed" in output and "dog.png" in output and "cat.JPG" not in output


def test_a_course_is_found_from_outside_it(course, runs):
    outside = Project(course.root.parent)
    assert "2 passed" in outside.run("pytest", course.root / "snippets/sums.py", "--device", "cpu")


def test_a_script_that_calls_pytest_is_left_alone(tmp_path):
    project = Project(tmp_path)
    project.write("test_it.py", "def test_it():\n    assert 1 + 1 == 2")
    project.write(
        "main.py",
        """
        import sys
        import plotly.io, pytest
        show = plotly.io.show
        assert pytest.main(["-q"]) == 0 and "tfguide" in sys.modules
        assert plotly.io.show is show
        """,
    )
    project.run("python", "main.py")
