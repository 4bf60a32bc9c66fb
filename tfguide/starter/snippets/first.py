"""Find a slope by gradient descent."""

import plotly.graph_objects as go
import tensorflow as tf

from tfguide import claim, make_repeatable

LEARNING_RATE = 0.05
make_repeatable()

# %% train
x = tf.constant([1.0, 2.0, 3.0])
y = 2 * x
slope = tf.Variable(0.0)
losses = []
for _ in range(30):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean((slope * x - y) ** 2)
    slope.assign_sub(LEARNING_RATE * tape.gradient(loss, slope))
    losses.append(float(loss))
print("slope:", slope.numpy())

# %% plot
figure = go.Figure(go.Scatter(y=losses), {"xaxis_title": "step", "yaxis_title": "loss"})
figure.show(
    alt="The loss falls steeply, then levels out at zero.",
    caption="The first few steps do most of the work.",
)

# %% claims
claim("Training finds the slope", slope, near=2, within=1e-3)
