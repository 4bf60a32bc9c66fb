"""What the lessons say about hardware, and what checks must allow for, as far as a CPU shows it."""

import re
import shutil
import tomllib

import pytest
from support import REPOSITORY

# With this flag Keras finds a device that is not a plain CPU, so it uses XLA as it does on a GPU.
XLA = {"TF_XLA_FLAGS": "--tf_xla_enable_xla_devices", "TFGUIDE_DEVICE": "cpu"}

SPEED_SETTINGS = """
    import time

    import keras
    import numpy as np
    import tensorflow as tf
    from tfguide import claim, make_repeatable

    def uses_xla():
        model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
        model.compile("sgd", "mse")
        return model.jit_compile

    def does_prefetch(timeout):
        rotate = keras.layers.RandomRotation(0.1)
        dataset = tf.data.Dataset.from_tensor_slices(np.zeros((9, 1, 4, 4, 1), "float32"))
        iterator = iter(dataset.map(lambda x: rotate(x, training=True)).prefetch(4))
        next(iterator)
        deadline = time.monotonic() + timeout
        # Each batch advances the counter in the layer's random state by 1.
        while rotate.generator.state.numpy()[1] == 1 and time.monotonic() < deadline:
            time.sleep(0.01)
        return rotate.generator.state.numpy()[1] > 1

    uses_tf32 = tf.config.experimental.tensor_float_32_execution_enabled

    keras.utils.set_random_seed(0)
    claim("All are on", [uses_xla(), uses_tf32(), does_prefetch(timeout=60)], equals=True)
    make_repeatable(0)
    claim("All are off", [uses_xla(), uses_tf32(), does_prefetch(timeout=1)], equals=False)
"""


def copy_directories(course, *directories):
    for directory in directories:
        shutil.copytree(REPOSITORY / directory, course.root / directory)


def test_make_repeatable_turns_off_what_the_convolution_lesson_says(course):
    course.write_snippet("settings", SPEED_SETTINGS)
    assert course.update_records(env=XLA) == {"settings"}


def test_the_check_that_records_a_models_input_accepts_its_solution_under_xla(course):
    copy_directories(course, "exercises")
    course.write("exercises/shipping_2.py", course.read("exercises/solutions/shipping_2.py"))
    assert course.tfguide("exercise", "shipping_2", env=XLA).startswith("Correct!")


@pytest.mark.parametrize("importer", ["answer", "check"])
def test_a_check_runs_without_tf32_whoever_imports_tensorflow(course, importer):
    answer = "import tensorflow\n" if importer == "answer" else ""
    course.write("exercises/precision_1.py", f'"""Multiply."""\n{answer}')
    course.write(
        "exercises/checks/precision_1.py",
        """
        import tensorflow as tf

        def check(answer):
            assert not tf.config.experimental.tensor_float_32_execution_enabled()
        """,
    )
    environment = {"TFGUIDE_START": "spawn"}  # so that nothing imports TensorFlow beforehand
    assert course.tfguide("exercise", "precision_1", env=environment).startswith("Correct!")


@pytest.mark.matrix
def test_the_penguins_claims_hold_when_keras_really_uses_xla(course):
    copy_directories(course, "snippets/_figures", "docs/data")
    source = (REPOSITORY / "snippets/penguins.py").read_text("utf-8")
    source = source.replace("make_repeatable(SEED)", "keras.utils.set_random_seed(SEED)")
    course.write_snippet("penguins", f'{source}claim("It uses XLA", species_model.jit_compile)\n')
    assert course.update_records(env=XLA) == {"penguins"}


def test_each_command_that_installs_tensorflow_has_our_numpy_bound():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    [bound] = (it for it in project["optional-dependencies"]["tensorflow"] if "numpy" in it)
    commands = [
        command
        for page in (REPOSITORY / "docs/lessons").iterdir()
        for command in re.findall(r"pip install [^`\n]*tensorflow[^`\n]*", page.read_text("utf-8"))
    ]
    assert commands
    assert [command for command in commands if bound not in command] == []
