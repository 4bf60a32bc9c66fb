import tensorflow as tf


def forecast_loss(cases, countries, weights, bias):
    x = tf.stack([cases, countries], axis=1)
    forecasts = tf.tensordot(x, weights, axes=1) + bias
    # The last day's forecast has no next day to meet, and nobody forecast the first day.
    errors = forecasts[:-1] - cases[1:]
    return tf.reduce_mean(errors**2)
