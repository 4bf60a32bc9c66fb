"""Lessons that read and write much, through each interface. None uses TensorFlow.

"Bare" runs the same scripts in turn, without tfguide. The other columns edit or run the last
lesson, bar "Another edited": a build after an edit to a small lesson that touches no file."""

import os
from pathlib import Path
from typing import NamedTuple

from bench.courses import build_course, clear_cache
from bench.interfaces import CLOSING, OPENING, create_timers
from bench.process import SCRATCH, run_command
from bench.report import print_table
from bench.sites import write_files
from bench.timing import BenchOptions, Timing, measure_medians
from bench.tools import TFGUIDE

READ = "import glob\ntotal = sum(len(open(path, 'rb').read()) for path in glob.glob('{}/*/*'))"
MAKE = """import os
for total in range({}):
    os.makedirs(f'saved/{{total % 100}}', exist_ok=True)
    open(f'saved/{{total % 100}}/{{total}}.png', 'w').write(str(total))"""
SAVE = """import os
os.mkdir('saved')
total = {}
open('saved/model', 'wb').writelines([bytes(10**6)] * total)"""
LOAD = "with open('saved/model', 'rb') as model:\n    total = len(model.read())"
STEP = "import os\nos.makedirs('saved', exist_ok=True)\ntotal = open('saved/model', 'a').write('x')"


class Case(NamedTuple):
    chain: list[str]
    """Each lesson needs the one before it."""
    images: int = 0


def list_cases(options: BenchOptions) -> dict[str, Case]:
    images, megabytes = (600, 20) if options.is_brief else (60_000, 2000)
    return {
        f"{images:,} images that nothing reads": Case(["total = 1"], images),
        f"Reading {images:,} images": Case([READ.format("images")], images),
        f"Making {images:,} images, then reading them": Case(
            [MAKE.format(images), READ.format("saved")]
        ),
        f"Saving a {megabytes / 1000:g} GB model, then loading it": Case(
            [SAVE.format(megabytes), LOAD]
        ),
        "A chain of 20 lessons": Case([STEP] * 20),
    }


def run(options: BenchOptions) -> None:
    rows = []
    for index, (title, case) in enumerate(list_cases(options).items()):
        root = write_course(SCRATCH / f"files-{index}", case)
        times = _measure_course(root, len(case.chain), options.repeat)
        record = max(file.stat().st_size for file in (root / ".tfguide/records").iterdir())
        rows.append([title, *times.values(), f"{record / 1000:.1f} kB"])
        clear_cache(root)
    print_table(["Course", *times, "Largest record"], rows)


def write_course(root: Path, case: Case) -> Path:
    files = TFGUIDE.settings | {"snippets/another.py": "pass"}
    for step, code in enumerate(case.chain):
        needs = f"from tfguide import needs\nneeds('s{step - 1}')" if step else ""
        files[f"snippets/s{step}.py"] = "\n".join([OPENING, needs, code, CLOSING])
        files[f"docs/s{step}.md"] = f"# Step {step}\n\n{{{{ cell s{step} }}}}\n"
        files[f"bare/s{step}.py"] = code
    write_files(root, files)
    for number in range(case.images):
        (root / f"images/{number % 100}").mkdir(parents=True, exist_ok=True)
        (root / f"images/{number % 100}/{number}.png").write_bytes(os.urandom(1000))
    os.sync()  # or the disk is still busy with them during the timings
    return root


def _measure_course(root: Path, steps: int, repeat: int) -> dict[str, Timing]:
    def time_scripts() -> float:
        clear_cache(root)
        return sum(run_command(f"python bare/s{step}.py", root).seconds for step in range(steps))

    def edit_another() -> float:
        with (root / "snippets/another.py").open("a") as snippet:
            snippet.write("\npass")
        return build_course(root, expected_runs=1)

    timers = create_timers(root, f"snippets/s{steps - 1}.py")
    timers = {"Cold": timers["Cold"], "Another edited": edit_another} | timers
    return measure_medians({"Bare": time_scripts}, repeat) | measure_medians(timers, repeat)
