import keras
import plotly.graph_objects as go
import tensorflow as tf

from tfguide.datasets import load_mnist

VARIANT = 0

# %% data
keras.utils.set_random_seed(0)
(images, labels), (test_images, test_labels) = load_mnist()
images, test_images = images.astype("float32") / 255, test_images.astype("float32") / 255
print(images.shape, test_images.shape)

# %% train
hidden = keras.layers.Dense(256, "relu")
layers = [keras.layers.Flatten(), hidden, keras.layers.Dense(10, "softmax")]
model = keras.Sequential([keras.Input([28, 28]), *layers])
model.compile("adam", "sparse_categorical_crossentropy", steps_per_execution=64)
losses = model.fit(images, labels, batch_size=128, epochs=1 + VARIANT, verbose=0).history["loss"]
print(losses[-1])

# %% figure
figure = go.Figure(go.Scatter(y=losses))
figure.show()

# %% check
answers = tf.argmax(model(test_images), axis=1).numpy()
accuracy = (answers == test_labels).mean()
assert accuracy > 0.9, "It reads over 90% of the test digits"
