"""Dependencies point one way."""

import ast
import tomllib
from collections import defaultdict
from functools import cache
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import REPOSITORY

from tfguide.export.install import RUNTIME_DEPENDENCIES
from tfguide.model.snippet import find_imports_and_calls

UNUSED_BY_NOTEBOOKS = ("render/", "export/", "integrations/", "cli/progress.py")
UNUSED_BY_NOTEBOOKS += ("project/parsers/includes.py",)


@cache
def find_importers():
    """Return the files of tfguide that import each top-level module."""
    importers = defaultdict(set)
    for file in (REPOSITORY / "tfguide").rglob("*.py"):
        for node in find_imports_and_calls(ast.parse(file.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) else []
            for name in names:
                importers[name.partition(".")[0]].add(
                    file.relative_to(REPOSITORY / "tfguide").as_posix()
                )
    return importers


@pytest.mark.parametrize(
    ("library", "allowed_prefix"),
    [
        ("mkdocs", "integrations/mkdocs/"),
        ("markdown", ("render/", "integrations/", "project/parsers/includes.py")),
        ("rich", ("cli/progress.py", "render/ansi.py")),
        ("pytest", "integrations/pytest/"),
    ],
)
def test_a_library_is_imported_only_where_it_belongs(library, allowed_prefix):
    files = find_importers()[library]
    assert files and all(file.startswith(allowed_prefix) for file in files)


def test_a_notebook_installs_every_library_that_the_engine_imports():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    declared = {Requirement(line).name for line in project["dependencies"]}
    expected = set()
    for module, distributions in packages_distributions().items():
        if names := declared.intersection(map(canonicalize_name, distributions)):
            files = find_importers()[module]
            if any(not file.startswith(UNUSED_BY_NOTEBOOKS) for file in files):
                expected |= names
    assert expected == set(RUNTIME_DEPENDENCIES)
