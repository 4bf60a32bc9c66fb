"""Write a run's outputs to one self-contained HTML page, for use without a site."""

import json
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from mimetypes import guess_file_type
from pathlib import Path, PurePosixPath
from tempfile import NamedTemporaryFile

from tfguide.assets import ASSETS, plotly_js
from tfguide.model.outputs import Output
from tfguide.render.documents import convert_to_documents
from tfguide.render.frames import FRAME_DIRECTORY
from tfguide.render.latex.font import FONT, create_font_subset
from tfguide.render.libraries import LIBRARY_DIRECTORY
from tfguide.render.outputs import DATA_DIRECTORY, escape, render_output

_PAGE_TEMPLATE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{name}</title><link rel="icon" href="data:,">
<style>{styles}
body {{ max-width: 50rem; margin: 2rem auto; padding: 0 1rem; font-family: system-ui, sans-serif }}
body > * {{ margin-block: 2rem }}
.tfg-plot {{ height: auto !important }}</style>
<body class="md-typeset"><h1>{name}</h1>
{outputs}
{scripts}
</html>
"""
_FIGURE_TEMPLATE = """<script>{plotly}</script>
<script type="module">{figure_styling}
const figures = {{{figures}}};
function drawFigures() {{
  for (const element of document.querySelectorAll("[data-figure]:empty"))
    Plotly.newPlot(element, styled(element, figures[element.dataset.figure]));
}}
drawFigures();
addEventListener("click", drawFigures); // after a map's prompt has inserted it
</script>"""
_FRAME_TEMPLATE = """<script type="module">{frame_module}
const [documents, libraries] = [{{{documents}}}, {libraries}];
for (const element of document.querySelectorAll(".tfg-deferred")) mountDeferred(element);
for (const element of document.querySelectorAll(".tfg-frame"))
  mountFrame(element, async () => documents[element.dataset.frame], (name) => libraries[name]);
</script>"""


def write_gallery(name: str, outputs: Sequence[Output]) -> Path:
    files: dict[str, bytes] = {}
    markup = "\n".join(render_output(output, files) for output in convert_to_documents(outputs))
    styles = _read_asset("colours.css") + _read_asset("outputs.css")
    if font := create_font_subset([markup]):
        font_url = f"data:font/woff;base64,{b64encode(font).decode()}"
        styles += _read_asset("maths.css").replace(FONT, font_url)
    scripts = _render_figure_scripts(files) + _render_frame_scripts(files)
    page = _PAGE_TEMPLATE.format(name=escape(name), styles=styles, outputs=markup, scripts=scripts)
    file = _get_gallery_file(name)
    file.write_text(page, "utf-8")
    return file


@cache
def _get_gallery_file(name: str) -> Path:
    """Cached, so that under `--watch` each run overwrites the previous page."""
    with NamedTemporaryFile(prefix=f"tfguide-{name}-", suffix=".html", delete=False) as file:
        return Path(file.name)


def _render_figure_scripts(files: dict[str, bytes]) -> str:
    if not (figures := format_data_members(files, DATA_DIRECTORY)):
        return ""
    return _FIGURE_TEMPLATE.format(
        plotly=plotly_js().read_text("utf-8"),
        figure_styling=_read_asset("figure-style.js"),
        figures=figures,
    )


def _render_frame_scripts(files: dict[str, bytes]) -> str:
    libraries = {
        name: f"data:{guess_file_type(name)[0]};charset=utf-8;base64,{b64encode(content).decode()}"
        for path, content in files.items()
        if (name := path.removeprefix(f"{LIBRARY_DIRECTORY}/")) != path
    }
    return _FRAME_TEMPLATE.format(
        frame_module=_read_asset("frame.js"),
        documents=format_data_members(files, FRAME_DIRECTORY),
        libraries=json.dumps(libraries),
    )


def format_data_members(files: dict[str, bytes], directory: str) -> str:
    """Format the JSON files in `directory` as the members of a JavaScript object."""
    paths = [path for path in files if path.startswith(directory)]
    members = ",".join(f'"{PurePosixPath(path).stem}":{files[path].decode()}' for path in paths)
    return members.replace("<", r"\u003c")


def _read_asset(name: str) -> str:
    return (ASSETS / name).read_text("utf-8")
