"""The manual's examples, followed in order from an empty directory as a new author would."""

import re
import shlex
import shutil

import pytest
from support import REPOSITORY, Project

BLOCK = re.compile(r'(?ms)^(```|~~~)(\w+)(?: title="(.+?)")?\n(.*?)^\1$')
# `commands` moves the records directory, and `preview` has a slow lesson, so both come late.
PAGES = (
    "index",
    "lesson",
    "records",
    "migrating",
    "pages",
    "outputs",
    "labs",
    "notebooks",
    "hiding",
    "claims",
    "files",
    "exercises",
    "commands",
    "preview",
    "publishing",
)


def run_examples(project):
    """Write each titled block to its file and run each `sh` block, for all of `PAGES`.

    `cd` changes `project.root`. Return the last output of each command.
    """
    outputs = {}
    for page in PAGES:
        blocks = BLOCK.findall((REPOSITORY / f"docs/manual/{page}.md").read_text("utf-8"))
        assert blocks, page
        for _, language, title, text in blocks:
            if title and language != "text":  # a `text` block's title is the command that prints it
                project.write(title, text)
            elif language == "sh":
                for command in text.splitlines():
                    match shlex.split(command):
                        case ["cd", directory]:
                            project.root /= directory
                        case ["cp", "-r", source, destination]:
                            shutil.copytree(project.root / source, project.root / destination)
                        case arguments:
                            outputs[command] = project.run(*arguments)
    return outputs


@pytest.mark.matrix
def test_every_example_works(tmp_path):
    course = Project(tmp_path)
    course.env = {"TMPDIR": str(tmp_path)}
    outputs = run_examples(course)
    assert re.search(
        r"Over 1,000 people, the best guess is 1\d\d\.\d cm", course.read("site/mean/index.html")
    )
    assert "takes it from 8.0 to 4.0" in course.parse_article("halving/index.html").text
    assert (
        course.parse_article("derivation/index.html").select_one("a[href$=gradient]").text == "(1)"
    )
    task = course.parse_article("task/index.html").text
    assert "49" in task and "x * x" not in task and "last year" not in task
    assert "Figure 1: The balance reaches 197" in course.parse_article("growth/index.html").text
    assert 'data-lab="doubler"' in course.read("site/doubler/index.html")
    assert (course.root / "records/bounds.json").exists()
    assert "moves from 0.0 to 7.00." in course.parse_article("descent/index.html").text
    roots = course.parse_article("roots/index.html").text
    assert "squared: 2.0" in roots and "about 1.414" in roots and "print" not in roots
    assert "Find the mean of a list" in course.parse_article("averages/index.html").text
    assert "first loss: 0.9" in course.parse_article("slow/index.html").text
    report = outputs["tfguide diff ../before"]
    assert "value: 0.03125 -> 0.0625   bound: at most 0.1   margin: 0.0688 -> 0.0375" in report
    assert "37.5%" in report
    assert "docs/decay.md:1: The loss falls to [0.03 -> 0.06]." in report


def test_the_starter_builds_as_it_is(tmp_path):
    Project(tmp_path).tfguide("new", "my-course", "--blank")
    course = Project(tmp_path / "my-course")
    assert course.build() == {"first"}
    assert "slope of 2.000" in course.parse_article().text
