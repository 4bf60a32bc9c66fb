"""`pytest --cov` counts the code that lessons call."""

import json

import pytest
from libraries import write_library
from support import notebook


@pytest.fixture
def library(course):
    write_library(course)
    course.write_snippet(
        "signs", "import sys, tiny_lib\nsys.path.append('x')\nprint(tiny_lib.get_sign(-2))"
    )
    course.write_snippet("coverage", "print('named as the library')")
    return course


def measure_files(course, *options, status=0):
    output = course.run("pytest", "--cov-report=json:../coverage.json", *options, status=status)
    assert "Warning" not in output
    return json.loads(course.read("../coverage.json"))["files"]


def test_scripts_notebooks_and_pages_count_and_their_records_do_not_change(start_method, library):
    library.write("docs/book.ipynb", notebook("import tiny_lib\ntiny_lib.double(1)"))
    library.write("docs/page.md", "```{python}\nimport tiny_lib\ntiny_lib.halve(1)\n```")
    library.write_snippet("write", "open('made.txt', 'w').close()")

    def read_metadata():
        files = library.read_tree(".tfguide/metadata").items()
        return {path: json.loads(content) | {"seconds": 0} for path, content in files}

    files = measure_files(library, "--cov=tiny_lib", "--cov-branch", "--record")
    assert files["src/tiny_lib/__init__.py"]["missing_lines"] == [11, 25]
    assert files["src/tiny_lib/__init__.py"]["missing_branches"] == [[9, 11], [15, 17]]
    assert files["src/tiny_lib/unused.py"]["missing_lines"] == [1]
    assert len(files) == 2
    records, metadata = library.read_tree(".tfguide/records"), read_metadata()
    assert all(status == "fresh" for status in library.get_statuses().values())
    library.run("pytest", "--record")
    assert library.read_tree(".tfguide/records") == records
    assert read_metadata() == metadata


@pytest.mark.parametrize("workers", [["-n", "2"], []])
@pytest.mark.matrix
def test_the_projects_configuration_applies_and_a_failed_run_counts(library, workers):
    library.write(
        ".coveragerc",
        """
        [run]
        source = src
        omit = src/tiny_lib/omitted.py
        branch = true
        relative_files = true
        patch = subprocess
        """,
    )
    library.write("src/tiny_lib/omitted.py", "x = 1")
    library.write_snippet("crash", "import tiny_lib.omitted\ntiny_lib.halve('text')")
    library.write("test_own.py", "import tiny_lib\ndef test_it(): tiny_lib.get_sign(1)")
    files = measure_files(library, "--cov", *workers, "-rN", "--tb=no", status=1)
    assert files.keys() == {"src/tiny_lib/__init__.py", "src/tiny_lib/unused.py"}
    assert files["src/tiny_lib/__init__.py"]["missing_lines"] == [15, 16, 17, 25]


def test_a_branch_from_the_end_of_a_cell_is_covered(course):
    course.write_snippet(
        "cells", "for x in [1]:\n    pass\n# %% a\n# %% b\n\n@staticmethod\ndef f():\n    pass\n"
    )
    file = measure_files(course, "--cov=snippets", "--cov-branch")["snippets/cells.py"]
    assert [1, 6] in file["executed_branches"] and not file["missing_branches"]


def test_stale_skips_nothing_while_coverage_is_measured(library):
    library.update_records()
    output = library.run("pytest", "--stale", "--cov=src", "--cov-fail-under=50")
    assert "2 passed" in output and "--stale skipped nothing, as coverage is measured" in output
    assert "2 skipped" in library.run("pytest", "--stale", "--cov=src", "--no-cov")
