"""`tfguide learn`, in a browser, on a course that has no records."""

import json
import re
import signal
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from readers import WCAG
from support import REPOSITORY, Project, notebook, read_examples, wait_for

from tfguide.integrations.learn.server import DEFAULT_ADDRESS

LESSON = """
from tfguide import claim, needs, publish
needs("writer")
RATE = 2
# %% hidden
#| echo: false
def divide(n):
    return n / RATE  # SECRET
start = int(open("start.txt").read())
# %% train
total = start * RATE
print("total", total)
# %% later
half = divide(total)
publish(half=half)
# %% claims
claim("The total is small", total, at_most=30)
"""
PAGE = """
# Home

{{ cell a.setup }}

{{ cell a.train }}

The total is {{ a.total }}, so $t = {{ a.total }}$. Later comes {{ a.half }}.

{{ cell a.later }}

{{ claims a }}
"""
DEBUGGING = """
# Help

## A name is not defined

```{python}
#| error: true
print(misspelt)
```
"""
STARTER = "exercises/averages_1.py"


def create_course(root):
    course = Project.create_minimal(root / "mon cours é")
    course.env = {"JUPYTER_DATA_DIR": str(root / "data"), "JUPYTER_CONFIG_DIR": str(root)}
    (root / "jupyter_server_config.py").write_text("c.ServerApp.allow_origin = '*'")
    course.write_snippet("writer", "open('start.txt', 'w').write('10')")
    course.write_snippet("a", LESSON)
    course.write_page(PAGE)
    return course


@contextmanager
def start_learn(course):
    with course.start("tfguide", "learn", "--no-browser", "-a", "127.0.0.1:0") as process:
        try:
            line = next(line for line in process.stdout if "token=" in line)
            url, query = re.search(r"(http\S+)(\?\S+)", line).groups()
            yield SimpleNamespace(url=url, query=query, process=process, course=course)
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    course = create_course(tmp_path_factory.mktemp("learn"))
    course.write("docs/debugging.md", DEBUGGING)
    course.write("docs/book.ipynb", notebook("x = 20", "x + 1"))
    course.write("docs/lab.md", "{{ lab a }}\n\n{{ exercise averages_1 }}")
    course.write("docs/labs/a.js", "export default (root, { data }) => root.append(data.half)")
    for path, text in read_examples("exercises").items():
        if path.startswith("exercises/"):
            course.write(path, text.replace("\n", "\r\n").encode())
    with start_learn(course) as server:
        yield server


class Cell:
    def __init__(self, page, name):
        self.input = page.get_by_role("textbox", name=f"Code of cell {name}", exact=True)
        self.root = page.locator(".tfg-cell", has=self.input)
        self.outputs = self.root.locator(".tfg-outputs")
        self.status = self.root.get_by_role("status")

    def press_button(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def run_code(self, code):
        self.input.fill(code)
        self.input.press("Shift+Enter")


@pytest.fixture
def cells(server, page):
    """The lesson's page. Afterwards its cells have their own code again."""
    page.goto(server.url + server.query)
    cells = SimpleNamespace(**{name: Cell(page, name) for name in ("setup", "train", "later")})
    yield cells
    for cell in vars(cells).values():
        cell.press_button("Reset cell")
    cells.later.press_button("Run")
    expect(page.locator("[data-live]").first).to_have_text("20")
    expect(cells.later.status).to_contain_text("Your run")


def test_a_cell_runs_after_its_dependencies_and_the_page_follows(server, page, cells):
    total, formula, half = (page.locator("span[data-live]").nth(index) for index in range(3))
    cells.later.press_button("Run")
    expect(cells.train.outputs).to_have_text("total 20")
    expect(page.locator(".tfg-your-claims")).to_contain_text("Holds: The total is small")
    expect(total).to_have_attribute("data-state", "yours")

    cells.setup.input.fill(cells.setup.input.input_value().replace("= 2", "= 5"))
    expect(total).to_have_attribute("data-state", "outdated")
    page.get_by_role("button", name="Check the claims").click()
    expect(page.locator(".tfg-your-claims")).to_contain_text("Fails: The total is small")
    expect(page.locator("span[data-live][data-state=yours]")).to_have_count(3)
    assert [it.text_content() for it in (total, formula, half)] == ["50", "t=50", "10.0"]
    assert "token" not in page.url and not (server.course.root / "start.txt").exists()
    results = Axe().run(page, "article", WCAG)
    assert not results.violations_count, results.generate_report()


def test_a_cell_does_not_see_what_a_later_cell_assigned(page, cells):
    cells.later.press_button("Run")
    expect(cells.later.status).to_contain_text("Your run")
    cells.train.run_code("\ntotal = 1\nprint(half)")
    expect(cells.train.root.get_by_role("alert")).to_contain_text("name 'half' is not defined")
    expect(cells.train.root.locator(".tfg-faulty")).to_have_text("print(half)")
    link = cells.train.root.get_by_role("link")
    expect(link).to_have_attribute("href", re.compile("/debugging/#a-name-is-not-defined$"))


def test_hidden_code_is_in_no_response(server, page, cells):
    responses = []
    page.on("requestfinished", lambda request: responses.append(request.response()))
    page.reload()
    cells.setup.run_code("from tfguide import claim, publish\nRATE = 0")
    expect(cells.setup.status).to_contain_text("Your run")
    cells.later.press_button("Run")
    expect(cells.later.root.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    bodies = [it.body() for it in responses if it.status == 200]
    assert any(b"total 0" in body for body in bodies)
    assert not any(b"SECRET" in body for body in bodies)
    for path in "api/contents/snippets/a.py", "files/snippets/a.py", "api/kernels":
        assert page.request.get(server.url + path).status == 404


def test_output_streams_until_it_is_stopped(cells):
    cells.train.run_code("import itertools\nfor n in itertools.count(): print('step', n)")
    expect(cells.train.outputs).to_contain_text("…")
    cells.train.press_button("Stop")
    expect(cells.train.status).to_have_text("Stopped.")


def test_edits_survive_a_crash_and_files_stay_in_the_sandbox(server, page, cells):
    code = "import os\nopen('mkdocs.yml', 'w').close()\nos._exit(1)"
    cells.train.run_code(code)
    expect(cells.train.root.get_by_role("alert")).to_contain_text("The kernel stopped")
    page.reload()
    expect(cells.train.input).to_have_value(code)
    cells.train.run_code(f"open({str(server.course.root / 'mkdocs.yml')!r}, 'w')")
    expect(cells.train.root.get_by_role("alert")).to_contain_text("relative path")
    assert "site_name" in server.course.read("mkdocs.yml")


def test_the_keyboard_indents_and_can_leave(page, cells):
    cells.train.input.fill("")
    page.keyboard.type("if True:\nx = 1\n")
    for key in "Backspace", "Tab", "y", "Shift+Tab", "Escape", "Tab":
        page.keyboard.press(key)
    expect(cells.train.input).to_have_value("if True:\n    x = 1\ny")
    expect(cells.train.root.get_by_role("button", name="Run")).to_be_focused()
    expect(cells.train.root.locator(".k")).to_have_text(["if", "True"])


def test_a_notebook_runs_and_restarts(server, page):
    page.goto(f"{server.url}book/{server.query}")
    (cell := Cell(page, 2)).press_button("Run")
    expect(cell.outputs).to_have_text("21")
    cell.press_button("Restart")
    expect(cell.outputs).to_be_empty()


def test_a_lab_gets_its_data_and_an_answer_is_saved_and_counted(server, page):
    course = server.course
    page.goto(f"{server.url}lab/{server.query}")
    expect(page.locator(".tfg-lab")).to_have_text("10")
    answer, status = page.get_by_role("textbox", name="Answer"), page.get_by_role("status")
    expect(answer).to_have_value(re.compile("^def mean"))
    started = course.root.parent / "started"
    answer.fill(f"open({str(started)!r}, 'w').close()\nwhile True: pass")
    answer.press("Shift+Enter")
    wait_for(started.exists)
    page.get_by_role("button", name="Stop").click()
    expect(status).to_have_text("Stopped.")
    answer.fill("def mean(numbers):\n    return sum(numbers) / len(numbers)")
    answer.press("Shift+Enter")
    expect(page.locator(".tfg-passed")).to_have_text("Exercises passed: 1 of 1")
    content = (course.root / STARTER).read_bytes()
    assert content.startswith(b'"""') and content.endswith(b"len(numbers)\r\n")

    course.write(STARTER, outside := content + b"# From an editor\r\n")
    answer.fill("# From the page")
    expect(page.locator(".tfg-conflict")).to_contain_text("# From an editor")
    page.reload()
    expect(answer).to_have_value("# From the page")
    assert (course.root / STARTER).read_bytes() == outside
    page.get_by_role("button", name="Overwrite the file").click()
    expect(status).to_have_text("Saved.")
    assert course.read(STARTER).endswith('"""\n\n\n# From the page\n')


def test_only_its_own_page_can_run_code(server, page):
    page.goto(server.url + server.query)
    cookies = {it["name"]: it["value"] for it in page.context.cookies()}
    own = {"Cookie": "; ".join(map("=".join, cookies.items())), "X-XSRFToken": cookies["_xsrf"]}

    def get_status(path, headers, body=b'{"page": ""}'):
        try:
            return urlopen(Request(server.url + path, body, headers)).status
        except HTTPError as error:
            return error.code

    assert get_status("_learn/open", own) == 200
    assert get_status("_learn/open", own | {"Origin": "http://127.0.0.1:1"}) == 404
    assert get_status("_learn/open", own | {"Host": "example.org"}) == 403
    assert get_status("_learn/open", {"Cookie": own["Cookie"]}) == 403
    assert get_status("_learn/open?token=wrong", {}) == 403
    assert get_status("", {}, body=None) == 403


@pytest.mark.parametrize(
    "number", [signal.SIGINT, pytest.param(signal.SIGKILL, marks=pytest.mark.matrix)]
)
def test_no_kernel_outlives_the_command_and_edits_do(tmp_path, number):
    course = create_course(tmp_path)

    def send_request(action, **fields):
        body = json.dumps({"page": "", "lesson": "a", **fields}).encode()
        return urlopen(f"{server.url}_learn/{action}{server.query}", body).read().decode()

    with start_learn(course) as server:
        assert "Edited 10" in send_request(
            "run", index=2, stop=3, edits=[["a", 2, "print('Edited', start)"]]
        )
        children = psutil.Process(server.process.pid).children(recursive=True)
        assert any("ipykernel_launcher" in child.cmdline() for child in children)
        server.process.send_signal(number)
        server.process.wait()
        wait_for(lambda: not any(map(is_alive, children)))
    with start_learn(course) as server:
        assert "print('Edited', start)" in send_request("open")
    if number == signal.SIGINT:
        assert not list(tmp_path.glob(".*tfguide*"))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_published_site_has_no_editor(course):
    course.write_snippet("a", "print(1)")
    course.write_page("{{ cell a }}")
    course.build()
    assert not [path for path in course.read_tree() if "/learn/" in path]
    assert not re.search("learn/|tfg-outputs|data-cell", course.read("site/index.html"))


def test_a_new_course_has_a_dev_container_and_links_to_it(tmp_path):
    Project(tmp_path).tfguide("new", "a", "--blank")
    course = Project(tmp_path / "a")
    container = json.loads(course.read(".devcontainer/devcontainer.json"))
    assert container["image"] == f"python:{(REPOSITORY / '.python-version').read_text().strip()}"
    assert container["forwardPorts"] == [DEFAULT_ADDRESS[1]]
    course.write_snippet("first", "print(1)")
    course.write_page("{{ cell first }}")
    course.build(env={"REPO_URL": "https://github.com/a/b"})
    link = course.parse_article().find("a", string="Open in Codespaces")
    assert link["href"] == "https://codespaces.new/a/b?quickstart=1"
