"""Forecast the daily sales of a shop that keeps growing.

Sales are in the tens of thousands, and have a weekly cycle and a steep trend. `windows` has a row
of 14 days for each training example, and `labels` has the day after each. Both are float32.

Return a trained Keras model that takes such windows, unscaled, and gives one number for each: the
next day's sales. It is scored on later days, when sales are higher than any that it has seen. Its
mean absolute error must be under half that of the better baseline, lag 1 or lag 7.
"""

import keras
import numpy as np


def train_forecaster(windows, labels):
    raise NotImplementedError  # replace this line with your code
