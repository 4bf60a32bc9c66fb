"""The program under "Use your own series" works with only what the page says to copy."""

import ast
import re

import pytest
from support import REPOSITORY

SOURCE = (REPOSITORY / "snippets/forecasting.py").read_text("utf-8")
FUNCTION_NAMES = "make_windows", "compute_mae", "forecast_ahead"

# Monthly, in millions, with a steep trend, gaps, and rows in no order.
SETUP = """
import keras
import numpy as np
import pandas as pd
import tensorflow as tf
from tfguide import make_repeatable, publish

make_repeatable(0)
rng = np.random.default_rng(0)
months = np.arange(360 + 12)
noiseless = 5e6 + 2e4 * months + 3e5 * np.sin(2 * np.pi * months / 12)
times = pd.date_range("1990", periods=360, freq="MS")
readings = pd.Series(noiseless[:360] + rng.normal(0, 1e4, 360), times)
readings = readings.drop(times[[40, 41, 42, 150, 300]]).sample(frac=1, random_state=0)
INTERVAL, PERIOD, LENGTH = "MS", 12, 24
"""
RESULTS = """
publish(mae=own_mae, baselines=own_baselines, label_count=len(labels))
publish(future=future.to_numpy(), expected=noiseless[360:], first_time=str(future.index[0]))
"""


def extract_program():
    """The copied functions, and the cells `own_*` without their first four lines."""
    functions = [
        ast.unparse(node)
        for node in ast.parse(SOURCE).body
        if isinstance(node, ast.FunctionDef) and node.name in FUNCTION_NAMES
    ]
    cells = re.search(r"(?s)# %% own_series\n(.*)# %% claims", SOURCE)[1]
    return "\n".join([*functions, *cells.splitlines()[4:]])


def test_it_forecasts_a_series_with_another_period_and_scale(warm_runner):
    run = warm_runner("own_series", SETUP + extract_program() + RESULTS)
    assert run.failure is None, str(run.failure)
    data = run.record.data
    assert data["label_count"] == 360 - 24 - 5
    assert data["mae"] < 0.3 * min(data["baselines"])
    assert data["first_time"].startswith("2020-01-01")
    assert data["future"] == pytest.approx(data["expected"], abs=1e5)
