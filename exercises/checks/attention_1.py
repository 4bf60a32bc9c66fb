import numpy as np

from tfguide.exercise import expect

HINT = (
    "The scores are `queries @ keys.T`, divided by the square root of `keys.shape[1]`. `np.tril` "
    "of an array of ones marks the scores to keep, and `np.where` can set the others to "
    "`-np.inf`. Take the softmax of each row, and multiply the result by `values`."
)
ERRORS = {
    "matmul": "The shapes do not fit. The scores are `queries @ keys.T`, with a row and a column "
    "for each token, and the result is `weights @ values`.",
    "broadcast": "The mask needs the shape of the scores: a row and a column for each token.",
}

CASES = [
    ([[1, 0], [0, 2], [1, 1]], [[1, 1], [2, 0], [0, -1]], [[6], [0], [3]]),
    (
        [[1, 0, 2], [0, 1, -1], [2, 1, 0], [-1, 1, 1]],
        [[0, 1, 1], [1, -1, 0], [2, 0, 1], [1, 1, -2]],
        [[1, 0], [0, 4], [-2, 2], [5, 1]],
    ),
]


def compute_softmax(scores, axis=1):
    exponentials = np.exp(scores)
    return exponentials / exponentials.sum(axis=axis, keepdims=True)


def check(answer):
    for case in CASES:
        queries, keys, values = (np.array(rows, "float32") for rows in case)
        token_count, key_length = keys.shape
        allowed = np.tri(token_count, dtype=bool)
        mask = np.where(allowed, 0, -np.inf)
        products = queries @ keys.T
        scores = products / np.sqrt(key_length)
        weights = compute_softmax(scores + mask)
        wrong_weights = {
            "Every token can see the later ones. Apply the causal mask.": compute_softmax(scores),
            "The mask is the wrong way round. Keep the lower triangle, with `np.tril`.": (
                compute_softmax(scores + mask.T)
            ),
            "A score of 0 still gets some weight. Set the masked scores to `-np.inf`.": (
                compute_softmax(scores * allowed)
            ),
            "Apply the mask before the softmax, or the weights will not add up to 1.": (
                compute_softmax(scores) * allowed
            ),
            "Take the softmax along each row, not down each column.": (
                compute_softmax(scores + mask, axis=0)
            ),
            "Queries and keys are swapped. Each row of scores belongs to one query.": (
                compute_softmax(scores.T + mask)
            ),
        }
        for divisor, advice in (
            (1, "The scores are not scaled."),
            (key_length, "You left out the square root."),
            (np.sqrt(token_count), "You scaled by the number of tokens."),
            (np.sqrt(2), "The keys do not always have length 2."),
        ):
            advice += " Divide by `np.sqrt(keys.shape[1])`."
            wrong_weights[advice] = compute_softmax(products / divisor + mask)
        mistakes = {advice: wrong @ values for advice, wrong in wrong_weights.items()}
        mistakes["Those are the weights. Use them to mix the values."] = weights
        actual = answer.attend(queries.copy(), keys.copy(), values.copy())
        given = {"queries": queries, "keys": keys, "values": values}
        expect(actual, weights @ values, mistakes, given=given)
