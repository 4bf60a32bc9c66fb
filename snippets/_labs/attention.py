"""What the language model lab needs: the trained weights, and Keras's results for its tests."""

from _figures.attention import compute_attention
from tfguide import publish


def publish_lab(model, vocabulary, ids):
    """Publish `model`, with its logits and its last position's attention for the window `ids`."""
    publish(vocabulary="".join(vocabulary), weights=model.get_weights())
    logits = model.predict_on_batch(ids[None])[0]
    attention = compute_attention(model, ids)[:, :, -1]
    publish(reference={"ids": ids, "logits": logits, "attention": attention})
