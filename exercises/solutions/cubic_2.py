import tensorflow as tf


def fit_polynomial(x, y, degree, rate, steps):
    # A polynomial is a weighted sum whose features are the powers of x.
    powers = tf.stack([x**power for power in range(degree, -1, -1)], axis=1)
    coefficients = tf.Variable(tf.zeros(degree + 1))
    for _ in range(steps):
        with tf.GradientTape() as tape:
            predictions = tf.tensordot(powers, coefficients, axes=1)
            loss = tf.reduce_mean((predictions - y) ** 2)
        coefficients.assign_sub(rate * tape.gradient(loss, coefficients))
    return coefficients.numpy()
