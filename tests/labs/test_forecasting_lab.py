import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from pytest import approx
from support import REPOSITORY

MODELS = {"linear": "Linear", "dense": "Dense", "gru": "GRU"}

FORECAST = """({ forecastAhead, loadModel }, { name, model, counts, starts, horizon }) =>
    starts.map(start => forecastAhead(
        loadModel(name, model), counts, { start, windowLength: 168, horizon, feedsBack: true }))"""


@pytest.fixture(scope="module")
def rentals():
    table = pd.read_csv(REPOSITORY / "docs/data/bike_rentals.csv", parse_dates=["dteday"])
    table.index = table["dteday"] + pd.to_timedelta(table["hr"], unit="h")
    return table["cnt"].asfreq("h", fill_value=0)


def read_scores(lab):
    return lab.read_number("Model MAE"), lab.read_number("Baseline MAE")


def find_peak_hour(lab, series):
    """The index of the highest hour of a forecast. Its path has an extra point at each end."""
    pixel_rows = re.findall(r"[ML]\S+ ([-\d.]+)", lab.get_drawing(series).replace("L", " L"))
    return np.argmin(np.float64(pixel_rows[1:-1]))


def assert_start_is(lab, pattern):
    expect(lab.root.locator(".lab-axes")).to_contain_text(re.compile(pattern))


def test_each_model_matches_keras_in_its_forecasts_and_its_score(open_lab, rentals):
    lab = open_lab("forecasting", "?horizon=24")
    reference = lab.data["reference"]
    starts = [168 + 24 * day for day in reference["days"]]
    for name, label in MODELS.items():
        model, expected = lab.data["models"][name], np.array(reference["forecasts"][name])
        arguments = {"name": name, "model": model, "counts": lab.data["counts"], "starts": starts}
        forecasts = lab.evaluate_module("maths/forecast.js", FORECAST, arguments | {"horizon": 24})
        # In the network's standardised units: float32 itself rounds a count by up to 3e-5.
        assert np.abs(forecasts - expected).max() / model["std"] < 1e-4

        lab.select_option("Model", label)
        errors = expected[reference["days"].index(31)] - rentals.loc["2012-09-10"]
        assert lab.read_number("Model MAE") == approx(errors.abs().mean(), abs=0.51)


def test_each_baseline_matches_pandas_with_and_without_feedback(open_lab, rentals):
    lab = open_lab("forecasting", "?day=3&hour=7&horizon=30")
    assert_start_is(lab, "Monday,? 13 August.*07:00")
    start = rentals.index.get_loc("2012-08-13 07:00")
    actual = rentals.iloc[start : start + 30]
    for label, lag in {"Last hour": 1, "Yesterday": 24, "Last week": 168}.items():
        lab.select_option("Baseline", label)
        repeated = np.resize(rentals.iloc[start - lag : start], 30)
        for feeds_back, forecast in (True, repeated), (False, rentals.shift(lag)[actual.index]):
            lab.root.get_by_role("switch").set_checked(feeds_back)
            expected = (forecast - actual).abs().mean()
            assert lab.read_number("Baseline MAE") == approx(expected, abs=0.51)


def test_real_counts_help_the_model_and_not_last_week_by_keyboard(open_lab):
    lab = open_lab("forecasting")
    model_mae, baseline_mae = read_scores(lab)
    lab.root.get_by_role("switch").press("Space")
    lab.assert_status_contains("one hour ahead")
    assert lab.read_number("Model MAE") < 0.7 * model_mae
    assert lab.read_number("Baseline MAE") == baseline_mae


def test_the_dense_model_gives_a_saturday_no_rush_hours(open_lab):
    lab = open_lab("forecasting", "?day=36&horizon=24&baseline=day")
    assert_start_is(lab, "Saturday")
    assert find_peak_hour(lab, "baseline") in (8, 17, 18)
    assert 11 <= find_peak_hour(lab, "model") <= 16
    lab.assert_status_contains("the model is closer")


def test_the_hurricane_misleads_both_and_then_the_baseline_more(open_lab):
    lab = open_lab("forecasting", "?day=80&horizon=24")
    assert_start_is(lab, "29 October")
    assert np.min(read_scores(lab)) > 100
    lab.type("Day", 87)
    model_mae, baseline_mae = read_scores(lab)
    assert model_mae < 0.75 * baseline_mae


@pytest.mark.matrix
def test_the_sentence_agrees_with_the_scores_up_to_the_ends_of_the_sliders(open_lab, phone):
    lab = open_lab("forecasting", page=phone)
    last_day = int(lab.get_slider("Day").get_attribute("max"))
    choices = {"Day": [0, 20, 80, last_day], "Hour": [0, 3, 23], "Horizon (hours)": [1, 168]}
    results = list(lab.sweep_slider(**choices, Feed_predictions_back=[True, False]))
    for result in results:
        lead = result.numbers["Baseline MAE"] - result.numbers["Model MAE"]
        winner = "model" if lead > 0 else "baseline"
        assert (f"{winner} is closer, by {abs(lead):.0f} " if lead else "level") in result.status
    assert {"good", "bad"} <= {result.tone for result in results}
    assert len({result.height for result in results}) == 1
    lab.shows_only_numbers()


@pytest.mark.matrix
def test_a_finger_moves_the_start(open_lab, phone, touch_drag):
    lab = open_lab("forecasting", page=phone)
    lab.get_slider("Day").evaluate("track => track.scrollIntoView({ block: 'end' })")
    box = lab.get_slider("Day").bounding_box()
    middle = box["y"] + box["height"] / 2
    touch_drag(*[(box["x"] + share * box["width"], middle) for share in (0.4, 0.7, 0.95)])
    assert_start_is(lab, "December")
