"""Learning curves, from the dict that Keras keeps in `model.fit(...).history`."""

import plotly.graph_objects as go

DASHES = ["solid", "dash", "dashdot", "longdash", "longdashdot"]  # so colour is not the only cue


def learning(history, metric="loss", *, alt, caption=None, levels=None, marks=None, log=False):
    """Show `metric` by epoch, in training and, if it was measured, on the validation set.

    `levels` names heights to rule across, such as {"baseline": 0.02}, and `marks` names epochs,
    counted from 1 as in the log, such as {"lowest": 4}. `log` asks for a log scale.
    """
    series = {"training": history[metric]}
    if f"val_{metric}" in history:
        series["validation"] = history[f"val_{metric}"]
    _show(series, metric, alt, caption, levels, marks, log)


def compare(histories, metric="val_loss", *, alt, caption=None, levels=None, marks=None, log=False):
    """Show one `metric` of several trainings, given as {name: history}, of any lengths."""
    series = {name: history[metric] for name, history in histories.items()}
    _show(series, metric, alt, caption, levels, marks, log)


def _show(series, metric, alt, caption, levels, marks, log):
    last = max(map(len, series.values()))
    fig = go.Figure()
    for i, (name, values) in enumerate(series.items()):
        fig.add_scatter(
            x=list(range(1, len(values) + 1)),
            y=[float(f"{value:.5g}") for value in values],
            name=name,
            mode="lines+markers" if last <= 12 else "lines",
            line_dash=DASHES[i % len(DASHES)],
        )
    for name, height in (levels or {}).items():
        line = {"dash": "dot", "width": 1.5}
        fig.add_scatter(x=[1, last], y=[float(height)] * 2, name=name, mode="lines", line=line)
    for name, epoch in (marks or {}).items():
        line = {"dash": "dot", "width": 1, "color": "gray"}
        fig.add_vline(x=int(epoch), line=line, name=name, showlegend=True)

    title = metric.replace("val_", "validation ").replace("_", " ").capitalize()
    fig.update_xaxes(title="Epoch", dtick=1 if last <= 12 else None)
    fig.update_yaxes(title=title, tickformat=".0%" if metric.endswith("accuracy") else None)
    if log:
        log_axis(fig, title)
    fig.show(alt=alt, caption=caption)


def log_axis(fig, title):
    """Ticks at 1, 2 and 5 times each power of ten, written in full, as in 0.02."""
    fig.update_yaxes(title=f"{title} (log scale)", type="log", dtick="D2", tickformat="~g")
    if "minorloglabels" in fig.layout.yaxis:  # Colab's Plotly is too old to have it
        fig.update_yaxes(minorloglabels="complete")
