import tensorflow as tf


def step(a, b, x, y, rate):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((a * x + b - y) ** 2)
    gradient_a, gradient_b = tape.gradient(loss, [a, b])
    # A gradient points uphill, so subtract it.
    a.assign_sub(rate * gradient_a)
    b.assign_sub(rate * gradient_b)
