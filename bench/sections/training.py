"""The last cell of a lesson that trains for about 30 s, edited under each tool's server.

Sphinx has no server, so it rebuilds. Peers that start a new kernel for each run cannot win."""

import time
from dataclasses import replace

from bench.lessons import Lesson
from bench.limit import run_bare
from bench.report import print_ratios, print_table
from bench.serving import Preview, has_draft, start_preview
from bench.sites import Site, write_files
from bench.timing import BenchOptions
from bench.tools import MARKDOWN_EXEC, QUARTO, SPHINX_GALLERY, TFGUIDE, Tool, select_installed

SECONDS = 30
LONG, OTHER = "training", "tensors"
DRAFT = "tfguide: the first sight of the new output"
PROSE = "tfguide: a prose edit to another page, saved during the run"
LARGE_SITE = "tfguide: the first sight, once the site has {} more pages"
CLEAN = "tfguide: the clean run's page"


def run(options: BenchOptions) -> None:
    epochs = 2 if options.is_brief else _estimate_epochs(SECONDS)
    print(f"It trains for {epochs} epochs.\n")
    ours = _time_tfguide(epochs, more_pages=3 if options.is_brief else 300)
    peers = select_installed(MARKDOWN_EXEC, SPHINX_GALLERY, QUARTO)
    theirs = {tool.name: _time_peer(tool, epochs) for tool in peers}
    rows = [(what, f"{seconds:.2f} s") for what, seconds in (ours | theirs).items()]
    print_table(["From saving to the page, once", "Time"], rows)
    best = min(theirs, key=theirs.__getitem__)
    print_ratios(
        {
            f"The fastest peer ({best}), over the first sight": theirs[best] / ours[DRAFT],
            "The same, over the clean run's page": theirs[best] / ours[CLEAN],
        }
    )


def _estimate_epochs(seconds: float) -> int:
    """On this machine. Training until a deadline would hide a tool that slows the run."""
    extra = 4
    site = Site(TFGUIDE, [Lesson("short", LONG), Lesson("longer", LONG, variant=extra)])
    _, (short, longer) = run_bare(site.root, list(site.lessons))
    return 1 + round(extra * (seconds - short.wall) / (longer.wall - short.wall))


def _time_tfguide(epochs: int, more_pages: int) -> dict[str, float]:
    site = _create_site(TFGUIDE)
    with start_preview(site) as preview:
        _warm_up(preview, epochs)
        saved = time.perf_counter()
        times = {DRAFT: _time_first_output(preview)}
        if not has_draft(preview.fetch_page(LONG)):
            print("tfguide showed no draft, so no run was going on during the prose edit.\n")
        time.sleep(0.5)  # for the clean run to get going
        site.edit_prose(OTHER)
        times[PROSE] = preview.wait_for_page(OTHER)
        preview.wait_for_page(LONG)
        times[CLEAN] = time.perf_counter() - saved

        write_files(site.root, {f"docs/page_{n}.md": f"# Page {n}" for n in range(more_pages)})
        site.edit_prose(OTHER)
        preview.wait_for_page(OTHER)
        time.sleep(1)
        return times | {LARGE_SITE.format(more_pages): _time_first_output(preview)}


def _time_first_output(preview: Preview) -> float:
    expected_text = preview.site.edit_last_cell(LONG).lessons[LONG].expected_texts[0]
    return preview.server.wait_until(
        lambda: expected_text in preview.fetch_page(LONG), "the new output"
    )


def _time_peer(tool: Tool, epochs: int) -> float:
    site = _create_site(tool)
    if not tool.serve:
        _set_epochs(site, epochs).time_build()
        return site.edit_last_cell(LONG).time_build()
    with start_preview(site) as preview:
        _warm_up(preview, epochs)
        site.edit_last_cell(LONG)
        return preview.wait_for_page(LONG)


def _create_site(tool: Tool) -> Site:
    return Site(tool, [Lesson(name, name) for name in (LONG, OTHER)])


def _warm_up(preview: Preview, epochs: int) -> None:
    """One whole run under the server, untimed, so that it keeps whatever it can."""
    preview.wait_for_page(OTHER)
    preview.wait_for_page(LONG)
    time.sleep(1)
    _set_epochs(preview.site, epochs)
    preview.wait_for_page(LONG)
    time.sleep(1)


def _set_epochs(site: Site, epochs: int) -> Site:
    return site.save(replace(site.lessons[LONG], variant=epochs - 1))
