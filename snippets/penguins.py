"""Go from a CSV file, with gaps and words in it, to a trained classifier."""

import json
from pathlib import Path

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from _figures import penguins as draw
from tfguide import claim, make_repeatable, publish

SEED = 1
LEARNING_RATE = 0.01
EPOCHS = 10

make_repeatable(SEED)

# %% read
sizes = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]

table = pd.read_csv("docs/data/penguins.csv")
table = table[["species", "sex", *sizes]]
print(table.shape)
table.head()

# %% count
print(table["species"].value_counts())

# %% gaps
print(table.isna().sum())

birds = table.dropna()
print(len(birds), "complete rows")

# %% split
train = birds.sample(frac=0.7, random_state=SEED)
val = birds.drop(train.index)
print(len(train), "for training,", len(val), "for validation")

# %% sexes
draw.sexes(train)

# %% one_hot
features = [*sizes, "species"]
encoded = pd.get_dummies(train[features], dtype=int)
print(encoded.shape)
encoded.drop(columns=sizes).head(4)  # only the new columns


# %% prepare
def prepare(rows):
    numbers = pd.get_dummies(rows[features])
    numbers = numbers.reindex(columns=encoded.columns, fill_value=0)
    return numbers.to_numpy("float32")


x_train, x_val = prepare(train), prepare(val)
y_train = (train["sex"] == "female").to_numpy(int)
y_val = (val["sex"] == "female").to_numpy(int)
print(x_train.shape, y_train[:10])

# %% scale
scaler = keras.layers.Normalization()
scaler.adapt(x_train)

scaled = scaler(x_train).numpy()
print("before:", x_train[0, :4])
print("after: ", scaled[0, :4])

# %% sigmoid
print(tf.sigmoid([-4.0, -1.0, 0.0, 1.0, 4.0]).numpy())

# %% sex_model
sex_model = keras.Sequential(
    [
        keras.Input(shape=(x_train.shape[1],)),
        scaler,
        keras.layers.Dense(16, activation="relu"),
        keras.layers.Dense(1, activation="sigmoid"),
    ]
)
sex_model.compile(
    optimizer=keras.optimizers.Adam(LEARNING_RATE),
    loss="binary_crossentropy",
    metrics=["accuracy"],
)
history = sex_model.fit(
    x_train,
    y_train,
    epochs=EPOCHS,
    validation_data=(x_val, y_val),
    verbose=2,
)
sex_accuracy = history.history["val_accuracy"][-1]

# %% counts
p_female = sex_model.predict(x_val, verbose=0)[:, 0]
said_female = p_female > 0.5

counts = tf.math.confusion_matrix(y_val, said_female).numpy()
found = counts[1, 1]  # female, and called female
called = counts[0, 1] + found  # with the false positives
females = counts[1, 0] + found  # with the false negatives
precision, recall = found / called, found / females
print(counts)
print(f"precision {precision:.0%}, recall {recall:.0%}")

# %% probabilities
draw.probabilities(p_female, y_val)

# %% thresholds
thresholds = [0.1, 0.3, 0.5, 0.7, 0.9]
precisions = keras.metrics.Precision(thresholds)(y_val, p_female).numpy()
recalls = keras.metrics.Recall(thresholds)(y_val, p_female).numpy()
for threshold, p, r in zip(thresholds, precisions, recalls, strict=True):
    print(f"threshold {threshold}: precision {p:4.0%}, recall {r:4.0%}")

# %% labels
names = sorted(train["species"].unique())
print(names)


def sizes_and_species(rows):
    x = rows[sizes].to_numpy("float32")
    y = rows["species"].map(names.index).to_numpy(int)
    return x, y


sizes_train, species_train = sizes_and_species(train)
sizes_val, species_val = sizes_and_species(val)
print(species_train[:10])


# %% species_model
def build_species_model(scaler):
    model = keras.Sequential(
        [
            keras.Input(shape=(len(sizes),)),
            scaler,
            keras.layers.Dense(16, activation="relu"),
            keras.layers.Dense(len(names), activation="softmax"),
        ]
    )
    model.compile(
        optimizer=keras.optimizers.Adam(LEARNING_RATE),
        loss="sparse_categorical_crossentropy",
        metrics=["accuracy"],
    )
    return model


size_scaler = keras.layers.Normalization()
size_scaler.adapt(sizes_train)
species_model = build_species_model(size_scaler)
species_model.fit(sizes_train, species_train, epochs=EPOCHS, verbose=0)
loss, accuracy = species_model.evaluate(sizes_val, species_val, verbose=2)

# %% new_bird
bird = pd.DataFrame([[52.0, 19.5, 199, 4100]], columns=sizes)

p_species = species_model.predict(bird[sizes].to_numpy("float32"), verbose=0)[0]
for name, p in zip(names, p_species, strict=True):
    print(f"{name:10}{p:6.1%}")

new_species = names[np.argmax(p_species)]
bird["species"] = new_species
p_bird = sex_model.predict(prepare(bird), verbose=0)[0, 0]
print(f"{'female':10}{p_bird:6.1%}")

# %% unscaled
model = build_species_model(keras.layers.Identity())
model.fit(sizes_train, species_train, epochs=EPOCHS, verbose=0)
unscaled_loss, unscaled_accuracy = model.evaluate(sizes_val, species_val, verbose=2)

# %% with_gaps
x, y = sizes_and_species(table)  # without dropna
gap_scaler = keras.layers.Normalization()
gap_scaler.adapt(x)
model = build_species_model(gap_scaler)
gap_losses = model.fit(x, y, epochs=EPOCHS, verbose=0).history["loss"]

answers = np.argmax(model.predict(x, verbose=0), axis=1)
gap_accuracy = np.mean(answers == y)
print(f"accuracy: {gap_accuracy:.0%}")
print("answers given:", {names[answer] for answer in answers})

# %% spread
gaps_before = np.isnan(x).sum()
gaps_after = np.isnan(gap_scaler(x)).sum()
print("NaN before scaling:", gaps_before, "of", x.size)
print("NaN after scaling: ", gaps_after, "of", x.size)
print("means:", gap_scaler.mean.numpy())

# %% sorted
x, y = sizes_and_species(birds)  # in the file's own order
model = build_species_model(size_scaler)
history = model.fit(x, y, epochs=EPOCHS, validation_split=0.3, verbose=0)

sorted_training = history.history["accuracy"][-1]
sorted_accuracy = history.history["val_accuracy"][-1]
print(f"training {sorted_training:.0%}, validation {sorted_accuracy:.0%}")

# %% order
draw.order(birds, held_out=0.3)

# %% own_table
label = "body_mass_g"
numbers = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]
categories = ["species", "sex"]
data = pd.read_csv("docs/data/penguins.csv")

data = data.dropna(subset=[label])  # only the rows with no label
train = data.sample(frac=0.7, random_state=SEED)
val = data.drop(train.index)

medians = train[numbers].median()
columns = pd.get_dummies(train[numbers + categories], columns=categories).columns


def to_features(rows):
    rows = rows[numbers + categories].fillna(medians)
    rows = pd.get_dummies(rows, columns=categories)  # one-hot for just these
    return rows.reindex(columns=columns, fill_value=0).to_numpy("float32")


# %% own_model
x, y = to_features(train), train[label].to_numpy("float32")
truth = val[label].to_numpy("float32")

normalization = keras.layers.Normalization()
normalization.adapt(x)
model = keras.Sequential(
    [
        keras.Input(shape=(len(columns),)),
        normalization,
        keras.layers.Dense(16, activation="relu"),
        keras.layers.Dense(1),
        keras.layers.Rescaling(float(y.std()), offset=float(y.mean())),
    ]
)
model.compile(
    optimizer=keras.optimizers.Adam(LEARNING_RATE),
    loss="mean_squared_error",
    metrics=["mean_absolute_error"],
)
model.fit(x, y, epochs=EPOCHS, verbose=0)

_, miss = model.evaluate(to_features(val), truth, verbose=0)
baseline = np.mean(abs(truth - y.mean()))
print(f"average miss: {miss:,.2f}; guessing the mean: {baseline:,.2f}")

# %% own_save
Path("saved").mkdir(exist_ok=True)
model.save("saved/table.keras")
learned = {"columns": list(columns), "medians": medians.to_dict()}
Path("saved/table.json").write_text(json.dumps(learned))

# %% before_loading
new_bird = {"bill_length_mm": [45.0], "bill_depth_mm": [15.0], "flipper_length_mm": [np.nan]}
new_bird = pd.DataFrame(new_bird | {"species": ["Gentoo"], "sex": ["male"]})
mass_before = model.predict(to_features(new_bird), verbose=0)
del model, learned, columns, medians

# %% own_load
model = keras.models.load_model("saved/table.keras")
learned = json.loads(Path("saved/table.json").read_text())
columns, medians = learned["columns"], learned["medians"]

row = {
    "bill_length_mm": 45.0,
    "bill_depth_mm": 15.0,
    "flipper_length_mm": np.nan,  # a gap
    "species": "Gentoo",
    "sex": "male",
}
mass = model.predict(to_features(pd.DataFrame([row])), verbose=0)
print(f"{mass[0, 0]:,.0f} g")

# %% claims
species_counts = table["species"].value_counts()
claim("There are 152, 124 and 68 of the species", species_counts, equals=[152, 124, 68])
claim("Eleven rows have a gap", len(table) - len(birds), equals=11)
unmeasured = table.index[table[sizes].isna().all(axis=1)]
claim("Two birds were never measured, in rows 3 and 271", unmeasured, equals=[3, 271])
masses = train.pivot_table("body_mass_g", "species", "sex")
claim("In each species, males are heavier", masses["male"] - masses["female"], at_least=200)
other_males = train.query("sex == 'male' and species != 'Gentoo'")["body_mass_g"]
outweighed = np.mean(other_males < masses.loc["Gentoo", "female"])
claim("A female Gentoo outweighs most males of the other species", outweighed, at_least=0.8)
claim("The scaler centres the training rows", scaled.mean(axis=0), near=0, within=1e-4)
claim("It tells the sex of at least 80%", sex_accuracy, at_least=0.8)
claim("Males gather near 0", np.median(p_female[y_val == 0]), at_most=0.25)
claim("Females gather near 1", np.median(p_female[y_val == 1]), at_least=0.75)
claim(
    "Our precision and recall are those of Keras",
    [precision, recall],
    near=[precisions[2], recalls[2]],
    within=1e-6,
)
claim("A high threshold gains precision", precisions[-1] - precisions[0], at_least=0.05)
claim("At 0.9 it is seldom wrong when it says yes", precisions[-1], at_least=0.9)
claim("A high threshold loses recall", recalls[0] - recalls[-1], at_least=0.08)
claim("It names the species of at least 92%", accuracy, at_least=0.92)
claim("The new bird is a Chinstrap, one-hot", prepare(bird)[0, 4:], equals=[0, 1, 0])
claim("It is probably male", p_bird, at_most=0.5)
held_out = birds["species"].iloc[233:].value_counts()
claim("Unshuffled, all 68 Chinstraps are held out", held_out["Chinstrap"], equals=68)
claim("Unshuffled, training looks fine", sorted_training, at_least=0.95)
claim("Unshuffled, only the 32 Gentoos are right", sorted_accuracy, near=0.32, within=0.015)
claim("Unscaled, the loss is at least tripled", unscaled_loss / loss, at_least=3)
claim("Unscaled, accuracy falls", accuracy - unscaled_accuracy, at_least=0.05)
claim("Scaling spreads 8 gaps to every number", [gaps_before, gaps_after], equals=[8, 344 * 4])
is_stuck = np.isnan(gap_losses).all() or np.allclose(gap_losses, np.log(3), atol=0.09)
claim("With gaps, the loss is NaN throughout, or else stays near ln 3", is_stuck)
claim("With gaps, every bird is called Adelie", answers, equals=names.index("Adelie"))
strangers = to_features(pd.DataFrame([row | {"species": "Emperor", "sex": None}]))
claim("An unknown or missing category is 0 in all its columns", strangers[0, 3:], equals=0)
claim("The masses miss by under 55% of the baseline", miss / baseline, at_most=0.55)
claim("Loaded from its files, it predicts the same", mass, near=mass_before, within=0.01)

# %% lab
publish(new_species=new_species)
publish(rate=LEARNING_RATE, train={"x": x_train[:, :4], "y": y_train})
publish(val={"x": x_val[:, :4], "y": y_val})
