"""What a snippet's import statements load: the course's helpers, and other modules."""

import ast
import posixpath
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path

from tfguide.model.snippet import Snippet, find_imports_and_calls, parse_python
from tfguide.util.modules import get_top_package


@dataclass
class Imports:
    helpers: dict[str, ast.Module] = field(default_factory=dict)
    """The course's own modules that it imports, directly or not, by path."""
    modules: list[str] = field(default_factory=list)
    """Every other module that any of them imports."""

    @property
    def packages(self) -> set[str]:
        return set(map(get_top_package, self.modules))

    @property
    def libraries(self) -> set[str]:
        return self.packages - sys.stdlib_module_names


def read_imports(root: Path, snippet: Snippet, extra_files: Iterable[str] = ()) -> Imports:
    """Follow the imports of `snippet` transitively. `extra_files` are other files that it loads."""
    imports = Imports()
    queue = [(snippet.path, [node for _, node in snippet.nodes])]

    def add_helper(path: str) -> None:
        if path not in imports.helpers and path != snippet.path:
            imports.helpers[path], nodes = _read_helper(root / path)
            queue.append((path, nodes))

    for path in (*snippet.extra_files, *extra_files):
        add_helper(path)
    for path, nodes in queue:
        for node in nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                helpers, others = resolve_import(root, snippet, path, node)
                imports.modules += others
                if snippet.path in helpers:
                    imports.modules.append(snippet.name)
                for helper in helpers:
                    add_helper(helper)
    return imports


def resolve_import(
    root: Path, snippet: Snippet, importer: str, node: ast.Import | ast.ImportFrom
) -> tuple[list[str], list[str]]:
    """Split what an import in the file `importer` loads into course files and other modules."""
    base = posixpath.dirname(snippet.path)
    if isinstance(node, ast.Import):
        modules, members = [alias.name for alias in node.names], []
    else:
        base = "/".join(importer.split("/")[: -node.level]) or "." if node.level else base
        modules, members = [node.module or ""], [alias.name for alias in node.names]
    files, others = [], []
    for module in modules:
        names = [module, *(f"{module}.{member}".lstrip(".") for member in members)]
        matches = [file for name in names for file in _find_module_files(root, base, name)]
        files += matches
        if not matches and not getattr(node, "level", 0):
            others += names
    return files, others


def _find_module_files(root: Path, base: str, module: str) -> Iterator[str]:
    for part in filter(None, module.split(".")):
        base = f"{base}/{part}"
        yield from (
            path for path in (f"{base}.py", f"{base}/__init__.py") if (root / path).is_file()
        )
        if not (root / base).is_dir():
            return


def _read_helper(file: Path) -> tuple[ast.Module, list[ast.AST]]:
    try:
        return _parse_helper(file.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return ast.Module([], []), []  # the run reports it, with its line


@lru_cache(256)
def _parse_helper(source: bytes) -> tuple[ast.Module, list[ast.AST]]:
    tree = parse_python(decode_source(source))
    return tree, find_imports_and_calls(tree)
