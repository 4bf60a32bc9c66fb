"""The text lab's data: the trained model, and reference outputs for the lab's parity test."""

import base64

import tensorflow as tf

from tfguide import publish

REFERENCE_TEXTS = [
    "I think my card was stolen",
    "  Why HASN'T my top-up\tof £20 (or $25) arrived?! ",
    "ÉCHEC café… it’s a\u00a0fee, €1 😀",
    "[UNK] constructor __proto__ <b>pin</b> a\\b",
    "when will my new card arrive, and " * 5,
]


def publish_model(model, unmasked_model, vocabulary, intents):
    """Publish the weights of `model`. `unmasked_model` has the same weights and no mask."""
    table, kernel, bias = model.get_weights()
    publish(vocabulary=vocabulary, intents=intents, dense_weights=[kernel, bias])
    # Base64 float32 is exact, and compresses better than decimal text.
    publish(embedding_table=base64.b64encode(table.astype("<f4").tobytes()).decode())
    texts = tf.constant(REFERENCE_TEXTS)
    reference = {
        "texts": REFERENCE_TEXTS,
        "indices": model.layers[0](texts),
        "masked": model(texts),
        "unmasked": unmasked_model(texts),
    }
    publish(reference=reference)
