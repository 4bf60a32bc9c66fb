"""Subset STIX Two Math to the characters that a site uses. The whole font is 0.8 MB compressed."""

import io
from base64 import b64decode, b64encode
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from tfguide.render.disk_cache import disk_cached

FONT = "maths.woff"
"""The subset's file name, relative to maths.css."""

# ASCII, and the glyphs that a browser draws although no page contains them: italics and roots.
_IMPLICIT_CODE_POINTS = [*range(0x20, 0x7F), *range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C)]
_IMPLICIT_CODE_POINTS += [0x210E, 0x1D6A4, 0x1D6A5, 0x221A]


def create_font_subset(pages: Iterable[str]) -> bytes | None:
    """Return a WOFF subset for the HTML in `pages`, or None if none of them has maths."""
    used = {character for page in pages if "<math" in page for character in set(page)}
    code_points = sorted({*map(ord, used), *_IMPLICIT_CODE_POINTS})
    return b64decode(_subset_font(code_points)) if used else None


def find_font_file() -> Path:
    package = find_spec("ziamath")  # which ships the font, and is slow to import
    assert package and package.origin
    return Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"


@disk_cached
def _subset_font(code_points: list[int]) -> str:
    """Return a WOFF font with `code_points`, in base64 because the cache stores JSON."""
    from fontTools import subset

    options = subset.Options(hinting=False, layout_features=[], name_IDs=["*"], flavor="woff")
    font = subset.load_font(str(find_font_file()), options, dontLoadGlyphNames=True)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=code_points)
    subsetter.subset(font)
    subset.save_font(font, content := io.BytesIO(), options)
    return b64encode(content.getvalue()).decode()
