"""Add tfguide to `plugins` in the text of mkdocs.yml, changing no existing character."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from tfguide.project.docs import index_entries, load_config
from tfguide.util.errors import SourceLocation, create_error


def add_plugin(config: Path, text: str) -> str:
    plugins = load_config(config).get("plugins")  # with what `config` inherits
    with suppress(yaml.YAMLError, TypeError, AttributeError, ValueError):
        if "tfguide" in index_entries(plugins):
            return text
        edited = _insert_plugin(text, plugins)
        before, after = (yaml.load(it, yaml.BaseLoader) for it in (text, edited))
        if "tfguide" in index_entries(after.pop("plugins")):
            before.pop("plugins", None)
            if before == after:  # an alias could have shared the edit with another setting
                return edited
    message = "`plugins` is inherited or cannot be edited safely, so no file was changed; "
    message += "add `tfguide` to it where it is defined, and run `tfguide init` again"
    raise create_error(message, SourceLocation(config.name))


def _insert_plugin(text: str, plugins: Any) -> str:
    """tfguide goes first, since some plugins must be last."""
    newline = "\r\n" if "\r\n" in text else "\n"
    text += "" if text.endswith("\n") else newline
    document: Any = yaml.compose(text, yaml.SafeLoader)
    nodes = {key.value: (key, value) for key, value in document.value}
    entries = ["tfguide: {}"] if isinstance(plugins, dict) else ["- tfguide"]
    entries += ["- search"] if plugins is None else []  # MkDocs' default, which a list replaces
    if "plugins" not in nodes:
        if isinstance(plugins, list):
            raise ValueError("a list here would replace the inherited one")
        return text + newline.join(["", "plugins:", *(f"  {it}" for it in entries), ""])
    key, node = nodes["plugins"]
    if node.tag.startswith("!"):
        raise ValueError("the list is computed")
    if getattr(node, "flow_style", False):
        index = text.index("[" if node.id == "sequence" else "{", node.start_mark.index) + 1
        return text[:index] + entries[0].removeprefix("- ") + ", " * bool(node.value) + text[index:]
    index = text.index("\n", key.end_mark.index) + 1
    lines = (it for it in text[index:].split("\n") if it.strip()[:1] not in ("", "#"))
    first_line = next(lines) if node.value and node.id != "scalar" else "  "
    margin = first_line.removesuffix(first_line.lstrip())
    return text[:index] + "".join(margin + it + newline for it in entries) + text[index:]
