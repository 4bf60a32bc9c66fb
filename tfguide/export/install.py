"""Generate the code that installs a download's requirements."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution, requires
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfguide.export.bundle import DownloadBundle
from tfguide.export.library import read_pyproject
from tfguide.render.page import Page
from tfguide.util.git import URL_CREDENTIALS, get_install_url

# The dependencies needed to run a lesson. The others only build or test the site.
RUNTIME_DEPENDENCIES = (
    "filelock",
    "ipython",
    "jupytext",
    "mergedeep",
    "nbformat",
    "numpy",
    "orjson",
    "packaging",
    "pathspec",
    "plotly",
    "psutil",
    "pyyaml",
    "pyyaml-env-tag",
    "traitlets",
    "watchdog",
)

# Install tfguide last: once it is installed, pip reports its site dependencies as missing.
_INSTALL_TEMPLATE = """\
# Install what is missing, as in Colab. A notebook needs only some of tfguide's dependencies.
import importlib.util

if not importlib.util.find_spec("tfguide"):
    %pip install --quiet {}
    %pip install --quiet --no-deps {}"""

_MKDOCS_ENTRY_POINT_GROUPS = {"mkdocs.plugins", "mkdocs.themes"}
_FRAMEWORKS = ("tensorflow", "keras")


def create_install_code(page: Page, bundle: DownloadBundle) -> str:
    if not (page.links.repo_url or bundle.library):
        return ""
    course, dependencies, tfguide = list_requirements(page, bundle)
    if not bundle.library:
        course, dependencies = [], [*dependencies, *course]
    lines = [f"%pip install --quiet {quote_requirements(course)}"] if course else []
    if tfguide:
        arguments = map(quote_requirements, (dependencies, tfguide))
        lines.append(_INSTALL_TEMPLATE.format(*arguments))
    return "\n\n".join(lines)


def list_requirements(page: Page, bundle: DownloadBundle) -> tuple[list[str], list[str], list[str]]:
    """Return the course's requirements, tfguide's dependencies, and tfguide if its URL is known.

    tfguide's dependencies get no lower bound, so that pip keeps the versions that Colab pins. The
    course's own requirements keep their specifiers."""
    declared = list(_read_requirements(page.context.course.root))
    tfguide_requirements = [it for it in declared if canonicalize_name(it.name) == "tfguide"]
    uses_tensorflow = any(name.partition("-")[0] in _FRAMEWORKS for name in bundle.imports)
    extras = {"tensorflow"} if uses_tensorflow else set()
    if any(it.extras & {"lessons", "dev"} for it in tfguide_requirements):
        extras.add("lessons")
    bounds = dict.fromkeys(RUNTIME_DEPENDENCIES, "") | dict(_list_upper_bounds(extras))
    libraries = [name + bound for name, bound in sorted(bounds.items())]
    skipped: set[str] = {canonicalize_name(bundle.library.name)} if bundle.library else set()
    skipped.update(() if uses_tensorflow else _FRAMEWORKS)
    declared = [it for it in declared if canonicalize_name(it.name) not in skipped]
    others = [str(it) for it in declared if _is_public(it) and not _is_site_dependency(it)]
    urls = [it.url for it in tfguide_requirements if it.url and _is_public(it)]
    if bundle.library:
        urls += filter(re.compile(r"\w+\+(?!file:)").match, [get_install_url() or ""])
        others += filter(None, [bundle.library_requirement])
    else:  # if the course declares no URL for tfguide, assume that its own repository contains it
        urls.append(f"git+{(page.links.repo_url or '').rstrip('/')}")
    return others, libraries, [f"tfguide @ {url}" for url in urls[:1]]


def _read_requirements(root: Path) -> Iterator[Requirement]:
    pyproject, lines = read_pyproject(root), []
    project = pyproject.get("project", {})
    with suppress(OSError, ValueError):
        lines = (root / "requirements.txt").read_text("utf-8-sig").splitlines()
    is_tfguide = project.get("name") == "tfguide"
    if not is_tfguide:
        lines += project.get("dependencies", [])
        # A library declares tfguide as a dependency for development.
        tables = project.get("optional-dependencies", {}), pyproject.get("dependency-groups", {})
        optional = (str(line) for table in tables for group in table.values() for line in group)
        lines += filter(re.compile(r"(?i)tfguide(\[.*])?\s*@").match, optional)
    for line in lines:
        # Strip credentials, which must not be published, and comments and per-line pip options.
        line = re.sub(rf"{URL_CREDENTIALS}|(?<!\s)\s++(#|--|\\).*", "", line.strip())
        if self_reference := re.fullmatch(r"(?:(?:-e|--editable)\s+)?\./?\[(.*)]", line):
            if is_tfguide:
                yield from _parse_requirements([f"tfguide[{self_reference[1]}]"])
            else:
                # Expand `.[a,b]` to those extras. The loop also visits the appended lines.
                groups = project.get("optional-dependencies", {})
                for extra in self_reference[1].split(","):
                    lines += groups.pop(extra.strip(), [])
        elif re.fullmatch(r"git\+https://.*/tfguide(\.git)?(@.*)?", line):
            yield from _parse_requirements([f"tfguide @ {line}"])
        else:
            yield from _parse_requirements([line])


def _parse_requirements(lines: Iterable[str]) -> Iterator[Requirement]:
    for line in lines:
        with suppress(InvalidRequirement):  # an option, a comment or a path
            yield Requirement(line)


def _list_upper_bounds(extras: set[str]) -> Iterator[tuple[str, str]]:
    for requirement in _parse_requirements(requires("tfguide") or []):
        if (marker := requirement.marker) and any(marker.evaluate({"extra": it}) for it in extras):
            bounds = (str(it) for it in requirement.specifier if it.operator == "<")
            yield canonicalize_name(requirement.name), ",".join(bounds)


def _is_public(requirement: Requirement) -> bool:
    return "file:" not in (requirement.url or "")


def _is_site_dependency(requirement: Requirement) -> bool:
    """Return whether `requirement` is a site builder, a theme or a plugin, including tfguide."""
    if canonicalize_name(requirement.name) == "zensical":
        return True
    try:
        groups = distribution(requirement.name).entry_points.groups
    except PackageNotFoundError:
        return False
    return not _MKDOCS_ENTRY_POINT_GROUPS.isdisjoint(groups)


def quote_requirements(requirements: Iterable[str]) -> str:
    """Use double quotes, because the Windows shell does not support single quotes."""
    arguments = (it.replace('"', "'") for it in dict.fromkeys(requirements))
    return " ".join(it if re.fullmatch(r"[\w.-]+", it) else f'"{it}"' for it in arguments)
