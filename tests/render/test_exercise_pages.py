"""An exercise on its page, and in the downloaded notebook."""

import pytest
from averages import BLOCKS, CHECK, SOLUTION, STARTER, add_exercise
from kernel import read_notebook, run_in_kernel, sources

PAGE = "# Means\n\n{{ cell averages.first }}\n\n## Exercises\n\n{{ exercise averages_1 }}\n"
TASK = '"""Find the `mean`.\n\nOf *any* list, as in $x^2$ and <script>1</script> {{ a.b }}.\n"""'


@pytest.fixture
def course(course):
    add_exercise(course, "averages_1")
    course.write_snippet(
        "averages", "# %% first\nmean = 3\n# %% last\nprint('twice is', 2 * mean)\n"
    )
    course.write_page(PAGE)
    return course


def build_notebook(course):
    course.build()
    return read_notebook(course.root / "site/downloads/index/averages.ipynb")


@pytest.mark.parametrize("builder", ["mkdocs", "zensical"])
def test_the_page_has_the_task_and_starter_and_folds_the_rest(course, builder):
    course.write(STARTER, f"{TASK}\r\n\r\ndef mean(numbers): ...\r\n".encode("utf-8-sig"))
    course.build("--with", builder)
    exercise = course.parse_article().select_one(".tfg-exercise")
    assert exercise.select_one(".tfg-exercise-title code").text == "mean"
    assert (exercise.em.text, bool(exercise.math), exercise.script) == ("any", True, None)
    assert exercise.pre.text.strip() == "def mean(numbers): ..."
    hint, solution = exercise.select("details:not([open])")
    assert "count them with" in hint.text
    assert solution.pre.text.strip() == BLOCKS[SOLUTION].strip()
    index = next((course.root / "site").rglob("search*.json")).read_text("utf-8")
    assert "count them" not in index


@pytest.mark.parametrize(
    ("directive", "message"),
    [
        ("{{ exercise avrages_1 }}", "did you mean 'averages_1'?"),
        ("{{ exercise }}", "invalid directive"),
        ("See {{ exercise averages_1 }}.", "must be on its own line"),
        ("{{ exercise averages_2 }}", "exercises/solutions/averages_2.py: cannot be read"),
    ],
)
def test_an_invalid_directive_fails_the_build_at_its_line(course, directive, message):
    add_exercise(course, "averages_2")
    (course.root / "exercises/solutions/averages_2.py").unlink()
    course.write_page(f"# Means\n\n{directive}\n")
    output = course.tfguide("build", status=1)
    assert "docs/index.md:3: " in output
    assert message in output


def test_the_notebook_checks_each_answer_in_its_kernel(course, tmp_path):
    course.write("exercises/checks/_shared.py", BLOCKS[CHECK])
    course.write(
        CHECK, "from checks import _shared\nERRORS = _shared.ERRORS\ndef check(a): _shared.check(a)"
    )
    notebook = build_notebook(course)
    *_, starter, check = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert check.metadata.jupyter.source_hidden
    for body in "sum(numbers)", "sum(numbers[0])", "sum(numbers) / len(numbers)":
        answer = starter.source.replace("raise NotImplementedError", f"return {body}")
        for cell, source in (starter, answer), (check, check.source):
            notebook.cells.append(type(cell)(cell, source=source, id=f"c{len(notebook.cells)}"))
    (directory := tmp_path / "empty").mkdir()
    printed = run_in_kernel(notebook, directory)
    mistake = BLOCKS["tfguide exercise averages_1"].partition("\nFor a hint")[0]
    assert printed.startswith("twice is 6\nNot started.\n`mean` is waiting")
    assert mistake in printed
    assert "line 2, in mean: return sum(numbers[0])" in printed
    assert printed.endswith("not one number.\nCorrect!\n")
    assert not list(directory.iterdir())


def test_a_starter_never_replaces_a_name_that_the_lesson_still_uses(course, tmp_path):
    course.write_page(f"{PAGE}\n{{{{ cell averages.last }}}}")
    assert run_in_kernel(build_notebook(course), tmp_path).startswith("twice is 6\nNot started.")
    course.write_snippet("averages", course.read("snippets/averages.py").replace("mean", "middle"))
    assert sources(build_notebook(course), "code")[-1].startswith("print('twice is'")
