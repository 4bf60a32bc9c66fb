import re

import numpy as np
import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from pytest import approx

DEPTH_AND_MASS = [1, 3]

KERAS = """
import keras
import numpy as np
from tfguide import publish

x, y, val, start = (np.array(GIVEN[name], "float32") for name in ("x", "y", "val", "start"))
scaler = keras.layers.Normalization()
scaler.adapt(x)
dense = [keras.layers.Dense(16, "relu"), keras.layers.Dense(1, "sigmoid")]
model = keras.Sequential([keras.Input((2,)), scaler, *dense])
for weights, values in zip(model.trainable_weights, np.split(start, [32, 48, 64])):
    weights.assign(values.reshape(weights.shape))
model.compile(keras.optimizers.Adam(GIVEN["rate"]), "binary_crossentropy")
for order in GIVEN["orders"]:
    for first in range(0, len(order), 32):
        batch = order[first : first + 32]
        model.train_on_batch(x[batch], y[batch])
publish(probabilities=model(val)[:, 0])
"""

# How many of the marks lie in the shaded region, by sex.
SHADED = """root => ["males", "females"].map(name => {
    const path = series => root.querySelector(`[data-series="${series}"]`);
    const marks = [...path(name).getAttribute("d").matchAll(/M([\\d.]+) ([\\d.]+)a([\\d.]+)/g)];
    const centres = marks.map(([, x, y, radius]) => new DOMPoint(+x + +radius, +y));
    return centres.filter(centre => path("region").isPointInFill(centre)).length;
})"""


def read_counts(lab):
    """Rows are the truth and columns the answer, male first."""
    return np.transpose([lab.read_column(2), lab.read_column(3)])


def read_accuracies(lab):
    seen = lab.root.evaluate(
        """async root => {
            const field = root.querySelector(".lab-field");
            const seen = [];
            for (let step = 1; step < 100; step += 4) {
                field.value = step / 100;
                field.dispatchEvent(new Event("change"));
                await new Promise(requestAnimationFrame);
                seen.push(root.querySelector(".lab-readout:last-child .lab-value").textContent);
            }
            return seen;
        }"""
    )
    return [parse_percent(text) for text in seen]


def parse_percent(text):
    return int(text.removesuffix("%"))


def read_score(lab, label):
    lab.frames()
    return parse_percent(lab.get_readout(label).inner_text())


def test_training_and_the_counts_match_keras(open_lab, warm_runner):
    lab = open_lab("penguins")
    train, val = lab.data["train"], lab.data["val"]
    x, val_x = (np.array(birds["x"])[:, DEPTH_AND_MASS].tolist() for birds in (train, val))
    given = {"x": x, "y": train["y"], "val": val_x, "rate": lab.data["rate"]}
    ours = lab.evaluate_module(
        "maths/penguins.js",
        """({ plan, train }, { x, y, val, rate }) => {
            const { network, orders } = plan(x.length);
            const logits = val.map(train({ x, y }, { rate, scaled: true }));
            return { start: [...network.parameters], orders, logits };
        }""",
        given,
    )
    run = warm_runner("penguins_lab", f"GIVEN = {given | ours}\n{KERAS}")
    keras = np.array(run.record.data["probabilities"])
    assert 1 / (1 + np.exp(-np.array(ours["logits"]))) == approx(keras, abs=1e-4)

    truth = np.array(val["y"])
    for threshold in 0.2, 0.5, 0.9:
        lab.type("Threshold", threshold)
        said = keras > threshold
        right = [[np.sum((truth == row) & (said == column)) for column in (0, 1)] for row in (0, 1)]
        assert read_counts(lab).tolist() == right
        shares = [truth[said].mean(), said[truth == 1].mean(), np.mean(said == truth)]
        shown = [read_score(lab, label) for label in ("Precision", "Recall", "Accuracy")]
        assert shown == approx(100 * np.array(shares), abs=0.501)


@pytest.mark.parametrize(
    "query", sample_cases(["", "?threshold=0.9", "?x=length&y=flipper&threshold=0.3"])
)
def test_the_shading_holds_the_birds_that_are_called_female(open_lab, query):
    lab = open_lab("penguins", query)
    called = read_counts(lab)[:, 1]
    assert lab.root.evaluate(SHADED) == approx(called, abs=1)  # one may lie on the line


def test_the_threshold_trades_precision_for_recall_by_keyboard(open_lab):
    lab = open_lab("penguins")
    precision, recall = read_score(lab, "Precision"), read_score(lab, "Recall")
    lab.get_slider("Threshold").press("Home")
    lab.assert_status_contains("Every female is found")
    assert (read_score(lab, "Recall"), read_counts(lab)[1, 0]) == (100, 0)
    assert read_score(lab, "Precision") < precision - 10
    lab.get_slider("Threshold").press("End")
    lab.assert_status_contains("No male is called female")
    assert (read_score(lab, "Precision"), read_counts(lab)[0, 1]) == (100, 0)
    assert read_score(lab, "Recall") < recall - 10


def test_no_threshold_makes_up_for_worse_measurements(open_lab):
    lab = open_lab("penguins")
    usual = read_score(lab, "Accuracy")
    lab.select_option("Across", "Bill length")
    lab.select_option("Up", "Flipper")
    expect(lab.root.locator(".lab-axes")).to_contain_text("Bill length (mm)Flipper length (mm)")
    assert 60 < max(read_accuracies(lab)) < usual - 3


def test_no_threshold_makes_up_for_raw_numbers(open_lab):
    lab = open_lab("penguins")
    usual = read_score(lab, "Accuracy")
    lab.root.get_by_role("switch", name="Normalization").uncheck()
    assert read_score(lab, "Accuracy") == approx(50, abs=12)
    assert read_counts(lab).sum(axis=0).max() > 75
    assert max(read_accuracies(lab)) < usual - 10


@pytest.mark.matrix
def test_every_pair_of_measurements_gives_a_true_sentence(open_lab):
    lab = open_lab("penguins")
    measurements = ["Bill length", "Bill depth", "Flipper", "Mass"]
    for scaled in True, False:
        lab.root.get_by_role("switch").set_checked(scaled)
        for across, up in zip(measurements, measurements[::-2] * 2, strict=True):
            lab.select_option("Across", across)
            lab.select_option("Up", up)
            (males, false_alarms), (missed, found) = read_counts(lab)
            status = lab.status.inner_text()
            lab.shows_only_numbers()
            assert ("No bird" in status) == (found + false_alarms == 0)
            assert ("Every bird" in status) == (males + missed == 0)
            for number, sex in re.findall(r"(\d+) (male|female)", status):
                assert int(number) == (false_alarms if sex == "male" else missed)


@pytest.mark.matrix
def test_a_finger_moves_the_threshold(open_lab, phone, touch_drag):
    lab = open_lab("penguins", page=phone)
    recall = read_score(lab, "Recall")
    lab.get_slider("Threshold").evaluate("track => track.scrollIntoView({ block: 'end' })")
    box = lab.get_slider("Threshold").bounding_box()
    middle = box["y"] + box["height"] / 2
    touch_drag(*[(box["x"] + share * box["width"], middle) for share in (0.5, 0.7, 0.9)])
    assert read_score(lab, "Recall") < recall
