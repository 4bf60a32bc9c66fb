"""What the forecast lab needs, and Keras's own forecasts for its tests to compare with."""

import numpy as np

from tfguide import publish

REFERENCE_DAYS = [0, 31, 80]  # the last is the day of the hurricane
REFERENCE_HORIZON = 24


def publish_lab(models, rentals, validation_index, forecast_ahead):
    """Publish `models`, and `rentals` from one window before validation's first midnight."""
    window_length = models["dense"].input_shape[1]
    midnight = rentals.index[validation_index].ceil("D")
    counts = rentals.to_numpy(int)[rentals.index.get_loc(midnight) - window_length :]
    publish(counts=counts, first_day=midnight.strftime("%Y-%m-%d"), window_length=window_length)

    windows = np.float32([counts[24 * day :][:window_length] for day in REFERENCE_DAYS])
    exported, forecasts = {}, {}
    for name, model in models.items():
        scaling = model.layers[-1]
        exported[name] = {
            "weights": model.get_weights(),
            "mean": scaling.offset,
            "std": scaling.scale,
        }
        forecasts[name] = forecast_ahead(model, windows, REFERENCE_HORIZON)
    publish(models=exported, reference={"days": REFERENCE_DAYS, "forecasts": forecasts})
