"""The same site without tfguide: its pages with the recorded code and output pasted in."""

import json
import re
import shutil
import textwrap
from functools import cache
from pathlib import Path

from mkdocs.utils.yaml import yaml_load

from bench.process import run_command
from tfguide.cache.repository import load_record
from tfguide.project.course import Course
from tfguide.render.syntax.extension import DEFAULT_EXTENSIONS

_DIRECTIVE = re.compile(r"(?m)^( *)\{\{ (cell|output) (\w+)(?:\.(\w+))? \}\}$")


def build_plain(root: Path) -> float:
    """Time MkDocs on the twin of a course that has been built."""
    return run_command("mkdocs build -q", _create_plain_copy(root)).seconds


@cache
def _create_plain_copy(root: Path) -> Path:
    plain_root = root.with_name(f"{root.name}-plain")
    shutil.copytree(root, plain_root)
    course = Course.find(root)

    def expand_directive(directive: re.Match[str]) -> str:
        indent, kind, name, cell_name = directive.groups()
        if not (record := load_record(course, name)):
            return directive[0]  # an example in the manual
        blocks = []
        for cell in record.cells:
            if cell_name in (None, cell["name"]):
                blocks += [f"```python\n{cell['code']}\n```"] * (kind == "cell")
                # With no language, Pygments would search for one, and flatter tfguide.
                printed = [output["text"] for output in cell["outputs"] if "text" in output]
                blocks += [f"```text\n{text}\n```" for text in printed]
        return textwrap.indent("\n\n".join(blocks), indent)

    for page in (plain_root / "docs").rglob("*.md"):
        page.write_text(_DIRECTIVE.sub(expand_directive, page.read_text("utf-8")), "utf-8")

    with (root / "mkdocs.yml").open("rb") as file:
        config = yaml_load(file)
    config["plugins"].remove("tfguide")
    extensions = [{name: options} for name, options in DEFAULT_EXTENSIONS.items()]
    config["markdown_extensions"] = [*config.get("markdown_extensions", ()), *extensions]
    (plain_root / "mkdocs.yml").write_text(json.dumps(config))
    return plain_root
