"""Tensors: the grids of numbers that everything in TensorFlow is made of."""

import numpy as np
import tensorflow as tf

from _figures import tensors as draw
from tfguide import claim, make_repeatable, publish

make_repeatable()

# %% create
scalar = tf.constant(42)
vector = tf.constant([1, 2, 3])
matrix = tf.constant([[1, 2], [3, 4]])

print(scalar)
print(vector)
print(matrix)

# %% inspect
print("shape:", matrix.shape, "rank:", matrix.ndim, "dtype:", matrix.dtype.name)
print("first row:    ", matrix[0].numpy())
print("second column:", matrix[:, 1].numpy())

# %% arrays
heights = np.array([1.62, 1.85, 1.71, 1.94])
print("mean:     ", np.mean(heights).round(2), "largest:", heights.max())
print("first two:", heights[:2])
print("mask:     ", heights > 1.8)
print("picked:   ", heights[heights > 1.8])

print(tf.constant(heights))
print(tf.constant(heights.astype("float32")))

# %% immutable
try:
    vector[0] = 99
except TypeError as error:
    print(error)

variable = tf.Variable([1, 2, 3])
variable.assign([10, 20, 30])  # replace the numbers
variable.assign_sub([1, 1, 1])  # subtract from them
print(variable.numpy())

# %% elementwise
doubled = vector + vector
squared = vector * vector
print("doubled:", doubled.numpy())
print("squared:", squared.numpy())

# %% reduce
total = tf.reduce_sum(matrix)
column_totals = tf.reduce_sum(matrix, axis=0)
row_totals = tf.reduce_sum(matrix, axis=1)
print("everything: ", total.numpy())
print("each column:", column_totals.numpy())
print("each row:   ", row_totals.numpy())

# %% reshape
table = tf.reshape(tf.range(6), [2, 3])
column = tf.reshape(vector, [-1, 1])
print("table:", table.numpy(), "column:", column.numpy(), sep="\n")

# %% broadcast
shifted = table + 10 * vector  # shapes (2, 3) and (3,)
times_table = column * vector  # shapes (3, 1) and (3,)
print("shifted:", shifted.numpy(), sep="\n")
print("times table:", times_table.numpy(), sep="\n")

# %% picture
across = tf.linspace(-1.0, 1.0, 28)  # shape (28,)
down = tf.reshape(across, [-1, 1])  # shape (28, 1)
distance = (2 * across**2 + down**2) ** 0.5  # from the centre
picture = 1 / (1 + 100 * (distance - 0.7) ** 2)  # largest on an oval
draw.picture(picture)

# %% product
pair = tf.constant([1, 2])
pair_times_matrix = tf.tensordot(pair, matrix, axes=1)
matrix_times_pair = tf.tensordot(matrix, pair, axes=1)
print("pair times matrix:", pair_times_matrix.numpy())
print("matrix times pair:", matrix_times_pair.numpy())

matrix_times_matrix = matrix @ matrix
print("matrix times matrix:", matrix_times_matrix.numpy(), sep="\n")

# %% trap
halves = tf.constant([0.5, 0.5, 0.5])
try:
    print(vector + halves)
except tf.errors.InvalidArgumentError as error:
    message = error.message
    print(message)

# %% cast
as_floats = tf.cast(vector, tf.float32) + halves
as_integers = vector + tf.cast(halves, tf.int32)
print("cast to float32:", as_floats.numpy())
print("cast to int32:  ", as_integers.numpy())

# %% experiments
elementwise = matrix * matrix
product_shape = (table @ column).shape


# %% claims
def fails(action):
    try:
        action()
    except (ValueError, tf.errors.InvalidArgumentError):
        return True
    return False


claim("The ranks are 0, 1 and 2", [scalar.ndim, vector.ndim, matrix.ndim], equals=[0, 1, 2])
dtypes = [tensor.dtype.name for tensor in (vector, halves, tf.constant(heights))]
claim("Ints, floats and arrays have these dtypes", dtypes, equals=["int32", "float32", "float64"])
claim("A mask picks the elements that are True", heights[heights > 1.8], equals=[1.85, 1.94])
claim("A tensor stays as it was made", vector, equals=[1, 2, 3])
claim("A variable can be changed", variable, equals=[10 - 1, 20 - 1, 30 - 1])
claim("* multiplies element by element", squared, equals=[1 * 1, 2 * 2, 3 * 3])
claim("Summing over axis 0 totals each column", column_totals, equals=[1 + 3, 2 + 4])
claim("Summing over axis 1 totals each row", row_totals, equals=[1 + 2, 3 + 4])
can_reshape = [hasattr(heights, "reshape"), hasattr(vector, "reshape")]
claim("An array has a reshape method, and a tensor has none", can_reshape, equals=[True, False])
claim("Broadcasting adds a vector to every row", shifted, equals=[[10, 21, 32], [13, 24, 35]])
claim("A column and a vector pair every way", times_table, equals=np.outer(vector, vector))
claim("Shapes (2, 3) and (2,) do not broadcast", fails(lambda: table + pair))
by_row = table + tf.reshape(pair, [2, 1])
claim("Shape (2, 1) adds a number to each row", by_row, equals=[[1, 2, 3], [5, 6, 7]])
claim("The picture is 28 by 28", list(picture.shape), equals=[28, 28])
claim("[1, 2] times the matrix is [7, 10]", pair_times_matrix, equals=[7, 10])
claim("The matrix times [1, 2] is [5, 11]", matrix_times_pair, equals=[5, 11])
claim("@ pairs each row with each column", matrix_times_matrix, equals=[[7, 10], [15, 22]])
claim("* gives other numbers than @", elementwise, equals=[[1, 4], [9, 16]])
claim("(2, 3) @ (3, 1) has shape (2, 1)", list(product_shape), equals=[2, 1])
claim("(2, 3) @ (2, 3) is an error", fails(lambda: table @ table))
claim("@ refuses a vector", fails(lambda: matrix @ pair))
claim("NumPy's @ accepts one", matrix.numpy() @ pair.numpy(), equals=[5, 11])
claim("int32 plus float32 is an error", fails(lambda: vector + halves))
claim("Its message names AddV2 and input #1", "AddV2 as input #1" in message)
claim("NumPy mixes the two", vector.numpy() + halves.numpy(), equals=[1.5, 2.5, 3.5])
claim("Casting to float32 keeps the halves", as_floats, equals=[1.5, 2.5, 3.5])
claim("Casting to int32 silently drops the halves", as_integers, equals=[1, 2, 3])

# %% lab
publish(vector=vector, matrix=matrix)
