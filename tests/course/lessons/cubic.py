MUTATIONS = {
    "broadcast loss": (
        "learned, losses = train(x, y)",
        "learned, losses = train(x[:, None], y)",
        "The loss ends near the noise floor",
    ),
    "stopped early": ("STEPS = 500", "STEPS = 150", "It matches least squares to three decimals"),
}

WRONG = {
    "cubic_1": {
        "predictions of shape (3,) and labels of shape (3, 1)": ("tf.reshape(labels,", "(labels)#"),
        "predictions of shape (3, 1) and labels of shape (3,)": (
            "tf.reshape(predictions, [-1])",
            "predictions",
        ),
        "sum of the squared errors": ("reduce_mean", "reduce_sum"),
        "`.reshape`, but tensors do not": (
            "tf.reshape(predictions, [-1])",
            "predictions.reshape(-1, 1)",
        ),
        "only reports a mismatch": (
            "    errors =",
            "    assert predictions.shape == labels.shape\n    errors =",
        ),
        "any number of examples": ("[-1]", "[3]"),
    },
    "cubic_2": {
        "loss was broadcast": ("predictions - y", "predictions[:, None] - y"),
        "reverse order": ("range(degree, -1, -1)", "range(degree + 1)"),
        "constant term": ("degree, -1, -1", "degree, 0, -1", "degree + 1", "degree"),
        "a NumPy function while the tape": (
            "import tensorflow",
            "import numpy as np\nimport tensorflow",
            "tf.tensordot(powers, coefficients, axes=1)",
            "np.polyval(coefficients, x)",
        ),
        "`tf.Variable(0)` is int32": ("tf.zeros(degree + 1)", "[0] * (degree + 1)"),
        "wrong sign": ("assign_sub", "assign_add"),
        "sum of the squared errors": ("reduce_mean", "reduce_sum"),
    },
}
