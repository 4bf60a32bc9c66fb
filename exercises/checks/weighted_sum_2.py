import numpy as np

from checks._maths import TENSOR_ERRORS, loss_mistakes, tensors
from tfguide.exercise import expect

HINT = (
    "Make a forecast for every day first. Then line them up with slices: all the forecasts but "
    "the last, against all the cases but the first. Subtract, square, and take the mean."
)
ROWS = (
    "Your table has a row for each feature, and needs a row for each day. `tf.stack` makes its "
    "inputs into rows unless you give it `axis=1`."
)
LENGTHS = (
    "Print the shapes on that line. There is one forecast fewer to score than there are days, "
    "however many days that is."
)
# The first case has 4 days and 2 features, so the shapes in a message tell these slips apart.
ERRORS = TENSOR_ERRORS | {
    "In[0]: [2,": ROWS,
    "shapes: [2,": ROWS,
    "shapes: [2] vs. [2,": ROWS,
    "In[0]: [1,2]": "Mind the order: the table of days comes first, and the weights second.",
    "at least rank 2": "`@` needs two matrices, whereas `tf.tensordot` accepts a vector.",
    "Missing required positional": "`tf.tensordot` also needs `axes=1`.",
    "Scalar tensor has no": "`tf.constant` cannot join tensors. `tf.stack` can.",
    "Incompatible shapes": LENGTHS,
    "required broadcastable shapes": LENGTHS,  # the same error on a GPU
}


def check(answer):
    rng = np.random.default_rng(0)
    small = np.array([2, 5, 12, 30]), np.array([1, 1, 4, 5]), np.array([2, 0.5]), 1.5
    large = rng.integers(1, 40, 7), rng.integers(1, 9, 7), np.array([1.25, -0.5]), -2
    for cases, countries, weights, bias in small, large:
        forecasts = weights[0] * cases + weights[1] * countries + bias
        errors = forecasts[:-1] - cases[1:]
        others = {
            "You compared each forecast with the same day's cases. It is a forecast of the next "
            "day's.": forecasts - cases,
            "You compared each forecast with the day before, not the day after.": (
                forecasts[1:] - cases[:-1]
            ),
            "You scored only three days. There may be any number of them.": errors[:3],
            "You left out the bias.": errors - bias,
            "The weights are swapped: the first is for cases.": (
                (weights[1] * cases + weights[0] * countries + bias)[:-1] - cases[1:]
            ),
            "Broadcasting paired every forecast with every day: one side is a column and the "
            "other is flat.": forecasts[:-1, None] - cases[1:],
        }
        mistakes = loss_mistakes(errors) | {why: np.mean(e**2) for why, e in others.items()}
        given = {"cases": cases, "countries": countries, "weights": weights, "bias": bias}
        got = answer.forecast_loss(*tensors(*given.values()))
        expect(got, np.mean(errors**2), mistakes, given=given)
