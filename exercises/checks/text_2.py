from itertools import product

import keras
import numpy as np
import tensorflow as tf

from checks._models import KERAS_ERRORS, predictions, rate_advice, require_training
from tfguide import make_repeatable
from tfguide.exercise import Mistake

HINT = (
    'Start from the program in "Use your own CSV", and give the vectoriser `ngrams=2`, so that '
    '"not cold" is a token. Or use an `Embedding`, a `Conv1D` and global max pooling. Either way, '
    "adapt the vectoriser, put it inside the model, and end with two softmax units."
)
NEEDS_TENSOR = "Keras takes text as a tensor of strings. Pass it `tf.constant(texts)`."
NEEDS_ADAPT = "The vectoriser has no vocabulary yet. Call its `adapt` before you build the model."
ERRORS = KERAS_ERRORS | {
    "Unrecognized data type": NEEDS_TENSOR,
    "Invalid dtype: str": NEEDS_TENSOR,
    "Table not initialized": NEEDS_ADAPT,
    "set the layer's vocabulary": NEEDS_ADAPT,
    "Cast string to": 'The model expects numbers. Give its `Input` `dtype="string"`.',
    "must be fully-defined": "A dense layer needs rows of a known length. Call `adapt` before you "
    'build the model. Then either give the vectoriser `output_mode="multi_hot"`, or follow it with '
    "an `Embedding` and global pooling.",
    "must have rank": "The model gives an answer for each token. Pool over the positions first.",
}
MIN_ACCURACY = 0.95
DISHES = ["soup", "bread", "fish", "curry", "pie", "salad", "rice", "stew"]
PRAISE = ["tasty", "fresh", "lovely", "perfect", "delicious", "excellent"]
COMPLAINTS = ["cold", "stale", "bland", "burnt", "greasy", "awful"]


def create_splits():
    """Return the training and test `(texts, labels)`. A review and its reversal share a split."""
    combinations = list(product(DISHES, PRAISE, COMPLAINTS))
    np.random.default_rng(0).shuffle(combinations)
    texts = [
        f"The {dish} was {first}, not {second}"
        for dish, praise, complaint in combinations
        for first, second in [(complaint, praise), (praise, complaint)]
    ]
    labels = np.arange(len(texts)) % 2
    return (texts[:400], labels[:400]), (texts[400:], labels[400:])


def check(answer):
    make_repeatable(0)
    training_split, (texts, labels) = create_splits()
    model = answer.train_classifier(*training_split)
    inputs = getattr(model, "inputs", None)
    if isinstance(model, keras.Model) and inputs and inputs[0].dtype != "string":
        raise Mistake("Your model takes numbers. Put the vectoriser inside it, after the `Input`.")
    probabilities = predictions(model, tf.constant(texts), outputs=2)
    require_training(model)
    if not np.allclose(probabilities.sum(axis=1), 1, atol=1e-3):
        raise Mistake("The two outputs do not add up to 1. Give the last layer a softmax.")
    if np.allclose(probabilities[::2], probabilities[1::2], atol=1e-4):
        raise Mistake(
            "Your model gives a review and its reversal the same answer. It needs to see which "
            "words are adjacent: use `ngrams=2`, or a `Conv1D` layer."
        )
    accuracy = np.mean(probabilities.argmax(axis=1) == labels)
    if accuracy < MIN_ACCURACY:
        advice = rate_advice(model, 0.005, 0.05) or "Train it for more epochs."
        raise Mistake(
            f"It is right about {accuracy:.1%} of other reviews, and needs {MIN_ACCURACY:.0%}. "
            + advice
        )
