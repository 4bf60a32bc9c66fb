"""pytest's warning filters reach a lesson."""

import os
import re

import pytest
from libraries import write_library
from matrix import sample_cases
from support import notebook

OLD_CALL = "import tiny_lib\n\ntiny_lib.call_old()"


@pytest.fixture
def library(course):
    write_library(course)
    course.write_snippet("old", OLD_CALL)
    return course


def test_a_warning_fails_with_the_lessons_line_and_is_not_recorded(start_method, library):
    library.write("docs/page.md", f"# Page\n\n```{{python}}\n{OLD_CALL}\n```")
    library.write("docs/book.ipynb", notebook(OLD_CALL, raises=True))
    library.write_snippet("leak", "x = 1\nopen('mkdocs.yml').read()")
    library.write_snippet("escape", "x = 1\n'\\d'")
    library.write_snippet(
        "thread",
        "import threading, tiny_lib\nthreading.Thread(target=lambda: tiny_lib.call_old()).start()",
    )
    library.write_snippet(
        "quiet", "from tfguide import claim\nclaim('It holds', [1.0], near=1, within=0.1)"
    )
    output = library.run("pytest", "-W", "error", "--record", status=1)
    assert "6 failed, 1 passed" in output
    for message in (
        r"snippets/old.py:3: tiny_lib.OldWarning: call_old \(v1\)",
        "docs/page.md:6: tiny_lib.OldWarning",
        "docs/book.ipynb.*3: tiny_lib.OldWarning",
        "snippets/leak.py:2: ResourceWarning",
        "snippets/escape.py:2: SyntaxError",
        "snippets/thread.py:2: tiny_lib.OldWarning",
    ):
        assert re.search(message, output), output
    assert list(library.read_tree(".tfguide/records")) == ["quiet.json"]


@pytest.mark.parametrize(
    ("ini_filters", "options", "status"),
    sample_cases(
        [
            (r"error\nignore:call_old .v\d", [], 0),
            ("ignore", ["-W", "error:call_old (v1):tiny_lib.OldWarning:__main__:3"], 1),
            ("error", ["-W", "ignore::DeprecationWarning"], 0),
            ("ignore::DeprecationWarning\\nerror", [], 1),
            ("error:::tiny_lib", [], 0),
            ("error:::__ma", [], 1),
            ("", ["-W", "error:::__ma", "-W", "error:call.old"], 0),
            ("error::UserWarning", [], 0),
        ],
        ("ignore", ["-W", "error:call_old (v1):tiny_lib.OldWarning:__main__:3"], 1),
    ),
)
def test_filters_have_pytests_syntax_and_precedence(library, ini_filters, options, status):
    ini_option = "filterwarnings=" + ini_filters.replace(r"\n", "\n")
    library.run("pytest", "-o", ini_option, *options, status=status)


def test_filters_do_not_change_a_record_and_tfguides_own_warnings_pass(library, tmp_path):
    library.write(
        "../site-packages/widgets.py",
        """
        import warnings
        class Widget:
            def _repr_html_(self):
                warnings.warn("called by tfguide", RuntimeWarning)
                return "<b>Widget</b>"
        def warn_twice():
            warnings.warn("hidden by default", DeprecationWarning)
            warnings.warn("shown by default", UserWarning)
        """,
    )
    library.env["PYTHONPATH"] += f"{os.pathsep}{tmp_path / 'site-packages'}"
    library.write_snippet("widget", "import widgets\nwidgets.warn_twice()\nwidgets.Widget()")
    library.update_records()
    records = library.read_tree(".tfguide/records")
    filters = ["error", "always::DeprecationWarning", "ignore::UserWarning"]
    library.run("pytest", "--record", *(f"-W{it}" for it in filters))
    assert library.read_tree(".tfguide/records") == records


def test_a_fresh_record_does_not_hide_a_warning(library):
    library.update_records()
    options = ["--stale", "-o", "filterwarnings=error"]
    assert "1 skipped" in library.run("pytest", *options, "-W", "default")
    output = library.run("pytest", *options, "--record", status=1)
    assert "--stale skipped nothing, as a warning filter" in output
    assert library.get_statuses()["old"] != "fresh"
