"""Write causal attention.

`queries`, `keys` and `values` are NumPy arrays with a row for each token. Return an array with a
row for each token too: the mixture of values that it receives, when it may see only itself and the
tokens before it. Scale the scores as the lesson does.

There may be any number of tokens, and a value need not be as long as a key.
"""

import numpy as np
import tensorflow as tf


def attend(queries, keys, values):
    raise NotImplementedError  # replace this line with your code
