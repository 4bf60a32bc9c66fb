"""The playground: its Keras program, its experiments, and working it without a mouse."""

import re
from urllib.parse import parse_qs

import numpy as np
import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from pytest import approx

# Between them these use every feature, activation, optimiser and remedy. One batch holds every
# point, so that Keras's shuffling changes nothing.
PROGRAMS = {
    "deep": "data=spiral&layer2=3&layer4=2&activation=relu&penalty=decay&strength=1&epochs=6",
    "features": "data=xor&features=x1_x2_square1_square2_product_sine1_sine2&layer2=0&layer3=0"
    "&activation=sigmoid&optimizer=SGD&rate=1&penalty=L1&strength=0.01&epochs=6",
    "stops": "points=20&noise=0.4&rate=0.03&penalty=L2&stop=true&epochs=100",
    "drawn": "data=own&drawn=b1020b2030o7080o8060b4010o9090&activation=linear&epochs=3",
}

# Goes before a program, to start it from the lab's weights and to report where it ends.
SAME_START = """
import keras
import numpy as np
from tfguide import publish

class Sequential(keras.Sequential):
    def fit(self, *data, **options):
        shapes = [array.shape for array in self.get_weights()]
        pieces = np.split(np.array(START), np.cumsum([np.prod(shape) for shape in shapes])[:-1])
        self.set_weights([piece.reshape(shape) for piece, shape in zip(pieces, shapes)])
        history = super().fit(*data, **options)
        end = np.concatenate([array.ravel() for array in self.get_weights()])
        outputs = self(options["validation_data"][0])
        loss = keras.losses.BinaryCrossentropy()(options["validation_data"][1], outputs)
        publish(end=end, epochs=len(history.epoch), loss=loss)
        return history

keras.Sequential = Sequential
"""

# Trains as the lab at this address does, with controls of its own.
RUN = """async ({ train }, site) => {
    const { Lab } = await import(`${site}assets/tfguide/kit.js`);
    const { playgroundControls } = await import(`${site}labs/playground/controls.js`);
    const lab = new Lab(document.createElement("div"), AbortSignal.abort());
    const controls = playgroundControls(lab);
    const plan = controls.plan();
    const run = [...train(plan).take(controls.epochs.value + 1)];
    const end = plan.stopsEarly ? run[run.at(-1).best] : run.at(-1);
    return { start: run[0].parameters, end: end.parameters, epochs: run.length - 1 };
}"""


def copied_code(lab):
    lab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    lab.wait_until_idle()
    lab.press("Copy the code")
    expect(lab.get_button("Code copied")).to_be_visible()
    return lab.page.evaluate("navigator.clipboard.readText()")


def run_program(warm_runner, source):
    run = warm_runner("playground", source)
    assert run.failure is None, str(run.failure)
    return run.record.data


def validation_loss(lab):
    lab.frames()
    lab.wait_until_idle()
    return lab.read_number("Validation loss")


def drawn_points(lab):
    lab.frames()
    lab.page.keyboard.press("Shift")  # the address is brought up to date after any key
    return re.findall(
        ".{5}", parse_qs(lab.page.evaluate("location.search")[1:]).get("drawn", [""])[0]
    )


@pytest.mark.parametrize("name", sample_cases(PROGRAMS))
def test_from_the_same_start_the_copied_program_trains_as_the_lab_does(open_lab, warm_runner, name):
    lab = open_lab("overfitting", f"?batch=1000&{PROGRAMS[name]}")
    code = copied_code(lab)
    ours = lab.evaluate_module("playground/training.js", RUN, lab.site.url)
    keras = run_program(warm_runner, f"START = {ours['start']}\n{SAME_START}\n{code}")

    assert ours["end"] == approx(keras["end"], abs=1e-4)
    assert ours["end"] != approx(ours["start"], abs=1e-2)
    assert ours["epochs"] == keras["epochs"]
    assert lab.read_number("Validation loss") == approx(keras["loss"], abs=6e-4)
    if name == "stops":
        lab.assert_status_contains(f"Stopped at epoch {keras['epochs']},")


def test_the_copied_program_learns_as_it_stands(open_lab, warm_runner):
    code = copied_code(open_lab("overfitting", "?data=clusters&dropout=0.25&epochs=5"))
    report = """
from tfguide import publish
publish(
    rates=[layer.rate for layer in model.layers if isinstance(layer, layers.Dropout)],
    steps=int(model.optimizer.iterations),
    accuracy=history.history["val_accuracy"][-1],
)"""
    keras = run_program(warm_runner, code + report)
    assert keras == {"rates": [0.25] * 3, "steps": 5 * 80 / 10, "accuracy": approx(1, abs=0.05)}


@pytest.mark.matrix
def test_the_experiments_go_as_the_page_says(open_lab):
    lab = open_lab("overfitting")
    overfitted = validation_loss(lab)
    lab.assert_status_contains("Overfitting")
    lab.root.get_by_role("switch", name="Early stopping").click()
    lab.assert_status_contains("Stopped at epoch")
    assert validation_loss(lab) < 0.75 * overfitted

    lab.open("?penalty=decay&strength=0.001").assert_status_contains("Overfitting")
    lab.type("Strength", 0.1)
    assert validation_loss(lab) < 0.75 * overfitted
    lab.type("Strength", 3)
    lab.assert_status_contains("Underfitting")
    assert validation_loss(lab) == approx(np.log(2), abs=0.01)
    assert validation_loss(lab.open("?points=600")) < 0.85 * overfitted

    lab.open("?layer1=0&layer2=0&layer3=0").assert_status_contains("Underfitting")
    lab.press("x₁²")
    lab.press("x₂²")
    assert validation_loss(lab) < 0.75 * overfitted


def test_the_picture_and_its_description_show_what_was_learned(open_lab):
    lab = open_lab("overfitting", "?data=clusters&layer1=0&layer2=0&layer3=0&epochs=50&sharp=true")
    lab.wait_until_idle()
    corners = lab.root.locator(".playground-square canvas").evaluate(
        """canvas => [[190, 10], [10, 190]].map(at =>
            [...canvas.getContext("2d").getImageData(...at, 1, 1).data])"""
    )
    assert [red > blue for red, _, blue, _ in corners] == [True, False]
    picture = lab.root.get_by_role("img", name="Its answers")
    expect(picture).to_have_accessible_name(re.compile(r"parts: .*top right(?!.*bottom left)"))

    assert lab.get_drawing("validation-0")
    lab.root.get_by_role("switch", name="Validation points").click()
    assert not lab.get_drawing("validation-0") and lab.get_drawing("training-0")


def test_the_amount_and_the_share_decide_the_sets(open_lab):
    lab = open_lab("overfitting", "?points=200&train=80&epochs=1")
    counts = [lab.get_drawing(f"{each}-1").count("M") for each in ("training", "validation")]
    assert counts == [80, 20]
    before = lab.get_drawing("training-1")
    lab.press("New points")
    assert lab.get_drawing("training-1") != before


def test_the_keyboard_draws_reads_the_map_and_enlarges_a_unit(open_lab):
    lab = open_lab("overfitting", "?data=own&epochs=100")
    lab.assert_status_contains("add points")
    lab.shows_only_numbers()
    cursor = lab.root.get_by_role("application")
    for pen, arrow in ("Blue", "ArrowLeft"), ("Orange", "ArrowRight"):
        lab.select_option("Pen", pen)
        for key in [arrow] * 4 + ["Enter", arrow, "Enter"]:
            cursor.press(key)
    assert drawn_points(lab) == ["b3050", "b2550", "o4550", "o5050"]
    lab.assert_status_contains("100% of the validation points")
    cursor.press("ArrowUp")
    expect(cursor).to_have_text(re.compile(r"0.0, 0.1: \d+% orange"))

    lab.get_button("Layer 2, unit 1").focus()
    for key in "ArrowDown", "Enter":
        lab.page.keyboard.press(key)
    lab.assert_status_contains("This unit’s bias")
    expect(lab.root.get_by_role("img", name="Layer 2, unit 2.")).to_be_visible()
    lab.type("Layer 2 units", 1)
    expect(lab.root.get_by_role("img", name="Its answers")).to_be_visible()


@pytest.mark.matrix
def test_a_finger_draws_and_erases(open_lab, phone, touch_drag):
    lab = open_lab("overfitting", "?data=own&epochs=5", phone)
    box = lab.root.locator(".playground-square").bounding_box()
    stroke = [(box["x"] + box["width"] * x / 10, box["y"] + box["height"] / 4) for x in range(2, 8)]
    touch_drag(*stroke)
    points = drawn_points(lab)
    assert len(points) >= 3 and {point[0] + point[3:] for point in points} == {"b75"}
    lab.select_option("Pen", "Erase")
    box = lab.root.locator(".playground-square").bounding_box()
    phone.touchscreen.tap(box["x"] + box["width"] / 5, box["y"] + box["height"] / 4)
    assert drawn_points(lab) == points[1:]


# A grid of blue points, in which no straight boundary can isolate an orange one.
BLUE_GRID = "".join(f"b{x}{y}" for x in range(10, 91, 20) for y in range(10, 91, 20))


@pytest.mark.parametrize(
    ("points", "expected"),
    sample_cases(
        [
            ("b1020b2030b7080b8060", "Every point is blue"),
            ("o1020o2030o7080o8060", "Every point is orange"),
            ("b1020b2030b7080b8060o5050", "Every validation point is blue"),
            (f"{BLUE_GRID}o4040o6060", "Always answering blue would get 92%"),
        ]
    ),
    ids=["blue", "orange", "one orange", "mostly blue"],
)
def test_a_score_that_a_constant_answer_matches_is_not_praised(open_lab, points, expected):
    lab = open_lab("overfitting", f"?data=own&drawn={points}&layer1=0&layer2=0&layer3=0")
    lab.assert_status_contains(expected)
    expect(lab.status).to_have_attribute("data-tone", "plain")


def test_the_last_input_stays_on(open_lab):
    lab = open_lab("overfitting", "?features=x1&epochs=1")
    lab.get_button("x₁").press("Enter")
    lab.frames()
    expect(lab.get_button("x₁")).to_have_attribute("aria-pressed", "true")


def test_a_huge_rate_gets_a_sentence(open_lab):
    lab = open_lab("overfitting", "?optimizer=SGD&rate=10&activation=linear")
    lab.assert_status_contains("Diverging")
    lab.shows_only_numbers()
