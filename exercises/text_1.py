"""Average a batch's embeddings, leaving out the padding.

Do the work of `Embedding` and `GlobalAveragePooling1D` yourself, in NumPy. `indices` is an integer
array with a row for each text, padded with zeros. `table` has a row for each token in the
vocabulary, and its row 0 is not all zeros.

Return an array with a row for each text: the mean of the vectors of its real tokens. If a text is
all padding, give it a row of zeros.
"""

import numpy as np


def average_embeddings(indices, table):
    raise NotImplementedError  # replace this line with your code
