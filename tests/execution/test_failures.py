"""Every failure ends promptly, names its place, and loses nothing."""

import json
import os
import random
import shutil
import signal

import psutil
import pytest
from matrix import sample_cases
from support import Project, wait_for

# Each is line 3 of a snippet whose cell `work` starts on line 2.
FAILURES = {
    "exception": ("{}['key']", ":3: KeyError: 'key'"),
    "in_library": ("import json; json.loads('{')", ":3: json.decoder.JSONDecodeError"),
    "in_helper": ("import _helper; _helper.fail()", ":3: ValueError: no\n"),
    "helper_syntax": ("import _broken", ":3: SyntaxError"),
    "syntax": ("def (", ":3: SyntaxError"),
    "late_syntax": ("return 1", ":3: SyntaxError: 'return' outside function"),
    "asks": ("input('name? ')", ":3: EOFError: input() is unavailable"),
    "exits": ("import sys; sys.exit(0)", ":3: sys.exit(0) ended the snippet early"),
    "exits_hard": ("import os; os._exit(0)", ":2: in the cell 'work': the process exited with"),
    "segfault": ("import ctypes; ctypes.string_at(0)", ":3: the process was killed by SIGSEGV"),
    "killed": ("import os; os.kill(os.getpid(), 9)", ":2: in the cell 'work': the process was kil"),
    "paused": ("breakpoint()", ":3: RuntimeError: breakpoint() has no terminal"),
    "in_a_child": (
        "import os, tfguide; pid = os.fork(); pid and os.wait(); "
        "tfguide.claim('No', pid > 0); pid or os._exit(0)",
        ":3: claim failed: No",
    ),
    "interrupted": ("raise KeyboardInterrupt", ":3: KeyboardInterrupt"),
    "floods": ("while True: print('x' * 9999)", ":2: in the cell 'work': its printed output is"),
    "huge": (
        "import tfguide; tfguide.publish(x='x' * 70_000_000)",
        ":2: in the cell 'work': a figure or published value is over the limit",
    ),
    "false_claim": ("from tfguide import claim; claim('No', 2, at_most=1)", ":3: claim failed: No"),
    "unreached": ("from tfguide import claim; 0 and claim('No', True)", ":3: claim failed: No"),
    "vague_claim": ("from tfguide import claim; claim('No', 2, near=2)", ":3: claim() takes"),
    "wave": ("import wave", ":3: it has the name of the module 'wave'"),
    "twice": ("# %% work", ":3: the cell 'work' already starts at snippets/twice.py:2"),
}


@pytest.mark.parametrize("start", sample_cases(["fork", "spawn"]))
def test_one_build_names_every_failure_and_keeps_the_rest(course, start):
    course.env = {"TFGUIDE_START": start}
    course.write_settings("jobs = 3")
    course.write_snippet("good", "x = 1")
    course.build()
    site = course.read_tree()
    course.write_snippet("good", "x = 2")
    course.write("snippets/_helper.py", "def fail():\n    raise ValueError('no')")
    course.write("snippets/_broken.py", "\n\n\n\ndef (")
    for name, (line, _) in FAILURES.items():
        course.write_snippet(name, f"print(1)\n# %% work\n{line}\nprint(2)\n")
    course.write("snippets/latin.py", "x = 1\ny = 2\nz = 'é'".encode("latin-1"))
    course.write_page("{{ cell exception.work }}\n\n{{ good.z }}")

    course.write("docs/latin.md", "# Title\n\ncafé".encode("latin-1"))

    output = course.tfguide("build", status=1)
    assert "docs/latin.md:3: not UTF-8" in output
    for name, (_, message) in FAILURES.items():
        assert f"snippets/{name}.py{message}" in output
    assert "snippets/_helper.py:2: raise ValueError" in output
    assert "snippets/_broken.py:4" in output
    assert "snippets/latin.py:3: not UTF-8" in output
    assert "docs/index.md:3: unknown variable 'z'" in output
    assert "Traceback" not in output and "tfguide/" not in output
    assert course.read_tree() == site
    fresh = [line for line in course.tfguide("status", status=1).splitlines() if "fresh" in line]
    assert [line.split()[0] for line in fresh] == ["good"]


@pytest.mark.parametrize("start", sample_cases(["fork", "spawn"]))
def test_a_time_out_names_the_line_or_else_the_cell(course, start):
    course.write_settings("timeout = 3")
    course.write_snippet("endless", "# %% work\nx = 1\nwhile True: x += 1")
    deaf = "import signal as s; s.pthread_sigmask(s.SIG_BLOCK, s.valid_signals()); s.pause()"
    course.write_snippet("deaf", f"x = 1\n# %% work\n{deaf}")
    output = course.tfguide("record", env={"TFGUIDE_START": start}, status=1)
    assert "snippets/endless.py:3: timed out after 3 s" in output
    assert "snippets/deaf.py:2: in the cell 'work': timed out" in output


def test_one_build_names_every_bad_reference(course):
    course.write_snippet(
        "fibonacci", "# %% train\nslope = 1.5\nlabel = 'text'\nbig = list(range(65))"
    )
    course.write_page(
        """
        ---
        title: Front matter counts as lines
        ---
        {{ cell fibonaci }}

        {{ cell fibonacci.trian }}

        `{{ fibonacci.slop }}` is code,
        but {{ fibonacci.slop }} and ${{ fibonacci.slop }}$ are not.
        {{ fibonacci.slope:.4q }} {{ fibonacci.label }}
        {{ fibonacci.big }}
        Inline {{ claims fibonacci }} is refused.

        {{ lab nothing }}

        $x^2^3$
        $\\alhpa$
        """
    )
    lines = course.tfguide("build", status=1).splitlines()
    for line, text in [
        (4, "did you mean 'fibonacci'?"),
        (6, "did you mean 'train'?"),
        (9, "did you mean 'slope'?"),
        (10, "invalid format '.4q'"),
        (10, "label cannot be shown inline"),
        (11, "big cannot be shown inline"),
        (12, "must be on its own line"),
        (14, "unknown lab"),
        (16, "maths cannot be read"),
        (17, "unknown command, \\alhpa"),
    ]:
        assert any(f.startswith(f"docs/index.md:{line}: ") and text in f for f in lines), lines
    assert not any(line.startswith("docs/index.md:8") for line in lines)


def test_bad_settings_are_all_named(course):
    course.write_settings("timout = 3\njobs = 0\ndevice = 'tpu'")
    output = course.tfguide("build", status=1)
    assert "pyproject.toml:2: unknown setting 'timout'; did you mean 'timeout'?" in output
    assert "pyproject.toml:3: 'jobs' must be" in output
    assert "pyproject.toml:4: 'device' must be" in output
    course.write_settings("jobs = = 1")
    assert course.tfguide("status", status=1).startswith("pyproject.toml:2: ")


def test_a_broken_link_fails_the_build_and_leaves_the_site(course):
    course.build()
    course.write("site/.git/HEAD", "a deployment's checkout")
    course.build()
    site = course.read_tree()
    assert ".git/HEAD" in site
    course.write_page("[gone](gone.md)")
    assert "gone.md" in course.tfguide("build", status=1)
    assert course.read_tree() == site


def processes_in(directory):
    """Including those in a sandbox of that course."""
    prefixes = str(directory), str(directory.with_name(f".{directory.name}"))
    found = psutil.process_iter(["cwd"])
    return [process for process in found if (process.info["cwd"] or "").startswith(prefixes)]


@pytest.mark.parametrize("start", sample_cases(["fork", "spawn"]))
@pytest.mark.parametrize("ending", ["finish", "time-out", "SIGINT", "SIGTERM", "SIGKILL"])
def test_no_process_is_left_behind(course, tmp_path, start, ending):
    started = tmp_path / "started"
    course.write_settings("timeout = 3" if ending == "time-out" else "")
    course.write_snippet(
        "a",
        f"""
        import subprocess, time
        subprocess.Popen(["sleep", "600"])
        subprocess.run(["sh", "-c", "sleep 600 &"], start_new_session=True)
        open({str(started)!r}, "w").close()
        time.sleep({0 if ending == "finish" else 600})
        """,
    )
    with course.start("tfguide", "build", env={"TFGUIDE_START": start}) as process:
        wait_for(started.exists)
        if ending.startswith("SIG"):
            assert len(processes_in(course.root)) >= 5
            process.send_signal(getattr(signal, ending))
        output = process.communicate(timeout=60)[0]
    expected_statuses = {"finish": 0, "time-out": 1, "SIGKILL": -signal.SIGKILL}
    assert process.returncode == expected_statuses.get(ending, 130)
    assert "Traceback" not in output
    wait_for(lambda: not processes_in(course.root), seconds=10)


def test_an_interrupt_that_wakes_no_thread_still_ends_the_run(course, tmp_path):
    """So it is on Windows, where Ctrl-C only sets a flag, as `interrupt_main` does."""
    started = tmp_path / "started"
    course.write_snippet("a", f"import time\nopen({str(started)!r}, 'w')\ntime.sleep(600)")
    command = f"""if True:
        import _thread, os, threading, time
        from tfguide.cli.main import main

        def interrupt():
            while not os.path.exists({str(started)!r}):
                time.sleep(0.05)
            _thread.interrupt_main()

        threading.Thread(target=interrupt, daemon=True).start()
        main()
    """
    with course.start("python", "-c", command, "record", env={"TFGUIDE_START": "spawn"}) as process:
        try:
            assert process.wait(60) == 130
        finally:
            process.kill()
    wait_for(lambda: not processes_in(course.root), seconds=10)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupt_within_a_finalizer_is_not_lost(course, name):
    program = f"""if True:
        import signal, time, weakref
        from tfguide.util.interrupts import install_interrupt_handlers

        if {name != "SIGINT"}:  # as for a job that a shell starts in the background
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        install_interrupt_handlers()
        weakref.finalize(set(), int, "unrelated")
        try:
            weakref.finalize(set(), signal.raise_signal, signal.{name})
            for _ in range(3000):
                time.sleep(0.01)
        except KeyboardInterrupt:
            print("interrupted")
    """
    output = course.run("python", "-c", program)
    assert output.endswith("interrupted\n") and "KeyboardInterrupt" not in output
    assert "ValueError" in output  # other discarded exceptions are still reported


def test_tensorflows_failure_with_a_newer_numpy_names_the_fix(course):
    """In NumPy 2.6 `issubdtype` is a built-in function, on which TensorFlow sets an attribute."""
    course.write_snippet("a", "import numpy\nnumpy.issubdtype = issubclass\nimport tensorflow")
    output = course.tfguide("record", status=1)
    assert "snippets/a.py:3: importing TensorFlow fails" in output
    assert 'python -m pip install "numpy<2.6"' in output


def test_a_damaged_record_is_stale_and_a_newer_one_is_kept(course):
    course.write_snippet("a", "print(12345)")
    course.update_records()
    path = ".tfguide/records/a.json"
    good = course.read(path)
    for damaged in (good[:50], "", "[]", "null", good.replace("12345\\n", "12346\\n")):
        course.write(path, damaged)
        assert "its record is damaged" in course.tfguide("status")
    assert course.update_records() == {"a"}
    newer = json.dumps({"format": 99})
    course.write(path, newer)
    for command in (["build"], ["record", "--force"]):
        assert f"{path}: this record has format 99" in course.tfguide(*command, status=1)
    assert course.read(path) == newer


def test_a_full_disk_keeps_the_old_record_whole(course):
    course.write_snippet("a", "print('old')")
    course.update_records()
    course.write_snippet("a", "print('new' * 10**6)")
    limited = "ulimit -f 1000; exec tfguide build"  # a write past the limit fails as on a full disk
    assert "its record could not be saved" in course.run("/bin/sh", "-c", limited, status=1)
    assert course.get_printed_text("a") == "old\n"
    assert course.update_records() == {"a"}


def test_two_builds_at_once_run_each_snippet_once(course, tmp_path):
    log = tmp_path / "runs"
    for name in "abc":
        course.write_snippet(
            name, f"import time; time.sleep(0.3); open({str(log)!r}, 'a').write('{name}')"
        )
    builds = [course.start("tfguide", "build") for _ in range(3)]
    for build in builds:
        output = build.communicate()[0]
        assert build.returncode == 0, output
    assert sorted(log.read_text()) == ["a", "b", "c"]
    site = course.read_tree()
    assert course.build() == set()
    assert course.read_tree() == site


@pytest.mark.parametrize("kills", sample_cases([2, 50]))
def test_random_kills_each_leave_a_build_equal_to_a_clean_one(course, tmp_path, kills):
    def edit_source(project, version):
        project.write("snippets/data.txt", str(version))
        for name in "abc":
            project.write_snippet(
                name, "n = int(open('snippets/data.txt').read()); print(f'{n} ' * 9999)"
            )
        project.write_page("{{ cell a }}\n\n{{ b.n }} {{ c.n }}")

    clean = []
    for version in range(2):
        project = Project.create_minimal(tmp_path / f"clean{version}")
        edit_source(project, version)
        operation_count = project.kill_at(-1, "all", "build")
        clean.append((project.read_tree(), project.read_tree(".tfguide/records")))

    rng = random.Random(0)
    killed = 0
    while killed < kills:
        edit_source(course, version := 1 - version)
        if rng.random() < 0.2:
            shutil.rmtree(course.root / ".tfguide/records", ignore_errors=True)
        index, scope = rng.randrange(operation_count), rng.choice(["all", "main"])
        killed += course.kill_at(index, scope, "build") is None
        course.build()
        assert (course.read_tree(), course.read_tree(".tfguide/records")) == clean[version]
    assert not [name for name in os.listdir(course.root / ".tfguide") if name.startswith("build")]  # noqa: PTH208
