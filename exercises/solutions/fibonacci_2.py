import tensorflow as tf


def fit_line(x, y):
    """Return a and b such that y is close to a * x + b. It needs x to run from about 0 to 1."""
    x, y = tf.cast(x, tf.float32), tf.cast(y, tf.float32)
    a, b = tf.Variable(0.0), tf.Variable(0.0)
    for _ in range(200):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean((a * x + b - y) ** 2)
        gradient_a, gradient_b = tape.gradient(loss, [a, b])
        a.assign_sub(0.5 * gradient_a)
        b.assign_sub(0.5 * gradient_b)
    return float(a), float(b)


def predict_next(terms):
    before, after = terms[:-1], terms[1:]
    lowest = before.min()
    span = before.max() - lowest
    a, b = fit_line((before - lowest) / span, (after - lowest) / span)
    # The line knows only scaled numbers: scale what goes in, and unscale what comes out.
    scaled = (terms[-1] - lowest) / span
    return (a * scaled + b) * span + lowest
