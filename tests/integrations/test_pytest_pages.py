"""pytest fails on a directive or an inline value that names something missing."""

import pytest
from averages import CHECK, add_exercise
from matrix import sample_cases
from support import notebook

LESSON = "# %% start\ntotal = 3\nscores = {'a': 1}\n# %% end\nlate = 1\n"


@pytest.mark.parametrize("options", sample_cases([["--stale"], []]))
def test_deleting_a_lesson_fails_the_page_that_uses_it(course, options):
    lesson = course.write_snippet("sums", LESSON)
    course.write_page("# Home\n\nIt is {{ sums.total }}.")
    assert "2 passed" in course.run("pytest", "--record")
    lesson.unlink()
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(course.write("../summary", ""))}
    output = course.run("pytest", *options, status=1, env=env)
    assert "| docs/index.md:3: unknown snippet 'sums'" in course.read("../summary")
    assert "::error file=docs/index.md,line=3::docs/index.md:3: " in output and "'sums'" in output


def test_the_course_is_collected_beside_testpaths(course):
    def list_test_files(*options):
        output = course.run("pytest", "--collect-only", "-q", *options)
        return sorted(line.partition("::")[0] for line in output.splitlines() if "::" in line)

    course.write("pytest.ini", "[pytest]\ntestpaths = tests snippets")
    course.write("tests/test_own.py", "def test_it(): pass")
    course.write("docs/test_fragment.py", "raise ImportError")
    course.write("docs/book.py", "# %% [markdown]\n# {{ sums.total }}\n# %%\nraise ImportError")
    course.write_settings("unchecked = ['docs/book.py']")
    course.write("docs/plain.md", "# No directives")
    course.write_snippet("sums", LESSON)
    course.write_page("{{ sums.total }}")
    add_exercise(course, "averages_1")
    files = ["docs/book.py", "docs/index.md", CHECK, CHECK, "snippets/sums.py"]
    assert list_test_files() == [*files, "tests/test_own.py"]
    assert list_test_files("--ignore=docs", "--ignore=tests/test_own.py") == files[2:]


@pytest.mark.parametrize("options", sample_cases([[], ["--stale"], ["-n", "2"], ["--shard=1/2"]]))
def test_each_missing_name_is_reported_with_its_line_as_by_the_build(course, options):
    course.write(
        "mkdocs.yml", course.read("mkdocs.yml") + "markdown_extensions: [pymdownx.snippets]"
    )
    course.write_snippet("sums", LESSON)
    course.write("part.txt", "{{ sums.included }}")
    course.write("docs/outer.md", '--8<-- "part.txt"')
    course.write("docs/labs/sums.js", "")
    course.write_page(
        """
        {{ sums.total }}, `{{ gone.x }}`, {{ sums.gone }}

        {{ cell sums.gone }}

        {{ claims gone }}

        ${{ sums.scores["b"] }}$ and {{ sums.late @ start }}

        {{ lab sums with gone }}

        {{ exercise gone }}

        ```text title="Code"
        {{ cell gone }}
        ```

        !!! note

            {{ output gone }}
        """,
    )
    if options == ["--stale"]:
        course.update_records()
    output = course.run("pytest", *options, status=1)
    expected = [
        it for it in course.tfguide("build", status=1).splitlines() if it.startswith("docs/")
    ]
    assert len(expected) == 9
    assert {
        it for it in output.splitlines() if it.startswith(("docs/index.md:", "docs/outer.md:"))
    } == set(expected)


def test_values_come_from_this_run_and_never_from_a_stale_record(course):
    course.write_snippet("sums", LESSON)
    course.write("docs/own.md", "```{python}\nx = 1\n```\n\n{{ own.x }} {{ sums.total }}")
    course.write("docs/book.ipynb", notebook("print(f'{{1}}')"))
    course.update_records()
    course.write_snippet("sums", LESSON.replace("total", "renamed"))
    output = course.run("pytest", "--stale", status=1)
    assert "docs/own.md:5: " in output and "1 failed" in output
    course.write("docs/own.md", course.read("docs/own.md").replace("total", "renamed"))
    course.run("pytest", "--stale", "docs")  # `sums` is stale, and not selected


@pytest.mark.matrix
def test_a_macro_is_not_taken_for_a_missing_lesson(course):
    course.write("mkdocs.yml", course.read("mkdocs.yml").replace("search", "macros"))
    course.write_page("{{ config.site_name }}\n\n{{ cell gone }}")
    output = course.run("pytest", status=1)
    assert "docs/index.md:3: " in output and "docs/index.md:1: " not in output
