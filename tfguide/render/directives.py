"""Parse the directives that a page writes in double braces."""

import ast
import re
from collections.abc import Container
from typing import Any, NamedTuple

from tfguide.project.course import normalize_name
from tfguide.render.context import DirectiveError

# Double braces, or a likely typo for them: a missing brace, or an unclosed pair.
BRACES = r"\{\{(?!\{)(?:[^{}`\n]|\n(?![ \t>]*\n)){0,400}\}\}|\{\{?(?!\{)[^{}`\n$\\]{0,400}\}{0,2}"

LABEL = r"(?:fig|tbl)-[\w-]*\w"
REFERENCE = rf"(?i:\[-?@{LABEL}](?![(\[])|(?<![\w/\\.-])@{LABEL})"

CELL_MARKER = "\ufdd5"
"""A Unicode noncharacter, so that an author's text never parses as a `PartDirective`."""

_KEYWORDS = "cell|output|claims|lab|exercise"
_BLOCK = re.compile(rf"({_KEYWORDS})(?![\w.-])\s*(.*)")
_ACCESSOR = re.compile(r"""\.([^\W\d]\w*+)|\[((?:"[^"]*+"|'[^']*+'|[^][])++)]""")
_VALUE = re.compile(
    rf"(?P<accessors>(?=\.)(?:{_ACCESSOR.pattern})++)\s*+(?:@\s*+(?P<cell>[^:]++))?(?::(?P<format>.*))?"
)


class BlockDirective(NamedTuple):
    kind: str
    """One of `_KEYWORDS`."""
    snippet: str
    cell: str | None
    extra_lessons: tuple[str, ...] = ()
    """The lessons listed after `with`, whose published data a lab also receives."""


class PartDirective(NamedTuple):
    """Marks a part of the page's own lesson: a code cell, or the start of a prose cell."""

    part_index: int

    def __str__(self) -> str:
        return f"{{{{ cell #{CELL_MARKER}{self.part_index} }}}}"


class Subscript(NamedTuple):
    key: Any


class InlineValue(NamedTuple):
    snippet: str
    variable: str
    accessors: list[str | Subscript]
    """The attribute names and subscripts that follow `variable`."""
    cell: str | None
    format: str
    expression: str


Directive = BlockDirective | PartDirective | InlineValue


class DirectiveParser:
    """Caches its results, because each stage of a page's conversion parses the same braces."""

    def __init__(self, names: Container[str], own_name: str, own_variables: Container[str]) -> None:
        """`names` are all lesson aliases. `own_*` describe the lesson in this page, if any."""
        self._names, self._own_name, self._own_variables = names, own_name, own_variables
        self._cache: dict[tuple[str, bool], Directive | None] = {}

    def parse(self, braces: str, in_maths: bool = False) -> Directive | None:
        """Return None if `braces` is ordinary text, and raise if it is a malformed directive."""
        key = braces, in_maths
        if key not in self._cache:
            if not in_maths:
                self._check_qualified(braces)
            self._cache[key] = _parse_directive(braces, self._names, in_maths)
        return self._cache[key]

    def _check_qualified(self, braces: str) -> None:
        body = _strip_braces(braces)
        variable = re.match(r"\w*", body)
        is_own_variable = variable and variable[0] in self._own_variables
        if braces.startswith("{{") and is_own_variable and not is_directive(braces, self._names):
            expected = f"{{{{ {self._own_name}.{body} }}}}"
            raise DirectiveError(f"{braces.strip()} has no lesson name; write {expected}")


def is_directive(braces: str, names: Container[str]) -> bool:
    """Whether `braces` is unambiguously a directive, valid or not. `names` are lesson aliases."""
    body = _strip_braces(braces)
    name, rest = _split_lesson_name(body, names)
    if name in names and re.match(r"\.[^\W\d]", rest):
        return True
    if not braces.startswith("{{"):
        return False
    has_keyword = re.match(rf"({_KEYWORDS}) [\w#]", body)
    qualifiers = re.findall(r"(?<![\w.])(?=([\w-]+)\.[^\W\d])", body)
    return bool(has_keyword) or any(word in names for word in qualifiers)


def _parse_directive(braces: str, names: Container[str], in_maths: bool) -> Directive | None:
    if braces.startswith("{{< "):  # a Quarto shortcode, which is reported as a notice
        return None
    if braces.startswith("{{") and braces.endswith("}}"):
        body = _strip_braces(braces)
        block = None if in_maths else _parse_block(body, names)
        if directive := block or _parse_inline_value(body, names):
            return directive
    if _resembles_directive(braces, names, in_maths):
        raise DirectiveError(
            f"invalid directive {braces.strip()}: expected {{{{ cell NAME.CELL }}}} or a variable, "
            "such as {{ NAME.VARIABLE }} or {{ NAME.VARIABLE[0] @ CELL:.2f }}. Expressions are "
            "not supported; assign the result to a variable in the lesson's code"
        )
    return None


def _parse_block(body: str, names: Container[str]) -> BlockDirective | PartDirective | None:
    block = _BLOCK.fullmatch(body)
    if not (block and block[2]):
        return None
    kind, rest = block.groups()
    if rest.startswith(f"#{CELL_MARKER}"):
        return PartDirective(int(rest[2:]))
    subject, *extra_lessons = re.split(r" with |, ", rest) if kind == "lab" else [rest]
    snippet, cell = _split_lesson_name(subject, names)
    return BlockDirective(kind, snippet, cell[1:] or None, tuple(map(str.strip, extra_lessons)))


def _parse_inline_value(body: str, names: Container[str]) -> InlineValue | None:
    snippet, rest = _split_lesson_name(body, names)
    value = _VALUE.fullmatch(rest)
    # A plain NAME.VARIABLE matches even an unknown lesson, so that a typo is reported.
    is_plain = re.fullmatch(r"[\w-]+", snippet) and re.fullmatch(r"\.\w+(:.*)?", rest)
    if not (value and (snippet in names or is_plain)):
        return None
    matches = _ACCESSOR.finditer(value["accessors"])
    [variable, *accessors] = [match[1] or _parse_subscript(match[2]) for match in matches]
    expression, cell = snippet + value["accessors"], value["cell"] and value["cell"].rstrip()
    return InlineValue(snippet, str(variable), accessors, cell, value["format"] or "", expression)


def _resembles_directive(braces: str, names: Container[str], in_maths: bool) -> bool:
    body, is_double = _strip_braces(braces), braces.startswith("{{")
    if in_maths:  # LaTeX has many braces, and a single letter may be a snippet's name
        return is_double and "." in body and is_directive(braces, names)
    words = re.findall(r"(?<![\w.])(?=([\w-]+))", body)
    has_known_word = _BLOCK.fullmatch(body) or any(word in names for word in words)
    return bool(is_double and has_known_word) or is_directive(braces, names)


def _strip_braces(braces: str) -> str:
    """Return the text inside `braces`. Editors may insert no-break spaces and line breaks."""
    return normalize_name(re.sub(r"\n[\s>]*|\s", " ", braces.strip("{}")).strip())


def _split_lesson_name(text: str, names: Container[str]) -> tuple[str, str]:
    """Split `text` into a lesson name, which may contain dots, and the remainder."""
    ends = [dot.start() for dot in re.finditer(r"\.|$", text)]
    end = next((end for end in reversed(ends) if text[:end] in names), ends[0])
    return text[:end], text[end:]


def _parse_subscript(text: str) -> Subscript:
    def evaluate_literal(node: ast.expr | None) -> Any:
        if isinstance(node, ast.Slice):
            return slice(*map(evaluate_literal, (node.lower, node.upper, node.step)))
        if isinstance(node, ast.Tuple):
            return tuple(map(evaluate_literal, node.elts))
        return node and ast.literal_eval(node)

    try:
        subscript: Any = ast.parse(f"_[{text}]", mode="eval").body
        return Subscript(evaluate_literal(subscript.slice))
    except (SyntaxError, ValueError, TypeError, AttributeError):
        raise DirectiveError(
            f"[{text}] must be a number, a slice, or a key in straight quotes"
        ) from None
