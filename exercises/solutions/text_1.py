import numpy as np


def average_embeddings(indices, table):
    vectors = table[indices]  # (texts, positions, embedding size)
    mask = indices > 0
    totals = np.sum(vectors * mask[:, :, np.newaxis], axis=1)
    token_counts = np.sum(mask, axis=1, keepdims=True)
    return totals / np.maximum(token_counts, 1)
