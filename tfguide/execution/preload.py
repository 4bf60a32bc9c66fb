"""Decide which libraries can be imported before a snippet without changing its behaviour.

A fork server replays the snippet's leading statements for as long as they only import known
libraries and set variables to literals. It is then in the state that the script itself would reach.
"""

import ast
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tfguide.model.snippet import Snippet
from tfguide.project.imports import read_imports, resolve_import
from tfguide.runtime.frameworks import PRELOADABLE, select_framework
from tfguide.util.modules import get_top_package

# Importing any other library might set a variable that a framework reads as it loads.
KNOWN_PACKAGES = {*PRELOADABLE, "tfguide", "IPython", *sys.stdlib_module_names}


class PreloadPlan(NamedTuple):
    settings: tuple[tuple[str, str], ...]
    """The environment variables that the snippet sets before its imports."""
    modules: tuple[str, ...]
    framework: str | None
    """The framework that will compute, if the leading statements determine it."""


def plan_preload(root: Path, snippet: Snippet, keras_backend: str) -> PreloadPlan:
    settings: dict[str, str] = {}
    modules: set[str] = set()
    for step in _list_steps(root, snippet):
        match step:
            case str() if get_top_package(step) in KNOWN_PACKAGES:
                if get_top_package(step) in PRELOADABLE:
                    parts = step.split(".")
                    modules.update(".".join(parts[:end]) for end in range(1, len(parts) + 1))
            case ast.Expr(ast.Constant()) | ast.Assign([ast.Name()], ast.Constant()):
                pass
            case ast.Assign(
                [ast.Subscript(ast.Attribute(attr="environ"), ast.Constant(str(key)))],
                ast.Constant(str(value)),
            ) if not modules:
                settings[key] = value
            case ast.Expr(
                ast.Call(
                    ast.Attribute(ast.Attribute(attr="environ"), "setdefault"),
                    [ast.Constant(str(key)), ast.Constant(str(value))],
                )
            ) if not modules:
                settings.setdefault(key, os.environ.get(key, value))
            case _:
                break
    framework = select_framework(modules, settings.get("KERAS_BACKEND", keras_backend))
    if framework in PRELOADABLE:
        modules.add(framework)  # Keras imports it; loaded first, more jobs share a server
    if snippet.claims:
        modules.add("numpy")
    ordered = sorted(modules, key=lambda name: (PRELOADABLE.index(get_top_package(name)), name))
    if not snippet.is_script:
        ordered.append("tfguide.runtime.notebook")
    return PreloadPlan(tuple(sorted(settings.items())), tuple(ordered), framework)


def _list_steps(root: Path, snippet: Snippet) -> Iterator[ast.stmt | str]:
    """Yield top-level statements in execution order, helpers' too; for imports, module names."""
    unvisited = read_imports(root, snippet).helpers

    def visit_body(path: str, body: list[ast.stmt]) -> Iterator[ast.stmt | str]:
        for statement in body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                helpers, others = resolve_import(root, snippet, path, statement)
                yield from others
                for helper in helpers:
                    if tree := unvisited.pop(helper, None):
                        yield from visit_body(helper, tree.body)
            else:
                yield statement

    return visit_body(snippet.path, [node for _, tree in snippet.trees for node in tree.body])
