"""Browser assets: style sheets, ES modules, and the path of plotly.js."""

from importlib.util import find_spec
from pathlib import Path

ASSETS = Path(__file__).parent


def plotly_js() -> Path:
    """Return the path of the plotly.js bundled with `plotly`, without importing the package."""
    spec = find_spec("plotly")
    assert spec and spec.origin
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"
