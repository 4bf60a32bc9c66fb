MUTATIONS = {
    "dropped activation": (
        'Dense(UNITS, activation="relu")',
        "Dense(UNITS)",
        "Keras computes a sum of ramps",
    ),
    "one start ends on NaN": (
        "draw.starts(losses, line_loss, noise_floor)",
        'losses["rate 0.001"][-1] = np.nan',
        "No network beats the noise",
    ),
    "rate too large": (
        "LEARNING_RATE = 0.01",
        "LEARNING_RATE = 1.1",
        "A typical start has under a third of the line's loss",
    ),
}

BRIEFLY = ("epochs=40", "epochs=1")
SECOND_LAYER = 'keras.layers.Dense(64, activation="relu"),  # bends the bends'
THE_LESSONS_NETWORK = (SECOND_LAYER, "", "Dense(64", "Dense(8", "epochs=40", "epochs=50")

WRONG = {
    "mlp_1": {
        "straight line": ("tf.nn.relu", ""),
        "second hidden layer": ("tf.nn.relu(first", "(first"),
        "last layer has no ReLU": ("second @ w3 + b3", "tf.nn.relu(second @ w3 + b3)"),
        "before the ReLU": (" + b1)", ") + b1", " + b2)", ") + b2"),
        "not the matrix product": ("@", "*"),
        "holds whole numbers": ("tf.nn.relu(", "tf.maximum(0, "),
    },
    "mlp_2": {
        "So few units": THE_LESSONS_NETWORK,
        "`keras.Input(shape=(1,))`": ("shape=(1,)", "shape=(200, 1)", *BRIEFLY),
        "straight line": (', activation="relu"', "", *BRIEFLY),
        "last layer with relu": ("Dense(1),", "Dense(1), keras.layers.ReLU(),", *BRIEFLY),
        "more to learn": BRIEFLY,
        "has not been trained": ("model.fit", "# "),
    },
}
