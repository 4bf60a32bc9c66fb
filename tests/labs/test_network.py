"""The labs' network library against Keras: the same start, the same batches, the same weights."""

import numpy as np
import pytest
from pytest import approx
from readers import SAVE_DATA, SKIP_SEARCH_INDEX

# For each case: the layers' activations, the loss, the optimiser, and what holds the weights back.
CASES = {
    "regression": (["tanh", "linear", "sigmoid"], "meanSquaredError", "SGD", {"weightDecay": 0.5}),
    "yes or no": (["relu", "sigmoid", "sigmoid"], "binaryCrossentropy", "Adam", {"l1": 0.01}),
    "classes": (["relu", "softmax"], "sparseCategoricalCrossentropy", "Adam", {"weightDecay": 0.5}),
    "logits": (["softmax", "linear"], "sparseCategoricalCrossentropy", "SGD", {"l2": 0.1}),
    "dropout": (["tanh", "relu", "sigmoid"], "binaryCrossentropy", "SGD", {"dropout": 0.25}),
}

KERAS = """
import keras
import numpy as np
from tfguide import publish

class EveryOtherDropout(keras.layers.Dropout):
    def call(self, inputs, training=False):
        return inputs * np.float32([0, 1] * 3) / (1 - self.rate) if training else inputs

keras.utils.set_random_seed(0)
rng = np.random.default_rng(0)
runs = {}
for name, (activations, loss, optimizer, limits) in CASES.items():
    classes = 3 if loss.startswith("sparse") else 2
    x, y = rng.normal(size=(25, 4)), rng.integers(classes, size=25)
    sizes = [6] * (len(activations) - 1) + [3 if classes == 3 else 1]
    penalty = keras.regularizers.L1L2(limits.get("l1", 0), limits.get("l2", 0))
    model = keras.Sequential([keras.Input((4,))])
    for units, activation in zip(sizes, activations):
        model.add(keras.layers.Dense(units, activation, kernel_regularizer=penalty))
        if "dropout" in limits and units > 1:
            model.add(EveryOtherDropout(limits["dropout"]))
    options = {"from_logits": True} if name == "logits" else {}
    loss = getattr(keras.losses, loss[0].upper() + loss[1:])(**options)
    optimizer = getattr(keras.optimizers, optimizer)(0.05, weight_decay=limits.get("weightDecay"))
    model.compile(optimizer, loss)
    start = model.get_weights()
    model.fit(x, y, batch_size=10, epochs=5, shuffle=False, verbose=0)
    outputs = model(x)
    runs[name] = dict(
        x=x, y=y, start=start, end=model.get_weights(), outputs=outputs, loss=loss(y, outputs)
    )
publish(runs=runs)
"""

TRAIN = """async ([url, { x, y, start }, [activations, lossName, optimizerName, limits]]) => {
    const [{ fromKeras }, losses, optimizers, { Trainer }] = await Promise.all(
        ["dense", "losses", "optimizers", "trainer"].map(name => import(`${url}${name}.js`)));
    const [network, loss] = [fromKeras(start, activations), losses[lossName]];
    const optimizer = new optimizers[optimizerName]({ rate: 0.05, ...limits });
    let draws = 0;
    const random = () => (draws++ % 2 ? 0.26 : 0.24); // drops every other unit
    const trainer = new Trainer(network, { loss, optimizer, random, ...limits });
    for (let epoch = 0; epoch < 5; epoch++) trainer.epoch({ x, y }, [...x.keys()], 10);
    const outputs = x.map(row => [...network.predict(row)]);
    return { end: [...network.parameters], outputs, ...losses.evaluate(network, loss, { x, y }) };
}"""


@pytest.fixture(scope="module")
def keras_runs(warm_runner):
    return warm_runner("network", f"CASES = {CASES}\n{KERAS}").record.data["runs"]


@pytest.mark.parametrize("name", CASES)
def test_training_matches_keras(page, course_site, keras_runs, name):
    keras = keras_runs[name]
    page.add_init_script(SAVE_DATA)
    page.add_init_script(SKIP_SEARCH_INDEX)
    page.goto(course_site.url)
    ours = page.evaluate(TRAIN, [f"{course_site.url}labs/network/", keras, CASES[name]])

    assert ours["end"] == approx(np.concatenate([np.ravel(it) for it in keras["end"]]), abs=1e-4)
    outputs = np.array(keras["outputs"])
    assert ours["outputs"] == approx(outputs, abs=1e-4)
    assert ours["loss"] == approx(keras["loss"], abs=1e-4)
    if name != "regression":
        answers = outputs.argmax(axis=1) if outputs.shape[1] > 1 else outputs[:, 0] > 0.5
        assert ours["accuracy"] == np.mean(answers == keras["y"])
