import keras
import numpy as np


def train_forecaster(windows, labels):
    std = float(np.std(labels - windows[:, -1]))

    inputs = keras.Input(shape=windows.shape[1:])
    last = inputs[:, -1:]
    hidden = keras.layers.Dense(32, activation="relu")((inputs - last) / std)
    change = keras.layers.Dense(1)(hidden) * std
    model = keras.Model(inputs, last + change)

    schedule = keras.optimizers.schedules.CosineDecay(0.02, 10 * len(windows) // 32)
    model.compile(keras.optimizers.Adam(schedule), loss="mean_absolute_error")
    model.fit(windows, labels, batch_size=32, epochs=10, verbose=0)
    return model
