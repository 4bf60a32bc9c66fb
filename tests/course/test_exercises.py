"""Each common wrong answer fails, with a message of its own. pytest itself tries the solutions."""

import re

import pytest
from matrix import sample_cases
from mistakes import MISTAKES
from our_course import LESSONS
from support import REPOSITORY, Project

from tfguide.exercises.discovery import Exercise
from tfguide.exercises.grading import grade_answers

EXERCISES = REPOSITORY / "exercises"
NAMES = sorted(file.stem for file in (EXERCISES / "checks").glob("[!_]*.py"))

WRONG = {name: edits for lesson in MISTAKES.values() for name, edits in lesson["WRONG"].items()}
ANSWERS = [(name, advice) for name in WRONG for advice in WRONG[name]]
# Their answers train no network.
QUICK = ("tensors", "weighted_sum", "fibonacci", "mlp_1", "mnist_1", "capstone_1")
RIGHT = {
    name: edits for lesson in MISTAKES.values() for name, edits in lesson.get("RIGHT", {}).items()
}


@pytest.fixture
def submit(builder):
    def check_answer(name, source):
        Project(builder.scanner.course.root).write(f"exercises/{name}.py", source)
        [mark] = grade_answers(builder, [Exercise(builder.scanner.course, name)])
        return mark

    return check_answer


def read_solution(name):
    return (EXERCISES / "solutions" / f"{name}.py").read_text("utf-8")


def apply_mutation(source, edits):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


@pytest.mark.parametrize(("name", "way"), [(name, way) for name in RIGHT for way in RIGHT[name]])
def test_an_unusual_right_answer_passes(submit, name, way):
    outcome = submit(name, apply_mutation(read_solution(name), RIGHT[name][way]))
    assert outcome.passed, outcome.details


def test_each_lesson_has_two_exercises_with_wrong_answers_to_try():
    assert sorted(WRONG) == NAMES
    pairs = sorted(f"{lesson}_{number}" for lesson in LESSONS for number in (1, 2))
    assert [name for name in NAMES if not name.startswith("capstone_")] == pairs


@pytest.mark.parametrize(
    ("name", "advice"),
    sample_cases(ANSWERS, *(case for case in ANSWERS if case[0].startswith(QUICK))),
)
def test_a_wrong_answer_is_told_its_own_mistake(submit, name, advice):
    outcome = submit(name, apply_mutation(read_solution(name), WRONG[name][advice]))
    said = " ".join(outcome.details.split())
    assert not outcome.passed
    assert [each for each in WRONG[name] if each in said] == [advice], outcome.details
    assert set(re.findall(r"[\w/]+\.py\b", said)) <= {f"exercises/{name}.py"}


def test_an_error_in_a_compiled_function_names_the_learners_line(submit):
    source = "import tensorflow as tf\n@tf.function\ndef row_means(table):\n    return tabel\n"
    assert submit("tensors_1", source).details.startswith("exercises/tensors_1.py:4: NameError")
