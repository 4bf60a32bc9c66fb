"""This tree against the last release, in turn: our own course, and lessons with many files.

"Edited" is a build after an edit to the last lesson, and "Bare" runs the same scripts alone."""

import compileall
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

from bench.courses import clear_cache, copy_course
from bench.process import REPOSITORY, SCRATCH, BenchError, run_command
from bench.report import print_table
from bench.sections.files import list_cases, write_course
from bench.sites import write_files
from bench.timing import BenchOptions, Timer, Timing, measure_medians

RELEASE = "58716e0"
# Its plugin is in another module. First on the path, this hides the installed entry points.
RELEASE_METADATA = {
    "tfguide-0.1.0.dist-info/METADATA": "Name: tfguide\nVersion: 0.1.0",
    "tfguide-0.1.0.dist-info/entry_points.txt": (
        "[mkdocs.plugins]\ntfguide = tfguide.site.plugin:TfguidePlugin"
    ),
}


def run(options: BenchOptions) -> None:
    packages = {"now": REPOSITORY, RELEASE: _extract_release()}
    rows = list(
        _compare_versions("Our course", copy_course(options.is_brief), None, packages, options)
    )
    for index, (title, case) in enumerate(list_cases(options).items()):
        root = write_course(SCRATCH / f"release-{index}", case)
        rows += _compare_versions(title, root, len(case.chain), packages, options)
    print_table(["Course", "Build", *packages, f"Over {RELEASE}", "Over bare"], rows)


def _extract_release() -> Path:
    command = ["git", "archive", RELEASE, "tfguide"]
    archive = subprocess.run(command, cwd=REPOSITORY, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(SCRATCH / RELEASE, filter="data")
    compileall.compile_dir(SCRATCH / RELEASE, quiet=1)
    write_files(SCRATCH / RELEASE, RELEASE_METADATA)
    return SCRATCH / RELEASE


def _compare_versions(
    title: str, root: Path, step_count: int | None, packages: dict[str, Path], options: BenchOptions
) -> Iterator[list[object]]:
    """Each version has its own copy of the course, as their caches differ."""
    roots = {
        name: shutil.copytree(root, root.with_name(f"{root.name}-{name}")) for name in packages
    }

    def time_build(version: str, build: str) -> float:
        if build == "Cold":
            clear_cache(roots[version])
        elif build == "Edited":
            with (roots[version] / f"snippets/s{(step_count or 1) - 1}.py").open("a") as snippet:
                snippet.write("\npass")
        result = run_command(
            "python -P -m tfguide build", roots[version], PYTHONPATH=str(packages[version])
        )
        if ("] ran " in result.output) == (build == "Unchanged"):
            raise BenchError(f"the wrong snippets ran:\n{result.output}")
        return result.seconds

    def time_scripts(build: str) -> float:
        steps = range(step_count or 0)
        if build == "Cold":
            clear_cache(root)
        return sum(
            run_command(f"python bare/s{it}.py", root).seconds
            for it in steps[-1 if build == "Edited" else 0 :]
        )

    for build in ["Cold", "Unchanged", *(["Edited"] if step_count else [])]:
        timers: dict[str, Timer] = {name: partial(time_build, name, build) for name in packages}
        if step_count and build != "Unchanged":
            timers["bare"] = partial(time_scripts, build)
        times = measure_medians(timers, options.repeat)
        ratios = [_format_ratio(times["now"], times.get(name)) for name in (RELEASE, "bare")]
        yield [title, build, times["now"], times[RELEASE], *ratios]
    for directory in roots.values():
        shutil.rmtree(directory)


def _format_ratio(time: Timing, reference: Timing | None) -> str:
    return f"{time.seconds / reference.seconds:.2f}×" if reference else "–"
