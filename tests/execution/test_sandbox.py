"""A run never writes, moves or deletes a file in the course, with either start method."""

import os
import re
import shutil
import signal
import sqlite3
import subprocess
import zipfile
from contextlib import closing, suppress

import h5py
import numpy as np
import psutil
import pytest
from matrix import both_start_methods
from previews import Gate, start_preview
from support import PAUSE, Project, format_shell_call, git, snapshot_files, wait_for

from tfguide.execution.sandbox import UNTRACED_COPY_LIMITS

ROW_COUNT = 60_000
UNCOMMITTED_UPDATE = """import sqlite3
database = sqlite3.connect("rows.db")
database.execute("pragma cache_size = 1")
database.execute("update rows set text = text || 'changed'")
"""
# Each changes a file of the author's, and prints a number that would grow if the change lasted.
MUTATIONS = {
    "database": "import sqlite3\nwith sqlite3.connect('../rows.db') as it:\n"
    "    print(it.execute('delete from rows where rowid % 2').rowcount)",
    "memory_map": "import numpy as np\nx = np.load('x.npy', mmap_mode='r+')\nx += 1\nprint(x[0])",
    "hdf": "import h5py\nwith h5py.File('a.h5', 'a') as it:\n"
    "    it[str(len(it))] = 1\n    print(len(it))",
    "archive": "import zipfile\nwith zipfile.ZipFile('a.zip', 'a') as it:\n"
    "    it.writestr(zipfile.ZipInfo('n'), '')\n    print(len(it.namelist()))",
    "linked_file": "open('link.txt', 'a').write('+')\nprint(len(open('link.txt').read()))",
    "mode": "import os\nprint(os.access('a.txt', os.X_OK))\n"
    "os.chmod('a.txt', 0o755)\nos.chmod('x.npy', 0)",
    "shell": "print(end="
    f"{format_shell_call('echo -n + >> a.txt; chmod 700 link.txt; wc -c < a.txt')})",
    "hard_link": "import os\nos.link('x.npy', 'twin')\nopen('twin', 'wb').close()\nprint(0)",
    "renamed": "import os\nos.rename('x.npy', 'y.npy')\nopen('y.npy', 'r+b').write(b'!')\nprint(0)",
    "failed_removal": "import os\ntry: os.rmdir('x.npy')\n"
    "except OSError: open('x.npy', 'w')\nprint(0)",
}
EXPECTED_OUTPUT = {
    "database": ROW_COUNT // 2,
    "memory_map": 1.0,
    "hdf": 1,
    "archive": 1,
    "linked_file": 5,
    "mode": False,
    "shell": 5,
}


@pytest.fixture
def database(course, start_method):
    with closing(sqlite3.connect(course.root / "rows.db")) as connection, connection:
        connection.execute("create table rows(text)")
        connection.executemany("insert into rows values (?)", [["x" * 30]] * ROW_COUNT)


@pytest.fixture
def small_disk(tmp_path):
    """A course on a file system of 40 MB."""
    directory = tmp_path / "disk"
    directory.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", directory]
    if subprocess.run(command, capture_output=True).returncode:
        pytest.skip("mounting a file system needs root")
    yield Project.create_minimal(directory / "course")
    subprocess.run(["umount", "--lazy", directory], check=True)


def list_sandboxes(course):
    return list(course.root.parent.glob(".*tfguide-sandbox-*"))


@both_start_methods
def test_a_change_to_an_authors_file_stays_in_the_sandbox(course, start_method, database):
    paths = ["rows.db"]
    for name, code in MUTATIONS.items():  # a file that one lesson rewrites, no other may read
        course.write(f"{name}/a.txt", "mine"), course.write(f"../{name}.txt", "mine")
        directory = course.root / name
        np.save(directory / "x.npy", np.zeros(2**18))  # large enough to be shared, if traced
        h5py.File(directory / "a.h5", "w").close()
        zipfile.ZipFile(directory / "a.zip", "w").close()
        (directory / "link.txt").symlink_to(f"../../{name}.txt")
        paths += directory.iterdir()
        course.write_snippet(f"{name}_lesson", f"__import__('os').chdir('{name}')\n{code}")
    before = snapshot_files(course.root, paths)
    for _ in range(2):
        course.update_records("--force")
        assert snapshot_files(course.root, paths) == before
        for name in MUTATIONS:
            assert course.get_printed_text(f"{name}_lesson") == f"{EXPECTED_OUTPUT.get(name, 0)}\n"
    assert set(course.get_statuses().values()) == {"fresh"}


@both_start_methods
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupted_transaction_leaves_the_database_untouched(
    course, start_method, database, ending
):
    before = snapshot_files(course.root, ["rows.db", "rows.db-journal"])
    course.write_snippet("a", UNCOMMITTED_UPDATE + PAUSE)
    with course.pause_at_gate("record", status=130) as process:
        assert snapshot_files(course.root, before) == before
        process.send_signal(getattr(signal, ending))
        process.wait(60)
    assert snapshot_files(course.root, before) == before
    assert not list_sandboxes(course)


@both_start_methods
def test_so_does_a_save_under_serve(course, start_method, database):
    before = snapshot_files(course.root, ["rows.db", "rows.db-journal"])
    course.write_page("It is {{ a.n }}.")
    with closing(Gate()) as gate:
        course.write_snippet("a", f"{UNCOMMITTED_UPDATE}{gate.code}\nn = 1")
        with start_preview(course) as preview, gate.accept_run():
            course.write_snippet("a", "n = 2")
            preview.wait_for("It is 2.")
            preview.stop()
    assert snapshot_files(course.root, before) == before
    assert not list_sandboxes(course)


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_small_disk_loses_nothing(small_disk, start):
    course = small_disk
    course.env = {"TFGUIDE_START": start}
    course.write("big.bin", bytes(25 * 10**6))
    before = snapshot_files(course.root, ["big.bin"])
    course.write_snippet("a", "import os\nprint(os.path.getsize('big.bin'))\nos.remove('big.bin')")
    if start == "fork":
        course.update_records()
        assert course.get_printed_text("a") == "25000000\n"
    course.write_snippet("a", "open('../started', 'w').close()\nopen('big.bin', 'ab')")
    assert "a copy needs 23 MB, and 16 MB are free" in course.tfguide("record", status=1)
    assert (course.root.parent / "started").exists() == (start == "fork")
    assert snapshot_files(course.root, before) == before


@both_start_methods
def test_a_kill_and_the_loss_of_the_cache_lose_no_file(course, start_method):
    course.write("data.csv", "mine")
    before = snapshot_files(course.root, ["data.csv"])
    course.write_snippet("a", f"open('data.csv', 'w').write('other')\n{PAUSE}")
    with course.pause_at_gate("record", status=-signal.SIGKILL) as process:
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(True)]
        for action in ("suspend", "kill"):  # so that none can clean up after another
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    getattr(member, action)()
    shutil.rmtree(course.root / ".tfguide")
    assert snapshot_files(course.root, before) == before and list_sandboxes(course)
    course.write_snippet("a", "print(*open('data.csv'))")
    course.update_records()
    assert course.get_printed_text("a") == "mine\n" and not list_sandboxes(course)


def test_a_build_survives_the_deletion_of_its_cache(course, start_method):
    course.write_snippet("a", "open('model', 'w').write('1')")
    course.write_snippet(
        "b", f"import os, tfguide\ntfguide.needs('a')\n{PAUSE}\nprint(os.path.exists('model'))"
    )
    with course.pause_at_gate("record"):
        shutil.rmtree(course.root / ".tfguide")
    assert course.get_printed_text("b") == "True\n" and course.read("model") == "1"


@both_start_methods
@pytest.mark.parametrize("repository", [".", ".."])
def test_a_commit_during_a_run_has_what_the_author_sees(course, start_method, repository):
    top = course.root / repository
    course.write("data.csv", "mine"), course.write(".gitignore", ".tfguide/")
    course.write_snippet("a", "open('table.csv', 'w').write('1')")
    course.update_records()
    git(top, "init"), git(top, "add", "-A"), git(top, "commit", "-m", "All")
    course.write_snippet(
        "b", f"open('data.csv', 'w').write('other')\nopen('new', 'w').close()\n{PAUSE}"
    )
    with course.pause_at_gate("record"):
        git(top, "add", "-A"), git(top, "commit", "-m", "More")
    assert git(course.root, "diff", "--name-only", "--relative", "HEAD~") == "snippets/b.py\n"
    assert git(top, "diff", "--name-only", "HEAD~").count("\n") == 1
    assert [*course.load_record("b").outputs] == ["data.csv", "new"]


@both_start_methods
@pytest.mark.parametrize(
    "move",
    ["__import__('shutil').move('../in.csv', 'a.csv')", format_shell_call("mv ../in.csv a.csv")],
)
def test_a_file_that_is_moved_in_is_kept(course, start_method, move):
    os.utime(course.write("../in.csv", "the only copy"), (0, 0))
    course.write_snippet("a", move)
    copy = course.tfguide("record").partition("a copy is kept in ")[2].splitlines()[0]
    assert copy.startswith(".tfguide/set-aside/") and course.read("a.csv") == "the only copy"
    course.write_snippet("a", "")
    course.update_records()
    assert course.read(copy) == "the only copy"


@both_start_methods
def test_so_is_one_that_is_moved_over_an_authors_file(course, start_method):
    course.write("a.csv", "mine"), os.utime(course.write("../in.csv", "the only copy"), (0, 0))
    course.write_snippet("a", format_shell_call("mv ../in.csv a.csv"))
    course.update_records()
    assert [*course.read_tree(".tfguide/set-aside").values()] == [b"the only copy"]


@both_start_methods
@pytest.mark.parametrize("read", ["open('n.txt').read()", format_shell_call("cat n.txt")])
def test_data_saved_during_a_build_reaches_the_page(course, start_method, read):
    course.write("n.txt", "1")
    course.write_snippet("running", f"n = int({read})\n{PAUSE}")
    course.write_snippet("finished", f"n = int({read})")
    course.write_page("{{ running.n }} and {{ finished.n }}")
    course.update_records("finished")
    with course.pause_at_gate("build"):
        course.write("n.txt", "22")
    assert course.parse_article().p.text == "22 and 22"


def test_so_does_data_in_a_hidden_directory_outside_the_course(course):
    file = course.write("../.cache/n.txt", "1")
    course.write_snippet("a", f"print(open({str(file)!r}).read())\n{PAUSE}")
    with course.pause_at_gate("record"):
        file.write_text("22")
    assert course.get_printed_text("a") == "22\n"


def test_a_build_fails_if_an_input_never_stops_changing(course):
    course.write("n.txt", "")
    with closing(Gate()) as gate:
        course.write_snippet("a", f"open('n.txt').read()\n{gate.code}")
        with course.start("tfguide", "build") as process:
            for length in (1, 2, 3):
                with gate.accept_run():
                    course.write("n.txt", "1" * length)
            output = process.communicate(timeout=60)[0]
    assert process.returncode == 1 and not (course.root / "site").exists()
    assert "after 3 runs in a row, it is still out of date (n.txt changed during" in output


@both_start_methods
def test_a_file_that_arrives_during_another_lessons_run_is_the_authors(course, start_method):
    course.write_snippet("reader", "import glob\nprint(glob.glob('*.csv'))")
    course.write_snippet("other", PAUSE)
    course.update_records("reader")
    with course.pause_at_gate("record"):
        course.write("new.csv", "mine")
    assert (
        course.get_printed_text("reader") == "['new.csv']\n"
        and course.load_record("other").outputs == {}
    )


@both_start_methods
def test_the_time_zone_is_an_input(course, start_method):
    course.write_snippet("a", "import time\nprint(time.localtime(0).tm_hour)")
    course.update_records(env={"TZ": "UTC"})
    assert course.get_statuses(env={"TZ": "UTC-9"}) == {"a": "stale: the variable TZ changed"}
    course.update_records(env={"TZ": "UTC-9"})
    assert course.get_printed_text("a") == "9\n"


@both_start_methods
def test_signals_neither_fail_a_call_nor_restart_the_snippet(course, start_method):
    course.write_snippet(
        "a",
        """
        import os, signal, subprocess
        open("../runs", "a").write("once")
        for number in (signal.SIGCHLD, signal.SIGALRM):
            signal.signal(number, lambda *_: None)
        signal.setitimer(signal.ITIMER_REAL, 0.0005, 0.0005)
        children, answers = [], []
        for _ in range(300):
            children.append(subprocess.Popen(["true"]))
            answers += [os.path.exists("pyproject.toml") for _ in range(20)]
        signal.setitimer(signal.ITIMER_REAL, 0)
        print(sum(answers), sum(child.wait() for child in children))
        """,
    )
    course.update_records()
    assert (course.get_printed_text("a"), course.read("../runs")) == ("6000 0\n", "once")
    assert ("**.py" not in course.load_record("a").inputs) == course.is_traced


@both_start_methods
def test_forked_workers_publish_large_values_at_once(course, start_method):
    course.write_snippet(
        "a",
        """
        import multiprocessing, tfguide
        context = multiprocessing.get_context("fork")
        barrier = context.Barrier(2)
        def work(name):
            barrier.wait()
            tfguide.publish(**{name: name * 3_000_000})
        workers = [context.Process(target=work, args=name) for name in "xy"]
        [worker.start() for worker in workers], [worker.join() for worker in workers]
        """,
    )
    course.update_records()
    assert course.load_record("a").data == {name: name * 3_000_000 for name in "xy"}


@both_start_methods
def test_the_course_itself_can_only_be_read_and_not_for_outputs(course, start_method):
    course.write("data.csv", "mine")
    course.write_snippet("writer", "open('model', 'w').close()")
    course.write_snippet("allowed", f"print(*open({str(course.root / 'data.csv')!r}))")
    course.update_records()
    assert (
        course.get_printed_text("allowed") == "mine\n"
        and "data.csv" in course.load_record("allowed").inputs
    )
    course.write_snippet("writes", f"pass\nopen({str(course.root / 'data.csv')!r}, 'w')")
    course.write_snippet(
        "ignores", f"import shutil\nshutil.rmtree({str(course.root / 'docs')!r}, True)"
    )
    course.write_snippet(
        "reads", f"import tfguide\ntfguide.needs('writer')\nopen({str(course.root / 'model')!r})"
    )
    output = course.tfguide("record", status=1)
    assert "writes.py:2: it writes data.csv by its absolute path in the course; use a" in output
    assert re.search(r"ignores.py(:2)?: it writes docs", output)
    assert "reads.py:3: it reads the output model by its absolute path" in output
    assert course.read("data.csv") == "mine" and course.read("docs/index.md")


@both_start_methods
def test_paths_git_and_editable_packages_work_as_in_the_course(course, start_method, tmp_path):
    for package in ("by_path", "by_hook"):
        course.write(f"{package}_source/{package}/__init__.py", "open(__file__ + '.log', 'w')")
    hook = f"""
        import importlib.util, sys
        class Finder:
            def find_spec(name, *_):
                file = {str(course.root / "by_hook_source/by_hook/__init__.py")!r}
                if name == "by_hook":
                    return importlib.util.spec_from_file_location(name, file)
        sys.meta_path.append(Finder)
        sys.path.append({str(course.root / "by_path_source")!r})
    """
    course.write("../site-packages/sitecustomize.py", hook)
    course.env["PYTHONPATH"] = os.pathsep.join(
        [str(tmp_path / "site-packages"), os.environ.get("PYTHONPATH", "")]
    ).rstrip(os.pathsep)
    course.write("../data/old/x", "old"), course.write("runs/3/x", "three")
    course.write("env/pyvenv.cfg", "")
    (course.root / "latest").symlink_to("runs/3")
    course.write_snippet(
        "a",
        f"""
        import os, pathlib, shutil, by_hook, by_path
        root = pathlib.Path(__file__).resolve().parent.parent
        print(root == pathlib.Path.cwd(), os.readlink("latest"), (root / "latest/x").read_text())
        shutil.rmtree("../data/old", ignore_errors=True)
        os.makedirs("../cache", exist_ok=True)
        (root.parent / "cache/x").write_text("new")
        history = {format_shell_call("git status --short; git log --format=%s -- runs")}
        print(history, os.path.islink("env"))
        """,
    )
    course.write(".gitignore", "*.log\n.tfguide\nenv")
    git(course.root, "init"), git(course.root, "add", "-A"), git(course.root, "commit", "-m", "All")
    index = snapshot_files(course.root, [".git/index"])
    course.update_records()
    assert course.get_printed_text("a") == "True runs/3 three\nAll\n True\n"
    assert [it.rpartition("/")[2] for it in course.load_record("a").outputs] == [
        "__init__.py.log"
    ] * 2
    assert course.read("../cache/x") == "new" and not (tmp_path / "data/old").exists()
    assert snapshot_files(course.root, index) == index

    course.write("runs/4/x", "three")
    (course.root / "latest").unlink(), (course.root / "latest").symlink_to("runs/4")
    assert "latest changed" in course.get_statuses()["a"]


@both_start_methods
def test_removing_a_link_leaves_the_directory_that_it_leads_to(course, start_method):
    paths = ["../data/x", ".git/HEAD", "web/node_modules/x", "v1/x"]
    for path in paths:
        course.write(path, "mine")
    (course.root / "latest").symlink_to("v1")
    before = snapshot_files(course.root, paths)
    course.write_snippet(
        "a",
        """
        import os, shutil
        os.symlink("../data", "link"), os.remove("link")
        os.rename(".git", "moved"), os.remove("moved")
        os.path.exists("web/node_modules"), shutil.rmtree("web"), os.symlink("../data", "web")
        open("v1/x").close(), os.remove("latest")
        print(*open("v1/x"))
        """,
    )
    course.write("../data/node_modules", "mine")
    course.update_records()
    assert snapshot_files(course.root, paths) == before and course.get_printed_text("a") == "mine\n"
    assert course.read("../data/node_modules") == "mine"


def test_a_file_that_is_moved_in_by_way_of_another_directory_is_kept(course, start_method):
    course.write("../in.csv", "the only copy")
    moves = "os.rename('../in.csv', '../stage/in.csv')\nos.rename('../stage', 'incoming')"
    course.write_snippet("a", f"import os\nos.mkdir('../stage')\n{moves}")
    course.update_records()
    assert [*course.read_tree(".tfguide/set-aside").values()] == [b"the only copy"]


def test_what_plain_python_edits_or_moves_stays_the_authors(course):
    course.write("data.csv", "mine"), course.write("run.log", "mine")
    code = """
        import fileinput, os, tfguide
        for line in fileinput.input("data.csv", inplace=True):
            print(line.upper(), end="")
        open("run.log", "a").write("+"), os.rename("run.log", "old.log")
    """
    course.write_snippet("a", code)
    course.run("python", "snippets/a.py")
    course.write_snippet("a", "")
    course.update_records()
    assert (course.read("data.csv"), course.read("old.log")) == ("MINE", "mine+")


@pytest.mark.parametrize(
    "move", ["os.rename('incoming', 'data')", format_shell_call("mv incoming data")]
)
def test_so_does_a_directory_that_it_moves_over_its_outputs(course, move):
    course.write("incoming/a.csv", "first")
    course.write_snippet("a", f"import os, shutil, tfguide\nshutil.rmtree('data', True)\n{move}")
    course.update_records()
    os.utime(course.write("incoming/a.csv", "the only copy"), (0, 0))
    course.run("python", "snippets/a.py")
    course.write_snippet("a", "")
    course.update_records()
    assert course.read("data/a.csv") == "the only copy"


def test_ordinary_lessons_run_once_and_stay_fresh(course, start_method):
    course.write("../logs/first", ""), course.write("data/shared.csv", "mine")
    lessons = {
        "long_name": "os.path.exists('x' * 300)",
        "numbered_log": "open(f'../logs/{len(os.listdir(\"../logs\"))}', 'w')",
        "appends": "open('data/shared.csv', 'a').write('+')",
        "reads": "assert os.listdir('data') and open('data/shared.csv').read() == 'mine'",
        "pickles": "__import__('pickle').dumps(os.stat)",
    }
    for name, code in lessons.items():
        course.write_snippet(name, f"import os\n{code}")
    assert course.tfguide("record").count("] ran") == len(lessons)
    assert course.get_statuses() == dict.fromkeys(lessons, "fresh")


def test_a_link_behind_a_link_a_commit_and_a_touched_file_are_inputs(course):
    course.write("v1/x", "1"), course.write("v2/x", "2"), course.write("../far", "")
    (course.root / "current").symlink_to("v1"), (course.root / "x").symlink_to("current/x")
    git(course.root, "init"), git(course.root, "commit", "--allow-empty", "-m", "First")
    course.write_snippet("link", "open('x').read()")
    course.write_snippet("commit", format_shell_call("git log"))
    course.write_snippet("touched", "open('../far', 'r+').read()")
    course.update_records()
    assert set(course.get_statuses().values()) == {"fresh"}
    (course.root / "current").unlink(), (course.root / "current").symlink_to("v2")
    git(course.root, "commit", "--allow-empty", "-m", "Second")
    (course.root / "../far").unlink()
    assert [status.partition(":")[0] for status in course.get_statuses().values()] == ["stale"] * 3


@both_start_methods
def test_lessons_run_at_the_same_time(course, start_method):
    course.write_settings("jobs = 2")
    with closing(Gate()) as gate:
        for name in "ab":
            course.write_snippet(
                name, f"open('model', 'w').write('{name}')\n{gate.code}\nprint(*open('model'))"
            )
        with course.start("tfguide", "record") as process:
            with gate.accept_run(), gate.accept_run():
                assert len(list_sandboxes(course)) == 2
            process.communicate(timeout=60)
    assert (course.get_printed_text("a"), course.get_printed_text("b")) == ("a\n", "b\n")


@both_start_methods
def test_a_large_file_is_read_without_a_copy(course, start_method):
    file = course.write("big.bin", b"")
    os.truncate(file, size := UNTRACED_COPY_LIMITS[0] + 1)
    course.write_snippet(
        "a", f"import os\nstatus = os.lstat('big.bin')\nprint(status.st_size)\n{PAUSE}"
    )
    with course.pause_at_gate("record"):
        [sandbox] = list_sandboxes(course)
        is_cloned = file.stat().st_nlink == 1 and not (sandbox / "big.bin").stat().st_blocks
        assert is_cloned or (sandbox / "big.bin").samefile(file)
    assert course.get_printed_text("a") == f"{size}\n" and file.stat().st_nlink == 1


def test_a_native_write_to_a_shared_file_fails_an_untraced_run(course):
    course.env = {"TFGUIDE_START": "spawn"}
    os.truncate(course.write("big.bin", b""), size := UNTRACED_COPY_LIMITS[0] + 1)
    course.write_snippet("a", "open('big.bin', 'ab').write(b'+')")
    course.update_records()
    assert (course.root / "big.bin").stat().st_size == size
    course.write_snippet("a", format_shell_call("echo -n + >> big.bin"))
    assert "big.bin changed during the run" in course.tfguide("record", status=1)
    assert (course.root / "big.bin").stat().st_size == size + 1  # it did not run again


def test_a_course_in_a_read_only_directory_still_sees_its_siblings(small_disk):
    parent = small_disk.root.parent
    small_disk.write("../beside.txt", "beside")
    small_disk.write_snippet("a", "print(*open('../beside.txt'))\nopen('out', 'w').close()")
    subprocess.run(["mount", "--bind", small_disk.root, small_disk.root], check=True)
    subprocess.run(["mount", "-o", "remount,bind,ro", parent], check=True)
    small_disk.update_records()
    assert small_disk.get_printed_text("a") == "beside\n" and small_disk.read("out") == ""
    assert "../beside.txt" in small_disk.load_record("a").inputs
    assert small_disk.get_statuses() == {"a": "fresh"}


def test_earlier_outputs_stay_in_place_but_out_of_sight(course, start_method):
    course.write_snippet("a", "import os\nos.mkdir('made')\nopen('made/x', 'w').write('1')")
    course.update_records()
    before = snapshot_files(course.root, ["made/x"])
    course.write_snippet(
        "a", f"import os\nos.mkdir('made')\n{PAUSE}\nopen('made/y', 'w').write('2')"
    )
    with course.pause_at_gate("record"):
        assert snapshot_files(course.root, before) == before
        course.write("made/mine", "mine")
        course.write_snippet("a", "open('made/y', 'w').write('2')")
    assert course.read_tree("made") == {"y": b"2", "mine": b"mine"}
    wait_for(lambda: not list_sandboxes(course))


@pytest.mark.parametrize(
    "path", ["'/proc/self/cwd/big'", "f'/proc/{os.getpid()}/cwd/big'", "f'/dev/fd/{directory}/big'"]
)
def test_a_path_through_proc_is_tracked(course, path):
    course.write("big", b"1" * 2**21)  # large enough to be shared with the sandbox
    code = "import os\ndirectory = os.open('.', os.O_RDONLY)\n"
    course.write_snippet("read", f"{code}print(open({path}).read(1))")
    course.write_snippet("write", f"{code}os.stat('big')\nopen({path}, 'w').write('changed')")
    course.update_records()
    assert course.get_printed_text("read") == "1\n" and course.read("big") == "1" * 2**21
    course.write("big", "2")
    assert "big changed" in course.get_statuses()["read"]


def test_two_leading_slashes_do_not_hide_a_write_in_the_course(course, start_method):
    course.write("data", "mine")
    course.write_snippet("a", f"open('/{course.root}/data', 'w')")
    assert "it writes data by its absolute path" in course.tfguide("record", status=1)
    assert course.read("data") == "mine"


def test_reopening_a_descriptor_for_writing_leaves_a_shared_file_untouched(course):
    course.write("big", b"1" * 2**21)
    course.write_snippet("a", "file = open('big')\nopen(f'/proc/self/fd/{file.fileno()}', 'w')")
    assert "it changes big through a read-only descriptor" in course.tfguide("record", status=1)
    assert course.read("big") == "1" * 2**21


def test_an_outside_file_that_a_run_appends_to_and_then_reads_is_an_input(course, start_method):
    course.write("../log", "a")
    course.write_snippet("a", "print(end='+', file=open('../log', 'a'))\nprint(*open('../log'))")
    course.update_records()
    assert course.get_printed_text("a") == "a+\n" and course.get_statuses() == {"a": "fresh"}
    course.write("../log", "b")
    assert course.update_records() == {"a"} and course.get_printed_text("a") == "b+\n"


def test_a_run_can_bind_a_unix_socket_in_its_sandbox(course, start_method):
    code = """
        import os, socket
        server, client = socket.socket(socket.AF_UNIX), socket.socket(socket.AF_UNIX)
        server.bind("docs/socket"), server.listen()
        print(os.path.exists("docs/socket"), client.connect_ex("docs/socket"))
    """
    course.write_snippet("a", code)
    for _ in range(2):  # the second finds the first's socket in the kept sandbox
        course.update_records("--force")
        assert course.get_printed_text("a") == "True 0\n" and not course.load_record("a").outputs
