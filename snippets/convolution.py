"""Read a digit wherever it is, with a convolutional network."""

from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from _figures import convolution as draw
from tfguide import claim, make_repeatable, publish
from tfguide.datasets import load_mnist

SEED = 0
LEARNING_RATE = 0.005
BATCH_SIZE = 128
EPOCHS = 2

make_repeatable(SEED)

# %% by_hand
picture = tf.constant(
    [
        [1.0, 1.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0, 0.0],
    ]
)
kernel = tf.constant([[-1.0, 0.0, 1.0], [-1.0, 0.0, 1.0], [-1.0, 0.0, 1.0]])


def sum_at(top, left):
    window = picture[top : top + 3, left : left + 3]
    return float(tf.reduce_sum(window * kernel))


by_hand = [[sum_at(top, left) for left in range(3)] for top in range(3)]
print(np.array(by_hand))

# %% conv2d
edges = layers.Conv2D(filters=1, kernel_size=3, padding="same", use_bias=False)
edges.build((None, None, None, 1))
edges.set_weights([tf.reshape(kernel, (3, 3, 1, 1))])

by_keras = edges(tf.reshape(picture, (1, 5, 5, 1)))[0, :, :, 0]
print(by_keras.numpy())

# %% data
(images, labels), (test_images, y_test) = load_mnist()
x = images.reshape(-1, 28, 28, 1).astype("float32") / 255
x_test = test_images.reshape(-1, 28, 28, 1).astype("float32") / 255
x_train, y_train = x[:54_000], labels[:54_000]
x_val, y_val = x[54_000:], labels[54_000:]


def shift(images, pixels):
    return tf.roll(images, shift=pixels, axis=2)


digit = x_train[1:2]
edge_map = edges(digit)
moved_map = edges(shift(digit, 3))

# %% edges_figure
draw.edges(digit, edge_map, shift(digit, 3), moved_map)

# %% pool
grid = tf.constant([[1.0, 3, 0, 0], [0, 2, 0, 1], [0, 0, 5, 0], [0, 0, 4, 0]])
pooled = layers.MaxPooling2D()(tf.reshape(grid, (1, 4, 4, 1)))[0, :, :, 0]
print(grid.numpy())
print(pooled.numpy())

# %% flatten
flat_model = keras.Sequential(
    [
        keras.Input(shape=(28, 28, 1)),
        layers.Conv2D(8, 3, padding="same", activation="relu"),
        layers.MaxPooling2D(),
        layers.Conv2D(16, 3, padding="same", activation="relu"),
        layers.MaxPooling2D(),
        layers.Flatten(),
        layers.Dense(10, activation="softmax"),
    ],
    name="flat_model",
)
flat_model.summary()


# %% train
def train(network):
    network.compile(
        optimizer=keras.optimizers.Adam(learning_rate=LEARNING_RATE),
        loss="sparse_categorical_crossentropy",
        metrics=["accuracy"],
    )
    network.fit(
        x_train,
        y_train,
        batch_size=BATCH_SIZE,
        epochs=EPOCHS,
        validation_data=(x_val, y_val),
        verbose=2,
    )


train(flat_model)


# %% trap
def score(network, images, labels):
    _, accuracy = network.evaluate(images, labels, batch_size=128, verbose=0)
    return accuracy


flat_scores = [score(flat_model, shift(x_val, n), y_val) for n in range(5)]
for pixels, accuracy in enumerate(flat_scores):
    print(f"shifted by {pixels}: {accuracy:.1%}")

# %% model
model = keras.Sequential(
    [
        keras.Input(shape=(28, 28, 1)),
        layers.Conv2D(8, 3, padding="same", activation="relu", name="conv1"),
        layers.MaxPooling2D(name="pool1"),
        layers.Conv2D(16, 3, padding="same", activation="relu", name="conv2"),
        layers.MaxPooling2D(name="pool2"),
        layers.Conv2D(32, 3, padding="same", activation="relu", name="conv3"),
        layers.GlobalMaxPooling2D(name="features"),
        layers.Dense(10, activation="softmax", name="digit"),
    ],
    name="reader",
)
parameters = model.count_params()
print(f"{parameters:,} parameters")

train(model)
scores = [score(model, shift(x_val, n), y_val) for n in range(5)]

# %% shifts_figure
draw.shifts(flat_scores, scores)

# %% maps
outputs = [model.get_layer(name).output for name in ["conv1", "conv3"]]
inside = keras.Model(model.inputs[0], outputs)
first_maps, last_maps = inside(digit)
print(first_maps.shape, last_maps.shape)

# %% maps_figure
draw.maps(first_maps, last_maps)

# %% tilt
angle = 30 / 360  # Keras counts in whole turns
tilt = layers.RandomRotation((angle, angle), fill_mode="constant")
x_tilted = tilt(x_val, training=True)

tilted_before = score(model, x_tilted, y_val)
print(f"tilted by 30 degrees: {tilted_before:.1%}")

# %% pipeline
augment = keras.Sequential(
    [
        layers.RandomRotation(angle, fill_mode="constant"),
        layers.RandomZoom(0.2, fill_mode="constant"),
    ]
)
dataset = (
    tf.data.Dataset.from_tensor_slices((x_train, y_train))
    .shuffle(10_000)
    .batch(BATCH_SIZE)
    .map(lambda images, labels: (augment(images, training=True), labels))
    .prefetch(tf.data.AUTOTUNE)
)

for batch_images, batch_labels in dataset.take(1):
    print(batch_images.shape, batch_labels.shape)

# %% batch_figure
draw.batch(batch_images, batch_labels)

# %% train_more
model.optimizer.learning_rate = 0.001
log = model.fit(dataset, epochs=1, validation_data=(x_val, y_val), shuffle=False, verbose=2)

tilted_after = score(model, x_tilted, y_val)
print(f"tilted by 30 degrees: {tilted_after:.1%}")

# %% test
test_accuracy = score(model, x_test, y_test)
shifted_accuracy = score(model, shift(x_test, 4), y_test)
print(f"centred {test_accuracy:.1%}, shifted by 4 {shifted_accuracy:.1%}")

Path("saved").mkdir(exist_ok=True)
model.save("saved/convolution.keras")
probabilities = model(x_test[:100]).numpy()
np.save("saved/convolution_predictions.npy", probabilities)

# %% work
multiplications = model.get_layer("digit").get_weights()[0].size
for name in "conv1", "conv2", "conv3":
    _, height, width, _ = model.get_layer(name).output.shape
    multiplications += height * width * model.get_layer(name).get_weights()[0].size

# %% gpu
print("GPUs:", tf.config.list_physical_devices("GPU"))
print("The model runs on", model(digit).device)

# %% claims
claim("Our loop gives the picture's map", by_hand, equals=[[2, -1, -3], [3, 0, -3], [3, 0, -3]])
claim("Conv2D agrees with our loop", by_keras[1:4, 1:4], near=by_hand, within=1e-5)
claim("With padding, the map is the picture's size", list(by_keras.shape), equals=[5, 5])
gap = np.abs(moved_map - shift(edge_map, 3)).max()
claim("Move the digit, and its map moves with it", gap, at_most=1e-5)
claim("Pooling keeps the largest of each four", pooled, equals=[[3, 1], [0, 5]])
counts = [flat_model.count_params(), parameters]
claim("The networks have 9,098 and 6,218 parameters", counts, equals=[9098, 6218])
convolutions = [layer.count_params() for layer in flat_model.layers[0:3:2]]
claim("The first two convolutions have 80 and 1,168", convolutions, equals=[80, 1168])
sides = [first_maps.shape[1], flat_model.layers[3].output.shape[1], last_maps.shape[1]]
claim("The maps shrink from 28 to 7 across", sides, equals=[28, 7, 7])
span = 1  # from one number of conv3, back to the picture
for layer in reversed(model.layers[:5]):
    window = layer.kernel_size if isinstance(layer, layers.Conv2D) else layer.pool_size
    span = (span - 1) * layer.strides[0] + window[0]
claim("The third convolution spans 18 pixels", span, equals=18)
claim("With Flatten, it reads centred digits", flat_scores[0], at_least=0.97)
claim("With Flatten, a shift of 4 costs a sixth or more", flat_scores[4], at_most=0.82)
claim("With global pooling, it reads at every shift", scores, at_least=0.93)
claim("Its line is nearly level, but not quite", np.ptp(scores), at_least=1e-4, at_most=0.03)
change = np.abs(tilt(digit, training=False) - digit).max()
claim("Outside training, RandomRotation does nothing", change, equals=0)
claim("A tilt still fools it", tilted_before, at_most=0.85)
claim("Augmentation wins much of that back", tilted_after - tilted_before, at_least=0.07)
lead = log.history["val_accuracy"][0] - log.history["accuracy"][0]
claim("With augmentation, training accuracy is below validation", lead, at_least=0.02)
claim("It reads 96% of the test digits", test_accuracy, at_least=0.96)
claim("It reads 95% of them shifted by 4 pixels", shifted_accuracy, at_least=0.95)
dense_weights = 784 * 42 + 42 * 10  # in lesson 7
claim("It has far fewer parameters than lesson 7's network", parameters, at_most=dense_weights / 4)
claim("Yet it does many more multiplications", multiplications, at_least=10 * dense_weights)

# %% lab
publish(weights=model.get_weights(), probabilities=probabilities[:10])
publish(flat_weights=flat_model.get_weights(), flat_probabilities=flat_model(x_test[:10]))
