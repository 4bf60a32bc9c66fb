"""Parse the author's macro definitions, and expand the calls to them."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from tfguide.render.latex.tokens import (
    DEPTH_CHANGES,
    MathsError,
    ParseError,
    TokenReader,
    Tokens,
    join_tokens,
    scan_tokens,
    tokenize,
)

_MAX_SOURCE_LENGTH = 50_000
_MAX_TOKENS = 100_000  # after expansion; `convert` has only 131,072 placeholder characters
# Expansion may process this many tokens, so its time is linear in the length of the source.
_BASE_EXPANSION_BUDGET = 20_000
_EXPANSION_BUDGET_PER_CHARACTER = 20
_MAX_GROUP_DEPTH = 40
_DEFINITION_COMMANDS = {
    r"\newcommand",
    r"\renewcommand",
    r"\providecommand",
    r"\def",
    r"\DeclareMathOperator",
}

# Notebooks lack these, so they are expanded like the author's own.
_PREAMBLE = r"""
\def\bm{\boldsymbol} \def\mathbbm{\mathbb} \def\mathds{\mathbb} \def\ensuremath#1{#1} \def\xspace{}
\def\coloneqq{\mathrel{:=}} \def\eqqcolon{\mathrel{=:}} \def\newline{\\} \def\allowbreak{}
\def\hdots{\ldots}
\DeclareMathOperator*{\argmax}{arg\,max} \DeclareMathOperator*{\argmin}{arg\,min}
"""


class Macro(NamedTuple):
    """A macro's definition. In `body`, each parameter such as #1 is a single token."""

    body: Tokens
    arity: int = 0
    default: Tokens | None = None  # of the first argument, if that is optional

    def expand_call(self, reader: TokenReader) -> Tokens:
        """Consume the arguments from `reader`, and return `body` with them substituted."""
        arguments = []
        if self.default is not None:
            optional = reader.read_optional_argument()
            arguments.append(self.default if optional is None else optional)
        while len(arguments) < self.arity:
            arguments.append(reader.read_argument())
        tokens: Tokens = []
        for token in self.body:
            tokens += arguments[int(token[1]) - 1] if re.match(r"#\d", token) else [token]
            if len(tokens) > _MAX_TOKENS:
                raise ParseError(f"a macro expands to more than {_MAX_TOKENS:,} tokens")
        return tokens


Macros = dict[str, Macro]


class Definitions(NamedTuple):
    """The macros that precede a file's first error, and that error's line number and message."""

    macros: Macros
    error: tuple[int, str] | None


def expand_macros(source: str, macros: Macros) -> Tokens:
    """Return the tokens of `source` with `macros` expanded. Add its own definitions to `macros`."""
    if (length := len(source)) > _MAX_SOURCE_LENGTH:
        raise ParseError(f"it has {length:,} characters, and the limit is {_MAX_SOURCE_LENGTH:,}")
    if invalid := re.search(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]", source):
        raise ParseError(f"it contains the invalid character U+{ord(invalid[0]):04X}")
    reader, tokens = TokenReader(tokenize(source)), []
    budget = _BASE_EXPANSION_BUDGET + _EXPANSION_BUDGET_PER_CHARACTER * length
    for token in reader:
        if token in _DEFINITION_COMMANDS:
            _define_macro(token, reader, macros)
        elif token in macros:
            expansion = macros[token].expand_call(reader)
            budget -= len(expansion) + len(macros[token].body) + 1
            if budget < 0:
                raise ParseError(f"{token} is recursive, or exceeds the limit on macro expansion")
            reader.push_tokens(expansion)
        else:
            tokens.append(token)
    if len(tokens) > _MAX_TOKENS:
        raise ParseError(f"it expands to {len(tokens):,} tokens, and the limit is {_MAX_TOKENS:,}")
    depths = accumulate(DEPTH_CHANGES.get(token, 0) for token in tokens)
    if max(depths, default=0) > _MAX_GROUP_DEPTH:
        raise ParseError(f"its groups are nested more than {_MAX_GROUP_DEPTH} levels deep")
    return tokens


@lru_cache(maxsize=8)
def parse_definitions(source: str) -> Definitions:
    """Parse a file of definitions, on top of the preamble. The result is shared: do not edit it."""
    macros = {} if source == _PREAMBLE else dict(parse_definitions(_PREAMBLE).macros)
    source = source.removeprefix("\ufeff")
    scanned = list(scan_tokens(source))
    reader = TokenReader([token for _, token in scanned])
    for token in reader:
        offset = scanned[-len(reader.stack) - 1][0]
        try:
            if token in _DEFINITION_COMMANDS:
                _define_macro(token, reader, macros)
            elif token != " ":
                raise MathsError(rf"expected a definition such as \newcommand, not {token}")
        except MathsError as error:
            return Definitions(macros, (source.count("\n", 0, offset) + 1, str(error)))
    return Definitions(macros, None)


def _define_macro(command: str, reader: TokenReader, macros: Macros) -> None:
    r"""Consume the definition that follows `command`, such as \def, and add it to `macros`."""
    star = reader.read_star()
    name = join_tokens(reader.read_argument())
    if not re.fullmatch(r"\\([A-Za-z]+|.)", name):
        raise ParseError(
            rf"{command} needs a name such as \loss, not {name or 'an empty argument'}"
        )
    arity, default = 0, None
    if command == r"\def":
        while reader.accept_token("#") and reader.accept_token(str(arity + 1)):
            arity += 1
        if reader.peek_token() != "{":
            raise ParseError(rf"\def{name} may have only #1#2… before its body")
    elif (count := reader.read_optional_argument()) is not None:
        if not re.fullmatch("[0-9]", join_tokens(count)):
            raise ParseError(f"{name} must take from 0 to 9 arguments")
        arity, default = int(join_tokens(count)), reader.read_optional_argument()
    if reader.peek_token() in _DEFINITION_COMMANDS:
        raise ParseError(f"{name} has no body")
    body = _merge_parameter_tokens(reader.read_argument(), name, arity)
    if command == r"\DeclareMathOperator":
        body = [r"\operatorname", *star, "{", *body, "}"]
    if command != r"\providecommand" or name not in macros:
        macros[name] = Macro(body, arity, default)


def _merge_parameter_tokens(body: Tokens, name: str, arity: int) -> Tokens:
    """Make each #1 in the `body` of macro `name` a single token. A # may also start a colour."""
    reader, tokens = TokenReader(body), list[str]()
    for token in reader:
        starts_colour = tokens[-2:] in ([r"\color", "{"], [r"\textcolor", "{"])
        if token == "#" and not (starts_colour and reader.stack[-2:-1] != ["}"]):
            number = reader.read_token()
            if number not in ["#", *"123456789"[:arity]]:
                raise ParseError(f"{name} has no argument #{number}")
            token += number.strip("#")
        tokens.append(token)
    return tokens
