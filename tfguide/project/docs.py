"""The docs settings in mkdocs.yml. Every command needs them, and few can afford to load MkDocs."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from tfguide.util.errors import SourceLocation, create_error

_REMOVAL_TAGS = {
    "remove_cell_tags": "remove-cell",
    "remove_input_tags": "remove-input",
    "remove_all_outputs_tags": "remove-output",
}


@dataclass(frozen=True)
class Jupyter:
    """The supported options of mkdocs-jupyter, with its defaults."""

    include: list[str] = field(default_factory=lambda: ["*.py", "*.ipynb", "*.md"])
    ignore: list[str] = field(default_factory=list)
    execute: bool = False
    execute_include: list[str] = field(default_factory=list)
    execute_ignore: list[str] = field(default_factory=list)
    allow_errors: bool = True
    show_input: bool = True
    no_input: bool = False
    remove_tag_config: dict[str, list[str]] = field(default_factory=dict)

    def is_included(self, file: PurePath) -> bool:
        return any(map(file.match, self.include)) and not self.is_ignored(file)

    def is_ignored(self, file: PurePath) -> bool:
        return any(map(file.match, self.ignore))

    def is_executed(self, file: PurePath) -> bool:
        is_selected = not self.execute_include or any(map(file.match, self.execute_include))
        is_selected = is_selected and not any(map(file.match, self.execute_ignore))
        return self.execute and is_selected and self.is_included(file)

    def get_implied_tags(self, tags: set[str], is_code: bool) -> set[str]:
        """Return the tfguide tags that these options imply for a cell with `tags`."""
        config = self.remove_tag_config
        implied = {tag for key, tag in _REMOVAL_TAGS.items() if tags & {*config.get(key, ())}}
        if self.allow_errors:
            implied.add("raises-exception")
        if is_code and (self.no_input or not self.show_input):
            implied.add("remove-input")
        return implied


@dataclass(frozen=True)
class Docs:
    directory: str = "docs"
    """Relative to the course root."""
    exclude: str = ""
    nav: tuple[str, ...] = ()
    jupyter: Jupyter | None = None
    include_options: dict[str, Any] | None = None
    """Those of pymdownx.snippets, if it is enabled."""

    def contains(self, path: str) -> bool:
        return path.startswith(f"{self.directory}/")

    def list_files(self, root: Path, suffixes: tuple[str, ...] = ("",)) -> list[str]:
        """Return the site's source files, relative to `directory`. MkDocs always excludes hidden
        files and `templates/`."""
        top, paths = root / self.directory, []
        for directory, subdirectories, names in os.walk(top, followlinks=True):
            subdirectories[:] = [name for name in subdirectories if not name.startswith(".")]
            relative = Path(directory).relative_to(top).as_posix()
            matches = (name for name in names if name.endswith(suffixes))
            paths += [f"{relative}/{name}".removeprefix("./") for name in matches]
        if not self.exclude:  # avoids importing pathspec
            return sorted(path for path in paths if not re.search(r"^templates/|(^|/)\.", path))
        from pathspec import GitIgnoreSpec

        excluded = GitIgnoreSpec.from_lines([".*", "/templates/", *self.exclude.splitlines()])
        return sorted(path for path in paths if not excluded.match_file(path))


def find_config(root: Path) -> Path | None:
    return next((f for name in ("mkdocs.yml", "mkdocs.yaml") if (f := root / name).is_file()), None)


def read_docs(root: Path, config: Path) -> Docs:
    settings = load_config(config)
    try:
        plugins = index_entries(settings.get("plugins"))
        options = plugins.get("mkdocs-jupyter", {})
        is_listed = "mkdocs-jupyter" in plugins and options.get("enabled", True)
        if is_listed and options.get("notebook_dirs"):
            message = "`notebook_dirs` is not supported; symlink those directories into `docs_dir`"
            raise create_error(message, SourceLocation(config.name))
        directory = os.path.relpath(config.parent / (settings.get("docs_dir") or "docs"), root)
        return Docs(
            Path(directory).as_posix(),
            _check_type("exclude_docs", settings.get("exclude_docs") or "", str),
            tuple(_list_nav_pages(settings.get("nav"))),
            _parse_jupyter_options(options) if is_listed else None,
            index_entries(settings.get("markdown_extensions")).get("pymdownx.snippets"),
        )
    except (TypeError, AttributeError) as error:
        location = SourceLocation(config.name)
        raise create_error(f"a setting is malformed: {error}", location) from None


def index_entries(setting: Any) -> dict[str, Any]:
    """Map each name in a list or mapping of plugins or extensions to its options."""
    entries = setting if isinstance(setting, list) else [setting or {}]
    tables: list[Any] = [{it: {}} if isinstance(it, str) else it or {} for it in entries]
    return {name: options or {} for table in tables for name, options in table.items()}


def _parse_jupyter_options(options: Mapping[str, Any]) -> Jupyter:
    values = {
        name: _check_type(name, options[name], type(default))
        for name, default in vars(Jupyter()).items()
        if options.get(name) is not None
    }
    for name, tags in values.get("remove_tag_config", {}).items():
        _check_type(name, tags, list)
    return Jupyter(**values)


def _check_type(name: str, value: Any, expected_type: type) -> Any:
    if not isinstance(value, expected_type):
        raise TypeError(f"`{name}` must be a {expected_type.__name__}, not {value!r}")
    return value


def _list_nav_pages(nav: Any) -> Iterator[str]:
    if isinstance(nav, str):
        yield nav.removeprefix("./")
    elif isinstance(nav, dict):
        yield from _list_nav_pages(list(nav.values()))
    elif isinstance(nav, list):
        for entry in nav:
            yield from _list_nav_pages(entry)


def load_config(file: Path, children: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Load `file` as MkDocs does, but import nothing that it names. `children` inherit from it."""
    import yaml
    from mergedeep import merge
    from yaml_env_tag import construct_env_tag

    class Loader(yaml.SafeLoader):
        pass

    Loader.add_constructor("!ENV", construct_env_tag)
    Loader.add_multi_constructor("", lambda *_: None)  # any other tag, such as !!python/name
    try:
        settings = yaml.load(file.read_bytes(), Loader)
    except (OSError, yaml.YAMLError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "strerror", error)
        location = SourceLocation(file.name, mark and mark.line + 1)
        raise create_error(f"cannot be read: {cause}", location) from None
    if not isinstance(settings, dict):
        return {}
    if isinstance(parent := settings.get("INHERIT"), str) and file.resolve() not in children:
        return dict(merge(load_config(file.parent / parent, (*children, file.resolve())), settings))
    return settings
