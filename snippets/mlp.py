"""Fit the same curve with no formula: a neural network with one hidden layer."""

import keras
import numpy as np
import tensorflow as tf

from _figures import mlp as draw
from _figures import mlp_starts
from _labs import mlp as lab
from tfguide import claim, make_repeatable

SEED = 0
COEFFICIENTS = [-0.8, -0.2, 0.9, 0.5]
SIGMA = 0.04
UNITS = 8
LEARNING_RATE = 0.01
BATCH_SIZE = 10
EPOCHS = 50

make_repeatable(SEED)

# %% data
rng = np.random.default_rng(SEED)


def sample():
    """Draw 200 noisy points as columns: one row for each example."""
    x = rng.uniform(-1, 1, size=(200, 1))
    noise = SIGMA * rng.normal(size=(200, 1))
    return x, np.polyval(COEFFICIENTS, x) + noise


x_train, y_train = sample()  # to learn from
x_val, y_val = sample()  # held out, to judge by

line = np.polyfit(x_train[:, 0], y_train[:, 0], deg=1)
line_loss = np.mean((np.polyval(line, x_val) - y_val) ** 2)
print(f"validation loss of the line: {line_loss:.4f}")

# %% model
keras.utils.set_random_seed(SEED)

model = keras.Sequential(
    [
        keras.Input(shape=(1,)),
        keras.layers.Dense(UNITS, activation="relu"),
        keras.layers.Dense(1),
    ]
)
model.summary()

# %% by_hand
start = model.get_weights()
w, b, v, c = start
half = np.array([[0.5]], dtype="float32")  # one example, with one feature

hidden = tf.nn.relu(half @ w + b)  # a column for each unit
by_hand = hidden @ v + c
by_keras = model.predict(half, verbose=0)
print("by hand:", by_hand.numpy())
print("Keras:  ", by_keras)

# %% train
model.compile(
    optimizer=keras.optimizers.Adam(learning_rate=LEARNING_RATE),
    loss="mean_squared_error",
)
history = model.fit(
    x_train,
    y_train,
    batch_size=BATCH_SIZE,
    epochs=EPOCHS,
    validation_data=(x_val, y_val),
    verbose=2,
)

# %% losses
steps = history.params["steps"]
noise_floor = SIGMA**2
draw.losses(history.history, line_loss, noise_floor)

# %% evaluate
val_loss = model.evaluate(x_val, y_val, verbose=0)
print(f"validation loss of the network: {val_loss:.4f}")

grid = np.linspace(-1, 1, 101).reshape(-1, 1)
curve = model.predict(grid, verbose=0)
truth = np.polyval(COEFFICIENTS, grid)
print(f"at x = -1: network {curve[0, 0]:.2f}, cubic {truth[0, 0]:.2f}")

# %% fit_figure
draw.fit(x_train, y_train, grid, curve, truth, line)

# %% units
draw.units(x_train, y_train, grid, model.get_weights())

# %% beyond
far_guess = model.predict(np.array([[3.0]]), verbose=0)[0, 0]
far_truth = np.polyval(COEFFICIENTS, 3.0)
print(f"at x = 3: network {far_guess:.1f}, cubic {far_truth:.1f}")

# %% beyond_figure
draw.beyond(x_train, y_train, model, COEFFICIENTS)

# %% no_activation
linear = keras.Sequential(
    [
        keras.Input(shape=(1,)),
        keras.layers.Dense(UNITS),  # the mistake: no activation
        keras.layers.Dense(1),
    ]
)
linear.compile(
    optimizer=keras.optimizers.Adam(learning_rate=LEARNING_RATE),
    loss="mean_squared_error",
)
linear.fit(x_train, y_train, batch_size=BATCH_SIZE, epochs=5, verbose=0)
linear_loss = linear.evaluate(x_val, y_val, verbose=0)

straight = linear.predict(np.linspace(-1, 1, 5).reshape(-1, 1), verbose=0)
print("predictions:", straight[:, 0])
print("each rises by:", straight[1:, 0] - straight[:-1, 0])

# %% starts
settings = {
    "as above": (UNITS, LEARNING_RATE),
    "rate 0.001": (UNITS, 0.001),
    "32 units": (32, LEARNING_RATE),
}
losses = mlp_starts.train(settings, x_train, y_train, x_val, y_val, BATCH_SIZE, EPOCHS)
draw.starts(losses, line_loss, noise_floor)

usual, slow, wide = losses.values()  # each from the best start to the worst
typical, typical_slow, typical_wide = np.median([usual, slow, wide], axis=1)
starts = len(usual)

# %% claims
claim("Three parameters a unit, and one more", model.count_params(), equals=3 * UNITS + 1)
w, b, v, c = start
untrained_loss = np.mean((np.maximum(0, x_val @ w + b) @ v + c - y_val) ** 2)
claim("Untrained, it is far worse than the line", untrained_loss, at_least=2 * line_loss)
w, b, v, c = model.get_weights()
ramps = np.maximum(0, grid @ w + b) @ v + c
claim("Keras computes a sum of ramps", curve, near=ramps, within=1e-5)
claim("By hand we get what Keras gets", by_hand, near=by_keras, within=1e-5)
misses = model.predict(x_val, verbose=0) - y_val
claim("evaluate gives the mean squared error", val_loss, near=np.mean(misses**2), within=1e-6)
claim("An epoch has a step for each batch", steps, equals=np.ceil(len(x_train) / BATCH_SIZE))
claim("The log ends on that loss", history.history["val_loss"][-1], near=val_loss, within=1e-6)
claim("The trained network beats the best line", val_loss, at_most=line_loss)
claim("No network beats the noise", [usual, slow, wide], at_least=0.6 * noise_floor)
directions = np.sign(np.diff(truth[:, 0]))
turns = directions[1:][np.diff(directions).nonzero()]
claim("The cubic turns twice: up, then down", turns, equals=[1, -1])

outside = np.array([[2], [3], [4]]) * max(1, np.abs(b / w).max())
slopes = np.diff(model.predict(outside, verbose=0)[:, 0]) / np.diff(outside[:, 0])
claim("Past its last bend it is straight", slopes[0], near=slopes[1], within=1e-4)
claim("Among the points it is near the cubic", np.mean(abs(curve - truth)), at_most=0.08)
claim("At x = 3 it is far from the cubic", abs(far_guess - far_truth), at_least=15)
left_miss = model.predict(np.array([[-3.0]]), verbose=0) - np.polyval(COEFFICIENTS, -3.0)
claim("At x = −3 it is far from it too", abs(left_miss), at_least=10)

claim("With no activation it is straight", np.diff(straight[:, 0], 2), near=0, within=1e-5)
claim("It has as many parameters", linear.count_params(), equals=model.count_params())
claim("It scores like the line", linear_loss / line_loss, at_least=0.8, at_most=1.25)
line_train_loss = np.mean((np.polyval(line, x_train) - y_train) ** 2)
excess = linear.evaluate(x_train, y_train, verbose=0) - line_train_loss
claim("On the training set it cannot beat the line", excess, at_least=-1e-7)

claim("A typical start has under a third of the line's loss", typical, at_most=line_loss / 3)
default_rate = keras.optimizers.Adam().learning_rate
claim("Adam's default rate is 0.001", float(default_rate), near=0.001, within=1e-9)
claim("Rate 0.001 is typically much worse", typical_slow, at_least=1.5 * typical)
claim("The start alone changes the loss by over 30%", usual[-1] / usual[0], at_least=1.3)
claim("32 units matter less than the start", typical_wide, near=typical, within=np.ptp(usual))
claim("The best of 8 units beats the worst of 32", usual[0], at_most=wide[-1])

# %% lab
training, validation = (x_train, y_train), (x_val, y_val)
lab.publish_data(training, validation, COEFFICIENTS, SIGMA)
lab.publish_replay(model, start, training, validation, BATCH_SIZE, EPOCHS)
