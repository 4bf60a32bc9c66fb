MUTATIONS = {
    "a link left out of the chain": (
        "grad_h = grad_p * v",
        "grad_h = grad_p",
        "The chain rule gives what nudging measures",
    ),
    "fit shuffles": ("shuffle=False", "shuffle=True", "It ends with the parameters of fit"),
}

WRONG = {
    "backprop_1": {
        "straight from `p` to `z` is missing": ("through_relu + grad_p", "through_relu"),
        "add their gradients": ("through_relu + grad_p", "through_relu * grad_p"),
        "ReLU's local derivative is 0": (" * (1 if z > 0 else 0)", ""),
        "The 2 is missing": ("2 * (p - y)", "p - y"),
        "The tape would do it for you": (
            "    grad_p = ",
            "    import tensorflow as tf\n    with tf.GradientTape():\n        grad_p = ",
        ),
    },
    "backprop_2": {
        "a slope for each feature": ("(input_shape[-1],)", "()"),
        "should start at 0.25": (", initializer=start", ""),
        "Use the variable": ("self.slopes * ", "0.25 * "),
        "cut the chain": ("tf.maximum(inputs,", "tf.maximum(inputs.numpy(),"),
        "decide for each number": ("tf.maximum(", "max("),
        "nothing to train": (
            "self.add_weight(shape=(input_shape[-1],), initializer=start)",
            "start((input_shape[-1],))",
        ),
    },
}
