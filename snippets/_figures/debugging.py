"""The figure of the page on debugging."""

import plotly.graph_objects as go


def stuck(curves, guessing):
    """Each run's loss by epoch, beside the loss of a model that only guesses."""
    epochs = list(range(1, len(curves["no fault"]) + 1))
    fig = go.Figure()
    for name, losses in curves.items():
        fig.add_scatter(x=epochs, y=losses, name=name)
    fig.add_scatter(
        x=epochs, y=[guessing] * len(epochs), name="guessing", mode="lines", line_dash="dot"
    )
    fig.update_layout(xaxis_title="Epoch", yaxis_title="Loss (log scale)")
    fig.update_yaxes(type="log", dtick=1)
    ends = ", ".join(f"{name} {losses[-1]:,.2f}" for name, losses in curves.items())
    fig.show(
        alt=f"The loss of each run by epoch. They end at: {ends}. Guessing scores {guessing:.2f}.",
        caption="Where a loss is stuck is a clue to why.",
    )
