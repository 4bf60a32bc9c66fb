"""One lesson builds on another's files, through every command."""

import shutil

import pytest
from kernel import read_notebook, run_in_kernel
from matrix import both_start_methods, sample_cases
from support import PAUSE, Project, notebook, parse_runs, wait_for

WRITER = """
    W = {w}
    open("../runs", "a").write("a ")
    open("model.txt", "w").write(str(W))
"""
READER = """
    from tfguide import claim, needs
    needs("a")
    SEED = 0
    loaded = int(open("model.txt").read())
    print("loaded", loaded)
    claim("It is small", loaded, at_most=2)
"""


@pytest.fixture
def pair(course, start_method):
    course.write_snippet("a", WRITER.format(w=1))
    course.write_snippet("b", READER)
    course.write_page("saved {{ a.W }}, loaded {{ b.loaded }}")
    return course


def runs_of_the_writer(course):
    log = course.root.parent / "runs"
    count = len(log.read_text().split()) if log.exists() else 0
    log.unlink(missing_ok=True)
    return count


@pytest.mark.parametrize(
    "read", ["open('model.txt').read()", "import os; loaded = os.path.exists('model.txt')"]
)
def test_using_anothers_output_is_refused_until_it_is_declared(pair, read):
    pair.write_snippet("b", read)
    for _ in range(2):
        output = pair.tfguide("build", status=1)
        assert "snippets/b.py:1: it uses model.txt, which 'a' writes" in output
        assert 'needs("a")' in output


def test_so_is_listing_a_directory_that_another_writes_in(course, start_method):
    course.write("results/README", "")
    course.write_snippet("a", "open('results/a.json', 'w').close()")
    course.write_snippet("b", "import glob; print(glob.glob('results/*.json'))")
    assert "it uses results/a.json, which 'a' writes" in course.tfguide("build", status=1)
    course.write_snippet("b", "import tfguide; tfguide.needs('a')\n" + course.read("snippets/b.py"))
    course.build()
    assert course.get_printed_text("b") == "['results/a.json']\n"
    assert course.build() == set()


@both_start_methods
def test_a_reader_runs_after_its_writer_and_only_if_the_files_changed(pair):
    assert pair.build() == {"a", "b"}
    assert pair.build() == set()
    pair.write_snippet("a", WRITER.format(w=2))
    assert pair.get_statuses()["b"] == "stale: it needs a, which is stale"
    assert pair.build() == {"a", "b"}
    assert "saved 2, loaded 2" in pair.parse_article().text

    pair.write_snippet("a", WRITER.format(w="1 + 1"))
    assert pair.build() == {"a"}
    (pair.root / "model.txt").unlink()
    assert pair.build() == set()
    assert pair.read("model.txt") == "2"
    pair.write_snippet("b", READER + "    pass")
    assert pair.build() == {"b"}


def test_a_change_to_a_file_that_the_reader_never_opened_does_not_rerun_it(course, tmp_path):
    course.write_snippet("a", WRITER.format(w=1) + "    open('log', 'w').write(str(id(open)))")
    course.write_snippet("b", READER)
    course.update_records()
    course.write_snippet("a", WRITER.format(w=1) + "    open('log', 'w').write('other')")
    assert course.update_records() == {"a"}
    course.clone(tmp_path / "clone").build("--frozen")


def test_the_reader_gets_the_writers_version_whatever_lies_there(pair):
    pair.build()
    pair.write("model.txt", "99")
    pair.write_snippet("a", WRITER.format(w=2))
    pair.build()
    assert "saved 2, loaded 2" in pair.parse_article().text
    assert "Not overwritten: model.txt" in pair.run("python", "snippets/b.py", status=1)
    assert "loaded 2" in pair.tfguide("run", "b")
    assert pair.read("model.txt") == "99"


def test_a_chain_may_improve_one_file_step_by_step(course, start_method):
    course.write_snippet("s0", "open('model', 'w').write('0')")
    for step in (1, 2, 3):
        code = f"from tfguide import needs\nneeds('s{step - 1}')\n"
        course.write_snippet(
            f"s{step}", code + f"open('model', 'a').write('{step}')\nprint(*open('model'))"
        )
    course.update_records("s3")
    assert course.get_printed_text("s3") == "0123\n"
    assert course.update_records("s2", "--force") == {"s2"}
    assert course.get_printed_text("s2") == "012\n"
    assert course.update_records() == set()


@pytest.mark.parametrize(
    "command", ["tfguide run b", "python snippets/b.py", "pytest -rA snippets/b.py"]
)
def test_other_commands_run_the_writer_only_if_need_be_and_leave_records_alone(pair, command):
    for w, expected_runs in ((1, 1), (1, 0), (2, 1)):
        pair.write_snippet("a", WRITER.format(w=w))
        pair.write_snippet("b", f"{READER}    open('../loaded', 'w').write(str(loaded))")
        pair.write("../loaded", "")
        pair.run(*command.split())
        assert pair.read("../loaded") == str(w)
        assert runs_of_the_writer(pair) == expected_runs
    pair.write_snippet("b", READER)
    assert pair.load_record("a") is None
    pair.write_snippet("a", WRITER.format(w=3))
    assert "It is small" in pair.run(*command.split(), status=1)

    pair.write_snippet("a", WRITER.format(w=0))
    pair.update_records()
    runs_of_the_writer(pair)
    pair.run(*command.split())
    assert runs_of_the_writer(pair) == 0


def test_running_the_writer_and_then_the_reader_trains_once(pair):
    pair.tfguide("run", "a")
    pair.tfguide("run", "a", "--set", "W=9")
    assert "loaded 1" in pair.tfguide("run", "b")
    assert runs_of_the_writer(pair) == 2


@pytest.mark.parametrize("workers", sample_cases([[], ["-n", "2"]]))
def test_a_sweep_of_seeds_runs_the_writer_once(pair, workers):
    assert "5 passed" in pair.run("pytest", "--seeds", "3", *workers)
    assert runs_of_the_writer(pair) == 1
    assert not (pair.root / "model.txt").exists()


def test_a_failed_writer_fails_its_readers_by_name(pair):
    pair.write_snippet("a", "1 / 0")
    for command in ("tfguide build", "tfguide record b", "tfguide run b", "pytest snippets/b.py"):
        output = pair.run(*command.split(), status=1)
        assert "needs 'a', which failed" in output and "a.py:1: ZeroDivisionError" in output
    assert "a.py:1: ZeroDivisionError" in pair.run("python", "snippets/b.py", status=1)


@pytest.mark.parametrize(
    ("call", "message"),
    sample_cases(
        [
            ("needs('b')", "a cycle: a needs b needs a"),
            ("needs('a')", "a cycle: a needs a"),
            ("needs('bb')", "unknown snippet 'bb'; did you mean 'b'?"),
            ("needs('a' + 'b')", "needs() takes plain string literals"),
            ("[needs][0]('b')", "ValueError: needs() must be called by name"),
        ]
    ),
)
def test_a_bad_need_names_its_line(course, call, message):
    course.write_snippet("a", f"from tfguide import needs\n{call}")
    course.write_snippet("b", READER)
    for command in ("tfguide build", "tfguide run a", "pytest"):
        assert f"snippets/a.py:2: {message}" in course.run(*command.split(), status=1)


def test_independent_lessons_run_at_once_even_in_one_directory(course):
    course.write_snippet("a", "import os; os.mkdir('models'); open('models/a', 'w').close()")
    for name, other in ("bz", "zb"):
        course.write_snippet(
            name,
            f"""
            import os, time, tfguide
            {"tfguide.needs('a')" if name == "b" else "time.sleep(1)"}
            os.makedirs("models", exist_ok=True)
            open("models/{name}", "w").close()
            open("../{name}", "w").close()
            while not os.path.exists("../{other}"):
                time.sleep(0.01)
            """,
        )
    course.write_settings("jobs = 2\ntimeout = 30")
    assert course.update_records() == {"a", "b", "z"}


def test_shards_keep_a_chain_together_and_publish_from_their_merged_records(pair, tmp_path):
    pair.write_snippet(
        "a", WRITER.format(w=1) + "    open('noise', 'wb').write(__import__('os').urandom(8))"
    )
    for name in "cd":
        pair.write_snippet(name, "")
    merged = Project(shutil.copytree(pair.root, tmp_path / "merged"))
    shares = []
    for number in (1, 2):
        shard = Project(shutil.copytree(pair.root, tmp_path / f"shard{number}"))
        shares.append(shard.update_records("--shard", f"{number}/2", env=pair.env))
        records = ".tfguide/records"
        shutil.copytree(shard.root / records, merged.root / records, dirs_exist_ok=True)
    assert shares == [{"a", "b"}, {"c", "d"}]
    merged.build("--frozen")
    assert "saved 1, loaded 1" in merged.parse_article().text
    assert merged.build() == set()
    merged.write_snippet("b", READER + "    pass")
    assert merged.build() == {"a", "b"}


def test_frozen_refuses_a_reader_whose_writer_was_recorded_again(pair, tmp_path):
    pair.update_records()
    pair.write_snippet("a", WRITER.format(w=2))
    assert parse_runs(pair.tfguide("record", "a")) == {"a"}
    output = pair.clone(tmp_path / "clone").tfguide("build", "--frozen", status=1)
    assert "snippets/b.py: stale (what a writes has changed)" in output


def test_downloads_bring_what_they_need_and_run_from_an_empty_directory(course, tmp_path):
    course.write("data/w.txt", "2")
    course.write_snippet("_twice", "def twice(x):\n    return 2 * x")
    course.write_snippet(
        "a",
        "from _twice import twice\nopen('model.txt', 'w').write(twice(open('data/w.txt').read()))",
    )
    opening = "from tfguide import needs\nneeds('{}')"
    course.write("docs/middle.ipynb", notebook(opening.format("a"), "!cat ../model.txt > copy.txt"))
    course.write("docs/last.ipynb", notebook(opening.format("middle"), "print(*open('copy.txt'))"))
    course.write_snippet("b", opening.format("middle") + "\nprint(*open('docs/copy.txt'))")
    course.write("docs/b.md", "# B\n\n{{ cell b }}")
    course.write_settings("timeout = 7200")
    course.build()
    for download in ("b/b.ipynb", "last.ipynb"):
        reader = Project(tmp_path / download.partition(".")[0])
        reader.write("data/w.txt", "3")
        downloaded = read_notebook(course.root / "site/downloads" / download)
        assert "33\n" in run_in_kernel(downloaded, reader.root)
        [settings] = reader.root.rglob("pyproject.toml")
        assert "timeout = 7200\n" in settings.read_text()


def test_a_reader_that_overwrites_what_it_needs_spoils_it_for_no_other(pair):
    pair.write_snippet("b", READER + "    __import__('os').system('echo 99 > model.txt')")
    pair.write_snippet("c", READER)
    pair.write_settings("jobs = 1")
    pair.build()
    assert pair.get_printed_text("c") == "loaded 1\n"
    assert set(pair.get_statuses().values()) == {"fresh"}


def test_an_edit_to_a_large_output_during_a_run_does_not_reach_its_reader(course):
    course.write_snippet(
        "a", "with open('model', 'w') as it: it.write('1'), it.truncate(2**26 + 1)"
    )
    course.update_records()
    course.write_snippet(
        "b", f"import tfguide\ntfguide.needs('a')\n{PAUSE}\nprint(open('model').read(1))"
    )
    with course.pause_at_gate("record"):
        course.write("model", "9")  # in place, so in the store too
    assert course.get_printed_text("b") == "1\n" and course.read("model") == "9"


def test_a_plain_script_keeps_what_it_needs_while_another_command_waits(pair):
    pair.write_snippet("c", "")
    waits = "open('../waiting', 'w').close()\nwhile not os.path.exists('../go'): pass"
    pair.write_snippet("b", f"import os, tfguide\ntfguide.needs('a')\n{waits}\nopen('model.txt')")
    with pair.start("python", "snippets/b.py") as script:
        wait_for((pair.root.parent / "waiting").exists)
        with pair.start("tfguide", "record", "c") as command:
            assert "Waiting for another tfguide" in command.stdout.readline()
            pair.write("../go", "")
            assert script.wait() == 0 and command.wait() == 0


def test_a_plain_script_may_start_one_that_needs_another_lesson(pair):
    pair.write_snippet("c", "")
    start = "subprocess.run([sys.executable, 'snippets/b.py'], check=True, timeout=60)"
    pair.write_snippet("parent", f"import subprocess, sys, tfguide\ntfguide.needs('c')\n{start}")
    assert "loaded 1" in pair.run("python", "snippets/parent.py")


def test_a_link_that_is_needed_counts_by_where_it_leads(course):
    writer = "import os\nfor n in '12': open(n, 'w').write(n)\nos.symlink('{}', 'model.txt')"
    course.write_snippet("b", READER)
    for target in "12":
        course.write_snippet("a", writer.format(target))
        course.update_records()
        assert course.get_printed_text("b") == f"loaded {target}\n"


def test_a_course_with_an_accent_in_its_path_works_in_an_ascii_locale(pair):
    pair.write_snippet("_helper", "")
    pair.write_snippet("b", READER + "    import _helper")
    pair.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert pair.update_records() == {"a", "b"}
    assert pair.update_records() == set()


def test_a_plain_script_that_rewrites_what_it_needs_spoils_it_for_no_build(pair):
    pair.write_snippet("b", READER + "    open('model.txt', 'w').write('2')")
    for _ in range(2):
        assert "loaded 1" in pair.run("python", "snippets/b.py")
    pair.update_records()
    assert pair.get_printed_text("b") == "loaded 1\n" and pair.read("model.txt") == "2"


def test_a_chain_goes_first_so_that_its_end_does_not_run_alone(course):
    course.write_settings("jobs = 1")
    for name in "abyz":
        needs = 'from tfguide import needs\nneeds("y")\n' if name == "z" else ""
        course.write_snippet(name, f'{needs}open("../runs", "a").write("{name}")')
    course.update_records()
    assert course.read("../runs") == "yzab"
