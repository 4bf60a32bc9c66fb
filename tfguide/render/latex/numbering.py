"""Number a page's equations, and resolve the references to them."""

import re

from tfguide.render.latex.tokens import (
    MathsError,
    TokenReader,
    Tokens,
    join_tokens,
    split_tokens,
    strip_spaces,
    tokenize,
)

_REFERENCE_COMMANDS = {r"\eqref", r"\ref"}
_MAX_TAG_TOKENS = 100  # each reference copies the tag
_ROW_NUMBERED_ENVIRONMENTS = {"align", "alignat", "flalign", "gather", "eqnarray"}
_SINGLE_EQUATION_ENVIRONMENTS = {"equation", "multline", "displaymath"}


def format_anchor_id(label: str) -> str:
    """Return the HTML id of the equation with `label`, which needs no escaping in a URL."""
    return "tfg-eq-" + re.sub(r"[^A-Za-z0-9_:-]", lambda match: f".{ord(match[0]):x}.", label)


class EquationNumbering:
    """One page's equation counter, and the tag of each label on it."""

    def __init__(self) -> None:
        self.equation_count = 0
        self.tags_by_label: dict[str, Tokens] = {}

    def assign_numbers(self, tokens: Tokens, display: bool) -> Tokens:
        r"""Return `tokens` with an explicit \tag, and any \label, ending each numbered row."""
        if not display:
            for command in (r"\tag", r"\label"):
                if command in tokens:
                    raise MathsError(f"{command} needs displayed maths, between $$ and $$")
        name, body = _unwrap_environment(tokens)
        base_name = name.removesuffix("*")
        is_numbered = display and name == base_name and base_name not in ("", "displaymath")
        if base_name in _ROW_NUMBERED_ENVIRONMENTS:
            rows = split_tokens(body, r"\\")
            if not strip_spaces(rows[-1]):
                rows.pop()
            body = []
            for index, row in enumerate(rows):
                if index > 0:
                    body.append(r"\\")
                body += self._number_row(row, is_numbered)
        else:
            body = self._number_row(body, is_numbered, gather_lines=base_name != "multline")
        is_table = base_name in {*_ROW_NUMBERED_ENVIRONMENTS, "multline"}
        return _wrap_environment(base_name + "*", body) if is_table else body

    def _number_row(self, row: Tokens, is_numbered: bool, gather_lines: bool = False) -> Tokens:
        r"""Move the \tag and \label of `row` to its end, and register the label.

        With `gather_lines`, a row that has line breaks is wrapped in `gathered`.
        """
        reader, output, labels, tags = TokenReader(row), [], [], []
        for token in reader:
            if token == r"\label":
                labels.append(join_tokens(reader.read_argument()))
            elif token == r"\tag":
                tags.append((reader.read_star(), reader.read_argument()))
            elif token in (r"\notag", r"\nonumber"):
                is_numbered = False
            else:
                output.append(token)
        if len(tags) > 1 or len(labels) > 1:
            command = r"\tag" if len(tags) > 1 else r"\label"
            raise MathsError(f"this equation has more than one {command}: align numbers each row")
        if gather_lines and len(split_tokens(output, r"\\")) > 1:
            output = _wrap_environment("gathered", output)
        if not (tags or labels or is_numbered):
            return output
        if not tags:
            self.equation_count += 1
        star, tag = tags[0] if tags else ([], list(str(self.equation_count)))
        output += [" ", r"\tag", *star, "{", *tag, "}"]
        for label in labels:
            if label in self.tags_by_label:
                raise MathsError(rf"this page already has \label{{{label}}}")
            if len(tag) > _MAX_TAG_TOKENS or _REFERENCE_COMMANDS & set(tag):
                raise MathsError(
                    rf"\label{{{label}}} needs a \tag of at most {_MAX_TAG_TOKENS} tokens, "
                    "without references"
                )
            self.tags_by_label[label] = tag
            output += [r"\label", "{", *tokenize(label), "}"]
        return output

    def resolve_references(self, tokens: Tokens, linked: bool) -> Tokens:
        r"""Replace each reference in `tokens` with its tag.

        If `linked`, it becomes `\ref{label}{tag}`. If not, it becomes `\text{tag}`, and each
        \label is removed.
        """
        reader, output = TokenReader(tokens), []
        for token in reader:
            if token in _REFERENCE_COMMANDS:
                label = reader.read_argument()
                if (tag := self.tags_by_label.get(join_tokens(label))) is None:
                    raise MathsError(rf"this page has no \label{{{join_tokens(label)}}}")
                output += [r"\ref", "{", *label, "}"] if linked else [r"\text"]
                output += ["{", "(", *tag, ")", "}"] if token == r"\eqref" else ["{", *tag, "}"]
            elif token == r"\label" and not linked:
                reader.read_argument()
            else:
                output.append(token)
        return output


def _unwrap_environment(tokens: Tokens) -> tuple[str, Tokens]:
    """Return the name and body of the equation environment that spans `tokens`, or ("", tokens)."""
    reader = TokenReader(tokens)
    if reader.accept_token(r"\begin"):
        name, body = reader.read_environment()
        environments = _ROW_NUMBERED_ENVIRONMENTS | _SINGLE_EQUATION_ENVIRONMENTS
        if name.removesuffix("*") in environments and not reader.peek_token():
            return name, body
    return "", tokens


def _wrap_environment(name: str, body: Tokens) -> Tokens:
    """Return `body` enclosed in the environment `name`."""
    return [r"\begin", "{", *name, "}", *body, r"\end", "{", *name, "}"]
