"""The figures of the lesson on text."""

import plotly.graph_objects as go

from _figures import curves


def plot_similarities(words, cosines):
    """Show `cosines`, the matrix of cosine similarities of `words`, which are listed in pairs."""
    heatmap = go.Heatmap(
        x=words,
        y=words,
        z=cosines.astype(float).round(2).tolist(),
        zmin=-1,
        zmax=1,
        colorscale="RdBu",
        showscale=False,
        texttemplate="%{z:.1f}",
        hovertemplate="%{y}, %{x}: %{z}<extra></extra>",
        xgap=2,
        ygap=2,
    )
    fig = go.Figure(heatmap, layout={"height": 380})
    fig.update_xaxes(showgrid=False).update_yaxes(autorange="reversed", showgrid=False)
    fig.show(
        alt="A grid of the cosine similarities of eight words. They are high within each pair of "
        "related words, such as stolen and lost, and mostly near 0 between pairs.",
        caption="The cosine similarities of four pairs of related words. Each pair makes a blue "
        "block on the diagonal.",
    )


def plot_validation_losses(bag_history, mean_history, conv_history):
    curves.compare(
        {"bag of words": bag_history, "mean": mean_history, "convolution": conv_history},
        log=True,
        alt="The validation loss of three models by epoch. The convolution's ends highest.",
        caption="The convolution's validation loss ends above those of the simpler models.",
    )
