import numpy as np
from pytest import approx

FORECAST, ERROR = 3, 5


def test_the_sum_matches_tensorflow(open_lab):
    lab = open_lab("weighted_sum")
    predictions = lab.evaluate_module(
        "maths/numbers.js",
        """({ dot }, { cases, countries, weights, bias }) =>
            cases.map((count, day) => dot([count, countries[day], 1], [...weights, bias]))""",
        lab.data,
    )
    assert predictions == approx(lab.data["predictions"], abs=1e-4)
    assert lab.read_column(FORECAST) == approx(lab.data["predictions"], abs=0.005)


def test_typed_weights_change_the_table_the_loss_and_the_figure(open_lab):
    lab = open_lab("weighted_sum")
    lab.type("Weight on cases", 3)
    lab.type("Weight on countries", -1)
    lab.type("Bias", 2)
    forecasts = 3 * np.array(lab.data["cases"]) - lab.data["countries"] + 2
    errors = forecasts[: len(lab.data["actual"])] - lab.data["actual"]

    assert lab.read_column(FORECAST) == approx(forecasts)
    assert lab.read_column(ERROR) == approx(errors)
    assert lab.read_number("Loss") == approx(np.mean(errors**2), rel=0.005)
    lab.assert_status_contains("Every forecast is too high")
    heights = [
        float(dot.split("a")[0].split()[1]) for dot in lab.get_drawing("forecast").split("M")[1:]
    ]
    assert np.corrcoef(heights, forecasts)[0, 1] == approx(-1, abs=1e-4)


def test_the_lowest_loss_is_remembered(open_lab):
    lab = open_lab("weighted_sum")
    lowest = lab.read_number("Loss")
    lab.get_slider("Weight on cases").press("Home")
    lab.assert_status_contains("Every forecast is too low")
    assert lab.read_number("Loss") > lab.read_number("Lowest so far") == lowest


def test_restoring_the_defaults_forgets_the_lowest_loss(open_lab):
    lab = open_lab("weighted_sum")
    lessons = lab.read_number("Loss")
    lab.type("Weight on countries", 0.05)
    assert lab.read_number("Lowest so far") < lessons
    lab.press("Restore defaults")
    assert lab.read_number("Lowest so far") == lessons
