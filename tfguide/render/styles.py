"""Scope an output's CSS to that output, and keep its colours legible in a dark theme."""

from collections.abc import Iterable, Iterator
from typing import Any

# Any other at-rule acts on the whole page, or fetches a file.
_GROUPING_RULES = ("media", "supports", "container", "layer")


def scope_stylesheet(css: str) -> str:
    """Return the valid rules of `css`, within `@scope`. No rule can close that block."""
    import tinycss2

    try:
        rules = "".join(_serialize_rules(tinycss2.parse_stylesheet(css, True, True)))
    except RecursionError:
        rules = ""
    return f"@scope {{{rules}}}".replace("</", r"<\/")


def add_contrast(css: Any) -> str:
    """Add a contrasting colour to `css`, a list of declarations as text or tokens. Outputs assume
    Jupyter's light theme, so a text or background colour alone may be illegible."""
    import tinycss2

    nodes = tinycss2.parse_blocks_contents(css, True, True)
    nodes = [node for node in nodes if _is_well_formed(node)]
    values = {
        node.lower_name: tinycss2.serialize(node.value).strip()
        for node in nodes
        if node.type == "declaration"
    }
    colour = values.get("color")
    background = values.get("background-color") or values.get("background", "none")
    has_background = "none" not in background and "transparent" not in background
    declarations = [node.serialize() for node in nodes]
    if has_background and not colour:
        declarations.append("color:#000")
    elif colour and not has_background:
        declarations.append(f"color:light-dark({colour},color-mix(in oklab,{colour} 45%,#fff))")
    return ";".join(declarations)


def _serialize_rules(rules: Iterable[Any]) -> Iterator[str]:
    import tinycss2

    for rule in rules:
        if rule.type == "error" or not all(map(_is_well_formed, rule.prelude)):
            continue
        prelude = tinycss2.serialize(rule.prelude)
        if rule.type == "qualified-rule":
            yield f"{prelude}{{{add_contrast(rule.content)}}}"
        elif rule.lower_at_keyword in (*_GROUPING_RULES, "keyframes") and rule.content:
            inner_rules = _serialize_rules(tinycss2.parse_rule_list(rule.content, True, True))
            yield f"@{rule.lower_at_keyword}{prelude}{{{''.join(inner_rules)}}}"


def _is_well_formed(node: Any) -> bool:
    """An unmatched bracket or an unclosed string is an error node, at any depth."""
    fields = (getattr(node, name, None) for name in ("prelude", "content", "arguments", "value"))
    children = (child for field in fields if isinstance(field, list) for child in field)
    return node.type != "error" and all(map(_is_well_formed, children))
