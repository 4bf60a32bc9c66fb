"""Under tfguide, a snippet does what `python snippets/NAME.py` does."""

import pytest


def get_results(record):
    """Less its inputs, which are wider where they could not be watched."""
    return record.cells, record.claims, record.values, record.device, record.made, record.libraries


SCRIPT = '''
"""A docstring."""
from __future__ import annotations
# %% identity
import atexit, dataclasses, multiprocessing, os, pickle, subprocess, sys, threading, time
import _helper

text = """
# %% not a marker
"""

@dataclasses.dataclass
class Point:
    x: Undefined

def square(n):
    return n * n

def late():
    time.sleep(0.1)
    print("a thread ends")

# %% work
if __name__ == "__main__":
    print(__doc__, __file__ == os.path.abspath("snippets/a.py"), sys.argv, text)
    print(os.path.basename(sys.path[0]), pickle.loads(pickle.dumps(Point(1))))
    print("naïve 数字 🙂", file=sys.stderr)
    _helper.speak()
    subprocess.run(["echo", "a subprocess"])
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            print(pool.map(square, [2, 3]))
    atexit.register(print, "at exit")
    threading.Thread(target=late).start()
    threading.Thread(target=lambda: [time.sleep(0.001) for _ in range(9999)], daemon=True).start()
    _helper.unclosed = open("out.txt", "w")
    _helper.unclosed.write("flushed")
    sys.exit(0)
'''


def test_fork_spawn_and_python_agree_under_any_locale(course):
    course.write_snippet("a", SCRIPT)
    course.write("snippets/_helper.py", "def speak():\n    print('a helper')")
    expected = course.run("python", "-u", "snippets/a.py")
    assert "naïve 数字 🙂" in expected
    records = []
    for start in ("fork", "spawn"):
        course.update_records("--force", env={"TFGUIDE_START": start, "LC_ALL": "C"})
        assert course.get_printed_text("a") == expected
        assert course.read("out.txt") == "flushed"
        records.append(get_results(course.load_record("a")))
    assert records[0] == records[1]
    assert [cell["name"] for cell in course.load_record("a").cells] == ["setup", "identity", "work"]


def test_no_state_passes_between_snippets(course):
    course.write_settings("jobs = 1")
    for name in "abc":
        course.write_snippet(
            name,
            """
            import builtins, numpy as np, numpy.random
            assert not hasattr(np, "seen") and not hasattr(builtins, "seen")
            np.seen = builtins.seen = True
            print(np.random.random())
            """,
        )
    course.update_records()
    assert len({course.get_printed_text(name) for name in "abc"}) == 3


TENSORFLOW = """
import keras
import tensorflow as tf

keras.utils.set_random_seed(0)

# %% graph
@tf.function
def count(n):
    total = 0
    for i in tf.range(n):
        total += i
    tf.print("inside", total)
    return total

print("before", end=" ")
total = count(4)
print("after")
price, shape, many = tf.constant(12.51), tf.zeros((2, 3)).shape, tf.zeros(65)

# %% model
model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
model.summary()
model.compile("sgd", "mse")
model.fit(tf.ones((8, 1)), tf.ones(8), epochs=2, batch_size=2)
model.predict(tf.ones((1, 1)))
kernel = model.layers[0].kernel
"""


def test_tensorflow_output_is_ordered_clean_and_the_same_when_spawned(course):
    course.write_snippet("a", TENSORFLOW)
    course.write_page("{{ a.price }} {{ a.shape }} {{ a.total }} {{ a.price:.1e }}")
    course.build()
    assert course.parse_article().p.text == "12.51 (2, 3) 6 1.3e+01"
    record = course.load_record("a")
    setup, graph, model = ("".join(o["text"] for o in cell["outputs"]) for cell in record.cells)
    assert (setup, graph) == ("", "before inside 6\nafter\n")
    assert "Total params: 2" in model
    assert [line.partition(": ")[0] for line in model.splitlines()[-4:]] == [
        "Epoch 1/2",
        "4/4 - loss",
        "Epoch 2/2",
        "4/4 - loss",
    ]
    assert record.values["kernel"] and "numbers" not in record.values["many"]
    assert record.device["framework"] == "tensorflow"

    course.update_records("--force", env={"TFGUIDE_START": "spawn"})
    assert get_results(course.load_record("a")) == get_results(record)
    status = course.tfguide("status", env={"KERAS_BACKEND": "jax"})
    assert "the Keras back end was tensorflow and is now jax" in status


def test_a_library_gets_the_variables_that_a_snippet_sets_before_importing_it(course):
    report = "\nimport matplotlib\nprint(matplotlib.get_backend())"
    course.write("snippets/_pdf.py", "import os\nos.environ['MPLBACKEND'] = 'pdf'")
    course.write_snippet("literal", "import os\nos.environ['MPLBACKEND'] = 'svg'" + report)
    course.write_snippet("helper", "import _pdf" + report)
    course.write_snippet(
        "computed", "import os\nos.environ.update(MPLBACKEND='PS'.lower())" + report
    )
    course.update_records()
    printed = [course.get_printed_text(name) for name in ("literal", "helper", "computed")]
    assert printed == ["svg\n", "pdf\n", "ps\n"]


@pytest.mark.matrix
def test_a_snippet_chooses_its_keras_back_end(course):
    report = "\nimport keras\nprint(keras.backend.backend())"
    course.write("snippets/_jax.py", "import os\nos.environ.setdefault('KERAS_BACKEND', 'jax')")
    course.write_snippet("literal", "import os\nos.environ['KERAS_BACKEND'] = 'jax'" + report)
    course.write_snippet("helper", "import _jax" + report)
    course.write_snippet(
        "computed", "import os\nos.environ.update(KERAS_BACKEND='JAX'.lower())" + report
    )
    course.write_snippet("plain", report)
    course.update_records()
    printed = [course.get_printed_text(name) for name in ("literal", "helper", "computed", "plain")]
    assert printed == ["jax\n", "jax\n", "jax\n", "tensorflow\n"]
    assert course.load_record("literal").device["framework"] == "jax"


def test_a_snippet_finds_loaded_only_what_it_imports_itself(course, start_method):
    course.write_snippet("careful", "import PIL.Image\nimport matplotlib.pyplot")
    course.write_snippet("careless", "import PIL\nPIL.Image")
    course.write_snippet(
        "late", "x = 1 + 1\nimport sys\nassert 'numpy' not in sys.modules\nimport numpy"
    )
    for command in ("python snippets/careless.py", "tfguide build", "pytest"):
        output = course.run(*command.split(), status=1)
        assert "module 'PIL' has no attribute 'Image'" in output
    assert "1 failed, 2 passed" in output


PRELOADED = """
    import tabnanny  # which no server imports
    import sys
    import keras
    import tensorflow as tf

    def has_started(threads):
        try:
            tf.config.threading.set_intra_op_parallelism_threads(threads)
        except RuntimeError:
            return True
        return False

    print(*(name for name in sys.modules if name in ("tabnanny", "keras", "tensorflow")))
    print(has_started(1), int(tf.add(1, 1)), has_started(2))
"""


def test_tensorflow_is_imported_but_untouched_before_the_fork(warm_runner):
    [output] = warm_runner("fresh", PRELOADED).record.cells[0]["outputs"]
    in_order_of_import, started = output["text"].splitlines()
    assert in_order_of_import in ("tensorflow keras tabnanny", "keras tensorflow tabnanny")
    assert started == "False 2 True"


def test_what_a_snippet_imports_is_light(course):
    code = "import sys; from tfguide import claim; print(*sys.modules)"
    loaded = set(course.run("python", "-c", code).split())
    assert not loaded & {"tensorflow", "mkdocs", "markdown", "numpy", "pytest"}
    code = "import sys, tfguide.build.builder; print(*sys.modules)"
    assert not {"mkdocs", "markdown", "pytest"} & set(course.run("python", "-c", code).split())


@pytest.mark.parametrize(("value", "status"), [(1, 0), (2, 1)])
def test_a_plain_script_reports_its_claims_and_figures(course, tmp_path, value, status):
    course.write_snippet(
        "a",
        f"""
        from tfguide import claim
        import plotly.graph_objects as go
        go.Figure(go.Bar(y=[1])).show()
        for _ in range(1000):
            claim("It is one", {value}, equals=1)
        unclosed = open("out.txt", "w")
        unclosed.write("flushed")
        """,
    )
    output = course.run("python", "snippets/a.py", status=status, env={"TMPDIR": str(tmp_path)})
    assert output.count("It is one") == 1 and ("FAILS" in output) == bool(status)
    assert len(output) < 500
    [page] = tmp_path.glob("*.html")
    assert str(page) in output
    assert course.read("out.txt") == "flushed"


def test_where_the_kernel_refuses_to_watch_a_run_is_slower_but_still_true(course):
    """A process can have only one tracer, so a build under another is refused."""
    course.write(
        "../watched.py",
        """
        import os, sys
        from tfguide.tracing.kernel import KernelTracer
        reader, writer = os.pipe()
        if (child := os.fork()) == 0:
            os.read(reader, 1)
            os.execvp(sys.argv[1], sys.argv[1:])
        tracer = KernelTracer(child, print)
        os.write(writer, b"!")
        tracer.run(on_exit=sys.exit)
        """,
    )
    course.write_snippet("a", "import os; os.system('cat data.txt; echo 1 > out.txt')")
    for text in ("1", "2"):
        course.write("data.txt", text)
        course.run("python", "../watched.py", "tfguide", "record")
        assert course.get_printed_text("a") == text
        assert "**.py" in course.load_record("a").inputs and course.load_record("a").outputs


def test_a_snippet_that_is_rained_on_by_signals_is_not_broken_by_being_watched(course):
    course.write_snippet(
        "a",
        """
        import os, signal
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.setitimer(signal.ITIMER_REAL, 0.0002, 0.0002)
        print(all(os.path.exists("pyproject.toml") for _ in range(20_000)))
        signal.setitimer(signal.ITIMER_REAL, 0)
        """,
    )
    course.update_records()
    assert course.get_printed_text("a") == "True\n"
