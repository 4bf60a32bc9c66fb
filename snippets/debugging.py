"""When it goes wrong: common mistakes, their real messages, and their fixes."""

# ruff: noqa: B015, B018, F401, F821, F823, F841  (the mistakes are deliberate)
import importlib
import json
import re
import textwrap
import traceback
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import keras
import numpy as np
import pandas as pd
import tensorflow as tf
from keras import layers

from _figures import debugging as draw
from tfguide import claim, make_repeatable

SEED = 0

keras.utils.set_random_seed(SEED)
tf.get_logger().setLevel("ERROR")  # or it warns that we trace so many models
Path("saved").mkdir(exist_ok=True)

# %% data
penguins = pd.read_csv("docs/data/penguins.csv")
columns = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
table = penguins.dropna(subset=columns)

raw = table[columns].to_numpy("float32")
x = (raw - raw.mean(axis=0)) / raw.std(axis=0)  # shape (342, 4)
y = table["species"].astype("category").cat.codes.to_numpy()  # 0, 1 or 2
one_hot = keras.utils.to_categorical(y)  # 2 becomes [0, 0, 1]

grid = tf.constant([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])  # shape (2, 3)
images = np.ones((6, 8, 8), "float32")  # six grey images, each 8 by 8


def build_model(loss="sparse_categorical_crossentropy", last="softmax", rate=0.5, **options):
    model = keras.Sequential([keras.Input(shape=(4,)), layers.Dense(3, activation=last)])
    model.compile(optimizer=keras.optimizers.SGD(rate), loss=loss, **options)
    return model


# %% showing
messages = defaultdict(list)


@contextmanager
def show_error(name):
    """Print the error that a block raises, less its longest parts, and go on."""
    messages[name].append("")
    try:
        yield
    except Exception as error:
        messages[name][-1] = text = f"{type(error).__name__}: {error}"
        text = re.sub(r'( +File ".*\n( {8}.*\n)?\n*)+', "  [...]\n", text)
        text = re.sub(r"\{'module'.*", "{...}", text)
        text = re.sub(r"\([^(]*__init__\.py\)", "(...)", text)
        text = re.sub(r"(?<=\[Op:__inference_).*", "...]", text)
        text = re.sub(r" at 0x\w+|\x1b\[\dm", "", text)
        for line in filter(str.strip, text.splitlines()):
            print(textwrap.fill(line, 72, break_long_words=False))
        print()


# %% claim_helpers
def match_errors(name, *phrases):
    """Whether each error shown under `name` contains the phrase at the same index.

    In a phrase, `|` separates the wordings of different library versions.
    """
    return [
        any(wording in text for wording in phrase.split("|"))
        for phrase, text in zip(phrases, messages[name], strict=True)
    ]


def get_final_loss(run):
    return run.history["loss"][-1]


learned = 0.4  # guessing scores 1.1

# %% traceback
try:
    build_model().predict(x[:, :3], verbose=0)
except ValueError:
    report = traceback.format_exc()
    for line in report.splitlines():
        print(line if line.startswith(" ") else textwrap.fill(line, 80))

# %% traceback_claims
claim("The page's table has 342 rows of 4", x.shape, equals=[342, 4])
claim(
    "The traceback has what was expected, what was received, and then the arguments",
    bool(re.search(r"(?s)ValueError: Exception enc.*value 4.*\(32, 3\).*mask=None", report)),
)

# %% module
with show_error("module"):
    importlib.import_module("Tensorflow")  # as `import Tensorflow` does

# %% module_fix
module = importlib.import_module("tensorflow")
print(module.__name__, module.__version__)

# %% numpy
with show_error("numpy"):
    np.array._tf_api_names = ()

# %% numpy_fix
print("NumPy", np.__version__, "with TensorFlow", tf.__version__)

# %% undefined
total = 0


def add_to_total(amount):
    total = total + amount


with show_error("undefined"):
    Dense(3)
with show_error("undefined"):
    add_to_total(5)


# %% undefined_fix
def add_amount(total, amount):
    return total + amount


dense = keras.layers.Dense(3)
total = add_amount(total, 5)
print(dense.units, total)

# %% tensorflow_1
with show_error("tensorflow 1"):
    tf.Session()
with show_error("tensorflow 1"):
    tf.log(grid)
with show_error("tensorflow 1"):
    tf.train.AdamOptimizer()
with show_error("tensorflow 1"):
    importlib.import_module("tensorflow.contrib")
with show_error("tensorflow 1"):
    tf.gradients(grid, grid)
with show_error("tensorflow 1"):
    tf.compat.v1.placeholder(tf.float32)

# %% tensorflow_1_fix
mean_log = tf.reduce_mean(tf.math.log(grid))
print(mean_log.numpy())

# %% keras_2
with show_error("keras 2"):
    from keras.preprocessing.image import ImageDataGenerator
with show_error("keras 2"):
    importlib.import_module("keras.layers.core")
with show_error("keras 2"):
    build_model().predict_classes(x)
with show_error("keras 2"):
    keras.optimizers.Adam().minimize
with show_error("keras 2"):
    keras.backend.mean(grid)
with show_error("keras 2"):
    keras.optimizers.legacy.Adam()

# %% keras_2_fix
classes = build_model()(x).numpy().argmax(axis=1)
grid_mean = keras.ops.mean(grid)
print(classes.shape, grid_mean.numpy())

# %% removed
with show_error("removed"):
    np.NaN
with show_error("removed"):
    table.append(table)
with show_error("removed"):
    np.float

# %% removed_fix
twice = pd.concat([table, table])
print(np.nan, twice.shape)

# %% no_method
with show_error("no method"):
    build_model().train(x, y)
with show_error("no method"):
    keras.optimizers.SGD().step()
with show_error("no method"):
    layers.Dense(3).output_shape

# %% no_method_fix
model = build_model()
print([name for name in dir(model) if name.startswith("fit")], model.layers[0].output.shape)

# %% misspelt
with show_error("misspelt"):
    layers.Dense(3, activation="rellu")
with show_error("misspelt"):
    build_model(loss="mean_square_error").fit(x, y, verbose=0)
with show_error("misspelt"):
    keras.layers.Conv2d
with show_error("misspelt"):
    np.average_of(x)

# %% misspelt_fix
loss_names = [name for name in dir(keras.losses) if name.startswith("mean_sq")]
print(loss_names)

# %% import_claims
claim("A module's name must match", match_errors("module", "No module named 'Tensorflow'"))
claim("In lower case it is found", module is tf)
claim("A function in C takes no attribute", match_errors("numpy", "no attribute '_tf_api_names'"))
claim("TensorFlow sets that one on np.issubdtype", hasattr(np.issubdtype, "_tf_api_names"))
claim("This run's NumPy is below 2.6", np.lib.NumpyVersion(np.__version__) < "2.6.0")
claim("Undefined names", match_errors("undefined", "'Dense' is not defined", "local variable"))
claim("A full name and a parameter work", [dense.units, total], equals=[3, 5])
claim(
    "TensorFlow 1's names are gone",
    match_errors(
        "tensorflow 1",
        "'Session'",
        "'log'",
        "'AdamOptimizer'",
        "No module named",
        "eager execution",
        "eager execution",
    ),
)
claim("The new names work", mean_log, near=np.log(720) / 6, within=1e-5)
removed_names = [
    (tf, "placeholder global_variables_initializer random_normal to_float layers"),
    (tf, "mean sum max dot array"),
    (tf.train, "GradientDescentOptimizer"),
    (layers, "experimental"),
    (keras.utils, "np_utils"),
    (build_model(), "predict_proba fit_generator evaluate_generator score load history"),
    (keras.optimizers.SGD(), "lr"),
    (table, "as_matrix"),
]
claim(
    "So are the others that the page lists",
    [not hasattr(owner, name) for owner, names in removed_names for name in names.split()],
)
claim(
    "Keras 2's names are gone",
    match_errors(
        "keras 2",
        *("cannot import name", "No module named", "'predict_classes'"),
        *("'minimize'", "no attribute 'mean'", "not supported in Keras 3"),
    ),
)
claim("argmax gives a class for each row", classes.shape, equals=[342])
claim("keras.ops has the mean", grid_mean, equals=3.5)
claim(
    "Misspelt names are refused",
    match_errors("misspelt", "interpret activation", "interpret loss", "'Conv2d'", "'average_of'"),
)
claim("dir lists the right spelling", "mean_squared_error" in loss_names)
claim(
    "NumPy and pandas have removed names",
    match_errors("removed", "np.nan", "'append'", "deprecated alias"),
)
claim("concat appends rows", len(twice), equals=2 * 342)
claim("Methods that Keras lacks", match_errors("no method", "'train'", "'step'", "'output_shape'"))
claim("A layer's output has its shape", model.layers[0].output.shape == (None, 3))

# %% keyword
with show_error("keyword"):
    keras.optimizers.Adam(lr=0.01)
with show_error("keyword"):
    layers.Dense(3, activaton="relu")
with show_error("keyword"):
    build_model().fit(x, y, epoch=2)

# %% keyword_fix
adam = keras.optimizers.Adam(learning_rate=0.01)
print(adam.learning_rate.numpy())

# %% argument_count
with show_error("argument count"):
    layers.Conv2D(16)
with show_error("argument count"):
    pd.concat(table, table)
with show_error("argument count"):
    layers.Add()(grid, grid)
with show_error("argument count"):
    keras.Input()
with show_error("argument count"):
    build_model().save()
with show_error("argument count"):
    keras.losses.mean_squared_error()

# %% argument_count_fix
convolution = layers.Conv2D(filters=16, kernel_size=3)
print(convolution.kernel_size)

# %% brackets
with show_error("brackets"):
    keras.Sequential([layers.Flatten, layers.Dense(3)])
with show_error("brackets"):
    build_model().fit(x, y, callbacks=[keras.callbacks.EarlyStopping])
with show_error("brackets"), tf.GradientTape as tape:
    pass
with show_error("brackets"):
    grid.numpy.sum()
with show_error("brackets"):
    penguins.head["island"]

# %% brackets_fix
with_brackets = keras.Sequential([layers.Flatten(), layers.Dense(3)])
print(with_brackets(images).shape, grid.numpy().sum())

# %% not_callable
with show_error("not callable"):
    x.shape()
with show_error("not callable"):
    x(0)
with show_error("not callable"):
    keras.optimizers(0.1)
with show_error("not callable"):
    x.size()

# %% not_callable_fix
print(x.shape, x[0].shape)

# %% needs_list
with show_error("needs list"):
    keras.Sequential(layers.Dense(8), layers.Dense(3))
with show_error("needs list"):
    keras.Sequential(layers.Dense(3))
with show_error("needs list"):
    build_model(metrics="accuracy")
with show_error("needs list"):
    layers.Add()(keras.Input((4,)))

# %% needs_list_fix
from_list = keras.Sequential([layers.Dense(8), layers.Dense(3)])
from_list.compile(loss="mean_squared_error", metrics=["accuracy"])
print(len(from_list.layers), "layers")

# %% shape_argument
with show_error("shape argument"):
    keras.Input(shape=4)
with show_error("shape argument"):
    tf.random.normal(4)
with show_error("shape argument"):
    np.zeros(2, 3)
with show_error("shape argument"):
    tf.reshape(grid, 3, 2)

# %% shape_argument_fix
tuple_shapes = [keras.Input((4,)).shape, tf.random.normal((4,)).shape, np.zeros((2, 3)).shape]
print(*tuple_shapes)

# %% argument_value
with show_error("argument value"):
    range(len(x) / 32)
with show_error("argument value"):
    layers.Dense(16 / 2)
with show_error("argument value"):
    layers.Dropout(20)
with show_error("argument value"):
    keras.optimizers.SGD("0.1")
with show_error("argument value"):
    keras.utils.image_dataset_from_directory("saved", color_mode="gray")
with show_error("argument value"):
    layers.Conv2D(16, (3, 3, 3))

# %% argument_value_fix
half = layers.Dense(16 // 2)
dropout = layers.Dropout(0.2)
print(half.units, dropout.rate)

# %% argument_claims
claim(
    "Unknown keywords are refused",
    match_errors("keyword", "not recognized: {'lr'", "Unrecognized keyword", "unexpected keyword"),
)
claim("learning_rate sets the rate", adam.learning_rate.numpy(), equals=0.01)
claim(
    "Too few arguments, and too many",
    match_errors(
        "argument count",
        "argument: 'kernel_size'",
        "but 2 were given",
        "too many positional",
        "`shape`",
        "'filepath'",
        "missing 2",
    ),
)
claim("With both arguments there is a layer", convolution.kernel_size, equals=[3, 3])
claim(
    "A class or a method that is not called",
    match_errors(
        "brackets",
        "<class 'type'>",
        "missing 1 required",
        "'type' object",
        "'function'",
        "'method'",
    ),
)
claim("Called, they work", [*with_brackets(images).shape, grid.numpy().sum()], equals=[6, 3, 21])
claim(
    "Data is not callable",
    match_errors("not callable", *3 * ["object is not callable"], "not callable"),
)
claim("Square brackets give a row", x[0].shape, equals=[4])
claim(
    "Layers and metrics need a list",
    match_errors(
        "needs list", "`trainable`|not iterable", "not iterable", "to be a list", "list of inputs"
    ),
)
claim("A list gives both layers", len(from_list.layers), equals=2)
claim(
    "A bare number is no shape",
    match_errors(
        "shape argument",
        "to a shape",
        "must be a vector",
        "as a data type",
        "1-D|requested shape has 3",
    ),
)
claim("A tuple is", tuple_shapes == [(None, 4), (4,), (2, 3)])
claim(
    "Invalid values are refused",
    match_errors(
        "argument value",
        "as an integer",
        "`units`",
        "between 0 and 1",
        "should be float",
        "must be one of",
        "tuple of 2",
    ),
)
claim("Valid ones are kept", [half.units, dropout.rate], equals=[8, 0.2])

# %% broadcast
pair = tf.constant([10.0, 20.0])
with show_error("broadcast"):
    grid + pair
with show_error("broadcast"):
    tf.function(tf.subtract)(grid, pair)
with show_error("broadcast"):
    grid.numpy() + pair.numpy()
with show_error("broadcast"):
    np.zeros((2, 3))[0] = pair

# %% broadcast_fix
row_sums = grid + pair[:, tf.newaxis]  # (2, 3) and (2, 1)
print(row_sums.numpy())

# %% product
with show_error("product"):
    grid @ grid
with show_error("product"):
    tf.function(tf.matmul)(grid, grid)
with show_error("product"):
    grid @ tf.ones(3)
with show_error("product"):
    x @ x
with show_error("product"):
    np.dot(x, x)

# %% product_fix
square = grid @ tf.transpose(grid)  # (2, 3) and (3, 2)
column = grid @ tf.ones((3, 1))
print(square.numpy(), column.numpy(), sep="\n")

# %% reshape
with show_error("reshape"):
    tf.reshape(grid, (4, 2))
with show_error("reshape"):
    images.reshape(-1, 28, 28)
with show_error("reshape"):
    layers.Reshape((3, 3))(keras.Input((4,)))
with show_error("reshape"):
    tf.constant([1, 2, 3], shape=(2, 2))

# %% reshape_fix
reshaped = tf.reshape(grid, (-1, 2))
print(reshaped.shape)

# %% join
with show_error("join"):
    tf.concat([grid, tf.ones((2, 1))], axis=0)
with show_error("join"):
    tf.stack([grid[0], pair])
with show_error("join"):
    np.concatenate([x, y], axis=1)
with show_error("join"):
    layers.Concatenate()([keras.Input((8, 8)), keras.Input((4,))])
with show_error("join"):
    layers.Add()([keras.Input((8,)), keras.Input((4,))])
with show_error("join"):
    np.stack([x, x[:3]])

# %% join_fix
joined = tf.concat([grid, pair[:, tf.newaxis]], axis=1)
print(joined.numpy())

# %% ragged
rows = [[1, 2, 3], [4]]
uneven = tf.data.Dataset.from_generator(
    lambda: rows, output_signature=tf.TensorSpec([None], tf.int32)
)
with show_error("ragged"):
    tf.constant(rows)
with show_error("ragged"):
    np.array(rows)
with show_error("ragged"):
    list(uneven.batch(2))

# %% ragged_fix
padded = keras.utils.pad_sequences(rows, padding="post")
padded_batch = next(iter(uneven.padded_batch(2)))
print(padded, padded_batch.numpy(), sep="\n")

# %% index
with show_error("index"):
    grid[2]
with show_error("index"):
    x[342]
with show_error("index"):
    columns[4]
with show_error("index"), tf.device("CPU"):
    tf.gather(grid, [2])

# %% index_fix
last_row = grid[-1]
print(last_row.numpy())

# %% axis
with show_error("axis"):
    tf.reduce_sum(pair, axis=1)
with show_error("axis"):
    tf.argmax(pair, axis=1)
with show_error("axis"):
    pair[:, 0]
with show_error("axis"):
    tf.squeeze(grid, axis=1)
with show_error("axis"):
    y.max(axis=1)
with show_error("axis"):
    y[:, 0]
with show_error("axis"):
    y.shape[1]
with show_error("axis"):
    tf.expand_dims(pair, axis=2)
with show_error("axis"):
    tf.transpose(grid, [0, 2, 1])

# %% axis_fix
largest_index = tf.argmax(pair, axis=-1)
print("rank", pair.ndim, "and largest at", largest_index.numpy())

# %% index_type
with show_error("index type"):
    grid[np.array([1, 0])]
with show_error("index type"):
    x[: 0.8 * len(x)]
with show_error("index type"):
    x["island"]
with show_error("index type"):
    columns[np.array([0.9])]

# %% index_type_fix
gathered = tf.gather(grid, [1, 0])
first_part = x[: int(0.8 * len(x))]
print(gathered.numpy(), first_part.shape, sep="\n")

# %% assign
weight = tf.Variable([1.0, 2.0])
with show_error("assign"):
    pair[0] = 5.0
with show_error("assign"):
    weight -= 0.5
with show_error("assign"):
    stepped = weight - 0.5  # a plain tensor
    stepped.assign_sub([0.5, 0.5])
with show_error("assign"):
    weight.assign([1.0, 2.0, 3.0])

# %% assign_fix
weight[0].assign(5.0)
weight.assign_sub([0.5, 0.5])
print(weight.numpy())

# %% method
with show_error("method"):
    grid.reshape(3, 2)
with show_error("method"):
    grid.mean()
with show_error("method"):
    x.numpy()
with show_error("method"):
    [1.0, 2.0].shape
with show_error("method"):
    table["year"].reshape(-1, 1)

# %% method_fix
converted = [grid.numpy().reshape(3, 2), np.array([1.0, 2.0]), table["year"].to_numpy()]
print(*[array.shape for array in converted])

# %% scalar
with show_error("scalar"):
    float(pair)
with show_error("scalar"):
    f"{pair:.2f}"
with show_error("scalar"):
    pair.numpy().item()
with show_error("scalar"):
    json.dumps(x[0, 0])
with show_error("scalar"):
    f"{[0.5]:.2f}"
with show_error("scalar"):
    float({"loss": 0.5})

# %% scalar_fix
as_json = json.dumps([float(pair[0]), pair.numpy().tolist()])
print(as_json)

# %% no_length
with show_error("no length"):
    len(pair[0])
with show_error("no length"):
    list(pair[0])
with show_error("no length"):
    x[0, 0][0]
with show_error("no length"):
    len(x)[0]
with show_error("no length"):
    list(len(x))

# %% no_length_fix
print(len(pair), list(range(len(pair))))

# %% truth
with show_error("truth"):
    bool(pair > 15)  # as `if` does
with show_error("truth"):
    table[table["year"] > 2007 and table["year"] < 2009]

# %% truth_fix
any_large = bool(tf.reduce_any(pair > 15))
one_year = table[(table["year"] > 2007) & (table["year"] < 2009)]
print(any_large, one_year["year"].unique())

# %% tensor_claims
claim(
    "Shapes that do not broadcast",
    match_errors(
        "broadcast",
        "[2,3] vs. [2]",
        "Dimensions must be equal",
        "not be broadcast",
        "could not broadcast",
    ),
)
claim("A column adds to each row", row_sums, equals=[[11, 12, 13], [24, 25, 26]])
claim(
    "Inner lengths that differ",
    match_errors(
        "product", "[2,3]", "are 3 and 2", "rank 2|different ndims", "mismatch", "not aligned"
    ),
)
claim("The transpose matches them", square, equals=[[14, 32], [32, 77]])
claim("A column is a matrix", column, equals=[[6], [15]])
claim(
    "reshape keeps the size",
    match_errors(
        "reshape", "6 values, but the requested shape has 8", "reshape", "unchanged", "3 elements"
    ),
)
claim("-1 works out a length", reshaped.shape, equals=[3, 2])
claim(
    "Shapes that cannot be joined",
    match_errors(
        "join",
        "ConcatOp",
        "must match",
        "same number of dim",
        "matching",
        "incompatible",
        "same shape",
    ),
)
claim("Along the other axis they can", joined, equals=[[1, 2, 3, 10], [4, 5, 6, 20]])
claim("Uneven rows", match_errors("ragged", "non-rectangular", "inhomogeneous", "Cannot batch"))
claim("Padding evens a list", padded, equals=[[1, 2, 3], [4, 0, 0]])
claim("Padding evens a batch", padded_batch, equals=[[1, 2, 3], [4, 0, 0]])
claim(
    "An index past the end",
    match_errors("index", "out of bounds", "out of bounds", "range", "is not in [0, 2)"),
)
claim("-1 is the last index", last_row, equals=[4, 5, 6])
claim(
    "An axis that is not there",
    match_errors(
        "axis",
        *("Invalid reduction dimension", "[-1, 1)", "only 1 dims", "Can not squeeze"),
        *("axis 1 is out of bounds", "too many indices", "index out of range"),
        "expand dim",
        "size 2",
    ),
)
claim("-1 is the last axis", largest_index, equals=1)
claim(
    "An index of the wrong type",
    match_errors(
        "index type", "valid indices", "must be integers", "valid indices", "only integer"
    ),
)
claim("gather takes a list of rows", gathered, equals=[[4, 5, 6], [1, 2, 3]])
claim("int makes a slice's bound", len(first_part), equals=273)
claim(
    "Assignments that are refused",
    match_errors("assign", "item assignment", "not supported", "'assign_sub'", "Shape mismatch"),
)
claim("A variable's methods change it", weight, equals=[4.5, 1.5])
claim("Another type's method", match_errors("method", *5 * ["has no attribute"]))
claim("Converted, all are arrays", [isinstance(array, np.ndarray) for array in converted])
claim(
    "An array is no Python number",
    match_errors(
        "scalar",
        "Python scalars",
        "format string",
        "size 1",
        "not JSON serializable",
        "format string",
        "real number",
    ),
)
claim("float and tolist give Python's numbers", as_json == "[10.0, [10.0, 20.0]]")
claim(
    "A scalar has no elements",
    match_errors("no length", "no `len()`", "iterate", "scalar", "subscriptable", "not iterable"),
)
claim("The vector has", len(pair), equals=2)
claim("An array is neither true nor false", match_errors("truth", *2 * ["is ambiguous"]))
claim("reduce_any gives one answer", any_large)
claim("& combines two conditions", one_year["year"].to_numpy(), equals=2008)

# %% batch
image_model = keras.Sequential([keras.Input((8, 8, 1)), layers.Conv2D(2, 3)])
penguin = x[0]  # shape (4,)
with show_error("batch"):
    build_model().predict(penguin, verbose=0)
with show_error("batch"):
    image_model.predict(images[0], verbose=0)
with show_error("batch"):
    image_model.predict(images[0, :, :, np.newaxis], verbose=0)
with show_error("batch"):
    layers.Dense(3)(penguin)

# %% batch_fix
batch = tf.expand_dims(penguin, axis=0)
answer = build_model().predict(batch, verbose=0)[0]
print(batch.shape, "gives one row of", answer.shape)

# %% shape
three_columns = x[:, :3]
with show_error("shape"):
    build_model().predict(three_columns, verbose=0)

# %% shape_functional
inputs = keras.Input(shape=(4,))
functional = keras.Model(inputs, layers.Dense(3)(inputs))
with show_error("functional"):
    functional.predict(three_columns, verbose=0)

used = build_model(jit_compile=False)
used.predict(x, verbose=0)
with show_error("used"):
    used.predict(three_columns, verbose=0)

# %% shape_fix
one_example = three_columns.shape[1:]
narrow = keras.Sequential([keras.Input(shape=one_example), layers.Dense(3)])
narrow_answers = narrow.predict(three_columns, verbose=0)
print(narrow.input_shape, "takes", three_columns.shape)

# %% flatten
unflattened = keras.Sequential([keras.Input((8, 8)), layers.Dense(3, "softmax")])
with show_error("flatten"):
    unflattened.compile(loss="sparse_categorical_crossentropy")
    unflattened.fit(images, y[:6], verbose=0)
with show_error("flatten"):
    unflattened.compile(loss="binary_crossentropy")
    unflattened.fit(images, y[:6], verbose=0)
with show_error("flatten"):
    image_model.compile(loss="categorical_crossentropy")
    image_model.fit(images[..., np.newaxis], one_hot[:6], verbose=0)
with show_error("flatten"):
    keras.Sequential([keras.Input((64,)), layers.Dense(3)]).predict(images, verbose=0)

# %% flatten_fix
flattened = keras.Sequential([keras.Input((8, 8)), layers.Flatten(), layers.Dense(3, "softmax")])
image_losses = keras.losses.sparse_categorical_crossentropy(y[:6], flattened(images))
print(flattened.output_shape, "gives losses of shape", image_losses.shape)

# %% channel
with show_error("channel"):
    keras.Sequential([keras.Input((8, 8)), layers.Conv2D(2, 3)])
with show_error("channel"):
    keras.Sequential([keras.Input((4,)), layers.LSTM(2)])
with show_error("channel"):
    tf.image.resize(images[0], (4, 4))

# %% channel_fix
with_channel = images[..., np.newaxis]
feature_maps = keras.Sequential([keras.Input((8, 8, 1)), layers.Conv2D(2, 3)])(with_channel)
print(with_channel.shape, "gives", feature_maps.shape)

# %% too_small
with show_error("too small"):
    keras.Sequential([keras.Input((8, 8, 1)), layers.Conv2D(2, 7), layers.Conv2D(2, 5)])

# %% too_small_fix
same_size = keras.Sequential(
    [keras.Input((8, 8, 1)), layers.Conv2D(2, 7, padding="same"), layers.Conv2D(2, 5)]
)
print(same_size.output_shape)

# %% count
all_labels = penguins["species"].astype("category").cat.codes
with show_error("count"):
    build_model().fit(x, all_labels, verbose=0)

# %% count_fix
labels = table["species"].astype("category").cat.codes  # the table of x
same_rows = build_model().fit(x, labels, epochs=2, verbose=2)

# %% shape_claims
claim(
    "No batch axis: invalid input shape",
    match_errors(
        "batch",
        *("(None, 4), but input has incompatible shape (4,)", "incompatible shape (8, 8)"),
        *("Negative dimension size", "found ndim=1"),
    ),
)
claim("A batch of one gives probabilities", answer.sum(), near=1, within=1e-5)
claim("A slice keeps the batch axis", x[:1].shape, equals=[1, 4])
claim("Wrong shape: expected axis -1", match_errors("shape", "-1 of input shape to have value 4"))
claim("A functional model says what it found", match_errors("functional", "found shape=(32, 3)"))
claim("A used model blames its matrices", match_errors("used", "Matrix size-incompatible"))
claim("An Input of the data's shape takes it", narrow_answers.shape, equals=[342, 3])
claim(
    "Without Flatten there are too many axes",
    match_errors("flatten", ", 8, 3)", ", 8, 3)", ", 6, 6, 2)", "incompatible shape (6, 8, 8)"),
)
claim("With it, each image has one loss", np.isfinite(image_losses).sum(), equals=6)
claim(
    "A missing axis",
    match_errors("channel", "min_ndim=4, found ndim=3", "3, found ndim=2", "3 or 4 dimensions"),
)
claim("With a channel axis it convolves", feature_maps.shape, equals=[6, 6, 6, 2])
claim("An image smaller than the kernel", match_errors("too small", "(None, 2, 2, 2)"))
claim("Padding leaves room", same_size.output_shape[1:], equals=[4, 4, 2])
claim("Too many labels: cardinality", match_errors("count", "Data cardinality is ambiguous"))
claim("Labels from the same rows train", get_final_loss(same_rows), at_most=learned)
claim(
    "Global pooling leaves two axes", layers.GlobalMaxPooling2D()(feature_maps).shape, equals=[6, 2]
)
steps = layers.LSTM(2, return_sequences=True)(keras.Input((5, 4)))
claim("return_sequences keeps the axis of steps", steps.shape == (None, 5, 2))

# %% unbuilt
unbuilt = keras.Sequential([layers.Dense(3)])
with show_error("unbuilt"):
    unbuilt.count_params()
with show_error("unbuilt"):
    unbuilt.output
with show_error("unbuilt"):
    unbuilt.save_weights("saved/unbuilt.weights.h5")
with show_error("unbuilt"):
    unbuilt.layers[0].kernel

# %% unbuilt_fix
built = keras.Sequential([keras.Input((4,)), layers.Dense(3)])
print(built.count_params())

# %% wiring
inputs, other = keras.Input((4,), name="sizes"), keras.Input((4,), name="other")
with show_error("wiring"):
    keras.Model(inputs, layers.Dense(3))
with show_error("wiring"):
    layers.Dense(3)(layers.Dense(8))
with show_error("wiring"):
    keras.Model(inputs, layers.Dense(3)(other))(x)
with show_error("wiring"):
    keras.Model([inputs, other], inputs + other)(x)
with show_error("wiring"):
    built({"sizes": x})

# %% wiring_fix
hidden = layers.Dense(8)(inputs + other)
wired = keras.Model([inputs, other], layers.Dense(3)(hidden))
print(wired([x, x]).shape)

# %% layer_name
with show_error("layer name"):
    keras.Sequential([layers.Dense(8, name="hidden"), layers.Dense(3, name="hidden")])
with show_error("layer name"):
    built.get_layer("hidden")

# %% layer_name_fix
named = keras.Sequential([layers.Dense(8, name="hidden"), layers.Dense(3, name="scores")])
print([layer.name for layer in named.layers], named.get_layer("hidden").units)


# %% subclass
class NoSuper(keras.Layer):
    def __init__(self):
        self.dense = layers.Dense(3)


class NoCall(keras.Model):
    def forward(self, inputs):
        return inputs


with show_error("subclass"):
    NoSuper()(x)
with show_error("subclass"):
    NoCall()(x)


# %% subclass_fix
class Scorer(keras.Model):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.dense = layers.Dense(3)

    def call(self, inputs):
        return self.dense(inputs)


scores = Scorer()(x)
print(scores.shape)


# %% infer
class Flattener(keras.Layer):
    def call(self, inputs):
        return tf.reshape(inputs, (inputs.shape[0], -1))


with show_error("infer"):
    Flattener()(keras.Input((8, 8)))


# %% infer_fix
class AnyBatchFlattener(keras.Layer):
    def call(self, inputs):
        return tf.reshape(inputs, (tf.shape(inputs)[0], -1))


flat_images = keras.Sequential([keras.Input((8, 8)), AnyBatchFlattener()])(images)
print(flat_images.shape)

# %% compile
uncompiled = keras.Sequential([keras.Input((4,)), layers.Dense(3, "softmax")])
with show_error("compile"):
    uncompiled.fit(x, y)
with show_error("compile"):
    uncompiled.compile(optimizer="sgd")
    uncompiled.fit(x, y, verbose=0)

# %% compile_fix
uncompiled.compile(keras.optimizers.SGD(0.5), loss="sparse_categorical_crossentropy")
compiled = uncompiled.fit(x, y, epochs=2, verbose=2)

# %% none
with show_error("none"):
    build_model().fit(x, verbose=0)
shuffled_rows = np.random.shuffle(x.copy())
with show_error("none"):
    shuffled_rows[0]
with show_error("none"):
    model = build_model().compile(loss="mean_squared_error")
    model.fit(x, y)
with show_error("none"):
    first_rows, other_rows = shuffled_rows
with show_error("none"):
    f"{shuffled_rows:.2f}"

# %% none_fix
model = build_model()
model.compile(keras.optimizers.SGD(0.5), "sparse_categorical_crossentropy")
run = model.fit(x, y, epochs=2, verbose=2)

# %% history
with show_error("history"):
    run.history["val_loss"]
with show_error("history"):
    run.history["accuracy"]
with show_error("history"):
    run["loss"]
with show_error("history"):
    run.predict(x)
with show_error("history"):
    stop = keras.callbacks.EarlyStopping(monitor="val_los")
    model.fit(x, y, callbacks=[stop], verbose=0)

# %% history_fix
measured = build_model(metrics=["accuracy"])
validated = measured.fit(x[::2], y[::2], validation_data=(x[1::2], y[1::2]), verbose=0)
print(list(validated.history))

# %% unpack
with show_error("unpack"):
    loss, accuracy = model.evaluate(x, y, verbose=0)
with show_error("unpack"):
    height, width = images.shape
with show_error("unpack"):
    count, height, width, channels = images.shape

# %% unpack_fix
results = measured.evaluate(x[1::2], y[1::2], return_dict=True, verbose=0)
count, height, width = images.shape
print(list(results), count, height, width)

# %% memory
with show_error("memory"):
    np.ones((10**6, 10**6, 10**6))

# %% memory_fix
for size in 224, 56:
    weight_count = size * size * 3 * 128  # Flatten, then Dense(128)
    print(f"{size} pixels a side: {weight_count * 4 / 1e6:.0f} MB")

# %% model_claims
claim(
    "No weights yet",
    match_errors("unbuilt", "isn't built", "never been called", "not yet been", "must build"),
)
claim("An Input builds them", built.count_params(), equals=4 * 3 + 3)
claim(
    "Layers that are not connected",
    match_errors(
        "wiring", "KerasTensors", "Only input tensors", "not connected", "expects 2", "structure"
    ),
)
claim("Connected, they predict", wired([x, x]).shape, equals=[342, 3])
claim("A name used twice, or not at all", match_errors("layer name", "unique", "No such layer"))
claim("Its own name finds a layer", named.get_layer("hidden").units, equals=8)
claim("A subclass needs both", match_errors("subclass", "super().__init__()", "`call()` method"))
claim("With both it predicts", scores.shape, equals=[342, 3])
claim("fit needs compile", match_errors("compile", "must call `compile()`", "No loss to compute"))
claim("Compiled, it trains", get_final_loss(compiled), at_most=learned)
claim(
    "None in place of a value",
    match_errors("none", "None", "'NoneType'", "'NoneType'", "NoneType", "NoneType"),
)
claim("With its labels the model trains", get_final_loss(run), at_most=learned)
claim(
    "History has only what was measured",
    match_errors("history", "'val_loss'", "'accuracy'", "'History'", "'History'", "val_los"),
)
claim(
    "A metric and validation data add their keys",
    set(validated.history) == {"accuracy", "loss", "val_accuracy", "val_loss"},
)
claim("The counts must match", match_errors("unpack", "cannot unpack", "too many", "not enough"))
claim("return_dict names each result", set(results) == {"accuracy", "loss"})
claim("Too large for memory", match_errors("memory", "Unable to allocate"))
smaller = layers.Dense(128)
smaller.build((None, size * size * 3))
claim("The weights take that many bytes", smaller.kernel.numpy().nbytes, equals=weight_count * 4)
claim("The batch's length is None at first", match_errors("infer", "Could not automatically infer"))
claim("tf.shape has it when the layer runs", flat_images.shape, equals=[6, 64])
layer_names = {layers.Dense(3).name for _ in range(2)}
claim("Keras names each new layer differently", len(layer_names), equals=2)

# %% range
from_one = y + 1  # 1, 2 or 3
with show_error("range"), tf.device("CPU"):
    build_model(jit_compile=False).fit(x, from_one, batch_size=8, verbose=0)
with show_error("range"), tf.device("CPU"):
    embedding = keras.Sequential([layers.Embedding(input_dim=3, output_dim=2)])
    embedding.compile(jit_compile=False)
    embedding.predict(np.array([[0, 3]]), verbose=0)
with show_error("range"):
    keras.utils.to_categorical(from_one, num_classes=3)

# %% range_xla
with_xla = build_model(jit_compile=True).fit(x, from_one, verbose=2)

# %% range_fix
print("labels run from", from_one.min(), "to", from_one.max())
from_zero = build_model().fit(x, from_one - 1, epochs=2, verbose=2)

# %% text
with_island = table[["bill_length_mm", "island"]]
with show_error("text"):
    build_model().fit(x, table["species"], verbose=0)
with show_error("text"):
    build_model().fit(with_island.to_numpy(), y, verbose=0)
with show_error("text"):
    tf.constant(with_island.to_numpy())
with show_error("text"):
    tf.constant([39.1, "Dream"])
with show_error("text"):
    with_island.to_numpy("float32")
with show_error("text"):
    keras.utils.to_categorical(["Adelie", "Gentoo"])
with show_error("text"):
    tf.cast(["Adelie", "Gentoo"], tf.float32)
with show_error("text"):
    np.isnan(with_island.to_numpy())

# %% text_fix
species = table["species"].astype("category")
print(dict(enumerate(species.cat.categories)))

numeric = pd.get_dummies(with_island, dtype="float32")
print(list(numeric.columns))

features = numeric.to_numpy("float32")
features = (features - features.mean(axis=0)) / features.std(axis=0)
as_numbers = build_model().fit(features, species.cat.codes, epochs=2, verbose=2)

# %% list
with show_error("list"):
    build_model().predict([[0.5, -1.0, 0.0, 1.5]], verbose=0)
with show_error("list"):
    layers.Normalization().adapt(table[columns])

# %% list_fix
from_array = build_model().predict(np.array([[0.5, -1.0, 0.0, 1.5]]), verbose=0)
print(from_array.shape)

# %% dtype
weights = tf.constant([0.5, 2.0])  # float32
amounts = tf.constant(np.array([4.0, 3.0]))  # float64, from NumPy
with show_error("dtype"):
    weights * amounts
with show_error("dtype"):
    tf.function(tf.multiply)(weights, amounts)
with show_error("dtype"):
    tf.Variable(weights).assign(amounts)
with show_error("dtype"):
    weights / amounts

# %% dtype_fix
product = weights * tf.cast(amounts, tf.float32)
print(product)

# %% integers
counts = tf.constant([4, 9])  # int32
pixels = np.array([0, 255], "uint8")
with show_error("integers"):
    counts * 0.5
with show_error("integers"):
    tf.sqrt(counts)
with show_error("integers"):
    pixels /= 255
with show_error("integers"):
    tf.function(lambda values: values * 0.5)(counts)

# %% integers_fix
roots = tf.sqrt(tf.cast(counts, tf.float32))
pixels = pixels.astype("float32") / 255
print(roots.numpy(), pixels)

# %% loss
with show_error("loss"):
    build_model(loss="categorical_crossentropy").fit(x, y, verbose=0)
with show_error("loss"):
    build_model(loss="sparse_categorical_crossentropy").fit(x, one_hot, verbose=0)
with show_error("loss"):
    build_model(loss="binary_crossentropy").fit(x, y == 0, verbose=0)

# %% loss_fix
matched = build_model(loss="categorical_crossentropy").fit(x, one_hot, epochs=2, verbose=2)

# %% units
two_columns = one_hot[:, :2]
with show_error("units"):
    build_model(loss="categorical_crossentropy").fit(x, two_columns, verbose=0)
with show_error("units"):
    build_model(loss="mean_squared_error").fit(x, two_columns, verbose=0)

# %% units_fix
two_units = keras.Sequential([keras.Input((4,)), layers.Dense(two_columns.shape[1])])
row_losses = keras.losses.mean_squared_error(two_columns, two_units(x))
print(two_units.output_shape, "gives losses of shape", row_losses.shape)

# %% metric
with show_error("metric"):
    build_model(metrics=[keras.metrics.Precision()]).fit(x, y, verbose=0)
with show_error("metric"):
    build_model(metrics=[keras.metrics.AUC()]).fit(x, y, verbose=0)
with show_error("metric"):
    build_model(metrics=[keras.metrics.Accuracy()]).fit(x, y, verbose=0)

# %% metric_fix
with_accuracy = build_model(metrics=["accuracy"]).fit(x, y, epochs=2, verbose=2)

# %% label_claims
claim(
    "A label out of range is an error on a CPU without XLA",
    match_errors(
        "range",
        "Received a label value of 3 which is outside the valid range of [0, 3)",
        *("is not in [0, 3)", "out of bounds"),
    ),
)
claim("With XLA it makes the loss NaN", np.isnan(get_final_loss(with_xla)))
claim("Labels from 0 train", get_final_loss(from_zero), at_most=learned)
claim(
    "Text is refused",
    match_errors(
        "text",
        *("Invalid dtype", "Invalid dtype", "Failed to convert a NumPy array", "mixed types"),
        *("could not convert string to float", "invalid literal", "Cast string to float"),
        "isnan",
    ),
)
claim("Text turned into numbers trains", get_final_loss(as_numbers), at_most=learned)
Path("saved/gaps.csv").write_text("mass\n3.5\n?\n")
claim(
    "na_values reads ? as a gap",
    pd.read_csv("saved/gaps.csv", na_values="?")["mass"].sum(),
    equals=3.5,
)
with show_error("list"):
    build_model().fit(x[:1], [0], verbose=0)
claim(
    "A list is an unrecognized data type, and the message quotes only x",
    match_errors(
        "list", "<class 'list'>", "adapt() expects|`adapt` supports", "<class 'numpy.ndarray'>"
    ),
)
claim("An array is recognised", from_array.sum(), near=1, within=1e-5)
claim(
    "Two dtypes: cannot compute",
    match_errors(
        "dtype", "a float tensor but is a double", "not match type float32", "float64", "same dtype"
    ),
)
claim("A cast lets them multiply", product, equals=[2, 6])
claim(
    "Integers where floats are needed",
    match_errors(
        "integers", "dtype int32", "allowed values", "Cannot cast ufunc", "Expected int32"
    ),
)
claim("As floats they work", [*roots.numpy(), *pixels], near=[2, 3, 0, 1], within=1e-6)
claim("The wrong loss: rank", match_errors("loss", "same rank", "have rank (ndim)", "same rank"))
claim("The matching loss trains", get_final_loss(matched), at_most=learned)
claim("The wrong number of units", match_errors("units", "same shape", "are 2 and 3"))
claim("With a unit for each column, each row has a loss", np.isfinite(row_losses).sum(), equals=342)
claim(
    "Metrics that need other labels",
    match_errors("metric", *3 * ["must be equal|Incompatible shapes|does not start"]),
)
claim("The string picks one that fits", with_accuracy.history["accuracy"][-1], at_least=0.85)
claim(
    "One unit and a label of 0 or 1 give a loss",
    keras.losses.binary_crossentropy(np.array([[1.0]]), np.array([[0.5]])),
    near=np.log(2),
    within=1e-5,
)

# %% gradients
model = build_model()
optimizer = keras.optimizers.SGD(0.5)
variables = model.trainable_variables

probabilities = model(x)  # before the tape starts to record
with tf.GradientTape() as tape:
    loss = tf.reduce_mean((probabilities - one_hot) ** 2)
lost = tape.gradient(loss, variables)
print(lost)

with show_error("gradients"):
    optimizer.apply_gradients(zip(lost, variables, strict=True))
with show_error("gradients"):
    variables[0].assign_sub(0.5 * lost[0])
with show_error("gradients"):
    variables[0].assign_sub(lost[0] * 0.5)
with show_error("gradients"):
    variables[0].assign_sub(lost[0])
with show_error("gradients"):
    lost[0].numpy()

with tf.GradientTape() as tape:
    numpy_loss = np.mean((model(x) - one_hot) ** 2)
with show_error("gradients"):
    tape.gradient(numpy_loss, variables)
with show_error("gradients"):
    tf.GradientTape().watch(np.array([2.0]))

# %% gradients_fix
with tf.GradientTape() as tape:
    loss = tf.reduce_mean((model(x) - one_hot) ** 2)
gradients = tape.gradient(loss, variables)
optimizer.apply_gradients(zip(gradients, variables, strict=True))

new_loss = tf.reduce_mean((model(x) - one_hot) ** 2)
print(f"loss: {loss:.4f}, then {new_loss:.4f}")

# %% tape
slope, intercept = tf.Variable(3.0), tf.Variable(1.0)
with tf.GradientTape() as tape:
    squared = (slope * 2 + intercept) ** 2
tape.gradient(squared, slope)
with show_error("tape"):
    tape.gradient(squared, intercept)

# %% tape_fix
with tf.GradientTape() as tape:
    squared = (slope * 2 + intercept) ** 2
both = tape.gradient(squared, [slope, intercept])
print(*[gradient.numpy() for gradient in both])

# %% optimizer
second = build_model()
with show_error("optimizer"):
    optimizer.apply_gradients(zip(gradients, second.trainable_variables, strict=True))
with show_error("optimizer"):
    keras.optimizers.SGD().apply_gradients([(both[0], tf.constant(3.0))])

# %% optimizer_fix
keras.optimizers.SGD(0.1).apply_gradients([(both[0], slope)])
print(slope.numpy())

# %% traced
with show_error("traced"):
    tf.function(lambda values: values.numpy())(pair)
with show_error("traced"):
    tf.function(lambda values: np.mean(values))(pair)
with show_error("traced"):
    tf.function(lambda values: max(values[0], values[1]), autograph=False)(pair)
with show_error("traced"):
    tf.function(lambda values: tf.Variable(2.0) * values)(pair)

# %% traced_fix
factor = tf.Variable(2.0)
traced = tf.function(lambda values: factor * tf.reduce_mean(values))(pair)
print(traced.numpy())


# %% branch
@tf.function
def clip_negative(values):
    if values > 0:
        result = values
    return result


with show_error("branch"):
    clip_negative(pair)
with show_error("branch"):
    clip_negative(pair[0])

# %% branch_fix
clipped = tf.function(lambda values: tf.where(values > 0, values, 0))(pair - 15)
print(clipped.numpy())

# %% symbolic
inputs = keras.Input(shape=(4,))
with show_error("symbolic"):
    tf.square(inputs)
with show_error("symbolic"):
    np.square(inputs)

# %% symbolic_fix
squarer = keras.Model(inputs, keras.ops.square(inputs))
squares = squarer(np.array([[1.0, 2.0, 3.0, 4.0]]))
print(squares)

# %% gradient_claims
claim("Outside the tape, gradients are None", [each is None for each in lost])
claim(
    "Nothing can use them",
    match_errors(
        "gradients",
        "No gradients provided",
        "'float' and 'NoneType'",
        "'NoneType' and 'float'",
        "None",
        "'NoneType'",
        "_id",
        "ndarray",
    ),
)
claim("Inside the tape, a step lowers the loss", new_loss / loss, at_most=0.995)
with tf.GradientTape(persistent=True) as tape:
    detours = [model.predict(x, verbose=0), model(x).numpy(), tf.argmax(model(x), axis=1)]
    detour_losses = [tf.reduce_sum(tf.cast(detour, tf.float32)) for detour in detours]
    tape.watch(pair)
    watched = tf.reduce_sum(pair * weights)
claim(
    "predict, NumPy and argmax each lose the gradient",
    [tape.gradient(each, variables[0]) is None for each in detour_losses],
)
claim("A watched tensor has a gradient", tape.gradient(watched, pair), equals=[0.5, 2])
claim("One that is not watched has none", tape.gradient(watched, weights) is None)
claim("A tape answers once", match_errors("tape", "only be used to compute one set"))
claim("One call gives both gradients", np.array(both), equals=[28, 14])
claim("An optimiser takes only its variables", match_errors("optimizer", "Unknown var", "Tensor"))
claim("A new one steps a variable", slope, near=3 - 0.1 * 28, within=1e-5)
claim(
    "Code that cannot be traced",
    match_errors("traced", "'numpy'", "to a numpy array", "Python `bool`", "singleton"),
)
claim("TensorFlow's own calls can", traced, equals=30)
claim(
    "tf. calls refuse a KerasTensor",
    match_errors("symbolic", "A KerasTensor cannot be used", "is symbolic"),
)
claim("keras.ops takes it", squares, equals=[[1, 4, 9, 16]])
claim("A traced if", match_errors("branch", "condition of if statement", "else branch"))
claim("where chooses for each element", clipped, equals=[0, 5])

# %% gap
with_gap = x.copy()
with_gap[8, 2] = np.nan
spoilt = build_model(metrics=["accuracy"])
held_out = x[1::2], y[1::2]
gap = spoilt.fit(with_gap[::2], y[::2], validation_data=held_out, epochs=2, verbose=2)

# %% gap_fix
complete = np.isfinite(with_gap).all(axis=1)
print("rows with a gap:", (~complete).sum())
no_gap = build_model().fit(with_gap[complete], y[complete], epochs=2, verbose=2)

# %% overflow
settings = {"loss": "mean_squared_error", "last": None, "rate": 0.1}
overflow = build_model(**settings).fit(raw, one_hot, epochs=2, verbose=2)

# %% overflow_fix
no_overflow = build_model(**settings).fit(x, one_hot, epochs=2, verbose=2)

# %% stuck
shuffled = np.random.default_rng(SEED).permutation(y)
runs = {
    "rate too small": build_model(rate=0.00001).fit(x, y, epochs=6, verbose=0),
    "inputs not scaled": build_model().fit(raw, y, epochs=6, verbose=0),
    "labels out of step": build_model().fit(x, shuffled, epochs=6, verbose=0),
    "no fault": build_model().fit(x, y, epochs=6, verbose=0),
}
curves = {name: run.history["loss"] for name, run in runs.items()}
for name, losses in curves.items():
    print(f"{name}: from {losses[0]:,.3f} to {losses[-1]:,.3f}")

# %% stuck_figure
guessing = np.log(3)
draw.stuck(curves, guessing)

# %% no_softmax
truth = np.array([0, 0])
logits = np.array([[-1.0, -4.0, -6.0], [-6.0, -4.0, -1.0]])  # right, wrong
misread = keras.losses.sparse_categorical_crossentropy(truth, logits)
print(misread.numpy())

# %% no_softmax_fix
read = keras.losses.sparse_categorical_crossentropy(truth, logits, from_logits=True)
print(read.numpy())

loss_fn = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
on_logits = build_model(loss=loss_fn, last=None).fit(x, y, epochs=2, verbose=2)

# %% learning_claims
claim("One gap makes both losses NaN", np.isnan([gap.history["loss"], gap.history["val_loss"]]))
claim("The validation accuracy stops changing", np.ptp(gap.history["val_accuracy"]), equals=0)
claim(
    "Clean data does not repair the weights", np.isnan(get_final_loss(spoilt.fit(x, y, verbose=0)))
)
claim("Without that row it trains", get_final_loss(no_gap), at_most=learned)
claim("Raw inputs overflow to NaN", np.isnan(get_final_loss(overflow)))
model = build_model(**settings)
step_losses = [
    model.fit(raw, one_hot, batch_size=len(raw), verbose=0).history["loss"][0] for _ in range(2)
]
claim("A step on raw inputs raises the loss", step_losses[1] / step_losses[0], at_least=1000)
claim("Scaled inputs do not overflow", get_final_loss(no_overflow), at_most=0.5)
tiny, unscaled, out_of_step, no_fault = (losses[-1] for losses in curves.values())
claim("A tiny rate hardly moves", tiny / curves["rate too small"][0], near=1, within=0.01)
claim("Raw inputs keep the loss huge", unscaled, at_least=1000)
claim("Labels out of step stay at guessing", out_of_step, near=guessing, within=0.15)
claim("With none of these faults it learns", no_fault, at_most=0.15)
claim("The logits are right, then wrong", logits.argmax(axis=1), equals=[0, 2])
claim("Misread logits score right and wrong alike", misread[0], near=misread[1], within=1e-5)
softmax = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
claim("from_logits scores their softmax", read, near=-np.log(softmax[:, 0]), within=1e-5)
claim("A model of logits then trains", get_final_loss(on_logits), at_most=learned)
claim("The softmax of one unit is 1", tf.nn.softmax(logits[:, :1]), near=1, within=1e-6)
constant = tf.ones(3)
claim("Standardising a constant gives NaN", np.isnan((constant - 1) / tf.math.reduce_std(constant)))

# %% dataset_fit
dataset = tf.data.Dataset.from_tensor_slices((x, y))
with show_error("dataset fit"):
    build_model().fit(dataset.batch(32), y)
with show_error("dataset fit"):
    build_model().fit(dataset.batch(32), validation_split=0.2)
with show_error("dataset fit"):
    tf.data.Dataset.from_tensor_slices((x, y[:300]))

# %% dataset_fit_fix
mixed = dataset.shuffle(len(x), reshuffle_each_iteration=False)
validation, training = mixed.take(64).batch(32), mixed.skip(64).batch(32)
on_dataset = build_model().fit(
    training, validation_data=validation, epochs=3, shuffle=False, verbose=2
)

# %% dataset_index
with show_error("dataset index"):
    dataset[0]
with show_error("dataset index"):
    dataset.shape
with show_error("dataset index"):
    next(dataset)
with show_error("dataset index"):
    len(dataset.repeat())
with show_error("dataset index"):
    len(dataset.filter(lambda features, label: label > 0))

# %% dataset_index_fix
first_features, first_label = next(iter(dataset))
print(first_features.shape, first_label.numpy())


# %% dataset_map
def double(features):
    return features * 2


with show_error("dataset map"):
    dataset.map(double)
with show_error("dataset map"):
    dataset.map(lambda features: features * 2)

# %% dataset_map_fix
doubled_rows = dataset.map(lambda features, label: (double(features), label))
print(doubled_rows.element_spec[0].shape)

# %% dataset_claims
claim(
    "A dataset carries its own labels and split",
    match_errors("dataset fit", "`y` should not be", "`validation_split`", "342 and 300"),
)
claim("Two datasets train and validate", on_dataset.history["val_loss"][-1], at_most=learned)
claim(
    "A dataset is no array",
    match_errors("dataset index", "subscriptable", "'shape'", "iterator", "infinite", "unknown"),
)
claim("An iterator gives its first row", first_features, equals=x[0])
claim("map passes both parts", match_errors("dataset map", "but 2 were given", "but 2 were given"))
claim("Two parameters take them", next(iter(doubled_rows))[0], equals=2 * x[0])

# %% column
with show_error("column"):
    table["Island"]
with show_error("column"):
    table[["island", "mass"]]
with show_error("column"):
    table.mass
with show_error("column"):
    table.drop("island")

# %% column_fix
print(list(table.columns))
without_island = table.drop(columns="island")

# %% position
with show_error("position"):
    table[0]
with show_error("position"):
    table[:, 0]
with show_error("position"):
    table["island", "year"]
with show_error("position"):
    table.iloc[:, "year"]

# %% position_fix
selections = [table.iloc[0], table.iloc[:, 0], table[["island", "year"]]]
print(*[selection.shape for selection in selections])

# %% length
with show_error("length"):
    penguins.assign(label=y)
with show_error("length"):
    x[penguins["year"].to_numpy() > 2007]
with show_error("length"):
    pd.DataFrame({"year": penguins["year"].to_numpy(), "label": y})
with show_error("length"):
    pd.DataFrame(x, columns=["length", "depth"])

# %% length_fix
labelled = table.assign(label=y)
print(len(penguins), "rows in the file, and", len(labelled), "with a label")

# %% encoding
Path("saved/prices.csv").write_text("item,price\ntea,£2.50\ncake,£4", "cp1252")
with show_error("encoding"):
    pd.read_csv("saved/prices.csv")

# %% encoding_fix
prices = pd.read_csv("saved/prices.csv", encoding="cp1252")
print(prices)

# %% separator
Path("saved/menu.csv").write_text("item;price\ntea;2\ncake;4,5")
with show_error("separator"):
    pd.read_csv("saved/menu.csv")
with show_error("separator"):
    Path("saved/empty.csv").touch()
    pd.read_csv("saved/empty.csv")

# %% separator_fix
menu = pd.read_csv("saved/menu.csv", sep=";", decimal=",")
print(menu)

# %% median
with show_error("median"):
    prices["price"].median()
with show_error("median"):
    pd.Series([2.5, 4.0]).str.replace("£", "")
with show_error("median"):
    pd.to_numeric(prices["price"])

# %% median_fix
digits = prices["price"].astype(str).str.replace("£", "")
median = pd.to_numeric(digits, errors="coerce").median()
print(median)

# %% integer_gap
with show_error("integer gap"):
    penguins["body_mass_g"].astype(int)
with show_error("integer gap"):
    int(penguins["body_mass_g"][3])

# %% integer_gap_fix
grams = penguins["body_mass_g"].dropna().astype(int)
print(len(grams), "of", len(penguins), "rows")

# %% columns
training_rows = pd.get_dummies(with_island, dtype="float32")
scaler = keras.layers.Normalization()
scaler.adapt(training_rows.to_numpy())
scaled_model = keras.Sequential([keras.Input((4,)), scaler, layers.Dense(3)])

new_rows = pd.get_dummies(with_island.head(2), dtype="float32")
with show_error("columns"):
    scaled_model.predict(new_rows.to_numpy(), verbose=0)

# %% columns_fix
new_rows = new_rows.reindex(columns=training_rows.columns, fill_value=0)
for_new_rows = scaled_model.predict(new_rows.to_numpy("float32"), verbose=0)
print(for_new_rows.shape)

# %% pictures
for name in "cat", "dog":
    Path("saved/pets", name).mkdir(parents=True, exist_ok=True)
    keras.utils.save_img(f"saved/pets/{name}/0.png", np.zeros((8, 8, 3)))

# %% class_names
pets = keras.utils.image_dataset_from_directory("saved/pets")
with show_error("class_names"):
    print(pets.cache().class_names)

# %% class_names_fix
names = pets.class_names
pets = pets.cache()
print(names)

# %% image_file
Path("saved/notes.png").write_text("not an image")
with show_error("image file"):
    keras.utils.image_dataset_from_directory("saved/pets/cat", verbose=False)
with show_error("image file"):
    keras.utils.load_img("saved/notes.png")
with show_error("image file"):
    tf.io.decode_image(tf.io.read_file("saved/notes.png"))

# %% image_file_fix
photo_batch, photo_labels = next(iter(keras.utils.image_dataset_from_directory("saved/pets")))
print(photo_batch.shape)

# %% image_split
with show_error("image split"):
    keras.utils.image_dataset_from_directory("saved/pets", validation_split=0.5)
with show_error("image split"):
    keras.utils.image_dataset_from_directory("saved/pets", validation_split=0.5, subset="both")

# %% image_split_fix
subsets = keras.utils.image_dataset_from_directory(
    "saved/pets", validation_split=0.5, subset="both", seed=SEED
)

# %% read_only
picture = keras.utils.load_img("saved/pets/cat/0.png")
with show_error("read only"):
    np.asarray(picture)[0] = 255
with show_error("read only"):
    view = np.asarray(picture)
    view += 1

# %% read_only_fix
editable = np.array(picture)
editable[0] = 255
print(editable[:2, 0])

# %% interpolation
path = "saved/pets/cat/0.png"
with show_error("interpolation"):
    keras.utils.load_img(path, target_size=(4, 4), interpolation="area")

# %% interpolation_fix
small = keras.utils.load_img(path, target_size=(4, 4), interpolation="box")
print(small.size)

# %% table_claims
claim(
    "No column of that name",
    match_errors("column", "KeyError: 'Island'", "not in index", "'mass'", "not found in axis"),
)
claim("columns= drops a column", set(table) - set(without_island) == {"island"})
claim(
    "Brackets take names",
    match_errors("position", "KeyError: 0", "slice(None", "KeyError: (", "Location based"),
)
claim("iloc takes positions", [each.shape for each in selections] == [(8,), (342,), (342, 2)])
claim(
    "Lengths that differ",
    match_errors("length", "(342) does not match", "did not match", "same length", "indices imply"),
)
claim("The same rows take the labels", labelled["label"].to_numpy(), equals=y)
claim("A file from Excel is not UTF-8", match_errors("encoding", "'utf-8' codec can't decode"))
claim(
    "The wrong separator",
    match_errors("separator", "Expected 1 fields in line 3, saw 2", "No columns to parse"),
)
claim("The right one reads numbers", menu["price"].to_numpy(), equals=[2, 4.5])
claim(
    "Text has no median, and numbers have no .str",
    match_errors("median", "TypeError", "Can only use .str accessor", "Unable to parse string"),
)
claim("Decoded and converted, the prices have a median", median, equals=3.25)
claim("A gap is no integer", match_errors("integer gap", "non-finite", "NaN to integer"))
claim("The other rows convert", grams.to_numpy(), equals=raw[:, 3])
claim("Too few columns: dimensions", match_errors("columns", "must be equal, but are 2 and 4"))
claim("With the training columns it predicts", np.isfinite(for_new_rows).sum(), equals=2 * 3)
claim("cache drops class_names", match_errors("class_names", "no attribute 'class_names'"))
claim("Before cache, they are there", names == ["cat", "dog"])
averaged = keras.utils.image_dataset_from_directory(
    "saved/pets", interpolation="area", verbose=False
)
claim("image_dataset_from_directory takes area", len(list(averaged)), equals=1)
claim(
    "map and prefetch drop class_names too",
    [
        not hasattr(each, "class_names")
        for each in (averaged.map(lambda *a: a), averaged.prefetch(1))
    ],
)
claim(
    "No images, or a file that is not one",
    match_errors("image file", "No images found", "cannot identify", "Unknown image file format"),
)
claim("The parent directory has both classes", np.sort(photo_labels), equals=[0, 1])
claim("load_img refuses area", match_errors("interpolation", "Invalid interpolation method"))
claim("It takes box", small.size, equals=[4, 4])
claim("A split needs a subset and a seed", match_errors("image split", "`subset`", "`seed`"))
claim("Each subset has one of the files", [len(each.file_paths) for each in subsets], equals=[1, 1])
claim("A view is read-only", match_errors("read only", "read-only", "read-only"))
claim("A copy can be changed", editable[:2, 0, 0], equals=[255, 0])
claim("An image file gives uint8", editable.dtype == np.uint8)

# %% no_vocabulary
sentences = tf.constant(["lost my card", "my card is late"])
with show_error("no vocabulary"):
    layers.TextVectorization()(sentences)
with show_error("no vocabulary"):
    layers.TextVectorization(output_mode="multi_hot")(sentences)

# %% no_vocabulary_fix
vectorizer = layers.TextVectorization()
vectorizer.adapt(sentences)
token_indices = vectorizer(sentences)
print(token_indices.numpy())

# %% variable_length
text_layers = [keras.Input((), dtype="string"), vectorizer, layers.Embedding(7, 4, mask_zero=True)]
with show_error("variable length"):
    keras.Sequential([*text_layers[:2], layers.Dense(3)])

# %% variable_length_fix
pooled = keras.Sequential([*text_layers, layers.GlobalAveragePooling1D(), layers.Dense(3)])
print(pooled(sentences).shape)

# %% text_claims
claim(
    "A vectoriser needs a vocabulary",
    match_errors("no vocabulary", "Table not initialized", "set the layer's vocabulary"),
)
claim("Adapted, it knows every word", np.sum(token_indices.numpy() > 1), equals=7)
claim("Dense needs a known length", match_errors("variable length", "must be fully-defined"))
claim("Pooling gives one row for each text", pooled(sentences).shape, equals=[2, 3])

# %% datetime_index
diary = pd.Series([1, 2, 4], index=["2024-03-01", "2024-03-03", "2024-03-03"])
with show_error("datetime index"):
    diary.resample("D")
with show_error("datetime index"):
    pd.Series(diary.index).dt.hour

# %% datetime_index_fix
diary.index = pd.to_datetime(diary.index)
print(diary.index.day_name().tolist())

# %% date_format
date_texts = ["01/03/2024", "13/03/2024"]
with show_error("date format"):
    pd.to_datetime(date_texts)

# %% date_format_fix
parsed_dates = pd.to_datetime(date_texts, format="%d/%m/%Y")
print(parsed_dates.month_name().tolist())

# %% duplicate_times
with show_error("duplicate times"):
    diary.asfreq("D")

# %% duplicate_times_fix
daily_totals = diary.resample("D").sum(min_count=1)
print(daily_totals)

# %% frequency
with show_error("frequency"):
    diary.resample("H")
with show_error("frequency"):
    diary.resample("M")

# %% frequency_fix
interval_counts = [len(diary.resample(interval).mean()) for interval in ("h", "MS")]
print(interval_counts)

# %% time_series_claims
claim("Text is not a time", match_errors("datetime index", "DatetimeIndex", ".dt accessor"))
claim("Converted, the dates have weekdays", diary.index.dayofweek, equals=[4, 6, 6])
claim("pandas guesses that the month is first", match_errors("date format", 'format "%m/%d/%Y"'))
claim("With a format, both dates are in March", parsed_dates.month, equals=3)
claim("asfreq refuses a repeated time", match_errors("duplicate times", "duplicate labels"))
claim("resample adds the repeats, and leaves a gap", daily_totals.fillna(-1), equals=[1, -1, 6])
claim("Old frequencies are refused", match_errors("frequency", "frequency: H", "frequency: M"))
claim("The new ones give 49 hours and 1 month", interval_counts, equals=[49, 1])

# %% attention_value
sequences = np.ones((2, 5, 8), "float32")  # batch, position, vector
attention = layers.MultiHeadAttention(num_heads=2, key_dim=4)
with show_error("attention value"):
    attention(sequences)
with show_error("attention value"):
    keras.Sequential([keras.Input(shape=(5, 8)), attention])

# %% attention_value_fix
vectors = keras.Input(shape=(5, 8))
self_attention = keras.Model(vectors, attention(vectors, vectors))
print(self_attention.output_shape)

# %% attention_batch
sequence = sequences[0]
with show_error("attention batch"):
    layers.MultiHeadAttention(2, 4)(sequence, sequence, use_causal_mask=True)
with show_error("attention batch"):
    layers.MultiHeadAttention(2, 4)(sequence, sequence)

# %% attention_batch_fix
attended = attention(sequence[None], sequence[None], use_causal_mask=True)
print(attended.shape)

# %% sampling
token_logits = np.zeros((1, 5, 65), "float32")  # batch, position, token
with show_error("sampling"):
    tf.random.categorical(token_logits, 1)
with show_error("sampling"):
    tf.random.categorical(token_logits[0, -1], 1)

# %% sampling_fix
drawn_ids = tf.random.categorical(token_logits[:, -1], 1)
print(drawn_ids.shape)

# %% attention_claims
claim(
    "Attention needs a query and a value",
    match_errors("attention value", "argument: 'value'", "positional argument"),
)
claim("Given both, it keeps the shape", self_attention.output_shape[1:], equals=[5, 8])
claim(
    "Attention fails in its softmax without a batch axis",
    match_errors("attention batch", "Softmax.call()", "Softmax.call()"),
)
claim("With one, it attends", attended.shape, equals=[1, 5, 8])
claim("Sampling needs a matrix", match_errors("sampling", "be a matrix", "be a matrix"))
claim("The last position's logits give one id", drawn_ids.shape, equals=[1, 1])

# %% not_found
with show_error("not found"):
    pd.read_csv("penguins.csv")
with show_error("not found"):
    keras.models.load_model("saved/missing.keras")
with show_error("not found"):
    tf.io.read_file("saved/missing.png")
with show_error("not found"):
    tf.saved_model.load("saved/missing")
with show_error("not found"):
    tf.data.Dataset.list_files("saved/*.jpg")
with show_error("not found"):
    exec(r"path = 'C:\Users\penguins.csv'")

# %% not_found_fix
csv_path = Path("docs/data") / "penguins.csv"
print(csv_path.exists(), pd.read_csv(csv_path).shape)

# %% extension
model = build_model()
with show_error("extension"):
    model.save("saved/classifier")
with show_error("extension"):
    model.save_weights("saved/classifier.h5")
with show_error("extension"):
    keras.callbacks.ModelCheckpoint("saved/best.ckpt")
with show_error("extension"):
    keras.models.load_model("saved/classifier")
with show_error("extension"):
    model.save("saved/classifier", save_format="tf")

# %% extension_fix
model.save("saved/classifier.keras")
model.save_weights("saved/classifier.weights.h5")
restored = keras.models.load_model("saved/classifier.keras")
print(restored.output_shape)

# %% weights
with show_error("weights"):
    narrow.load_weights("saved/classifier.weights.h5")
with show_error("weights"):
    narrow.set_weights(model.get_weights())
with show_error("weights"):
    keras.models.load_model("saved/classifier.weights.h5")

# %% weights_fix
same_layers = build_model()
same_layers.load_weights("saved/classifier.weights.h5")
print(np.allclose(same_layers(x), model(x)))

# %% exported
model.export("saved/exported", verbose=False)
exported = tf.saved_model.load("saved/exported")
with show_error("exported"):
    exported.predict(x)

# %% exported_fix
served = exported.serve(x)
print(served.shape)


# %% load
class Doubler(keras.layers.Layer):
    def call(self, inputs):
        return 2 * inputs


custom = keras.Sequential([keras.Input(shape=(4,)), Doubler()])
custom.save("saved/doubler.keras")
with show_error("load"):
    keras.models.load_model("saved/doubler.keras")

# %% load_fix
loaded = keras.models.load_model("saved/doubler.keras", custom_objects={"Doubler": Doubler})
doubled = loaded(np.array([[1.0, 2.0, 3.0, 4.0]]))
print(doubled)


# %% load_registered
@keras.saving.register_keras_serializable()
class Tripler(keras.layers.Layer):
    def call(self, inputs):
        return 3 * inputs


custom = keras.Sequential([keras.Input(shape=(4,)), Tripler()])
custom.save("saved/tripler.keras")
loaded = keras.models.load_model("saved/tripler.keras")
tripled = loaded(np.array([[1.0, 2.0, 3.0, 4.0]]))
print(tripled)


# %% config
@keras.saving.register_keras_serializable()
class Multiplier(keras.Layer):
    def __init__(self, factor):
        super().__init__()
        self.factor = factor

    def call(self, inputs):
        return self.factor * inputs


keras.Sequential([keras.Input((4,)), Multiplier(5)]).save("saved/multiplier.keras")
with show_error("config"):
    keras.models.load_model("saved/multiplier.keras")


# %% config_fix
@keras.saving.register_keras_serializable()
class SavedMultiplier(keras.Layer):
    def __init__(self, factor, **kwargs):
        super().__init__(**kwargs)
        self.factor = factor

    def call(self, inputs):
        return self.factor * inputs

    def get_config(self):
        return super().get_config() | {"factor": self.factor}


keras.Sequential([keras.Input((4,)), SavedMultiplier(5)]).save("saved/multiplier.keras")
multiplied = keras.models.load_model("saved/multiplier.keras")(tf.ones((1, 4)))
print(multiplied.numpy())

# %% lambda_layer
keras.Sequential([keras.Input((4,)), layers.Lambda(lambda a: 2 * a)]).save("saved/lambda.keras")
with show_error("lambda"):
    keras.models.load_model("saved/lambda.keras")

# %% lambda_layer_fix
keras.Sequential([keras.Input((4,)), layers.Rescaling(2)]).save("saved/rescaling.keras")
rescaled = keras.models.load_model("saved/rescaling.keras")(tf.ones((1, 4)))
print(rescaled.numpy())

# %% saving_claims
claim(
    "A path that leads nowhere",
    match_errors(
        "not found",
        "FileNotFoundError",
        "File not found",
        "NotFound",
        "does not exist",
        "No files matched",
        "unicodeescape",
    ),
)
claim("The whole path finds the file", pd.read_csv(csv_path).shape, equals=[344, 8])
claim(
    "The wrong extension",
    match_errors(
        "extension",
        "extension",
        "`.weights.h5`",
        "`.keras`",
        "format not supported",
        "`save_format`",
    ),
)
claim("A .keras file restores the model", restored(x), near=model(x), within=1e-6)
claim(
    "Weights need the same layers",
    match_errors("weights", "could not be loaded", "not compatible", "No model config"),
)
claim("With those, they load", same_layers(x), near=model(x), within=1e-6)
claim("An export has no predict", match_errors("exported", "no attribute 'predict'"))
claim("serve gives the model's answers", served, near=model(x), within=1e-5)
claim("A custom layer is not found", match_errors("load", "Could not locate class 'Doubler'"))
claim("custom_objects loads it", doubled, equals=[[2, 4, 6, 8]])
claim("A registered layer loads by itself", tripled, equals=[[3, 6, 9, 12]])
claim("A lambda is not loaded", match_errors("lambda", "safe_mode=False"))
claim("A built-in layer is", rescaled, equals=[[2, 2, 2, 2]])
claim("A layer must take its saved settings", match_errors("config", "unexpected keyword argument"))
claim("With kwargs and get_config it loads", multiplied, equals=[[5, 5, 5, 5]])

# %% syntax
with show_error("syntax"):
    exec("pip install pandas")
with show_error("syntax"):
    exec("print(x.mean(axis=0)")
with show_error("syntax"):
    exec("model.fit(x, epochs=2, y)")
with show_error("syntax"):
    exec("for step in range(2)\n    print(step)")
with show_error("syntax"):
    exec("for step in range(2):\nprint(step)")

# %% syntax_fix
for step in range(2):
    print(step)

# %% operand
with show_error("operand"):
    [0, 255] / 255
with show_error("operand"):
    [0, 255] * 0.5
with show_error("operand"):
    [0, 255] > 128
with show_error("operand"):
    "loss: " + 0.25
with show_error("operand"):
    x ^ 2

# %% operand_fix
label = f"loss: {0.25}"
fractions = (np.array([0, 255]) / 255) ** 2
print(label, fractions)

# %% python_claims
claim(
    "Python cannot parse these",
    match_errors("syntax", "invalid syntax", "never closed", "positional", "':'", "indented block"),
)
claim("With its colon and indent the loop runs", step, equals=1)
claim(
    "Operators that the types lack",
    match_errors("operand", "operand", "sequence", "not supported", "concatenate", "bitwise_xor"),
)
claim("An array has them", fractions, equals=[0, 1])
claim("An f-string takes a number", label == "loss: 0.25")

# %% deterministic
# make_repeatable changes a message that the page quotes, and cannot be undone, so it comes last.
make_repeatable(SEED)
with show_error("deterministic"), tf.device("CPU"):
    build_model(jit_compile=False).train_on_batch(x, from_one)
claim(
    "With deterministic operations it is an index error",
    match_errors("deterministic", "is not in [0, 3)"),
)
