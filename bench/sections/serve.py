"""From saving a small snippet (cubic) to its new page. Sphinx has no server, so it rebuilds."""

import random
import time
from contextlib import ExitStack
from functools import partial

from bench.limit import run_bare
from bench.report import print_ratios, print_table
from bench.serving import Preview, start_preview
from bench.sites import Site, get_classic_site
from bench.timing import BenchOptions, Timer, measure_medians
from bench.tools import PEERS, TFGUIDE, select_installed

LESSON = "cubic"


def run(options: BenchOptions) -> None:
    peers = select_installed(*PEERS)
    timers: dict[str, Timer] = {}
    with ExitStack() as servers:
        for tool in (TFGUIDE, *peers):
            site = get_classic_site(tool, options.is_brief)
            site.ensure_built()
            if tool.serve:
                preview = servers.enter_context(start_preview(site))
                preview.wait_for_page(LESSON)
                _time_save(preview)  # the first may still be waiting for an import
                timers[tool.name] = partial(_time_save, preview)
            else:
                timers[tool.name] = partial(_time_rebuild, site)
        ours = get_classic_site(TFGUIDE, options.is_brief).root
        timers["The snippet alone, after the import"] = lambda: run_bare(ours, [LESSON])[1][0].wall
        times = measure_medians(timers, options.repeat, peer_groups=[[tool.name for tool in peers]])

    print_table(["Tool", "Save to new page"], times.items())
    fastest, peer = min((times[tool.name].seconds, tool.name) for tool in peers)
    print_ratios(
        {f"The fastest peer ({peer}), over tfguide": fastest / times[TFGUIDE.name].seconds}
    )


def _time_rebuild(site: Site) -> float:
    return site.edit_code(LESSON).time_build()


def _time_save(preview: Preview) -> float:
    time.sleep(random.uniform(0.5, 1))  # to fall anywhere between a watcher's polls
    preview.site.edit_code(LESSON)
    return preview.wait_for_page(LESSON)
