"""The weighted sum: a first model, which forecasts tomorrow's cases of an illness."""

import numpy as np
import tensorflow as tf

from _figures import weighted_sum as draw
from tfguide import claim, make_repeatable, publish

CASES_WEIGHT = 2.5
COUNTRIES_WEIGHT = 0.01
BIAS = -0.2

make_repeatable()

# %% data
cases = [2.0, 5.0, 12.0, 30.0]  # new cases on days 1 to 4
countries = [1.0, 1.0, 4.0, 5.0]  # countries reporting them
actual = cases[1:]  # what the next day brought, for days 1 to 3

# %% one_input
from_one_input = cases[0] * CASES_WEIGHT
print(from_one_input)

# %% several_inputs
weights = [CASES_WEIGHT, COUNTRIES_WEIGHT]

by_loop = []
for day in range(4):
    inputs = [cases[day], countries[day]]
    total = 0.0
    for value, weight in zip(inputs, weights, strict=True):
        total += value * weight
    by_loop.append(total)
print(by_loop)

# %% several_outputs
output_weights = [CASES_WEIGHT, 0.5]  # one for new cases, one for deaths
new_cases, deaths = [cases[0] * weight for weight in output_weights]
print("cases:", new_cases, "deaths:", deaths)

# %% one_day
w = tf.constant(weights)
from_day_1 = tf.reduce_sum(tf.constant([cases[0], countries[0]]) * w)
from_day_2 = tf.tensordot([cases[1], countries[1]], w, axes=1)
print(from_day_1.numpy(), from_day_2.numpy())

# %% all_days
x = tf.stack([cases, countries], axis=1)  # a row per day, a column per feature
by_tensor = tf.tensordot(x, w, axes=1)
print(x.numpy())
print("predictions:", by_tensor.numpy())

# %% all_outputs
weight_matrix = tf.constant([output_weights, [COUNTRIES_WEIGHT, 0.0]])
all_outputs = x @ weight_matrix  # (4, 2) @ (2, 2)
print(all_outputs.numpy())

# %% bias
predictions = tf.tensordot(x, w, axes=1) + BIAS
print(predictions.numpy())

# %% compare
draw.forecasts(predictions, actual)

# %% loss
errors = predictions[:3] - actual  # day 5 has not happened yet
loss = tf.reduce_mean(errors**2)
loss_without_bias = tf.reduce_mean((by_tensor[:3] - actual) ** 2)
print("errors:", errors.numpy())
print(f"loss: {loss:.4f}, or {loss_without_bias:.4f} without the bias")


# %% valley
def errors_with(cases_weight, bias):
    return x.numpy()[:3] @ [cases_weight, COUNTRIES_WEIGHT] + bias - actual


tried_weights = np.linspace(2, 3, 101)
tried_losses = [np.mean(errors_with(weight, BIAS) ** 2) for weight in tried_weights]
best_weight = tried_weights[np.argmin(tried_losses)]
draw.valley(tried_weights, tried_losses, CASES_WEIGHT, loss)

# %% rounding
all_digits = float(from_day_2)
print("as a float32:     ", from_day_2.numpy())
print("as a Python float:", all_digits)

# %% equality
from_day_1_with_bias = predictions[0]  # on paper, 5.01 - 0.2
print("12.51, in TensorFlow:", bool(from_day_2 == 12.51))
print("12.51, in Python:    ", float(from_day_2) == 12.51)
print("4.81, in TensorFlow: ", bool(from_day_1_with_bias == 4.81))
print("near 4.81:           ", bool(abs(from_day_1_with_bias - 4.81) < 1e-5))

# %% nonsense
tea = [3.0, 1.0, 2.0, 4.0]  # cups that the forecaster drank
sunshine = [5.0, 6.0, 2.0, 9.0]  # hours
ones = [1.0, 1.0, 1.0, 1.0]  # the weight on these is the bias
nonsense = tf.stack([tea, sunshine, ones], axis=1)

labels = tf.reshape(actual, [-1, 1])
perfect_weights = tf.linalg.solve(nonsense[:3], labels)
from_nonsense = (nonsense @ perfect_weights)[:, 0]
print("predictions:", from_nonsense.numpy().round(2))

# %% experiments
from_weight = errors_with(CASES_WEIGHT + 0.5, BIAS) - errors_with(CASES_WEIGHT, BIAS)
best_bias_at_two = -np.mean(errors_with(2, 0))  # centres the errors on zero
errors_at_two = errors_with(2, best_bias_at_two)
best_loss_at_two = np.mean(errors_at_two**2)
exact = tf.linalg.solve(tf.stack([cases, countries, ones], axis=1)[:3], labels)[:, 0]

# %% claims
claim("One input: 2 cases predict 5", from_one_input, near=5, within=1e-9)
claim("Day 1's two inputs predict 5.01", from_day_1, near=5.01, within=1e-5)
claim("Day 2's two inputs predict 12.51", from_day_2, near=12.51, within=1e-5)
claim("2 cases predict 5 and 1 death", [new_cases, deaths], near=[5, 1], within=1e-9)
claim("One product gives both outputs", all_outputs[3], near=[75.05, 15], within=1e-4)
claim("The loop and the tensor agree", by_tensor, near=by_loop, within=1e-4)
claim("Without the bias, every prediction is too high", all(by_tensor[:3] > actual))
by_hand = sum((by_loop[day] + BIAS - actual[day]) ** 2 for day in range(3)) / 3
claim("The loss is the mean of the squared errors", loss, near=by_hand, within=1e-5)
claim("Each prediction is within half a case", errors, near=0, within=0.5)
claim("The bias lowers the loss", loss / loss_without_bias, at_most=0.7)
claim("Our weight is the best one tried", best_weight, near=CASES_WEIGHT, within=0.011)
# Around 12.51, float32 values are 2**-20 apart, so the nearest is within half of that.
claim("float32 just misses 12.51", abs(all_digits - 12.51), at_least=1e-7, at_most=2**-21)
claim("TensorFlow's == passes 12.51", from_day_2 == 12.51)
miss = abs(from_day_1_with_bias - 4.81)
claim("It fails 4.81, which is near but not equal", miss, at_least=1e-7, at_most=1e-5)
claim("Tea and sunshine fit the known days", from_nonsense[:3], near=actual, within=1e-3)
claim("Tea and sunshine forecast negative cases", from_nonsense[3], at_most=0)
claim("A weight's effect grows with its input", from_weight, near=[1, 2.5, 6], within=1e-5)
claim("At weight 2, every forecast is too low", errors_with(2, BIAS), at_most=-1)
signs = np.sign(errors_at_two)
claim("At weight 2, the best bias leaves two days too high", signs, equals=[1, 1, -1])
on_paper = [7 / 3, 5 / 9, -2 / 9]  # by elimination
claim("Three parameters can fit all three days", exact, near=on_paper, within=1e-4)
rounded = x.numpy()[:3] @ exact[:2].numpy().round(2) + exact[2].numpy().round(1)
claim("Rounded, they still come very close", rounded, near=actual, within=0.03)

# %% lab
publish(cases=cases, countries=countries, actual=actual)
publish(weights=weights, bias=BIAS, predictions=predictions)
