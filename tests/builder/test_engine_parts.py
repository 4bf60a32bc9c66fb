"""The plan, the scheduler, the sandbox's diff and freshness, each in this process."""

import errno
import os
import subprocess
import threading
import time
from base64 import b64encode
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from tfguide.build.plan import BuildRequest, RunRequest, create_plan
from tfguide.build.scanner import Scanner
from tfguide.build.scheduler import Scheduler
from tfguide.build.status import CourseStatus, SnippetStatus
from tfguide.cache import digests
from tfguide.cache.checkout import Checkout
from tfguide.cache.freshness import find_changes
from tfguide.cache.libraries import Libraries
from tfguide.cache.manifest import OutputManifest
from tfguide.cache.recording import record_dependencies
from tfguide.cache.repository import CacheEntry
from tfguide.cache.store import OutputStore
from tfguide.execution.outputs import collect_outputs, find_shared_changes
from tfguide.execution.sandbox import Sandbox
from tfguide.execution.tracker import AccessTracker
from tfguide.model.record import Record
from tfguide.model.run import AccessLog, RunResult
from tfguide.project.course import Course
from tfguide.project.parsers.script import parse_script
from tfguide.tracing.operations import Operation, get_open_operation
from tfguide.util.errors import Diagnostic
from tfguide.util.files import DIRECTORY, hash_json, hash_text, list_tree, write_atomically

# train <- tune <- report, and an unrelated lesson.
DEPENDENCIES = {"train": (), "tune": ("train",), "report": ("train", "tune"), "other": ()}
EXCLUSIVE_FLAGS = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_EXCL  # `open` in mode "x"


def plan_jobs(request, stale=(), without_outputs=(), broken=(), completed=()):
    """Return each planned key, with a `!` if it runs whatever its dependencies turn out to do."""
    statuses = {}
    for name, dependencies in DEPENDENCIES.items():
        record = Record(name, made=name, needs={it: it for it in dependencies})
        entry = SimpleNamespace(record=record, has_outputs=name not in without_outputs)
        reasons, diagnostics = (
            ("changed",) * (name in stale),
            (Diagnostic(None, ""),) * (name in broken),
        )
        statuses[name] = SnippetStatus(name, name, None, dependencies, entry, reasons, diagnostics)
    targets = {run.key: statuses[run.snippet.name] for run in request.runs}
    plan = create_plan(CourseStatus(statuses, None, None), request, targets, completed)
    return " ".join(job.key + "!" * job.is_forced for job in plan)


def request_run(name, **parameters):
    return BuildRequest((), runs=[RunRequest(parse_script(name, name, ""), parameters)])


@pytest.mark.parametrize(
    ("request_", "state", "expected"),
    [
        (BuildRequest(), {}, ""),
        (BuildRequest(), {"stale": ["other"]}, "other"),
        (BuildRequest(), {"stale": ["train"]}, "train tune report"),
        (BuildRequest(["tune"]), {"stale": ["train", "other"]}, "train tune"),
        (BuildRequest(), {"without_outputs": DEPENDENCIES}, ""),
        (BuildRequest(), {"stale": ["report"], "without_outputs": ["train"]}, "train! tune report"),
        (BuildRequest(outputs_of=["other"]), {"without_outputs": ["other"]}, "other!"),
        (BuildRequest(forced=["tune"]), {}, "tune! report"),
        (BuildRequest(forced=["tune"]), {"completed": ["tune"]}, ""),
        (BuildRequest(), {"stale": ["other"], "broken": ["other"]}, ""),
        (request_run("tune"), {"without_outputs": ["train"]}, "train! tune!"),
        (request_run("tune", SEED="1"), {"stale": ["tune"]}, "tune {'SEED': '1'}!"),
    ],
)
def test_a_plan_has_the_jobs_that_a_request_needs(request_, state, expected):
    assert plan_jobs(request_, **state) == expected


def test_tasks_start_by_priority_once_their_prerequisites_are_done():
    scheduler, order, gate = Scheduler(1), [], threading.Event()
    scheduler.submit(gate.wait)
    first = scheduler.submit(lambda: order.append("first"))
    last = scheduler.submit(lambda: order.append("ordinary"))
    scheduler.submit(lambda: order.append("dependent"), [first], priority=2)
    scheduler.submit(lambda: order.append("urgent"), priority=1)
    gate.set()
    last.result(10)
    assert order == ["urgent", "first", "dependent", "ordinary"]


def test_a_cancelled_task_resolves_its_future():
    scheduler, gate = Scheduler(1), threading.Event()
    running = scheduler.submit(gate.wait)
    waiting = [scheduler.submit(print), scheduler.submit(print, [running])]
    scheduler.cancel_waiting()
    gate.set()
    assert running.result(10)
    assert [type(future.exception(0)) for future in waiting] == [CancelledError] * 2


def test_concurrent_atomic_writes_do_not_meet(tmp_path):
    contents = [bytes([number]) * 100_000 for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda content: write_atomically(tmp_path / "file", content), contents))
    assert (tmp_path / "file").read_bytes() in contents and list_tree(str(tmp_path)) == ["file"]


@pytest.fixture
def open_sandbox(course, tmp_path):
    """Returns a function that opens a sandbox of a course with data, an output and a dependency."""
    for path in ("data/a.txt", "data/b.txt", "old.out", "../dependency/data/model"):
        course.write(path, path)

    def open_sandbox(is_traced):
        job = SimpleNamespace(
            root=str(tmp_path / "sandbox"),
            course_root=str(course.root),
            dependency_directories=[str(tmp_path / "dependency")],
            hidden_paths=["old.out"],
            is_traced=is_traced,
        )
        sandbox = Sandbox(job)
        sandbox.open()
        return sandbox

    return open_sandbox


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat data/*; rm data/a.txt; chmod 755 data/b.txt", []),
        (
            "mkdir -p new/empty __pycache__; touch new/x __pycache__/x",
            ["new", "new/empty", "new/x"],
        ),
        (
            "echo >> data/a.txt; echo >> data/model; touch old.out",
            ["data/a.txt", "data/model", "old.out"],
        ),
        ("mv data/a.txt moved; ln -s moved link", ["link", "moved"]),
        (
            "cp -p data/a.txt t; tr a b < t > data/a.txt; touch -r t data/a.txt; rm t",
            ["data/a.txt"],
        ),
    ],
)
def test_outputs_are_what_differs_from_the_sources(open_sandbox, command, expected):
    sandbox = open_sandbox(is_traced=False)
    assert {"data/model", "data/a.txt"} <= {*sandbox.sync_tree(".")} - {"old.out"}
    assert os.system(f"cd {sandbox.root} && ({command}) > /dev/null") == 0
    outputs = collect_outputs(sandbox, list_tree(sandbox.root), AccessTracker(sandbox).log)
    assert [*outputs] == expected and outputs.get("new", DIRECTORY) == DIRECTORY


def test_a_kept_sandbox_is_synchronised_with_the_course(course, open_sandbox):
    sandbox = open_sandbox(is_traced=False)
    sandbox.sync_tree(".")
    inode = Path(sandbox.root, "mkdocs.yml").stat().st_ino
    os.system(f"cd {sandbox.root} && echo spoiled > docs/index.md && mkdir -p left/over")
    sandbox.close()
    times = (course.root / "data/a.txt").stat()
    os.utime(course.write("data/a.txt", "data/A.txt"), ns=(times.st_atime_ns, times.st_mtime_ns))
    (course.root / "data/b.txt").unlink()

    sandbox = open_sandbox(is_traced=False)
    assert "left" not in sandbox.sync_tree(".")
    assert course.read_tree("../sandbox/docs") == course.read_tree("docs")
    assert course.read_tree("../sandbox/data") == course.read_tree("data") | course.read_tree(
        "../dependency/data"
    )
    assert Path(sandbox.root, "mkdocs.yml").stat().st_ino == inode


def test_a_traced_sandbox_has_only_what_is_accessed(open_sandbox):
    sandbox = open_sandbox(is_traced=True)
    AccessTracker(sandbox).handle_access(Operation.READ, f"{sandbox.root}/docs/../data/a.txt")
    assert sorted(list_tree(sandbox.root)) == ["data", "data/a.txt", "docs"]


@pytest.mark.parametrize(
    ("operation", "path", "edited_path", "expected"),
    [
        (Operation.READ, "data/a.txt", "data/a.txt", ["data/a.txt changed"]),
        (Operation.READ, "data/a.txt", "data/b.txt", []),
        (Operation.READ, "data/c.txt", "data/c.txt", ["data/c.txt was added"]),
        (Operation.READ, "../far.txt", "../far.txt", ["../far.txt was added"]),
        (Operation.APPEND, "data/a.txt", "data/a.txt", ["data/a.txt changed"]),
        (Operation.OVERWRITE, "data/a.txt", "data/a.txt", []),
        (get_open_operation(EXCLUSIVE_FLAGS), "data/c", "data/c", ["data/c was added"]),
        (Operation.LIST, "data", "data/.a.txt.swp", []),
        (
            Operation.LIST,
            "data",
            "data/c.swc",
            ["data/c.swc was added, in a directory that it listed"],
        ),
        (Operation.LIST, "data", "data/a.txt", []),
        (Operation.LIST, "data", "data/c", ["data/c was added, in a directory that it listed"]),
        (Operation.SEARCH, "data", "data/c", []),
    ],
)
def test_a_record_is_stale_once_what_it_accessed_changes(
    course, open_sandbox, operation, path, edited_path, expected
):
    tracker = AccessTracker(sandbox := open_sandbox(is_traced=True))
    tracker.handle_access(operation, f"{sandbox.root}/{path}")
    entry = create_entry(course, tracker)
    assert not list_changes(course, entry)
    course.write(edited_path, "edited")
    assert list_changes(course, entry) == expected
    # So it is if the edit came before the run ended.
    assert bool(list_changes(course, create_entry(course, tracker))) == bool(expected)


def create_entry(course, tracker):
    snippet, tree = parse_script("a", "snippets/a.py", ""), create_tree(course)
    run = RunResult(snippet, Record(""), is_traced=True, accesses=tracker.log)
    return CacheEntry(*record_dependencies(run, {}, {}, tree, Libraries()))


def create_tree(course):
    return Scanner(Course.find(course.root), print).create_tree()


def list_changes(course, entry):
    return list(find_changes(entry, create_tree(course), Libraries()))


@pytest.mark.parametrize(
    ("source", "target", "path"),
    [("new/sub/x", "data/sub/x", "data/sub/x"), ("new", "data", "data/sub/x")],
)
def test_the_target_of_a_rename_that_fails_is_still_an_input(
    course, open_sandbox, source, target, path
):
    """`mv` begins with such a rename, if its target exists."""
    course.write("new/sub/x", "new"), course.write(path, "mine")
    tracker = AccessTracker(sandbox := open_sandbox(is_traced=True))
    tracker.handle_access(Operation.RENAME, f"{sandbox.root}/{source}", f"{sandbox.root}/{target}")
    tracker.handle_access(Operation.READ, f"{sandbox.root}/{path}")
    assert Path(sandbox.root, path).read_text() == "mine" and tracker.log.reads[path]


@pytest.mark.parametrize("name", ["4913", "7.swc", "7.txt~"])
def test_a_pattern_replaces_only_the_inputs_that_it_matches(course, open_sandbox, name):
    tracker = AccessTracker(sandbox := open_sandbox(is_traced=True))
    for path in (f"data/{name}", *(f"data/{it}{Path(name).suffix}" for it in range(10, 160))):
        course.write(path, "")
        tracker.handle_access(Operation.READ, f"{sandbox.root}/{path}")
    entry = create_entry(course, tracker)
    course.write(f"data/{name}", "edited")
    assert list_changes(course, entry) == [f"data/{name} changed"]


def test_a_broken_link_is_an_input(course, open_sandbox):
    (link := course.root / "link").symlink_to("../missing")
    tracker = AccessTracker(sandbox := open_sandbox(is_traced=True))
    tracker.handle_access(Operation.READ, f"{sandbox.root}/link")
    entry = create_entry(course, tracker)
    link.unlink(), link.symlink_to(course.write("../present", ""))
    assert list_changes(course, entry) == ["link was added"]


def test_a_database_in_a_hidden_directory_is_an_input(course, open_sandbox):
    file, index = course.write("../.local/rows.db", "1"), course.write("../.cache/index", "1")
    tracker = AccessTracker(open_sandbox(is_traced=True))
    for each in (file, index):
        tracker.handle_access(Operation.UPDATE, str(each))
    entry = create_entry(course, tracker)
    file.write_text("22"), index.write_text("22")
    assert list_changes(course, entry) == [f"{file.resolve()} changed"]


def test_without_hard_links_no_write_reaches_a_shared_file(course, open_sandbox, monkeypatch):
    """As for data on another disk. SQLite resolves a symbolic link before it opens its file."""
    course.write("../disk/rows.db", b"SQLite format 3\0" + bytes(2**21))
    big_file = course.write("../disk/big.bin", bytes(2**21)).resolve()
    (course.root / "linked").symlink_to("../disk")
    monkeypatch.setattr(os, "link", Mock(side_effect=OSError(errno.EXDEV, "")))
    monkeypatch.setattr("tfguide.execution.sandbox.try_clone", Mock(return_value=False))
    tracker = AccessTracker(sandbox := open_sandbox(is_traced=True))
    for name in ("rows.db", "big.bin"):
        tracker.handle_access(Operation.READ, f"{sandbox.root}/linked/{name}")
    assert not Path(sandbox.root, "linked/rows.db").is_symlink()
    assert Path(sandbox.root, "linked/big.bin").resolve() == big_file
    with pytest.raises(OSError, match=r"big\.bin, which is linked into the course"):
        tracker.handle_access(Operation.OVERWRITE, str(big_file))


@pytest.fixture
def shared_sandbox(course, open_sandbox, monkeypatch):
    """An untraced sandbox in which every file is a hard link."""
    monkeypatch.setattr("tfguide.execution.sandbox.UNTRACED_COPY_LIMITS", (0, 0))
    monkeypatch.setattr("tfguide.execution.sandbox.try_clone", Mock(return_value=False))
    (sandbox := open_sandbox(is_traced=False)).sync_tree(".")
    return sandbox


def test_an_output_never_shares_an_inode_with_an_authors_file(course, shared_sandbox):
    moved = Path(shared_sandbox.root, "data/a.txt").rename(f"{shared_sandbox.root}/moved")
    assert [*collect_outputs(shared_sandbox, ["moved"], AccessLog())] == ["moved"]
    assert not moved.samefile(course.root / "data/a.txt")


def test_a_write_to_a_shared_file_is_found_under_any_name(shared_sandbox):
    moved = Path(shared_sandbox.root, "data/a.txt").rename(f"{shared_sandbox.root}/moved")
    assert not find_shared_changes(shared_sandbox)
    moved.write_text("changed")
    assert [*find_shared_changes(shared_sandbox)] == ["data/a.txt"]


def test_native_path_functions_are_traced(course):
    """Those of `os.path` on Windows do not call `os.stat`. A native function stands in for one."""
    code = """if True:
        import os, pathlib
        from tfguide.tracing.audit import AuditTracer
        os.path.exists = os.fspath
        AuditTracer(lambda operation, file: print(operation.name, os.path.basename(file)))
        os.path.exists("a"), pathlib.Path("b").exists()
    """
    assert course.run("python", "-c", code) == "READ a\nREAD b\n"


def test_a_bug_in_the_tracer_fails_the_run_and_is_shown(course, tmp_path):
    course.write(
        "../site-packages/sitecustomize.py",
        """
        from tfguide.execution.tracker import AccessTracker
        AccessTracker.handle_access = lambda self, operation, file: "bug" in file[-3:] and 1 / 0
        """,
    )
    course.write_snippet("a", "open('../runs', 'a').write('once')\nopen('bug', 'w')")
    search_path = [str(tmp_path / "site-packages"), *filter(None, [os.environ.get("PYTHONPATH")])]
    output = course.tfguide("record", env={"PYTHONPATH": os.pathsep.join(search_path)}, status=1)
    assert "tfguide failed while supervising it" in output and "ZeroDivisionError" in output
    assert course.read("../runs") == "once"


def test_a_hard_link_does_not_have_a_verified_file_hashed_again(course, monkeypatch):
    os.utime(file := course.write("big.bin", "1"), (0, 0))
    cache, hashed_files = digests.DigestCache(Course.find(course.root)), []
    monkeypatch.setattr(digests, "hash_file", lambda it: hashed_files.append(it) or "digest")
    for name, expected_count in (("first", 1), ("second", 1), ("in a later build", 2)):
        os.link(file, course.root / name)
        assert cache.get("big.bin")[0] == "digest" and len(hashed_files) == expected_count
        if name == "second":
            cache.verified_paths.clear()
            time.sleep(0.02)  # longer than a tick of the file system's clock


def check_out(course, manifest, outputs):
    """Check out `outputs`, the text of each path, as the only ones."""
    attachments = {path: b64encode(text.encode()).decode() for path, text in outputs.items()}
    digests = {path: hash_text(text) for path, text in outputs.items()}
    entry = CacheEntry(Record("", outputs=digests, attachments=attachments), None)
    checkout = Checkout(course, manifest, [entry])
    checkout.remove_obsolete(), checkout.write_outputs()


@pytest.mark.parametrize(
    ("command", "remaining_path"),
    [
        ("mv data/a work/a", "work/a"),
        ("rm -r work; ln -s data work", "data/a"),
        ("cp data/a new; touch -d tomorrow new; mv new work/a", None),
        ("cp -a . ../copy; rm -r work .tfguide; mv ../copy/work ../copy/.tfguide .", None),
    ],
)
def test_an_existing_file_that_replaces_an_identical_output_is_the_authors(
    course, command, remaining_path
):
    course.write("data/a", "same")
    (settings := Course.find(course.root)).make_cache()
    check_out(settings, OutputManifest(settings), {"work/a": "same"})
    subprocess.run(command, shell=True, cwd=course.root, check=True)
    check_out(settings, OutputManifest(settings), {})
    assert course.read(remaining_path) == "same" if remaining_path else not course.read_tree("work")


def test_a_checkout_does_not_link_to_an_output_that_the_author_has_moved(course, monkeypatch):
    monkeypatch.setattr("tfguide.cache.checkout.MEGABYTE", 0)  # so that it copies nothing
    store = OutputStore((settings := Course.find(course.root)).make_cache())
    outputs = {"model": hash_text("1")}
    store.put(str(course.write("../sandbox/model", "1").parent), outputs)
    for name in ("first", "second"):
        entry = CacheEntry(Record(""), None, store.get(hash_json(outputs)))
        Checkout(settings, OutputManifest(settings), [entry]).write_outputs()
        (course.root / "model").rename(course.root / name)
    assert (course.root / "first").samefile(entry.stored.get_file("model"))
    assert not (course.root / "first").samefile(course.root / "second")


def test_a_file_that_a_foreign_records_run_read_is_not_adopted_as_its_output(course):
    course.write("read", "same"), course.write("written", "same")
    manifest = OutputManifest(Course.find(course.root))
    manifest.adopt_outputs(dict.fromkeys(["read", "written"], hash_text("same")), {"read": "old"})
    assert [*manifest.outputs] == ["written"]
