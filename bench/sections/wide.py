"""Inputs of unusual size. None imports TensorFlow, whose import would hide tfguide's own costs."""

import os
import shutil
from functools import partial
from pathlib import Path

from bench.browser import open_figure_timer
from bench.interfaces import CLOSING, OPENING, PYTEST, create_timers
from bench.process import SCRATCH, time_command
from bench.report import print_table
from bench.sites import write_files
from bench.timing import BenchOptions, measure_medians
from bench.tools import TFGUIDE, Files, format_notebook
from tfguide.project.course import Course

IMPORTS = f"import numpy as np\nimport plotly.graph_objects as go\n{OPENING}"
FIGURE = "go.Figure(go.Scatter(y=np.arange(100) * total)).show()"
DATA = "snippets/data.bin"
PAGE = {"docs/wide.md": "# Wide\n\n{{ cell wide }}\n"}


def run(options: BenchOptions) -> None:
    scale = 0.1 if options.is_brief else 1
    times = {}
    with open_figure_timer() as figure_timer:
        for index, (title, files) in enumerate(list_cases(scale).items()):
            root = write_course(SCRATCH / f"wide-{index}", files, scale)
            timers = create_timers(root, next(iter(files)))
            if figure_timer:
                timers["First figure in Chromium"] = partial(
                    figure_timer, root / "site/wide/index.html"
                )
            times[title] = measure_medians(timers, options.repeat)
    columns = next(iter(times.values()))
    rows = [[title, *(row.get(it, "–") for it in columns)] for title, row in times.items()]
    print_table(["Input", *columns], rows)
    if not figure_timer:
        print("No page was timed: Chromium is not on PATH.\n")
    _measure_many_lessons(int(700 * scale), options.repeat)


def list_cases(scale: float) -> dict[str, Files]:
    """Each one's lesson comes first among its files."""
    many, lines, cells = int(100_000 * scale), int(50_000 * scale), int(200 * scale)
    return {
        "One small figure, for comparison": _create_script("total = 1"),
        f"A {many:,}-point figure": _create_script(
            f"total = {many}",
            "x, y = np.random.default_rng(0).normal(size=(2, total))",
            "go.Figure(go.Scatter(x=x, y=y, mode='markers')).show()",
        ),
        "50 figures on a page": _create_script("for total in range(1, 50):", f"    {FIGURE}"),
        f"{lines:,} printed lines": _create_script(
            f"for total in range({lines}):", "    print('step', total, 'loss', 1 / (total + 1))"
        ),
        f"A {scale:g} GB data file": _create_script(
            f"total = int(np.fromfile('{DATA}', 'u1', 999).sum())"
        ),
        f"A {many:,}-row table": _create_script(
            "import pandas as pd\nfrom IPython.display import display",
            f"total = {many}",
            "table = pd.DataFrame(np.random.default_rng(0).normal(size=(total, 8)))",
            "table['name'] = [f'row {number}' for number in range(total)]",
            "rows = table.to_dict('records')",
            "display(table)",
        ),
        f"A {cells}-cell notebook": _create_notebook(
            "total = 0", *(f"total += {step}\nprint(total)" for step in range(cells - 4))
        ),
        f"{cells} cells with 200 new variables each": _create_script(
            *map(_format_variable_cell, range(cells)), "# %% last\ntotal = 1"
        ),
    }


def write_course(root: Path, files: Files, scale: float) -> Path:
    write_files(root, TFGUIDE.settings | files)
    if any(DATA in text for text in files.values()):
        with (root / DATA).open("wb") as data:
            data.writelines([os.urandom(10**6)] * int(1000 * scale))
        os.sync()  # or the disk is still busy with it during the timings
    return root


def _create_script(*lines: str) -> Files:
    return {"snippets/wide.py": "\n".join([IMPORTS, *lines, FIGURE, CLOSING, ""])} | PAGE


def _create_notebook(*cells: str) -> Files:
    code = (IMPORTS, *cells, FIGURE, CLOSING)
    return {"docs/wide.ipynb": format_notebook(("code", cell) for cell in code)}


def _format_variable_cell(cell: int) -> str:
    kinds = ("{}", "{} / 7", "[{}, 2, 3]", "np.arange(3.0) + {}", "dict(loss={})")
    lines = [f"v{cell}_{n} = {kinds[n % len(kinds)].format(n + cell)}" for n in range(200)]
    return "\n".join([f"# %% cell_{cell}", *lines])


def write_many_lessons(root: Path, count: int) -> Path:
    """Each has a claim, a cited value and a log, and a helper moves them all."""
    files = TFGUIDE.settings | {"snippets/_rate.py": "RATE = 2"}
    for number in range(count):
        log = "for step in range(100):\n    print('step', step, 'loss', total / (step + 1))"
        lines = [OPENING, "from _rate import RATE", f"total = RATE * {number + 1}", log, CLOSING]
        files[f"snippets/s{number}.py"] = "\n".join(lines)
        files[f"docs/s{number}.md"] = (
            f"It is {{{{ s{number}.total }}}}.\n\n{{{{ cell s{number} }}}}"
        )
    write_files(root, files)
    return root


def _measure_many_lessons(count: int, repeat: int) -> None:
    root, earlier = write_many_lessons(SCRATCH / "many", count), SCRATCH / "many-earlier"
    record = partial(time_command, "tfguide record", root, f"[{count}/{count}] ran")
    diff = partial(time_command, f"tfguide diff {earlier} --format markdown", root)
    times = measure_medians({"`record`, cold": record}, 1)
    shutil.copytree(root / Course.records, earlier)
    timers = {
        "`status`": partial(time_command, "tfguide status", root, "fresh"),
        "`pytest --stale`": partial(time_command, f"{PYTEST} --stale", root, " skipped"),
        "`diff`, with no change": partial(diff, "No lesson changed"),
    }
    times |= measure_medians(timers, repeat)
    write_files(root, {"snippets/_rate.py": "RATE = 3"})
    record()
    changed = partial(diff, f"{count} of {count} lessons changed")
    times |= measure_medians({"`diff`, with every number changed": changed}, repeat)
    print_table([f"{count} lessons", "Time"], times.items())
