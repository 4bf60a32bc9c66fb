"""Notebooks that an old Jupyter saved, and the cost of being able to read them."""

import json

import pytest
from nbformat import v3
from support import notebook

from tfguide.project.parsers.notebook import parse_notebook
from tfguide.util.errors import CourseError


def format_3(*cells):
    made = v3.new_notebook(name="Old", worksheets=[v3.new_worksheet(cells=list(cells))])
    return v3.writes_json(made)


def test_a_notebook_of_format_3_is_run_and_shown(course):
    cells = v3.new_heading_cell("Sums"), v3.new_code_cell("total = 2 + 3\ntotal")
    course.write("docs/old.ipynb", format_3(*cells))
    assert course.build() == {"docs/old.ipynb"}
    article = course.parse_article("old/index.html")
    assert (article.h1.text, article.select_one(".tfg-output").text) == ("Sums", "5")


def test_its_saved_outputs_are_upgraded_too():
    saved = v3.new_output("pyout", output_text="one\ntwo", prompt_number=1)
    text = format_3(v3.new_code_cell("lines", outputs=[saved], prompt_number=1))
    [cell] = parse_notebook("old", "docs/old.ipynb", text, None, {}).cells
    assert [output["data"] for output in cell.saved_outputs] == [{"text/plain": "one\ntwo"}]


@pytest.mark.parametrize(
    "content", [{"nbformat": 3}, {"nbformat": 3, "worksheets": [{}]}, {"nbformat": 0}, [], {}]
)
def test_a_malformed_one_is_named(content):
    with pytest.raises(CourseError, match=r"^docs/old\.ipynb: not a Jupyter notebook"):
        parse_notebook("old", "docs/old.ipynb", json.dumps(content), None, {})


def test_a_cell_of_an_unknown_type_is_not_taken_for_prose():
    text = json.dumps({"cells": [{"cell_type": "Code", "source": "1"}]})
    with pytest.raises(CourseError, match="cell 1: unknown cell type 'Code'; did you mean 'code'"):
        parse_notebook("a", "docs/a.ipynb", text, None, {})


def test_an_unchanged_build_of_format_4_does_not_load_nbformat(course):
    course.write("docs/new.ipynb", notebook("1 + 1"))
    course.build()
    imported = course.tfguide("build", env={"PYTHONPROFILEIMPORTTIME": "1"}).split()
    assert "mkdocs.commands" in imported and "nbformat" not in imported
