"""The short cut past describing a variable never hides a change in its description."""

import weakref

import numpy as np
import pytest

from tfguide.model.values import describe_value
from tfguide.runtime.change_detection import Snapshot, is_comparable
from tfguide.runtime.history import ValueHistory

CHANGES = {
    "0.0": "x = -0.0",
    "1": "x = True",
    "[1, 2]": "x[0] = 1.0",
    "[1, [2, 3]]": "x[1].append(4)",
    "(1, 2)": "x = [1, 2]",
    "([1],)": "x[0][0] = 2",
    "{'a': 1}": "x['b'] = x.pop('a')",
    "{'a': [0.5]}": "x['a'][0] = 0.25",
    "{'a': np.zeros(2)}": "x['a'] += 1",
    "np.zeros(4)": "x = x.reshape(2, 2)",
    "np.zeros(400)": "x = x.reshape(2, 200)",
    "[[1], []]": "x.reverse()",
    "len": "x = 1",
    "[np.float32(0)]": "x[0] = np.int32(0)",
    "list(range(100))": "del x[3:]",
}


@pytest.mark.parametrize(("value", "change"), CHANGES.items())
def test_a_change_is_recorded_at_its_cell(value, change):
    namespace = {"np": np, "other": [0], "x": eval(value)}
    history, expected = ValueHistory(namespace, []), describe_value(namespace["x"])
    for history.cell in range(4):
        exec(change if history.cell == 2 else "", namespace)
        history.end_cell()
    entries = history.get_entries()
    assert (entries["x"]["since"], entries["x"]["earlier"]) == (2, [(0, expected)])
    assert entries["other"]["since"] == 0


def test_deleted_and_redefined_variables_are_recorded():
    history = ValueHistory(namespace := {}, [])
    for history.cell, code in enumerate(["a = b = 1", "del a; c = 2", "a = 3; d = 4"]):
        exec(code, namespace)
        history.end_cell()
    entries = history.get_entries()
    assert {name: it["since"] for name, it in entries.items()} == {"a": 2, "b": 0, "c": 1, "d": 2}
    assert entries["a"]["earlier"][1] == (1, None)


def test_a_snapshot_matches_unchanged_values():
    values = [1, "a", [2, (3,)], {"b": np.zeros(2)}, np]
    assert all(map(is_comparable, values)) and Snapshot(values).matches_values(values)


def test_a_list_that_holds_itself_is_always_described():
    loop = []
    loop += [loop, loop]
    assert not is_comparable(loop)


def test_a_snapshot_keeps_no_array_alive():
    values = [[np.zeros(10)]]
    reference, snapshot = weakref.ref(values[0][0]), Snapshot(values)
    values[0].clear()
    assert reference() is None and not snapshot.matches_values(values)
