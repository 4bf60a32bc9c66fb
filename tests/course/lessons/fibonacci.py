MUTATIONS = {
    "flipped gradient": (
        "b.assign_sub(LEARNING_RATE * gradient_b)",
        "b.assign_add(LEARNING_RATE * gradient_b)",
        "One step by hand lowers the loss",
    ),
    "labels one term too early": (
        "terms[:9], terms[1:10]",
        "terms[:9], terms[:9]",
        "Rounded, three held-out predictions are right",
    ),
    "momentum in the optimiser": (
        "SGD(learning_rate=LEARNING_RATE)",
        "SGD(learning_rate=LEARNING_RATE, momentum=0.5)",
        "SGD takes the same steps as by hand",
    ),
    "rate too large": ("LEARNING_RATE = 0.5", "LEARNING_RATE = 1.1", "Descent finds the best line"),
}

WRONG = {
    "fibonacci_1": {
        "wrong sign": ("assign_sub", "assign_add"),
        "sum of the squared errors": ("reduce_mean", "reduce_sum"),
        "left out the learning rate": ("rate * ", ""),
        "did not move": ("a.assign_sub", "a = a - ", "b.assign_sub", "b = b - "),
        "but not b": ("b.assign_sub", ""),
        "A gradient is None": ("    with", "    p = a * x + b\n    with", "a * x + b - y", "p - y"),
        "-= does not work": ("a.assign_sub", "a -= "),
        "cannot make a new variable": (
            "def step",
            "@tf.function\ndef step",
            "    a.assign_sub(rate * gradient_a)",
            "    tf.keras.optimizers.SGD(rate).apply([gradient_a], [a])",
        ),
        "while the tape was recording": ("(a * x", "(a.numpy() * x"),
        "answers only once": ("(loss, [a, b])", "(loss, a), tape.gradient(loss, b)"),
    },
    "fibonacci_2": {
        "unscaled input": ("(before - lowest) / span, (after - lowest) / span", "before, after"),
        "still in scaled units": (" * span + lowest", ""),
        "put the raw term through": ("(a * scaled + b) * span + lowest", "a * terms[-1] + b"),
        "add the minimum back": (" + lowest", ""),
    },
}
