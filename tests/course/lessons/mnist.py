MUTATIONS = {
    "shuffled labels": (
        "    y_train,\n",
        "    np.random.permutation(y_train),\n",
        "It reads at least 96% of the test digits",
    ),
    "dropped activation": (
        'Dense(UNITS, activation="relu")',
        "Dense(UNITS)",
        "It reads at least 96% of the test digits",
    ),
}

WRONG = {
    "mnist_1": {
        "sign is wrong": ("-tf.math.log", "tf.math.log"),
        "sum of the examples' losses": ("reduce_mean", "reduce_sum"),
        "favourite digit": ("probabilities[row, label]", "max(probabilities[row])"),
        "keeps the logarithm in": ("tf.math.log", "tf.log"),
    },
    "mnist_2": {
        "Give the hidden layer an activation": (', activation="relu"', ""),
        "leaves the input unscaled": (" / 255", ""),
        "take `Rescaling` out": (
            *("Flatten(),", "Flatten(), keras.layers.Rescaling(1 / 255),"),
            *("epochs=5", "epochs=1"),
        ),
        "a softmax": (', activation="softmax"', "", "model.fit", "# "),
        "Put `Flatten`": ("keras.layers.Flatten(),", ""),
        "Each label is a plain number": ("sparse_", ""),
        "more to learn": ("epochs=5", "steps_per_epoch=2"),
        "Return the model itself": ("model.fit", "return model.fit", "epochs=5", "epochs=0"),
    },
}

RIGHT = {
    "mnist_2": {
        "logits, and the activation as a layer": (
            *(', activation="relu")', "), keras.layers.ReLU()"),
            *(', activation="softmax"', ""),
            '"sparse_categorical_crossentropy"',
            "keras.losses.SparseCategoricalCrossentropy(from_logits=True)",
        ),
    },
}
