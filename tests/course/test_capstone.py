"""The capstone's checks use the very pictures that its page shows."""

import ast
import json

from support import REPOSITORY


def list_functions(source):
    body = ast.parse(source).body
    return {node.name: ast.dump(node) for node in body if isinstance(node, ast.FunctionDef)}


def test_the_page_and_the_checks_make_pictures_alike():
    cells = json.loads((REPOSITORY / "docs/lessons/capstone.ipynb").read_text("utf-8"))["cells"]
    page = list_functions(
        "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code")
    )
    checks = list_functions((REPOSITORY / "exercises/checks/_numbers.py").read_text("utf-8"))
    for name in "write_number", "make_pictures":
        assert page[name] == checks[name]
