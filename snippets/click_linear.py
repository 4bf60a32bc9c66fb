"""Linear regression, live: a line follows points that arrive one click at a time."""

import keras
import numpy as np
import tensorflow as tf

from _figures import click_linear as draw
from tfguide import claim, make_repeatable, publish

LEARNING_RATE = 0.5
STEPS = 300  # after each click

make_repeatable()

# %% data
WIDTH, HEIGHT = 600, 400
across = tf.constant([120.0, 420.0, 540.0, 60.0, 270.0, 360.0])
down = tf.constant([220.0, 200.0, 40.0, 340.0, 260.0, 120.0])

x = across / WIDTH
y = 1 - down / HEIGHT  # a screen counts from the top, a graph from the bottom

# %% model
slope = tf.Variable(0.5)
intercept = tf.Variable(0.5)
optimizer = keras.optimizers.SGD(learning_rate=LEARNING_RATE)


@tf.function
def step(x, y):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((slope * x + intercept - y) ** 2)
    gradients = tape.gradient(loss, [slope, intercept])
    optimizer.apply(gradients, [slope, intercept])
    return loss


def train(x, y, steps=STEPS):
    for _ in range(steps):
        loss = step(x, y)
    return float(slope), float(intercept), float(loss)


# %% tracing
@tf.function
def double(number):
    print("Python's print")
    tf.print("TensorFlow's print")
    return 2 * number


for number in tf.range(3):
    double(number)


# %% refusals
def peek(number):
    return number.numpy()


def start_afresh(number):
    return tf.Variable(1.0) * number


refusals = []
for function in peek, start_afresh:
    try:
        tf.function(function)(tf.constant(1.0))
    except (AttributeError, ValueError) as error:
        last_line = str(error).strip().splitlines()[-1]
        refusals.append(last_line.strip().split(". ")[0])
print(*refusals, sep="\n")

# %% replay
results = []
for count in range(1, len(x) + 1):
    a, b, loss = train(x[:count], y[:count])
    print(f"click {count}: y = {a:.3f} x + {b:.3f}, loss {loss:.4f}")
    results.append([a, b, loss])

# %% watch
draw.clicks(x, y, results)

# %% exact
exact_slope, exact_intercept = np.polyfit(x, y, deg=1)
print(f"least squares: y = {exact_slope:.3f} x + {exact_intercept:.3f}")


# %% pixels
def restart(a=0.5, b=0.5):
    slope.assign(a)
    intercept.assign(b)


restart()
for number in range(1, 10):
    a, b, loss = train(across, down, steps=1)
    print(f"step {number}: slope {a:9.2g}, loss {loss:8.2g}")

# %% close
close_x, close_y = tf.constant([0.45, 0.55]), tf.constant([0.3, 0.7])
restart()
close_slope, _, _ = train(close_x, close_y)
print(f"slope after {STEPS} steps: {close_slope:.2f}")

# %% valley
restart()
path = [train(close_x, close_y, steps=1)[:2] for _ in range(STEPS)]
draw.valley(close_x, close_y, [(0.5, 0.5), *path])

# %% standardise
centre, spread = tf.reduce_mean(close_x), tf.math.reduce_std(close_x)
restart()
a, _, _ = train((close_x - centre) / spread, close_y)
mended_slope = a / spread  # back to x's units
print(f"slope after {STEPS} steps: {mended_slope:.2f}")

# %% edge
restart()
for number in range(1, 5):
    a, b, _ = train(tf.constant([1.0]), tf.constant([0.8]), steps=1)
    print(f"step {number}: height {a + b:.2f}")

# %% one_x
one_x, two_y = tf.constant([0.5, 0.5]), tf.constant([0.2, 0.6])
for first_slope in 1.0, -1.0:
    restart(first_slope, 0.0)
    a, b, loss = train(one_x, two_y)
    print(f"slope {a:5.2f}, intercept {b:5.2f}, loss {loss:.4f}")


# %% experiments
def trained(x, y, start=(0.5, 0.5), steps=STEPS):
    restart(*start)
    return train(tf.constant(x), tf.constant(y), steps)


stray_slope = trained([*x.numpy(), 0.9], [*y.numpy(), 0.05], results[-1][:2])[0]
gap_left = (4 - trained(close_x, close_y, path[-1])[0]) / (4 - close_slope)

# %% claims
lines = np.array(results)[:, :2]
best = [np.polyfit(x[:n], y[:n], deg=1) for n in range(2, len(x) + 1)]
claim("From the second click on, each line is the best", lines[1:], near=best, within=1e-4)
losses = np.array(results)[:, 2]
claim("One or two clicks are met exactly", losses[:2], at_most=1e-10)
claim("From the third click on, the loss stays above zero", losses[2:], at_least=1e-3)
claim("Three calls trace once", double.experimental_get_tracing_count(), equals=1)
claim("A traced tensor has no .numpy()", "no attribute 'numpy'" in refusals[0])
claim("A traced function cannot make variables", "singleton tf.Variables" in refusals[1])
claim("On pixels, the loss overflows", trained(across, down, steps=5)[2], equals=np.inf)
claim("Training on pixels ends in NaN", np.isnan(trained(across, down, steps=10)).all())
claim("On close points the slope gets only to 2.03", close_slope, near=2.03, within=0.01)
middle_height = np.polyval(path[3], 0.5)
claim("Four steps reach the valley's floor", middle_height, near=np.mean(close_y), within=0.01)
first_gap_left = (4 - close_slope) / (4 - 0.5)
claim("A second run leaves the same share of the gap", gap_left, near=first_gap_left, within=0.02)
claim("Standardising gives the true slope", mended_slope, near=0.4 / 0.1, within=1e-4)
heights = [sum(trained([1.0], [0.8], steps=n)[:2]) for n in (STEPS - 1, STEPS)]
claim("A lone point at x = 1 is hopped over to the end", heights, near=[0.6, 1], within=1e-3)
claim("A lone point at x = 0.9 is reached", trained([0.9], [0.8])[2], at_most=1e-10)
rising, falling = (trained(one_x, two_y, (first, 0.0)) for first in (1.0, -1.0))
claim("With one x, one line rises and another falls", rising[0] > 0 > falling[0])
claim("Both are as good as a line can be", [rising[2], falling[2]], near=0.2**2, within=1e-6)
claim("A stray point takes a third off the slope", stray_slope / exact_slope, at_most=2 / 3)
claim("Points far apart reach their slope", trained([0.1, 0.9], [0.1, 0.9])[0], near=1, within=1e-4)
optimizer.learning_rate = 0.4
claim("At rate 0.4, the point at x = 1 is reached", trained([1.0], [0.8])[2], at_most=1e-10)
misses = [sum(trained([1.0], [0.8], steps=n)[:2]) - 0.8 for n in (1, 2, 3)]
claim("It still overshoots, by less each time", misses, near=[-0.12, 0.072, -0.0432], within=1e-4)

# %% lab
publish(clicks=tf.stack([x, y], axis=1), start=[0.5, 0.5], lines=lines)
publish(rate=LEARNING_RATE, steps=STEPS)
