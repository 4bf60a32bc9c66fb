"""Train a small language model on Shakespeare, and let it write."""

from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from _figures import attention as draw
from _labs.attention import publish_lab
from tfguide import claim, make_repeatable

SEED = 0
CONTEXT = 32  # characters that the model reads at once
WIDTH = 48  # numbers in each character's vector
HEADS = 3
BLOCKS = 1
LEARNING_RATE = 0.007
STEPS = 700

make_repeatable(SEED)

# %% read
text = Path("docs/data/shakespeare.txt").read_text("utf-8")
print(text[:80])

vocabulary = sorted(set(text))
vocabulary_size = len(vocabulary)
token_ids = {character: i for i, character in enumerate(vocabulary)}


def encode(string):
    return np.array([token_ids[character] for character in string])


def decode(ids):
    return "".join(vocabulary[i] for i in ids)


print(len(text), "characters,", vocabulary_size, "different")
print(encode("First"))


# %% windows
def make_windows(ids):
    end = (len(ids) - 1) // CONTEXT * CONTEXT  # a whole number of windows
    x = ids[:end].reshape(-1, CONTEXT)
    y = ids[1 : end + 1].reshape(-1, CONTEXT)
    return x, y


split = int(0.95 * len(text))
x_train, y_train = make_windows(encode(text[:split]))
x_val, y_val = make_windows(encode(text[split:]))
print(x_train.shape, x_val.shape)
print("x:", repr(decode(x_train[0])))
print("y:", repr(decode(y_train[0])))

# %% bigram
counts = np.ones((vocabulary_size, vocabulary_size))
np.add.at(counts, (x_train, y_train), 1)
bigram = counts / counts.sum(axis=1, keepdims=True)
h_after_t = bigram[token_ids["t"], token_ids["h"]]

uniform_loss = np.log(vocabulary_size)
bigram_loss = -np.log(bigram[x_val, y_val]).mean()
print(f"uniform {uniform_loss:.2f}, bigram {bigram_loss:.2f}")

# %% scores
queries = np.array([[0, 1], [1, 1], [2, 0]], "float32")
keys = np.array([[2, 0], [0, 2], [-1, 1]], "float32")
values = np.array([[10, 0], [0, 10], [5, 5]], "float32")

scores = queries @ keys.T / np.sqrt(2)
weights = tf.nn.softmax(scores).numpy()  # along each row
mixed = weights @ values
print(weights.round(2))
print(mixed.round(1))

# %% mask
allowed = np.tril(np.ones((3, 3), bool))  # the lower triangle
causal_weights = tf.nn.softmax(np.where(allowed, scores, -np.inf)).numpy()
causal_mixed = causal_weights @ values
print(causal_weights.round(2))

# %% layer
attention = layers.MultiHeadAttention(num_heads=1, key_dim=2, use_bias=False)
inputs = {"query": queries[None], "key": keys[None], "value": values[None]}
attention(**inputs)  # the first call makes the kernels
attention.set_weights([np.eye(2).reshape(w.shape) for w in attention.weights])

keras_mixed, keras_weights = attention(
    **inputs,
    use_causal_mask=True,
    return_attention_scores=True,
)
print(keras_weights.shape)  # batch, head, query, key
print(keras_weights[0, 0].numpy().round(2))

# %% order
order = [1, 0, 2]  # swap the first two tokens
swapped = attention(
    **{name: array[:, order] for name, array in inputs.items()},
    use_causal_mask=True,
)
print("before:", causal_mixed[2].round(1))
print("after: ", swapped[0, 2].numpy().round(1))


# %% positions
class PositionEmbedding(layers.Layer):
    def build(self, input_shape):
        self.vectors = self.add_weight((CONTEXT, WIDTH), initializer="uniform")

    def call(self, x):
        length = keras.ops.shape(x)[1]
        return x + self.vectors[:length]


# %% block
def add_block(x, causal):
    attention = layers.MultiHeadAttention(HEADS, key_dim=WIDTH // HEADS)
    h = layers.LayerNormalization()(x)
    x = x + attention(h, h, use_causal_mask=causal)

    h = layers.LayerNormalization()(x)
    h = layers.Dense(2 * WIDTH, activation="relu")(h)
    return x + layers.Dense(WIDTH)(h)


# %% model
def build_model(causal):
    ids = keras.Input(shape=(None,), dtype="int32")  # any length
    x = layers.Embedding(vocabulary_size, WIDTH)(ids)
    x = PositionEmbedding()(x)
    for _ in range(BLOCKS):
        x = add_block(x, causal)
    x = layers.LayerNormalization()(x)
    model = keras.Model(ids, layers.Dense(vocabulary_size)(x))
    model.compile(
        optimizer=keras.optimizers.Adam(LEARNING_RATE),
        loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True),
    )
    return model


model = build_model(causal=True)
parameter_count = model.count_params()
print(parameter_count, "parameters")

# %% train
windows = tf.data.Dataset.from_tensor_slices((x_train, y_train))
batches = windows.shuffle(len(x_train)).repeat().batch(32)
model.fit(batches, steps_per_epoch=STEPS, shuffle=False, verbose=2)


# %% evaluate
def measure_losses(model):
    """The validation loss at each position of the window."""
    logits = model.predict(x_val, verbose=0)
    cross_entropy = keras.losses.sparse_categorical_crossentropy
    return np.mean(cross_entropy(y_val, logits, from_logits=True), axis=0)


losses = measure_losses(model)
loss = losses.mean()
print(f"bigram {bigram_loss:.2f}, transformer {loss:.2f}")

# %% by_position
draw.show_losses(losses, bigram_loss)

# %% prompt
prompt = "ROMEO:\nWhat light is this that I"

# %% heads
attention_maps = draw.compute_attention(model, encode(prompt[-CONTEXT:]))
draw.show_heads(attention_maps[0], prompt[-CONTEXT:])

# %% temperature
example_logits = np.array([2.0, 1.0, 0.0])
for temperature in 0.5, 1.0, 2.0:
    p = tf.nn.softmax(example_logits / temperature).numpy()
    print(f"temperature {temperature}:", p.round(2))


# %% generate
def generate_text(model, prompt, temperature, length=150):
    ids = list(encode(prompt))
    for _ in range(length):
        window = np.array([ids[-CONTEXT:]])
        logits = model.predict_on_batch(window)[:, -1]  # the last position's
        if temperature == 0:
            ids.append(np.argmax(logits))
        else:
            drawn = tf.random.categorical(logits / temperature, 1)
            ids.append(int(drawn[0, 0]))
    return decode(ids[len(prompt) :])


sample = generate_text(model, prompt, temperature=0.7, length=250)
print(prompt + sample)

# %% extremes
greedy_sample = generate_text(model, prompt, temperature=0)
hot_sample = generate_text(model, prompt, temperature=1.5)
print(repr(greedy_sample), repr(hot_sample), sep="\n\n")

# %% unmasked
unmasked = build_model(causal=False)
unmasked.fit(batches, steps_per_epoch=STEPS // 2, shuffle=False, verbose=0)
unmasked_losses = measure_losses(unmasked)
unmasked_loss = unmasked_losses.mean()
print(f"with the mask {loss:.2f}, without it {unmasked_loss:.2f}")

# %% unmasked_sample
unmasked_sample = generate_text(unmasked, prompt, temperature=0.7)
print(repr(unmasked_sample))

# %% unmasked_by_position
draw.show_leak(losses, unmasked_losses, bigram_loss)

# %% future_test
window = x_val[:1]
edited = window.copy()
edited[0, -1] = (window[0, -1] + 1) % vocabulary_size  # another last token

changes = {}
for name, candidate in ("masked", model), ("unmasked", unmasked):
    before = candidate.predict_on_batch(window)[0, :-1]
    after = candidate.predict_on_batch(edited)[0, :-1]
    changes[name] = np.abs(after - before).max()
    print(f"{name}: earlier logits change by up to {changes[name]:.2f}")

# %% claims
claim("Each label is the next input", np.array_equal(y_train[:, :-1], x_train[:, 1:]))
counted = text[:split].count("th") / text[:split].count("t")
claim("The table agrees with a count of th in the text", h_after_t, near=counted, within=0.002)
claim("The bigram model beats a uniform guess", uniform_loss - bigram_loss, at_least=1.5)
exponentials = np.exp(np.array([4, 0, -2]) / np.sqrt(2))
expected_weights = exponentials / exponentials.sum()
claim("The third token's weights are as worked", weights[2], near=expected_weights, within=1e-6)
claim("Masked, the first token gets only its own value", causal_mixed[0], equals=values[0])
claim("Keras finds the same weights", keras_weights[0, 0], near=causal_weights, within=1e-5)
claim("Keras mixes the same values", keras_mixed[0], near=causal_mixed, within=1e-4)
claim("Attention alone ignores order", swapped[0, 2], near=causal_mixed[2], within=1e-4)
claim("The transformer beats the bigram model", bigram_loss - loss, at_least=0.22)
claim("With one character, it is near the bigram model", losses[0], near=bigram_loss, within=0.2)
claim("More characters lower the loss", losses[0] - losses[4:].mean(), at_least=0.3)
late_gain = losses[8:16].mean() - losses[-8:].mean()
claim("Beyond eight characters it gains little", late_gain, near=0, within=0.08)
nearby_weights = np.triu(attention_maps[0], -3).sum(axis=-1)[:, 8:].mean()
claim("Most attention goes to the latest four characters", nearby_weights, at_least=0.5)
claim("At temperature 0 it repeats itself", greedy_sample.count(greedy_sample[-15:]), at_least=2)
sample_loss, hot_loss = (
    -np.log(bigram[ids[:-1], ids[1:]]).mean() for ids in map(encode, [sample, hot_sample])
)
claim("Its sample has pairs as likely as Shakespeare's", sample_loss, at_most=bigram_loss + 0.1)
claim("At temperature 1.5 it writes rarer pairs", hot_loss - sample_loss, at_least=0.25)
claim("Unmasked, the validation loss is far lower", unmasked_loss, at_most=0.5)
claim("Unmasked, it copies all answers but the last", unmasked_losses[:-1].mean(), at_most=0.4)
claim("At the last position it loses to the bigram", unmasked_losses[-1], at_least=bigram_loss)
claim("Masked, no logit depends on a later token", changes["masked"], at_most=1e-5)
claim("Unmasked, earlier logits depend on the last token", changes["unmasked"], at_least=1)

# %% lab
publish_lab(model, vocabulary, x_val[0])
