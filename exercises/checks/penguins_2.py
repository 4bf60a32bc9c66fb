import keras
import numpy as np
import pandas as pd

from checks._models import KERAS_ERRORS, is_finite, predictions, require_training
from tfguide import make_repeatable
from tfguide.exercise import Mistake, expect

HINT = (
    "In `prepare`, take `rows[FEATURES]`, and fill the gaps with "
    '`fillna({"weight_g": training["weight_g"].median()})`. Then use `get_dummies`, and `reindex` '
    "to the columns that `get_dummies` gives for the training rows. In `train`, make the labels "
    "0 or 1, adapt a `Normalization` layer, and follow it with a ReLU layer and one sigmoid unit."
)
WORDS = 'The labels are words. Compare them with "yes", to get 0 or 1.'
ERRORS = KERAS_ERRORS | {
    "could not convert string to float: 'yes'": WORDS,
    "could not convert string to float: 'no'": WORDS,
    "could not convert string to float": "The carrier is still a word. Use `pd.get_dummies`.",
    "Invalid dtype: str": WORDS,
    "Invalid dtype: object": WORDS,
    "Cast string to": WORDS,
    "SparseSoftmaxCrossEntropy": "With one output, the loss to use is `binary_crossentropy`.",
}
TARGET = 0.85
DELAYS = {"Hare": -1.0, "Owl": 0.0, "Snail": 1.0}


def parcels(count, seed):
    """Far, heavy and slowly carried parcels are late. The table is sorted by its label."""
    rng = np.random.default_rng(seed)
    distance, weight = rng.uniform(10, 900, count), rng.uniform(200, 20_000, count)
    carrier = pd.Series(rng.choice(list(DELAYS), count))
    delay = (distance - 455) / 250 + (weight - 10_100) / 12_000 + carrier.map(DELAYS)
    late = np.where(delay + rng.normal(0, 0.2, count) > 0, "yes", "no")
    weight[::20] = np.nan
    columns = {"distance_km": distance.round(), "weight_g": weight.round(), "carrier": carrier}
    return pd.DataFrame({**columns, "late": late}).sort_values("late", ignore_index=True)


def check_prepare(prepare):
    names = ["distance_km", "weight_g", "carrier", "late"]
    known = [[10, 100, "Owl", "no"], [20, 200, "Hare", "no"], [30, 900, "Snail", "yes"]]
    training = pd.DataFrame([*known, [40, np.nan, "Owl", "yes"]], columns=names)
    rows = pd.DataFrame([[50, np.nan, "Snail"], [60, 700, "Owl"]], columns=names[:3])

    def filled_with(weight):
        return np.array([[50, weight, 0, 0, 1], [60, 700, 0, 1, 0]])

    got = prepare(rows.copy(), training.copy())
    if isinstance(got, pd.DataFrame) or getattr(got, "dtype", None) == np.dtype(object):
        raise Mistake('`prepare` must give an array of numbers. End with `.to_numpy("float32")`.')
    if np.shape(got) == (2, 5) and np.isnan(got).any():
        if np.isnan(np.asarray(got)[:, 2:]).any():
            raise Mistake("A carrier's column holds NaN. Give `reindex` a `fill_value` of 0.")
        raise Mistake("A weight is still missing. `fillna` returns a new table: use that one.")
    right = filled_with(200)
    mistakes = {
        "These rows have no parcel from Hare, so its column is absent. Use `reindex` to get the "
        "columns that training had.": right[:, [0, 1, 3, 4]],
        "You took the median of `rows`. Take it from `training`, so that a parcel's numbers do not "
        "depend on which others came with it.": filled_with(700),
        "That is the mean of the training weights. Use their median.": filled_with(400),
        "A missing weight is not a weight of 0. Use the training median.": filled_with(0),
        "Every parcel needs a prediction, so fill the gaps and drop no rows.": right[1:],
        "There are two columns too many. Is `late` among your features? It is the answer.": np.pad(
            right, [(0, 0), (0, 2)]
        ),
    }
    given = {"training weights": training["weight_g"].to_numpy()}
    given |= {"weights in rows": rows["weight_g"].to_numpy(), "carriers": list(rows["carrier"])}
    expect(got, right, mistakes, given=given)


def check(answer):
    check_prepare(answer.prepare)
    make_repeatable(0)
    training, others = parcels(400, seed=0), parcels(1000, seed=1)
    model = answer.train(training.copy())
    x = answer.prepare(others.drop(columns="late"), training)
    probabilities = predictions(model, x, outputs=1)[:, 0]
    require_training(model)
    if not is_finite(model, probabilities):
        raise Mistake("The model is full of NaN. Does `train` send its rows through `prepare`?")
    if probabilities.min() < 0 or probabilities.max() > 1:
        raise Mistake("The outputs are not all between 0 and 1. Give the last layer a sigmoid.")
    accuracy = np.mean((probabilities > 0.5) == (others["late"] == "yes"))
    if accuracy < TARGET:
        said = f"It is right about {accuracy:.1%} of other parcels, and needs {TARGET:.0%}."
        raise Mistake(f"{said} {likely_cause(model, accuracy)}")


def likely_cause(model, accuracy):
    scalers = [layer for layer in model.layers if isinstance(layer, keras.layers.Normalization)]
    if getattr(model.layers[-1], "activation", None) is keras.activations.softmax:
        return "Softmax over one output always gives 1. Use a sigmoid."
    if accuracy < 1 - TARGET:
        return 'It has the answers backwards: the label should be 1 where `late` is "yes".'
    if not scalers:
        return "The weights are in thousands. Start the model with a `Normalization` layer."
    if not np.any(scalers[0].mean):
        return "The `Normalization` layer has measured nothing. Call its `adapt` before `fit`."
    return (
        "It has more to learn. Check that the loss is `binary_crossentropy`, and try more epochs "
        "or a learning rate near 0.01. The rows are sorted, so beware of `validation_split`."
    )
