"""The workflows that `tfguide new` writes, run against a local repository."""

import re

import pytest
import yaml
from actions import GitHub
from averages import CHECK, add_exercise
from support import REPOSITORY, Project, git, install


@pytest.fixture
def starter(full, tmp_path):
    Project(tmp_path).run(full / "tfguide", "new", "mine", "--blank")
    return Project(tmp_path / "mine")


FIT = """
    import solver
    from tfguide import claim
    STEPS = 6
    slope = 0
    for _ in range(STEPS):
        slope += solver.RATE * (2 - slope)
    open("slope.txt", "w").write(str(slope))
    claim("The slope is near two", slope, near=2, within=0.3)
"""
USE = """
    from tfguide import claim, needs
    needs("fit")
    guess = 10 * float(open("slope.txt").read())
    claim("The guess is positive", guess, at_least=0)
"""


def test_a_week(starter, full, publisher, tmp_path):
    [libraries] = full.parent.glob("lib/*/site-packages")

    def install_release(version, rate):
        install(libraries, "solver", version)
        Project(libraries).write("solver.py", f"RATE = {rate}")

    log = tmp_path / "runs"
    log.touch()
    note = f"\nimport os\nos.write(os.open({str(log)!r}, os.O_WRONLY | os.O_APPEND), b'%s ')\n"

    def pop_runs():
        names = sorted(log.read_text().split())
        log.write_text("")
        return names

    def push_change(path, old, new, branch):
        starter.write(path, starter.read(path).replace(old, new))
        github.push(branch)

    def get_published_sentence():
        """The page's sentence. Pages and the branch must have the same."""
        page = github.pages.read("index.html")
        assert page == git(github.remote, "show", "gh-pages:index.html")
        return re.search(r"<p>(The .+?)</p>", page)[1]

    install_release("1.0", 0.5)
    (starter.root / "snippets/first.py").unlink()
    for name, code in {"fit": FIT, "use": USE, "other": ""}.items():
        starter.write_snippet(name, code)
        starter.write_snippet(name, starter.read(f"snippets/{name}.py") + note % name)
    add_exercise(starter, "averages_1")
    starter.write(CHECK, starter.read(CHECK) + note % "check")
    starter.write_page(
        "# Lines\n\nThe slope is {{ fit.slope:.2f }}, so we guess {{ use.guess:.1f }}.\n"
    )
    everything = ["check", "check", "fit", "other", "use"]
    github = GitHub(starter, full, publisher)
    github.variables = {"SHARDS": "2"}
    github.address = "https://lines.example"
    git(starter.root, "checkout", "--orphan", "pages")
    starter.write("CNAME", "lines.example\n")
    github.push("gh-pages")
    git(starter.root, "checkout", "--detach", "origin/main")

    # Monday: the course is published, from one run of each lesson.
    github.run("publish")
    assert pop_runs() == everything
    assert get_published_sentence() == "The slope is 1.97, so we guess 19.7."
    assert 'rel="canonical" href="https://lines.example/"' in github.pages.read("index.html")
    assert git(github.remote, "show", "gh-pages:CNAME") == "lines.example\n"
    assert not [path for path in github.pages.read_tree(".") if "fit.json" in path]

    # Tuesday: a pull request changes only prose.
    push_change("docs/index.md", "we guess", "we predict", "prose")
    report = github.run("pull-request", "prose").summary
    assert pop_runs() == []
    assert "No lesson changed" in report and "records are fresh: 5" in report

    # Wednesday: one weakens the model within its bounds, and is merged.
    push_change("snippets/fit.py", "STEPS = 6", "STEPS = 3", "weaker")
    report = github.run("pull-request", "weaker").summary
    assert pop_runs() == ["fit", "use"]
    assert "2 of 3 lessons changed" in report and "docs/index.md:3" in report
    assert re.search(r"The slope is near two.*1\.96875.*1\.75", report)
    assert get_published_sentence() == "The slope is 1.97, so we guess 19.7."
    github.variables = {}
    github.push("main")
    assert "2 of 3 lessons changed" in github.run("publish").summary
    assert pop_runs() == everything
    assert get_published_sentence() == "The slope is 1.75, so we predict 17.5."

    # Thursday: one breaks a claim. Merged all the same, it publishes nothing.
    push_change("snippets/fit.py", "STEPS = 3", "STEPS = 2", "broken")
    broken = github.run("pull-request", "broken", fails=["check"])
    assert pop_runs() == ["fit"]
    assert "::error file=snippets/fit.py,line=8::" in broken.log
    assert "| **FAILS** | snippets/fit.py | The slope is near two | 1.5 |" in broken.summary
    github.variables = {"SHARDS": "2"}
    github.push("main")
    for run in (broken, github.run("publish", fails=["record"])):
        assert "1 lesson failed: fit." in run.summary
        assert "| <del>1.75</del> → <b>1.5</b> | near 2 within 0.3 |" in run.summary
        assert "use: it needs 'fit', which failed" in run.summary
        assert "<del>1.75</del> → <ins>1.5</ins>" in run.artifacts["report"]["report.html"].decode()
    github.variables = {}
    assert get_published_sentence() == "The slope is 1.75, so we predict 17.5."
    push_change("snippets/fit.py", "STEPS = 2", "STEPS = 3", "main")
    pop_runs()

    # Friday: a library has a new release. The site follows it only at the next publishing.
    github.upgrade = lambda: install_release("2.0", 0.75)
    report = (weekly := github.run("weekly")).summary
    assert b"<ins>1.96875</ins>" in weekly.artifacts["report"]["report.html"]
    assert pop_runs() == everything
    assert re.search(r"solver.*1\.0.*2\.0", report)
    assert re.search(r"The slope is near two.*1\.75.*1\.96875", report)
    assert get_published_sentence() == "The slope is 1.75, so we predict 17.5."
    github.run("publish")
    assert get_published_sentence() == "The slope is 1.97, so we predict 19.7."


TRAIN = """
    from pathlib import Path
    import keras
    import numpy as np
    from tfguide import claim, make_repeatable
    make_repeatable(0)
    x, y = np.loadtxt("data/line.csv", delimiter=",", unpack=True)
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
    model.compile(keras.optimizers.SGD(0.3), "mse")
    losses = model.fit(x, y, epochs=60, verbose=0).history["loss"]
    model.save("line.keras")
    Path("docs/losses.txt").write_text(f"{len(losses)} epochs")
    claim("It fits", losses[-1], at_most=1e-4)
"""
PREDICT = """
    import keras
    import numpy as np
    from tfguide import claim, needs
    needs("train")
    answer = keras.saving.load_model("line.keras").predict(np.array([2.0]), verbose=0)[0, 0]
    claim("It continues the line", answer, near=7, within=0.01)
"""


@pytest.mark.matrix
def test_the_starter_and_a_shared_model_are_published_past_committed_records(
    starter, full, publisher
):
    starter.write_settings('records = "./records/"')
    starter.write_snippet("train", "print('an earlier version')"), starter.update_records("train")
    starter.write("data/line.csv", "".join(f"{n / 10},{3 * n / 10 + 1}\n" for n in range(-10, 11)))
    starter.write_snippet("train", TRAIN), starter.write_snippet("predict", PREDICT)
    starter.write("docs/line.md", "At 2 it gives {{ predict.answer:.2f }}. [Losses](losses.txt)")
    github = GitHub(starter, full, publisher)
    github.variables = {"SHARDS": "2"}
    github.run("publish")
    assert "slope of 2.000" in github.pages.read("index.html")
    assert "At 2 it gives 7.00." in github.pages.read("line/index.html")
    assert github.pages.read("losses.txt") == "60 epochs"
    assert "line.keras" not in git(github.remote, "ls-tree", "-r", "gh-pages")
    assert "3 skipped" in github.run("pull-request").log


def test_nothing_is_recorded_from_another_branch_or_with_a_bad_count_of_shards(starter):
    github = GitHub(starter, None, None)
    github.push("draft")
    assert github.run("publish", "draft").log == ""
    github.variables = {"SHARDS": "two"}
    assert "\n::error::The variable SHARDS must" in github.run("publish", fails=["plan"]).log


def test_a_new_course_gets_only_its_own_workflows(starter):
    names = sorted(file.stem for file in (starter.root / ".github/workflows").iterdir())
    assert names == ["publish", "pull-request", "weekly"]


def test_no_workflow_gives_a_pull_request_a_runner_of_ours_or_the_right_to_write():
    for file in (REPOSITORY / ".github/workflows").iterdir():
        workflow = yaml.safe_load(file.read_text())
        assert "permissions" in workflow
        if "pull_request" in str(workflow[True]):  # YAML reads the key `on` as true
            assert {job["runs-on"] for job in workflow["jobs"].values()} == {"ubuntu-latest"}
            assert not re.search(r"\bwrite|pull_request_target", file.read_text())
