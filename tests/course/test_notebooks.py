"""Every notebook that our course offers runs in a real kernel, and its claims hold there."""

import re

import pytest
from kernel import outputs, read_notebook, run_in_kernel, sources
from support import REPOSITORY

from tfguide.model.outputs import PLOTLY
from tfguide.project.course import Course

LESSONS = Course.find(REPOSITORY).find_snippets()
SITE_SYNTAX = (
    r"(?m)\{\{ ?(cell|output|claims|lab|\w+\.\w)|^[ >]*(!!!|\?\?\?|===|: )|--8<--|<svg|\.md[)#]"
)


def read_download(course_site, name):
    path = f"lessons/{name}/{name}.ipynb" if "/" not in name else name.removeprefix("docs/")
    return read_notebook(course_site.project.root / "site/downloads" / path)


def count_figures(notebook):
    return sum(PLOTLY in output.get("data", {}) for output in outputs(notebook))


@pytest.mark.parametrize("name", LESSONS)
def test_it_holds_the_whole_snippet_and_none_of_the_sites_syntax(course_site, name):
    notebook = read_download(course_site, name)
    code = [cell["code"] for cell in course_site.records[name].cells]
    offered = iter(sources(notebook, "code"))  # exercises and helpers stand among the cells
    assert all(cell in offered for cell in code)
    prose = "\n\n".join(sources(notebook, "markdown"))
    assert prose.startswith("# ")
    assert not re.findall(SITE_SYNTAX, re.sub(r"(?s)```.*?```", "", prose))


@pytest.mark.matrix
@pytest.mark.parametrize("name", LESSONS)
def test_it_runs_in_a_kernel_and_its_claims_hold(course_site, name, tmp_path):
    notebook = read_download(course_site, name)
    recorded_figures = count_figures(notebook)
    printed = run_in_kernel(notebook, tmp_path)
    claims = course_site.records[name].claims
    assert claims
    assert [c.statement for c in claims if f"holds  {c.statement} (" not in printed] == []
    assert "FAILS" not in printed
    assert count_figures(notebook) == recorded_figures
