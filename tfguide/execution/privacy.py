"""Remove this machine's directories and host name from a run's output, whatever printed them."""

import os
import platform
import re
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from tfguide.model.messages import Job

_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "application/vnd.plotly.v1+json")
_AUTOGRAPH_FILE = re.compile(r"(__autograph_generated_file)\w+")
_ABSOLUTE_PATH = re.compile(r"(?<![\w.:/\\~-])(?:\w:)?[/\\][\w.@+/\\-]*+")
_SITE_PACKAGES = re.compile(r".*[/\\](?:site|dist)-packages[/\\]")


def shorten_paths(text: str, job: Job) -> str:
    """Make the paths in `text` relative to the course, to the library directory, or to `~`."""
    text = text.replace(job.root, job.course_root)
    for pattern, replacement in _compile_rules(job.course_root):
        text = pattern.sub(replacement, text)
    if "-packages" in text:  # those of another Python, which a snippet may have started
        text = _ABSOLUTE_PATH.sub(_strip_site_packages, text)
    return _AUTOGRAPH_FILE.sub(r"\1", text)


def shorten_paths_in_output(value: Any, job: Job) -> Any:
    if isinstance(value, str):
        return shorten_paths(value, job)
    if isinstance(value, list):
        return [shorten_paths_in_output(item, job) for item in value]
    if isinstance(value, dict):
        return {
            key: item if key in _IMAGE_TYPES else shorten_paths_in_output(item, job)
            for key, item in value.items()
        }
    return value


def _strip_site_packages(path: re.Match[str]) -> str:
    directory = _SITE_PACKAGES.match(path[0])
    return path[0][directory.end() :] if directory else path[0]


@cache
def _compile_rules(root: str) -> list[tuple[re.Pattern[str], str]]:
    import_paths = [*filter(os.path.isabs, sys.path), str(Path(__file__).parents[2])]
    directories = {
        str(Path.home()): "~",
        **dict.fromkeys([sys.base_prefix, sys.prefix, *import_paths, root], "."),
    }
    rules = []
    for directory in sorted(directories, key=len, reverse=True):
        if len(Path(directory).parts) > 1 and directory not in ("/usr", "/usr/local"):
            # The lookbehind comes second, so that the search can skip to the directory's name.
            start = rf"{re.escape(directory)}(?<![\w.~-]{re.escape(directory)})"
            if directories[directory] == ".":
                rules.append((re.compile(rf"{start}[/\\](?=[\w.])"), ""))
            rules.append((re.compile(rf"{start}(?![\w-]|\.\w)"), directories[directory]))
    autograph_prefix = re.escape(os.path.join(tempfile.gettempdir(), "__autograph"))
    host = re.escape(platform.node())
    return [
        *rules,
        (re.compile(autograph_prefix), "__autograph"),
        (re.compile(rf"(tfevents\.\d+\.){host}"), r"\1host"),
    ]
