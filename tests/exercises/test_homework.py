"""The setting `homework`, and the notebook of a page that has only exercises."""

import pytest
from averages import BLOCKS, CHECK, SOLUTION, STARTER, add_exercise
from kernel import read_notebook, run_in_kernel, sources
from matrix import sample_cases
from pages import convert_page

from tfguide.exercises.discovery import Exercise
from tfguide.project.course import Course
from tfguide.util.errors import CourseError

SECRET = "xyzzy"
BUILDERS = sample_cases(["mkdocs", "zensical"])


@pytest.fixture
def course(course):
    add_exercise(course, "averages_1")
    add_exercise(course, "other_1")
    course.write("exercises/solutions/_shared.py", f"{SECRET} = 1\n")
    claim = f"from tfguide import claim\nclaim('{SECRET}', 1, at_most=2)\n"
    course.write(SOLUTION, f"import solutions._shared\n{claim}{BLOCKS[SOLUTION]}print('{SECRET}')")
    course.write_settings("homework = ['averages_*']")
    course.write_page("# Week 3\n\n{{ exercise averages_1 }}\n")
    return course


def list_leaks(course, directory):
    return [path for path, it in course.read_tree(directory).items() if SECRET.encode() in it]


@pytest.mark.parametrize(
    "pattern",
    ["averages_1", "av*", "av*.py", "exercises/av*", "./exercises/av*.py", SOLUTION, "**/av*"],
)
def test_a_glob_matches_a_name_or_a_path(course, pattern):
    course.write_settings(f"homework = [{pattern!r}]")
    loaded = Course.find(course.root)
    assert [name for name in loaded.list_exercises() if loaded.is_homework(name)] == ["averages_1"]


def test_each_glob_must_match_an_exercise(course):
    course.write_settings("jobs = 1\nhomework = ['other_*', 'avrages_*']")
    with pytest.raises(CourseError, match=r"pyproject.toml:3: .*'avrages_\*'.*mean 'averages_1'"):
        Course.find(course.root)


@pytest.mark.parametrize("builder", BUILDERS)
def test_the_site_has_everything_but_the_solution(course, builder):
    course.write("docs/other.md", "# Other\n\n{{ exercise other_1 }}\n")
    (course.root / "docs/files").symlink_to("../exercises")
    course.write_settings("homework = ['averages_*']\nassets = ['docs/**']")
    output = course.tfguide("build", "--with", builder)
    assert "docs/files/solutions/averages_1.py: not published, as `homework`" in output
    assert list_leaks(course, "site") == []
    assert (course.root / "site/files/solutions/other_1.py").exists()
    article = course.parse_article()
    assert [it.text for it in article.select("summary")] == ["Show the hint"]
    assert "def mean" in article.pre.text
    assert (course.root / "site" / article.select_one("a[download]")["href"]).exists()
    assert "Show the solution" in course.parse_article("other/index.html").text
    assert "Show the solution" in course.read("site/downloads/other.ipynb")


def test_a_page_with_only_homework_has_a_notebook_that_checks_it(course, tmp_path):
    (course.root / SOLUTION).unlink()
    course.build()
    notebook = read_notebook(course.root / "site/downloads/index.ipynb")
    assert sources(notebook, "markdown")[0] == "# Week 3"
    starter, check = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell, source in (starter, BLOCKS[SOLUTION]), (check, check.source):
        notebook.cells.append(type(cell)(cell, source=source, id=f"c{len(notebook.cells)}"))
    printed = run_in_kernel(notebook, tmp_path)
    assert printed.startswith("Not started.") and printed.endswith("Correct!\n")


def test_an_exercise_has_a_notebook_even_if_its_lesson_has_no_download(course):
    course.write_snippet(
        "lesson", f'# %% a tags=["remove-cell"]\nx = "{SECRET}"\n# %% b\nprint(len(x))\n'
    )
    course.write_page("{{ cell lesson.b }}\n\n{{ exercise averages_1 }}\n")
    assert "this lesson has no download" in course.tfguide("build")
    assert "check_here" in course.read("site/downloads/index.ipynb")
    assert list_leaks(course, "site") == []


@pytest.mark.parametrize("builder", BUILDERS)
def test_including_or_importing_the_solution_fails_the_build(course, builder):
    course.write(
        "mkdocs.yml", course.read("mkdocs.yml") + "markdown_extensions: [pymdownx.snippets]"
    )
    course.write(CHECK, f"import solutions.averages_1\n{BLOCKS[CHECK]}")
    course.write("nested.txt", '--8<-- "exercises/solutions/_shared.py:1:1"')
    course.write("docs/a.md", f'# A\n\n--8<-- "{SOLUTION}"\n\n--8<-- "nested.txt"\n')
    course.write("docs/b.md", '--8<-- "exercises/solutions/other_1.py"\n')
    output = course.tfguide("build", "--with", builder, status=1)
    assert f"docs/index.md:3: this exercise cannot import {SOLUTION}" in output
    assert f"docs/a.md:3: {SOLUTION} cannot be included" in output
    assert "docs/a.md: exercises/solutions/_shared.py cannot be included" in output
    assert "docs/b.md" not in output


def test_a_fence_that_runs_cannot_include_the_solution(course):
    config = course.read("mkdocs.yml") + "markdown_extensions: [pymdownx.snippets]"
    course.write("mkdocs.yml", config)
    course.write_settings("homework = ['averages_1']\nexecute = ['docs/*.md']")
    course.write("docs/a.md", f'```python\n--8<-- "{SOLUTION}"\n```\n')
    assert f"{SOLUTION} cannot be included" in course.tfguide("record", status=1)


def test_a_lesson_that_reads_the_solution_fails(course):
    course.write_snippet("shows", f"print(open({SOLUTION!r}).read())")
    course.write_snippet("public", "print(open('exercises/solutions/other_1.py').read())")
    message = f"snippets/shows.py: a lesson cannot read {SOLUTION}"
    output = course.tfguide("record", status=1)
    assert output.count(message) == 1 and "snippets/public.py" not in output
    assert list_leaks(course, ".tfguide/records") == []
    course.write_settings("homework = ['other_1']")  # after its record was saved
    assert "public  broken: snippets/public.py: a lesson" in course.tfguide("status", status=1)


def test_hidden_code_in_a_check_is_refused(course):
    course.write(CHECK, f"{BLOCKS[CHECK]}### BEGIN HIDDEN TESTS\n{SECRET}\n### END HIDDEN TESTS\n")
    page = convert_page(course, "{{ exercise averages_1 }}")
    assert f"{CHECK} cannot have hidden code" in str(page.diagnostics[0])
    assert not page.files


def test_pytest_tests_the_solution_if_it_exists(course):
    assert "2 passed" in course.run("pytest", CHECK, "--record")
    assert course.read_tree(".tfguide/records") and list_leaks(course, ".tfguide/records") == []
    course.write(SOLUTION, "def mean(numbers): return 0")
    (course.root / "exercises/solutions/other_1.py").unlink()
    course.write("exercises/other_1.py", BLOCKS[SOLUTION])
    course.write_settings("homework = ['*']")
    output = course.run("pytest", "exercises", status=1)
    assert f"{SOLUTION}: the solution fails" in output
    assert "exercises/other_1.py: the starter passes" in output
    assert "2 failed, 1 passed" in output


def test_the_command_neither_prints_nor_offers_the_solution(course):
    output = course.tfguide("exercise", "averages_1", "--solution", status=1)
    assert output.startswith("averages_1 is homework, so its solution is not published")
    assert "--solution" not in course.tfguide("exercise", "averages_1", "--hint")
    course.write(STARTER, BLOCKS[SOLUTION])
    assert "--solution" not in course.tfguide("exercise", "averages_1")


@pytest.mark.parametrize("stderr", ["hide", "fail"])
def test_the_stderr_setting_does_not_apply_to_an_answer(course, stderr):
    course.write_settings(f"stderr = {stderr!r}")
    answer = Exercise(Course.find(course.root), "averages_1").parse_file(STARTER)
    assert (answer.removed_streams, answer.fatal_stderr_cells) == ([], [])
