"""Read handwritten digits with a small neural network."""

import keras
import numpy as np
import tensorflow as tf

from _figures import mnist as draw
from tfguide import claim, make_repeatable, publish
from tfguide.datasets import load_mnist

SEED = 0
UNITS = 42
LEARNING_RATE = 0.003
BATCH_SIZE = 128
EPOCHS = 8

make_repeatable(SEED)

# %% tiny
tiny = keras.Sequential(
    [
        keras.Input(shape=(4,)),
        keras.layers.Dense(3, activation="relu"),
        keras.layers.Dense(2, activation="softmax"),
    ]
)
tiny.summary()

# %% softmax
logits = tf.constant([2.0, 1.0, -1.0])
powers = tf.exp(logits)
total = tf.reduce_sum(powers)
shares = powers / total

print("by hand:      ", shares.numpy())
print("tf.nn.softmax:", tf.nn.softmax(logits).numpy())

# %% data
(train_images, y_train), (test_images, y_test) = load_mnist()
x_train = train_images.reshape(-1, 28, 28, 1).astype("float32") / 255
x_test = test_images.reshape(-1, 28, 28, 1).astype("float32") / 255

print("training:", x_train.shape)
print("test:    ", x_test.shape)
print("first labels:", y_train[:10])

# %% gallery
draw.examples(train_images, y_train)

# %% model
keras.utils.set_random_seed(SEED)

model = keras.Sequential(
    [
        keras.Input(shape=(28, 28, 1)),
        keras.layers.Flatten(),
        keras.layers.Dense(UNITS, activation="relu"),
        keras.layers.Dense(10, activation="softmax"),
    ]
)
model.summary()

# %% loss
costs = -tf.math.log(shares)
print("loss if the true class is 0, 1 or 2:", costs.numpy())

# %% compile
model.compile(
    optimizer=keras.optimizers.Adam(learning_rate=LEARNING_RATE),
    loss="sparse_categorical_crossentropy",
    metrics=["accuracy"],
)
first_loss, _ = model.evaluate(x_train[:1000], y_train[:1000], verbose=0)
guess_loss = -tf.math.log(1 / 10)
print(f"loss before training: {first_loss:.2f}")
print(f"loss of a pure guess: {guess_loss:.2f}")

# %% train
history = model.fit(
    x_train,
    y_train,
    batch_size=BATCH_SIZE,
    epochs=EPOCHS,
    validation_split=0.1,
    verbose=2,
)

# %% curves
steps = history.params["steps"]
train_accuracy = np.array(history.history["accuracy"])
val_accuracy = np.array(history.history["val_accuracy"])
draw.accuracy(history.history)

# %% test
test_loss, test_accuracy = model.evaluate(x_test, y_test, verbose=0)
print(f"test accuracy: {test_accuracy:.2%}")

# %% predict
probabilities = model.predict(x_test, verbose=0)
answers = np.argmax(probabilities, axis=1)

print("shape:", probabilities.shape)
print("first image:", probabilities[0].round(2))
print("answers:", answers[:10])
print("labels: ", y_test[:10])

# %% confusion
confusion = tf.math.confusion_matrix(y_test, answers)
print("the true 4s were read as:", confusion[4].numpy())

# %% confusion_figure
draw.confusion(confusion)

# %% worst
mistakes = np.sum(answers != y_test)
worst_confidence = draw.surest_mistakes(test_images, y_test, probabilities)

# %% weights
draw.weights(model.get_weights()[0])

# %% shift
shifted_accuracy = []
for pixels in range(5):
    shifted = tf.roll(x_test, shift=pixels, axis=2)
    loss, accuracy = model.evaluate(shifted, y_test, batch_size=1000, verbose=0)
    shifted_accuracy.append(accuracy)
    print(f"shifted by {pixels}: {accuracy:.1%}")

# %% shift_figure
draw.shifts(test_images[0], shifted_accuracy)

# %% claims
parameters = model.count_params()
claim("The 4-3-2 network has 23 parameters", tiny.count_params(), equals=23)
claim("The reader has 795 parameters a unit, and 10 more", parameters, equals=795 * UNITS + 10)
claim("Our softmax is TensorFlow's", shares, near=tf.nn.softmax(logits), within=1e-6)
claim("A lead of 1 is e times as probable", shares[0] / shares[1], near=np.e, within=1e-5)
claim("Pixels run from 0 to 1", [x_train.min(), x_train.max()], equals=[0, 1])
claim("Untrained, it scores like a guess", first_loss, near=guess_loss, within=0.3)
# Some of Keras's back ends count a probability below 1e-7 as 1e-7, and others take it as it is.
p = probabilities[np.arange(len(y_test)), y_test]
clipped, exact = -np.log(np.maximum(p, 1e-7)).mean(), -np.log(p).mean()
claim("Keras's loss is the mean of -ln p", test_loss, at_least=clipped - 1e-4, at_most=exact + 1e-4)

claim("An epoch covers 54,000 digits", steps, equals=np.ceil(54_000 / BATCH_SIZE))
lead = train_accuracy - val_accuracy
claim("Training accuracy starts behind validation", lead[0], at_most=-0.02)
claim("Training accuracy ends a little ahead", lead[-1], at_least=0.002, at_most=0.025)
claim("It reads at least 96% of the test digits", test_accuracy, at_least=0.96)
claim("Validation foretells the test", val_accuracy[-1], near=test_accuracy, within=0.012)
right = np.trace(confusion) / len(y_test)
claim("The diagonal holds the right answers", right, near=test_accuracy, within=1e-6)
claim("It is over 99% sure of its ten worst mistakes", worst_confidence, at_least=0.99)

edge_ink = x_test[:, :, -4:].sum() / x_test.sum()
claim("The four columns that wrap round are nearly blank", edge_ink, at_most=0.02)
claim("Each pixel of shift costs accuracy", np.diff(shifted_accuracy), at_most=-0.01)
claim("A shift of 2 pixels leaves about 80%", shifted_accuracy[2], near=0.8, within=0.1)
claim("A shift of 3 pixels leaves about half", shifted_accuracy[3], near=0.52, within=0.15)
ink = test_images.sum(axis=1)
centres = ink @ np.arange(28) / ink.sum(axis=1)
claim("Every test digit is centred to half a pixel", centres, near=14, within=0.51)
static = np.random.default_rng(SEED).random((1000, 28, 28, 1), dtype="float32")
static_confidence = np.median(model.predict(static, verbose=0).max(axis=1))
claim("It confidently finds digits in random static", static_confidence, at_least=0.7)

# %% lab
publish(weights=model.get_weights(), answers=answers[:1000])
publish(digits=test_images[:40].reshape(40, 784), labels=y_test[:40])
publish(probabilities=probabilities[:40])
