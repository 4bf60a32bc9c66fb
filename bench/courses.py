"""tfguide courses that are not made of the sample lessons: copy, build and forget them."""

import shutil
from pathlib import Path

from bench.process import REPOSITORY, SCRATCH, BenchError, run_command


def copy_course(is_brief: bool = False) -> Path:
    """Our own course, copied once, without anything that was built or installed in it. If `brief`,
    the starter's one lesson stands in for it."""
    root = SCRATCH / ("starter" if is_brief else "course")
    if root.exists():
        return root
    if is_brief:
        run_command(f"tfguide new --blank {root.name}", SCRATCH)
    else:
        ignore = shutil.ignore_patterns(".git", ".venv*", ".*_cache", "node_modules")
        shutil.copytree(REPOSITORY, root, ignore=ignore)
    return clear_cache(root)


def build_course(root: Path, expected_runs: int) -> float:
    seconds, output = run_command("tfguide build", root)
    if (runs := output.count("] ran ")) != expected_runs:
        raise BenchError(f"{runs} snippets ran, not {expected_runs}:\n{output}")
    return seconds


def clear_cache(root: Path) -> Path:
    """Make a course cold again."""
    for directory in (".tfguide", "site", "saved"):
        shutil.rmtree(root / directory, ignore_errors=True)
    return root
