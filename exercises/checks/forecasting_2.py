import numpy as np

from checks._models import KERAS_ERRORS, is_finite, predictions, require_training
from tfguide import make_repeatable
from tfguide.exercise import Mistake

HINT = (
    "Use the functional API. `last = inputs[:, -1:]` is each window's last value. Subtract it from "
    "the inputs, and divide by the standard deviation of the daily changes. After a ReLU layer and "
    "`Dense(1)`, multiply by that standard deviation and add `last` back. Train for a few hundred "
    "steps, with a learning rate that starts near 0.01 and decays."
)
ERRORS = KERAS_ERRORS | {
    "Dimensions must be equal": "`inputs[:, -1]` drops an axis, so it does not broadcast against "
    "the window. `inputs[:, -1:]` keeps it.",
    "KerasTensor cannot be used": "NumPy and `tf.` functions cannot take a model's `Input`. Use "
    "operators such as `-` and `/` on it, and measure the standard deviation from `windows`.",
}
WINDOW_LENGTH = 14
TRAIN_COUNT = 640
MAX_ERROR_RATIO = 0.5
WEEKLY_CYCLE = [-900, -700, -500, -200, 600, 1900, -200]


def generate_examples():
    days = np.arange(800 + WINDOW_LENGTH)
    noise = np.random.default_rng(0).normal(0, 60, len(days))
    sales = np.float32(20_000 + 80 * days + np.take(WEEKLY_CYCLE, days % 7) + noise)
    rows = np.lib.stride_tricks.sliding_window_view(sales, WINDOW_LENGTH + 1)
    return rows[:, :-1].copy(), rows[:, -1].copy()


def check(answer):
    make_repeatable(0)
    windows, labels = generate_examples()
    model = answer.train_forecaster(windows[:TRAIN_COUNT].copy(), labels[:TRAIN_COUNT].copy())
    windows, labels = windows[TRAIN_COUNT:], labels[TRAIN_COUNT:]
    forecasts = predictions(model, windows, outputs=1)[:, 0]
    require_training(model)
    if not is_finite(model, forecasts):
        raise Mistake("Training left NaN in the model. Scale the inputs, and use Adam.")

    mae = np.mean(np.abs(forecasts - labels))
    limit = MAX_ERROR_RATIO * min(np.mean(np.abs(windows[:, -lag] - labels)) for lag in (1, 7))
    if mae >= limit:
        score = f"Its mean absolute error is {mae:,.0f}, and must be under {limit:,.0f}."
        raise Mistake(f"{score} {diagnose_model(model, windows, forecasts)}")


def diagnose_model(model, windows, forecasts):
    """Return the likely reason why `forecasts`, the model's output for `windows`, are poor."""
    offset = 10_000
    response = predictions(model, windows + offset, outputs=1)[:, 0] - forecasts
    if np.allclose(response, 0, atol=1):
        return (
            "Higher sales in a window make no difference to its forecast. If the model predicts "
            "the change from `last`, the window's last value, add `last` back."
        )
    if not np.allclose(response, offset, rtol=0.001):
        return (
            "The later sales are outside the range that it was trained on. Subtract each window's "
            "last value, predict the change, and add that value to the result."
        )
    return (
        "It has more to learn. The changes are in the hundreds, so divide the inputs by their "
        "standard deviation, and multiply the last layer's output by it. Train for a few hundred "
        "steps, with a learning rate that starts near 0.01 and decays."
    )
