import tempfile
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from PIL import Image

from tfguide.datasets import load_mnist
from tfguide.exercise import Mistake, expect

HINT = (
    "Use `keras.models.load_model`, then `keras.utils.load_img` with a `color_mode`, a "
    "`target_size` and an `interpolation`, then `img_to_array`. `1 - pixels / 255` turns white "
    "into 0. Make a batch of one with `np.array([ink])`, and take the `np.argmax` of the result."
)
ERRORS = {
    "28, 3)": 'The file has three channels. Load it with `color_mode="grayscale"`.',
    "280, 280": "The picture is still at its full size. Give `load_img` a `target_size`.",
    "shape=(28, 28": "A model takes a batch, even of one picture: shape (1, 28, 28, 1).",
    "'Image'": "`load_img` gives a Pillow image. `keras.utils.img_to_array` makes it an array.",
}
ZOOM = 10


@keras.saving.register_keras_serializable("check")
class Witness(keras.layers.Layer):
    """Notes what the model is given, so that a wrong answer can be explained."""

    seen = None

    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        # XLA cannot compile `tf.numpy_function`, and with a GPU `predict` uses XLA by default.
        self.supports_jit = False

    def call(self, pictures):
        tf.numpy_function(self.note, [pictures], [])
        return pictures

    def compute_output_shape(self, shape):
        return shape

    def note(self, pictures):
        Witness.seen = np.array(pictures)


def check(answer):
    _, (images, labels) = load_mnist()
    with tempfile.TemporaryDirectory() as folder:
        for index in 0, 1:
            model_path, image_path = (str(Path(folder, f"{index}.{it}")) for it in ("keras", "png"))
            matcher(images[index], labels[index]).save(model_path)
            hatched(images[index]).save(image_path)
            Witness.seen = None
            digit = answer.read_digit(model_path, image_path)
            inspect(Witness.seen, images[index] / 255)
            if np.size(digit) == 10:
                raise Mistake("Those are the ten probabilities. Return the place of the largest.")
            expect(digit, labels[index])


def matcher(image, label):
    """A stand-in for a trained model, which knows just this one digit."""
    head = keras.layers.Dense(10, activation="softmax", use_bias=False)
    model = keras.Sequential([keras.Input((28, 28, 1)), Witness(), keras.layers.Flatten(), head])
    head.set_weights([np.outer(image / 255, np.eye(10)[label]) / 10])
    return model


def hatched(image):
    """The digit in thin lines, which lie between the pixels that sampling would keep."""
    ink = image.repeat(ZOOM, axis=0).repeat(ZOOM, axis=1)
    ink[:, np.isin(np.arange(28 * ZOOM) % ZOOM, [4, 5])] = 0
    return Image.fromarray(255 - ink).convert("RGB")


def inspect(seen, right):
    if seen is None:
        raise Mistake("The model was never asked. Load it, and give it the picture.")
    if not np.isfinite(seen).all():
        raise Mistake("The model was given NaN or infinity. Did you divide by 0? Divide by 255.")
    if seen.max() > 1.5:
        raise Mistake(
            f"The model was given pixels of up to {seen.max():.0f}. Scale them to 0 to 1."
        )
    if np.median(seen) > 0.5:
        raise Mistake("The model was given bright paper. It expects the background to be 0.")
    if abs(np.median(seen)) > 0.05:
        raise Mistake(f"The model was given paper of {np.median(seen):.2f}, which should be 0.")
    if seen.max() == 0:
        raise Mistake(
            "The model was given a blank page. Shrinking by keeping some pixels and dropping the "
            "rest can miss thin ink: choose an `interpolation` that averages."
        )
    if not (seen.max() >= 0.4 and np.corrcoef(seen.ravel(), right.ravel())[0, 1] >= 0.8):
        raise Mistake(
            f"The ink that the model was given, which peaks at {seen.max():.2g}, is not the "
            "digit's. Only shrink the picture, invert it, and divide once by 255."
        )
