"""`pytest --record`, `--stale` and `--shard`: CI runs a lesson once, and only if it must."""

import shutil

import pytest
from matrix import sample_cases
from support import notebook

RECORDS = ".tfguide/records"
EVERYTHING = ["answer", "answer", "page", "predict", "tour", "train"]


@pytest.fixture
def runs(course, tmp_path):
    """A lesson of each spelling, and an exercise. Returns a function that gives the runs since it
    was last called."""
    log = tmp_path / "runs"
    note = f"import os\nos.write(os.open({str(log)!r}, os.O_WRONLY | os.O_APPEND), b'%s ')\n"
    log.touch()
    head = note + "from tfguide import claim, needs\n"
    course.write_snippet("train", head % "train" + "W = 1\nopen('model.txt', 'w').write(str(W))")
    course.write_snippet(
        "predict",
        head % "predict" + "needs('train')\nSEED = 7\nprint(SEED)\n"
        "claim('It is small', int(open('model.txt').read()), at_most=2)\n"
        "claim('The seed is not two', SEED != 2)\n",
    )
    course.write("docs/tour.ipynb", notebook(head % "tour" + "claim('A tour', True)"))
    course.write("docs/page.md", f"Words.\n\n```{{python}}\n{head % 'page'}```\n")
    course.write("exercises/limit.txt", "1")
    course.write("exercises/guess.py", head % "answer" + "needs('train')\nguess = 1 / 0")
    course.write(
        "exercises/solutions/guess.py",
        head % "answer" + "needs('train')\nguess = int(open('model.txt').read())",
    )
    course.write(
        "exercises/checks/guess.py",
        "def check(answer):\n    assert answer.guess <= int(open('exercises/limit.txt').read())",
    )

    def pop_names():
        names = sorted(log.read_text().split())
        log.write_text("")
        return names

    return pop_names


def replace_text(course, path, old, new):
    assert old in course.read(path)
    course.write(path, course.read(path).replace(old, new))


@pytest.mark.parametrize(
    ("start", "workers"), sample_cases([("fork", []), ("fork", ["-n2"]), ("spawn", [])])
)
def test_record_keeps_what_tfguide_record_would(course, runs, start, workers):
    course.env = {"TFGUIDE_START": start}
    assert "7 passed" in course.run("pytest", "--record", *workers)
    assert runs() == EVERYTHING
    assert course.read("model.txt") == "1"
    assert "7 skipped" in course.run("pytest", "--stale", *workers)
    assert course.update_records() == set() and runs() == []
    if start == "fork":
        kept = course.read_tree(RECORDS)
        course.update_records("--force")
        assert course.read_tree(RECORDS) == kept


def test_a_clone_pays_for_what_it_touches(course, runs, tmp_path):
    course.write(".gitignore", "model.txt")
    course.run("pytest", "--record")
    clone = course.clone(tmp_path / "clone")
    runs()

    def list_stale_runs(*options, status=0):
        clone.last_output = clone.run("pytest", "--stale", "-rs", *options, status=status)
        return runs()

    replace_text(clone, "docs/page.md", "Words", "Other words")
    assert list_stale_runs("--record") == []
    assert "the record of docs/tour.ipynb is fresh" in clone.last_output

    # The clone lacks the model, which is made again and turns out the same.
    clone.write("exercises/limit.txt", "5")
    assert list_stale_runs("--record") == ["answer", "train"]

    replace_text(clone, "snippets/train.py", "W = 1", "W = 1  # a weight")
    replace_text(clone, "docs/tour.ipynb", "True", "1 < 2")
    kept = clone.read_tree(RECORDS)
    assert list_stale_runs() == ["answer", "answer", "predict", "tour", "train"]
    assert clone.read_tree(RECORDS) == kept
    assert list_stale_runs("--record", "snippets", "docs") == ["tour", "train"]

    replace_text(clone, "snippets/train.py", "W = 1", "W = 3")
    assert list_stale_runs("--record", status=1) == ["answer", "answer", "predict", "train"]
    replace_text(clone, "exercises/checks/guess.py", "<=", ">")
    assert list_stale_runs("--record", status=1) == [
        "answer",
        "predict",
    ]  # the starter never gets that far
    assert "2 failed, 1 passed, 4 skipped" in clone.last_output


def test_only_the_written_seed_is_recorded_and_a_failing_one_is_not_forgotten(course, runs):
    options = ["snippets", "--record", "--stale", "--seeds"]
    assert "7 passed" in course.run("pytest", *options, "2")
    assert runs() == ["predict"] * 3 + ["train"]
    assert course.get_printed_text("predict") == "7\n"
    assert "9 skipped" in course.run("pytest", *options, "3")
    replace_text(course, "snippets/predict.py", "small", "little")
    for _ in range(2):
        assert "1 failed" in course.run("pytest", *options, "3", status=1)


def test_a_record_that_cannot_be_saved_fails_its_tests(course, runs):
    course.write(f"{RECORDS}/train.json/in-the-way", "")
    output = course.run("pytest", "--record", "snippets", status=1)
    assert "its record could not be saved" in output and "it needs 'train', which failed" in output


def test_shards_run_everything_once_between_them(course, runs):
    (course.root / "docs/build").mkdir()  # a name that pytest would pass over
    shutil.move(course.root / "docs/page.md", course.root / "docs/build")
    shares = []
    for number in (1, 2, 3, 4):
        course.run("pytest", "--record", "--shard", f"{number}/4")
        shares.append(runs())
    assert shares == [["answer", "answer", "predict", "train"], ["page"], ["tour"], []]
    assert "expected I/N" in course.run("pytest", "--shard", "5/4", status=4)
