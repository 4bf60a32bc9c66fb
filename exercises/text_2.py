"""Classify reviews in which the order of the words matters.

"The soup was tasty, not cold" is praise, and "The soup was cold, not tasty" is a complaint. They
have the same words, so neither a plain bag of words nor a mean of embeddings can tell them apart.

`texts` is a Python list of such reviews. `labels` is a NumPy array, with 1 for praise and 0 for a
complaint. Return a trained Keras model that takes a tensor of strings, and outputs two
probabilities for each: complaint, and then praise. It must be right about 95% of other reviews.
"""

import keras
import tensorflow as tf
from keras import layers


def train_classifier(texts, labels):
    raise NotImplementedError  # replace this line with your code
