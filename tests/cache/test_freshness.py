"""A snippet runs again when anything that it used has changed, and never otherwise."""

import os
import shutil

import pytest
from matrix import both_start_methods, sample_cases
from support import PAUSE, Project, format_shell_call, install, parse_runs, wait_for

BOM = b"\xef\xbb\xbf"

# name: (snippet, files before, files after; None removes one)
CHANGES = {
    "helper": ("import _a", {"snippets/_a.py": "x = 1"}, {"snippets/_a.py": "x = 2"}),
    "helper's helper": (
        "import lib.a",
        {"snippets/lib/a.py": "from . import b", "snippets/lib/b.py": "x = 1"},
        {"snippets/lib/b.py": "x = 2"},
    ),
    "module on a changed path": (
        "import sys; sys.path.insert(0, 'src'); import model",
        {"src/model.py": "x = 1"},
        {"src/model.py": "x = 2"},
    ),
    "helper imported by a computed name": (
        "import importlib; importlib.import_module('_' + 'a')",
        {"snippets/_a.py": "x = 1"},
        {"snippets/_a.py": "x = 2"},
    ),
    "optional helper appears": (
        "try:\n    import _local\nexcept ImportError:\n    pass",
        {},
        {"snippets/_local.py": ""},
    ),
    "optional submodule appears": (
        "try:\n    from lib import b\nexcept ImportError:\n    pass",
        {"snippets/lib/__init__.py": ""},
        {"snippets/lib/b.py": ""},
    ),
    "package shadows a submodule": (
        "import lib.a",
        {"snippets/lib/a.py": ""},
        {"snippets/lib/a/__init__.py": ""},
    ),
    "listed package gains a module": (
        "import lib.a, pkgutil; list(pkgutil.iter_modules(lib.__path__))",
        {"snippets/lib/a.py": ""},
        {"snippets/lib/b.py": ""},
    ),
    "module of a subprocess": (
        "import subprocess, sys; subprocess.run([sys.executable, 'tools/t.py'], check=True)",
        {"tools/t.py": "import u", "tools/u.py": "x = 1"},
        {"tools/u.py": "x = 2"},
    ),
    "opened file": ("open('data/a.txt').read()", {"data/a.txt": "1"}, {"data/a.txt": "2"}),
    "removed file": ("import os; os.path.exists('a.txt')", {"a.txt": "1"}, {"a.txt": None}),
    "missing file appears": ("import os; os.path.exists('a.txt')", {}, {"a.txt": "1"}),
    "missing file appears natively": (format_shell_call("test -e a.txt; true"), {}, {"a.txt": "1"}),
    "read natively": (format_shell_call("cat data/*"), {"data/a.bin": "1"}, {"data/a.bin": "2"}),
    "glob": ("import glob; glob.glob('data/*')", {"data/a": "1"}, {"data/b": "2"}),
    "outside the course": ("open('../x.csv').read()", {"../x.csv": "1"}, {"../x.csv": "2"}),
    "appended to": ("f = open('../x', 'a+'); f.seek(0); f.read()", {"../x": "1"}, {"../x": "2"}),
    "memory map": (
        "import numpy as np; np.memmap('a.bin')[0]",
        {"a.bin": "1"},
        {"a.bin": "2"},
    ),
    "read by an import": ("import matplotlib", {"matplotlibrc": "#"}, {"matplotlibrc": "# 2"}),
    "looked for by an import": ("import matplotlib", {}, {"matplotlibrc": "font.size: 20"}),
    "made if missing": (
        "import os\nif not os.path.exists('d.txt'):\n    open('d.txt', 'w').close()",
        {},
        {"d.txt": "edited"},
    ),
    "inputs setting": (
        "",
        {"pyproject.toml": "[tool.tfguide]\ninputs = ['../far/**/*.bin']", "../far/x/a.bin": "1"},
        {"../far/x/a.bin": "2"},
    ),
}
QUICK_CHANGES = [
    "helper",
    "opened file",
    "missing file appears",
    "read natively",
    "glob",
    "read by an import",
    "inputs setting",
]


@pytest.mark.parametrize("change", sample_cases(CHANGES, *QUICK_CHANGES))
def test_a_change_is_named_and_runs_the_snippet(course, start_method, change):
    code, before, after = CHANGES[change]
    course.write_snippet("a", code)
    for path, text in before.items():
        course.write(path, text)
    assert course.update_records() == {"a"}
    assert course.get_statuses() == {"a": "fresh"}
    [(path, text)] = after.items()
    (course.root / path).unlink() if text is None else course.write(path, text)
    assert f" {path} " in course.get_statuses()["a"]
    assert course.update_records() == {"a"}


def test_a_file_that_tensorflow_reads_by_a_path_from_a_csv(course, start_method):
    course.write("index.csv", "pictures/a.bin")
    course.write("pictures/a.bin", "1")
    course.write_snippet("a", "import tensorflow as tf\ntf.io.read_file(open('index.csv').read())")
    course.update_records()
    assert course.get_statuses() == {"a": "fresh"}
    course.write("pictures/a.bin", "2")
    assert course.get_statuses() == {"a": "stale: pictures/a.bin changed"}


@both_start_methods
def test_a_link_goes_by_what_it_leads_to(course, start_method):
    course.write("../one/x.txt", "1"), course.write("../two/x.txt", "2")
    (course.root / "data").symlink_to("../one")
    course.write("../two/y.txt", "")
    course.write_snippet("a", "print(open('data/x.txt').read())")
    course.write_snippet("b", "import os; os.listdir('data')")
    course.update_records()
    (course.root / "data").unlink()
    (course.root / "data").symlink_to("../two")
    assert course.update_records() == {"a", "b"} and course.get_printed_text("a") == "2\n"


def test_a_new_module_in_an_imported_package_runs_nothing(course):
    course.write("snippets/_figures/__init__.py", "")
    course.write("snippets/_figures/a.py", "")
    course.write_snippet("a", "from _figures import a")
    course.update_records()
    course.write("snippets/_figures/b.py", "")
    assert course.update_records() == set()


def test_the_authors_own_package_counts_and_its_path_stays_out_of_the_record(
    course, start_method, tmp_path
):
    module = course.write("../private-directory/mine/__init__.py", "x = 1")
    course.env["PYTHONPATH"] = str(tmp_path / "private-directory")
    course.write_snippet("a", "import mine; print(mine.x)")
    course.write_snippet("other", "")
    course.update_records()
    assert "private-directory" not in course.read(".tfguide/records/a.json")
    assert course.update_records() == set()
    module.write_text("x = 2")
    assert course.update_records() == {"a"} and course.get_printed_text("a") == "2\n"

    shutil.rmtree(course.root / ".tfguide/metadata")  # as in another clone
    assert "outside the course" in course.get_statuses()["a"]
    assert course.get_statuses()["other"] == "fresh"


@pytest.mark.parametrize(
    "read",
    sample_cases(
        [
            "os.environ.get('EPOCHS', '50')",
            "os.getenv('EPOCHS') or '50'",
            "dict(os.environ).get('EPOCHS', '50')",
            format_shell_call("echo ${EPOCHS:-50}"),
            "__import__('multiprocessing').get_context('spawn').Pool(1)"
            ".apply(os.getenv, ['EPOCHS', 50]) if __name__ == '__main__' else 0",
        ]
    ),
)
def test_a_variable_that_course_code_reads_is_an_input(course, start_method, read):
    course.write_snippet("a", f"import os\nepochs = int({read})")
    course.write_snippet("other", "import tempfile; tempfile.gettempdir()")
    course.write_page("Trained for {{ a.epochs }}.")
    course.build(env={"EPOCHS": "1"})
    assert "Trained for 1." in course.parse_article().text
    assert course.build(env={"EPOCHS": "1"}) == set()
    assert course.get_statuses()["a"] == "stale: the variable EPOCHS changed"
    assert course.build() == {"a"}
    assert "Trained for 50." in course.parse_article().text


def test_unread_files_cost_nothing_and_many_read_ones_keep_a_record_small(course, start_method):
    for number in range(3000):
        course.write(f"snippets/images/{number % 150}/{number}.png", str(number))
    course.write_snippet("bystander", "import json")
    course.write_snippet(
        "reader", "import glob\nfor path in glob.glob('snippets/images/*/*'): open(path).read()"
    )
    course.update_records()
    assert all(len(record) < 3000 for record in course.read_tree(".tfguide/records").values())
    assert course.update_records() == set()
    course.write_snippet("newcomer", "")
    assert course.update_records() == {"newcomer"}
    for path in ("7/7.png", "7/new.png", "new/1.png"):
        course.write(f"snippets/images/{path}", "changed")
        assert course.update_records() == (
            {"reader"} if course.is_traced else {*course.get_statuses()}
        )


def test_a_name_that_looks_like_a_pattern(course, start_method):
    """IPython asks whether the text of `Markdown("**4**")` names a file."""
    course.write_snippet("a", "import os; print(os.path.exists('**4**'))")
    course.update_records()
    assert course.get_statuses() == {"a": "fresh"}
    course.write("**4**", "")
    assert course.update_records() == {"a"}


def test_a_file_whose_name_is_not_utf8(course, start_method):
    data = course.write(os.fsdecode(b"data/caf\xe9.txt"), "1")
    course.write_snippet("a", "import glob; print(open(glob.glob('data/*')[0]).read())")
    course.update_records()
    assert course.update_records() == set()
    data.write_text("2")
    assert course.update_records() == {"a"}


def test_a_helper_saved_twice_in_a_second_is_not_read_from_byte_code(course):
    course.write_snippet("a", "import _a; print(_a.x)")
    helper = course.write("snippets/_a.py", "x = 1")
    saved = helper.stat().st_mtime_ns
    course.run("python", "snippets/a.py", env={"PYTHONDONTWRITEBYTECODE": ""})
    helper.write_text("x = 2")
    os.utime(helper, ns=(saved, saved))
    course.update_records()
    assert course.get_printed_text("a") == "2\n"


def test_a_remembered_hash_does_not_survive_an_edit_that_keeps_size_and_mtime(course):
    course.write_snippet("a", "open('snippets/big.bin')")
    data = course.write("snippets/big.bin", b"1" * 2**20)
    wait_for(
        lambda: (
            course.tfguide("record") and b"big" in course.read_tree(".tfguide").get("digests", b"")
        )
    )
    saved = data.stat().st_mtime_ns
    data.write_bytes(b"2" * 2**20)
    os.utime(data, ns=(saved, saved))
    assert course.update_records() == {"a"}


@pytest.mark.parametrize("upgraded", ["direct", "required"])
def test_an_upgraded_library_runs_only_its_users(course, tmp_path, upgraded):
    libraries = tmp_path / "libraries"
    install(libraries, "direct", "1.0", "Requires-Dist: required>=1")
    install(libraries, "required", "1.0")
    course.env = {"PYTHONPATH": str(libraries)}
    course.write_snippet("user", "import direct")
    course.write_snippet("other", "import json")
    course.update_records()
    install(libraries, upgraded, "2.0")
    assert f"{upgraded} was 1.0 and is now 2.0" in course.tfguide("status")
    assert course.update_records() == {"user"}


@pytest.mark.parametrize(
    "path", sample_cases(["snippets/a.py", "snippets/_helper.py", "snippets/data.csv"])
)
def test_a_file_edited_during_a_run_has_the_snippet_run_again(course, start_method, path):
    course.write("snippets/_helper.py", "")
    course.write("snippets/data.csv", "1")
    course.write_snippet(
        "a", f"import _helper\n{format_shell_call('cat snippets/data.csv')}\n{PAUSE}"
    )
    for _ in range(3):  # however often, it is not mistaken for the snippet's own output
        with course.pause_at_gate("record", "--force") as process:
            course.write(path, edited := "# edited\n" + course.read(path))
        assert process.output.count("ran a") == 2 and course.get_statuses() == {"a": "fresh"}
        assert course.read(path) == edited


@both_start_methods
def test_nothing_runs_needlessly(course, start_method, tmp_path):
    course = course
    code = "import _h\n# %% one\nx, y = 1, 2\nprint('a.b'.split('.'), '*' * 3, '', '/')\n"
    snippet, helper = course.write_snippet("a", code), course.write("snippets/_h.py", "z = 1\n")
    data = course.write("snippets/data.csv", "1")
    course.write_snippet("b", "words = ['snippets', 'docs', '[a-z]*']")
    course.write_page("{{ cell a.one }}\n\n{{ a.x }}")
    assert course.build() == {"a", "b"}
    site = course.read_tree()

    for file in (snippet, helper):
        file.write_bytes(BOM + file.read_bytes().replace(b"\n", b"\r\n"))
    for name in ("pyproject.toml", "mkdocs.yml", "docs/index.md"):
        course.write(name, BOM + course.read(name).replace("\n", "\r\n").encode())
    data.touch()
    course.write("snippets/.a.py.swp", "an editor's litter")
    moved = Project(shutil.copytree(course.root, tmp_path / "elsewhere", copy_function=shutil.copy))
    moved.env = course.env
    assert moved.build() == set()
    assert moved.read_tree() == site

    moved.write_page("New prose, and {{ a.y }}.")
    assert moved.build() == set()
    assert "New prose, and 2." in moved.parse_article().text
    moved.write_snippet("a", code + "y = 3")
    assert moved.build() == {"a"}


def test_a_failed_forced_run_is_not_fresh(course):
    course.write_snippet("a", "import os; assert not os.path.exists('../__pycache__/unwatched')")
    course.update_records()
    broken = course.write("../__pycache__/unwatched", "")
    course.update_records("--force", status=1)
    broken.unlink()
    assert "its last run failed" in course.tfguide("status")
    assert "its last run failed" in course.tfguide("build", "--frozen", status=1)
    assert course.update_records() == {"a"}
    assert course.update_records() == set()


def test_a_forced_run_leaves_records_identical_and_free_of_this_machine(course):
    course.write_settings("records = 'records'")
    course.write_snippet(
        "a",
        """
        import os, threading, warnings
        import plotly.graph_objects as go
        from tfguide import claim
        token, here = os.environ["SECRET"], os.getcwd()
        warnings.warn("careful")
        thread = threading.Thread(target=lambda: 1 / 0)
        thread.start(), thread.join()
        go.Figure(go.Bar(y=[1])).show()
        claim("One is one", 1, equals=1)
        """,
    )
    course.env = {"SECRET": "hunter2"}
    course.update_records()
    records = course.read_tree("records")
    assert course.update_records("--force") == {"a"}
    assert course.read_tree("records") == records
    assert course.get_printed_text("a").startswith("UserWarning: careful\n")
    assert 'File "snippets/a.py", line 6' in course.get_printed_text("a")
    for private in ("hunter2", course.root.parent.name, "site-packages"):
        assert private not in course.read("records/a.json")


def test_plain_mkdocs_does_the_same_job(course):
    course.write_snippet("a", "x = 41 + 1")
    course.write_page("It is {{ a.x }}.")
    assert parse_runs(course.run("mkdocs", "build")) == {"a"}
    site = course.read_tree()
    assert "It is 42." in course.parse_article().text
    assert course.build() == set()
    assert course.read_tree() == site
    course.write_snippet("a", "x = 1\n1 / 0")
    assert "snippets/a.py:2: ZeroDivisionError" in course.run("mkdocs", "build", status=1)
    assert course.read_tree() == site
    course.write_snippet("a", "x = 1")
    course.write_page("[gone](gone.md)")
    assert "gone.md" in course.run("mkdocs", "build", "--strict", status=1)
    assert course.read_tree() == site
