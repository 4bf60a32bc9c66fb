import keras
import numpy as np
import plotly.graph_objects as go
import tensorflow as tf

VARIANT = 0

# %% data
keras.utils.set_random_seed(VARIANT)
x = tf.random.uniform([200, 1], -1, 1).numpy()
y = np.polyval([-0.8, -0.2, 0.9, 0.5], x) + np.random.normal(0, 0.04, x.shape)
print(x.shape, y.shape)

# %% train
model = keras.Sequential([keras.Input([1]), keras.layers.Dense(8, "relu"), keras.layers.Dense(1)])
model.compile(keras.optimizers.Adam(0.01), "mse", steps_per_execution=20)
losses = model.fit(x, y, batch_size=10, epochs=50, verbose=0).history["loss"]
print(losses[-1])

# %% figure
figure = go.Figure(go.Scatter(y=losses))
figure.show()

# %% check
assert losses[-1] < 0.015, "The network beats any straight line"
