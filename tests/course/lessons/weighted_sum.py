MUTATIONS = {
    "wrong weight": (
        "COUNTRIES_WEIGHT = 0.01",
        "COUNTRIES_WEIGHT = 0.5",
        "Day 1's two inputs predict 5.01",
    ),
    "swapped features": (
        "tf.stack([cases, countries], axis=1)",
        "tf.stack([countries, cases], axis=1)",
        "The loop and the tensor agree",
    ),
    "a prediction that is NaN": (
        "from_day_1_with_bias = predictions[0]",
        "from_day_1_with_bias = predictions[0] * np.nan",
        "It fails 4.81, which is near but not equal",
    ),
    "errors not squared": (
        "tf.reduce_mean(errors**2)",
        "tf.reduce_mean(errors)",
        "The loss is the mean of the squared errors",
    ),
}

WRONG = {
    "weighted_sum_1": {
        "left out the bias": (" + bias", ""),
        "did not add up": ("tf.tensordot(x, weights, axes=1)", "x * weights"),
        "once for each feature": (
            "tensordot(x, weights, axes=1) + bias",
            "reduce_sum(x * weights + bias, 1)",
        ),
        "x comes first": ("x, weights, axes", "weights, x, axes"),
        "a loop is visiting": (
            "tf.tensordot(x, weights, axes=1)",
            "sum(x[:, i] * weights[i] for i in range(len(weights)))",
        ),
        "needs two matrices": ("tf.tensordot(x, weights, axes=1)", "x @ weights"),
    },
    "weighted_sum_2": {
        "sum of the squared errors": ("reduce_mean", "reduce_sum"),
        "same day's cases": ("forecasts[:-1] - cases[1:]", "forecasts - cases"),
        "did not square": ("errors**2", "errors"),
        "squared the mean": ("errors**2)", "errors) ** 2"),
        "paired every forecast": ("[:-1]", "[:-1, None]"),
        "a row for each feature": (", axis=1", ""),
        "Mind the order": ("x, weights, axes", "weights, x, axes"),
        "one forecast fewer": ("[:-1]", ""),
    },
}
