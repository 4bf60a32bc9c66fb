"""Gradient descent: a line learns to predict the next Fibonacci number."""

import keras
import numpy as np
import tensorflow as tf

from _figures import fibonacci as draw
from _labs import fibonacci as lab
from tfguide import claim, make_repeatable, publish

SEED = 0
LEARNING_RATE = 0.5
STEPS = 100

make_repeatable(SEED)

# %% data
sequence = [1, 1]
while len(sequence) < 120:
    sequence.append(sequence[-2] + sequence[-1])

terms = np.array(sequence, dtype="float64")
before, after = terms[:9], terms[1:10]
print("inputs:", before)
print("labels:", after)

# %% scale
lowest = before.min()
span = before.max() - lowest
x = tf.constant((before - lowest) / span, tf.float32)
y = tf.constant((after - lowest) / span, tf.float32)
print(x.numpy().round(2))

# %% model
start = tf.random.uniform([2])  # two random numbers between 0 and 1
a = tf.Variable(start[0])
b = tf.Variable(start[1])


def mean_squared_error(predictions, labels):
    return tf.reduce_mean((predictions - labels) ** 2)


first_loss = mean_squared_error(a * x + b, y)
print(f"a = {float(a):.4f}, b = {float(b):.4f}, loss = {first_loss:.4f}")

# %% gradient
with tf.GradientTape() as tape:
    loss = mean_squared_error(a * x + b, y)
gradient_a, gradient_b = tape.gradient(loss, [a, b])
print(f"gradient for a: {gradient_a:.4f}, for b: {gradient_b:.4f}")

# %% step
a.assign_sub(LEARNING_RATE * gradient_a)
b.assign_sub(LEARNING_RATE * gradient_b)

second_loss = mean_squared_error(a * x + b, y)
print(f"a = {float(a):.4f}, b = {float(b):.4f}, loss = {second_loss:.4f}")

# %% train
optimizer = keras.optimizers.SGD(learning_rate=LEARNING_RATE)


def step(x, y):
    with tf.GradientTape() as tape:
        loss = mean_squared_error(a * x + b, y)
    gradients = tape.gradient(loss, [a, b])
    optimizer.apply(gradients, [a, b])
    return loss


losses = [float(step(x, y)) for _ in range(STEPS)]
slope, intercept = float(a), float(b)
print(f"a = {slope:.4f}, b = {intercept:.4f}, loss = {losses[-1]:.5f}")

# %% fit
draw.lines(x, y, start, [slope, intercept])

# %% loss_curve
draw.losses(losses)


# %% predict
def predict(term):
    scaled = (term - lowest) / span
    return (float(a) * scaled + float(b)) * span + lowest


guesses = predict(terms[9:12])
print("predicted:", guesses.round(1))
print("truth:    ", terms[10:13])

# %% hundred
before, after = terms[:99], terms[1:100]
lowest = before.min()
span = before.max() - lowest
x_100 = tf.constant((before - lowest) / span, tf.float32)
y_100 = tf.constant((after - lowest) / span, tf.float32)


@tf.function
def train(x, y, steps):
    for _ in tf.range(steps):
        step(x, y)


a.assign(start[0])
b.assign(start[1])
train(x_100, y_100, 10_000)

a_100, b_100 = float(a), float(b)
loss_100 = mean_squared_error(a * x_100 + b, y_100)
print(f"a = {a_100:.7f}, b = {b_100:.1e}, loss = {loss_100:.2e}")

# %% trap
after_two = predict(2)
print(f"after term 100: {predict(terms[99]):.6e} (truth: {terms[100]:.6e})")
print(f"after 2:        {after_two:,.0f} (truth: 3)")

# %% why
first_errors = abs(predict(terms[:-1]) / terms[1:] - 1)
real_b = b_100 * span
publish(loss_in_full=np.format_float_positional(float(f"{loss_100:.0e}")))
raw_after_two = a_100 * 2 + b_100
share_of_five = sum(after[-5:] ** 2) / sum(after**2)

train(x_100, y_100, 10_000)
further_move = float(a) - a_100
after_two_later = predict(2)

a.assign(2.0)
b.assign(0.0)
train(x_100, y_100, 10_000)
after_two_from_above = predict(2)
after_two_in_float64 = lab.after_two(terms[:100], start, LEARNING_RATE, 10_000)

# %% mend
x_divided = tf.constant(before / before.max(), tf.float32)
y_divided = tf.constant(after / before.max(), tf.float32)

ratio = tf.Variable(start[0])
for _ in range(1_000):
    with tf.GradientTape() as tape:
        loss = mean_squared_error(ratio * x_divided, y_divided)
    ratio.assign_sub(LEARNING_RATE * tape.gradient(loss, ratio))

# Dividing on the way in and multiplying on the way out cancel.
mended = float(ratio) * terms[:-1]
print(f"after 2: {mended[2]:.3f}")

# %% errors
mended_errors = abs(mended / terms[1:] - 1)
draw.relative_errors(first_errors, mended_errors, known=100)

# %% experiments
timid = lab.descend(x, y, start, 0.01, STEPS)
brisk = lab.descend(x, y, start, 0.8, STEPS)
bold = lab.descend(x, y, start, 1.1, STEPS)
bold_losses = lab.trace_losses(x, y, start, 1.1, 50)
first_rise = np.argmax(np.diff(bold_losses) > 0) + 1
limit = lab.rate_limit(x)
slope_from_five = np.polyfit(terms[:4], terms[1:5], deg=1)[0]

# %% claims
golden_ratio = (1 + 5**0.5) / 2
best = np.polyfit(x, y, deg=1)
calculus = lab.gradient(x, y, start)
claim("The scaled inputs run from 0 to 1", [np.min(x), np.max(x)], equals=[0, 1])
claim("The tape agrees with calculus", [gradient_a, gradient_b], near=calculus, within=1e-5)
claim("One step by hand lowers the loss", second_loss / first_loss, at_most=0.95)
by_hand = lab.trace_losses(x, y, start, LEARNING_RATE, STEPS)[1:]
claim("SGD takes the same steps as by hand", losses, near=by_hand, within=1e-5)
claim("The loss falls at every step", np.diff(losses), at_most=1e-9)
claim("The loss curve levels out", losses[-1], near=losses[-10], within=0.01 * losses[-1])
claim("Descent finds the best line", [slope, intercept], near=best, within=1e-3)
claim("The slope is close to the golden ratio", slope, near=golden_ratio, within=0.005)
claim("Rounded, three held-out predictions are right", guesses, near=[89, 144, 233], within=0.5)

claim("Rate 0.01 leaves the slope short", best[0] - timid[0], at_least=0.3)
timid_losses = lab.trace_losses(x, y, start, 0.01, STEPS)
claim("At 0.01 the loss falls to the last", timid_losses[1:] / timid_losses[:-1], at_most=0.999)
claim("Rate 0.8 finds the best line", brisk, near=best, within=1e-3)
claim("Rate 1.1 diverges", abs(bold), at_least=1e6)
offsets = lab.trace_offsets(x, y, start, 1.1, STEPS)
claim("At 1.1 each step overshoots by more than the last", offsets[1:] / offsets[:-1], at_most=-1.1)
claim("Once that loss rises, it keeps rising", np.diff(bold_losses[first_rise - 1 :]), at_least=0)
below, above = (lab.descend(x, y, start, share * limit, 1_000) for share in (0.98, 1.02))
claim("2% below the limit, descent finds the best line", below, near=best, within=1e-3)
claim("2% above the limit, it diverges", abs(above), at_least=1e6)
five = lab.descend((terms[:4] - 1) / 2, (terms[1:5] - 1) / 2, start, LEARNING_RATE, STEPS)
claim("On five terms descent finds the best slope", five[0], near=slope_from_five, within=1e-3)
gap_ratio = abs(slope_from_five - golden_ratio) / abs(slope - golden_ratio)
claim("That slope is further from the golden ratio", gap_ratio, at_least=10)

claim("Term 100 has 21 digits", len(str(sequence[99])), equals=21)
try:
    tf.constant(sequence[:100])
    refused = False
except ValueError:
    refused = True
claim("tf.constant refuses 100 terms as integers", refused)
claim("Unscaled, their squares overflow", tf.math.is_inf(tf.constant(after[-1], tf.float32) ** 2))
early = lab.descend(x_100, y_100, start, LEARNING_RATE, STEPS)
claim("100 terms need more steps", golden_ratio - early[0], at_least=0.05)
claim("On 100 terms the slope is the golden ratio", round(a_100, 5), equals=round(golden_ratio, 5))
claim("On 100 terms the loss is tiny", loss_100, at_most=1e-12)
claim("Yet 2 leads to trillions", after_two, at_least=1e12)
claim("Nearly all of that is b, unscaled", real_b / after_two, near=1, within=1e-6)
claim("Skipping the scaling hides that", raw_after_two, near=3.236, within=1e-3)
claim("Five examples hold 99% of the squares", share_of_five, near=0.99, within=0.005)
claim("10,000 more steps do not move the slope", further_move, equals=0)
claim("After them, 2 still leads to trillions", after_two_later, at_least=1e12)
claim("Starting from (2, 0) gives minus trillions", after_two_from_above, at_most=-1e12)
claim("float64 is wrong by thousands", abs(after_two_in_float64), at_least=1e3, at_most=1e6)
claim("Most known terms are missed by over 100%", np.mean(first_errors[:99] > 1), at_least=0.55)
claim("Both models pass on held-out terms", [first_errors[99:], mended_errors[99:]], at_most=1e-5)
claim("The mended model gives the comforting number", mended[2], near=raw_after_two, within=1e-3)
claim("The mended model is within 0.1% from term 10", mended_errors[8:], at_most=1e-3)

# %% lab
publish(terms=terms[:100], count=len(x) + 1, start=start, rate=LEARNING_RATE, steps=STEPS)
publish(learned=[slope, intercept], stalled=[a_100, b_100])
