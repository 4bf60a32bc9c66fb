import tensorflow as tf


def mean_squared_error(predictions, labels):
    # Flatten both, or a column minus a flat tensor would broadcast to every pairing.
    errors = tf.reshape(predictions, [-1]) - tf.reshape(labels, [-1])
    return tf.reduce_mean(errors**2)
