"""What snippets write never feeds a later run, and never costs a person a file."""

import os
import shutil
import signal as signals
from contextlib import suppress

import psutil
import pytest
from matrix import both_start_methods, sample_cases
from support import PAUSE, format_shell_call, git, wait_for

WRITERS = {
    "python": "from pathlib import Path\n(Path('docs') / 'r.txt').write_text(str(SEED))",
    "native": "import os\nos.system(f'echo -n {SEED} > docs/r.txt')",
}
FETCH = """
    import os
    def load():
        if not os.path.exists("data.csv"):
            open("data.csv", "w").write("fetched")
        return open("data.csv").read()
"""


@pytest.mark.parametrize("writer", sample_cases(WRITERS, "native"))
def test_the_site_holds_the_records_own_files(course, start_method, writer):
    code = f"SEED = 7\nfrom tfguide import claim\n{WRITERS[writer]}\n"
    course.write_snippet("a", code)
    course.write(
        "mkdocs.yml", course.read("mkdocs.yml") + "markdown_extensions: [pymdownx.snippets]"
    )
    course.write_page('Seed {{ a.SEED }}\n\n--8<-- "docs/r.txt"\n\n[file](r.txt)')
    course.build()
    site = course.read_tree()
    assert site["r.txt"] == b"7" and course.parse_article().text.split()[-2:] == ["7", "file"]

    def run_with_parameter():
        course.tfguide("run", "a", "--set", "SEED=1")
        assert course.read("docs/r.txt") == "1"

    def fail_and_undo():
        course.write_snippet("a", code.replace("7", "8") + "1 / 0")
        course.build(status=1)
        course.write_snippet("a", code)

    def run_by_hand():
        course.write_snippet("a", code.replace("7", "9"))
        course.run("python", "snippets/a.py")
        course.write_snippet("a", code)

    def sweep_seeds():
        course.run("pytest", "--seeds", "3")

    for disturb in (
        run_with_parameter,
        sweep_seeds,
        fail_and_undo,
        run_by_hand,
        (course.root / "docs/r.txt").unlink,
    ):
        disturb()
        assert course.build() == set()
        assert course.read_tree() == site
        assert course.read("docs/r.txt") == "7"


@pytest.mark.parametrize(
    "save",
    [
        "os.mkdir('saved'); open('saved/model', 'w').write(str(EPOCHS))",
        "os.system(f'mkdir new; echo {EPOCHS} > new/model; mv new saved')",
    ],
)
@pytest.mark.parametrize("first", sample_cases(["tfguide record", "tfguide run a", "pytest"]))
def test_an_earlier_output_never_feeds_a_run(course, start_method, save, first):
    code = f"import os\nEPOCHS = 1\nif not os.path.exists('saved'):\n    {save}\n"
    code += "print(EPOCHS, int(open('saved/model').read()))"
    course.write_snippet("a", code)
    course.run(*first.split())
    course.write_snippet("a", code.replace("= 1", "= 50"))
    course.update_records()
    assert course.get_printed_text("a") == "50 50\n"
    assert course.update_records() == set()


def test_nor_does_one_that_plain_python_left(course, start_method):
    code = """
        import os, numpy as np, tfguide
        EPOCHS = 1
        if not os.path.exists("model.npy"):
            np.save("model.npy", EPOCHS)
        print(np.load("model.npy"))
    """
    course.write_snippet("a", code)
    course.run("python", "snippets/a.py")
    course.write_snippet("a", code.replace("= 1", "= 50"))
    course.update_records()
    assert course.get_printed_text("a") == "50\n"


@pytest.mark.parametrize(
    "path", sample_cases(["model.keras", "models/model.keras", "../model.keras"])
)
def test_lessons_that_write_the_same_file_each_read_their_own(course, start_method, path):
    course.write_settings("jobs = 3")
    # Outside the course, only the kernel can see a native write in time to make it wait.
    is_native = course.is_traced or not path.startswith("../")
    for name in "abc":
        write = (
            format_shell_call(f"echo {name} > {path}")
            if is_native
            else f"print('{name}', file=open('{path}', 'w'))"
        )
        course.write_snippet(
            name,
            f"""
            import os, time
            os.makedirs("models", exist_ok=True)
            {write}
            time.sleep(0.3)
            print(open("{path}").read().strip())
            """,
        )
    for _ in range(2):
        course.update_records("--force")
        assert [course.get_printed_text(name) for name in "abc"] == ["a\n", "b\n", "c\n"]


@pytest.mark.parametrize(
    "write",
    sample_cases(
        [
            "open('snippets/NAME.out', 'w').write(os.urandom(4).hex())",
            "open('runs.log', 'a').write('NAME')",
            "p = f'snippets/{os.getpid()}'; open(p, 'w').close(); "
            "os.replace(p, 'snippets/NAME.out')",
            "os.system('mkdir -p logs; echo $$ > logs/NAME$$')",
            "open('NAME', 'w').write('x'); os.symlink('NAME', 'latest'); open('latest').read()",
            "import sqlite3; sqlite3.connect('NAME.db').executescript('create table t(x)')",
        ]
    ),
)
def test_snippets_that_write_files_are_fresh_at_once(course, start_method, write):
    for name in "ab":
        course.write_snippet(name, f"import os\n{write.replace('NAME', name)}")
    course.write_snippet("bystander", "")
    assert course.update_records() == {"a", "b", "bystander"}
    assert course.update_records() == set()
    assert course.update_records("a", "--force") == {"a"}
    assert course.update_records() == set()


def test_a_correction_to_a_fetched_file_reaches_every_lesson_and_is_kept(course, start_method):
    course.write_snippet("_data", FETCH)
    for name in "ab":
        course.write_snippet(name, "import _data; print(_data.load())")
    assert course.build() == {"a", "b"}
    assert course.build() == set()
    for text in ("corrected", "corrected again"):
        course.write("data.csv", text)
        assert course.build() == {"a", "b"}
        assert course.get_printed_text("a") == course.get_printed_text("b") == f"{text}\n"
        course.run("pytest")
        assert course.read("data.csv") == text


def test_a_correction_made_while_the_lesson_still_runs_is_kept(course, start_method):
    course.write_snippet("_data", FETCH)
    course.write_snippet(
        "a", f"import _data\nprint(text := _data.load())\nif text == 'fetched': {PAUSE}"
    )
    with course.pause_at_gate("record"):
        course.write("data.csv", "corrected")
    assert course.update_records() == set()
    assert course.get_printed_text("a") == "corrected\n"
    assert course.read("data.csv") == "corrected"


def test_lessons_that_map_one_file_both_see_it_change(course, start_method):
    course.write("table.bin", b"\x01")
    for name in "ab":
        course.write_snippet(name, "import numpy as np; print(np.memmap('table.bin')[0])")
    course.update_records()
    course.write("table.bin", b"\x02")
    assert course.update_records() == {"a", "b"}
    assert course.get_printed_text("a") == course.get_printed_text("b") == "2\n"


@pytest.mark.parametrize(
    "change",
    sample_cases(
        [
            "open('notes/a.txt', 'w').write('new')",
            "open('notes/a.txt', 'a').write('more')",
            "os.remove('notes/a.txt')",
            "os.rename('notes', 'moved')",
            "shutil.rmtree('notes')",
            "text = open('notes/a.txt').read(); open('notes/a.txt', 'w').write(text)",
        ]
    ),
)
def test_a_persons_file_is_as_it_was_after_a_snippet_changes_it(course, start_method, change):
    course.write("notes/a.txt", "mine")
    course.write_snippet("a", f"import os, shutil\n{change}")
    for command in ("tfguide build", "tfguide record --force", "tfguide run a", "pytest"):
        course.run(*command.split())
        assert course.read("notes/a.txt") == "mine"
        assert course.get_statuses() == {"a": "fresh"}
    course.write_snippet("a", "")
    course.build()
    assert course.read("notes/a.txt") == "mine"


@pytest.mark.parametrize("writer", sample_cases(WRITERS))
def test_an_edited_output_stays_the_persons_and_the_site_has_the_records(
    course, start_method, writer
):
    course.write_snippet("a", f"SEED = 7\n{WRITERS[writer]}")
    course.build()
    course.write("docs/r.txt", "mine")
    for seed in (7, 8):
        course.write_snippet("a", f"SEED = {seed}\n{WRITERS[writer]}")
        assert "Not overwritten: docs/r.txt" in course.tfguide("build")
        assert (course.read("docs/r.txt"), course.read("site/r.txt")) == ("mine", str(seed))


@both_start_methods
def test_a_file_that_a_person_adds_during_a_run_is_not_lost(course, start_method):
    course.write_snippet("a", PAUSE)
    with course.pause_at_gate("record"):
        course.write("data/new.csv", "mine")
    assert course.read("data/new.csv") == "mine"
    course.write_snippet("a", f"print({format_shell_call('cat data/new.csv 2>&-; true')})")
    course.build()
    assert course.read("data/new.csv") == "mine" and course.get_printed_text("a") == "mine\n"
    course.write_snippet("b", "open('data/new.csv')")
    course.build()


@pytest.mark.parametrize("writer", sample_cases(WRITERS))
def test_an_output_that_is_no_longer_written_is_gone(course, start_method, writer):
    course.write_snippet("a", f"SEED = 7\n{WRITERS[writer]}")
    course.build()
    course.write_snippet("a", f"SEED = 7\n{WRITERS[writer].replace('r.txt', 's.txt')}")
    course.build()
    assert "s.txt" in course.read_tree() and "r.txt" not in {
        *course.read_tree(),
        *course.read_tree("docs"),
    }
    (course.root / "snippets/a.py").unlink()
    course.build()
    assert "s.txt" not in {*course.read_tree(), *course.read_tree("docs")}
    assert not course.read_tree(".tfguide/outputs")


def test_an_output_that_was_committed_is_never_deleted(course):
    course.write_snippet("a", "open('table.csv', 'w').write('1')")
    course.update_records()
    git(course.root, "init"), git(course.root, "add", "table.csv")
    course.write_snippet("a", "")
    course.update_records()
    assert course.read("table.csv") == "1"


def test_two_lessons_cannot_write_one_file_of_the_site(course):
    for name in "ab":
        course.write_snippet(name, f"open('docs/r.txt', 'w').write('{name}')")
    assert "it writes docs/r.txt, and so does 'b'" in course.tfguide("build", status=1)


@pytest.mark.parametrize("victims", ["the command", "every process"])
@pytest.mark.parametrize(
    "save", ["open('model', 'w').write('1')", format_shell_call("echo 1 > model")]
)
def test_a_killed_run_leaves_nothing_to_feed_the_next(course, start_method, victims, save):
    course.write("notes.txt", "mine")
    course.write_snippet("a", f"open('notes.txt', 'w').close()\n{save}\n{PAUSE}")
    with course.pause_at_gate("record", status=-signals.SIGKILL) as process:
        family = psutil.Process(process.pid).children(recursive=True)
        for victim in [process, *family] if victims == "every process" else [process]:
            with suppress(psutil.NoSuchProcess):
                victim.kill()
        wait_for(lambda: process.poll() is not None)
    course.write_snippet(
        "a", f"import os; print(os.path.exists('model'), *open('notes.txt'))\n{save}"
    )
    course.update_records()
    assert course.get_printed_text("a") == "False mine\n"


@pytest.mark.parametrize("directory", ["snippets", "snippets/site", "data", "data/a.json"])
@pytest.mark.parametrize("program", sample_cases(["tfguide", "mkdocs"]))
def test_a_site_never_replaces_a_directory_of_the_authors(course, directory, program):
    course.write_snippet("a", "x = 1")
    course.write("data/a.json", "[1]")
    course.write("mkdocs.yml", course.read("mkdocs.yml") + f"site_dir: {directory}")
    before = course.read_tree("snippets"), course.read_tree("data")
    assert "mkdocs.yml:4: the site directory" in course.run(program, "build", status=1)
    assert (course.read_tree("snippets"), course.read_tree("data")) == before


@pytest.mark.parametrize("content", ["[1]", '{"format": 1}', "not JSON"])
def test_a_record_never_replaces_a_file_of_the_authors(course, content):
    course.write_settings("records = 'data'")
    course.write("data/a.json", content)
    course.write_snippet("a", "print(open('data/x.csv').read())")
    course.write("data/x.csv", "1")
    assert "data/a.json: this is not a record" in course.tfguide("record", "--force", status=1)
    assert course.read("data/a.json") == content
    shutil.move(course.root / "data/a.json", course.root / "data/mine.json")
    course.update_records()
    course.write("data/x.csv", "2")
    assert course.update_records() == {"a"}
    course.write("data/a.json", course.read("data/a.json")[:200])
    assert course.update_records() == {"a"}


def test_logs_with_new_names_in_a_directory_of_the_authors_do_not_pile_up(course, start_method):
    course.write("logs/README", "")
    course.write_snippet("a", "import os; os.system('echo 1 > logs/events.$$')")
    for _ in range(3):
        assert course.update_records("--force") == {"a"}
        assert course.get_statuses() == {"a": "fresh"}
        assert len(course.read_tree("logs")) == 2


def test_a_file_made_natively_and_removed_from_python_is_not_put_back(course, start_method):
    course.write_snippet("a", "import os; os.system('echo 1 > backup'); os.remove('backup')")
    course.update_records()
    assert course.get_statuses() == {"a": "fresh"} and not (course.root / "backup").exists()


@pytest.mark.parametrize("tidies", ["", "os.remove('cache')"])
def test_what_a_plain_script_wrote_natively_does_not_feed_a_build(course, start_method, tidies):
    code = "import os, tfguide\nos.system('test -e cache || cp n cache')\nprint(*open('cache'))\n"
    course.write_snippet("a", code)
    course.write("n", "old")
    course.run("python", "snippets/a.py")
    course.write("n", "new")
    course.write_snippet("a", code + tidies)
    course.update_records()
    assert course.get_printed_text("a") == "new\n" and course.get_statuses() == {"a": "fresh"}


def test_records_in_the_course_are_nobodys_output(course, start_method):
    course.write_settings("records = 'kept/records'")
    for name in "abc":
        course.write_snippet(name, "")
    for _ in range(2):
        course.update_records("--force")
        assert [course.load_record(name).outputs for name in "abc"] == [{}] * 3
        assert set(course.get_statuses().values()) == {"fresh"}


def test_a_file_that_a_person_saves_during_every_run_is_never_deleted(course, start_method):
    course.write_snippet("a", PAUSE)
    for draft in ("first", "second"):
        with course.pause_at_gate("record", "--force"):
            course.write("notes.txt", draft)
    course.write_snippet("a", "")
    course.update_records()
    assert b"second" in course.read_tree(".").values()


@pytest.mark.parametrize(
    "opening", ["log = open('log.txt', 'a')", "import pathlib; pathlib.Path('log.txt').unlink()"]
)
def test_a_save_over_a_file_that_a_run_holds_is_the_persons(course, opening):
    course.write("log.txt", "old")
    course.write_snippet("a", f"{opening}\n{PAUSE}")
    with course.pause_at_gate("record"):
        course.write("saving", "new").replace(course.root / "log.txt")
    course.write_snippet("a", "")
    course.update_records()
    assert course.read("log.txt") == "new"


@pytest.mark.parametrize(
    "change",
    sample_cases(
        [
            "shutil.rmtree('vendor')",
            "os.rename('vendor', 'old')",
            "os.remove('vendor/f'); os.mkdir('vendor/f'); open('vendor/f/x', 'w').close()",
            "open('vendor/f', 'w').write('mine')",
            "open('linked/g', 'w').write('new')",
            "os.link('vendor/f', 'twin'); open('twin').read()",
            "shutil.copytree('vendor', 'work'); os.chmod('work', 0o555)",
        ]
    ),
)
def test_whole_directories_of_a_persons_survive(course, start_method, change):
    for path in ("vendor/f", "vendor/.git/HEAD", "../big/g"):
        course.write(path, "mine")
    (course.root / "vendor/empty").mkdir()
    (course.root / "linked").symlink_to("../big")
    before = course.read_tree("vendor"), course.read_tree("../big")
    for code in (change, f"{change}  # again", ""):
        course.write_snippet("a", f"import os, shutil\n{code}")
        course.update_records()
        assert course.get_statuses() == {"a": "fresh"}
        assert (course.read_tree("vendor"), course.read_tree("../big")) == before
        assert (course.root / "vendor/empty").is_dir()


@pytest.mark.parametrize("directory", ["data", "linked/data"])
def test_what_a_run_looks_for_in_a_directory_of_its_own_counts(course, start_method, directory):
    (course.root.parent / "big").mkdir()
    (course.root / "linked").symlink_to("../big")
    code = f"""
        import glob, os
        os.makedirs("{directory}", exist_ok=True)
        if not os.path.exists("{directory}/x"):
            open("{directory}/x", "w").write("first")
        print(*(open(path).read() for path in sorted(glob.glob("{directory}/*"))))
    """
    course.write_snippet("a", code)
    course.update_records()
    course.write(f"{directory}/.DS_Store", "")
    course.write_snippet("a", code.replace("first", "second"))
    for path, expected in [(None, "second"), ("y", "second y"), ("x", "x y")]:
        if path:
            course.write(f"{directory}/{path}", path)
        assert course.update_records() == {"a"} and course.get_printed_text("a") == f"{expected}\n"
        assert course.update_records() == set()


def test_a_former_output_becomes_data_once_git_tracks_it(course, start_method):
    course.write_snippet("a", "open('data.csv', 'w').write('1')")
    course.update_records()
    course.write_snippet("a", "print(open('data.csv').read())")
    assert "data.csv is its own earlier output" in course.tfguide("record", status=1)
    git(course.root, "init"), git(course.root, "add", "data.csv")
    course.update_records()
    assert course.get_printed_text("a") == "1\n" and course.get_statuses() == {"a": "fresh"}


LOG = "log = open('linked/log', 'a')\nfor _ in 'ab': log.write('V'); log.flush()"
OWN_WORK = {
    "a log in a linked directory": (LOG + "\nprint(*open('linked/log'))", "VV"),
    "hidden files": (
        "os.system('mkdir r && mkdir r/.git && echo -n V > r/f'); print(*open('r/f'))",
        "V",
    ),
    "edited by a program": (
        "open('f', 'x').close(); os.system('echo -n V >> f'); print(*open('f'))",
        "V",
    ),
    "generated code": ("os.system('echo x = V > snippets/_g.py'); import _g; print(_g.x)", "V"),
    "a link to a device": (
        "os.path.exists('../mounts') and open('../mounts').read(); print(V)",
        "V",
    ),
}


@pytest.mark.parametrize("work", sample_cases(OWN_WORK))
def test_a_runs_own_work_is_not_taken_for_a_persons(course, start_method, work):
    (course.root.parent / "big").mkdir()
    (course.root / "linked").symlink_to("../big")
    (course.root.parent / "mounts").symlink_to("/proc/self/mounts")
    for version in "12":
        code, expected = (text.replace("V", version) for text in OWN_WORK[work])
        course.write_snippet("a", f"import os\n{code}")
        course.update_records()
        assert course.get_printed_text("a") == f"{expected}\n" and course.get_statuses() == {
            "a": "fresh"
        }


def test_a_picture_saved_in_a_snippets_directory_during_its_run_stays(course, start_method):
    code = (
        "import os\nos.makedirs('docs/img', exist_ok=True)\nopen('docs/img/p.svg', 'w').close()\n"
    )
    course.write_snippet("a", code)
    course.update_records()
    course.write_snippet("a", code + f"if os.path.exists('../gate'): {PAUSE}; os.remove('../gate')")
    os.mkfifo(gate := course.root.parent / "gate")
    with course.start("tfguide", "record") as process:
        with gate.open("w"):
            course.write("docs/img/mine.svg", "mine")
        process.communicate()
    course.write_snippet("a", code)
    course.build()
    assert course.read("docs/img/mine.svg") == course.read("site/img/mine.svg") == "mine"


def test_closing_the_terminal_on_a_plain_script_leaves_nothing_to_feed_a_build(course):
    code = (
        "import os, time, tfguide\nprint(os.path.exists('backup'))\nopen('backup', 'w').close()\n"
    )
    course.write_snippet("a", code + "time.sleep(600)")
    with course.start("python", "snippets/a.py") as script:
        wait_for((course.root / "backup").exists)
        script.send_signal(signals.SIGHUP)
    assert script.returncode == -signals.SIGHUP
    course.write_snippet("a", code)
    course.update_records()
    assert course.get_printed_text("a") == "False\n"
