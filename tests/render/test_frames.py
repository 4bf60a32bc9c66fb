"""Outputs with their own scripts or styles run in frames, and ask before using another host."""

import json
import re
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from playwright.sync_api import expect
from support import Project, serve_directory

from tfguide.model.outputs import PLOTLY, display_data
from tfguide.model.widgets import WIDGET, WIDGET_STATE, select_widget_state
from tfguide.render import libraries
from tfguide.render.documents import convert_to_documents
from tfguide.render.frames import list_hosts, needs_frame
from tfguide.render.outputs import render_output
from tfguide.runtime.stable_ids import StableIds

UUID = "0123abcd-0123-4abc-8abc-0123456789ab"
CHARTS = """
import altair as alt, folium, ipywidgets, numpy as np, pandas as pd, xarray as xr
import matplotlib.pyplot as plt
from bokeh.plotting import figure, show
from IPython.display import HTML
from matplotlib.animation import FuncAnimation
from sklearn.linear_model import Ridge

# %% altair
alt.Chart(pd.DataFrame({"a": [1, 2]})).mark_bar().encode(x="a")
# %% again
alt.Chart(pd.DataFrame({"a": [1, 2]})).mark_point().encode(x="a").properties(width=500)
# %% bokeh
plot = figure(height=210, width=300)
plot.line([1, 2], [2, 1])
show(plot)
# %% fitted
(model := Ridge()).fit([[0], [1]], [0, 1])
# %% diagram
model
# %% xarray
xr.DataArray(np.arange(3), name="rain")
# %% animation
picture = plt.figure(figsize=(1, 1))
HTML(FuncAnimation(picture, lambda index: picture.suptitle(index), 3).to_jshtml())
# %% folium
folium.Marker([0, 0]).add_to(world := folium.Map())
world
# %% widget
ipywidgets.IntSlider(7)
"""
PROBE = """<p></p><script>
const blocked = [() => parent.document.title, () => localStorage.length].filter(read => {
  try { read() } catch { return true }
});
document.querySelector("p").textContent = `${blocked.length} blocked`;
</script><button onclick="this.style.height = '500px'">Grow</button>"""


def create_html(markup):
    return display_data({"text/html": markup}, {})


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<b>Text</b>", False),
        ("<style>h1 { color: red }</style>", False),
        ('<style scoped></style><table border="1" class="dataframe"></table>', False),
        ('<style></style><table id="table_0"></table>', False),
        ('<div class="colab-df-container"><table></table><script></script></div>', False),
        ("<style></style><div>Styled</div>", True),
        ("<SCRIPT>draw()</SCRIPT>", True),
        ('<button onclick="draw()">', True),
        ('<iframe srcdoc="a"></iframe>', True),
        ('<iframe src="data:text/html,a"></iframe>', True),
    ],
)
def test_which_html_needs_a_frame(markup, expected):
    assert needs_frame(markup) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<a href="https://a.org">https://b.org</a><svg xmlns="http://c.org">', []),
        ('<img src="//a.org/x"><link rel="x" href="https://b.org/y">', ["a.org", "b.org"]),
        ("<p style=\"background: url('https://a.org:81/x')\">", ["a.org:81"]),
        ('<iframe srcdoc="&lt;script src=&quot;https://a.org/x&quot;&gt;">', ["a.org"]),
        ('<script>tiles("https://{s}.a.org/{z}/{x}/{y}.png")</script>', ["a.org"]),
    ],
)
def test_the_hosts_that_html_loads_from(markup, expected):
    assert list_hosts(markup) == expected


@pytest.mark.parametrize(
    ("data", "host"),
    [
        ({"text/html": '<iframe src="https://a.org/x"></iframe>'}, "a.org"),
        ({"text/markdown": "![](https://a.org/x.png)"}, "a.org"),
        ({PLOTLY: {"data": [{"type": "choropleth"}]}}, "cdn.plot.ly"),
    ],
)
def test_remote_content_without_a_script_waits_in_a_template(data, host):
    prompt, template = render_output(display_data(data, {}), {}).split("<template>")
    assert f"<span>{host}</span>" in prompt and re.search("src=|data-figure", template)


def test_a_library_that_is_not_installed_stays_on_its_host(monkeypatch):
    monkeypatch.setattr(libraries, "find_spec", lambda name: None)
    [output] = convert_to_documents([display_data({"application/vnd.vegalite.v5+json": {}}, {})])
    notices = []
    assert "<span>cdn.jsdelivr.net</span>" in render_output(output, {}, notices)
    assert notices == ["to serve Vega from the site, install vl-convert-python"]


def test_a_widget_has_only_its_own_state():
    def create_link(*names):
        return {"model_name": "LinkModel", "state": [f"IPY_MODEL_{name}" for name in names]}

    models = {"box": {"state": ["IPY_MODEL_a"]}, "a": {}, "hidden": {}}
    models |= {"inner": create_link("a", "box"), "outer": create_link("a", "hidden")}
    assert [*select_widget_state({"state": models}, "box")["state"]] == ["box", "a", "inner"]


@pytest.mark.parametrize(
    ("markup", "is_kept"),
    [
        (f'<p id="a-{UUID}"></p><script>draw("a-{UUID}")</script>', False),
        (f'<p id="{UUID}">{UUID}</p>', True),
        (f'<script>draw({{"id": "{UUID}"}})</script>', True),
    ],
)
def test_a_generated_id_is_replaced_and_data_is_kept(markup, is_kept):
    (ids := StableIds()).add_declared(markup, is_html=True)
    assert ids.replace_ids(markup) == (markup if is_kept else markup.replace(UUID, "id_0"))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project.create_minimal(tmp_path_factory.mktemp("frames"))
    project.write_settings('unchecked = ["docs/*.ipynb"]')
    project.write_snippet("a", CHARTS)
    project.write_page("{{ output a }}")
    bundles = [
        {"text/html": PROBE},
        {"text/html": '<p>Waiting</p><script>fetch("https://" + "a.test/x").then(() => '
         'document.querySelector("p").textContent = "Fetched", () => {})</script>'},
        {WIDGET: {"model_id": "saved"}},
        {WIDGET: {"model_id": "unsaved"}},
        {"application/x-unknown": "a", "text/plain": "Fallback"},
        {"text/html": '<div style="position: absolute; height: 123px">A</div><script></script>'},
    ]  # fmt: skip
    cells = [new_code_cell(outputs=[new_output("display_data", it)]) for it in bundles]
    widgets = {WIDGET_STATE: {"state": {"saved": {}, "other": {"state": "Hidden answer"}}}}
    project.write(
        "docs/saved.ipynb", json.dumps(new_notebook(cells=cells, metadata={"widgets": widgets}))
    )
    output = project.tfguide("build")
    with serve_directory(project.root / "site") as url:
        yield SimpleNamespace(url=url, project=project, output=output)


def test_libraries_draw_from_the_site_and_fit_a_phone(site, new_page):
    page = new_page(viewport={"width": 375, "height": 3000})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(site.url)
    expect(page.locator(".tfg-frame[data-state=ready]")).to_have_count(6)
    frames = [page.frame_locator("iframe").nth(index) for index in range(6)]
    altair, wide, bokeh, diagram, xarray, animation = frames
    for frame in altair, wide, bokeh:
        expect(frame.locator("canvas, svg.marks").first).to_be_visible()
    expect(diagram.get_by_text("Ridge").locator("visible=true").first).to_be_visible()
    expect(xarray.get_by_text("'rain'", exact=True)).to_be_visible()
    animation.get_by_label("Last frame").click()
    expect(animation.get_by_role("slider")).to_have_value("2")
    expect(page.locator(".tfg-viewport").nth(2)).to_have_css("height", "210px")
    expect(page.locator("iframe").nth(1)).to_have_css("scale", re.compile(r"^0\.[56]"))
    assert sum("libraries/vega" in url for url in requests) == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    folium, widget = page.locator(".tfg-prompt:visible").all_inner_texts()
    assert "tile.openstreetmap.org" in folium and "cdn.jsdelivr.net" in widget


def test_a_frame_is_isolated_and_follows_its_content(site, browser):
    with browser.new_context() as context:
        requests = []

        def answer_request(route):
            requests.append(route.request.url)
            route.fulfill(headers={"Access-Control-Allow-Origin": "*"})

        context.route("https://a.test/x", answer_request)
        page = context.new_page()
        page.goto(f"{site.url}saved/")
        expect(page.locator(".tfg-frame[data-state=ready]")).to_have_count(3)
        expect(page.locator(".tfg-viewport").last).to_have_css("height", "123px")
        probe, fetcher = (page.frame_locator("iframe").nth(index) for index in range(2))
        expect(probe.locator("p")).to_have_text("2 blocked")
        probe.get_by_text("Grow").click()
        expect(page.locator(".tfg-viewport").first).to_have_css("height", re.compile(r"^5\d\dpx"))

        prompt = page.locator(".tfg-prompt", has_text="a.test")
        expect(prompt).to_be_visible()
        assert not requests
        prompt.get_by_role("button").click()
        expect(fetcher.locator("p")).to_have_text("Fetched")


def test_the_build_lists_what_it_cannot_show(site):
    widget, unknown = re.findall("Notice: (.*)", site.output)
    assert "cell 4" in widget and "no saved state" in widget
    assert "cell 5" in unknown and "application/x-unknown" in unknown
    assert "Fallback" in site.project.parse_article("saved/index.html").text
    assert not any(b"Hidden answer" in content for content in site.project.read_tree().values())


@pytest.mark.matrix
def test_the_record_repeats(site):
    record = site.project.read(".tfguide/records/a.json")
    site.project.update_records("--force")
    assert site.project.read(".tfguide/records/a.json") == record


@pytest.mark.matrix
def test_the_page_of_a_run_has_the_frames(site, page, tmp_path):
    site.project.tfguide("run", "a", env={"TMPDIR": str(tmp_path)})
    page.goto(next(tmp_path.glob("*.html")).as_uri())
    expect(page.locator(".tfg-frame[data-state=ready]")).to_have_count(6)
    expect(page.frame_locator("iframe").nth(2).locator("canvas").first).to_be_visible()
