"""Print a run's figures and claims at a terminal."""

import os
import sys
from collections.abc import Sequence

from tfguide.model.claims import ClaimResult
from tfguide.model.outputs import Output, is_picture
from tfguide.runtime.displays import get_plain_text
from tfguide.util.terminal import BOLD, GREEN, RED, print_line


def show_claims(claim_results: Sequence[ClaimResult]) -> None:
    if claim_results:
        hold_count = sum(claim_result.holds for claim_result in claim_results)
        print_line(f"\nClaims: {hold_count} of {len(claim_results)} hold", BOLD)
    for claim_result in claim_results:
        print_line(f"  {claim_result}", GREEN if claim_result.holds else RED)


def format_output(output: Output, figures: list[Output]) -> str:
    """Return `output` as text, and append it to `figures` if it has a rich representation."""
    data = output.get("data") or {"text/plain": "\n".join(output["traceback"])}
    text = get_plain_text(data)
    if data.keys() - {"text/plain"}:
        figures.append(output)
    if is_picture(data) and "text/latex" not in data:  # SymPy adds an image to a formula
        return f"[figure {len(figures)}: {text or 'A picture'}]"
    return text or f"[figure {len(figures)}]"


def show_figures(name: str, figures: Sequence[Output], opens_browser: bool = True) -> None:
    """Write `figures` to one offline page, and open it in an interactive desktop session."""
    if not figures:
        return
    import webbrowser

    from tfguide.render.gallery import write_gallery

    page = write_gallery(name, figures)
    print_line(f"\nFigures: {page}")
    has_desktop = sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    if opens_browser and has_desktop and sys.stdout.isatty():
        webbrowser.open(page.as_uri())
