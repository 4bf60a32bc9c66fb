"""Speed up the listing and compilation of templates, which take half of a small build's time."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader
from jinja2.bccache import Bucket


class _VisibleTemplateLoader(FileSystemLoader):
    def list_templates(self) -> list[str]:
        """MkDocs discards hidden paths, but only after listing Material's 14,000 `.icons`."""
        templates: set[str] = set()
        for root in self.searchpath:
            for directory, subdirectories, names in os.walk(root):
                subdirectories[:] = [name for name in subdirectories if not name.startswith(".")]
                relative_directory = Path(directory).relative_to(root)
                templates.update((relative_directory / name).as_posix() for name in names)
        return sorted(templates)


class _BytecodeCache(FileSystemBytecodeCache):
    """Jinja validates each entry against its source. A cache error must never fail a build."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


def wrap_environment_factory(
    factory: Callable[[], Environment], directories: list[str], cache_directory: Path
) -> Callable[[], Environment]:
    def create_environment() -> Environment:
        environment = factory()
        environment.loader = _VisibleTemplateLoader(directories)
        environment.bytecode_cache = _BytecodeCache(str(cache_directory / "templates"))
        return environment

    return create_environment
