"""Turn questions into numbers, and classify them by intent."""

import json
import string
from collections import Counter
from pathlib import Path

import keras
import numpy as np
import pandas as pd
import tensorflow as tf
from keras import layers

from _figures import text as draw
from _labs import text as lab
from tfguide import claim, make_repeatable

SEED = 0
MAX_TOKENS = 1500
EMBEDDING_SIZE = 32
LEARNING_RATE = 0.02
BATCH_SIZE = 128
EPOCHS = 4

make_repeatable(SEED)

# %% read
questions = pd.read_csv("docs/data/banking_train.csv")
test = pd.read_csv("docs/data/banking_test.csv")
train = questions.sample(frac=0.9, random_state=SEED)
val = questions.drop(train.index)

intents = sorted(questions["category"].unique())
intent_count = len(intents)
print(f"training {len(train)}, validation {len(val)}, test {len(test)}")
train.head()


# %% prepare
def prepare_examples(rows):
    x = tf.constant(rows["text"].tolist())
    y = rows["category"].map(intents.index).to_numpy(int)
    return x, y


x_train, y_train = prepare_examples(train)
x_val, y_val = prepare_examples(val)
x_test, y_test = prepare_examples(test)
print(x_train.shape, x_train.dtype.name)

commonest = train["category"].value_counts().index[0]
baseline = np.mean(val["category"] == commonest)
print(f"always answering {commonest}: {baseline:.1%}")

# %% vocabulary
vectorizer = layers.TextVectorization(max_tokens=MAX_TOKENS)
vectorizer.adapt(x_train)

vocabulary = [str(token) for token in vectorizer.get_vocabulary()]
print(vocabulary[:8])

# %% tokens
indices = vectorizer(["Why hasn't my CARD arrived in Narnia?"]).numpy()[0]
print(indices)
print([vocabulary[index] for index in indices])

val_indices = vectorizer(x_val).numpy()
unknown_share = np.sum(val_indices == 1) / np.sum(val_indices > 0)
print(f"unknown tokens in the validation set: {unknown_share:.1%}")

# %% bag
bag_vectorizer = layers.TextVectorization(
    max_tokens=MAX_TOKENS,
    output_mode="multi_hot",
)
bag_vectorizer.adapt(x_train)

bag = bag_vectorizer(["My card, my card!"]).numpy()[0]
print(bag.shape, bag[:10])


# %% bag_model
def train_classifier(*text_layers, verbose=2):
    model = keras.Sequential(
        [
            keras.Input(shape=(), dtype="string"),
            *text_layers,
            layers.Dense(intent_count, activation="softmax"),
        ]
    )
    model.compile(
        optimizer=keras.optimizers.Adam(LEARNING_RATE),
        loss="sparse_categorical_crossentropy",
        metrics=["accuracy"],
    )
    history = model.fit(
        x_train,
        y_train,
        batch_size=BATCH_SIZE,
        epochs=EPOCHS,
        validation_data=(x_val, y_val),
        verbose=verbose,
    )
    return model, history.history


bag_model, bag_history = train_classifier(bag_vectorizer)

# %% padding
batch = vectorizer(["lost card", "when will my new card arrive"])
print(batch.numpy())

# %% embedding
embedding = layers.Embedding(len(vocabulary), EMBEDDING_SIZE, mask_zero=True)
vectors = embedding(batch)
print(batch.shape, "becomes", vectors.shape)

# %% mask
print(embedding.compute_mask(batch).numpy())

pooling = layers.GlobalAveragePooling1D()
means = pooling(vectors)
print(vectors.shape, "becomes", means.shape)

# %% mask_claims
initial_table = embedding.get_weights()[0]
lost_and_card = initial_table[[vocabulary.index("lost"), vocabulary.index("card")]]
claim("The shorter question is padded with four zeros", batch[0, 2:], equals=[0, 0, 0, 0])
claim("An embedding looks up rows", vectors[0, :2], equals=lost_and_card)
claim("The masked mean omits the padding", means[0], near=lost_and_card.mean(axis=0), within=1e-6)

# %% mean_model
mean_model, mean_history = train_classifier(vectorizer, embedding, pooling)

# %% neighbours
table = embedding.get_weights()[0]
directions = table / np.linalg.norm(table, axis=1, keepdims=True)

neighbours = {}
for word in ["fee", "stolen", "declined"]:
    similarities = directions @ directions[vocabulary.index(word)]
    nearest = np.argsort(-similarities)[1:6]  # the first is the word itself
    neighbours[word] = [vocabulary[index] for index in nearest]
    print(f"{word}:", *neighbours[word])

# %% similarities
related_words = ["fee", "charge", "stolen", "lost", "atm", "withdraw", "wrong", "incorrect"]
related_directions = directions[[vocabulary.index(word) for word in related_words]]
cosines = related_directions @ related_directions.T
draw.plot_similarities(related_words, cosines)

# %% convolution
conv_model, conv_history = train_classifier(
    vectorizer,
    layers.Embedding(len(vocabulary), EMBEDDING_SIZE),
    layers.Conv1D(32, 3, padding="same", activation="relu"),
    layers.GlobalMaxPooling1D(),
    verbose=0,
)

# %% curves
draw.plot_validation_losses(bag_history, mean_history, conv_history)

# %% test
models = {"bag of words": bag_model, "mean": mean_model, "convolution": conv_model}
accuracies = {}
for name, model in models.items():
    _, accuracies[name] = model.evaluate(x_test, y_test, BATCH_SIZE, verbose=0)
    print(f"{name:13}{accuracies[name]:6.1%}{model.count_params():9,} parameters")


# %% classify
def classify_texts(model, texts):
    probabilities = model(tf.constant(texts)).numpy()
    for text, row in zip(texts, probabilities, strict=True):
        print(f"{text}\n    {intents[row.argmax()]} {row.max():.0%}")
    return probabilities


texts = ["my card is not working", "my card is working"]
p_opposite = classify_texts(mean_model, texts)

# %% off_topic
texts = ["Will it rain tomorrow?", "My dog was stolen"]
p_off_topic = classify_texts(mean_model, texts)

# %% order
texts = ["I need a transfer, not a refund", "I need a refund, not a transfer"]
p_order = classify_texts(mean_model, texts)

# %% unmasked
unmasked_model = keras.Sequential(
    [
        keras.Input(shape=(), dtype="string"),
        vectorizer,
        layers.Embedding(len(vocabulary), EMBEDDING_SIZE),  # no mask_zero
        layers.GlobalAveragePooling1D(),
        layers.Dense(intent_count, activation="softmax"),
    ]
)
unmasked_model.set_weights(mean_model.get_weights())

alone = tf.constant(["I lost my card"])
padded = tf.constant(["I lost my card", "word " * 40])
lost_card = intents.index("lost_or_stolen_card")
p_lost = {}
for name, model in {"masked": mean_model, "unmasked": unmasked_model}.items():
    p_lost[name] = [model(texts).numpy()[0, lost_card] for texts in (alone, padded)]
    print(f"{name:9} alone {p_lost[name][0]:.0%}, padded {p_lost[name][1]:.0%}")


# %% own_standardize
@keras.saving.register_keras_serializable()
def standardize_text(text):
    text = tf.strings.lower(text, encoding="utf-8")
    # Keep letters, accents, digits and emoji. Anything else becomes a space.
    text = tf.strings.regex_replace(text, r"[^\pL\pM\pN\p{So}]", " ")
    # Make each emoji and each Chinese character a token of its own.
    return tf.strings.regex_replace(text, r"[\p{So}\p{Han}]", r" \0 ")


# %% own_accents
standardizers = {"default": "lower_and_strip_punctuation", "ours": standardize_text}
tokens = {}
for name, standardize in standardizers.items():
    layer = layers.TextVectorization(standardize=standardize)
    layer.adapt(["Échec", "échec", "«échec»", "l’échec"])
    tokens[name] = sorted(map(str, layer.get_vocabulary()[2:]))
    print(f"{name}:", *tokens[name])

# %% own_file
Path("saved").mkdir(exist_ok=True)
is_about_cash = questions["category"].str.contains("cash_withdrawal")
questions[is_about_cash].sample(300, random_state=SEED).to_csv("saved/messages.csv", index=False)

# %% own_read
path = "saved/messages.csv"
text_column = "text"
label_column = "category"

data = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])
data = data.dropna(subset=[text_column, label_column])
data = data.drop_duplicates(subset=text_column).reset_index(drop=True)
class_names = sorted(data[label_column].unique())

train = data.groupby(label_column).sample(frac=0.8, random_state=0)
val = data.drop(train.index)
print(f"{len(class_names)} classes; training {len(train)}, validation {len(val)}")


def convert_rows(rows):
    x = tf.constant(rows[text_column].tolist())
    y = rows[label_column].map(class_names.index).to_numpy(int)
    return x, y


# %% own_model
x, y = convert_rows(train)
text_vectorizer = layers.TextVectorization(
    max_tokens=20_000, standardize=standardize_text, output_mode="multi_hot"
)
text_vectorizer.adapt(x)

model = keras.Sequential(
    [
        keras.Input(shape=(), dtype="string"),
        text_vectorizer,
        layers.Dense(
            len(class_names),
            activation="softmax",
            kernel_initializer="zeros",
        ),
    ]
)
model.compile(
    optimizer=keras.optimizers.Adam(0.01),
    loss="sparse_categorical_crossentropy",
    metrics=["accuracy"],
)
model.fit(x, y, epochs=10, verbose=0)

_, own_accuracy = model.evaluate(*convert_rows(val), verbose=0)
commonest = train[label_column].value_counts().index[0]
own_baseline = np.mean(val[label_column] == commonest)
print(f"accuracy {own_accuracy:.1%}, baseline {own_baseline:.1%}")

# %% own_save
Path("saved").mkdir(exist_ok=True)
model.save("saved/text.keras")
Path("saved/text.json").write_text(json.dumps(class_names))

# %% before_loading
p_before = model(tf.constant(["Why is there a fee for taking out cash?"]))
p_no_tokens = model(tf.constant(["?!"]))
p_mean_no_tokens = mean_model(tf.constant(["?!"]))
bias = model.layers[-1].bias.numpy()
del model, class_names

# %% own_load
model = keras.models.load_model("saved/text.keras")
class_names = json.loads(Path("saved/text.json").read_text())

texts = ["Why is there a fee for taking out cash?"]
probabilities = model.predict(tf.constant(texts), verbose=0)
for row in probabilities:
    print(f"{class_names[row.argmax()]} {row.max():.0%}")

# %% claims
claim("There are 77 intents", intent_count, equals=77)
claim("The commonest intent is under 4% of the validation set", baseline, at_most=0.04)
no_punctuation = str.maketrans("", "", string.punctuation)
training_text = b" ".join(x_train.numpy()).decode().lower().translate(no_punctuation)
word_counts = Counter(training_text.split())
distinct_word_count = len(word_counts)
top_words = [word for word, _ in word_counts.most_common(3)]
claim("The vocabulary starts with the commonest words", vocabulary[2:5], equals=top_words)
claim("There are more distinct words than it holds", distinct_word_count, at_least=MAX_TOKENS)
claim(
    "Case and punctuation are dropped, and Narnia is unknown",
    [vocabulary[index] for index in indices],
    equals=["why", "hasnt", "my", "card", "arrived", "in", "[UNK]"],
)
claim("Under 2% of the validation tokens are unknown", unknown_share, at_most=0.02)
claim("A repeated word counts once in the bag", bag[bag > 0], equals=[1, 1])
claim("The bag of words gets at least 86%", accuracies["bag of words"], at_least=0.86)
claim(
    "The mean of embeddings is within 3 points of it",
    accuracies["mean"],
    near=accuracies["bag of words"],
    within=0.03,
)
parameter_ratio = mean_model.count_params() / bag_model.count_params()
claim("It has under half of the parameters", parameter_ratio, at_most=0.5)
claim("The convolution has more", conv_model.count_params() > mean_model.count_params())
convolution_gap = accuracies["mean"] - accuracies["convolution"]
claim("The convolution is less accurate than the mean", convolution_gap, at_least=0.015)
conv_loss_gap = conv_history["val_loss"][-1] - conv_history["loss"][-1]
mean_loss_gap = mean_history["val_loss"][-1] - mean_history["loss"][-1]
claim("It overfits more", conv_loss_gap - mean_loss_gap, at_least=0.1)
other_losses = [bag_history["val_loss"][-1], mean_history["val_loss"][-1]]
claim("Its validation loss ends highest", conv_history["val_loss"][-1] > np.max(other_losses))
claim("Fees is among the nearest neighbours of fee", "fees" in neighbours["fee"])
is_same_pair = np.kron(np.eye(4), np.ones((2, 2))) == 1
claim("Related words point the same way", np.diag(cosines, 1)[::2], at_least=0.5)
claim("Unrelated words do not, on average", cosines[~is_same_pair].mean(), near=0, within=0.2)
not_working = intents.index("card_not_working")
claim("A working card is classified as not working", p_opposite[:, not_working], at_least=0.6)
stolen = [lost_card, intents.index("lost_or_stolen_phone")]
claim("A stolen dog is taken for a card or a phone", p_off_topic[1, stolen].sum(), at_least=0.8)
claim("The order of the words changes nothing", p_order[0], near=p_order[1], within=1e-5)
claim("With the mask, padding changes nothing", np.diff(p_lost["masked"]), near=0, within=1e-5)
claim("Unpadded, the unmasked model finds the lost card", p_lost["unmasked"][0], at_least=0.9)
claim("Padded, its probability collapses", p_lost["unmasked"][1], at_most=0.2)
claim("The default makes four tokens of one French word", len(tokens["default"]), equals=4)
claim("Our function makes one, and the article", tokens["ours"], equals=["l", "échec"])
claim("The small file's baseline is beaten by 40 points", own_accuracy - own_baseline, at_least=0.4)
claim(
    "With no tokens, a bag of words answers from its biases",
    p_no_tokens[0],
    near=np.exp(bias) / np.exp(bias).sum(),
    within=1e-6,
)
claim("With no tokens, the masked mean is 0 / 0", np.isnan(p_mean_no_tokens), equals=True)
claim("Loaded from its files, it predicts the same", probabilities, near=p_before, within=1e-6)

# %% lab
lab.publish_model(mean_model, unmasked_model, vocabulary, intents)
