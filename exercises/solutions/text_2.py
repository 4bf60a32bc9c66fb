import keras
import tensorflow as tf
from keras import layers


def train_classifier(texts, labels):
    x = tf.constant(texts)
    vectorizer = layers.TextVectorization(output_mode="multi_hot", ngrams=2)
    vectorizer.adapt(x)
    model = keras.Sequential(
        [
            keras.Input(shape=(), dtype="string"),
            vectorizer,
            layers.Dense(2, activation="softmax"),
        ]
    )
    model.compile(optimizer=keras.optimizers.Adam(0.01), loss="sparse_categorical_crossentropy")
    model.fit(x, labels, epochs=5, verbose=0)
    return model
