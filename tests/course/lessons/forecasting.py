MUTATIONS = {
    "labels that start one too early": (
        "values[length:], length",
        "values[length - 1 : -1], length",
        "Each label is the hour after its window",
    ),
    "blocks with no margin": (
        "(week < 7) | (week >= 13)",
        "~in_block",
        "The blocks share no hour with the training examples",
    ),
    "a window that never advances": (
        "[windows[:, 1:], predictions]",
        "[windows[:, :-1], predictions]",
        "The second forecast is made from the first",
    ),
    "no differencing": (
        "(inputs - last) / input_std",
        "inputs / input_std",
        "Adding 10 to a window adds 10 to its prediction",
    ),
}

WRONG = {
    "forecasting_1": {
        "a model could copy it": ("length + horizon - 1", "length - 1"),
        "1 step after their windows": ("length + horizon - 1", "length"),
        "one step too late": ("length + horizon - 1", "length + horizon"),
        "last example is missing": ("horizon - 1 :]", "horizon - 1 : -1]"),
        "have no label": ("range(len(labels))", "range(len(values) - length)"),
        "run past the end": ("range(len(labels))", "range(len(values))"),
        "begin too late": ("range(len(labels))", "range(1, len(labels) + 1)"),
        "order is reversed": ("np.array(windows), labels", "labels, np.array(windows)"),
        "Return two arrays": ("np.array(windows), labels", "np.array(windows)"),
    },
    "forecasting_2": {
        "add `last` back": ("last + change", "change"),
        "outside the range": ("(inputs - last) / std", "inputs / std"),
        "more to learn": ("(hidden) * std", "(hidden)"),
        "drops an axis": ("inputs[:, -1:]", "inputs[:, -1]"),
    },
}

RIGHT = {
    "forecasting_1": {
        "with the Keras function": (
            "import numpy as np",
            "import keras",
            "return np.array(windows), labels",
            "return next(iter(keras.utils.timeseries_dataset_from_array(values, labels, length)))",
        ),
    },
}
