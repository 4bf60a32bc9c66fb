import numpy as np
import tensorflow as tf


def attend(queries, keys, values):
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    allowed = np.tril(np.ones(scores.shape, bool))
    weights = tf.nn.softmax(np.where(allowed, scores, -np.inf)).numpy()
    return weights @ values
