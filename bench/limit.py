"""How fast a cold build could be, from the measured time of its parts.

The limit is one import, plus the larger of the longest lesson and all the work divided by the
cores, plus rendering. The work is counted in two ways: as the lessons' wall times, each alone on
the machine, and as their CPU time, which is more for a lesson that uses several cores.
"""

import json
import shlex
import shutil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bench.process import CORES, REPOSITORY, SCRATCH, run_command
from bench.report import print_table
from bench.timing import Timing
from tfguide.project.course import Course


class Cost(NamedTuple):
    wall: float
    cpu: float


class Limit:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._imports: list[float] = []
        self._lessons: dict[str, list[Cost]] = {
            name: [] for name in Course.find(root).find_snippets()
        }

    def measure_lessons(self) -> float:
        """A trial: run the lessons one by one, with no tool around them."""
        import_seconds, lessons = run_bare(self._root, list(self._lessons))
        self._imports.append(import_seconds)
        for costs, cost in zip(self._lessons.values(), lessons, strict=True):
            costs.append(cost)
        return import_seconds + sum(cost.wall for cost in lessons)

    def print_parts(self, rendering: Timing) -> Cost:
        """Print the parts, and return the limit by each way of counting."""
        lessons = {
            f"`{Path(name).stem}`, after the import": Cost(*map(median, zip(*costs, strict=True)))
            for name, costs in self._lessons.items()
        }
        import_seconds = median(self._imports)
        longest = max(cost.wall for cost in lessons.values())
        shared = Cost(*(sum(column) / CORES for column in zip(*lessons.values(), strict=True)))
        limit = Cost(*(import_seconds + max(longest, work) + rendering.seconds for work in shared))

        def format_row(part: str, wall: float, cpu: float | None = None) -> list[str]:
            return [part, f"{wall:.2f} s", "" if cpu is None else f"{cpu:.2f} s"]

        print_table(
            [f"Part of the limit, median of {len(self._imports)}", "Wall time", "CPU time"],
            [
                format_row("Importing TensorFlow, Keras and Plotly", import_seconds),
                *(format_row(part, *cost) for part, cost in lessons.items()),
                format_row("The longest lesson", longest),
                format_row(f"All the work over {CORES} cores", *shared),
                format_row("Rendering: the same site without tfguide", rendering.seconds),
                format_row("**The limit**", *limit),
            ],
        )
        return limit


def run_bare(root: Path, names: list[str]) -> tuple[float, list[Cost]]:
    """The seconds that the import takes, and what each of these snippets then costs."""
    paths = Course.find(root).find_snippets()
    scripts = shlex.join(str(_convert_to_script(root / paths[name])) for name in names)
    with TemporaryDirectory(
        dir=SCRATCH
    ) as directory:  # so that what they write stays out of `root`
        shutil.copytree(root / "docs", Path(directory, "docs"))
        total, output = run_command(
            f"python -m bench.bare {shlex.quote(directory)} {scripts}", REPOSITORY
        )
    lessons = [Cost(*cost) for cost in json.loads(output.splitlines()[-1])]
    return total - sum(cost.wall for cost in lessons), lessons


def _convert_to_script(file: Path) -> Path:
    if file.suffix == ".py":
        return file
    cells = json.loads(file.read_bytes())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    script = SCRATCH / f"{file.stem}.py"
    script.write_text("\n".join(code), "utf-8")
    return script
