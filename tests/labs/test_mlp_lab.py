import numpy as np
import pytest
from matrix import sample_cases
from playwright.sync_api import expect
from pytest import approx


def get_units(lab):
    return lab.root.get_by_role("toolbar", name="Hidden units").get_by_role("button")


def cubic_at(data, x, noise):
    return np.polyval(data["coefficients"], data[x]) + data["sigma"] * np.array(data[noise])


def test_one_epoch_matches_keras(open_lab):
    lab = open_lab("mlp")
    parameters = lab.evaluate_module(
        "maths/curve.js",
        """async ({ trainWithAdam }, data) => {
            const { fromKeras } = await import(`${data.labs}network/dense.js`);
            const { start, x, y, order, batch_size, rate } = data;
            const plan = { training: { x, y }, held: { x, y }, order, batchSize: batch_size, rate };
            const run = trainWithAdam(fromKeras(start, ["relu", "linear"]), plan);
            return run.drop(1).next().value.parameters;
        }""",
        {
            **lab.data,
            "labs": f"{lab.site.url}labs/",
            "y": cubic_at(lab.data, "x", "noise").tolist(),
        },
    )
    keras = np.concatenate([np.ravel(array) for array in lab.data["after_one_epoch"]])
    assert parameters == approx(keras, abs=1e-4)


def test_the_losses_on_show_are_those_of_keras(open_lab):
    lab = open_lab("mlp")
    lab.assert_status_contains("Held-out loss is")
    assert lab.read_number("Held-out loss") == approx(lab.data["held_loss"], rel=0.02)

    lab.press("Reset")
    lab.press("Step")
    w, b, v, c = map(np.array, lab.data["after_one_epoch"])
    predictions = (np.maximum(0, np.outer(lab.data["x"], w) + b) @ v + c)[:, 0]
    loss = np.mean((predictions - cubic_at(lab.data, "x", "noise")) ** 2)
    assert lab.read_number("Training loss") == approx(loss, rel=0.005)


def test_more_units_come_close_to_the_noise(open_lab):
    lab = open_lab("mlp")
    lab.get_slider("Units").press("End")
    expect(get_units(lab)).to_have_count(64)
    lab.assert_status_contains("Held-out loss is")
    assert lab.read_number("Held-out loss") < 3 * lab.data["sigma"] ** 2


@pytest.mark.matrix
def test_more_units_lower_the_loss_but_not_tidily(open_lab):
    lab = open_lab("mlp", "?seed=1")
    losses = []
    for count in 2, 3, 4, 5, 6, 7, 8, 12, 16, 32:
        lab.type("Units", count)
        lab.frames()
        expect(lab.status).not_to_contain_text("Training")
        losses.append(lab.read_number("Held-out loss"))
    assert losses[-1] < min(losses[0], 3 * lab.data["sigma"] ** 2)
    assert losses != sorted(losses, reverse=True)


@pytest.mark.parametrize("count", sample_cases([64, 8, 1]))
def test_without_an_activation_it_scores_like_the_best_line(open_lab, count):
    lab = open_lab("mlp", f"?units={count}")
    lab.select_option("Activation", "None")
    lab.assert_status_contains("Every unit is a straight line")
    x, y = lab.data["x"], cubic_at(lab.data, "x", "noise")
    line = np.polyfit(x, y, 1)
    line_loss = round(np.mean((np.polyval(line, x) - y) ** 2), 4)
    loss = lab.read_number("Training loss")
    lab.assert_status_contains(f"Training loss is {loss:.4f}; no line can beat {line_loss:.4f}.")
    assert line_loss <= loss < 1.25 * line_loss
    misses = np.polyval(line, lab.data["held_x"]) - cubic_at(lab.data, "held_x", "held_noise")
    assert lab.read_number("Held-out loss") == approx(np.mean(misses**2), rel=0.25)


def test_each_random_start_is_different_and_repeatable(open_lab):
    lab = open_lab("mlp", "?seed=1")
    lab.assert_status_contains("Held-out loss is")
    first = lab.get_drawing("network")
    lab.get_slider("Random start").press("ArrowRight")
    assert lab.get_drawing("network") != first
    lab.get_slider("Random start").press("ArrowLeft")
    lab.frames()
    lab.assert_status_contains("Held-out loss is")
    assert lab.get_drawing("network") == first


def test_leaving_out_every_unit_leaves_a_flat_line(open_lab):
    lab = open_lab("mlp", "?units=3&activation=tanh")
    get_units(lab).first.click()
    assert lab.get_drawing("unit")
    for key in ["ArrowRight", "Space"] * 2:
        lab.page.keyboard.press(key)
    lab.assert_status_contains("leaves out 3 units")
    heights = {point.split()[1] for point in lab.get_drawing("network").split("L")}
    assert len(heights) == 1


def test_the_first_experiment_says_that_its_unit_is_dead(open_lab):
    lab = open_lab("mlp", "?units=1")
    lab.frames()
    is_flat = len({point.split()[1] for point in lab.get_drawing("network").split("L")}) == 1
    assert ("is dead" in lab.status.inner_text()) == is_flat


def test_looking_beyond_the_data(open_lab):
    lab = open_lab("mlp")
    near = lab.get_drawing("training")
    lab.root.get_by_role("switch", name="Look beyond the data").click()
    lab.assert_status_contains("Beyond the data")
    assert lab.get_drawing("training") != near


@pytest.mark.parametrize("activation", sample_cases(["relu", "tanh", "none"]))
def test_a_huge_rate_gets_a_sentence(open_lab, activation):
    lab = open_lab("mlp", f"?activation={activation}&units=32")
    lab.get_slider("Learning rate").press("End")
    lab.assert_status_contains("The rate is too large")
    lab.shows_only_numbers()
