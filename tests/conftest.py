import os
import re
import shutil
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from matrix import sample_cases
from support import REPOSITORY, Project, make_environment, run_snippet, serve_directory

from tfguide.build.builder import Builder
from tfguide.project.course import Course


def pytest_configure():
    """A shell's `&` has us ignore SIGINT, and nohup SIGHUP. The commands to which tests send them
    would inherit that. They inherit no handler, so we take one that does nothing."""
    for number in signal.Signals:
        is_an_ending = number.name in ("SIGINT", "SIGHUP", "SIGTERM")
        if is_an_ending and signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture
def course(tmp_path):
    """An empty course, in a directory whose name has a space and an accent."""
    return Project.create_minimal(tmp_path / "mon cours é")


@pytest.fixture(params=sample_cases(["fork", "spawn"]))
def start_method(course, request):
    """Configures `course` to fork with kernel tracing, or to spawn as on macOS and Windows."""
    course.env = {"TFGUIDE_START": request.param}
    course.is_traced = request.param == "fork"
    return request.param


@pytest.fixture(scope="session")
def builder(tmp_path_factory):
    """In a copy of our lessons and checks. It imports TensorFlow only once for all tests."""
    project = Project.create_minimal(tmp_path_factory.mktemp("warm"))
    for directory in "snippets", "exercises/checks", "docs/data":
        shutil.copytree(REPOSITORY / directory, project.root / directory)
    with Builder(Course.find(project.root), print) as builder:
        yield builder


@pytest.fixture(scope="session")
def warm_runner(builder):
    """Runs source code as a snippet."""

    def run(name, source):
        Project(builder.scanner.course.root).write_snippet(name, source)
        return run_snippet(builder, name)

    return run


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    Project(REPOSITORY).run("python", "-m", "hatchling", "build", "-t", "wheel", "-d", directory)
    return next(directory.glob("*.whl"))


@pytest.fixture(scope="session")
def full(wheel, tmp_path_factory):
    return make_environment(tmp_path_factory.mktemp("full"), wheel)


@pytest.fixture(scope="session")
def publisher(wheel, tmp_path_factory):
    frameworks = ("tensorflow", "keras", "jax", "jaxlib")
    return make_environment(tmp_path_factory.mktemp("publisher"), wheel, frameworks)


@pytest.fixture(scope="session")
def course_site(tmp_path_factory):
    """Our own course, built from a copy and served under a sub-path."""
    source = Path(os.environ.get("TFGUIDE_TEST_COURSE", REPOSITORY))
    project = Project(tmp_path_factory.mktemp("course"))
    for name in ("docs", "snippets", "exercises", ".tfguide/records"):
        if (source / name).exists():
            shutil.copytree(source / name, project.root / name)
    for name in ("mkdocs.yml", "pyproject.toml"):
        shutil.copy(source / name, project.root)
    with serve_directory(project.root / "site") as url:
        project.env = {"SITE_URL": url}
        project.build()
        records = {
            name: project.load_record(name) for name in Course.find(project.root).find_snippets()
        }
        yield SimpleNamespace(url=url, records=records, project=project)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import Error, expect, sync_playwright

    expect.set_options(timeout=30_000)  # for a busy machine: only a failure waits so long

    # The headless shell opens a page in two thirds of the time that the whole browser takes.
    names = "chromium-headless-shell", "chromium", "chromium-browser"
    path = next(filter(None, map(shutil.which, names)), None)
    # A route could refuse other hosts too, but it would slow every request.
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path, args=[offline])
        except Error as failure:
            advice = "install Chromium, or run `playwright install chromium`"
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"no browser: {advice} ({failure.message.splitlines()[0]})")
        yield browser
        browser.close()


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=pytest.mark.matrix) for name in ("firefox", "webkit")],
)
def other(request, tmp_path_factory):
    """A browser other than Chromium."""
    from browsers import launch_browser

    with launch_browser(request.param, tmp_path_factory.mktemp(request.param)) as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """Opens pages that fail their test on a console error or a request to another host."""
    contexts, errors = [], []

    def on_failure(request):
        if re.match(r"https?://(?!127\.0\.0\.1[:/])", request.url):
            errors.append(f"asked another host for {request.url}")

    def on_console(message):
        # A test's server may stop before its page has fetched everything. A 404 still counts.
        was_cut_off = re.search(r"net::ERR_(SOCKET_NOT_CONNECTED|CONNECTION_)", message.text)
        if message.type == "error" and not was_cut_off:
            errors.append(f"{message.text} ({message.location['url']})")

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].on("requestfailed", on_failure)
        page = contexts[-1].new_page()
        page.on("console", on_console)
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()
