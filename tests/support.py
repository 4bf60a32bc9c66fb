"""Small courses on disk, driven through the real commands."""

import json
import os
import re
import shutil
import signal
import site
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from textwrap import dedent

from nbformat.v4 import new_code_cell, new_notebook

from tfguide.build.plan import BuildRequest, RunRequest
from tfguide.cache.repository import load_record
from tfguide.project.course import Course
from tfguide.project.parsers import read_snippet

REPOSITORY = Path(__file__).parent.parent
BIN = Path(sys.executable).parent

# Blocks on a FIFO outside the course until `Project.pause_at_gate` ends. A rerun does not block.
PAUSE = "__import__('os').path.exists('../gate') and open('../gate').read()"


def create_environment(**extra):
    """Ours, less what would make a command under test report to the CI job that runs the tests."""
    ours = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "PYTEST_"))}
    return ours | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | extra


class Project:
    """A directory in which to write files and run commands."""

    def __init__(self, root):
        self.root = Path(root)
        self.env = {}

    @classmethod
    def create_minimal(cls, root):
        project = cls(root)
        project.write("pyproject.toml", "[tool.tfguide]\n")
        project.write(
            "mkdocs.yml", "site_name: Test\ntheme: material\nplugins: [search, tfguide]\n"
        )
        project.write("docs/index.md", "# Home\n")
        return project

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = dedent(content).removeprefix("\n").encode()
        file.write_bytes(content)
        return file

    def read(self, path):
        return (self.root / path).read_text("utf-8")

    def write_snippet(self, name, code):
        return self.write(f"snippets/{name}.py", code)

    def write_page(self, text):
        return self.write("docs/index.md", text)

    def write_settings(self, text):
        self.write("pyproject.toml", f"[tool.tfguide]\n{text}\n")

    def start(self, *command, env=None, **options):
        return subprocess.Popen(
            [str(BIN / command[0]), *map(str, command[1:])],
            cwd=self.root,
            env=create_environment(**self.env | (env or {})),
            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options,
            stdin=subprocess.DEVNULL,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *command, status=0, env=None):
        """Run a program of this environment, check its exit status, and return all it printed.
        A `status` of None allows success or an error, but not a crash."""
        with self.start(*command, env=env) as process:
            try:
                output = process.communicate(timeout=900)[0]
            finally:
                process.kill()
        assert process.returncode in ((0, 1) if status is None else (status,)), output
        return output

    def kill_at(self, index, scope, *arguments):
        """Kill a command at a file operation. If it has fewer operations, return their count."""
        script = Path(__file__).with_name("killed_command.py")
        with self.start("python", script, index, scope, *arguments) as process:
            output = process.communicate(timeout=900)[0]
        assert process.returncode in (0, -signal.SIGKILL), output
        return None if process.returncode else int(output.split()[-2])

    def tfguide(self, *arguments, **options):
        return self.run("tfguide", *arguments, **options)

    def build(self, *arguments, **options):
        """Build, and return the names of the snippets that ran."""
        return self._list_runs("build", *arguments, **options)

    def update_records(self, *arguments, **options):
        """Record, and return the names of the snippets that ran."""
        return self._list_runs("record", *arguments, **options)

    def _list_runs(self, *arguments, **options):
        """Every run leaves an entry in the cache, so the console's list is checked against that."""

        def get_write_times():
            files = (directory := self.root / ".tfguide/metadata/records").rglob("*.json")
            return {
                it.relative_to(directory).as_posix()[:-5]: it.stat().st_mtime_ns for it in files
            }

        is_upgrade = (self.root / ".tfguide/receipts").exists()  # which converts every entry
        before = get_write_times()
        output = self.tfguide(*arguments, **options)
        written = {name for name, _ in get_write_times().items() - before.items()}
        kept = re.findall(r"\[\d+/\d+] kept (.+), as", output)
        assert is_upgrade or written <= {*parse_runs(output), *kept}, output
        return parse_runs(output)

    @contextmanager
    def pause_at_gate(self, *arguments, status=0):
        """Run a command whose snippet has a PAUSE, and hold it there. Yields the process, which
        afterwards has all that it printed as `output`."""
        gate = self.root.parent / "gate"
        os.mkfifo(gate)

        def open_gate():
            assert process.poll() is None, process.stdout.read()
            with suppress(OSError):
                return os.open(gate, os.O_WRONLY | os.O_NONBLOCK)

        with self.start("tfguide", *arguments) as process:
            with open(wait_for(open_gate), "wb"):  # noqa: PTH123
                gate.unlink()
                yield process
            process.output = process.communicate(timeout=120)[0]
        assert status is None or process.returncode == status, process.output

    def get_statuses(self, **options):
        """Each snippet's standing, by name."""
        output = self.tfguide("status", **options)
        return dict(re.findall(r"(?m)^(\S+)  +((?:fresh|stale|broken).*)", output))

    def clone(self, directory, records=".tfguide/records"):
        """Commit all that git does not ignore, clone it, and hand the clone the records."""
        git(self.root, "init"), git(self.root, "add", "-A"), git(self.root, "commit", "-m", "All")
        git(self.root, "clone", self.root, directory)
        shutil.copytree(self.root / records, directory / records, dirs_exist_ok=True)
        clone = Project(directory)
        clone.env = dict(self.env)
        return clone

    def load_record(self, name):
        return load_record(Course.find(self.root), name)

    def get_printed_text(self, name):
        outputs = [output for cell in self.load_record(name).cells for output in cell["outputs"]]
        return "".join(output.get("text", "") for output in outputs)

    def parse_article(self, path="index.html"):
        """The content of a built page, parsed."""
        from bs4 import BeautifulSoup

        return BeautifulSoup(self.read(f"site/{path}"), "html.parser").article

    def read_tree(self, directory="site"):
        """Every file's bytes. The zipped sitemap holds the time at which it was made."""
        files = (file for file in (self.root / directory).rglob("*") if file.is_file())
        return {
            file.relative_to(self.root / directory).as_posix(): file.read_bytes()
            for file in files
            if file.name != "sitemap.xml.gz"
        }


def run_snippet(builder, name):
    """Run the script `name` in this process's `builder`, and return its `RunResult`."""
    run = RunRequest(read_snippet(builder.scanner.course, name, f"snippets/{name}.py"))
    request = BuildRequest((), runs=[run], updates_records=False)
    return builder.submit(request).result().results[name].run


def snapshot_files(root, paths):
    """Return the content, mode and inode of each of `paths`, and of a link at that path."""
    files = {path: Path(root, path) for path in paths}
    return {
        path: file.exists() and (file.read_bytes(), file.stat()[:2], file.lstat()[:2])
        for path, file in files.items()
    }


def read_examples(page):
    """The text of each block that has a title on a page of the manual, by its title."""
    text = (REPOSITORY / f"docs/manual/{page}.md").read_text("utf-8")
    return dict(re.findall(r'(?ms)^```\w+ title="(.+?)"\n(.*?)^```$', text))


def git(directory, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    command = ["git", "-C", directory, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def notebook(*cells, raises=False):
    metadata = {"tags": ["raises-exception"]} if raises else {}
    made = new_notebook(cells=[new_code_cell(dedent(code), metadata=metadata) for code in cells])
    return json.dumps(made).encode()


def format_shell_call(command):
    """Code that runs a shell command, and so reads and writes where Python cannot see."""
    return f"__import__('subprocess').check_output({command!r}, shell=True, text=True)"


def install(directory, name, version, requires=""):
    """Put an empty library in a directory, as pip would."""
    for old in directory.glob(f"{name}-*"):
        shutil.rmtree(old)
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requires}"
    Project(directory).write(f"{name}-{version}.dist-info/METADATA", metadata)
    Project(directory).write(f"{name}.py", "")


def make_environment(directory, source, without=()):
    """A new environment with tfguide installed from `source`, and links to our libraries."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", directory], check=True)
    [packages] = directory.glob("lib/*/site-packages")
    for library in Path(site.getsitepackages()[0]).iterdir():
        if "tfguide" not in library.name and library.name.partition("-")[0] not in without:
            (packages / library.name).symlink_to(library)
    (directory / "share").symlink_to(Path(sys.prefix, "share"))  # nbconvert's templates
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([directory / "bin/python", "-m", "pip", "install", *options, source], check=True)
    script = f"#!{directory}/bin/python\nimport pytest\nraise SystemExit(pytest.main())\n"
    Project(directory).write("bin/pytest", script).chmod(0o755)
    return directory / "bin"


def parse_runs(output):
    return set(re.findall(r"\[\d+/\d+] (?:ran|FAILED) (.+) \(", output))


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


class QuietServer(ThreadingHTTPServer):
    request_queue_size = 64  # a lab asks for its modules all at once

    def handle_error(self, *_):
        """Browsers hang up on what they no longer need."""


class _SubPathHandler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.removeprefix("/under/here")
        return super().translate_path(inside if inside != path else "/outside-the-site")

    def log_message(self, *_):
        pass


@contextmanager
def serve_directory(directory):
    """Serve a directory on loopback, under a sub-path. It need not exist yet. Yields its URL."""
    server = QuietServer(("127.0.0.1", 0), partial(_SubPathHandler, directory=str(directory)))
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/under/here/"
    finally:
        server.shutdown()
        server.server_close()
