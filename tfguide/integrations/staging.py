"""Build the site in a staging directory, and replace the old site only on success."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from tfguide.cache.walk import is_built_site
from tfguide.project.course import Course
from tfguide.util.errors import SourceLocation, create_error

_MKDOCS_MARKER_FILE = "sitemap.xml.gz"


class StagingDirectory:
    def __init__(self, course: Course, site: Path, config: Path) -> None:
        self.site_directory = site
        _validate_site_directory(course, site.resolve(), config)
        _remove_abandoned_builds(course.cache)
        self.path = course.make_cache() / f"build-{os.getpid()}" / "new"
        self.path.mkdir(parents=True)

    def close(self, publish: bool) -> None:
        try:
            if publish:
                _replace_site(self.path, self.site_directory.resolve())
        finally:
            shutil.rmtree(self.path.parent, ignore_errors=True)


def _validate_site_directory(course: Course, site: Path, config: Path) -> None:
    """A build replaces everything in `site` except hidden files."""
    directories = (course.snippets, course.exercises, course.records)
    sources = [(course.root / directory).resolve() for directory in directories]
    if any(site.is_relative_to(source) or source.is_relative_to(site) for source in sources):
        reason = "overlaps the course's snippets, exercises or records"
    elif site.is_file() or (
        any(site.glob("[!.]*"))
        and not (is_built_site(str(site)) or (site / _MKDOCS_MARKER_FILE).exists())
    ):
        reason = "contains files that no build created"
    else:
        return
    lines = enumerate(config.read_text("utf-8-sig", "replace").splitlines(), 1)
    line_number = next((number for number, line in lines if line.startswith("site_dir")), None)
    path = os.path.relpath(site, course.root)
    message = f"the site directory, {path}, {reason}; set `site_dir` to a dedicated directory"
    raise create_error(message, SourceLocation(config.name, line_number))


def _replace_site(new_site: Path, site: Path) -> None:
    site.parent.mkdir(parents=True, exist_ok=True)
    for hidden_path in site.glob(".*"):  # as MkDocs does: site/.git may be a deployment's checkout
        with suppress(FileNotFoundError):
            if (new_site / hidden_path.name).exists():
                continue
            if hidden_path.is_dir():
                shutil.copytree(hidden_path, new_site / hidden_path.name)
            else:
                shutil.copy2(hidden_path, new_site / hidden_path.name)
    for attempt in range(3):  # another build may create `site` between the two renames
        with suppress(OSError):
            with suppress(FileNotFoundError):
                site.rename(new_site.with_name(f"old-{attempt}"))
            new_site.rename(site)
            return
    # `site` is a mount point, or is on another file system.
    shutil.rmtree(site, ignore_errors=True)
    shutil.copytree(new_site, site, dirs_exist_ok=True)


def _remove_abandoned_builds(cache: Path) -> None:
    for build_directory in cache.glob("build-[0-9]*"):
        import psutil

        pid = int(build_directory.name.removeprefix("build-"))
        if pid == os.getpid() or not psutil.pid_exists(pid):
            shutil.rmtree(build_directory, ignore_errors=True)
