import numpy as np

from tfguide.exercise import Mistake, expect

HINT = (
    "Find the labels first. The first window ends at index `length - 1`, so the first label is "
    "`horizon` after that, and every later value is a label too. Then make as many windows as "
    "there are labels: the one that begins at `start` is `values[start : start + length]`."
)
ERRORS = {
    "inhomogeneous": "The last windows run past the end of `values`, and are too short. Make only "
    "as many windows as there are labels.",
    "out of bounds": "A label is past the end of `values`. The last `horizon` values are in no "
    "window.",
}
CASES = [
    (np.arange(10, 17), 3, 2),
    (np.array([5, 3, 8, 1, 9, 2, 7, 4, 6, 0]), 2, 4),
    (np.array([0.5, 2.5, 1.5, 4.0, 3.0, 8.0]), 4, 1),
]


def check(answer):
    for values, length, horizon in CASES:
        result = answer.make_examples(values.copy(), length, horizon)
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise Mistake(
                "Return two arrays, the windows and then the labels. To take them out of a "
                "dataset, ask for one batch and use `next(iter(dataset))`."
            )
        windows, labels = result
        if np.ndim(windows) == 1 and np.ndim(labels) == 2:
            raise Mistake("The order is reversed. Return the windows first.")
        given = {"values": values, "length": length, "horizon": horizon}
        check_labels(labels, given)
        check_windows(windows, given)


def check_labels(labels, given):
    values, length, horizon = given.values()
    first_index = length + horizon - 1
    expected = values[first_index:]
    mistakes = {"The last example is missing: the final value is a label too.": expected[:-1]}
    offsets = {
        "Each label is the last value of its own window, so a model could copy it.": length - 1,
        "Those labels are 1 step after their windows. Use `horizon`.": length,
        "The labels are one step too late. A window ends at index `length - 1`.": first_index + 1,
    }
    for advice, offset in offsets.items():
        if offset != first_index:  # compare only as many labels as were returned
            mistakes[advice] = values[offset:][: max(1, np.size(labels))]
    expect(labels, expected, mistakes, given=given)


def check_windows(windows, given):
    values, length, horizon = given.values()
    all_windows = np.lib.stride_tricks.sliding_window_view(values, length)
    expected = all_windows[:-horizon]
    if np.ndim(windows) == 2 and len(windows) > len(expected):
        raise Mistake("The labels are right, but the last windows have no label. Leave those out.")
    shifted = all_windows[1 : len(expected) + 1]
    mistakes = {"The windows begin too late. The first begins at index 0.": shifted}
    expect(windows, expected, mistakes, given=given)
