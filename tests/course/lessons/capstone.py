MUTATIONS = {}

# For mistakes that show however little the network has learned.
BRIEFLY = ("ink, labels, batch_size", "ink[:64], labels[:64], batch_size")

WRONG = {
    "capstone_1": {
        "digits are swapped": ("10 * digits[:, 0] + digits", "digits[:, 0] + 10 * digits"),
        "share of digits": (
            "to_numbers(probabilities) == true_numbers",
            "probabilities.argmax(2) == labels",
        ),
        "how many are right": ("np.mean", "np.sum"),
        "numbers with numbers": ("== true_numbers", "== labels"),
    },
    "capstone_2": {
        "paper near it": (
            'layers.MaxPooling2D(7, strides=1, padding="same")(pictures)',
            "keras.ops.max(pictures, axis=(1, 2), keepdims=True)",
        ),
        "divide by the paper's brightness": ("(paper + 1)", "255"),
        "pale pencil": (" / (strongest + 0.01)", ""),
        "others in its batch": (", axis=(1, 2)", ""),
        "divided by zero": (" + 0.01", ""),
        # NaN only on the page that is in shadow, whose paper is darker than 120.
        "with writing on it gives NaN": (
            "(paper + 1)",
            "(paper + 1) + 0 * keras.ops.sqrt(paper * (paper - 120))",
        ),
        "could not load it": (
            "(paper - pictures) / (paper + 1)",
            "layers.Lambda(lambda x: x + 0)((paper - pictures) / (paper + 1))",
        ),
    },
    "capstone_3": {
        "The goal is 88%. It has not": BRIEFLY,
        "swaps them": ("ink, labels, batch", "ink, labels[:, ::-1], batch", "epochs=5", "epochs=1"),
        "Put Softmax() last": (
            "layers.Softmax(),",
            "",
            "Dense(20)",
            'Dense(20, "softmax")',
            *BRIEFLY,
        ),
        "has two labels": ("layers.Reshape((2, 10)),", ""),
    },
    "capstone_4": {
        "Put the cleaner inside": ("cleaner, network]", "network]", "epochs=5", "epochs=2"),
        "files are in colour": (' color_mode="grayscale",', "", "epochs=5", "epochs=2"),
        "do not scale or invert": (
            "reader(pictures)[0]",
            "reader(255 - pictures)[0]",
            "epochs=5",
            "epochs=2",
        ),
    },
}
