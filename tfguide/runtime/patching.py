"""Patch a library for a snippet, without importing it."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType


def patch_on_import(name: str, patch: Callable[[ModuleType], None]) -> None:
    """Call `patch` on the module `name` now or on import, so only snippets that use it load it."""

    class Finder:
        def find_spec(
            self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
        ) -> ModuleSpec | None:
            if fullname != name:
                return None
            from importlib.util import find_spec

            sys.meta_path.remove(self)
            spec = find_spec(name)
            if spec and spec.loader:
                execute = spec.loader.exec_module

                def execute_and_patch(module: ModuleType) -> None:
                    execute(module)
                    patch(module)

                spec.loader.exec_module = execute_and_patch  # type: ignore[method-assign]
            return spec

    if name in sys.modules:
        patch(sys.modules[name])
    else:
        sys.meta_path.insert(0, Finder())
