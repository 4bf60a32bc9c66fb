"""From a save to the page under `serve`: in ever more small lessons, and in our own course.

Quarto previews our lessons as notebooks with saved outputs, so it runs no code either."""

import json
import random
import re
import shutil
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

from bench.courses import copy_course
from bench.lessons import list_small_lessons
from bench.process import BenchError, run_command
from bench.report import print_ratios, print_table
from bench.serving import Preview, start_preview
from bench.sites import Site
from bench.timing import BenchOptions, Timer, Timing, measure_medians
from bench.tools import QUARTO, TFGUIDE, select_installed

PROSE, RUN_END, CODE = "A prose edit", "From a run's end", "A snippet edit, with its run"
LESSONS = ("tensors", "penguins", "debugging")
_ARTICLE = re.compile(r"(?s)<article.*</article>")
_edit_numbers = count()


def run(options: BenchOptions) -> None:
    """Its trials are short, so it repeats them more often."""
    repeat = 2 * options.repeat + 1
    _measure_sizes((5, 10) if options.is_brief else (7, 700), repeat)
    _measure_course(repeat)


def _measure_sizes(sizes: tuple[int, int], repeat: int) -> None:
    name = list_small_lessons(5)[-1].name
    sites = {size: Site(TFGUIDE, list_small_lessons(size)) for size in sizes}
    timers = {PROSE: _time_prose_edit, RUN_END: _time_run_end, CODE: _time_code_edit}
    with ExitStack() as servers:
        previews = {}
        for size, site in sites.items():
            run_command("tfguide record", site.root)
            previews[size] = servers.enter_context(start_preview(site))
            previews[size].wait_for_page(name)
            _time_code_edit(previews[size], name)  # it waits for TensorFlow's import
        times = measure_medians(
            {
                (edit, size): partial(timer, previews[size], name)
                for edit, timer in timers.items()
                for size in sizes
            },
            repeat,
        )
        for preview in previews.values():
            _check_equals_build(preview, name)
    rows = [[edit, *(times[edit, size] for size in sizes)] for edit in timers]
    print_table(["Small lessons", *map(str, sizes)], rows)
    small, large = sizes
    print_ratios({it: times[it, large].seconds / times[it, small].seconds for it in timers})


def _wait_between_edits() -> None:
    time.sleep(random.uniform(0.5, 1))  # to fall anywhere between a watcher's polls


def _time_prose_edit(preview: Preview, name: str) -> float:
    _wait_between_edits()
    preview.site.edit_prose(name)
    return preview.wait_for_page(name)


def _time_code_edit(preview: Preview, name: str) -> float:
    _wait_between_edits()
    preview.site.edit_code(name)
    return preview.wait_for_page(name)


def _time_run_end(preview: Preview, name: str) -> float:
    _wait_between_edits()
    server, log_length = preview.server, len(preview.server.read_output())
    preview.site.edit_code(name)
    server.wait_until(lambda: f"] ran {name}" in server.read_output()[log_length:], "a result")
    return preview.wait_for_page(name)


def _check_equals_build(preview: Preview, name: str) -> None:
    preview.site.time_build()
    built_page = (preview.site.root / "site" / TFGUIDE.page.format(name)).read_text("utf-8")
    if _ARTICLE.findall(preview.fetch_page(name)) != _ARTICLE.findall(built_page):
        raise BenchError(f"the preview of {name} differs from its built page")


def _measure_course(repeat: int) -> None:
    sites = {tool: Site(tool, []) for tool in select_installed(TFGUIDE, QUARTO)}
    root = sites[TFGUIDE].root
    run_command("tfguide build", copy_course())
    shutil.copytree(copy_course(), root, dirs_exist_ok=True)
    if QUARTO in sites:
        (sites[QUARTO].root / "lessons").mkdir()
        for notebook in (root / "site/downloads/lessons").glob("**/*.ipynb"):
            shutil.copy(notebook, sites[QUARTO].root / "lessons")
    timers: dict[tuple[str, str], Timer] = {}
    with ExitStack() as servers:
        for tool, site in sites.items():
            preview = servers.enter_context(start_preview(site))
            for name in LESSONS:
                file = f"docs/lessons/{name}.md" if tool is TFGUIDE else f"lessons/{name}.ipynb"
                save = partial(_append_sentence, site.root / file)
                timers[name, tool.name] = partial(_time_save, preview, f"lessons/{name}", save)
                timers[name, tool.name]()  # the first waits for the server to start
        times = measure_medians(timers, repeat)
    rows = [[name, *_compare_tools(times, name)] for name in LESSONS]
    print_table(["A prose edit in our course", TFGUIDE.name, QUARTO.name, "Ratio"], rows)


def _compare_tools(times: dict[tuple[str, str], Timing], name: str) -> list[object]:
    ours, peer = times[name, TFGUIDE.name], times.get((name, QUARTO.name))
    return [ours, peer, f"{peer.seconds / ours.seconds:.1f}×"] if peer else [ours, "–", "–"]


def _time_save(preview: Preview, page: str, save: Callable[[str], None]) -> float:
    _wait_between_edits()
    save(sentence := f"This is edit {next(_edit_numbers)} of the page.")
    return preview.server.wait_until(lambda: sentence in preview.fetch_page(page), sentence)


def _append_sentence(file: Path, sentence: str) -> None:
    text = file.read_text("utf-8")
    if file.suffix == ".ipynb":
        notebook = json.loads(text)
        cell = next(it for it in notebook["cells"] if it["cell_type"] == "markdown")
        cell["source"] = f"{''.join(cell['source'])}\n\n{sentence}"
        file.write_text(json.dumps(notebook), "utf-8")
    else:
        file.write_text(f"{text}\n{sentence}\n", "utf-8")
