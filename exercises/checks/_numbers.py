"""The capstone's pictures of two-digit numbers, and what its checks share.

`write_number` and `make_pictures` are the ones on the capstone's page, and a test holds them equal.
"""

import keras
import numpy as np
from PIL import Image

from checks._models import is_finite
from tfguide.datasets import load_mnist
from tfguide.exercise import Mistake

GOAL = 0.88
TRAINING_PICTURES = 20_000

TRAINING_ERRORS = {
    "must call `compile()`": "Compile the model, with a loss, before you fit it.",
    "must have the same rank": "Each label is a plain digit, so the loss to use is "
    "sparse_categorical_crossentropy.",
    "target.ndim - 1": "Each picture has two labels, so the output must have shape (2, 10). "
    "End with Dense(20), Reshape((2, 10)) and Softmax().",
    "up until the last dimension": "Each picture has two labels, so the output must have shape "
    "(2, 10). End with Dense(20), Reshape((2, 10)) and Softmax().",
    "total size of the tensor must be unchanged": "Reshape((2, 10)) needs just 20 numbers for each "
    "picture. Put Flatten or global pooling before the Dense(20).",
    "would be negative": "Each stride and each pooling shrinks the maps, and they have become "
    'smaller than a kernel. Leave one out, or use padding="same".',
}


def write_number(first, second, rng):
    size = int(rng.uniform(20, 29))
    step = int(size * rng.uniform(0.6, 0.85))
    top = int(rng.uniform(0, 29 - size))
    left = int(rng.uniform(0, 57 - size - step))
    ink = np.zeros((28, 56))
    for digit, x in (first, left), (second, left + step):
        digit = np.array(Image.fromarray(digit).resize((size, size)))
        ink[top : top + size, x : x + size] += digit / 255

    light = np.linspace(rng.uniform(100, 250), rng.uniform(100, 250), 56)
    pen = rng.uniform(0.3, 0.9)  # from pale pencil to black
    picture = light * (1 - pen * ink.clip(0, 1)) + rng.normal(0, 2, (28, 56))
    return picture.clip(0, 255).reshape(28, 56, 1)


def make_pictures(images, labels, count, rng):
    pairs = rng.integers(len(images), size=(count, 2))
    pictures = [write_number(*images[pair], rng) for pair in pairs]
    return np.array(pictures, dtype="float32"), labels[pairs]


def examples(part, count):
    """Pictures and their labels. The three parts share no handwriting, and never change."""
    (images, labels), test = load_mnist()
    seed, digits = {
        "training": (1, (images[:54_000], labels[:54_000])),
        "validation": (2, (images[54_000:], labels[54_000:])),
        "test": (3, test),
    }[part]
    return make_pictures(*digits, count, np.random.default_rng(seed))


def cleaned(pictures):
    """What a right answer to stage 2 makes of the pictures."""
    paper = keras.ops.max_pool(pictures, 7, strides=1, padding="same")
    ink = keras.ops.convert_to_numpy((paper - pictures) / (paper + 1))
    return ink / (ink.max(axis=(1, 2), keepdims=True) + 0.01)


def require_model(model, function):
    if isinstance(model, keras.callbacks.History):
        raise Mistake("You returned what `fit` returns, its history. Return the model itself.")
    if not isinstance(model, keras.Model):
        raise Mistake(f"`{function}` must return a Keras model, but it returned {model!r:.80}.")


def digits_read(model, pictures):
    """The two digits that `model` reads in each picture, once its output is known to be sound."""
    probabilities = np.asarray(model.predict(pictures, batch_size=250, verbose=0))
    if probabilities.shape != (len(pictures), 2, 10):
        raise Mistake(
            f"For {len(pictures)} pictures your model's output has shape {probabilities.shape}, "
            f"not {len(pictures), 2, 10}. End with Dense(20), Reshape((2, 10)) and Softmax()."
        )
    if not is_finite(model, probabilities):
        raise Mistake("Training blew up, and left NaN in the model. Try a smaller learning rate.")
    if probabilities.min() < 0 or not np.allclose(probabilities.sum(axis=2), 1, atol=1e-3):
        raise Mistake(
            "Each digit's ten outputs must add up to 1. Put Softmax() last, after the Reshape, "
            "and give Dense(20) no activation."
        )
    return probabilities.argmax(axis=2)


def share_right(digits, labels):
    return np.mean((digits == labels).all(axis=1))
