"""Save a model, use it on image files, reuse its layers, and export it."""

import json
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from _figures import shipping as draw
from _labs import shipping as lab
from tfguide import claim, make_repeatable, needs
from tfguide.datasets import load_mnist

SEED = 0
FILES = 1000
EPOCHS = 20

needs("convolution")
make_repeatable(SEED)

# %% load
model = keras.models.load_model("saved/convolution.keras")

_, (images, labels) = load_mnist()
images = images.reshape(-1, 28, 28, 1)

then = np.load("saved/convolution_predictions.npy")
now = model(images[:100].astype("float32") / 255)
difference = np.max(abs(now - then))
print("largest difference:", difference)


# %% files
def write_files(root, digits):
    for i, digit in enumerate(digits):
        folder = Path(root, str(labels[i]))
        folder.mkdir(parents=True, exist_ok=True)
        scan = (255 - digit).repeat(3, axis=0).repeat(3, axis=1)
        keras.utils.save_img(folder / f"{i}.png", scan, scale=False)


write_files("saved/digits", images[:FILES])

# %% one_file
image = keras.utils.load_img(
    "saved/digits/7/0.png",
    color_mode="grayscale",
    target_size=(28, 28),
    interpolation="box",
)
batch = np.array([keras.utils.img_to_array(image)])
print(batch.shape, "from", batch.min(), "to", batch.max())

probabilities = model.predict(batch / 255, verbose=0)[0]
print(f"it reads {np.argmax(probabilities)}, at {probabilities.max():.0%}")

# %% folder
AS_DIGITS = {
    "color_mode": "grayscale",
    "image_size": (28, 28),
    "interpolation": "area",
}
scans = keras.utils.image_dataset_from_directory("saved/digits", **AS_DIGITS)
print(scans.class_names)

# %% names
Path("saved/names.json").write_text(json.dumps(scans.class_names))

names = json.loads(Path("saved/names.json").read_text())  # in the other program
print("class 3 is called", repr(names[3]))


# %% trap
def score(model, dataset):
    right = []
    for x, y in dataset:
        right.extend(np.argmax(model(x), axis=1) == y.numpy())
    return np.mean(right)


on_white = score(model, scans.map(lambda x, y: (x / 255, y)))
print(f"dark ink on white paper: {on_white:.1%}")

# %% trap_figure
draw.both_ways(model, images[:5])

# %% invert
network = keras.models.load_model("saved/convolution.keras", compile=False)
inverter = keras.Sequential(
    [
        keras.Input(shape=(28, 28, 1)),
        layers.Rescaling(-1 / 255, offset=1),  # 255 becomes 0, and 0 becomes 1
        network,
    ]
)
pencil = scans.map(lambda x, y: (90 + 0.25 * x, y))  # grey on grey

inverted, inverted_pencil = score(inverter, scans), score(inverter, pencil)
print(f"ink on white {inverted:.1%}, pencil on grey {inverted_pencil:.1%}")

# %% prepare
pixels = keras.Input(shape=(28, 28, 1))
paper = keras.ops.max(pixels, axis=(1, 2), keepdims=True)
darkest = keras.ops.min(pixels, axis=(1, 2), keepdims=True)
prepare = keras.Model(pixels, (paper - pixels) / (paper - darkest + 1))

reader = keras.Sequential([keras.Input(shape=(28, 28, 1)), prepare, network])

prepared, prepared_pencil = score(reader, scans), score(reader, pencil)
print(f"ink on white {prepared:.1%}, pencil on grey {prepared_pencil:.1%}")

# %% save
reader.save("saved/reader.keras")
reloaded = keras.models.load_model("saved/reader.keras")

print("it reads", np.argmax(reloaded(batch)))

# %% export
reader.export("saved/reader", verbose=False)
served = tf.saved_model.load("saved/reader")
print("SavedModel reads", np.argmax(served.serve(batch)))

reader.export("saved/reader.tflite", format="litert", verbose=False)
kilobytes = Path("saved/reader.tflite").stat().st_size / 1000
print(f"LiteRT file: {kilobytes:.0f} kB")


# %% few
write_files("saved/symbols", tf.image.rot90(images[:FILES], k=2).numpy())

few, held_out = keras.utils.image_dataset_from_directory(
    "saved/symbols",
    validation_split=0.95,
    subset="both",
    seed=SEED,
    batch_size=10,
    **AS_DIGITS,
)
few, held_out = few.cache(), held_out.cache()

# %% base
old = keras.models.load_model("saved/convolution.keras", compile=False)
base = keras.Model(old.inputs[0], old.get_layer("features").output)


def with_head(base):
    head = layers.Dense(10, activation="softmax")
    return keras.Sequential([keras.Input((28, 28, 1)), prepare, base, head])


def train(model, rate, epochs):
    optimizer = keras.optimizers.Adam(rate)
    model.compile(optimizer, loss="sparse_categorical_crossentropy")
    model.fit(few, epochs=epochs, shuffle=False, verbose=0)
    known, new = score(model, few), score(model, held_out)
    print(f"its own examples {known:.0%}, held out {new:.1%}")
    return known, new


# %% frozen
base.trainable = False
reused = with_head(base)
_, frozen = train(reused, rate=0.03, epochs=EPOCHS)

# %% frozen_weights
drift = np.max(abs(base(batch) - keras.Sequential(model.layers[:-1])(batch)))

# %% fine_tune
base.trainable = True
_, fine_tuned = train(reused, rate=0.003, epochs=EPOCHS)

# %% scratch
fresh = with_head(keras.models.clone_model(base))
memorised, from_nothing = train(fresh, rate=0.01, epochs=2 * EPOCHS)

# %% lab
lab.publish_lab(network, images, labels)

# %% claims
claim("Loaded, it predicts as it did in the last lesson", difference, at_most=1e-5)
claim("The classes are in alphabetical order", names, equals=list("0123456789"))
claim("A mapped dataset has no class_names", hasattr(pencil, "class_names"), equals=False)
scanned = np.concatenate([x for x, _ in scans])
claim("The pixels run from 0 to 255", [scanned.min(), scanned.max()], near=[0, 255], within=0.01)
claim("Dark ink on white paper ruins it", on_white, at_most=0.4)
from_arrays = np.mean(np.argmax(model(images[:FILES] / 255), axis=1) == labels[:FILES])
claim("Inverted, the files score as the arrays do", inverted, near=from_arrays, within=0.004)
claim("Inverting is not enough for pencil on grey", inverted_pencil, at_most=0.7)
both = [prepared, prepared_pencil]
claim("Measuring the paper mends both", both, near=from_arrays, within=0.015)
blank = prepare(np.full_like(batch, 255))
claim("A blank page is prepared as zeros", np.abs(blank).max(), equals=0)
gaps = [np.max(abs(copy(batch) - reader(batch))) for copy in (reloaded, served.serve)]
claim("The saved reader and the SavedModel agree with the original", gaps, at_most=1e-4)
weights_size = 4 * model.count_params() / 1000
claim("The LiteRT file is mostly weights", weights_size / kilobytes, at_least=0.6, at_most=1)
claim("The new task has 50 labelled pictures", sum(len(y) for _, y in few), equals=50)
claim("Freezing leaves the base as it was", drift, equals=0)
claim("A new head alone reads over half of the new symbols", frozen, at_least=0.52)
claim("Fine-tuning does better still", fine_tuned - frozen, at_least=0.01)
claim("The network from nothing had time to learn", memorised, at_least=0.9)
claim("Reuse beats it", fine_tuned - from_nothing, at_least=0.01)
