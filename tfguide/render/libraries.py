"""Serve the browser libraries that outputs load from a CDN, out of their Python packages."""

import re
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from tfguide.assets import ASSETS, plotly_js
from tfguide.render.disk_cache import disk_cached

LIBRARY_DIRECTORY = "assets/tfguide/libraries"
LIBRARY_SCHEME = "tfguide-library:"
"""Precedes a library's file name in a frame's document. frame.js replaces it with a URL."""
BOKEH_URL = "https://cdn.bokeh.org/bokeh/release/{}-{}.min.js"
VEGA_URL = "https://cdn.jsdelivr.net/npm/{}@{}"

_BOKEH = re.compile(r"https://cdn\.bokeh\.org/bokeh/release/(bokeh[a-z-]*)-([\d.]+)\.min\.js")
VEGA_CDN = re.compile(
    r"https://cdn\.jsdelivr\.net/npm/+(vega(?:-lite|-embed|-lib)?)(?:@([\d.]+))?(?:\?noext)?(?=[\"'])"
)
_PLOTLY = re.compile(r"https://cdn\.plot\.ly/plotly-[\w.]+\.min\.js")
_ANIMATION_ICONS = "https://maxcdn.bootstrapcdn.com/font-awesome/4.4.0/css/font-awesome.min.css"
# The package's copy may be another release than the one that the hash is of.
_INTEGRITY = re.compile(rf'({LIBRARY_SCHEME}[\w.-]+")(?: (?:integrity|crossorigin)="[^"]*")+')


def localize_libraries(markup: str, files: dict[str, bytes], notices: list[str]) -> str:
    """Add the libraries in `markup` to `files`. One that is not installed stays on its CDN."""

    def add_file(name: str, source: Path) -> str:
        if (path := f"{LIBRARY_DIRECTORY}/{name}") not in files:
            files[path] = source.read_bytes()
        return LIBRARY_SCHEME + name

    def replace_bokeh(url: re.Match[str]) -> str:
        component, release = url.groups()
        spec = find_spec("bokeh")
        if spec and spec.origin and version("bokeh").split(".")[:2] == release.split(".")[:2]:
            source = Path(spec.origin).parent / f"server/static/js/{component}.min.js"
            return add_file(f"{component}-{version('bokeh')}.js", source)
        notices.append(f"to serve BokehJS from the site, install bokeh=={release}")
        return url[0]

    markup = _BOKEH.sub(replace_bokeh, _localize_vega(markup, files, notices))
    markup = _PLOTLY.sub(lambda _: add_file(f"plotly-{version('plotly')}.js", plotly_js()), markup)
    if _ANIMATION_ICONS in markup and 'class="anim-buttons"' in markup:
        markup = markup.replace(_ANIMATION_ICONS, add_file("player.css", ASSETS / "player.css"))
    return _INTEGRITY.sub(r"\1", markup)


def _localize_vega(markup: str, files: dict[str, bytes], notices: list[str]) -> str:
    """One bundle has all three libraries, so the other two URLs become empty scripts."""
    if not (releases := dict(VEGA_CDN.findall(markup))).keys() >= {"vega", "vega-lite"}:
        return markup
    if not find_spec("vl_convert"):
        notices.append("to serve Vega from the site, install vl-convert-python")
        return markup
    name, bundle = _create_vega_bundle(releases["vega-lite"].partition(".")[0])
    files[f"{LIBRARY_DIRECTORY}/{name}"] = bundle.encode()
    return VEGA_CDN.sub(lambda url: LIBRARY_SCHEME + name if url[1] == "vega" else "data:,", markup)


@disk_cached
def _create_vega_bundle(major_version: str) -> list[str]:
    """Return the file name and the code of the nearest release of Vega-Lite."""
    import vl_convert

    releases = vl_convert.get_vegalite_versions()
    release = ([it for it in releases if it.startswith(f"{major_version}.")] or releases)[-1]
    return [f"vega-lite-{release}.js", vl_convert.javascript_bundle(vl_version=release)]  # type: ignore[call-arg]
