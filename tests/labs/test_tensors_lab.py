import itertools
import math

from playwright.sync_api import expect

SHAPES = [[], [2], [3], [1, 2], [1, 3], [2, 1], [3, 1], [2, 2], [2, 3], [3, 2]]

ASK_TENSORFLOW = """
import operator
import tensorflow as tf
from tfguide import publish

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "@": operator.matmul}

def answer(a, sign, b):
    try:
        result = OPERATORS[sign](*(tf.reshape(t["values"], t["shape"]) for t in (a, b)))
    except (tf.errors.InvalidArgumentError, ValueError):
        return None
    return {"shape": list(result.shape), "values": result.numpy().ravel().tolist()}
"""


def test_every_choice_gives_tensorflows_result_or_its_refusal(open_lab, warm_runner):
    def create_tensors(first):
        return [
            {"shape": shape, "values": list(range(first, first + math.prod(shape)))}
            for shape in SHAPES
        ]

    cases = list(itertools.product(create_tensors(1), "+-*@", create_tensors(11)))
    asked = warm_runner("shapes", f"{ASK_TENSORFLOW}publish(all=[answer(*c) for c in {cases}])")
    results = open_lab("tensors").evaluate_module(
        "maths/tensor.js",
        """({ combine }, cases) => cases.map(each => combine(...each))
            .map(result => result && { shape: result.shape, values: result.values })""",
        cases,
    )
    assert results == asked.record.data["all"]
    assert 0 < results.count(None) < len(results)


def result_cells(lab):
    return lab.root.get_by_role("toolbar", name="The result").get_by_role("button")


def test_a_row_times_the_matrix_and_the_matrix_times_a_column(open_lab):
    lab = open_lab("tensors")
    lab.select_option("Operation", "a @ b")
    lab.select_option("Shape of a", "(1, 2)")
    lab.select_option("Shape of b", "(2, 2)")
    expect(result_cells(lab)).to_have_text(["7", "10"])
    lab.select_option("Shape of a", "(2, 2)")
    lab.select_option("Shape of b", "(2, 1)")
    expect(result_cells(lab)).to_have_text(["5", "11"])


def test_pointer_and_arrow_keys_trace_a_result_to_its_sources(open_lab):
    lab = open_lab("tensors", "?a=2x2&op=matmul&b=2x2")
    sources = lab.root.get_by_role("img").locator(".lit")
    result_cells(lab).first.click()
    expect(lab.root.locator(".lab-working")).to_have_text("1 × 1 + 2 × 3 = 7")
    expect(sources).to_have_text(["1", "2", "1", "3"])
    lab.page.keyboard.press("ArrowDown")
    expect(sources).to_have_text(["3", "4", "1", "3"])


def test_broadcasting_shows_the_copies(open_lab):
    lab = open_lab("tensors", "?a=2x1&b=vector3")
    lab.assert_status_contains("both a and b are stretched to (2, 3)")
    expect(lab.root.locator(".ghost")).to_have_text(["1", "1", "2", "2", "1", "2", "3"])


def test_each_refusal_says_why(open_lab):
    lab = open_lab("tensors")
    lab.select_option("Shape of b", "(3,)")
    lab.assert_status_contains("put 2 against 3")
    lab.select_option("Operation", "a @ b")
    lab.assert_status_contains("needs two matrices")
    lab.select_option("Shape of b", "(3, 2)")
    lab.assert_status_contains("a row of a has length 2 and a column of b has length 3")
    expect(result_cells(lab)).to_have_count(0)
