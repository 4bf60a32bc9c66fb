"""`tfguide init`: its edits, and its workflow."""

import re
import shutil
import subprocess
import tomllib

import pytest
import yaml
from actions import GitHub
from mkdocs.config import load_config
from support import Project, git

from tfguide.cli.init import initialize_site
from tfguide.util.errors import CourseError

WORKFLOW = ".github/workflows/tfguide.yml"
PARENTS = {"list.yml": "plugins: [search]\n", "mapping.yml": "plugins:\n  search: {}\n"}


@pytest.fixture
def site(tmp_path):
    project = Project(tmp_path / "mon site é")
    project.write("mkdocs.yml", "site_name: Site\n")
    project.write("docs/index.md", "# Home\n")
    return project


def get_install_commands(site):
    return yaml.safe_load(site.read(WORKFLOW))["env"]["INSTALL"].splitlines()


# «» surrounds what `init` inserts.
@pytest.mark.parametrize(
    "template",
    [
        "plugins:  # ours\n«  - tfguide\n»  # about search\n  - search:\n      lang: en\n# end\n",
        "plugins:\n«- tfguide\n»- search\nextra: {a: é}\n",
        "plugins:\n«    - tfguide\n»# - tags\n\n    - search\n",
        "plugins: [«tfguide, »search]  # ours\n",
        "plugins: &all [«tfguide, »\n  search,  # ours\n]\n",
        "'plugins': {«tfguide: {}, »search: {}}\n",
        "plugins:\n«  tfguide: {}\n»  search:\n    enabled: !ENV [UNSET_VARIABLE, true]\n",
        "plugins:\n«  - tfguide\n  - search\n»  # - tags\nextra: {}\n",
        "extra:\n  a: !!python/name:os.getcwd\n«\nplugins:\n  - tfguide\n  - search\n»",
        "extra:\n  plugins: [a]  # tfguide«\n\nplugins:\n  - tfguide\n  - search\n»",
        "INHERIT: mapping.yml\n«\nplugins:\n  tfguide: {}\n»",
        "INHERIT: list.yml\nplugins: [«tfguide, »search]\n",
    ],
)
@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_the_plugin_is_inserted(site, template, bom, newline):
    for name, text in PARENTS.items():
        site.write(name, text)
    template = f"{bom}site_name: Été\n{template}".replace("\n", newline)
    config = site.write("mkdocs.yml", re.sub("(?s)«.*?»", "", template).encode())
    initialize_site(site.root)
    assert config.read_bytes() == re.sub("[«»]", "", template).encode()
    assert set(load_config(str(config)).plugins) == {"search", "tfguide"}


def test_search_stays_off_if_it_was(site):
    (site.root / "mkdocs.yml").unlink()
    site.write("mkdocs.yaml", "site_name: Site\nplugins: []\n")
    initialize_site(site.root)
    assert site.read("mkdocs.yaml") == "site_name: Site\nplugins: [tfguide]\n"


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        ("mkdocs.yml", "INHERIT: list.yml\n", "add `tfguide` to it"),
        ("mkdocs.yml", "plugins: !ENV [UNSET_VARIABLE, null]\n", "add `tfguide` to it"),
        ("mkdocs.yml", "extra: {a: &a [search]}\nplugins: *a\n", "add `tfguide` to it"),
        ("mkdocs.yml", "plugins: &a [search]\nextra: {a: *a}\n", "add `tfguide` to it"),
        ("mkdocs.yml", "extra: &a {plugins: [search]}\n<<: *a\n", "add `tfguide` to it"),
        ("mkdocs.yml", "{site_name: Site}\n", "add `tfguide` to it"),
        ("mkdocs.yml", "", "add `tfguide` to it"),
        ("mkdocs.yml", "a: b\nplugins: ]\n", "mkdocs.yml:2: cannot be read"),
        ("pyproject.toml", "tool = {ruff = {}}\n", "cannot add a [tool.tfguide] table"),
        ("pyproject.toml", "tool = 1\n", "cannot add a [tool.tfguide] table"),
        ("pyproject.toml", "\n[project\n", "line 1"),
        ("pyproject.toml", b"\n# \xe9\n", "pyproject.toml:2: not UTF-8"),
    ],
)
def test_no_file_changes_if_one_cannot_be_edited(site, path, content, message):
    site.write("list.yml", PARENTS["list.yml"]), site.write(path, content)
    before = site.read_tree(".")
    with pytest.raises(CourseError, match=re.escape(message)):
        initialize_site(site.root)
    assert site.read_tree(".") == before


def test_the_projects_files_are_kept_and_a_second_run_changes_nothing(site):
    originals = {
        "pyproject.toml": b"\xef\xbb\xbf[tool.pytest.ini_options]\r\ntestpaths = ['t']  # ours",
        ".gitignore": b"build/",
        ".github/workflows/deploy.yml": b"run: pip install tfguide && mkdocs gh-deploy",
        "snippets/fragment.py": b"...",
        "exercises/checks/a.py": b"...",
        "docs/tour.md": b"```{python}\n1\n```\n",
    }
    for path, content in originals.items():
        site.write(path, content)
    assert "run `tfguide init`" in site.tfguide("new", ".", "--blank", status=1)
    output = site.tfguide("init")
    assert "Changed pyproject.toml" in output and f"Created {WORKFLOW}" in output
    assert "docs/tour.md is now a lesson" in output
    files = site.read_tree(".")
    assert all(files[path].startswith(content) for path, content in originals.items())
    assert files[".gitignore"] == b"build/\n.tfguide/\n"
    assert b"\n" not in files["pyproject.toml"].replace(b"\r\n", b"")
    settings = tomllib.loads(files["pyproject.toml"].decode("utf-8-sig"))["tool"]["tfguide"]
    assert settings["snippets"] == "tfguide-snippets"
    assert settings["exercises"] == "tfguide-exercises"
    assert "nothing changed" in site.tfguide("init")
    assert site.read_tree(".") == files
    assert site.update_records() == {"tour"}


@pytest.mark.parametrize(("name", "text"), [("tfguide.yml", "ours"), ("ci.yaml", "tfguide diff")])
def test_an_existing_workflow_is_neither_replaced_nor_duplicated(site, name, text):
    site.write(f".github/workflows/{name}", text)
    initialize_site(site.root)
    assert site.read_tree(".github/workflows") == {name: text.encode()}


def test_a_project_without_a_site_is_refused_by_init_and_new(site):
    (site.root / "mkdocs.yml").unlink()
    assert "run `tfguide new DIR`" in site.tfguide("init", status=1)
    assert "docs/index.md: already exists" in site.tfguide("new", ".", "--blank", status=1)
    assert list(site.read_tree(".")) == ["docs/index.md"]


def test_a_site_in_a_subdirectory_gets_no_workflow(site, capsys):
    git(site.root.parent, "init")
    initialize_site(site.root)
    assert "No workflow" in capsys.readouterr().out and not (site.root / ".github").exists()


def test_the_workflow_installs_what_the_tests_and_the_docs_need(site):
    site.write(
        "pyproject.toml",
        """
        [project.optional-dependencies]
        testing = ["hypothesis"]
        site = ["mkdocs-glightbox"]
        latest = ["tensorflow"]
        [dependency-groups]
        dev = [{include-group = "lint"}]
        lint = ["ruff"]
        """,
    )
    for path in "requirements.txt", "requirements-gpu.txt", "docs/my requirements.txt":
        site.write(path, "")
    initialize_site(site.root)
    assert get_install_commands(site) == [
        "pip install --editable '.[testing,site]'",
        "pip install --group dev",
        "pip install --requirement 'docs/my requirements.txt'",
        "pip install --requirement requirements.txt",
    ]
    assert "tensorflow" not in site.read(WORKFLOW)
    if actionlint := shutil.which("actionlint"):
        subprocess.run([actionlint, site.root / WORKFLOW], check=True)


def test_the_projects_pytest_options_take_precedence(site):
    initialize_site(site.root)
    site.write("conftest.py", "def pytest_addoption(parser): parser.addoption('--device')")
    site.write("test_it.py", "def test_it(pytestconfig): assert pytestconfig.option.device == 'x'")
    site.write_snippet("lesson", "print(1)")
    assert "2 passed" in site.run("pytest", "--device=x", "--tfguide-device=cpu")


@pytest.fixture
def github(site, tmp_path, monkeypatch):
    """`site` is a library, on whose main branch `init` has not run."""
    site.write("src/smooth.py", "RATE = 0.5\n")
    site.write("tests/test_smooth.py", "import smooth\ndef test_rate(): assert smooth.RATE < 2\n")
    site.write(
        "pyproject.toml",
        """
        project = {name = "smooth", version = "1"}
        [tool.pytest.ini_options]
        addopts = "-k test_rate"
        """,
    )
    site.write_page(
        """
        ```python
        from smooth import RATE
        from tfguide import claim
        claim("The rate is small", RATE, at_most=1)
        ```
        """
    )
    # This pip emulates an editable install, with a link to the sources.
    pip = Project(tmp_path).write("bin/pip", '#!/bin/sh\nln -sfn "$PWD/src" "$PYTHONPATH"\n')
    pip.chmod(0o755)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "editable"))
    github = GitHub(site, None, pip.parent)
    initialize_site(site.root)
    site.write("pyproject.toml", site.read("pyproject.toml").replace("[]", '["docs/*.md"]'))
    return github


def test_a_pull_request_that_breaks_the_library_gets_a_report(site, github, tmp_path):
    github.push("main")
    site.write("src/smooth.py", "RATE = 2.5\n"), github.push("broken")
    run = github.run("tfguide", "broken", fails=["check"])
    assert (tmp_path / "editable").is_symlink()  # the real pip would install into our environment
    assert "FAILED tests/test_smooth.py" in run.log
    assert "| **FAILS** | docs/index.md | The rate is small | 2.5 |" in run.summary
    assert "base failed" not in run.summary and run.artifacts["report"]["report.html"]


@pytest.mark.matrix
def test_the_first_pull_request_passes_and_the_next_is_compared_with_it(site, github):
    github.push("adoption")
    run = github.run("tfguide", "adoption")
    assert run.log.count("1 passed") == 2 and "base failed" not in run.summary
    assert "| holds | docs/index.md | The rate is small | 0.5 |" in run.summary

    github.push("main")
    assert not github.run("tfguide").artifacts
    site.write("src/smooth.py", "RATE = 0.75\n"), github.push("weaker")
    run = github.run("tfguide", "weaker")
    assert re.search(r"The rate is small.*0\.5.*0\.75", run.summary)
    assert b"0.75" in run.artifacts["report"]["report.html"]
