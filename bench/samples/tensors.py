import plotly.graph_objects as go
import tensorflow as tf

VARIANT = 0

# %% shapes
vector = tf.constant([1.0, 2.0])
matrix = tf.constant([[1.0, 2.0], [3.0, 4.0 + VARIANT]])
print(matrix.shape, matrix.dtype, tf.reduce_sum(matrix).numpy())

# %% products
product = tf.tensordot(vector, matrix, axes=1)
table = tf.range(1.0, 10.0)[:, None] * tf.range(1.0, 10.0) + VARIANT
print(product.numpy())

# %% figure
figure = go.Figure(go.Heatmap(z=table.numpy()))
figure.show()

# %% check
assert product.numpy().tolist() == [7, 10 + 2 * VARIANT], "The product is as worked out by hand"
