"""The figures of the lesson on a neural network."""

import numpy as np
import plotly.graph_objects as go

from _figures import curves


def losses(history, line_loss, noise_floor):
    first, last = history["val_loss"][0], history["val_loss"][-1]
    curves.learning(
        history,
        levels={"best line": line_loss, "noise floor": noise_floor},
        log=True,
        alt=f"Training and validation loss by epoch. Validation loss goes from {first:.4f} to "
        f"{last:.4f}. The best line has {line_loss:.4f}, and the noise floor is {noise_floor:.4f}.",
        caption="The log as a picture. Watch whether the two losses keep together.",
    )


def fit(x, y, grid, curve, truth, line):
    grid, curve, truth = grid[:, 0], curve[:, 0], truth[:, 0]
    fig = _points(x, y)
    fig.add_scatter(x=grid, y=curve.round(3), name="network", line_width=3)
    fig.add_scatter(x=grid, y=truth.round(3), name="cubic", line_dash="dash")
    fig.add_scatter(x=grid, y=np.polyval(line, grid).round(3), name="best line", line_dash="dot")

    worst = np.abs(curve - truth).argmax()
    finding = (
        f"It is furthest from the cubic at x = {grid[worst]:.2f}, "
        f"by {abs(curve - truth)[worst]:.2f}."
    ).replace("-", "−")
    if truth[1] < truth[0] and curve[1] > curve[0]:
        finding = f"The network misses the turn on the left. {finding}"
    else:
        finding = f"The network's curve is made of straight pieces. {finding}"
    fig.show(
        alt=f"The points, the cubic, the best line and the network's curve. {finding}",
        caption=finding,
    )


def units(x, y, grid, weights):
    w, b, v, c = weights
    ramps = np.maximum(0, grid @ w + b) * v.T  # what each unit adds to the output
    ramps = ramps[:, np.argsort(-np.ptp(ramps, axis=0))]  # the largest first
    totals = c + ramps.cumsum(axis=1)
    stages = np.stack([totals.T, ramps.T], axis=1).round(3).tolist()

    fig = _points(x, y)
    fig.add_scatter(x=grid[:, 0], y=stages[0][0], name="sum so far", line_width=3)
    fig.add_scatter(x=grid[:, 0], y=stages[0][1], name="newest unit", line_dash="dash")
    steps = [
        {"label": n, "method": "restyle", "args": [{"y": stage}, [1, 2]]}
        for n, stage in enumerate(stages, start=1)
    ]
    slider = {"pad": {"t": 50}, "currentvalue": {"prefix": "Units added: "}, "steps": steps}
    fig.update_layout(sliders=[slider])
    fig.update_yaxes(range=[np.min(stages) - 0.1, max(np.max(stages), y.max()) + 0.1])
    fig.show(
        alt="A slider adds the hidden units one at a time. Each is a ramp with at most "
        "one bend, and the sum of them all is the network's curve.",
        caption="Each unit can add one bend. Watch for those that change little.",
    )


def beyond(x, y, model, coefficients):
    grid = np.linspace(-3, 3, 121)
    curve = model.predict(grid[:, None], verbose=0)[:, 0]
    fig = _points(x, y)
    fig.add_scatter(x=grid, y=curve.round(3), name="network", line_width=3)
    fig.add_scatter(x=grid, y=np.polyval(coefficients, grid), name="cubic", line_dash="dash")
    fig.update_yaxes(range=[-4, 5])
    fig.show(
        alt="The network is near the cubic where there are points. On either side the "
        "cubic curves steeply away, while the network carries straight on.",
        caption="Where the points stop, so does the likeness.",
    )


def starts(losses, line_loss, noise_floor):
    fig = go.Figure()
    for place, (name, each) in enumerate(losses.items()):
        spread = np.random.default_rng(0).permutation(np.linspace(-0.25, 0.25, len(each)))
        fig.add_scatter(x=place + spread, y=each, mode="markers", name=name, showlegend=False)
    fig.update_traces(hovertemplate="%{y:.4f}")
    ends = [-0.5, len(losses) - 0.5]
    for name, level, dash in ("best line", line_loss, "dash"), ("noise floor", noise_floor, "dot"):
        line = {"dash": dash, "width": 1.5, "color": "gray"}
        fig.add_scatter(x=ends, y=[level] * 2, mode="lines", name=name, line=line)
    fig.update_xaxes(tickvals=list(range(len(losses))), ticktext=list(losses), range=ends)
    fig.update_xaxes(showgrid=False, zeroline=False)
    curves.log_axis(fig, "Validation loss")
    ranges = (f"{name}, {each[0]:.4f} to {each[-1]:.4f}" for name, each in losses.items())
    fig.show(
        alt=f"Validation losses from many random starts: {'; '.join(ranges)}.",
        caption="Each dot is one trained network. Lower is better.",
    )


def _points(x, y):
    x, y = x[:, 0].round(3), y[:, 0].round(3)
    fig = go.Figure(go.Scatter(x=x, y=y, mode="markers", name="data", opacity=0.7))
    return fig.update_layout(xaxis_title="x", yaxis_title="y")
