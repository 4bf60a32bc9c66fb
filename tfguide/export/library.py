"""The library that a course documents, if the course's root is also that of a Python package."""

import posixpath
import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import distributions
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from tfguide.model.snippet import Snippet
from tfguide.project.imports import read_imports
from tfguide.util.git import find_revision, get_repository_prefix, has_changes

_NOT_PACKAGES = {"tests", "test", "docs", "snippets", "exercises"}


class Library(NamedTuple):
    name: str
    version: str | None
    import_root: str
    """Either "src/" or empty."""
    packages: list[str]
    """The names of its top-level directories and files in `import_root`."""

    def contains(self, path: str) -> bool:
        top_name = path.removeprefix(self.import_root).partition("/")[0]
        return path.startswith(self.import_root) and top_name in self.packages

    def find_modules(self, root: Path, snippet: Snippet, helpers: list[str]) -> list[str]:
        """Return the library's files that `snippet` and `helpers` import, directly or not."""
        importer = replace(snippet, path=f"./{self.import_root}importer")
        paths = map(posixpath.normpath, read_imports(root, importer, helpers).helpers)
        return list(filter(self.contains, paths))

    def relocate_path(self, path: str, lesson_path: str) -> str:
        """Return the path from which the lesson at `lesson_path` can import the file `path`."""
        return posixpath.join(posixpath.dirname(lesson_path), path.removeprefix(self.import_root))

    def get_requirement(self, root: Path, repo_url: str | None) -> str | None:
        """Return None if no commit in `repo_url` has the code that the lessons ran."""
        if not repo_url or has_changes(str(root), [self.import_root + it for it in self.packages]):
            return None
        revision, prefix = find_revision(str(root), "HEAD"), get_repository_prefix(str(root))
        url = f"git+{repo_url.rstrip('/')}" + (f"@{revision}" if revision else "")
        return f"{self.name} @ {url}" + (f"#subdirectory={quote(prefix[:-1])}" if prefix else "")


def read_pyproject(root: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return tomllib.loads((root / "pyproject.toml").read_text("utf-8-sig"))
    return {}


def find_library(root: Path) -> Library | None:
    pyproject = read_pyproject(root)
    project = pyproject.get("project", pyproject.get("tool", {}).get("poetry", {}))
    name = project.get("name")
    if name in (None, "tfguide") or not (
        "build-system" in pyproject or (root / "setup.py").exists()
    ):
        return None
    version = project.get("version") or next((it.version for it in distributions(name=name)), None)
    if names := {file.relative_to(root).parts[1] for file in root.glob("src/**/*.py")}:
        return Library(name, version, "src/", sorted(names))
    module = re.sub(r"[-.]", "_", name.lower())
    names = {it for it in (module, f"{module}.py") if (root / it).exists()}
    names = names or {file.parent.name for file in root.glob("*/__init__.py")} - _NOT_PACKAGES
    return Library(name, version, "", sorted(names)) if names else None
