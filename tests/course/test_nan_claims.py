"""No lesson has a claim that holds because its result is NaN.

A bound rejects NaN, and so do `<`, `>` and `==`. But `not` and `!=` turn that into a pass, and
Python's own `min` and `max` skip a NaN unless it comes first.
"""

import ast
import json

import pytest
from our_course import SNIPPETS
from support import REPOSITORY

PATHS = [*(f"snippets/{name}.py" for name in SNIPPETS), "docs/lessons/capstone.ipynb"]


def read_code(path):
    text = (REPOSITORY / path).read_text("utf-8")
    if path.endswith(".py"):
        return text
    cells = json.loads(text)["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")


def is_call_to(node, *names):
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) in names


def hides_nan(node):
    match node:
        case ast.UnaryOp(op=ast.Not() | ast.Invert(), operand=operand):
            return any(isinstance(part, ast.Compare) for part in ast.walk(operand))
        case ast.Compare(ops=operators):
            return any(isinstance(operator, ast.NotEq) for operator in operators)
    return is_call_to(node, "min", "max")


def find_unsafe_claims(code):
    """Return the statements of claims that can hide NaN, in an argument or in the last top-level
    assignment to a variable that an argument uses."""
    assigned, statements = {}, []
    for statement in ast.parse(code).body:
        for call in (node for node in ast.walk(statement) if is_call_to(node, "claim")):
            names = [node.id for node in ast.walk(call) if isinstance(node, ast.Name)]
            expressions = [call, *(assigned[name] for name in names if name in assigned)]
            if any(hides_nan(node) for tree in expressions for node in ast.walk(tree)):
                statements.append(call.args[0].value)
        if isinstance(statement, ast.Assign):
            for target in statement.targets:
                names = [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]
                assigned |= dict.fromkeys(names, statement.value)
    return statements


@pytest.mark.parametrize("path", PATHS)
def test_no_claim_hides_nan(path):
    assert find_unsafe_claims(read_code(path)) == []


@pytest.mark.parametrize(
    ("code", "is_unsafe"),
    [
        ("claim('It', not loss < 1)", True),
        ("claim('It', not any(losses < 1))", True),
        ("claim('It', loss != 1)", True),
        ("claim('It', min(losses), at_least=1)", True),
        ("claim('It', loss, near=max(losses), within=1)", True),
        ("gap = max(gaps)\nclaim('It', gap, at_most=1)", True),
        ("claim('It', loss < 1)", False),
        ("claim('It', np.min(losses), at_least=1)", False),
    ],
)
def test_each_way_to_hide_nan_is_found(code, is_unsafe):
    assert find_unsafe_claims(code) == (["It"] if is_unsafe else [])
