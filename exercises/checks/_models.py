"""What the checks of trained Keras models share."""

import keras
import numpy as np

from tfguide.exercise import Mistake

_ONE_EXAMPLE = (
    "The model's `Input` does not fit the data. It takes the shape of one example, which is the "
    "data's shape without its first number."
)
KERAS_ERRORS = {
    "must call `compile()`": "Compile the model, with a loss, before you fit it.",
    "No loss to compute": "`compile` needs a loss too: pass it `loss=`.",
    "Invalid input shape for input": _ONE_EXAMPLE,
    "is incompatible with the layer": _ONE_EXAMPLE,
    "to a shape": "A shape is a tuple. For one number that needs a comma, as in `shape=(1,)`.",
}


def predictions(model, x, outputs):
    """What `model` says of `x`, once it is known to be a model with the right input and outputs."""
    if isinstance(model, keras.callbacks.History):
        raise Mistake("You returned what `fit` returns, its history. Return the model itself.")
    if not isinstance(model, keras.Model):
        raise Mistake(f"Your function must return the Keras model, but it returned {model!r:.80}.")
    _require_input(model, tuple(np.shape(x)[1:]))
    values = keras.ops.convert_to_numpy(model(x))
    if values.ndim > 2 and np.ndim(x) > 2:
        raise Mistake("A dense layer wants each example in one row. Put `Flatten` before it.")
    if values.shape[1:] != (outputs,):
        advice = f"The last layer needs {outputs} unit{'s' * (outputs > 1)}."
        raise Mistake(
            f"For {len(x)} examples your model's output has shape {values.shape}, not "
            f"{len(x), outputs}. {advice if values.ndim == 2 else _ONE_EXAMPLE}"
        )
    return values


def require_training(model):
    optimizer = getattr(model, "optimizer", None)
    if optimizer is None:
        raise Mistake("Your model has not been trained. Compile it, and then call `fit`.")
    if int(optimizer.iterations) == 0:
        raise Mistake("Your model has not been trained. It is compiled, so now call `fit`.")


def is_finite(model, outputs):
    """Whether `outputs` and the weights are all finite. On some CPUs ReLU turns NaN into 0, so the
    outputs alone can hide it."""
    return all(np.isfinite(array).all() for array in (outputs, *model.get_weights()))


def has_activation(model):
    """Whether any layer has, or is, an activation other than softmax."""
    return any(_activation(layer) not in ("linear", "softmax") for layer in model.layers)


def last_activation(model):
    """The name of the activation on the output, whether in a `Dense` or in a layer of its own."""
    return _activation(model.layers[-1])


def rate_advice(model, low, high):
    """What to do about an optimiser that is not Adam at a rate from `low` to `high`, or ""."""
    rate = float(f"{float(model.optimizer.learning_rate):.4g}")
    if not isinstance(model.optimizer, keras.optimizers.Adam):
        return f"Try the optimiser Adam, with a learning rate from {low} to {high}."
    if low <= rate <= high:
        return ""
    size = "small" if rate < low else "large"
    return f"A learning rate of {rate:g} is {size} for this. Try one from {low} to {high}."


def _activation(layer):
    name = type(layer).__name__.lower()
    is_one = name == "softmax" or name.endswith("elu")
    return layer.get_config().get("activation", name if is_one else "linear")


def _require_input(model, example):
    """Keras lets some wrong `Input`s through `fit`, as it adds and drops axes of length 1."""
    shape = getattr(model, "input_shape", None)
    if not isinstance(shape, tuple) or None in shape[1:]:
        return
    if np.prod(shape[1:]) != np.prod(example):
        raise Mistake(
            f"Your `Input` has shape {shape[1:]}. It takes the shape of one example, however many "
            f"there are: `keras.Input(shape={example})`."
        )
