import tensorflow as tf


def row_means(table):
    # Cast first: the mean of integers is an integer, so its fraction would be lost.
    return tf.reduce_mean(tf.cast(table, tf.float32), axis=1)
