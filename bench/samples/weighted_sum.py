import plotly.graph_objects as go
import tensorflow as tf

VARIANT = 0

# %% data
days = tf.constant([[2.0, 1.0], [5.0, 1.0], [12.0, 4.0], [30.0 + VARIANT, 5.0]])
weights = tf.constant([2.5, 0.01])
print(days.shape, weights.shape)

# %% predict
predictions = tf.linalg.matvec(days, weights)
print(predictions.numpy())

# %% figure
figure = go.Figure([go.Bar(y=predictions.numpy()), go.Scatter(y=days[1:, 0].numpy())])
figure.show()

# %% check
assert abs(float(predictions[0]) - 5.01) < 1e-5, "Day one predicts 5.01 cases"
