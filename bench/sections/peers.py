"""Seven lessons, built by tfguide and by each peer. In brackets: the ratio to tfguide."""

from collections.abc import Callable
from functools import partial

from bench.limit import Limit
from bench.plain import build_plain
from bench.process import SCRATCH, BenchError
from bench.report import print_ratios, print_table
from bench.sites import Site, get_classic_site, write_files
from bench.timing import BenchOptions, Timer, measure_medians
from bench.tools import PEERS, TFGUIDE, Tool, select_installed

COLD, UNCHANGED, PROSE, CODE = "Cold", "Unchanged", "Prose edit (mnist)", "Snippet edit (cubic)"
BUILDS: dict[str, Callable[[Site], float]] = {
    COLD: Site.build_cold,
    UNCHANGED: Site.time_build,
    PROSE: lambda site: site.edit_prose("mnist").time_build(),
    CODE: lambda site: site.edit_code("cubic").time_build(),
}

# Every Python process of a build loads this, however it was started.
_IMPORT_DETECTOR = """import pathlib, sys
def hear(event, arguments):
    if event == "import" and arguments[0].partition(".")[0] == "tensorflow":
        pathlib.Path(__file__).with_name("tripped").touch()
sys.addaudithook(hear)
"""


def run(options: BenchOptions) -> None:
    peers = select_installed(*PEERS)
    tools = (TFGUIDE, *peers)
    ours = get_classic_site(TFGUIDE, options.is_brief)
    limit = Limit(ours.root)
    timers: dict[object, Timer] = {"limit": limit.measure_lessons}
    for kind, build in BUILDS.items():
        for tool in tools:
            timers[tool, kind] = partial(build, get_classic_site(tool, options.is_brief))
            if (tool, kind) == (TFGUIDE, UNCHANGED):
                timers["plain"] = partial(build_plain, ours.root)
    peer_groups = [[(tool, kind) for tool in peers] for kind in BUILDS]
    times = measure_medians(timers, options.repeat, peer_groups)

    def get_ratio(tool: Tool, kind: str) -> float:
        return times[tool, kind].seconds / times[TFGUIDE, kind].seconds

    def compare_with_fastest(kind: str) -> tuple[str, float]:
        peer = min(peers, key=lambda tool: get_ratio(tool, kind))
        return f"{kind}: the fastest peer ({peer.name}), over tfguide", get_ratio(peer, kind)

    print_table(
        ["Tool", *BUILDS],
        [
            [tool.name, *(f"{times[tool, kind]} ({get_ratio(tool, kind):.1f}×)" for kind in BUILDS)]
            for tool in tools
        ],
    )
    lower_bound = limit.print_parts(times["plain"])
    if not _imports_tensorflow(ours.edit_code("cubic")):
        raise BenchError("a snippet ran, yet the check for TensorFlow's import noticed nothing")
    if _imports_tensorflow(ours.edit_prose("mnist")):
        raise BenchError("a prose edit imported TensorFlow")
    cold = times[TFGUIDE, COLD].seconds
    print_ratios(
        dict(map(compare_with_fastest, BUILDS))
        | {
            "Cold: tfguide, over the limit by wall time": cold / lower_bound.wall,
            "Cold: tfguide, over the limit by CPU time": cold / lower_bound.cpu,
        }
    )


def _imports_tensorflow(site: Site) -> bool:
    directory = SCRATCH / "tripwire"
    write_files(directory, {"sitecustomize.py": _IMPORT_DETECTOR})
    # The mark stays, since removing a file that a run wrote would be a reason to run it again.
    (mark := directory / "tripped").touch()
    before = mark.stat().st_mtime_ns
    site.time_build(PYTHONPATH=str(directory))
    return mark.stat().st_mtime_ns != before
