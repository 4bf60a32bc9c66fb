MUTATIONS = {
    "a mask in the trap": (
        "EMBEDDING_SIZE),  # no mask_zero",
        "EMBEDDING_SIZE, mask_zero=True),",
        "Padded, its probability collapses",
    ),
    "a vocabulary from too few rows": (
        "bag_vectorizer.adapt(x_train)",
        "bag_vectorizer.adapt(x_train[:30])",
        "The bag of words gets at least 86%",
    ),
    "lower case for ASCII only": (
        'tf.strings.lower(text, encoding="utf-8")',
        "tf.strings.lower(text)",
        "Our function makes one, and the article",
    ),
}

WRONG = {
    "text_1": {
        "includes the padding": ("indices > 0", "indices >= 0"),
        "divided by the padded length": ("np.maximum(token_counts, 1)", "indices.shape[1]"),
        "still in the sum": ("vectors * mask[:, :, np.newaxis]", "vectors"),
        "That is the sum": (" / np.maximum(token_counts, 1)", ""),
        "Only index 0 is padding": ("indices > 0", "indices > 1"),
        "no tokens to divide by": ("np.maximum(token_counts, 1)", "token_counts"),
        "shapes do not match": ("mask[:, :, np.newaxis]", "mask"),
    },
    "text_2": {
        "the same answer": (", ngrams=2", ""),
        "as a tensor of strings": ("tf.constant(texts)", "texts"),
        "no vocabulary yet": ("vectorizer.adapt(x)", "vectorizer(x)"),
        "model expects numbers": (', dtype="string"', ""),
        "rows of a known length": ('output_mode="multi_hot", ', ""),
        "do not add up to 1": (', activation="softmax"', ""),
        "is small for this": ("Adam(0.01)", "Adam(0.00001)"),
        "Put the vectoriser inside": (
            'shape=(), dtype="string"),\n            vectorizer,',
            "shape=(vectorizer.vocabulary_size(),)),",
            "model.fit(x,",
            "model.fit(vectorizer(x),",
        ),
    },
}

RIGHT = {
    "text_2": {
        "a convolution": (
            'output_mode="multi_hot", ngrams=2',
            "",
            "            vectorizer,\n",
            "vectorizer, layers.Embedding(vectorizer.vocabulary_size(), 8),"
            ' layers.Conv1D(8, 3, activation="relu"), layers.GlobalMaxPooling1D(),\n',
        ),
    },
}
