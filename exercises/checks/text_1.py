import numpy as np

from tfguide.exercise import Mistake, expect

HINT = (
    "`table[indices]` looks up every vector at once, and `indices > 0` is the mask. Give the mask "
    "a third axis with `mask[:, :, np.newaxis]`, multiply, and sum over axis 1. Divide each row by "
    "its number of real tokens, or by 1 if it has none. A loop over the texts is fine too."
)
ALL_PADDING = "A text that is all padding has no tokens to divide by. Give it a row of zeros."
ERRORS = {
    "could not be broadcast": "The shapes do not match. The vectors have three axes, so the mask "
    "needs a third, of length 1. The token counts need a second: sum with `keepdims=True`.",
    "ZeroDivisionError": ALL_PADDING,
}

TABLE = np.array([[10.0, 10.0], [1.0, 2.0], [3.0, 0.0], [5.0, 4.0], [-2.0, 6.0]])
BATCHES = [
    [[2, 3, 0, 0], [4, 0, 0, 0], [2, 3, 4, 2]],
    [[1, 4, 0], [3, 1, 1], [2, 0, 0], [4, 4, 3]],
    [[3, 0, 0], [0, 0, 0], [2, 4, 0], [4, 3, 2]],
]


def compute_means(indices, first_index=1):
    """Return each row's mean vector, over the indices of at least `first_index`."""
    rows = [TABLE[row[row >= first_index]] for row in indices]
    return np.array([row.mean(axis=0) if len(row) else np.zeros(2) for row in rows])


def check(answer):
    for indices in map(np.array, BATCHES):
        with np.errstate(invalid="ignore", divide="ignore"):
            actual = answer.average_embeddings(indices.copy(), TABLE.copy())
        expected = compute_means(indices)
        token_counts = np.count_nonzero(indices, axis=1, keepdims=True)
        has_empty_text = not token_counts.all()
        if has_empty_text and np.shape(actual) == expected.shape and np.isnan(actual).any():
            raise Mistake(ALL_PADDING)
        totals, vectors = expected * token_counts, TABLE[indices]
        mistakes = {
            "That mean includes the padding. Leave out the positions where the index is 0.": (
                vectors.mean(axis=1)
            ),
            "You divided by the padded length. Divide by each text's number of real tokens.": (
                totals / indices.shape[1]
            ),
            "The count is right, but the padding's vector is still in the sum. Multiply the "
            "vectors by the mask first.": vectors.sum(axis=1) / np.maximum(token_counts, 1),
            "That is the sum of the vectors. Divide it by the number of tokens.": totals,
            "Index 1 is the unknown token, which is a real token. Only index 0 is padding.": (
                compute_means(indices, first_index=2)
            ),
        }
        expect(actual, expected, mistakes, given={"indices": indices, "table": TABLE})
