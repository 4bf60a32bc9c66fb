"""The settings `snippets` and `exercises`."""

import shutil
import zipfile

import pytest
from averages import BLOCKS, CHECK, SOLUTION, STARTER
from kernel import read_notebook, run_in_kernel
from support import Project, wait_for

from tfguide.build.scanner import Scanner
from tfguide.cache.walk import list_data_files
from tfguide.course import Course
from tfguide.integrations.preview.watcher import CourseWatcher
from tfguide.util.errors import CourseError

SNIPPETS, EXERCISES = "examples/leçons (1)", "examples/tasks+"


@pytest.fixture
def course(course):
    course.write_settings(f"snippets = './{SNIPPETS}/'\nexercises = '{EXERCISES}'")
    course.write("snippets/fragment.py", "not Python")
    course.write("exercises/checks/fragment.py", "not Python")
    course.write(f"{SNIPPETS}/_helper.py", "VALUE = '42'")
    train = "import tfguide, _helper\nwith open('model.txt', 'w') as f: f.write(_helper.VALUE)"
    course.write(f"{SNIPPETS}/train.py", train)
    predict = "from tfguide import needs\nneeds('train')\nprint(open('model.txt').read())"
    course.write(f"{SNIPPETS}/predict.py", predict)
    for path in STARTER, CHECK, SOLUTION:
        course.write(path.replace("exercises", EXERCISES), BLOCKS[path])
    course.write_page("# Home\n\n{{ cell predict }}\n\n{{ exercise averages_1 }}\n")
    return course


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        *(
            (f"snippets = {value}", "'snippets' must be a visible directory within the course")
            for value in ("'/a'", r"'C:\a'", "'../a'", "'a/../..'", "'.'", "''", "'.tfguide'", "1")
        ),
        ("snippets = 'docs'", "'snippets' must be outside docs/"),
        ("exercises = 'docs/a'", "'exercises' must be outside docs/"),
        ("snippets = 'exercises/solutions'", "'snippets' must be outside exercises/solutions/"),
        ("exercises = 'snippets/'", "'snippets' and 'exercises' must differ"),
        ("records = './snippets'", "'snippets' and 'records' must differ"),
        ("exercises = 'a'\nrecords = 'a/'", "'exercises' and 'records' must differ"),
    ],
)
def test_an_unusable_directory_is_refused(course, settings, message):
    course.write_settings(f"jobs = 1\n{settings}")
    with pytest.raises(CourseError) as error:
        Course.find(course.root)
    assert str(error.value).startswith(f"pyproject.toml:3: {message}")


def test_the_default_directories_become_data(course):
    loaded = Course.find(course.root)
    assert (list(loaded.find_snippets()), loaded.list_exercises()) == (
        ["predict", "train"],
        ["averages_1"],
    )
    data_files = set(list_data_files(loaded, include_code=True))
    assert "snippets/fragment.py" in data_files and f"{SNIPPETS}/train.py" not in data_files


def test_the_preview_watches_them(course):
    watcher = CourseWatcher(Scanner(Course.find(course.root), print))
    paths = {f"{SNIPPETS}/new.py", f"{EXERCISES}/new_1.py"}
    for path in (*paths, "snippets/new.py", "exercises/new_1.py"):
        course.write(path, "")
    assert wait_for(lambda: watcher.poll_changes([], is_idle=True).paths) == paths


def test_pytest_collects_them_or_reports_an_invalid_setting(course):
    course.write("snippets/_test.py", "def test_data(): pass")
    output = course.run("pytest", "--collect-only", "-q")
    assert f"{SNIPPETS}/train.py::runs" in output and "snippets/_test.py::test_data" in output
    assert f"{EXERCISES}/checks/averages_1.py::the solution passes" in output
    assert "fragment" not in output
    course.write_settings("snippets = '/examples'")
    output = course.run("pytest", status=2)
    assert "pyproject.toml:2: 'snippets' must be" in output and "Traceback" not in output


def test_an_error_shows_the_answer_but_not_the_check(course):
    course.write(f"{EXERCISES}/averages_1.py", "def mean(numbers):\n    return 1 / 0")
    output = course.tfguide("exercise", "averages_1", status=1)
    assert f"{EXERCISES}/averages_1.py:2" in output and "expect(" not in output


def test_scripts_builds_and_downloads_use_them(course, tmp_path):
    course.run("python", f"{SNIPPETS}/train.py")
    course.write(f"{SNIPPETS}/_helper.py", "VALUE = '43'")
    assert course.build() == {"train", "predict"}
    assert course.read("model.txt") == "43"  # the script registered it as an output
    assert f"{EXERCISES}/averages_1.py" in course.parse_article().text

    downloads = course.root / "site/downloads/index"
    zipfile.ZipFile(downloads / "predict.zip").extractall(tmp_path / "zip")
    assert "43" in Project(tmp_path / "zip/predict").run("python", f"{SNIPPETS}/predict.py")
    printed = run_in_kernel(read_notebook(downloads / "predict.ipynb"), tmp_path / "zip")
    assert "\n43\n" in printed and "Not started." in printed

    shutil.copytree(course.root / SNIPPETS, course.root / "copy")
    course.write("copy/_helper.py", "VALUE = '44'")
    course.write_settings("snippets = 'copy'")
    assert course.get_statuses()["train"].startswith("stale")
