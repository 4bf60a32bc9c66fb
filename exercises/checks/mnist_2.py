import keras
import numpy as np

from checks._models import (
    KERAS_ERRORS,
    has_activation,
    is_finite,
    predictions,
    rate_advice,
    require_training,
)
from tfguide import make_repeatable
from tfguide.datasets import load_mnist
from tfguide.exercise import Mistake, expect

HINT = (
    "In `prepare`, add the channel axis with `reshape`, and divide by 255. In `train`, stack an "
    "`Input`, `Flatten`, a `Dense` layer with ReLU and a `Dense` layer of 10 with softmax. Compile "
    "with Adam and `sparse_categorical_crossentropy`, and fit for five epochs or so."
)
_LOSS = "the loss to use is `sparse_categorical_crossentropy`."
_NOT_A_QUANTITY = f"A digit is a choice, not a quantity, so {_LOSS}"
ERRORS = KERAS_ERRORS | {
    "must have the same rank": f"Each label is a plain number, so {_LOSS}",
    "target.ndim - 1": "A dense layer wants each example in one row. Put `Flatten` before it.",
    "compile_loss/m": _NOT_A_QUANTITY,
    "SparseSoftmaxCrossEntropy": "The last layer needs a unit for each of the ten digits.",
    "Cannot cast ufunc": "`/=` cannot store fractions in an array of integers. Use `/`.",
    "cannot reshape array": "`prepare` may get any number of images. Write -1 for that number.",
}
TARGET = 0.92


def check(answer):
    make_repeatable(0)
    (images, labels), _ = load_mnist()
    for sample in images[:2] // 2, images[2:7]:  # the first are faint, with no pixel of 255
        check_prepare(answer, sample)

    model = answer.train(answer.prepare(images[:10_000]), labels[:10_000])
    held, held_labels = np.float32(answer.prepare(images[-5_000:])), labels[-5_000:]
    accuracy = np.mean(logits(model, held).argmax(axis=1) == held_labels)
    require_training(model)
    if not has_activation(model) and is_linear(model, held[:100], held[100:200]):
        layers = sum(isinstance(layer, keras.layers.Dense) for layer in model.layers)
        remedy = "Give the hidden layer an activation" if layers > 1 else "Add a hidden layer"
        raise Mistake(
            f"It reads {accuracy:.1%}, but nothing in it bends: each logit is just a weighted sum "
            f'of the pixels. {remedy}, with `activation="relu"`.'
        )
    if accuracy < TARGET:
        score = f"It reads {accuracy:.1%} of unseen digits, and needs {TARGET:.0%}."
        raise Mistake(f"{score} {diagnose(model)}")


def check_prepare(answer, sample):
    right = sample[..., None] / 255
    mistakes = {
        "`prepare` leaves the input unscaled. Divide the pixels by 255 there.": sample[..., None],
        "`prepare` must scale the pixels, and add the channel axis.": sample,
        "`prepare` must add the channel axis, to give (examples, 28, 28, 1).": sample / 255,
        "`prepare` must keep the rows and columns, as (examples, 28, 28, 1). The model can "
        "flatten them.": right.reshape(-1, 784),
        "Whole numbers cannot hold fractions, so the ink is wiped out. Use `/`, not `//`, and keep "
        "the result as floats.": sample[..., None] // 255,
        "Divide by 255, not by the brightest pixel, so that every image is scaled alike.": (
            right / right.max()
        ),
        "The brightest pixel is 255, not 256.": sample[..., None] / 256,
    }
    expect(answer.prepare(sample.copy()), right, mistakes)


def logits(model, x):
    """The ten scores of each image, less their mean, whether or not the model ends in softmax."""
    outputs = predictions(model, x, outputs=10).astype(float)
    if not is_finite(model, outputs):
        raise Mistake("Training blew up, and left NaN in the model. Try a smaller learning rate.")
    loss = getattr(model, "loss", None)
    if outputs.min() >= 0 and np.allclose(outputs.sum(axis=1), 1, atol=1e-3):
        outputs = np.log(np.where(outputs > 1e-30, outputs, 1e-30))
    elif not (isinstance(loss, keras.Loss) and loss.get_config().get("from_logits")):
        raise Mistake("The ten outputs do not add up to 1. Give the last layer a softmax.")
    return outputs - outputs.mean(axis=1, keepdims=True)


def is_linear(model, first, second):
    """Whether the scores of a blend of two images are that blend of their scores, and not fixed."""
    first, second = first / 4, second / 4  # faint, so that no probability rounds to 0
    one, other = logits(model, first), logits(model, second)
    blend = logits(model, (first + second) / 2)
    return np.abs(blend - (one + other) / 2).max() < 1e-3 * np.abs(one - other).max()


def diagnose(model):
    if any(isinstance(layer, keras.layers.Rescaling) for layer in model.layers):
        return "`prepare` has scaled the pixels already, so take `Rescaling` out of the model."
    if "crossentropy" not in str(model.loss).lower():
        return _NOT_A_QUANTITY
    hidden = [layer for layer in model.layers if isinstance(layer, keras.layers.Dense)][:-1]
    if any(layer.activation is keras.activations.softmax for layer in hidden):
        return "Softmax belongs on the last layer only. Give the hidden layer ReLU."
    if advice := rate_advice(model, 0.001, 0.01):
        return advice
    if min((layer.units for layer in hidden), default=32) < 32:
        return "That is a narrow hidden layer for ten digits. Try 64 units."
    steps = int(model.optimizer.iterations)
    return f"It has more to learn after {steps:,} steps. Try more epochs."
