"""Records travel: to a clone that publishes them, and from an earlier release."""

import json
import platform
import shutil
import sys
from pathlib import Path

import pytest
from matrix import sample_cases
from support import Project, notebook

FORMAT_1 = Path(__file__).parent.parent / "format_1"
SAVES = """
    import keras
    import tensorflow as tf
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
    model.save_weights("model.weights.h5")
    model.load_weights("model.weights.h5")
    manager = tf.train.CheckpointManager(tf.train.Checkpoint(step=tf.Variable(1)), "checkpoints", 1)
    print(manager.latest_checkpoint, manager.save(), manager.save())
    with tf.summary.create_file_writer("logs").as_default():
        tf.summary.write("loss", tf.constant(1.0), step=0)
    print(tf.io.gfile.glob("logs/*"))
"""


@pytest.mark.parametrize("ignored", sample_cases(["*.h5\ncheckpoints/\nlogs/\n", ""]))
def test_tensorflows_writers_publish_after_one_run(course, start_method, tmp_path, ignored):
    course.write(".gitignore", ignored)
    course.write_snippet("a", SAVES)
    assert course.update_records() == {"a"}
    assert course.get_statuses() == {"a": "fresh"}
    assert f".{platform.node()}." not in course.read(".tfguide/records/a.json")
    course.clone(tmp_path / "clone").build("--frozen")


def test_what_no_checkout_holds_may_be_absent_but_must_not_differ(course, start_method, tmp_path):
    course.write(".gitignore", ".env\nraw/\nfetched.csv\ndocs/plot.txt\n")
    originals = {".env": "KEY=1", "raw/a.csv": "1", "../far.csv": "1"}
    for path, text in originals.items():
        course.write(path, text)
    course.write("kept.csv", "1")
    course.write_snippet(
        "a",
        """
        import glob, os
        for path in [".env", "../far.csv", "kept.csv", *glob.glob("raw/*"), *glob.glob("*.toml")]:
            open(path).read()
        if not os.path.exists("fetched.csv"):
            open("fetched.csv", "w").write("1")
        open("docs/plot.txt", "w").write("drawn")
        """,
    )
    course.run("/usr/bin/env", "git", "init")
    course.update_records()
    clone = course.clone(tmp_path / "elsewhere/clone")
    clone.build("--frozen")
    assert clone.read("site/plot.txt") == "drawn"

    for path in (*originals, "fetched.csv", "kept.csv"):
        clone.write(path, "different")
        assert path in clone.tfguide("build", "--frozen", status=1)
        clone.write(path, course.read(path))
        clone.build("--frozen")
    (clone.root / "kept.csv").unlink()
    assert "kept.csv was removed" in clone.tfguide("build", "--frozen", status=1)


def test_a_record_cannot_write_outside_the_course(course, tmp_path):
    from tfguide.cache.repository import save_record
    from tfguide.project.course import Course

    course.write_snippet("a", "open('docs/r.txt', 'w').write('1')")
    course.update_records()
    record = course.load_record("a")
    for field in (record.outputs, record.attachments):
        field["docs/../../escaped"] = field["docs/r.txt"]
    save_record(Course.find(course.root), "a", record)
    course.build("--frozen")
    assert not (tmp_path / "escaped").exists()


def test_nothing_of_this_machine_reaches_a_record_or_a_page(course, start_method, tmp_path):
    course.env["ACCOUNT"] = "8675309"
    course.write_snippet(
        "a",
        """
        import os, subprocess, sys, traceback
        import tensorflow as tf
        N = int(os.environ["ACCOUNT"])
        both, public = [N, 2.0], 5
        warn = "import numpy as np; np.mean([])"
        subprocess.run([sys.executable, "-c", warn])
        @tf.function
        def bad(x):
            return tf.matmul(x, x)
        try:
            bad(tf.ones((2, 3)))
        except ValueError as failure:
            print(failure)
            traceback.print_exc()
        """,
    )
    in_graph = "import tensorflow as tf\ntf.function(lambda i: tf.gather([1], i))(tf.constant(5))"
    course.write("docs/n.ipynb", notebook("from numpy import nope", in_graph, raises=True))
    course.write_page("{{ cell a }}\n\n{{ a.public }}")
    course.build()
    assert "Mean of empty slice" in course.get_printed_text(
        "a"
    ) and "MatMul" in course.get_printed_text("a")
    assert "nope" in course.parse_article("n/index.html").text
    published = course.read_tree(".tfguide/records") | course.read_tree()
    for path, content in published.items():
        for private in (
            "8675309",
            tmp_path.name,
            sys.prefix,
            sys.base_prefix,
            "site-packages",
            "/tmp/",
        ):
            assert path.endswith((".js", ".map")) or private.encode() not in content, (
                path,
                private,
            )

    course.write_page("{{ a.N }}")
    output = course.clone(tmp_path / "clone").tfguide("build", "--frozen", status=1)
    assert "a.N holds the same number as an environment variable" in output


@pytest.fixture
def old(tmp_path):
    """A small course, with the records that release 0.1.0 (commit 361c3a7) made of it."""
    project = Project.create_minimal(shutil.copytree(FORMAT_1, tmp_path / "old"))
    project.write_settings("records = 'records'")
    project.write_page(
        "{{ cell sums }}\n\nIt is {{ sums.total }}.\n\n{{ claims sums }}\n\n[t](total.txt)"
    )
    return project


def as_stored(claims):
    """Before format 5, which added the scale."""
    return [{key: it for key, it in each._asdict().items() if key != "scale"} for each in claims]


def test_a_record_of_format_1_opens_whole(old):
    for name in ("sums", "docs/tour.ipynb"):
        stored = json.loads(old.read(f"records/{name}.json"))
        record = old.load_record(name)
        opened = vars(record) | {"claims": as_stored(record.claims)}
        assert stored.pop("format") == 1
        files, nearby, wrote = map(stored.pop, ("files", "nearby", "wrote"))
        assert record.inputs | record.outputs == files and list(record.outputs) == wrote
        assert record.possible_inputs == nearby | files
        assert {field: opened[field] for field in stored} == stored


def test_records_of_format_1_publish_frozen_and_are_left_as_they_are(old):
    records = old.read_tree("records")
    for _ in range(2):
        old.build("--frozen")
        assert "It is 12." in old.parse_article().text and old.parse_article().select(
            "[data-figure]"
        )
        assert old.read("site/total.txt") == "12"
        assert "42" in old.parse_article("tour/index.html").text
    assert old.read_tree("records") == records
    for path in ("snippets/numbers.csv", "snippets/_double.py", "snippets/new.csv"):
        changed = Project(shutil.copytree(old.root, old.root.with_name(Path(path).stem)))
        changed.write(path, "1")
        assert path in changed.tfguide("build", "--frozen", status=1)


def test_a_plain_build_makes_records_of_format_1_anew(old):
    assert old.build() == {"sums", "docs/tour.ipynb"}
    assert old.load_record("sums").is_complete
    assert "It is 12." in old.parse_article().text
    assert old.build() == set()


def test_a_record_of_format_2_opens_whole_and_publishes_its_final_values(course):
    shutil.copytree(FORMAT_1.with_name("format_2"), course.root, dirs_exist_ok=True)
    course.write_settings('records = "records"')
    stored, record = json.loads(course.read("records/falls.json")), course.load_record("falls")
    opened = vars(record) | {"claims": as_stored(record.claims)}
    assert stored.pop("format") == 2 and {field: opened[field] for field in stored} == stored

    course.write_page("{{ falls.loss @ first }}")
    assert "has only final values" in course.tfguide("build", "--frozen", status=1)
    course.write_page("{{ cell falls.first }}\n\n{{ falls.loss }}")
    course.build("--frozen")
    assert course.parse_article().p.text == "0.5"
    assert course.build() == {"falls"}
    assert course.parse_article().p.text == "9.0"
