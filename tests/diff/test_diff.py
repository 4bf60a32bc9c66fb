"""`tfguide diff`, on the records of real runs."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from support import Project, git

from tfguide.cache.repository import save_record
from tfguide.cli.diff import print_diff
from tfguide.model.record_layout import split_cell_texts
from tfguide.project.course import Course
from tfguide.util.errors import CourseError

FIXTURES = Path(__file__).parent.parent

MODEL = """
import numpy as np
import plotly.graph_objects as go
from tfguide import claim, publish

SKILL = 0.98
DRIFT = 0.0

# %% start
accuracy = SKILL / 2
print("steady")

# %% train
accuracy = SKILL
mean = 1.2345678 + DRIFT
print("accuracy", accuracy)
print("mean", mean)
go.Figure(go.Scatter(x=[1, 2], y=np.array([0.5, SKILL]))).show(alt="Learning")
go.Figure(go.Scatter(y=np.array([0, mean]))).show(alt="Means")
publish(curve=[0.5, SKILL])
open("docs/score.txt", "w").write(str(SKILL))
claim("Few mistakes", 1 - accuracy, at_most=0.5)
claim("Most are right", accuracy, at_least=0.9)
claim("The mean is modest", mean, at_most=10)
claim("The mean is exact", mean, near=1.2345678, within=1e-6)
claim("It is a share", accuracy <= 1)
"""

PAGE = """
---
title: Front matter shifts no line
---
# Model

{{ cell model.start }}

It starts at {{ model.accuracy:.2f }}. Then it *learns*.

{{ cell model.train }}

Look! It ends at **{{ model.accuracy:.2f }}**, i.e. far
above {{ model.accuracy @ start:.0f }}. Still {{ model.accuracy:.0f }}. Mean: {{ model.mean }}.

Type `{{ model.SKILL }}`. <!-- {{ model.SKILL }} --> So $a = {{ model.SKILL:.3f }}$.

| Skill | {{ model.SKILL:.1%}} |
|---|---|

![A score of {{ model.SKILL:.0%}}](score.txt)

--8<-- "aside.txt"
"""


def create_notebook(*cells):
    prose = new_markdown_cell("First line.\n\nSo far, {{ tour.n }}.")
    notebook = new_notebook(cells=[*map(new_code_cell, cells), prose, new_code_cell("n = 100")])
    return json.dumps(notebook).encode()


@pytest.fixture(scope="module")
def changed_course(tmp_path_factory):
    """A course in a repository's subdirectory, whose records changed since they were committed."""
    course = Project.create_minimal(tmp_path_factory.mktemp("changed_course") / "mon cours é")
    course.write_settings('records = "kept"')
    includes = "markdown_extensions: [pymdownx.snippets]\n"
    course.write("mkdocs.yml", course.read("mkdocs.yml") + includes)
    course.write("aside.txt", "Included: {{ model.SKILL:.4f }}.")
    course.write("docs/index.md", b"\xef\xbb\xbf" + PAGE[1:].replace("\n", "\r\n").encode())
    course.write("docs/tour.ipynb", create_notebook("n = 1"))
    course.write_snippet("model", MODEL)
    for name in ("gone", "same", "tidied"):
        course.write_snippet(name, "print('one')\nprint('two')")
    course.update_records()
    repository = course.root.parent
    git(repository, "init"), git(repository, "add", "-A"), git(repository, "commit", "-m", "Old")
    course.old = shutil.copytree(course.root, tmp_path_factory.mktemp("old") / "checkout")

    course.write_snippet("model", MODEL.replace("0.98", "0.91").replace("= 0.0", "= 5e-7"))
    course.write("docs/tour.ipynb", create_notebook("n = 7", "unrelated = 0", "n = 2"))
    course.write_snippet("tidied", "# %% a\nprint('one')\n# %% b\nprint('two')")
    course.write_snippet("added", "print(1)")
    (course.root / "snippets/gone.py").unlink()
    course.update_records()
    course.report = course.tfguide("diff", "HEAD")
    return course


@pytest.fixture
def report(capsys):
    """The command within this process, which loads MkDocs only once."""

    def run(course, old, output_format="text"):
        assert print_diff(Course.find(course.root), str(old), output_format, True, False) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def small_course(course, tmp_path):
    """A recorded course, with a copy of its records at `old`."""
    course.write_snippet("a", "from tfguide import claim\nx = 2\nclaim('Small', x, at_most=3)")
    course.update_records()
    course.old = shutil.copytree(course.root / ".tfguide/records", tmp_path / "old")
    return course


def update_record(course, name, **fields):
    save_record(Course.find(course.root), name, replace(course.load_record(name), **fields))


def create_cells(text):
    return [{"name": "a", "code": "", "outputs": [{"output_type": "stream", "text": text}]}]


def test_claims_come_closest_to_failing_first(changed_course):
    claims = changed_course.report.split("first\n")[1].split("The margin is")[0].splitlines()[1:]
    assert claims == [
        "* model: Most are right",
        "    value: 0.98 -> 0.91   bound: at least 0.9   margin: 0.08 -> 0.01"
        "   relative margin: 1.1%",
        "* model: The mean is exact",  # its last digit took half of the margin
        "    value: 1.234568   bound: near 1.234568 within 1e-06   margin: 1e-06 -> 5e-07"
        "   relative margin: 50.0%",
        "* model: Few mistakes",
        "    value: 0.02 -> 0.09   bound: at most 0.5   margin: 0.48 -> 0.41"
        "   relative margin: 82.0%",
    ]


def test_each_sentence_that_reads_differently_is_given_with_its_line(changed_course):
    assert [line for line in changed_course.report.splitlines() if line.startswith("* docs/")] == [
        "* docs/index.md:8: It starts at [0.49 -> 0.46].",
        "* docs/index.md:12: It ends at [0.98 -> 0.91], i.e. far above 0.",
        "* docs/index.md:15: So $a = [0.980 -> 0.910]$.",
        "* docs/index.md:17: Skill | [98.0% -> 91.0%]",
        "* docs/index.md:20: A score of [98% -> 91%]",
        "* docs/index.md: Included: [0.9800 -> 0.9100].",
        "* docs/tour.ipynb:cell 4:line 3: So far, [1 -> 2].",  # though cells were added above it
    ]


def test_output_figures_and_files_are_listed_and_noise_is_counted(changed_course):
    for line in (
        "SKILL was 0.98 and is now 0.91",
        "@@ the cell 'train' @@\n    - accuracy 0.98\n    + accuracy 0.91\n\n",
        "The figure \"Learning\" in the cell 'train' changed: data[0].y\n",
        "The published data changed: curve\n",
        "The file docs/score.txt changed",
        "last digits differ: 1 claim, 1 figure, 1 printed line, 1 sentence.",
    ):
        assert line in changed_course.report
    assert not any(
        word in changed_course.report for word in ("Means", "modest", "steady", "is a share")
    )


def test_added_removed_and_unchanged_lessons_are_listed(changed_course):
    assert "4 of 6 lessons changed" in changed_course.report
    assert "* New: added\n* Removed: gone\n" in changed_course.report
    assert "The same results from changed code or data: tidied." in changed_course.report


def test_a_checkout_a_records_directory_and_a_revision_give_one_report(changed_course, report):
    for old in (changed_course.old, changed_course.old / "kept", "HEAD:mon cours é/kept"):
        assert (
            report(changed_course, old).split("\n", 2)[2] == changed_course.report.split("\n", 2)[2]
        )


def test_git_shows_only_the_lines_that_changed(changed_course):
    lines = git(changed_course.root, "diff", "-U0", "kept/model.json").splitlines()
    added = [line[1:].strip() for line in lines if line.startswith("+ ")]
    assert '"SKILL = 0.91\\n",' in added and '"accuracy 0.91\\n",' in added
    assert not any("steady" in line or "is a share" in line for line in added)


def test_it_runs_nothing_and_reports_a_stale_lesson_as_unknown(small_course):
    assert "No lesson changed" in (output := small_course.tfguide("diff", small_course.old))
    assert "unknown" not in output
    small_course.write_snippet("a", small_course.read("snippets/a.py").replace("x = 2", "x = 4"))
    assert "lesson changed" not in small_course.tfguide("diff", small_course.old)
    small_course.write_snippet("b", "open('../ran', 'w')")
    output = small_course.tfguide("diff", small_course.old)
    assert "The results of 2 lessons are unknown" in output
    assert "* a: snippets/a.py changed\n* b: it has no record" in output
    assert not (small_course.root.parent / "ran").exists()


def test_libraries_and_devices_are_given_for_each_side(small_course):
    libraries = small_course.load_record("a").libraries
    update_record(
        small_course, "a", libraries=libraries | {"numpy": "9.0"}, device={"name": "Tesla T4"}
    )
    output = small_course.tfguide("diff", small_course.old, "--frozen")
    assert f"numpy: {libraries['numpy']} -> 9.0" in output and "CPU -> Tesla T4" in output
    assert f"Unchanged: python {libraries['python']}" in output
    assert "Not up to date" not in output


def test_what_cannot_be_compared_is_refused_and_an_empty_directory_makes_all_new(
    small_course, report
):
    (
        git(small_course.root, "init"),
        git(small_course.root, "add", "docs"),
        git(small_course.root, "commit", "-m", "Docs"),
    )
    Project(small_course.old).write("newer/a.json", '{"format": 99, "checksum": ""}')
    Project(small_course.old).write("other/a.json", '{"format": 99}')
    for old, message in {
        "missing": "neither a directory nor a git revision",
        "--all": "neither a directory nor a git revision",
        "": "neither a directory nor a git revision",
        "HEAD": "contains no earlier records",
        small_course.root: "contains no earlier records",  # the present ones would always match
        small_course.old / "other": "contains no earlier records",
        small_course.old / "newer": "newer/a.json: this record has format 99",
    }.items():
        with pytest.raises(CourseError, match=message):
            report(small_course, old)
    (small_course.old / "empty").mkdir()
    assert "New: a" in report(small_course, small_course.old / "empty")
    (small_course.old / "a.json").write_bytes((small_course.old / "a.json").read_bytes()[:200])
    assert "With a damaged old record: a" in report(small_course, small_course.old)


def test_it_reads_format_1(course, report):
    shutil.copytree(FIXTURES / "format_1", course.root, dirs_exist_ok=True)
    (course.root / "docs/total.txt").unlink()
    course.write_snippet(
        "sums", course.read("snippets/sums.py").replace("equals=12", "at_least=12")
    )
    course.write("snippets/numbers.csv", "1,2,4")
    course.write_page("It is {{ sums.total }}.")
    course.update_records()
    output = report(course, FIXTURES / "format_1")
    assert "1 of 2 lessons changed" in output
    assert "(bound loosened)\n    value: 12 -> 14   bound: equals 12 -> at least 12\n" in output
    assert "docs/index.md:1: It is [12 -> 14]." in output and '"Three bars"' in output
    assert "file docs/total.txt changed" in output
    course.write("snippets/numbers.csv", "3,2,1")
    course.update_records()
    assert "total.txt" not in report(course, FIXTURES / "format_1")


@pytest.mark.parametrize("version", [3, 4])
def test_a_record_of_format_3_or_4_opens_whole_and_is_still_fresh(course, report, version):
    shutil.copytree(FIXTURES / "format_2/snippets", course.root / "snippets")
    shutil.copytree(FIXTURES / f"format_{version}/records", course.root / ".tfguide/records")
    stored, record = (
        json.loads(course.read(".tfguide/records/falls.json")),
        course.load_record("falls"),
    )
    cells = split_cell_texts(record.cells) if version == 4 else record.cells
    claims = [claim._asdict() for claim in record.claims]
    assert [claim.pop("scale") for claim in claims] == [None]
    opened = vars(record) | {"cells": cells, "claims": claims, "format": version}
    assert opened == stored | {"is_complete": True, "possible_inputs": None}
    assert "format" not in course.get_statuses()["falls"]  # though this Python may not be its own
    update_record(course, "falls")
    assert course.load_record("falls") == record
    course.update_records("--force")
    assert course.load_record("falls").claims[0].scale == 1
    assert "No lesson changed" in report(course, FIXTURES / f"format_{version}")


def test_a_courses_words_stay_text_in_markdown(small_course, report):
    words = "a | *b* _c_ `d` <img src=x> [e](f) ![g](h) ~~i~~ &amp; $j$ \\ https://k.example #"
    claim = small_course.load_record("a").claims[0]._replace(statement=words, value=words)
    update_record(
        small_course, "a", claims=[claim], cells=create_cells("```\n</details><h1>l</h1>\n")
    )
    markdown = report(small_course, small_course.old, "markdown")
    html = MarkdownIt().enable(["table", "strikethrough"]).render(markdown)
    page = BeautifulSoup(html, "html.parser")
    deleted, added = page.select("table")
    assert [cell.text for cell in added.select("td")[1:3]] == [f"{words} (new)", words]
    assert "Small (deleted)" in deleted.text
    assert "+ </details><h1>l</h1>" in page.details.code.text
    assert not page.select("img, a, em, s, h1, td code")


def test_markdown_is_utf_8_whatever_a_path_is(small_course, report):
    old = small_course.old.rename(small_course.old.with_name("caf\udce9"))
    assert "No lesson changed" in report(small_course, old, "markdown")


def test_markdown_fits_a_summary_and_keeps_what_is_closest_to_failing(small_course, report):
    claim = small_course.load_record("a").claims[0]
    many = [claim._replace(statement=f"{'é' * 200} {n}", margin=3 - n / 1e3) for n in range(3000)]
    update_record(
        small_course, "a", cells=create_cells("".join(f"line {n}\n" for n in range(5000)))
    )
    markdown = report(small_course, small_course.old, "markdown")
    assert "+ line 0\n" in markdown and "+ line 4999\n" in markdown and len(markdown) < 5000
    assert "+ line 2500\n" in report(small_course, small_course.old)

    update_record(small_course, "a", claims=many)
    markdown = report(small_course, small_course.old, "markdown")
    assert 800_000 < len(markdown.encode()) < 2**20
    assert "é 2999 " in markdown and "é 0 " not in markdown
    assert markdown.splitlines()[-2].startswith("**Shortened")
