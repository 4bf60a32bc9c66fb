import numpy as np
import plotly.graph_objects as go
import tensorflow as tf

VARIANT = 0

# %% data
x = np.linspace(-1, 1, 200, dtype="float32")
noise = np.random.default_rng(VARIANT).normal(0, 0.04, 200)
y = np.float32(np.polyval([-0.8, -0.2, 0.9, 0.5], x) + noise)
powers = tf.stack([x**3, x**2, x, x**0], axis=1)
print(powers.shape)


# %% train
def step(coefficients):
    with tf.GradientTape() as tape:
        tape.watch(coefficients)
        loss = tf.reduce_mean((tf.linalg.matvec(powers, coefficients) - y) ** 2)
    return [coefficients - 0.8 * tape.gradient(loss, coefficients)]


@tf.function(autograph=False)
def train(coefficients):
    return tf.while_loop(lambda _: True, step, [coefficients], maximum_iterations=500)[0]


learned = train(tf.zeros(4)).numpy()
print(learned)

# %% figure
curve = np.polyval(learned, x)
figure = go.Figure([go.Scatter(x=x, y=y, mode="markers"), go.Scatter(x=x, y=curve)])
figure.show()

# %% check
assert np.allclose(learned, np.polyfit(x, y, 3), atol=1e-2), "Descent matches least squares"
