"""Sample from only the likeliest tokens.

A high temperature gives variety, but now and then it draws a very unlikely token. *Top-k sampling*
prevents that: only the `k` tokens with the largest logits may be drawn.

`logits` is a NumPy vector, with no two alike, and `temperature` is above 0. Return the probability
of each token, in the same order. Those outside the top `k` get 0. The others share a total of 1,
as softmax would share it at that temperature. Leave `logits` as it is.
"""

import numpy as np
import tensorflow as tf


def compute_top_k_probabilities(logits, temperature, k):
    raise NotImplementedError  # replace this line with your code
