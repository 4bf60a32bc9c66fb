import numpy as np
import tensorflow as tf


def compute_top_k_probabilities(logits, temperature, k):
    cutoff = np.sort(logits)[-k]  # the smallest logit that is kept
    kept = np.where(logits >= cutoff, logits, -np.inf)
    return tf.nn.softmax(kept / temperature).numpy()
