"""Overlay the attachments of records on the docs directory, which may contain other versions of
them: the author's own, or outdated ones that a preview has not replaced yet."""

import os
import tempfile
from base64 import b64decode
from pathlib import Path
from typing import Any

from tfguide.build.status import CourseStatus
from tfguide.util.files import write_atomically


class AttachmentOverlay:
    def __init__(self, status: CourseStatus) -> None:
        self._course = status.course
        self._temporary_directory = tempfile.TemporaryDirectory(prefix="tfguide-")
        self._root = Path(self._temporary_directory.name)
        self.docs_directory = self._root / self._course.docs.directory
        self.paths: set[str] = set()
        """Relative to the docs directory."""
        entries = status.get_entries().values()
        entries_by_path = {
            path: it for it in entries for path in it.record.attachments if path in it.outputs
        }
        for path, entry in entries_by_path.items():
            if status.tree.manifest.get_digest(path) != entry.outputs[path]:
                write_atomically(self._root / path, b64decode(entry.record.attachments[path]))
                self.paths.add(path.removeprefix(f"{self._course.docs.directory}/"))

    def close(self) -> None:
        self._temporary_directory.cleanup()

    def add_to_include_paths(self, config: Any) -> None:
        """Make pymdownx.snippets, if `config` enables it, search the overlay first."""
        if "pymdownx.snippets" in config.markdown_extensions and self.paths:
            options = config.mdx_configs.setdefault("pymdownx.snippets", {})
            base_paths = options.get("base_path", ["."])
            base_paths = list(base_paths) if isinstance(base_paths, list) else [base_paths]
            overlay_paths = [
                os.path.normpath(self._root / os.path.relpath(it, self._course.root))
                for it in base_paths
            ]
            valid_paths = [path for path in overlay_paths if Path(path).is_relative_to(self._root)]
            options["base_path"] = valid_paths + base_paths
