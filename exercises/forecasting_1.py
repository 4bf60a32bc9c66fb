"""Cut a series into examples for any horizon.

`values` is a NumPy array, in order of time. Return two arrays: the windows, each of `length`
values in a row, and a label for each. The label comes `horizon` values after the window's
last, so a horizon of 1 gives the lesson's examples. Return every window that has a label, in order.

With the values 10 to 16, a length of 3 and a horizon of 2, the first window is `[10, 11, 12]` and
its label is 14. Use slices, or the lesson's Keras function.
"""

import numpy as np


def make_examples(values, length, horizon):
    raise NotImplementedError  # replace this line with your code
