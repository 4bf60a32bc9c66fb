import tensorflow as tf


def predict(x, weights, bias):
    # (days, features) with (features,) gives (days,): one weighted sum for each row.
    return tf.tensordot(x, weights, axes=1) + bias
