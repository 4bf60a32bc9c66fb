"""Captions, text alternatives, hover labels and the summary of claims."""

from types import SimpleNamespace

import pytest
from kernel import outputs, read_notebook, run_in_kernel
from playwright.sync_api import expect
from support import Project, serve_directory

SNIPPET = """
import plotly.graph_objects as go
from tfguide import claim

# %% captioned
go.Figure(go.Bar(y=[1, 2])).show(alt="Two bars", caption="The <b>second</b> is taller")

# %% described
go.Figure(go.Bar(y=[1, 2])).show(alt="Only an alternative")

# %% picture
fig = go.Figure(go.Heatmap(z=[[7]]))
fig.update_xaxes(visible=False).update_yaxes(visible=False).show()

# %% grid
fig = go.Figure(go.Heatmap(z=[[7]]))
fig.update_xaxes(title="day").show()

# %% labelled
fig.update_traces(hovertemplate="Mine<extra></extra>").show()

# %% claims
claim("One is one", 1, equals=1)
claim("Two is two", 2, equals=2)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project.create_minimal(tmp_path_factory.mktemp("captions"))
    project.write_snippet("a", SNIPPET)
    project.write("docs/index.md", "# Home\n\n{{ cell a }}\n\n{{ claims a }}\n")
    project.build()
    with serve_directory(project.root / "site") as url:
        yield SimpleNamespace(url=url, project=project)


def check_captions(page):
    captioned, described = page.locator("figure").all()[:2]
    expect(captioned.locator("figcaption")).to_have_text("The <b>second</b> is taller")
    assert "Two bars" in captioned.aria_snapshot()
    assert captioned.get_by_text("Two bars").bounding_box()["height"] <= 1
    assert described.get_by_text("Only an alternative").bounding_box()["height"] > 10


def test_a_caption_is_visible_and_the_alt_text_is_accessible(site, page):
    page.goto(site.url)
    check_captions(page)


def test_run_shows_the_same_captions(site, page, tmp_path):
    site.project.tfguide("run", "a", env={"TMPDIR": str(tmp_path)})
    [gallery] = tmp_path.glob("*.html")
    page.goto(gallery.as_uri())
    check_captions(page)


def test_the_download_has_the_caption_under_its_figure(site):
    [download] = site.project.root.glob("site/**/*.ipynb")
    texts = [output.data["text/plain"] for output in outputs(read_notebook(download))]
    assert texts[:2] == ["Two bars", "The <b>second</b> is taller"]


def test_a_captioned_figure_draws_in_a_real_kernel(site, tmp_path):
    [download] = site.project.root.glob("site/**/*.ipynb")
    notebook = read_notebook(download)
    run_in_kernel(notebook, tmp_path)
    assert sum("plotly.v1" in str(list(it.get("data", ()))) for it in outputs(notebook)) == 5


def test_a_picture_has_no_raw_coordinates(site, page):
    page.goto(site.url)
    for index, label in (2, []), (3, ["row: 0day: 0value: 7"]), (4, ["Mine"]):
        plot = page.locator(".tfg-plot").nth(index)
        plot.scroll_into_view_if_needed()
        expect(plot).to_have_attribute("data-state", "ready")
        plot.hover()
        page.wait_for_timeout(300)
        expect(plot.locator(".hovertext")).to_have_text(label)


def test_claims_are_one_line_until_opened(site, page):
    page.goto(site.url)
    claims = page.locator("details.tfg-claims")
    assert claims.inner_text().strip() == "2 results checked on the CPU"
    claims.locator("summary").click()
    expect(claims.get_by_text("Two is two")).to_be_visible()
