import tempfile
from pathlib import Path

import keras
import numpy as np

from checks._numbers import require_model
from tfguide.exercise import Mistake

HINT = (
    "Start from `pictures = keras.Input(shape=(28, 56, 1))`. The pooling layer gives `paper`, "
    "because no stroke fills a whole square. The share of light taken away is "
    "`(paper - pictures) / (paper + 1)`. Divide that by its largest value in each picture, "
    "`keras.ops.max(ink, axis=(1, 2), keepdims=True)`, plus 0.01, and return "
    "`keras.Model(pictures, result)`."
)
ERRORS = {
    "KerasTensor cannot be used as input to a TensorFlow": "While a model is being laid out, use "
    "`keras.ops` in place of `tf`: `keras.ops.max` for `tf.reduce_max`.",
    "KerasTensor is symbolic": "While a model is being laid out there are no numbers yet for "
    "NumPy to work on. Use `keras.ops`.",
    "broadcast": 'Two shapes do not match. Pool with `strides=1` and `padding="same"`, and take '
    "a largest value with `keepdims=True`.",
}
BLANK_NOT_FINITE = (
    "A blank page, white or black, gives NaN: something was divided by zero. Add a little to "
    "whatever you divide by."
)
NOT_FINITE = (
    "A page with writing on it gives NaN or infinity. Look for a division by 0, or for the root or "
    "logarithm of a negative number."
)

# Two upright strokes, one at each side of the page.
STROKES = np.zeros((28, 56, 1))
STROKES[5:23, 9:12] = STROKES[5:23, 44:47] = 1
LEFT, RIGHT, PAPER = (14, 10, 0), (14, 45, 0), STROKES == 0


def page(left=240, right=240, pen=0.9):
    return np.linspace(left, right, 56)[:, None] * (1 - pen * STROKES)


def check(answer):
    cleaner = answer.make_cleaner()
    require_model(cleaner, "make_cleaner")

    def clean(*pages):
        results = keras.ops.convert_to_numpy(cleaner(np.array(pages, "float32")))
        if not np.isfinite(results).all():
            raise Mistake(NOT_FINITE if np.ptp(pages[0]) else BLANK_NOT_FINITE)
        return results

    [plain] = clean(page())
    if plain.shape != STROKES.shape:
        raise Mistake(f"A cleaned picture has shape {plain.shape}. Keep it {STROKES.shape}.")
    clean(page(pen=0), page(0, 0))  # blank pages need only a finite result
    if plain[PAPER].mean() > plain[LEFT]:
        raise Mistake("The paper comes out brighter than the ink. Turn them round.")
    if plain.max() > 1.2:
        raise Mistake(f"The ink comes out as {plain.max():.3g}. Scale it to about 1.")

    [shaded] = clean(page(100, 250, pen=0.6))
    if (stain := max(abs(it[PAPER]).max() for it in (plain, shaded))) > 0.2:
        raise Mistake(
            f"Bare paper comes out as much as {stain:.2f} from 0, when one side of the page is in "
            "shadow. Compare each pixel with the paper near it."
        )
    if abs(shaded[LEFT] - shaded[RIGHT]) > 0.15:
        raise Mistake(
            f"One pen gives {shaded[LEFT]:.2f} in shadow and {shaded[RIGHT]:.2f} in the light. Ink "
            "takes away a share of the light, so divide by the paper's brightness."
        )
    [pencil] = clean(page(pen=0.3))
    if (weakest := min(pencil[LEFT], plain[LEFT], shaded[LEFT])) < 0.8:
        raise Mistake(
            f"A pale pencil comes out as {weakest:.2f}, and should be near 1. Divide by the "
            "picture's strongest ink."
        )
    if not np.allclose(clean(page(pen=0.3), page())[0], pencil, atol=1e-3):
        raise Mistake(
            "A picture's result depends on the others in its batch. Take the largest value over "
            "`axis=(1, 2)`, so that each picture has its own."
        )

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "cleaner.keras"
        try:
            cleaner.save(path)
            keras.models.load_model(path)
        except (TypeError, ValueError, NotImplementedError):
            loads = False
        else:
            loads = not any(isinstance(layer, keras.layers.Lambda) for layer in cleaner.layers)
    if not loads:
        raise Mistake(
            "It cleans well, but another program could not load it: a Lambda, or a layer of your "
            "own, needs your Python code too. Use Keras's layers, `keras.ops` and arithmetic."
        )
