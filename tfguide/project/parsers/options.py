"""Convert a cell's options, in any supported syntax, to a name and tags."""

import re
import tokenize
from collections.abc import Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from io import StringIO
from itertools import takewhile
from typing import Any, NamedTuple

from tfguide.model.snippet import Caption, Cell
from tfguide.util.errors import Diagnostic, SourceLocation, create_error, describe_unknown

# Quarto's boolean options, each with the value that implies a tag, and that tag.
FLAGS = {
    "echo": ("false", "remove-input"),
    "output": ("false", "remove-output"),
    "include": ("false", "remove-cell"),
    "warning": ("false", "remove-stderr"),
    "eval": ("false", "skip-execution"),
    "error": ("true", "raises-exception"),
    "code-fold": ("true", "hide-input"),
}
# The same effects in MyST-NB, knitr, nbdev, JupyterLab and Colab.
_ALIASES = {
    ("remove-code-source", "true"): "remove-input",
    ("remove-code-outputs", "true"): "remove-output",
    ("output-stderr", "remove"): "remove-stderr",
    ("output-stderr", "remove-warn"): "remove-stderr",
    ("output-stderr", "error"): "fail-stderr",
    ("output-stderr", "severe"): "fail-stderr",
    ("output", "asis"): "output-asis",
    ("results", "asis"): "output-asis",
    ("fig-format", "svg"): "svg-figures",
    ("execution-mode", "off"): "skip-execution",
    ("enabled", "false"): "skip-execution",
    ("results", "hide"): "remove-output",
    ("results", "false"): "remove-output",
    ("hidecode", "true"): "remove-input",
    ("fig.show", "hide"): "remove-output",
    ("hide", "true"): "remove-cell",
    ("exporti", "true"): "remove-input",
    ("hide-input", "true"): "remove-input",
    ("hide-output", "true"): "remove-output",
    ("source-hidden", "true"): "hide-input",
    ("outputs-hidden", "true"): "hide-output",
    ("cellview", "form"): "hide-input",
}
_TAG_ALIASES = {"remove-code": "remove-input", "hide-code": "hide-input"}
_HIDING_TAGS = [
    *(f"{verb}-{part}" for verb in ("remove", "hide") for part in ("cell", "input", "output")),
    "remove-stderr",
    "remove-stdout",
]
_TAGS_OF_OTHER_TOOLS = {"hide", "hidden", "remove", "solution"}
_STDERR_TAGS = {"show": [], "hide": ["remove-stderr"], "fail": ["fail-stderr"]}
_OTHER_VALUES = {("echo", "fenced"), ("code-fold", "show")}
_CAPTION_OPTIONS = ("fig-cap", "fig-alt", "tbl-cap")
_STDERR_OPTIONS = {"stderr", "warning", "output-stderr"}

HIDING_OPTION = re.compile(
    r"(?m)^[ \t>]*+(?:(?:#|//|--|%%) ?\| *+|:)(?:echo|include|output) *+[:=] *+\W?[fF]"
    r"|(?:\btags\W[^\n]{0,200}?|^[ \t>#|]*+- +)remove[-_](?:cell|code|input|output)"
    r"|[ ,(](?:echo|include) ?= ?F(?:ALSE)?\b|^[ \t]*+:hidden:"
)
"""Finds an option that removes something, in a block that is not parsed as a cell."""

# Formatters put a space after `#`, but a comment may also start with |x|, or draw a table.
_OPTION_PREFIX = re.compile(
    r"[ \t]*+#(?:\|| ++\|(?= ++- | {2}| *+[\w.-]++ *+(?:[:=]|$))(?!.*\w *+\| *+$|\w++\|))"
)
_KEY = re.compile(r"([A-Za-z][\w.-]*+) *+([:=]?) *+(.*)")


class Option(NamedTuple):
    value: Any
    location: SourceLocation


type Options = dict[str, Option]


def create_options(values: Mapping[str, Any], location: SourceLocation) -> Options:
    return {str(key).lower().replace("_", "-"): Option(it, location) for key, it in values.items()}


def get_stderr_default(mode: str) -> Options:
    """Return the course's `stderr` setting as a cell option."""
    return {"stderr": Option(mode, SourceLocation("pyproject.toml"))}


def select_options(metadata: Mapping[str, Any], location: SourceLocation) -> Options:
    """Return the supported options in a cell's or a document's `metadata`, which other tools share.
    They may use the same keys for other values, as R Markdown does `output`."""
    nested = [it for key in ("mystnb", "jupyter") if isinstance(it := metadata.get(key), dict)]
    options = create_options({k: it for m in (metadata, *nested) for k, it in m.items()}, location)
    return {
        key: option
        for key, option in options.items()
        if (key, value := str(option.value).lower()) in _ALIASES
        or (key in FLAGS and (value in ("true", "false", "no", "off") or key in ("echo", "eval")))
        or (key == "tag" and "remove" in value)  # a typo, which `apply_options` refuses
    }


def hides_code(options: Options) -> bool:
    tags = {tag for key, it in options.items() for tag in _get_implied_tags(key, it) or ()}
    return not tags.isdisjoint(("remove-input", "remove-cell"))


def apply_options(cell: Cell, defaults: Options) -> Cell:
    """Strip the `#|` lines from the code of `cell`, and apply them over `defaults`."""
    lines = cell.code.split("\n")
    header = list(takewhile(lambda line: line.lstrip()[:1] in ("", "#", "%"), lines))
    own_options = _parse_option_lines(cell, header)
    _refuse_misplaced_options(cell, len(header))

    options, tags, notices = defaults | own_options, set(cell.tags), []
    if not _STDERR_OPTIONS.isdisjoint(own_options):  # any spelling overrides any other
        options = {k: it for k, it in options.items() if k not in _STDERR_OPTIONS} | own_options
    for key, option in options.items():
        if (implied_tags := _get_implied_tags(key, option)) is not None:
            tags.update(implied_tags)
        elif key in own_options:
            name = f"{key}: {option.value}" if key in FLAGS else key
            notices.append(Diagnostic(option.location, f"the option `{name}` has no effect"))

    for tag in sorted(tags & _TAGS_OF_OTHER_TOOLS) if "remove-cell" not in tags else ():
        notices.append(Diagnostic(cell.location, f"the tag `{tag}` hides nothing"))

    prefix = list(takewhile(lambda line: not line.strip() or _OPTION_PREFIX.match(line), lines))
    prefix_length = len(prefix) if "".join(prefix).strip() else 0
    return cell._replace(
        name=str(options["label"].value) if "label" in options else cell.name,
        alias=cell.name if "label" in options else None,
        code="\n".join(lines[prefix_length:]),
        tags=normalize_tags(tags, cell.location),
        offset=cell.offset + prefix_length,
        notices=tuple(notices),
        caption=_create_caption(options),
    )


def _create_caption(options: Options) -> Caption | None:
    texts = {}
    for key in _CAPTION_OPTIONS:
        value, location = options.get(key, ([], None))
        texts[key] = value if isinstance(value, list) else [value]
        if not all(isinstance(text, str) for text in texts[key]):
            raise create_error(f"`{key}` must be text, or a list of texts; quote it", location)
    label = options["label"].value if "label" in options else ""
    is_numbered = str(label).startswith(("fig-", "tbl-"))
    if not (is_numbered or any(texts.values())):
        return None
    kind = label[:3] if is_numbered else "tbl" if texts["tbl-cap"] else "fig"
    if texts[other_key := "fig-cap" if kind == "tbl" else "tbl-cap"]:
        message = f"`{other_key}` is given, but this cell is a `{kind}`; use `{kind}-cap`"
        raise create_error(message, options[other_key].location)
    return Caption(kind, label if is_numbered else None, texts[f"{kind}-cap"], texts["fig-alt"])


def normalize_tags(tags: Iterable[str], location: SourceLocation) -> frozenset[str]:
    """Refuse a misspelt hiding tag: ignoring it would publish what the author meant to hide."""
    normalized = {re.sub("[_ ]", "-", tag.lower()) for tag in tags}
    normalized = {_TAG_ALIASES.get(tag, tag) for tag in normalized}
    for tag in sorted(normalized - {*_HIDING_TAGS, "raises-exception"}):
        nearest = get_close_matches(tag, _HIDING_TAGS, n=1, cutoff=0.85)
        if nearest and nearest[0] not in normalized:
            raise create_error(describe_unknown("tag", tag, nearest), location)
    return frozenset(normalized)


def load_yaml(text: str, location: SourceLocation, label: str) -> dict[str, Any]:
    """Load the mapping in `text`, which starts at `location`. Every scalar stays a string."""
    import yaml

    try:
        mapping = yaml.load(text, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        location = location._replace(line=(location.line or 1) + (mark.line if mark else 0))
        cause = getattr(error, "problem", error)
        raise create_error(f"invalid YAML in {label}: {cause}", location) from None
    if not isinstance(mapping, dict):
        raise create_error(f"invalid YAML in {label}: expected `name: value`", location)
    return mapping


def _parse_option_lines(cell: Cell, header: list[str]) -> Options:
    """Parse the `#|` lines in `header` as YAML, after rewriting knitr's and nbdev's spellings."""
    texts = {
        number: line[prefix.end() :]
        for number, line in enumerate(header, 1)
        if (prefix := _OPTION_PREFIX.match(line))
    }
    if not texts:
        return {}
    first_text = next(filter(str.strip, texts.values()), "")
    indent_width = max(len(first_text) - len(first_text.lstrip()), 1)
    yaml_lines, line_numbers = [""] * len(header), {}
    for number, text in texts.items():
        text = re.sub(f"^ {{0,{indent_width}}}", "", text)
        if match := _KEY.fullmatch(text):
            key, separator, value = match.groups()
            if separator == "=" and re.search(r", *[\w.-]+ *=", value):
                message = "give each option its own line, as `#| name: value`"
                raise create_error(message, cell.locate_line(number))
            text = f"{key}: {value if separator or value else 'true'}"
            line_numbers[key] = number
        yaml_lines[number - 1] = text
    options: Options = {}
    for key, value in load_yaml("\n".join(yaml_lines), cell.locate_line(1), "`#|` lines").items():
        options |= create_options({key: value}, cell.locate_line(line_numbers.get(key, 1)))
    return options


def _refuse_misplaced_options(cell: Cell, header_length: int) -> None:
    """Below the first statement, an option would be published as a comment."""
    if not re.search(r"# *+\|", "\n".join(cell.code.split("\n")[header_length:])):
        return
    names = {*FLAGS, "tags", "hide", "hide_line"}
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(StringIO(cell.code).readline):
            is_misplaced = token.type == tokenize.COMMENT and token.start[0] > header_length
            prefix = is_misplaced and _OPTION_PREFIX.match(token.string)
            if prefix and re.split("[ :=]", token.string[prefix.end() :].lstrip())[0] in names:
                message = "an option must be above the first statement of its cell"
                raise create_error(message, cell.locate_line(token.start[0]))


def _get_implied_tags(key: str, option: Option) -> list[str] | None:
    """Return None if the option is not supported."""
    value = str(option.value).lower()
    if key == "label" or key in _CAPTION_OPTIONS or (key, value) == ("fig-format", "png"):
        return []
    if key == "stderr":
        if value not in _STDERR_TAGS:
            raise create_error(describe_unknown("mode", value, _STDERR_TAGS), option.location)
        return _STDERR_TAGS[value]
    if key == "tags":
        return re.findall(r"[\w-]+", value)
    if tag := _ALIASES.get((key, value)):
        return [tag]
    if (key, value) in _OTHER_VALUES:
        return [] if key == "code-fold" else None
    if key in FLAGS:
        if value not in ("true", "false"):
            message = f"`{key}` must be true or false, not '{option.value}'"
            raise create_error(message, option.location)
        tagging_value, tag = FLAGS[key]
        return [tag] if value == tagging_value else []
    # Ignoring a typo would publish what the author meant to hide. Quarto's other names are longer.
    nearest = get_close_matches(key, [*FLAGS, "tags"], n=1, cutoff=0.75)
    if nearest and abs(len(key) - len(nearest[0])) < 2:
        raise create_error(describe_unknown("option", key, nearest), option.location)
    return None
