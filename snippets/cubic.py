"""Fit a cubic curve to noisy points, and find out how low a loss can go."""

import keras
import numpy as np
import tensorflow as tf

from _figures import cubic as draw
from tfguide import claim, make_repeatable, publish

SEED = 0
COEFFICIENTS = [-0.8, -0.2, 0.9, 0.5]  # the true a, b, c and d
SIGMA = 0.04  # the typical size of the noise
LEARNING_RATE = 0.8
STEPS = 500

make_repeatable(SEED)

# %% data
rng = np.random.default_rng(SEED)
x = rng.uniform(-1, 1, size=200).astype("float32")
noise = rng.normal(size=200).astype("float32")
y = (np.polyval(COEFFICIENTS, x) + SIGMA * noise).astype("float32")
draw.points(x, y)

# %% train
a, b, c, d = variables = [tf.Variable(0.0) for _ in range(4)]
optimizer = keras.optimizers.SGD(learning_rate=LEARNING_RATE)


def predict(x):
    return a * x**3 + b * x**2 + c * x + d


@tf.function
def step(x, y):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((predict(x) - y) ** 2)
    optimizer.apply(tape.gradient(loss, variables), variables)
    return loss


def train(x, y, steps=STEPS):
    """Start from zero. Return the coefficients, and each step's loss."""
    for variable in variables:
        variable.assign(0.0)
    losses = [float(step(x, y)) for _ in range(steps)]
    return tf.stack(variables).numpy(), losses


learned, losses = train(x, y)
final_loss = losses[-1]
print(f"loss after {STEPS} steps: {final_loss:.5f}")

# %% fit
draw.fit(x, y, learned, COEFFICIENTS)

# %% floor
noise_floor = SIGMA**2
draw.losses(losses, noise_floor)

# %% exact
exact = np.polyfit(x, y, deg=3)
print("true:   ", COEFFICIENTS)
print("learned:", learned.round(3))
print("exact:  ", exact.round(3))

# %% early
early, _ = train(x, y, steps=50)
print("after 50 steps:", early.round(3))

# %% early_figure
early_gap = np.mean(abs(np.polyval(early, x) - np.polyval(exact, x)))
draw.early(x, y, early, exact)

# %% broadcast
column = x.reshape(-1, 1)
errors = predict(column) - y
print(predict(column).shape, "minus", y.shape, "has shape", errors.shape)

flat, wrong_losses = train(column, y)
print(f"the loss falls from {wrong_losses[0]:.3f} to {wrong_losses[-1]:.3f}")
print("learned:", flat.round(3), "mean of y:", np.mean(y).round(3))


# %% experiments
def losses_at(rate):
    optimizer.learning_rate = rate
    return train(x, y, steps=200)[1]


noisier, noisier_losses = train(x, y + SIGMA * noise)
# Descent is stable while the rate times the loss's sharpest curvature stays below 2.
limit = len(x) / np.linalg.norm(np.vander(x, 4), ord=2) ** 2
below, above = losses_at(0.98 * limit), losses_at(1.02 * limit)

# %% claims
true_loss = np.mean((SIGMA * noise) ** 2)
claim("It matches least squares to three decimals", learned, near=exact, within=5e-4)
claim("The coefficients are close to the true ones", learned, near=COEFFICIENTS, within=2 * SIGMA)
claim("The best curve is not quite the true one", np.max(abs(exact - COEFFICIENTS)), at_least=1e-3)
claim("The loss ends near the noise floor", final_loss / noise_floor, near=1, within=0.35)
claim("On these points it beats the true curve", final_loss, at_most=true_loss)
fall = (losses[0] - losses[49]) / (losses[0] - final_loss)
claim("Most of the loss's fall is over by step 50", fall, at_least=0.95)
claim("After 50 steps the curve is off by about σ, or less", early_gap, at_most=1.2 * SIGMA)
claim("After 50 steps a is still far too high", early[0] - exact[0], at_least=0.15)
claim("After 50 steps c is too low, which hides it", early[2] - exact[2], at_most=-0.1)
off = abs(early - COEFFICIENTS)
claim("After 50 steps a and c are furthest out", off[[0, 2]], at_least=np.max(off[[1, 3]]))
claim("A column minus a vector is a square", list(errors.shape), equals=[200, 200])
claim("That loss trains a flat line at the mean", flat, near=[0, 0, 0, np.mean(y)], within=1e-3)
claim("That loss still falls", wrong_losses[-1] / wrong_losses[0], at_most=0.5)
claim("It stops far above the noise floor", wrong_losses[-1] / noise_floor, at_least=10)
claim("The limit lies between our rate and 1", limit, at_least=LEARNING_RATE, at_most=0.99)
claim("Just below the limit, training works", below[-1] / final_loss, at_most=1.1)
claim("Just above the limit, training diverges", above[-1] / losses[0], at_least=1000)
claim("Twice the noise, four times the loss", noisier_losses[-1] / final_loss, near=4, within=0.01)
doubled = 2 * learned - COEFFICIENTS
claim("Twice the noise, twice each coefficient's error", noisier, near=doubled, within=1e-3)

# %% lab
publish(x=x, noise=noise, coefficients=COEFFICIENTS, sigma=SIGMA)
publish(rate=LEARNING_RATE, steps=STEPS, learned=learned)
