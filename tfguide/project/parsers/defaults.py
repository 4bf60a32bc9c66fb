"""Read the options that apply to every cell of a lesson, from where Quarto and MyST-NB put them."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from tfguide.project.fences import FRONT_MATTER
from tfguide.project.parsers.options import (
    FLAGS,
    Options,
    create_options,
    load_yaml,
    select_options,
)
from tfguide.util.errors import SourceLocation, create_error

PROJECT_FILES = ("_quarto.yml", "_quarto.yaml", "_metadata.yml", "_metadata.yaml")
_FORMATS_WITHOUT_ECHO = ("revealjs", "beamer", "pptx", "dashboard")
_EXCLUSION_ADVICE = "list the lesson in `exclude_docs` in mkdocs.yml"
_RELEVANT_KEYS = [*FLAGS, "execute", "format", "kernelspec", "metadata-files?", "mystnb", "draft"]
_RELEVANT_KEY = re.compile(rf"""(?m)(?:^|[{{,]) *+["']?(?:{"|".join(_RELEVANT_KEYS)})["']? *:""")


def read_project_defaults(root: Path, path: str) -> Options:
    """Return the options in Quarto's project files above the lesson at `path`, nearest last."""
    options: Options = {}
    for directory in reversed(PurePosixPath(path).parents):
        for name in PROJECT_FILES:
            if (file := root / directory / name).is_file():
                location = SourceLocation(str(directory / name), 1)
                settings = load_yaml(file.read_text("utf-8-sig", "replace"), location, "this file")
                _refuse_unrendered(settings, PurePosixPath(path).relative_to(directory), location)
                options |= get_defaults(settings, location)
    return options


def parse_front_matter(text: str, location: SourceLocation) -> dict[str, Any]:
    """Skip a header that has no relevant key, as MkDocs accepts headers that are not YAML."""
    header = FRONT_MATTER.match(text)
    if not (header and _RELEVANT_KEY.search(header[1])):
        return {}
    line = (location.line or 1) + text.count("\n", 0, header.start(1))
    return load_yaml(header[1], location._replace(line=line), "the front matter")


def get_defaults(settings: Mapping[str, Any], location: SourceLocation) -> Options:
    """As in Quarto, an option may be at the top of `settings` or under `execute`, and both again
    under the output format, which takes precedence."""
    if key := next((key for key in ("metadata-file", "metadata-files") if key in settings), None):
        message = f"`{key}` is not read, and could hide code; copy its options here"
        raise create_error(message, location)
    if str(settings.get("draft")).lower() == "true" and not location.path.endswith(".md"):
        raise create_error(f"`draft` has no effect here; {_EXCLUSION_ADVICE}", location)
    formats = settings.get("format")
    formats = formats if isinstance(formats, dict) else {str(formats): {}}
    name = next((name for name in formats if name.endswith("html")), next(iter(formats), ""))
    options = create_options(
        {"echo": "false"} if name.endswith(_FORMATS_WITHOUT_ECHO) else {}, location
    )
    for scope in (settings, _get_mapping(formats, name)):
        options |= select_options(scope, location)
        options |= select_options(
            _get_mapping(_get_mapping(scope, "knitr"), "opts_chunk"), location
        )
        execute = scope.get("execute") or {}
        options |= create_options(
            execute if isinstance(execute, dict) else {"enabled": execute}, location
        )
    return options


def _refuse_unrendered(
    settings: Mapping[str, Any], path: PurePosixPath, location: SourceLocation
) -> None:
    """Refuse the lesson at `path` if the Quarto project with these `settings` omits it."""
    targets = map(str, _get_mapping(settings, "project").get("render", ()))
    patterns = [target[1:] for target in targets if target.startswith("!")]
    patterns += [*map(str, _get_mapping(settings, "website").get("drafts", ())), "_*"]
    if any(it.match(pattern) for it in (path, *path.parents) for pattern in patterns if pattern):
        raise create_error(f"Quarto does not publish {path}; {_EXCLUSION_ADVICE}", location)


def _get_mapping(settings: Mapping[str, Any], key: str) -> dict[str, Any]:
    return value if isinstance(value := settings.get(key), dict) else {}
