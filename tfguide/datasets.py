"""Data sets that ship with the package, so that no lesson needs a download."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Digits = tuple[NDArray[np.uint8], NDArray[np.uint8]]


def load_mnist() -> tuple[Digits, Digits]:
    """Return `(x_train, y_train), (x_test, y_test)`, as `keras.datasets.mnist.load_data` does.

    MNIST is copyright Yann LeCun and Corinna Cortes, under CC BY-SA 3.0.
    """
    with np.load(Path(__file__).parent / "data" / "mnist.npz") as arrays:
        return (arrays["x_train"], arrays["y_train"]), (arrays["x_test"], arrays["y_test"])
