import numpy as np
import plotly.graph_objects as go
import tensorflow as tf

VARIANT = 0

# %% data
x = np.float32([0.1, 0.9, 0.5, 0.3, 0.7])
y = np.float32(0.6 * x + np.random.default_rng(VARIANT).normal(0.2, 0.05, 5))
print(y)


# %% train
@tf.function(autograph=False, input_signature=[tf.TensorSpec([None])] * 3)
def train(line, x, y):
    def step(line):
        with tf.GradientTape() as tape:
            tape.watch(line)
            loss = tf.reduce_mean((line[0] * x + line[1] - y) ** 2)
        return [line - 0.5 * tape.gradient(loss, line)]

    return tf.while_loop(lambda _: True, step, [line], maximum_iterations=300)[0]


line = tf.constant([0.5, 0.5])
for clicks in range(1, 6):
    line = train(line, x[:clicks], y[:clicks])
    print(clicks, line.numpy())

# %% figure
figure = go.Figure([go.Scatter(x=x, y=y, mode="markers"), go.Scatter(x=x, y=np.polyval(line, x))])
figure.show()

# %% check
assert np.allclose(line, np.polyfit(x, y, 1), atol=1e-3), "Descent reaches the least-squares line"
