"""What `fit` does: the chain rule by hand, then a training loop of our own."""

import keras
import numpy as np
import tensorflow as tf

from _figures import backprop as draw
from tfguide import claim, make_repeatable, publish
from tfguide.datasets import load_mnist

SEED = 0
LEARNING_RATE = 0.2
BATCH_SIZE = 50
EPOCHS = 3

make_repeatable(SEED)

# %% forward
x, y = 3.0, 3.0  # one example, and its label
w, b, v = 0.5, 0.5, 2.5  # the parameters


def forward(w, b, v):
    z = w * x + b  # the weighted sum
    h = max(z, 0)  # ReLU
    p = v * h  # the prediction
    loss = (p - y) ** 2
    return z, h, p, loss


z, h, p, loss = forward(w, b, v)
print(f"z = {z}, h = {h}, p = {p}, loss = {loss}")

# %% nudge
nudge = 0.000001
nudged = [
    (forward(w + nudge, b, v)[-1] - loss) / nudge,
    (forward(w, b + nudge, v)[-1] - loss) / nudge,
    (forward(w, b, v + nudge)[-1] - loss) / nudge,
]
print("w: {:.3f}, b: {:.3f}, v: {:.3f}".format(*nudged))

# %% slope_figure
draw.slope(lambda w: forward(w, b, v)[-1], w, nudged[0])

# %% backward
grad_p = 2 * (p - y)
grad_v = grad_p * h
grad_h = grad_p * v
grad_z = grad_h * (1 if z > 0 else 0)
grad_b = grad_z * 1
grad_w = grad_z * x
print(f"w: {grad_w}, b: {grad_b}, v: {grad_v}")

# %% tape
tf_w, tf_b, tf_v = tf.Variable(w), tf.Variable(b), tf.Variable(v)

with tf.GradientTape() as tape:
    tf_loss = (tf_v * tf.nn.relu(tf_w * x + tf_b) - y) ** 2
taped = tape.gradient(tf_loss, [tf_w, tf_b, tf_v])
print("w: {}, b: {}, v: {}".format(*taped))

# %% model
(images, labels), _ = load_mnist()
images = images[:2000].reshape(-1, 784).astype("float32") / 255
labels = labels[:2000].astype("int32")

model = keras.Sequential(
    [
        keras.Input(shape=(784,)),
        keras.layers.Dense(32, activation="tanh"),
        keras.layers.Dense(10),  # no softmax: these are logits
    ]
)
loss_fn = keras.losses.SparseCategoricalCrossentropy(from_logits=True)

twin = keras.models.clone_model(model)  # the same layers...
twin.set_weights(model.get_weights())  # ...and the same start

# %% loop
optimizer = keras.optimizers.SGD(LEARNING_RATE)


def train_step(images, labels):
    with tf.GradientTape() as tape:
        logits = model(images, training=True)  # the forward pass
        loss = loss_fn(labels, logits)
    variables = model.trainable_variables
    gradients = tape.gradient(loss, variables)  # the backward pass
    optimizer.apply_gradients(zip(gradients, variables, strict=True))
    return loss


our_losses = []
for epoch in range(EPOCHS):
    batch_losses = []
    for start in range(0, len(images), BATCH_SIZE):
        batch = slice(start, start + BATCH_SIZE)
        batch_losses.append(train_step(images[batch], labels[batch]))
    our_losses.append(np.mean(batch_losses))
    print(f"Epoch {epoch + 1} - loss: {our_losses[-1]:.4f}")

# %% fit
twin.compile(optimizer=keras.optimizers.SGD(LEARNING_RATE), loss=loss_fn)
history = twin.fit(
    images,
    labels,
    batch_size=BATCH_SIZE,
    epochs=EPOCHS,
    shuffle=False,
    verbose=2,
)

# %% compare
parameters = model.count_params()
pairs = zip(model.get_weights(), twin.get_weights(), strict=True)
gap = np.max([abs(ours - theirs).max() for ours, theirs in pairs])
print(f"largest difference in any parameter: {gap:.1e}")


# %% layer
class Ramps(keras.layers.Layer):
    def __init__(self, units, **kwargs):
        super().__init__(**kwargs)
        self.units = units

    def build(self, input_shape):
        self.w = self.add_weight(shape=(input_shape[-1], self.units))
        self.b = self.add_weight(shape=(self.units,), initializer="zeros")

    def call(self, inputs):
        return tf.nn.relu(inputs @ self.w + self.b)


ramps = Ramps(32)
print("output:", ramps(images[:5]).shape)
print("variables:", [array.shape for array in ramps.get_weights()])

# %% functional
inputs = keras.Input(shape=(784,))
first = Ramps(32)(inputs)
second = Ramps(32)(first)
both = keras.layers.Add()([first, second])  # `first` is used again
outputs = keras.layers.Dense(10)(both)

branched = keras.Model(inputs, outputs)
branched.compile(optimizer=keras.optimizers.SGD(0.1), loss=loss_fn)
branched_history = branched.fit(images, labels, epochs=EPOCHS, verbose=2)


# %% trace
@tf.function
def double(values):
    print("Python sees", values)
    tf.print("the graph sees", values)
    return 2 * values


double(tf.constant([1, 2]))
double(tf.constant([3, 4]))
double(tf.constant([5, 6, 7]))  # a new shape


# %% no_numbers
@tf.function
def to_number(value):
    return value.numpy()


try:
    to_number(tf.constant(1.0))
except AttributeError as error:
    numpy_message = str(error)
    print(numpy_message)


# %% no_variables
@tf.function
def scale(value):
    return tf.Variable(2.0) * value


try:
    scale(tf.constant(1.0))
except ValueError as error:
    variable_message = str(error)
    print(variable_message)

# %% outside
factor = tf.Variable(2.0)  # made once, outside


@tf.function
def scale(value):
    return factor * value


scaled = scale(tf.constant(3.0)).numpy()  # read outside
print(scaled)

# %% cut
with tf.GradientTape(persistent=True) as tape:
    error = tf_v * tf.nn.relu(tf_w * x + tf_b) - y
    numpy_loss = tf.constant(np.mean(error**2))
    tensor_loss = tf.reduce_mean(error**2)

cut = tape.gradient(numpy_loss, tf_w)
whole = tape.gradient(tensor_loss, tf_w)
print(f"np.mean:        loss {numpy_loss}, gradient {cut}")
print(f"tf.reduce_mean: loss {tensor_loss}, gradient {whole}")

# %% twice
once = tf.nn.softmax(model(images))
twice = tf.nn.softmax(once)
surest_once, surest_twice = tf.reduce_max(once), tf.reduce_max(twice)
print(f"highest probability, softmax once:  {surest_once:.3f}")
print(f"highest probability, softmax twice: {surest_twice:.3f}")

# %% twice_figure
draw.softmax_twice(once.numpy(), twice.numpy())

# %% claims
by_hand = [grad_w, grad_b, grad_v]
claim("The chain rule gives what nudging measures", by_hand, near=nudged, within=1e-3)
claim("The tape gives what the chain rule does", taped, near=by_hand, within=1e-4)
claim("Our loop learns", our_losses[-1], at_most=0.55)
claim("It logs the losses of fit", our_losses, near=history.history["loss"], within=1e-4)
claim("It ends with the parameters of fit", gap, at_most=4e-5)

dense = keras.layers.Dense(32, activation="relu")
dense.build(images.shape)
ramps.set_weights(dense.get_weights())
layer_gap = tf.reduce_max(abs(ramps(images) - dense(images)))
claim("Our layer is Dense with ReLU", layer_gap, at_most=1e-4)
claim("fit trains the branched model", branched_history.history["loss"][-1], at_most=0.6)

traced_loss = tf.function(train_step)(images, labels)
claim(
    "A traced step has the same loss", traced_loss, near=loss_fn(labels, twin(images)), within=1e-4
)
claim("Three calls need two traces", double.experimental_get_tracing_count(), equals=2)
claim("A traced tensor has no .numpy()", "no attribute 'numpy'" in numpy_message)
claim("The message calls it symbolic", "SymbolicTensor" in numpy_message)
claim("A traced function cannot make variables", "only created once" in variable_message)
claim("Both work outside it", scaled, equals=6)

claim("NumPy and TensorFlow agree on the loss", numpy_loss, near=tensor_loss, within=1e-6)
claim("NumPy inside the tape gives None", cut is None)
claim("tf.reduce_mean keeps the gradient", whole, near=grad_w, within=1e-4)
ceiling = np.e / (np.e + 9)  # the softmax of one 1 and nine 0s
ceiling_loss = -np.log(ceiling)
claim("One softmax can be sure", surest_once, at_least=0.99)
claim("Two stop at e / (e + 9)", surest_twice, near=ceiling, within=0.002)
favourites = tf.gather(twice, np.argmax(once, axis=1), batch_dims=1)
claim("Two choose as one does", favourites, near=np.max(twice, axis=1), within=1e-7)

# %% lab
publish(start={"x": x, "y": y, "w": w, "b": b, "v": v}, taped=taped)
