"""The text lesson's "Use your own CSV" program works on other files, copied from its page."""

import re
from textwrap import dedent

import numpy as np
import pandas as pd
import pytest
from support import REPOSITORY

pytestmark = pytest.mark.matrix

RECIPE_CELLS = ["own_standardize", "own_read", "own_model", "own_save", "own_load"]
PUBLISH_RESULTS = """
    from tfguide import publish
    _, loaded_accuracy = model.evaluate(*convert_rows(val), verbose=0)
    publish(accuracy=own_accuracy, baseline=own_baseline, loaded_accuracy=loaded_accuracy)
    publish(class_names=class_names)
"""


def read_recipe(csv_path):
    """Return the page's imports and recipe cells, with the first three lines set for `csv_path`."""
    page = (REPOSITORY / "docs/lessons/text.md").read_text("utf-8")
    [imports] = re.findall(r"(?s)```python\n(.*?)```", page)
    parts = re.split(r"(?m)^# %% (\w+)\n", (REPOSITORY / "snippets/text.py").read_text("utf-8"))
    cells = dict(zip(parts[1::2], parts[2::2], strict=True))
    settings = f"path = {str(csv_path)!r}\ntext_column = 'body'\nlabel_column = 'kind'\n"
    cells["own_read"] = settings + cells["own_read"].split("\n", 3)[3]
    return "\n".join([imports, *(cells[name] for name in RECIPE_CELLS)])


def create_long_texts():
    """Return Shakespeare's speeches by three speakers, joined into texts of hundreds of words."""
    plays = (REPOSITORY / "docs/data/shakespeare.txt").read_text("utf-8")
    rows = pd.DataFrame(re.findall(r"(?ms)^([^\n]+):\n(.*?)\n\n", plays), columns=["kind", "body"])
    rows = rows[rows["kind"].isin(["ROMEO", "MENENIUS", "PETRUCHIO"])]
    chunk_numbers = rows.groupby("kind").cumcount() // 8
    return rows.groupby(["kind", chunk_numbers])["body"].agg("\n".join).reset_index(level="kind")


def create_multilingual_texts():
    """Return 50 texts in which each class's keyword has a different spelling or context each time,
    and rows with gaps. The labels are ones that pandas would otherwise convert."""
    keywords = {"1": "échec", "2": "спасибо", "None": "税", "NA": "😀", "café": "größe"}
    rng = np.random.default_rng(0)
    rows = [
        (label, f"{rng.choice(['¿', '«', '\u2028', '\x85'])}{spell(keyword)}…{rng.integers(1e6)}")
        for label, keyword in keywords.items()
        for spell in [str.lower, str.title] * 5
    ]
    return pd.DataFrame([*rows, ("1", None), (None, "no label")], columns=["kind", "body"])


def create_two_classes():
    rows = pd.read_csv(REPOSITORY / "docs/data/banking_test.csv", header=0, names=["body", "kind"])
    rows = rows[rows["kind"].isin(["age_limit", "change_pin"])]
    return pd.concat([rows, pd.DataFrame({"body": ["?!"], "kind": ["age_limit"]})])


@pytest.mark.parametrize(
    "create_rows", [create_long_texts, create_multilingual_texts, create_two_classes]
)
def test_the_recipe_beats_its_baseline_and_reloads(warm_runner, tmp_path, create_rows):
    rows = create_rows()
    csv_path = tmp_path / "rows.csv"
    rows.to_csv(csv_path, index=False)
    seeding = "import keras\nkeras.utils.set_random_seed(0)\n"
    run = warm_runner("text_recipe", seeding + read_recipe(csv_path) + dedent(PUBLISH_RESULTS))
    assert run.failure is None, str(run.failure)
    results = run.record.data
    assert results["class_names"] == sorted(rows["kind"].dropna().unique())
    assert results["accuracy"] >= results["baseline"] + 0.3
    assert results["loaded_accuracy"] == results["accuracy"]
