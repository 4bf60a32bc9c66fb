"""Courses whose `.tfguide/` commit 58716e0 wrote, which ran snippets in the course itself."""

import json
import os
import shutil
from pathlib import Path

import pytest
from support import Project

from tfguide.model.record import serialize_record

STATES = Path(__file__).parent.parent / "format_5"
OUTPUTS = {"saved/model": "trained", "docs/plot.txt": "trained"}


@pytest.fixture(params=["built", "killed"])
def old_course(request, tmp_path):
    """In "killed", a run had overwritten one data file, removed another and written `half`, and
    the outputs of `train` had been moved into `.tfguide/`."""
    course = Project.create_minimal(shutil.copytree(STATES / request.param, tmp_path / "old"))
    (course.root / "cache").rename(course.root / ".tfguide")
    for journal in course.root.glob(".tfguide/running/*/holds"):
        journal.touch()  # the run ended when its files were last written
    return course


def test_a_record_of_format_5_opens_whole(old_course):
    content = old_course.read(".tfguide/records/train.json").encode()
    assert json.loads(content)["format"] == 5
    assert serialize_record(old_course.load_record("train"))[0] == content


def test_files_come_back_and_outputs_stay_outputs(old_course):
    assert old_course.build("--frozen") == set()
    assert old_course.read_tree("data") == {"kept.csv": b"mine\n", "removed.csv": b"mine too\n"}
    assert {path: old_course.read(path) for path in OUTPUTS} == OUTPUTS
    assert not (old_course.root / "half").exists()

    old_course.write_snippet(
        "use", "import tfguide\ntfguide.needs('train')\nprint(*open('saved/model'))"
    )
    assert (
        old_course.update_records() == {"use"} and old_course.get_printed_text("use") == "trained\n"
    )
    old_course.update_records("train", "--force")
    assert old_course.get_printed_text("train") == "False\n"
    for name in ("train", "use"):
        old_course.write_snippet(name, "")
    old_course.update_records()
    assert not any((old_course.root / path).exists() for path in ("saved", *OUTPUTS))


@pytest.mark.parametrize("old_course", ["killed"], indirect=True)
def test_a_file_saved_since_the_kill_stays_and_the_original_is_set_aside(old_course):
    [journal] = old_course.root.glob(".tfguide/running/*/holds")
    os.utime(journal, (0, 0))
    old_course.write("data/kept.csv", "newer")
    copy = old_course.tfguide("status").partition("data/kept.csv is now ")[2].splitlines()[0]
    assert (old_course.read("data/kept.csv"), old_course.read(copy)) == ("newer", "mine\n")
