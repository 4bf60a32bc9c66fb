"""The versions of the libraries that a snippet imports, and of those that they require."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import orjson
from packaging.utils import canonicalize_name

_INFO_NAME = re.compile(r"(.+?)-(.+?)(?:-py\d.*)?\.(?:dist|egg)-info")
_MARKERS = ("os_name", "sys_platform", "platform_system", "platform_machine")
_PLATFORMS = [
    dict(zip(_MARKERS, values, strict=True))
    for values in (
        ("posix", "linux", "Linux", "x86_64"),
        ("posix", "darwin", "Darwin", "arm64"),
        ("nt", "win32", "Windows", "AMD64"),
    )
]


class Libraries:
    """A snapshot of the installed distributions."""

    def __init__(self) -> None:
        # Directory names give all versions at once; importlib.metadata would parse a file for each.
        self.versions = {"python": "{}.{}".format(*sys.version_info)}
        for directory in sys.path:
            with suppress(OSError):
                for info in filter(None, map(_INFO_NAME.fullmatch, os.listdir(directory or "."))):
                    self.versions.setdefault(canonicalize_name(info[1]), info[2])
        self.keras_backend = _get_keras_backend()
        self._requirements: dict[str, list[str]] = {}

    def has_same_versions(self, other: "Libraries") -> bool:
        return (self.versions, self.keras_backend) == (other.versions, other.keras_backend)

    def find_distributions(self, modules: Iterable[str]) -> list[str]:
        """Return the distributions of `modules`. A missing one keeps its module's name."""
        names = set()
        for module in modules:
            is_installed = canonicalize_name(module) in self.versions
            names.update([module] if is_installed else self._providers.get(module, [module]))
        return sorted(set(map(canonicalize_name, names)))

    def get_required_versions(self, names: Iterable[str]) -> dict[str, str | None]:
        closure = ["python", *names]
        for name in closure:
            closure += [other for other in self._get_requirements(name) if other not in closure]
        return {name: self.versions.get(name) for name in sorted(closure)}

    @cached_property
    def _providers(self) -> dict[str, list[str]]:
        from importlib.metadata import packages_distributions

        return dict(packages_distributions())

    def _get_requirements(self, name: str) -> list[str]:
        if name == "tfguide":
            return ["numpy"]  # its other requirements build the site and affect no result
        if name not in self._requirements:
            self._requirements[name] = sorted(self.versions.keys() & _list_requirements(name))
        return self._requirements[name]


def _list_requirements(distribution: str) -> Iterator[str]:
    """Omit extras and platform-specific requirements, so that a record is portable."""
    from importlib.metadata import PackageNotFoundError, requires

    from packaging.requirements import InvalidRequirement, Requirement

    try:
        lines = requires(distribution) or []
    except PackageNotFoundError:
        return
    for line in lines:
        with suppress(InvalidRequirement):  # pip no longer installs such a library
            requirement = Requirement(line)
            if requirement.marker is None or all(map(requirement.marker.evaluate, _PLATFORMS)):
                yield canonicalize_name(requirement.name)


def _get_keras_backend() -> str:
    if backend := os.environ.get("KERAS_BACKEND"):
        return backend
    home = Path(os.environ.get("KERAS_HOME", "~/.keras")).expanduser()
    with suppress(OSError, ValueError, LookupError):
        return str(orjson.loads((home / "keras.json").read_bytes())["backend"])
    return "tensorflow"
