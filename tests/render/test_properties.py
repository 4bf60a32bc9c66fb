"""Seeded property tests."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pages import convert_page, plain_html
from support import Project

from tfguide.model.channel import Receiver, Sender
from tfguide.model.claims import evaluate_claim
from tfguide.model.messages import Printed, Published
from tfguide.project.parsers.script import parse_script

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

STATEMENTS = [
    "x = 1",
    "# a comment, with %% in it",
    's = """\n# %% in a string\n"""',
    'f = f"""{1}\n# %% in an f-string\n"""',
    "if x:\n    # %% indented\n    pass",
    "@print\ndef f():\n    '''\n# %% in a docstring\n    '''",
    "y = '\u2028\x0c'  # %% after code",
    "z = [\n    1,\n]",
]


@seeded
@given(st.lists(st.tuples(st.booleans(), st.lists(st.sampled_from(STATEMENTS), max_size=4))))
def test_a_snippet_parses_into_the_cells_that_it_was_made_from(plan):
    cells = [(f"c{i}" if named else None, "\n".join(code)) for i, (named, code) in enumerate(plan)]
    source = "".join(f"# %% {name or ''}\n{code}\n\n" for name, code in cells)
    parsed = parse_script("a", "snippets/a.py", source).cells
    assert [(cell.name, cell.code) for cell in parsed] == cells
    assert all(source.split("\n")[cell.location.line - 1].startswith("# %%") for cell in parsed)


# Each page fragment, and whether its directive is evaluated.
FRAGMENTS = [
    ("prose {{ a.x }} more", True),
    ("{{ cell a }}", True),
    ("!!! note\n    {{ a.x:.2f }}", True),
    ("$y = {{ a.x }}$", True),
    ("a stray ` tick {{ a.x }}", True),
    ("$5 and {{ a.x }} and $6", True),
    ("`{{ a.x }}`", False),
    ("``a `\n{{ a.x }}``", False),
    ("```\n{{ a.x }}\n\n```", False),
    ("````md\n```\n{{ cell a }}\n```\n````", False),
    ("- item\n\n    ~~~\n    {{ a.x }}\n    ~~~", False),
    ("{{ not a directive }}", False),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project.create_minimal(tmp_path_factory.mktemp("properties"))


@seeded
@given(fragments=st.lists(st.sampled_from(FRAGMENTS)))
def test_directives_outside_code_are_reported_on_their_own_lines(project, fragments):
    """No snippet is named `a`, so each evaluated directive is an error."""
    text, lines = "", []
    for fragment, is_evaluated in fragments:
        lines += [f"{text}{fragment}".count("\n") + 1] if is_evaluated else []
        text += f"{fragment}\n\nMore.\n\n"
    assert [error.location.line for error in convert_page(project, text).diagnostics] == lines


DIRECTIVE, WORD = "{{ s.x }}", "Qq"
MARKUP = [" ` ", "\n~~~\n", "\n", "\n\n", "\n> ", "\n- ", "\n# ", " * ", " {{ a }} "]
TEMPLATES = [" {} ", " a {} b ", "\n\n{}\n\n", "\n\n    {}\n\n"]
DIRECTIVE_CONTEXTS = [template.format(DIRECTIVE) for template in TEMPLATES]


@seeded
@given(parts=st.lists(st.sampled_from(MARKUP + DIRECTIVE_CONTEXTS), min_size=6))
def test_a_page_changes_only_where_it_has_a_directive(project, parts):
    """With a word substituted for each directive, plain Markdown determines which are in code."""
    text = "".join(parts)
    expected, *rest = plain_html(text.replace(DIRECTIVE, WORD)).split(WORD)
    for following in rest:
        is_in_code = expected.count("<code>") > expected.count("</code>")
        expected += (DIRECTIVE if is_in_code else "7") + following
    result = convert_page(project, text, values={"x": {"text": "7"}})
    assert (result.diagnostics, result.html) == ([], expected)


quarters = st.integers(-400, 400).map(lambda n: n / 4)


@seeded
@given(st.lists(quarters | st.just(float("nan")), max_size=4), quarters, quarters)
def test_claims_agree_with_exact_arithmetic(values, first, second):
    is_valid = bool(values) and all(value == value for value in values)
    exact = [Fraction(value) for value in values] if is_valid else []
    for bounds, predicate in [
        ({"equals": first}, lambda v: v == first),
        ({"near": first, "within": second}, lambda v: abs(v - Fraction(first)) <= second),
        ({"at_least": first, "at_most": second}, lambda v: first <= v <= second),
    ]:
        assert evaluate_claim("", values, bounds).holds == (is_valid and all(map(predicate, exact)))


@seeded
@given(
    st.lists(st.binary() | st.text().map(lambda text: text * 300), max_size=5), st.integers(1, 5000)
)
def test_printing_and_events_survive_any_split_of_the_pipe(tmp_path_factory, items, size):
    path = tmp_path_factory.getbasetemp() / "pipe"
    with path.open("wb", buffering=0) as pipe:
        sender = Sender(pipe.fileno(), "0123456789abcdef")
        for item in [*items, "end"]:
            pipe.write(item) if isinstance(item, bytes) else sender.send(Published("note", item))
    stream, receiver = path.read_bytes(), Receiver("0123456789abcdef")
    chunks = [stream[start : start + size] for start in range(0, len(stream), size)]
    events = [event for chunk in chunks for event in receiver.feed(chunk)]

    def join_as_bytes(parts):
        return b"".join(p if isinstance(p, bytes) else f"<{p}>".encode() for p in parts)

    payloads = [event.text if isinstance(event, Printed) else event.value for event in events]
    assert join_as_bytes(payloads) == join_as_bytes([*items, "end"])
