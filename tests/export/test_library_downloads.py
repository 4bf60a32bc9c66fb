"""The downloads of a course that documents a library."""

import json
import os
import re
import shlex
import shutil

import pytest
from kernel import read_notebook, run_in_kernel
from libraries import LIBRARY_PYPROJECT, write_library
from matrix import sample_cases
from pages import convert_page
from support import Project, git, install

from tfguide.render.links import UrlResolver

REPO = "https://example.org/me/tiny-lib"
TFGUIDE = "tfguide @ git+https://example.org/a/tfguide"
LESSON = """
    import importlib.metadata
    import tiny_lib

    print(tiny_lib.double(21), importlib.metadata.version("tiny-lib"))
"""


def commit_files(directory):
    git(directory, "init"), git(directory, "add", "-A"), git(directory, "commit", "-m", "All")
    return git(directory, "rev-parse", "HEAD").strip()


def list_installs(course, **fields):
    files = convert_page(course, "{{ cell s }}", UrlResolver(repo_url=REPO), **fields).files
    notebook = read_notebook(course.write("../made.ipynb", files["downloads/part/one/s.ipynb"]))
    return [
        shlex.split(it) for it in re.findall("%pip install --quiet (.*)", notebook.cells[0].source)
    ]


def test_the_library_and_tfguide_are_each_installed_from_their_own_repository(course):
    write_library(course)
    course.write("pyproject.toml", f"{LIBRARY_PYPROJECT}[dependency-groups]\ndocs = ['{TFGUIDE}']")
    course.write("requirements.txt", "-e .\ntensorflow\nseaborn")
    revision = commit_files(course.root.parent)
    requirement = f"tiny-lib @ git+{REPO}@{revision}#subdirectory=mon%20cours%20%C3%A9"
    library, dependencies, tfguide = list_installs(course)
    assert (tfguide, library) == (["--no-deps", TFGUIDE], ["seaborn", requirement])
    assert not re.search("tensorflow|keras", str(dependencies))
    assert "tensorflow<3" in list_installs(course, libraries={"tensorflow": "2.22"})[1]
    course.write("src/tiny_lib/uncommitted.py", "")
    assert list_installs(course)[0] == ["seaborn"]


@pytest.mark.parametrize(
    ("origin", "expected_url"),
    [
        ("https://me:secret@example.org/t", "git+https://example.org/t@abc"),
        ("ssh://git@example.org/t", "git+ssh://git@example.org/t@abc"),
        ("file:///home/me/t", None),
    ],
)
def test_tfguide_is_installed_from_its_origin(course, tmp_path, monkeypatch, origin, expected_url):
    write_library(course)
    direct_url = {"url": origin, "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    Project(tmp_path).write("tfguide-1.dist-info/METADATA", "Name: tfguide\nVersion: 1")
    Project(tmp_path).write("tfguide-1.dist-info/direct_url.json", json.dumps(direct_url))
    monkeypatch.syspath_prepend(tmp_path)
    expected_installs = [["--no-deps", f"tfguide @ {expected_url}"]] if expected_url else []
    assert list_installs(course)[2:] == expected_installs


@pytest.mark.parametrize("directory", sample_cases(["src", "."]))
def test_without_repo_url_exercises_and_public_code_get_their_modules(course, tmp_path, directory):
    write_library(course, directory)
    course.write(f"{directory}/tiny_lib/secret.py", "")
    course.write("docs/helper.py", "from tiny_lib import double")
    course.write_page(
        "```{python}\nimport helper\nprint(helper.double(21))\n```\n\n"
        "```{python}\n#| include: false\nimport tiny_lib.secret\n```"
    )
    course.write("exercises/a.py", '"""Task"""\nvalue = 42')
    course.write(
        "exercises/checks/a.py",
        "from tiny_lib.unused import ANSWER\ndef check(answer): assert answer.value == ANSWER",
    )
    course.write("exercises/solutions/a.py", "value = 42")
    course.write("docs/task.md", "{{ exercise a }}")
    course.build()
    for name, expected_text in {"index": "42\n", "task": "Correct!"}.items():
        (reader := tmp_path / name).mkdir()
        notebook = read_notebook(course.root / f"site/downloads/{name}.ipynb")
        assert expected_text in run_in_kernel(notebook, reader)
        assert not (reader / "tiny_lib/secret.py").exists()


def test_tensorflow_is_installed_for_an_exercise_that_imports_it(course):
    course.write("exercises/a.py", '"""Task"""\nimport tensorflow')
    course.write("exercises/checks/a.py", "def check(answer): ...")
    course.write("exercises/solutions/a.py", "")
    page = "{{ cell s }}\n\n{{ exercise a }}"
    files = convert_page(course, page, UrlResolver(repo_url=REPO)).files
    assert b"tensorflow<3" in files["downloads/part/one/s.ipynb"]
    assert "tensorflow<3" not in list_installs(course)[0]


@pytest.mark.parametrize(
    ("directory", "repo_url"),
    sample_cases([("src", REPO), ("src", ""), (".", REPO), (".", "")]),
)
def test_the_notebook_and_the_script_get_the_library_and_run(
    course, tmp_path, monkeypatch, directory, repo_url
):
    write_library(course, directory)
    install(tmp_path / "metadata", "tiny_lib", "1.2")
    (tmp_path / "metadata/tiny_lib.py").unlink()
    course.env["PYTHONPATH"] += f"{os.pathsep}{tmp_path / 'metadata'}"
    course.write("mkdocs.yml", course.read("mkdocs.yml") + f"repo_url: {repo_url}")
    course.write_snippet("use", LESSON)
    course.write_page("{{ cell use }}")
    commit_files(course.root)
    course.build()
    course.write(f"{directory}/tiny_lib/__init__.py", "raise ImportError('a later revision')")
    commit_files(course.root)

    # pip clones the local repository, and installs offline, in a directory of the reader's.
    (packages := tmp_path / "packages").mkdir()
    for name, value in {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{course.root}.insteadOf",
        "GIT_CONFIG_VALUE_0": REPO,
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this as the value of `build_isolation`
        "PIP_TARGET": str(packages),
        "PYTHONPATH": str(packages),
    }.items():
        monkeypatch.setenv(name, value)
    downloads = course.root / "site/downloads/index"
    (reader := tmp_path / "reader").mkdir()
    assert "42 1.2\n" in run_in_kernel(read_notebook(downloads / "use.ipynb"), reader)
    assert (packages / "tiny_lib").exists() == bool(repo_url) != (reader / "tiny_lib").exists()

    shutil.rmtree(packages)
    shutil.unpack_archive(downloads / "use.zip", tmp_path)
    script = Project(tmp_path / "use")
    commands = re.findall("(?m)^    (python .*)", script.read("README.txt"))
    assert [script.run(*shlex.split(it)) for it in commands][-1] == "42 1.2\n"
