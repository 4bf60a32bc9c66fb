"""The figures of the lesson on forecasting."""

import numpy as np
import plotly.graph_objects as go


def plot_series(rentals):
    _plot_fortnight(rentals["2012-09-10":"2012-09-23"])
    _plot_weekly_means(rentals)


def _plot_fortnight(rentals):
    line = go.Scatter(x0=str(rentals.index[0]), dx=3_600_000, y=rentals.tolist(), mode="lines")
    fig = go.Figure(line, layout={"height": 280})
    fig.update_xaxes(type="date", tickformat="%a<br>%-d %b", hoverformat="%a %-d %b, %H:00")
    fig.update_yaxes(title="Rentals in an hour")
    fig.show(
        alt="Hourly rentals over two weeks. Five days with two sharp peaks are followed by two "
        "days with one broad peak, and then that pattern repeats.",
        caption="Two weeks of September 2012. A working day has two rush hours, and a Saturday or "
        "Sunday has one long afternoon.",
    )


def _plot_weekly_means(rentals):
    means = rentals.resample("7D").mean()
    x, y = means.index.strftime("%Y-%m-%d").tolist(), means.round(1).tolist()
    fig = go.Figure(go.Scatter(x=x, y=y, mode="lines"), layout={"height": 280})
    fig.update_yaxes(title="Mean rentals in an hour", rangemode="tozero")
    fig.show(
        alt="Mean hourly rentals for each week of 2011 and 2012. There is a hump for each summer, "
        "and the second is much higher.",
        caption="The mean of each week. Summer is busier than winter, and 2012 than 2011.",
    )


def plot_weights(lag_weights):
    lags = np.arange(1, len(lag_weights) + 1)
    fig = go.Figure(go.Bar(x=lags, y=lag_weights), layout={"height": 300, "bargap": 0})
    fig.update_traces(marker_line_width=0, hovertemplate="lag %{x}: %{y:.2f}<extra></extra>")
    fig.update_xaxes(title="Lag (hours)", tickvals=[1, *lags[23::24]], range=[-2, lags[-1] + 3])
    fig.update_yaxes(title="Weight")
    fig.show(
        alt="A bar for the weight of each lag from 1 to 168. The tallest is at lag 1, and others "
        "stand out at 24 and 168.",
        caption="The linear model's weights. It relies most on the last hour, and has found "
        "yesterday and last week for itself.",
    )


def plot_horizons(model_maes, baseline_maes):
    horizons = np.arange(1, len(model_maes) + 1)
    fig = go.Figure(layout={"height": 320})
    fig.add_scatter(x=horizons, y=model_maes, name="dense model", mode="lines")
    fig.add_scatter(x=horizons, y=baseline_maes, name="last week", mode="lines", line_dash="dash")
    fig.update_xaxes(title="Horizon (hours)", tickvals=[1, *horizons[11::12]])
    fig.update_yaxes(title="Mean absolute error", rangemode="tozero")
    fig.show(
        alt="Error against horizon. The baseline's is level. The model's starts far below it, "
        "climbs steeply for a few hours and then slowly.",
        caption="The model loses most of its lead as it looks further ahead. The baseline copies "
        "real counts at every horizon, so its error stays level.",
    )
