import numpy as np

from checks._maths import TENSOR_ERRORS
from tfguide.exercise import Mistake, expect

HINT = (
    "The inputs are `terms[:-1]` and the labels are `terms[1:]`. Scale both by the inputs' "
    "minimum and span, and fit a line. Scale the last term in the same way, put it through the "
    "line, and then undo the scaling: multiply by the span and add the minimum."
)
LENGTHS = "x and y must be equally long: each term, and the one after it."
ERRORS = TENSOR_ERRORS | {
    "Incompatible shapes": LENGTHS,
    "required broadcastable shapes": LENGTHS,  # the same error on a GPU
}


def check(answer):
    compare(answer, first=1000, a=1.5, b=200, count=5)
    compare(answer, first=3000, a=1.2, b=900, count=8)


def compare(answer, first, a, b, count):
    terms = [first]
    while len(terms) < count:
        terms.append(a * terms[-1] + b)
    terms = np.array(terms, float)
    last, right = terms[-1], a * terms[-1] + b
    span = terms[-2] - first
    scaled_b = (a * first + b - first) / span

    got = answer.predict_next(terms.copy())
    if got is not None and np.shape(got) == ():
        if not np.isfinite(got):
            raise Mistake(
                f"You got {float(got)}, so training overflowed. That is what unscaled input does: "
                "bring x and y down to about 0 to 1 before you call fit_line."
            )
        if 0 < got < 10:
            raise Mistake(f"{float(got):.4g} is still in scaled units. Undo the scaling.")
    mistakes = {
        "You put the raw term through a line that was trained on scaled ones. Scale the input, "
        "and unscale the output.": a * last + scaled_b,
        "You unscaled the output, but did not scale the last term on its way in.": (
            (a * last + scaled_b) * span + first
        ),
        "To undo the scaling, add the minimum back as well.": right - first,
        "To scale the last term, subtract the minimum as well.": right + a * first,
        "That is the last term again. Either you predicted from the term before it, or you scaled "
        "the labels with one pair of numbers and unscaled with another.": last,
        "You predicted backwards: x is the term before, and y the term after.": terms[-2],
        "You left b out of the prediction.": right - scaled_b * span,
    }
    expect(got, right, mistakes, given={"terms": terms}, tolerance=3e-3)
