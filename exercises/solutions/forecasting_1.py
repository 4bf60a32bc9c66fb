import numpy as np


def make_examples(values, length, horizon):
    labels = values[length + horizon - 1 :]
    windows = [values[start : start + length] for start in range(len(labels))]
    return np.array(windows), labels
