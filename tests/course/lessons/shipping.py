MUTATIONS = {
    "scaled but not inverted": (
        "Rescaling(-1 / 255, offset=1)",
        "Rescaling(1 / 255)",
        "Inverted, the files score as the arrays do",
    ),
    "base left unfrozen": (
        "base.trainable = False",
        "base.trainable = True",
        "Freezing leaves the base as it was",
    ),
}

WRONG = {
    "shipping_1": {
        "Training changed the base": ("base.trainable = False", ""),
        "old task's layers are still there": ('get_layer("features")', "layers[-2]"),
        "trained weights are not in": (
            "    base.t",
            "    base = keras.models.clone_model(base)\n    base.t",
        ),
        "a softmax": (', activation="softmax"', ""),
        "Dense layer of `classes` units": ("Dense(classes", "Dense(10"),
    },
    "shipping_2": {
        "bright paper": ("1 - keras", "keras"),
        "Scale them": ("1 - keras", "255 - keras", " / 255", ""),
        "a blank page": (', interpolation="box"', ""),
        "given NaN": ("np.array([ink])", "np.array([ink]) * np.nan"),
        "three channels": (' color_mode="grayscale",', ""),
        "takes a batch": ("np.array([ink])", "ink"),
        "at its full size": (" target_size=(28, 28),", ""),
    },
}
