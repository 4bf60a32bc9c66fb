"""`tfguide exercise`, on the example in the manual."""

import re
import shutil
from contextlib import contextmanager

import pytest
from averages import BLOCKS, CHECK, SOLUTION, STARTER, add_exercise
from matrix import sample_cases
from support import wait_for


@pytest.fixture
def course(course):
    add_exercise(course, "averages_1")
    return course


def get_failure(course, source=None):
    if source:
        course.write(STARTER, source)
    return course.tfguide("exercise", "averages_1", status=1)


def test_an_untouched_starter_is_not_started(course):
    assert get_failure(course).startswith(
        f"Not started.\n{STARTER}:5: `mean` is waiting for your code"
    )


def test_a_mistake_reads_as_the_manual_shows(course):
    said = get_failure(course, "def mean(numbers):\n    return sum(numbers)")
    assert said == BLOCKS["tfguide exercise averages_1"]


def test_the_printed_solution_passes(course):
    course.write(STARTER, course.tfguide("exercise", "averages_1", "--solution"))
    said = course.tfguide("exercise", STARTER)
    assert said.startswith("Correct!\n")
    assert "last exercise" in said


def test_the_hint_comes_without_the_solution(course):
    course.write(STARTER, "def mean(")
    said = course.tfguide("exercise", "averages_1", "--hint")
    assert "count them with len" in said
    assert "--solution" in said
    assert "return" not in said


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("return 8 / 3", "the numbers are not"),
        ("return float('nan')", "the numbers are not"),
        ("return [8 / 3]", "has shape (1,), and should have shape ()"),
        ("return 'three'", "got this str: 'three'"),
        ("sum(numbers) / len(numbers)", "returned None"),
        ("return sum(numbers[0])", "sum wants the whole list"),
        ("raise SystemExit(0)", f"{STARTER}:2: sys.exit(0)"),
        ("import os; os._exit(0)", "exited with status 0"),
    ],
)
def test_a_wrong_answer_fails_and_says_why(course, body, advice):
    assert advice in get_failure(course, f"def mean(numbers):\n    {body}\n")


def test_a_renamed_function_is_named(course):
    assert "no longer defines `mean`" in get_failure(course, "def average(numbers): ...")


def test_an_error_shows_the_learners_output_and_lines_and_no_others(course):
    said = get_failure(
        course,
        """
        def divide(total):
            return total / 0

        def mean(numbers):
            print("got", numbers)
            return divide(sum(numbers))
        """,
    )
    assert "got [1, 2, 5]\n" in said
    assert f"{STARTER}:2: ZeroDivisionError" in said
    assert re.findall(r"\S+\.py:\d+", said) == [f"{STARTER}:{line}" for line in (2, 6, 2)]


def test_an_error_inside_the_check_gives_its_place_but_not_its_code(course):
    course.write(CHECK, "def check(answer):\n    answer.mean([1]) + 12345\n")
    said = get_failure(course, "def mean(numbers): ...")
    assert f"{CHECK}:2: TypeError" in said
    assert "12345" not in said


def test_a_syntax_error_names_its_line(course):
    assert f"{STARTER}:2: SyntaxError" in get_failure(course, "def mean(numbers):\n    return )\n")


def test_an_endless_loop_is_stopped_at_its_line(course):
    course.write_settings("timeout = 2")
    said = get_failure(course, "def mean(numbers):\n    while True: pass\n")
    assert f"{STARTER}:2: timed out after 2 s" in said


@pytest.mark.parametrize("path", [STARTER, SOLUTION])
def test_crlf_and_a_byte_order_mark_change_nothing(course, path):
    def list_outputs(content):
        course.write(STARTER, content)
        return [course.tfguide("exercise", *name, status=None) for name in (["averages_1"], [])]

    windows = BLOCKS[path].replace("\n", "\r\n").encode("utf-8-sig")
    assert list_outputs(windows) == list_outputs(BLOCKS[path])


def test_the_list_and_the_next_step_follow_the_lessons_order(course):
    course.write("mkdocs.yml", "nav: [totals.md, averages.md]\n")
    course.write_snippet("averages", "")
    for name in "totals_10", "totals_2":
        add_exercise(course, name)
    course.write("exercises/totals_2.py", "def mean(")
    course.write("exercises/scratch.py", "")
    listed = course.tfguide("exercise")
    assert re.findall(r"(?m)^\w+$", listed) == ["totals_2", "totals_10", "averages_1"]
    assert "averages_1\n  Find the mean of a list of numbers.\n" in listed

    course.write("exercises/totals_10.py", BLOCKS[SOLUTION])
    said = course.tfguide("exercise", "totals_10")
    assert "tfguide run averages\n" in said
    assert STARTER in said


@pytest.mark.parametrize("name", ["avrages_1", "averages"])
def test_a_wrong_name_suggests_the_right_one(course, name):
    assert "did you mean 'averages_1'?" in course.tfguide("exercise", name, status=1)


def test_an_authors_omissions_are_named(course):
    course.write(CHECK, "")
    (course.root / SOLUTION).unlink()
    assert f"{CHECK}:1: a check must define" in get_failure(course)
    for option, expected_error in (
        ("--hint", f"{CHECK}: there is no hint"),
        ("--solution", SOLUTION),
    ):
        assert expected_error in course.tfguide("exercise", "averages_1", option, status=1)
    (course.root / CHECK).unlink()
    assert "has no exercises" in course.tfguide("exercise", status=1)


def test_an_unfinished_exercise_troubles_neither_the_build_nor_pytest(course):
    course.write_snippet(
        "averages", "from tfguide import claim\nclaim('It adds', 1 + 1, equals=2)\n"
    )
    course.write_page("{{ exercise averages_1 }}")
    assert course.build() == {"averages"}
    get_failure(course, "def mean(numbers):\n    return 1 / 0\n")
    course.write(STARTER, "def mean(")
    assert course.build() == set()
    assert "3 passed" in course.run("pytest")


def test_advice_can_go_by_the_kind_of_error(course):
    course.write(CHECK, BLOCKS[CHECK].replace('"not iterable"', '"AssertionError"'))
    assert "sum wants the whole list" in get_failure(
        course, "def mean(numbers):\n    assert not numbers"
    )


def test_the_list_shows_what_is_passed_as_it_stands(course):
    def get_progress_label():
        return re.search(r"(?m)^averages_1 *(.*)", course.tfguide("exercise"))[1]

    course.write(STARTER, BLOCKS[SOLUTION])
    assert get_progress_label() == ""
    course.tfguide("exercise", "averages_1")
    assert get_progress_label() == "passed"
    for path in STARTER, CHECK:
        before = course.read(path)
        course.write(path, f"{before}# More.\n")
        assert get_progress_label() == "changed since it passed"
        course.write(path, before)
        assert get_progress_label() == "passed"
    get_failure(course, "def mean(numbers): ...")
    assert get_progress_label() == ""


def test_all_checks_every_exercise(course, start_method):
    answers = [BLOCKS[STARTER], BLOCKS[SOLUTION], "def mean(", "def mean(numbers): return 0"]
    for number, answer in enumerate(answers, 1):
        add_exercise(course, f"averages_{number}")
        course.write(f"exercises/averages_{number}.py", answer)
    said = course.tfguide("exercise", "--all", status=1)
    verdicts = ["Not started.", "Correct!", "Your file cannot run.", "Not yet."]
    assert re.findall(r"(?m)^averages_\d  (.*)", said) == verdicts
    assert "1 of 4 passed" in course.tfguide("exercise")
    for number in 1, 3, 4:
        course.write(f"exercises/averages_{number}.py", BLOCKS[SOLUTION])
    assert course.tfguide("exercise", "--all").endswith("4 of 4 passed\n")


def test_what_an_answer_writes_is_the_learners_to_keep(course, start_method):
    saving = "import os\nos.makedirs('mine')\nopen('mine/model', 'w').write({!r})\n"
    course.write_snippet("averages", "open('theirs', 'w').write('x')")
    for version in "first", "second":
        course.write(STARTER, saving.format(version) + BLOCKS[SOLUTION])
        course.tfguide("exercise", "averages_1")
        course.update_records("--force")
        course.build()
        assert course.read("mine/model") == version
    get_failure(course, BLOCKS[STARTER])
    course.run("pytest")
    course.build()
    assert course.read("mine/model") == "second"
    shutil.rmtree(course.root / "mine")
    course.update_records("--force")
    assert not (course.root / "mine").exists()


@contextmanager
def start_watching(course, *arguments):
    """Yields a function that waits for some words, and returns all that is new up to them."""
    log, unread_output = course.root.parent / "log", 0

    def wait_for_text(words):
        nonlocal unread_output
        start = unread_output
        wait_for(lambda: words in log.read_text()[start:])
        unread_output = log.read_text().index(words, start) + len(words)
        return log.read_text()[start:unread_output]

    with log.open("w") as file, course.start("tfguide", *arguments, "--watch", stdout=file) as it:
        try:
            yield wait_for_text, it
        finally:
            it.terminate()


def test_watch_checks_each_save_and_goes_on_to_the_next(course):
    for name in "averages_2", "averages_3":
        add_exercise(course, name)
    with start_watching(course, "exercise") as (wait_for_text, process):
        assert "Not started." in wait_for_text(f"save {STARTER}")
        course.write(STARTER, "def mean(numbers):\n    print('looping')\n    while True: pass")
        wait_for_text("looping")
        course.write(STARTER, "def mean(numbers): return sum(numbers)")
        assert "error" not in wait_for_text("That is the sum")
        course.write(STARTER, BLOCKS[SOLUTION])
        assert "Correct!" in wait_for_text("save exercises/averages_2.py")
        course.write("exercises/averages_3.py", BLOCKS[SOLUTION])
        assert "=== averages_3" in wait_for_text("save exercises/averages_2.py")
        course.write("exercises/averages_2.py", BLOCKS[SOLUTION])
        wait_for_text("all have passed")
        assert process.wait(60) == 0
    assert "Every exercise is passed" in course.tfguide("exercise", "--watch")


def test_a_lesson_can_be_watched_too(course):
    course.write_snippet("a", "from _b import B\nprint('it is', B)")
    course.write_snippet("_b", "B = 1")
    with start_watching(course, "run", "a") as (wait_for_text, _):
        assert "it is 1" in wait_for_text("Waiting")
        course.write_snippet("_b", "B = 22")
        assert "it is 22" in wait_for_text("Waiting")
        course.write_snippet("a", "print(")
        assert "snippets/a.py:1: SyntaxError" in wait_for_text("Waiting")
        course.write_snippet("a", "print('mended')")
        wait_for_text("mended")


@pytest.mark.parametrize("options", sample_cases([[], ["-n2"]]))
def test_pytest_tries_each_solution_and_starter(course, options):
    for name in "averages_2", "averages_3", "averages_4":
        add_exercise(course, name)
    course.write("exercises/averages_2.py", BLOCKS[SOLUTION])
    course.write("exercises/solutions/averages_3.py", b"\n\ndef mean(numbers): return 1 / 0")
    (course.root / "exercises/solutions/averages_4.py").unlink()
    said = course.run("pytest", *options, status=1)
    assert "3 failed, 5 passed" in said
    assert "exercises/averages_2.py: the starter passes" in said
    assert "exercises/solutions/averages_3.py:3: ZeroDivisionError" in said
    assert "exercises/solutions/averages_4.py: cannot be read" in said
    assert course.read(STARTER) == BLOCKS[STARTER]
    assert "0 of 4 passed" in course.tfguide("exercise")
