"""Add the coverage of runs to that of pytest's own process. Imported only while it is measured."""

import glob
import os
import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from coverage import Coverage, CoverageData  # deptry: ignore[DEP003]

from tfguide.project.course import Course
from tfguide.tracing.paths import SANDBOX_INFIX

_SANDBOX_PREFIX = re.compile(rf".*{re.escape(SANDBOX_INFIX)}\d+-\w+[/\\]")


@contextmanager
def collect_coverage(course: Course) -> Iterator[dict[str, Any]]:
    """Yield the options of `Coverage` for runs in `course`, and afterwards merge their data."""
    parent: Any = Coverage.current()
    branch, omit = parent.get_option("run:branch"), parent.get_option("run:omit")
    sources = list(_find_sources(parent))
    # With `source`, a run would search its sandbox for unexecuted files, which would be inputs.
    include = [f"{it}/*" if it.is_dir() else str(it) for it in sources]
    concurrency = {*parent.get_option("run:concurrency")} - {"multiprocessing"}

    def map_path(file: str) -> str:
        file = os.path.realpath(course.root / _SANDBOX_PREFIX.sub("", file))
        is_relative = parent.get_option("run:relative_files") and Path.cwd() in Path(file).parents
        return os.path.relpath(file) if is_relative else file

    with tempfile.TemporaryDirectory(dir=course.make_cache()) as directory:
        yield {
            "data_file": f"{directory}/run",
            "branch": branch,
            "include": [*_translate_globs(include or parent.get_option("run:include"), course)],
            "omit": [*_translate_globs(omit, course)],
            "concurrency": sorted(concurrency),
            "context": parent.get_option("run:context"),
        }
        # A package's unexecuted files would be listed only if pytest's process had imported it.
        packages = [str(it) for it in sources if it.is_dir()]
        scan = Coverage(
            f"{directory}/scan", config_file=False, branch=branch, source=packages, omit=omit
        )
        disabled = [*parent.get_option("run:disable_warnings"), "module-not-imported"]
        parent.set_option("run:disable_warnings", disabled)
        with warnings.catch_warnings(action="ignore"):  # "No data was collected"
            if packages:
                with scan.collect():
                    pass
                scan.save()
            data = parent.get_data()
        for file in filter(lambda it: "-journal" not in it.name, Path(directory).iterdir()):
            (run_data := CoverageData(file)).read()
            data.update(run_data, map_path)


def _find_sources(parent: Any) -> Iterator[Path]:
    """Yield the directories and modules that `source` and its variants name."""
    for option in ("source", "source_dirs", "source_pkgs"):
        for name in getattr(parent.config, option, None) or ():  # `source_dirs` is new in 7.8
            paths = [] if option == "source_pkgs" else glob.glob(name, recursive=True)  # noqa: PTH207
            if not (paths := [*filter(os.path.isdir, paths)]):
                with suppress(ImportError, ValueError, AttributeError):
                    spec: Any = find_spec(name)
                    paths = spec.submodule_search_locations or [spec.origin]
            yield from (Path(it).resolve() for it in paths)


def _translate_globs(patterns: list[str], course: Course) -> Iterator[str]:
    """Match each pattern in any sandbox too. Coverage does not resolve one that starts with `*`."""
    for pattern in patterns:
        if pattern.startswith(("*", "?")):
            yield pattern
        elif not re.search(r"[/\\]", pattern):
            yield f"*/{pattern}"
        else:
            yield f"*{(path := Path(pattern).resolve())}"
            if path.is_relative_to(course.root):
                yield f"*/*{SANDBOX_INFIX}*/{path.relative_to(course.root)}"
