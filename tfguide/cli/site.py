"""`tfguide build` and `tfguide serve`."""

import logging
import os
import shlex
from collections import defaultdict
from pathlib import Path

from tfguide.build.builder import Builder
from tfguide.build.plan import BuildRequest
from tfguide.build.status import CourseStatus
from tfguide.cli.progress import show_progress
from tfguide.project.course import Course
from tfguide.util.terminal import print_line


def build_site(course: Course, is_frozen: bool, site_builder: str) -> int:
    working_directory = Path.cwd()
    os.chdir(course.root)  # Markdown extensions resolve their paths from here
    with Builder(course, print_line) as builder, show_progress(builder):
        # Submit first, so that TensorFlow and MkDocs are imported concurrently.
        result = builder.submit(BuildRequest(is_frozen=is_frozen, keeps_lock=True))
        from tfguide.integrations.mkdocs import commands

        with commands.report_mkdocs_messages(logging.WARNING):
            if site_builder == "zensical":
                from tfguide.integrations import zensical

                site = zensical.build_site(course, result)
            else:
                site = commands.build_site(course, result)
    if is_frozen:
        _print_provenance(result.result().status)
    print_line(f"Built {os.path.relpath(site)}{os.sep}")
    _print_viewing_command(os.path.relpath(site, working_directory))
    return 0


def serve_site(course: Course, address: str | None) -> int:
    from tfguide.integrations.mkdocs import commands

    os.chdir(course.root)
    with commands.report_mkdocs_messages(logging.INFO):
        commands.serve_site(course, address)
    return 0


def _print_viewing_command(site: str) -> None:
    """`tfguide serve` may not be on PATH, as after `make site`, and might run snippets again."""
    is_windows = os.name == "nt"
    python, directory = ("py", f'"{site}"') if is_windows else ("python3", shlex.quote(site))
    print_line("To view it, run this and open http://127.0.0.1:8000/ (or use `tfguide serve`):")
    print_line(f"  {python} -m http.server --bind 127.0.0.1 --directory {directory}")


def _print_provenance(status: CourseStatus) -> None:
    libraries: defaultdict[str, set[str]] = defaultdict(set)
    for record in (entry.record for entry in status.get_entries().values()):
        for name in ("python", *record.imports):
            libraries[record.device_name].add(f"{name} {record.libraries[name]}")
    for device, versions in sorted(libraries.items()):
        print_line(f"Recorded on {device} with {', '.join(sorted(versions))}")
