"""The values of environment variables, and workflow commands, in what a run shows."""

import re

import pytest
from support import notebook

from tfguide.execution.redaction import redact_variables
from tfguide.model.record import Record
from tfguide.model.run import RunResult
from tfguide.util.errors import escape_workflow_commands

VALUE = "s3cr3t-<'\\value>-0123"
LONG_VALUE = "a" * 40 + "b" * 40


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (f"a {VALUE} b", "a ${ACCOUNT} b"),
        (repr(VALUE), '"${ACCOUNT}"'),
        ("s3cr3t-&lt;'\\value&gt;-0123", "${ACCOUNT}"),
        ("s3cr3t-%3C%27%5Cvalue%3E-0123", "${ACCOUNT}"),
        (f"{LONG_VALUE[:47]}... {'a' * 40}ccc", "${API_KEY}... ${OTHER_TOKEN}"),
        ("elevenchars unread-variable published-value", None),
    ],
)
def test_a_value_is_replaced_however_it_is_spelled(monkeypatch, printed, expected):
    environment = {"ACCOUNT": VALUE, "API_KEY": LONG_VALUE, "OTHER_TOKEN": "a" * 40 + "ccc"}
    environment |= {"SHORT": "elevenchars", "UNREAD": "unread-variable", "A": "published-value"}
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    cell = {"name": None, "code": printed, "outputs": [{"data": {"text/html": printed}}]}
    record = Record("a.py", [cell], data={"label": "published-value"})
    run = redact_variables(RunResult(None, record, variables={"ACCOUNT", "SHORT", "A"}))
    [cell] = run.record.cells
    assert (cell["code"], cell["outputs"][0]["data"]["text/html"]) == (printed, expected or printed)


def test_a_shown_error_has_the_variables_name(course):
    course.env = {"ACCOUNT": VALUE}
    course.write("docs/a.ipynb", notebook("import os\nint(os.environ['ACCOUNT'])", raises=True))
    assert "docs/a.ipynb showed the value of ACCOUNT" in course.tfguide("build")
    assert course.parse_article("a/index.html").samp.text.endswith('"${ACCOUNT}"')
    files = course.read_tree() | course.read_tree(".tfguide")
    assert [path for path, content in files.items() if b"s3cr3t" in content] == []

    assert course.build() == set()
    metadata = ".tfguide/metadata/records/docs/a.ipynb.json"
    course.write(metadata, course.read(metadata).replace(', "is_redacted": true', ""))
    assert course.build() == {"docs/a.ipynb"}  # as after an upgrade


def test_ci_reports_have_no_value_and_only_our_workflow_commands(course):
    course.write_snippet("a", "import os\nint(os.environ['ACCOUNT'])")
    course.write_snippet(
        "b", "from tfguide import claim\nclaim('A\\n::error::x ##[error]y', False)"
    )
    course.write_snippet("c", "raise ValueError('A\\n::warning::x')")
    course.env = {"ACCOUNT": VALUE, "GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md"}
    report = course.run("pytest", "-v", "--junitxml=junit.xml", status=1)
    for text in report, course.read("junit.xml"):
        assert "${ACCOUNT}" in text and "s3cr3t" not in text
    log = report + course.tfguide("build", status=1) + course.tfguide("run", "b", status=1)
    commands = re.findall(r"(?m)^\s*::\S+ ?[^,\s]*|##\[", log)
    assert commands == [f"::error file=snippets/{name}.py" for name in "abc"]


@pytest.mark.parametrize("text", ["::1 is an address", "a::b::c", "x[::2]", "## [link](a)"])
def test_other_text_is_not_escaped(text):
    assert escape_workflow_commands(text) == text
