import keras
import plotly.graph_objects as go
import tensorflow as tf

from tfguide.datasets import load_mnist

VARIANT = 0

# %% data
keras.utils.set_random_seed(VARIANT)
(images, labels), (test_images, test_labels) = load_mnist()
images, test_images = images.astype("float32") / 255, test_images.astype("float32") / 255
print(images.shape, test_images.shape)

# %% train
layers = [keras.layers.Flatten(), keras.layers.Dense(42, "relu"), keras.layers.Dense(10, "softmax")]
model = keras.Sequential([keras.Input([28, 28]), *layers])
model.compile(
    keras.optimizers.Adam(0.003), "sparse_categorical_crossentropy", steps_per_execution=64
)
model.fit(images, labels, batch_size=128, epochs=5, verbose=0)
answers = tf.argmax(model(test_images), axis=1).numpy()
accuracy = (answers == test_labels).mean()
print(accuracy)

# %% figure
figure = go.Figure(go.Heatmap(z=tf.math.confusion_matrix(test_labels, answers).numpy()))
figure.show()

# %% check
assert accuracy > 0.95, "It reads over 95% of the test digits"
