"""The engine on a real GPU. The snippets use only Keras, so that they run on either backend."""

import re
import subprocess
from contextlib import closing
from textwrap import dedent

import pytest
from previews import Gate, start_preview

TRAINING = dedent("""
    import os
    import keras
    import numpy as np
    from tfguide import claim, make_repeatable

    SEED = 0
    make_repeatable()
    tokens = np.random.randint(8, size=(2048, 64))
    labels = tokens[:, 0] % 2
    model = keras.Sequential([
        keras.Input((64,), dtype="int32"),
        keras.layers.Embedding(8, 32),  # its gradient adds to one row from many threads
        keras.layers.Conv1D(32, 3, activation="relu"),
        keras.layers.Flatten(),
        keras.layers.Dense(2),
    ])
    model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    losses = model.fit(tokens, labels, batch_size=256, epochs=20, verbose=0).history["loss"]
    print(losses)
    claim("It learns", losses[-1], at_most=0.1)
""")


def query_gpu(query):
    command = ["nvidia-smi", f"--query-{query}", "--format=csv,noheader"]
    return subprocess.check_output(command, text=True).splitlines()


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_a_lesson_trains_and_its_record_names_the_gpu(course, backend, start_method):
    tracer = "print(open('/proc/self/status').read())"
    course.write_snippet("a", TRAINING + tracer)
    course.write_page("{{ claims a }}")
    course.build("--device", "gpu", env={"TFGUIDE_START": start_method})
    device = course.load_record("a").device
    assert (device["kind"], device["framework"]) == ("gpu", backend)
    assert device["name"] in query_gpu("gpu=name")
    assert f"Checked on a GPU ({device['name']})" in course.parse_article().text
    is_traced = "TracerPid:\t0\n" not in course.get_printed_text("a")
    assert is_traced == (start_method == "fork")
    assert course.build("--device", "gpu", env={"TFGUIDE_START": start_method}) == set()


def test_lessons_that_share_the_gpu_print_the_same_digits(course, backend):
    for name in "abcd":
        course.write_snippet(name, TRAINING)
    course.update_records("--device", "gpu")
    assert len({course.get_printed_text(name) for name in "abcd"}) == 1


def test_make_repeatable_multiplies_in_full_precision(course, backend):
    code = """
        import keras
        import numpy as np
        from tfguide import make_repeatable
        {}
        matrix = np.random.default_rng(0).normal(size=(512, 512)).astype("float32")
        product = keras.ops.convert_to_numpy(keras.ops.matmul(matrix, matrix))
        print(np.abs(product - matrix.astype("float64") @ matrix).max())
    """
    course.write_snippet("repeatable", code.format("make_repeatable()"))
    course.write_snippet("default", code.format(""))
    course.update_records("--device", "gpu")
    assert float(course.get_printed_text("repeatable")) < 1e-3
    if min(map(float, query_gpu("gpu=compute_cap"))) >= 8:  # earlier GPUs have no TF32
        assert float(course.get_printed_text("default")) > 1e-2


def test_pytest_holds_the_claims_on_other_seeds(course, backend):
    course.write_snippet("a", TRAINING)
    output = course.run("pytest", "snippets", "--device", "gpu", "--seeds", "3")
    assert re.search(r"\d+ passed", output) and "skipped" not in output


def test_auto_chooses_the_gpu_and_cpu_hides_it(course, backend):
    course.write_snippet("a", "import keras\nprint(keras.ops.ones(1))")
    for device, expected_kind in ("auto", "gpu"), ("cpu", "cpu"):
        assert course.update_records("--device", device) == {"a"}
        assert course.load_record("a").device["kind"] == expected_kind


def test_the_warm_process_runs_a_draft_and_frees_the_gpu_for_the_clean_run(course, backend):
    def write_lesson(label):
        last_cell = f"print({label!r}, os.getpid(), float(keras.ops.sum(model(tokens))))"
        course.write_snippet("a", f"# %% train\n{gate.code}\n{TRAINING}\n# %% use\n{last_cell}\n")

    course.write_page("{{ cell a.use }}")
    with closing(Gate()) as gate:
        write_lesson("first")
        with start_preview(course, "--device", "gpu") as preview:
            gate.release_run()
            pid, total = re.search(r"first (\d+) (\S+)", preview.wait_for("first ").text).groups()
            assert pid in query_gpu("compute-apps=pid")
            write_lesson("second")
            preview.wait_for(f"second {pid} {total}", draft=True)
            with gate.accept_run():
                assert pid not in query_gpu("compute-apps=pid")
            article = preview.wait_for("second ")
            assert total in article.text and f"second {pid}" not in article.text
            preview.stop()
