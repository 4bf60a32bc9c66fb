"""The last failure of a lesson, and the deletion of orphan records."""

import shutil

import pytest
from averages import add_exercise
from matrix import sample_cases
from support import install, notebook

from tfguide.build.scanner import Scanner
from tfguide.cli.records import print_status, update_records
from tfguide.project.course import Course
from tfguide.project.shards import Shard

LESSON = """
from tfguide import claim
SEED = 0
score = float(open("score.txt").read()) - SEED
claim("It is high", score, at_least=0.85)
"""


def get_failure(course, name="a"):
    return Scanner(Course.find(course.root), print).scan_course().snippets[name].failure


@pytest.mark.parametrize("command", sample_cases(["pytest snippets", "tfguide build"]))
def test_a_failure_is_reported_only_while_its_code_and_inputs_are_unchanged(
    course, command, capsys
):
    course.write_snippet("a", LESSON), course.write("score.txt", "0.5")
    course.run(*command.split(), status=1)
    assert print_status(Course.find(course.root)) == 0
    assert capsys.readouterr().out.splitlines() == [
        "a  stale: its last run failed; it has no record",
        "     FAILS  It is high (value: 0.5; bound: at least 0.85)",
    ]
    for path, text in {"score.txt": "0.6", "snippets/a.py": LESSON + "x = 1"}.items():
        original = course.read(path)
        course.write(path, text)
        assert not get_failure(course)
        course.write(path, original)
        assert get_failure(course)
    course.write_settings("timeout = 5")
    assert not get_failure(course)


def test_other_parameters_and_exercises_leave_no_failure(course):
    course.write_snippet("a", LESSON), course.write("score.txt", "0.9")
    add_exercise(course, "averages_1")
    course.tfguide("run", "a", "--set", "SEED=1", status=1)
    course.run("pytest", "snippets", "exercises", "--seeds", "2", "--record", status=1)
    assert not course.read_tree(".tfguide/failures")


def test_a_failure_after_a_dependency_that_only_pytest_ran(course):
    course.write_snippet("a", "from tfguide import needs\nneeds('b')" + LESSON)
    course.write_snippet("b", "open('score.txt', 'w').write('0.5')")
    course.run("pytest", "snippets", status=1)
    assert get_failure(course).failed_claims[0].value == "0.5"
    course.write_snippet("b", "open('score.txt', 'w').write('0.9')")
    assert not get_failure(course)


def test_a_lesson_with_a_fresh_record_runs_again_after_a_failure(course):
    course.write_snippet("a", "import os; assert not os.path.exists('../__pycache__/unwatched')")
    course.update_records()
    trigger = course.write("../__pycache__/unwatched", "")
    course.run("pytest", "snippets", status=1)
    trigger.unlink()
    assert get_failure(course).error == "snippets/a.py:1: AssertionError"
    assert course.update_records() == {"a"}
    assert not get_failure(course)


def test_an_error_is_kept_without_secrets_paths_or_source(course, monkeypatch, tmp_path):
    monkeypatch.setenv("API_TOKEN", "token-0123456789")
    code = "import os\nraise ValueError(os.environ['API_TOKEN'], os.getcwd())  # the answer"
    course.write_snippet("a", code)
    course.update_records(status=1)
    assert get_failure(course).error == "snippets/a.py:2: ValueError: ('${API_TOKEN}', '.')"
    stored = course.read(".tfguide/failures/a.json")
    assert not any(it in stored for it in ("0123456789", "the answer", course.root.name))
    with monkeypatch.context() as patch:
        patch.setenv("API_TOKEN", "another")
        assert not get_failure(course)
    install(tmp_path / "libraries", "solver", "1.0")
    monkeypatch.syspath_prepend(tmp_path / "libraries")
    assert not get_failure(course)


def test_only_a_whole_record_command_deletes_orphans_and_nothing_else(course):
    course.write_settings('records = "records"')
    for name in ("kept", "gone", "unparsable"):
        course.write_snippet(name, "print(1)")
    for name in ("gone", "excluded"):
        course.write(f"docs/part/{name}.ipynb", notebook("1"))
    course.update_records()
    for path in ("snippets/gone.py", "docs/part/gone.ipynb"):
        (course.root / path).unlink()
    course.write("mkdocs.yml", course.read("mkdocs.yml") + "exclude_docs: excluded.ipynb\n")
    shutil.copy(course.root / "records/gone.json", course.root / "records/backup.json")
    course.write("records/notes.json", "{}")
    course.write("records/newer.json", '{"format": 99, "checksum": ""}')
    paths = course.read_tree("records").keys()

    update_records(Course.find(course.root), ["kept"], False, Shard())
    update_records(Course.find(course.root), [], False, Shard(1, 2))
    assert course.read_tree("records").keys() == paths
    course.write_snippet("unparsable", "def (")
    output = course.tfguide("record", status=1)
    assert "no longer exist: docs/part/gone.ipynb, gone\n" in output
    assert course.read_tree("records").keys() == paths - {"gone.json", "docs/part/gone.ipynb.json"}
