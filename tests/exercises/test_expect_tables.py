"""`expect`, on pandas DataFrames and Series."""

import numpy as np
import pandas as pd
import pytest

from tfguide.exercise import Mistake, expect


def create_table():
    return pd.DataFrame(
        {
            "city": ["Oslo", "Zürich", None],
            "size": pd.Categorical(["small", None, "large"]),
            "is_capital": pd.array([True, False, None], "boolean"),
            "visited": pd.to_datetime(["2024-01-05", None, "2024-03-01"]),
            "rain": [1 / 3, np.nan, np.inf],
            "count": pd.array([1, None, 3], "Int64"),
            "tags": [["a"], [], ["b", None]],
        }
    )


def get_message(*arguments, **options):
    with pytest.raises(Mistake) as mistake:
        expect(*arguments, **options)
    return str(mistake.value)


def test_an_equal_table_passes_whatever_its_dtypes_and_row_numbers():
    answer = create_table().astype({"size": object, "count": float, "rain": "float32"})
    answer["visited"] = answer["visited"].dt.as_unit("ns")
    answer.index += 10
    expect(answer, create_table())
    for name in answer:
        expect(answer[name], create_table()[name])
        expect(answer[name].to_numpy(), create_table()[name])
        expect(answer[name], create_table()[name].tolist())


@pytest.mark.parametrize(
    ("column", "row", "value", "expected"),
    [
        ("city", 1, "Bern", "is 'Bern', and should be 'Zürich'."),
        ("city", 2, "nan", "is 'nan', and should be "),
        ("size", 0, "large", "is 'large', and should be 'small'."),
        ("is_capital", 1, pd.NA, "is <NA>, and should be False."),
        ("visited", 0, pd.Timestamp("2024-05-01"), "is Timestamp('2024-05-01 00:00:00'), and"),
        ("rain", 0, 0.334, "is 0.334, and should be 0.333"),
        ("rain", 1, 0, "is 0.0, and should be nan."),
        ("rain", 2, 1e300, "is 1e+300, and should be inf."),
    ],
)
def test_a_wrong_value_is_named_by_column_and_row(column, row, value, expected):
    answer = create_table()
    answer.loc[row, column] = value
    assert get_message(answer, create_table()).startswith(
        f"In column '{column}', row {row} {expected}"
    )
    assert get_message(answer[column], create_table()[column]).startswith(f"Row {row} {expected}")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (pd.DataFrame({"b": [1, 2]}, ["x", "y"]), "has the columns ['b'], and should have ['a']."),
        (pd.DataFrame({"a": [1]}, ["x"]), "has shape (1, 1), and should have shape (2, 1)."),
        (pd.DataFrame({"a": [1, 2]}, ["x", "z"]), "Row 1 has the label 'z', and should have 'y'."),
        (pd.DataFrame({"a": ["1", "2"]}, ["x", "y"]), "row 'x' is '1', and should be 1."),
        (pd.Series([1, 2], ["x", "y"]), "Your Series has shape (2,)"),
        ({"a": [1, 2]}, "Your dict has shape ()"),
    ],
)
def test_a_wrong_structure_is_described(answer, expected):
    assert expected in get_message(answer, pd.DataFrame({"a": [1, 2]}, ["x", "y"]))


def test_group_keys_are_compared_even_if_integers_or_missing():
    table = create_table()
    by_two_keys = table.groupby(["city", "size"], dropna=False, observed=True)["rain"].size()
    expect(by_two_keys.copy(), by_two_keys)
    by_count = table.groupby("count")["rain"].size()
    assert "label 0, and should have 1" in get_message(by_count.reset_index(drop=True), by_count)


def test_mistakes_and_inputs_may_be_tables():
    table = create_table()
    mistakes = {"Not this one.": 3, "Drop the incomplete rows.": table}
    message = get_message(table, table.dropna(), mistakes, given={"table": table, "how": {"a": 1}})
    assert message.startswith("Drop the incomplete rows.\n")
    assert "Zürich" in message and "{'a': 1}" in message
    assert get_message(2, 1, mistakes).startswith("The shape is right")
