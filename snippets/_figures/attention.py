"""The figures of the lesson on attention."""

import keras
import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

VISIBLE_WHITESPACE = str.maketrans(" \n", "·¶")
HEATMAP_LENGTH = 12  # characters; more would not be legible on a phone


def compute_attention(model, ids):
    """Return the causal `model`'s attention weights for `ids`, as (block, head, query, key)."""
    layers = [it for it in model.layers if isinstance(it, keras.layers.MultiHeadAttention)]
    # A layer that was called again has several inputs. Its first node is the model's own call.
    inputs = [layer.input[0] for layer in layers]
    vectors = keras.tree.flatten(keras.Model(model.input, inputs)(ids[None]))
    options = {"use_causal_mask": True, "return_attention_scores": True}
    return np.array(
        [layer(h, h, **options)[1][0] for layer, h in zip(layers, vectors, strict=True)]
    )


def show_heads(weights, text):
    """Show one block's `weights`, as (head, query, key), for the first characters of `text`."""
    labels = list(text[:HEATMAP_LENGTH].translate(VISIBLE_WHITESPACE))
    length = len(labels)
    titles = [f"Head {index + 1}" for index in range(len(weights))]
    fig = make_subplots(cols=len(weights), subplot_titles=titles, shared_yaxes=True)
    is_allowed = np.tril(np.ones((length, length), bool))
    for column, head in enumerate(weights[:, :length, :length], 1):
        z = np.where(is_allowed, head.astype(float).round(2), None).tolist()
        hover = "%{z:.2f}<extra></extra>"
        fig.add_heatmap(z=z, coloraxis="coloraxis", hovertemplate=hover, row=1, col=column)
    ticks = {"tickvals": list(range(length)), "ticktext": labels, "tickfont_size": 10}
    fig.update_xaxes(title="Key", tickangle=0, showgrid=False, zeroline=False, **ticks)
    fig.update_yaxes(autorange="reversed", showgrid=False, zeroline=False, **ticks)
    fig.update_yaxes(title="Query", col=1)
    # Translucent, so that it suits both the light and the dark theme.
    scale = ["rgba(20, 130, 210, 0.08)", "rgba(20, 130, 210, 1)"]
    colours = {"colorscale": scale, "cmin": 0, "cmax": 1, "showscale": False}
    fig.update_layout(height=290, coloraxis=colours)
    fig.show(
        alt="A triangular grid of attention weights for each head. The largest weights lie on "
        "the diagonal or just below it, and there are none above it.",
        caption="The first block's attention weights. Each row adds up to 1, and a stronger blue "
        "is a larger weight. The mask empties the upper triangle. A space is shown as · and a new "
        "line as ¶.",
    )


def plot_losses(series, bigram_loss):
    """Return a figure of `series`, given as {name: the loss at each position}."""
    fig = go.Figure()
    for (name, losses), symbol in zip(series.items(), ["circle", "x"], strict=False):
        x, y = list(range(1, len(losses) + 1)), losses.astype(float).round(3).tolist()
        fig.add_scatter(x=x, y=y, name=name, mode="lines+markers", marker_symbol=symbol)
    y = [float(bigram_loss)] * 2
    line = {"dash": "dot", "color": "gray"}
    fig.add_scatter(x=[1, x[-1]], y=y, name="bigram", mode="lines", line=line)
    fig.update_layout(xaxis_title="Position in the window", yaxis_title="Validation loss")
    return fig


def show_losses(losses, bigram_loss):
    plot_losses({"transformer": losses}, bigram_loss).show(
        alt="The loss starts near the bigram model's, falls over the first few positions, and "
        "then stays level.",
        caption="At position 1 the model has one character to go on, at position 2 it has two, "
        "and so on.",
    )


def show_leak(losses, unmasked_losses, bigram_loss):
    plot_losses({"masked": losses, "unmasked": unmasked_losses}, bigram_loss).show(
        alt="The unmasked model's loss is near zero at every position but the last, where it "
        "jumps above the masked model's.",
        caption="Without the mask, the loss is near zero wherever the answer is in the window.",
    )
