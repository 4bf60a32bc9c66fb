"""Watch a network memorise its examples, and compare the remedies."""

import keras
import numpy as np
import pandas as pd

from _figures import overfitting as draw
from tfguide import claim, make_repeatable
from tfguide.datasets import load_mnist

SEED = 0
FEW = 500
MANY = 5000
LEARNING_RATE = 0.01
BATCH_SIZE = 100
EPOCHS = 20
PATIENCE = 5
WEIGHT_DECAY = 1.0
DROPOUT = 0.5

make_repeatable(SEED)

# %% data
(images, labels), (test_images, test_labels) = load_mnist()
x_train, y_train = images[:FEW] / 255, labels[:FEW]
x_val, y_val = images[50_000:52_000] / 255, labels[50_000:52_000]
print("training:", x_train.shape, "validation:", x_val.shape)


# %% build
def build():
    keras.utils.set_random_seed(SEED)  # the same start every time
    model = keras.Sequential(
        [
            keras.Input(shape=(28, 28)),
            keras.layers.Flatten(),
            keras.layers.Dense(128, activation="relu"),
            keras.layers.Dense(10, activation="softmax"),
        ]
    )
    model.compile(
        optimizer=keras.optimizers.Adam(LEARNING_RATE),
        loss="sparse_categorical_crossentropy",
        metrics=["accuracy"],
    )
    return model


overfitted = build()
parameters = overfitted.count_params()
print(f"{parameters:,} parameters")

# %% overfit
curves = overfitted.fit(
    x_train,
    y_train,
    batch_size=BATCH_SIZE,
    epochs=EPOCHS,
    validation_data=(x_val, y_val),
    verbose=2,
).history

lowest_loss = np.min(curves["val_loss"])
best_epoch = np.argmin(curves["val_loss"]) + 1

# %% losses
draw.losses(curves, best_epoch)

# %% accuracies
draw.accuracies(curves, best_epoch)


# %% early
def train(model, x, y):
    stop = keras.callbacks.EarlyStopping(
        monitor="val_loss", patience=PATIENCE, restore_best_weights=True
    )
    return model.fit(
        x,
        y,
        batch_size=BATCH_SIZE,
        epochs=EPOCHS,
        validation_data=(x_val, y_val),
        callbacks=[stop],
        verbose=0,
    ).history


def score(model, x=x_val, y=y_val):
    return model.evaluate(x, y, batch_size=BATCH_SIZE, return_dict=True, verbose=0)


stopped = build()
runs = {"early stopping": train(stopped, x_train, y_train)}
epochs_run = len(runs["early stopping"]["loss"])
stopped_loss = score(stopped)["loss"]
print(f"ran {epochs_run} epochs; validation loss is now {stopped_loss:.4f}")


# %% sure
def examine(model):
    probabilities = model(x_val)
    losses = keras.losses.sparse_categorical_crossentropy(y_val, probabilities)
    wrong = np.argmax(probabilities, axis=1) != y_val
    return {
        "share wrong": np.mean(wrong),
        "loss when right": np.mean(losses[~wrong]),
        "loss when wrong": np.mean(losses[wrong]),
    }


early, late = examine(stopped), examine(overfitted)
pd.DataFrame({"best epoch": early, "last epoch": late}).round(3)

# %% decay
decayed = build()
decayed.compile(
    optimizer=keras.optimizers.Adam(LEARNING_RATE, weight_decay=WEIGHT_DECAY),
    loss="sparse_categorical_crossentropy",
    metrics=["accuracy"],
)
runs["+ weight decay"] = train(decayed, x_train, y_train)

# %% dropout
dropped = keras.Sequential(
    [
        keras.Input(shape=(28, 28)),
        keras.layers.Flatten(),
        keras.layers.Dense(128, activation="relu"),
        keras.layers.Dropout(DROPOUT),
        keras.layers.Dense(10, activation="softmax"),
    ]
)
dropped.set_weights(build().get_weights())  # the same start as the others
dropped.compile(
    optimizer=keras.optimizers.Adam(LEARNING_RATE),
    loss="sparse_categorical_crossentropy",
    metrics=["accuracy"],
)
runs["+ dropout"] = train(dropped, x_train, y_train)

# %% dropout_alone
layer = keras.layers.Dropout(0.5)
ones = np.array([1.0] * 10)
while_training, otherwise = layer(ones, training=True), layer(ones)
print("training: ", while_training.numpy())
print("otherwise:", otherwise.numpy())

# %% more
well_fed = build()
runs["+ more data"] = train(well_fed, images[:MANY] / 255, labels[:MANY])

# %% remedies
draw.remedies(runs)

# %% compare
models = {
    "no remedy": overfitted,
    "early stopping": stopped,
    "+ weight decay": decayed,
    "+ dropout": dropped,
    "+ more data": well_fed,
}
scores = {name: score(model) for name, model in models.items()}
pd.DataFrame(scores).T.round(3)

# %% shuffled
rng = np.random.default_rng(SEED)
nonsense = rng.permutation(y_train)
parrot = build()
parrot.fit(x_train, nonsense, batch_size=BATCH_SIZE, epochs=30, verbose=0)

memorised = score(parrot, x_train, nonsense)["accuracy"]
understood = score(parrot)["accuracy"]
print(f"training accuracy {memorised:.1%}, validation {understood:.1%}")

# %% nonsense
draw.nonsense(images[:10], nonsense[:10])

# %% lottery
guesses = rng.uniform(0, 10, size=(1000, 5000)).astype("int32")
right = guesses == test_labels[:5000]  # a row for each guesser

winner = np.argmax(np.mean(right[:, :100], axis=1))
winning_score = np.mean(right[winner, :100])
fresh_score = np.mean(right[winner, 100:])
print(f"the winner scores {winning_score:.0%} on the digits that chose it")
print(f"and {fresh_score:.0%} on the others")

# %% test
chosen = min(scores, key=lambda name: scores[name]["loss"])
test_accuracy = score(models[chosen], test_images / 255, test_labels)["accuracy"]
print(f"{chosen}: test accuracy {test_accuracy:.1%}")

# %% claims
claim("It has far more parameters than pictures", parameters / FEW, at_least=10)
claim("It learns its training digits by heart", curves["accuracy"][-1], at_least=0.998)
claim("At first validation loss falls", curves["val_loss"][0] - lowest_loss, at_least=0.1)
rise = curves["val_loss"][-1] - lowest_loss
claim("Validation loss ends well above its lowest", rise, at_least=0.04)
slip = curves["val_accuracy"][best_epoch - 1] - curves["val_accuracy"][-1]
claim("Validation accuracy holds steady", slip, at_least=-0.04, at_most=0.02)
claim("Early stopping waits its patience, and stops", epochs_run - best_epoch, equals=PATIENCE)
claim(
    "Early stopping leaves the model as it was at its best epoch",
    stopped_loss,
    near=lowest_loss,
    within=0.002,
)
growth = {name: late[name] / early[name] for name in early}
claim("Mistakes come to cost more", growth["loss when wrong"], at_least=1.05)
claim("Right answers come to cost less", growth["loss when right"], at_most=0.95)
decay_gain = scores["no remedy"]["loss"] - scores["+ weight decay"]["loss"]
claim("Weight decay ends below the overfitted loss", decay_gain, at_least=0.05)
dropout_gain = scores["no remedy"]["loss"] - scores["+ dropout"]["loss"]
claim("So does dropout", dropout_gain, at_least=0.03)
claim("Dropout zeroes or doubles each input in training", abs(while_training - 1), equals=1)
claim("Otherwise it does nothing", otherwise, equals=1)
*others, best = (each["accuracy"] for each in scores.values())
claim("On the same digits, accuracy moves little", np.ptp(others), at_most=0.05)
claim("More data beats every other remedy", best - np.max(others), at_least=0.04)
claim("It learns shuffled labels by heart too", memorised, at_least=0.95)
claim("That leaves it guessing, one in ten", understood, near=0.1, within=0.06)
claim("The luckiest guesser seems to have skill", winning_score, at_least=0.17)
claim("On fresh digits it scores one in ten", fresh_score, near=0.1, within=0.02)
claim("The chosen model reads over 90% of the test digits", test_accuracy, at_least=0.9)
