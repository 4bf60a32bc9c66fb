"""The GitHub workflow for an existing project, with the commands that install that project."""

import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import Any

from tfguide.cli.new import STARTER, format_requirement

_DEVELOPMENT_NAME = re.compile(r"(?i)(?<![a-z])(dev|doc|test)(s|ing|elop|elopment)?(?![a-z])")
_DEVELOPMENT_TOOL = re.compile(r"mkdocs|pytest")
_REQUIREMENT_FILES = ("*requirements*.txt", "requirements/*.txt", "*/*requirements*.txt")


def create_workflow(root: Path, pyproject: dict[str, Any]) -> str:
    commands = (shlex.join(["pip", "install", *it]) for it in _list_pip_arguments(root, pyproject))
    values = {
        "PYTHON": "{}.{}".format(*sys.version_info),
        "TFGUIDE": shlex.quote(format_requirement()),
        "INSTALL": indent("\n".join(commands) or "# pip install ...", "    ").lstrip(),
    }
    template = (STARTER / "workflow.yml").read_text("utf-8")
    return re.sub(r"<([A-Z]+)>", lambda match: values[match[1]], template)


def _list_pip_arguments(root: Path, pyproject: dict[str, Any]) -> Iterator[list[str]]:
    """Other extras, groups and files are left out, as they may be large or conflict."""
    project = pyproject.get("project", {})
    extras = ",".join(_select_groups(project.get("optional-dependencies", {})))
    if project or "build-system" in pyproject or (root / "setup.py").exists():
        yield ["--editable", f".[{extras}]" if extras else "."]
    for group in _select_groups(pyproject.get("dependency-groups", {})):
        yield ["--group", group]
    files = {it.relative_to(root) for pattern in _REQUIREMENT_FILES for it in root.glob(pattern)}
    contents = {it.as_posix(): (root / it).read_bytes() for it in sorted(files)}
    for path in _select_groups(contents):
        yield ["--requirement", path]


def _select_groups(groups: dict[str, Any]) -> list[str]:
    return [
        name
        for name, requirements in groups.items()
        if name == "requirements.txt"
        or _DEVELOPMENT_NAME.search(name)
        or _DEVELOPMENT_TOOL.search(str(requirements))
    ]
