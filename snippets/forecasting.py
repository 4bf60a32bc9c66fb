"""Forecast a time series with dense and recurrent models."""

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from _figures import forecasting as draw
from _labs.forecasting import publish_lab
from tfguide import claim, make_repeatable

SEED = 0
LEARNING_RATE = 0.01
EPOCHS = 4
BATCH_SIZE = 128

make_repeatable(SEED)

# %% read
table = pd.read_csv("docs/data/bike_rentals.csv")
dates = pd.to_datetime(table["dteday"])
table.index = dates + pd.to_timedelta(table["hr"], unit="h")
print(table["cnt"].head(3))

# %% gaps
hourly = table["cnt"].asfreq("h")
gap_count = hourly.isna().sum()
print(gap_count, "of", len(hourly), "hours have no row")
print("the smallest count in the file:", table["cnt"].min())

rentals = hourly.fillna(0)

# %% series
draw.plot_series(rentals)
earlier_times = table.index.to_series().shift(168)
misaligned_share = np.mean((table.index - earlier_times).dropna() > pd.Timedelta(weeks=1))

# %% toy_windows
toy = np.array([10, 11, 12, 13, 14, 15])
dataset = keras.utils.timeseries_dataset_from_array(
    toy[:-1], targets=toy[3:], sequence_length=3, batch_size=None
)
for window, label in dataset:
    print(window.numpy(), "->", label.numpy())


# %% windows
def make_windows(series, length):
    values = series.to_numpy("float32")
    dataset = keras.utils.timeseries_dataset_from_array(
        values[:-1], values[length:], length, batch_size=len(values)
    )
    windows, labels = next(iter(dataset))  # the only batch
    return windows.numpy(), labels.numpy()


WINDOW = 168  # one week of hours
x, y = make_windows(rentals, WINDOW)
print(x.shape, y.shape)

# %% split
cut = int(0.8 * len(x))
x_train, y_train = x[:cut], y[:cut]
x_val, y_val = x[cut:], y[cut:]
print("validation starts at", rentals.index[WINDOW + cut])


# %% baselines
def compute_mae(predictions, labels):
    return np.mean(np.abs(predictions.reshape(labels.shape) - labels))


baselines = {lag: compute_mae(x_val[:, -lag], y_val) for lag in (1, 24, 168)}
for lag, mae in baselines.items():
    print(f"lag {lag:3}: {mae:.1f}")


# %% train
def train_model(hidden_layers, x, y):
    mean, std = float(y.mean()), float(y.std())
    model = keras.Sequential(
        [
            keras.Input(shape=x.shape[1:]),
            keras.layers.Rescaling(1 / std, offset=-mean / std),
            *hidden_layers,
            keras.layers.Dense(1),
            keras.layers.Rescaling(std, offset=mean),
        ]
    )
    step_count = EPOCHS * len(x) // BATCH_SIZE
    schedule = keras.optimizers.schedules.CosineDecay(LEARNING_RATE, step_count)
    model.compile(keras.optimizers.Adam(schedule), loss="mean_absolute_error")
    model.fit(x, y, batch_size=BATCH_SIZE, epochs=EPOCHS, verbose=0)
    return model


# %% linear
linear = train_model([], x_train, y_train)
linear_mae = compute_mae(linear(x_val).numpy(), y_val)
print(f"linear: {linear_mae:.1f}")

# %% weights
lag_weights = linear.get_weights()[0][::-1, 0]  # index 0 is lag 1
draw.plot_weights(lag_weights)

# %% dense
hidden_layers = [keras.layers.Dense(64, activation="relu")]
dense = train_model(hidden_layers, x_train, y_train)
dense_mae = compute_mae(dense(x_val).numpy(), y_val)
print(f"dense: {dense_mae:.1f}")

# %% recurrence
sequence = np.array([[0.5], [-1.0], [2.0]], "float32")  # 3 time steps, 1 feature
rnn = keras.layers.SimpleRNN(4)
rnn_output = rnn(sequence[np.newaxis]).numpy()[0]

W, U, b = rnn.get_weights()
h = np.zeros(4)
for x_t in sequence:
    h = np.tanh(x_t @ W + h @ U + b)

print("by hand:", h.round(3))
print("Keras:  ", rnn_output.round(3))

# %% gru
hidden_layers = [keras.layers.Reshape((7, 24)), keras.layers.GRU(32)]
gru = train_model(hidden_layers, x_train, y_train)
gru_mae = compute_mae(gru(x_val).numpy(), y_val)
print(f"GRU: {gru_mae:.1f}")
print(f"parameters: GRU {gru.count_params():,}, dense {dense.count_params():,}")


# %% forecast
def forecast_ahead(model, windows, horizon):
    forecasts = []
    for _ in range(horizon):
        predictions = model.predict_on_batch(windows)  # shape (batch, 1)
        forecasts.append(predictions)
        windows = np.concatenate([windows[:, 1:], predictions], axis=1)
    return np.concatenate(forecasts, axis=1)


HORIZON = 48
starts = np.arange(0, len(x_val) - HORIZON, 5)  # every fifth hour
forecasts = forecast_ahead(dense, x_val[starts], HORIZON)
actual = np.array([y_val[start : start + HORIZON] for start in starts])

horizon_maes = np.abs(forecasts - actual).mean(axis=0)
print(forecasts.shape, horizon_maes[:4].round(1))

# %% horizons
last_week_maes = np.abs(x_val[starts, :HORIZON] - actual).mean(axis=0)
draw.plot_horizons(horizon_maes, last_week_maes)

# %% shuffled
is_held_out = np.random.default_rng(SEED).random(len(x)) < 0.2
hidden_layers = [keras.layers.Dense(64, activation="relu")]
shuffled = train_model(hidden_layers, x[~is_held_out], y[~is_held_out])
shuffled_mae = compute_mae(shuffled(x[is_held_out]).numpy(), y[is_held_out])
print(f"split by time: {dense_mae:.1f}, shuffled: {shuffled_mae:.1f}")

# %% same_hours
in_both = is_held_out & (np.arange(len(x)) >= cut)
same_by_time = compute_mae(dense(x[in_both]).numpy(), y[in_both])
same_shuffled = compute_mae(shuffled(x[in_both]).numpy(), y[in_both])
print(f"split by time: {same_by_time:.1f}, shuffled: {same_shuffled:.1f}")

# %% blocks
week = np.arange(len(x)) // WINDOW % 20  # counts from 0 to 19, repeatedly
in_block = (week >= 8) & (week < 12)
is_training = (week < 7) | (week >= 13)  # a week's margin on each side

hidden_layers = [keras.layers.Dense(64, activation="relu")]
blocked = train_model(hidden_layers, x[is_training], y[is_training])
blocked_mae = compute_mae(blocked(x[in_block]).numpy(), y[in_block])
print(f"blocks: {blocked_mae:.1f}")

# %% growth
late_mean, overall_mean = y_val.mean(), y[is_held_out].mean()
late_share, overall_share = dense_mae / late_mean, shuffled_mae / overall_mean
year_before_mean = rentals.shift(52 * WINDOW).iloc[WINDOW + cut :].mean()

# %% leak
total = table["casual"] + table["registered"]
leaked_mae = compute_mae(total.to_numpy(), table["cnt"].to_numpy())
print("mean absolute error:", leaked_mae)

# %% own_series
readings = table["temp"]  # a column of numbers, with times as its index
INTERVAL = "6h"
PERIOD = 4  # intervals in one cycle: here, a day
LENGTH = 12  # intervals in one window: at least PERIOD

series = readings.dropna().resample(INTERVAL).mean()
windows, labels = make_windows(series.ffill(), LENGTH)
is_measured = series.notna().to_numpy()[LENGTH:]
windows, labels = windows[is_measured], labels[is_measured]

train_count = int(0.8 * len(windows))
train_windows, val_windows = windows[:train_count], windows[train_count:]
train_labels, val_labels = labels[:train_count], labels[train_count:]
print(series.isna().sum(), "gaps;", train_count, "training windows")

# %% own_model
STEP_COUNT = 500
input_std = float(np.std(train_windows - train_windows[:, -1:]))
change_std = float(np.std(train_labels - train_windows[:, -1]))

inputs = keras.Input(shape=(LENGTH,))
last = inputs[:, -1:]
scaled = (inputs - last) / input_std
hidden = keras.layers.Dense(32, activation="relu")(scaled)
change = keras.layers.Dense(1)(hidden) * change_std
model = keras.Model(inputs, last + change)

schedule = keras.optimizers.schedules.CosineDecay(0.01, STEP_COUNT)
model.compile(keras.optimizers.Adam(schedule), loss="mean_absolute_error")
examples = tf.data.Dataset.from_tensor_slices((train_windows, train_labels))
batches = examples.shuffle(train_count).repeat().batch(64)
model.fit(batches, steps_per_epoch=STEP_COUNT, shuffle=False, verbose=0)

own_mae = compute_mae(model(val_windows).numpy(), val_labels)
own_baselines = [compute_mae(val_windows[:, -lag], val_labels) for lag in (1, PERIOD)]
print(f"model: {own_mae:.4g}")
print(f"lag 1: {own_baselines[0]:.4g}, lag {PERIOD}: {own_baselines[1]:.4g}")

# %% own_forecast
latest = series.ffill().to_numpy("float32")[np.newaxis, -LENGTH:]
times = pd.date_range(series.index[-1], periods=PERIOD + 1, freq=INTERVAL)[1:]
future = pd.Series(forecast_ahead(model, latest, PERIOD)[0], index=times)
print(future)

# %% claims
claim("Two years have 731 days of 24 hours", len(rentals), equals=731 * 24)
claim("Each hour without a row is a gap", gap_count, equals=731 * 24 - len(table))
claim("No row has a count of 0", table["cnt"].min(), equals=1)
gap_hours = hourly.index[hourly.isna()].hour
claim("Most gaps are before 7 in the morning", np.mean(gap_hours < 7), at_least=0.6)
claim("Gaps misalign a fifth or more of the rows", misaligned_share, at_least=0.2)

slices = np.lib.stride_tricks.sliding_window_view(rentals.to_numpy(), WINDOW + 1)
claim("Each label is the hour after its window", np.array_equal(np.c_[x, y], slices))
shifted_maes = [rentals.diff(lag).abs().iloc[WINDOW + cut :].mean() for lag in baselines]
claim("pandas finds the same baselines", [*baselines.values()], near=shifted_maes, within=1e-3)
claim("Last week is the best baseline", np.diff(shifted_maes), at_most=-1)

claim("Linear has under 70% of the baseline's error", linear_mae / baselines[168], at_most=0.7)
claim("Lag 1 has the largest weight", np.argmax(lag_weights) + 1, equals=1)
claim("Lags 24 and 168 have large weights", lag_weights[[23, 167]], at_least=0.1)
claim("Dense has under 85% of the linear error", dense_mae / linear_mae, at_most=0.85)
claim("Our loop gives the output of SimpleRNN", h, near=rnn_output, within=1e-5)
claim("The GRU does about as well as dense", gru_mae / dense_mae, at_least=0.8, at_most=1.1)
parameter_ratio = gru.count_params() / dense.count_params()
claim("It has about half the parameters", parameter_ratio, near=0.5, within=0.05)

second_windows = np.c_[x_val[starts, 1:], forecasts[:, 0]]
claim(
    "The second forecast is made from the first",
    forecasts[:, 1],
    near=dense(second_windows).numpy()[:, 0],
    within=0.01,
)
claim("The error grows with the horizon", horizon_maes[24:] / horizon_maes[0], at_least=1.4)
horizon_ratios = horizon_maes / last_week_maes
claim("In the first hours it is well ahead of last week", horizon_ratios[:3], at_most=0.8)
claim("On the second day most of that lead is gone", horizon_ratios[24:].mean(), at_least=0.75)

claim("A shuffled split reports a lower error", shuffled_mae / dense_mae, at_most=0.88)
claim("On the same hours, the two score alike", same_shuffled / same_by_time, near=1, within=0.1)
claim("Blocks report the shuffled error", blocked_mae / shuffled_mae, near=1, within=0.1)
claim("Blocks also report less than a split by time", blocked_mae / dense_mae, at_most=0.88)
hour_indices = np.lib.stride_tricks.sliding_window_view(np.arange(len(rentals)), WINDOW + 1)
shared_hours = np.intersect1d(hour_indices[is_training], hour_indices[in_block])
claim("The blocks share no hour with the training examples", len(shared_hours), equals=0)
is_seen = np.isin(hour_indices[is_held_out, -1], hour_indices[~is_held_out])
claim("Shuffled, held-out labels are in training windows", is_seen.mean(), at_least=0.99)
claim("The last fifth is busier than average", late_mean / overall_mean, at_least=1.2)
claim("It is busier than a year before", late_mean / year_before_mean, at_least=1.4)
claim("Relative to the mean, the errors are alike", late_share, near=overall_share, within=0.015)
claim("Casual plus registered is the label", leaked_mae, equals=0)

measured = series.iloc[LENGTH:].dropna()
claim("No filled value is a label", np.array_equal(labels, measured.to_numpy("float32")))
claim("The temperature model beats both baselines", own_mae / np.array(own_baselines), at_most=0.75)
claim(
    "Adding 10 to a window adds 10 to its prediction",
    model(val_windows + 10).numpy(),
    near=model(val_windows).numpy() + 10,
    within=1e-3,
)
claim("The forecast starts where the file ends", future.index[0] == pd.Timestamp("2013-01-01"))

# %% lab
publish_lab({"linear": linear, "dense": dense, "gru": gru}, rentals, WINDOW + cut, forecast_ahead)
