import re
from itertools import product
from math import prod

import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from pytest import approx

NAMES = ["w", "b", "v", "z", "h", "p", "loss"]

# Tenths as the sliders give them, and halves that put z exactly at ReLU's corner.
TAPE = """
import itertools

import tensorflow as tf

from tfguide import publish

rows = list(itertools.product([-3, 0, 1, 2.3], [-1.7, 3], [-0.5, 1.9], [-2, 0.5], [-1.2, 0, 2.5]))
x, y, w, b, v = (tf.Variable(column) for column in tf.unstack(tf.constant(rows), axis=1))
for name, activation in ("relu", tf.nn.relu), ("tanh", tf.tanh):
    with tf.GradientTape() as tape:
        z = w * x + b
        h = activation(z)
        p = v * h
        loss = (p - y) ** 2
    nodes = [w, b, v, z, h, p, loss]
    both = [tf.stack(nodes, axis=1), tf.stack(tape.gradient(loss, nodes), axis=1)]
    publish(**{name: tf.stack(both, axis=1)})
publish(rows=rows)
"""


def read_values(lab, part):
    """Each node's number of one kind, for the nodes that show one."""
    lab.frames()
    texts = lab.root.locator(f"[data-part={part}]").evaluate_all(
        "all => all.map(it => [it.parentNode.dataset.node, it.textContent])"
    )
    return {name: lab.parse(text.removeprefix("× ")) for name, text in texts if text}


def test_every_value_and_gradient_matches_the_tape(open_lab, warm_runner):
    taped = warm_runner("tape", TAPE).record.data
    lab = open_lab("backprop")
    for activation in "relu", "tanh":
        ours = lab.evaluate_module(
            "maths/graph.js",
            """({ passes }, [rows, activation]) =>
                rows.map(([x, y, w, b, v]) => passes({ x, y, w, b, v, activation }))""",
            [taped["rows"], activation],
        )
        for row, found, (values, gradients) in zip(
            taped["rows"], ours, taped[activation], strict=True
        ):
            assert [found["values"][name] for name in NAMES] == approx(values, abs=1e-4), row
            assert [found["gradients"][name] for name in NAMES] == approx(gradients, abs=1e-4), row


def test_each_step_shows_one_more_number_and_ends_at_the_lessons_gradients(open_lab):
    lab = open_lab("backprop")
    expect(lab.get_button("Back")).to_be_disabled()
    lab.get_button("Next").focus()
    known = {"w", "b", "v"}
    for name in "z", "h", "p", "loss":
        assert set(read_values(lab, "value")) == known and not read_values(lab, "gradient")
        lab.page.keyboard.press("Enter")
        lab.assert_status_contains(f"Forwards: {name} =")
        known.add(name)
    known = {"loss"}
    for name in "pvhzbw":
        lab.page.keyboard.press("Enter")
        lab.assert_status_contains(f"to {name}:")
        known.add(name)
        assert set(read_values(lab, "gradient")) == known
    expect(lab.get_button("Next")).to_be_disabled()
    gradients = read_values(lab, "gradient")
    assert [gradients[name] for name in "wbv"] == approx(lab.data["taped"], abs=1e-4)
    expect(lab.root.locator(".lab-chain")).to_have_text("For w: 4 × 2.5 × 1 × 3 = 30")
    lab.press("Back")
    expect(lab.root.locator(".lab-chain")).to_have_text("For w: 4 × 2.5 × 1 × ?")


def test_the_three_experiments_turn_out_as_the_page_says(open_lab, phone):
    lab = open_lab("backprop", page=phone)
    lab.get_button("Show all").tap()
    lab.type("Input x", 0)
    lab.assert_status_contains("w makes no difference")
    assert [name for name, it in read_values(lab, "gradient").items() if it == 0] == ["w"]

    lab.press("Restore defaults")
    lab.press("Show all")
    lab.get_slider("Bias b").press("Home")
    lab.assert_status_contains("The unit is off")
    assert [read_values(lab, "gradient")[name] for name in "wbv"] == [0, 0, 0]
    assert read_values(lab, "value")["loss"] > 4

    lab.press("Restore defaults")
    lab.press("Show all")
    lab.select_option("Activation", "tanh")
    lab.get_slider("Weight w").press("End")
    lab.assert_status_contains("all but vanishes")
    assert (
        0 < abs(read_values(lab, "gradient")["w"]) < 1e-3 < 0.1 < read_values(lab, "value")["loss"]
    )


@pytest.mark.parametrize("activation", sample_cases(["relu", "tanh"]))
def test_what_it_says_is_true_whatever_the_settings(open_lab, phone, activation):
    lab = open_lab("backprop", f"?step=10&activation={activation}", phone)
    seen = list(
        lab.sweep_slider(
            Input_x=[-2.9, 0, 3],
            Label_y=[-4.9, 0],
            Weight_w=[0.1, 1.9],
            Bias_b=[-0.3],
            Weight_v=[-2.9, 0],
        )
    )
    for it in seen:
        working, sign, result = re.search(r"so (\S+ × \S+) ([=≈]) (\S+)\. ", it.status).groups()
        gradient = lab.parse(result)
        exact = approx(gradient, rel=1e-9 if sign == "=" else 0.1)
        assert prod(map(lab.parse, working.split(" × "))) == exact, it.status
        assert ("a little lower" in it.status) <= (gradient > 0), it.status
        assert ("a little higher" in it.status) <= (gradient < 0), it.status
        assert bool(re.search("a little|vanishes", it.status)) == (gradient != 0), it.status
    assert len({it.height for it in seen}) == 1


def test_the_longest_numbers_fit_a_phone_at_every_step(open_lab, phone):
    lab = open_lab("backprop", "?step=10&y=4.9&w=-1.9&b=-1.3&v=-2.9", phone)
    for activation, x in product(["ReLU", "tanh"], [-2.9, 2.9]):
        lab.select_option("Activation", activation)
        lab.type("Input x", x)
        lab.frames()
        crowded = lab.root.locator("[data-node]").evaluate_all(
            """nodes => nodes.filter(node => {
                const [card, pill] = [...node.querySelectorAll("rect")]
                    .map(it => it.getBBox().width);
                const width = part => node.querySelector(`[data-part=${part}]`).getBBox().width;
                return width("formula") + width("value") > card - 14 || width("gradient") > pill;
            }).map(node => node.textContent)"""
        )
        assert not crowded
        assert lab.root.locator(".lab-chain").evaluate("it => it.scrollWidth <= it.clientWidth")
    heights = set()
    for _ in range(10):
        lab.press("Back")
        lab.frames()
        heights.add(lab.root.bounding_box()["height"])
    assert len(heights) == 1
