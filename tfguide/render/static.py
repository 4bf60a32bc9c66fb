"""The files that tfguide adds to a built site."""

import shutil
from pathlib import Path

from tfguide.assets import ASSETS, plotly_js
from tfguide.render.latex.font import FONT, create_font_subset, find_font_file
from tfguide.render.outputs import DATA_DIRECTORY

STATIC_DIRECTORY = "assets/tfguide"
_KIT = ("kit/layout", "kit/charts", "kit/controls", "kit/responsive")
_SHEETS = ("colours", "theme", "lesson", "outputs", "maths", "prose", *_KIT, "status", "print")
STYLES = [f"{STATIC_DIRECTORY}/{name}.css" for name in _SHEETS]
DRAFT_STYLE = f"{STATIC_DIRECTORY}/drafts.css"
SCRIPT = f"{STATIC_DIRECTORY}/main.js"


def write_static_files(site: Path, files: dict[str, bytes], is_preview: bool = False) -> None:
    """A preview gets the whole font and plotly.js, as any edit may need them."""
    directory = site / STATIC_DIRECTORY
    shutil.copytree(
        ASSETS,
        directory,
        ignore=shutil.ignore_patterns("*.py", "__pycache__", "learn"),
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    pages = (page.read_text("utf-8", "replace") for page in site.rglob("*.html"))
    if font := find_font_file().read_bytes() if is_preview else create_font_subset(pages):
        (directory / FONT).write_bytes(font)
    if is_preview or any(path.startswith(DATA_DIRECTORY) for path in files):
        shutil.copyfile(plotly_js(), directory / plotly_js().name)
    write_generated_files(site, files)


def write_generated_files(site: Path, files: dict[str, bytes]) -> None:
    for path, content in files.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_bytes(content)


def postprocess_page(html: str) -> str:
    """Post-process the HTML of a page that the theme has rendered."""
    # With a `repo_url`, the theme would fetch the star count from GitHub in each reader's browser.
    html = html.replace(' data-md-component="source"', "")
    body, end, rest = html.rpartition("</body>")
    if end and SCRIPT in html:
        script = (ASSETS / "file-url-notice.js").read_text("utf-8")
        return f"{body}<script>{script}</script>{end}{rest}"
    return html
