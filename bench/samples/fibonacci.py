import plotly.graph_objects as go
import tensorflow as tf

VARIANT = 0

# %% data
terms = [1.0, 1.0 + VARIANT]
while len(terms) < 100:
    terms.append(terms[-2] + terms[-1])
x = tf.constant(terms[:-1]) / terms[-2]
y = tf.constant(terms[1:]) / terms[-2]
print(x[-3:].numpy())


# %% train
def step(line):
    with tf.GradientTape() as tape:
        tape.watch(line)
        loss = tf.reduce_mean((line[0] * x + line[1] - y) ** 2)
    return [line - 0.5 * tape.gradient(loss, line)]


@tf.function(autograph=False)
def train(line):
    return tf.while_loop(lambda _: True, step, [line], maximum_iterations=3000)[0]


slope, intercept = train(tf.constant([0.5, 0.5])).numpy()
print(slope, intercept)

# %% figure
figure = go.Figure([go.Scatter(x=x, y=y, mode="markers"), go.Scatter(x=x, y=slope * x + intercept)])
figure.show()

# %% check
assert abs(slope - (1 + 5**0.5) / 2) < 1e-4, "The slope is the golden ratio"
