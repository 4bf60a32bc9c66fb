"""Make Python import the course's own packages from the sandbox."""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from types import ModuleType

from tfguide.model.messages import Job
from tfguide.tracing.paths import PathClassifier


def redirect_imports(job: Job) -> None:
    """Cover `PYTHONPATH` and both kinds of editable install: a path entry and an import hook."""
    classifier = PathClassifier(job.course_root)

    def redirect_path(file: str) -> str:
        path = classifier.get_relative_path(os.path.realpath(file)) if os.path.isabs(file) else None
        if path is None or classifier.is_library(file):
            return file
        return os.path.normpath(os.path.join(job.root, path))

    class EditableFinder:
        """It follows the standard finders, and precedes those that installers append."""

        def find_spec(
            self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
        ) -> ModuleSpec | None:
            later_finders = sys.meta_path[sys.meta_path.index(self) + 1 :]
            specs = (finder.find_spec(name, path, target) for finder in later_finders)
            spec = next(filter(None, specs), None)
            if spec and spec.origin and (file := redirect_path(spec.origin)) != spec.origin:
                return spec_from_file_location(name, file)
            return spec

    sys.path[:] = map(redirect_path, sys.path)
    sys.meta_path.insert(sys.meta_path.index(PathFinder) + 1, EditableFinder())
    if search_path := os.environ.get("PYTHONPATH"):
        os.environ["PYTHONPATH"] = os.pathsep.join(
            map(redirect_path, search_path.split(os.pathsep))
        )
