"""Tokenize LaTeX, and read its groups and arguments. A token is a command or one character."""

import re
from collections.abc import Iterator

Tokens = list[str]

DEPTH_CHANGES = {"{": 1, r"\begin": 1, r"\left": 1, "}": -1, r"\end": -1, r"\right": -1}
_TOKEN_PATTERN = re.compile(r"%[^\n]*\n?[ \t]*|\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_POINTS_PER_UNIT = {"pt": 1, "bp": 1, "px": 0.75, "em": 10, "ex": 4.3, "mu": 10 / 18}
_POINTS_PER_UNIT |= {"mm": 2.85, "cm": 28.5, "in": 72.3}
LENGTH_PATTERN = re.compile(
    rf"([-+]?(?:\d{{1,3}}(?:\.\d*)?|\.\d+)) ?({'|'.join(_POINTS_PER_UNIT)})"
)
_LOOKAHEAD_TOKENS = 39


class MathsError(Exception):
    """A formula cannot be converted. The caller adds the source location to the message."""


class ParseError(MathsError):
    """A formula is malformed or exceeds a limit. The argument is the cause."""

    def __str__(self) -> str:
        return f"this maths cannot be read ({super().__str__()})"


def scan_tokens(source: str) -> Iterator[tuple[int, str]]:
    """Yield each token of `source` with its offset. Skip comments, and collapse whitespace."""
    for match in _TOKEN_PATTERN.finditer(source):
        if not match[0].startswith("%"):
            yield match.start(), re.sub(r"\s+", " ", match[0])


def tokenize(source: str) -> Tokens:
    """Return the tokens of `source`."""
    return [token for _, token in scan_tokens(source)]


def is_control_word(token: str) -> bool:
    r"""Return whether `token` is a command made of letters, such as \alpha."""
    return token.startswith("\\") and token[1:].isascii() and token[1:].isalpha()


def strip_spaces(tokens: Tokens) -> Tokens:
    """Return `tokens` without leading and trailing spaces."""
    indices = [index for index, token in enumerate(tokens) if token != " "]
    return tokens[indices[0] : indices[-1] + 1] if indices else []


def join_tokens(tokens: Tokens) -> str:
    """Return `tokens` as LaTeX source on one line."""
    parts, previous = [], " "
    for token in strip_spaces(tokens):
        if is_control_word(previous) and token.isalpha():
            parts.append(" ")
        if not token == previous == " ":
            parts.append(token)
        previous = token
    return "".join(parts)


def split_tokens(tokens: Tokens, separator: str) -> list[Tokens]:
    r"""Split at each `separator` that is outside every group, \left pair and environment."""
    parts: list[Tokens] = [[]]
    depth = 0
    for token in tokens:
        depth += DEPTH_CHANGES.get(token, 0)
        if token == separator and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def parse_length(length: str) -> float:
    """Return `length` in ems of a 10 pt document, so that it scales with the text."""
    if not (match := LENGTH_PATTERN.fullmatch(length)):
        raise ParseError(f"expected a length such as 2pt, not {length or 'an empty argument'}")
    return round(float(match[1]) * _POINTS_PER_UNIT[match[2]] / 10, 3)


class TokenReader:
    """A token stream with lookahead and pushback. Iteration consumes it, spaces included."""

    def __init__(self, tokens: Tokens) -> None:
        self.stack = tokens[::-1]  # the next token is last

    def __iter__(self) -> Iterator[str]:
        while self.stack:
            yield self.stack.pop()

    def push_tokens(self, tokens: Tokens) -> None:
        """Insert `tokens` at the front of the stream."""
        self.stack += tokens[::-1]

    def peek_token(self) -> str:
        """Return the next token after any spaces, or "" at the end, and consume nothing."""
        return next((token for token in reversed(self.stack) if token != " "), "")

    def peek_text(self) -> str:
        """Return enough of the following source to match a number or a length."""
        return "".join(reversed(self.stack[-_LOOKAHEAD_TOKENS:])).lstrip()

    def read_token(self) -> str:
        """Consume the next token after any spaces."""
        for token in self:
            if token != " ":
                return token
        raise ParseError("an argument is missing")

    def accept_token(self, token: str) -> bool:
        """Consume the next token if it is `token`, and return whether it was."""
        if self.peek_token() != token:
            return False
        self.read_token()
        return True

    def read_star(self) -> Tokens:
        """Consume the star after a command. Return no tokens if it has none."""
        return ["*"] if self.accept_token("*") else []

    def read_until(self, closer: str, opener: str = "") -> Tokens:
        """Consume `closer` and return what precedes it. Groups and `opener` pairs may nest."""
        tokens: Tokens = []
        brace_depth = pair_depth = 0
        for token in self:
            if token == closer and not brace_depth and not pair_depth:
                return tokens
            brace_depth += {"{": 1, "}": -1}.get(token, 0)
            if opener and not brace_depth:
                pair_depth += {opener: 1, closer: -1}.get(token, 0)
            tokens.append(token)
        raise ParseError(f"{closer} is missing")

    def read_argument(self) -> Tokens:
        """Consume one token, or a group, which is returned without its braces."""
        token = self.read_token()
        if token == "}":
            raise ParseError("an argument is missing")
        return self.read_until("}") if token == "{" else [token]

    def read_optional_argument(self) -> Tokens | None:
        """Consume an argument in square brackets. Return None if there is none."""
        return self.read_until("]") if self.accept_token("[") else None

    def read_environment(self) -> tuple[str, Tokens]:
        r"""Consume the rest of an environment after \begin, and return its name and body."""
        name = join_tokens(self.read_argument())
        body = self.read_until(r"\end", r"\begin")
        if (end_name := join_tokens(self.read_argument())) != name:
            raise ParseError(rf"\begin{{{name}}} ends with \end{{{end_name}}}")
        return name, body
