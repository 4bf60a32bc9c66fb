import numpy as np

from tfguide.exercise import Mistake, expect

HINT = (
    "`np.sort(logits)[-k]` is the smallest logit to keep. Set those below it to `-np.inf`, as the "
    "causal mask does. Then divide by the temperature, and take the softmax."
)
ERRORS = {
    "truth value of an array": "`if` takes one value, not a whole array. To choose for each "
    "element, use `np.where(condition, this, that)`.",
}

# The logits, the temperature and k.
CASES = [
    ([1, 3, 0, 2], 1.0, 2),
    ([1, 3, 0, 2], 2.0, 3),
    ([-1, -4, 0.5, -2, -3], 0.5, 4),
    ([-1, -4, 0.5, -2, -3], 0.7, 1),
    ([2, 0, 1], 1.5, 3),
]


def normalize_shares(shares):
    return shares / shares.sum() if shares.any() else shares


def check(answer):
    for numbers, temperature, k in CASES:
        logits = np.array(numbers, "float32")
        ranks = np.argsort(np.argsort(-logits))  # 0 for the largest logit
        is_kept = ranks < k
        shares = np.exp(logits / temperature)
        expected = normalize_shares(shares * is_kept)
        wrong_shares = {
            "Every token can still be drawn. Keep only the top `k`.": shares,
            "The temperature has no effect. Divide the logits by it before the softmax.": (
                np.exp(logits) * is_kept
            ),
            "Divide the logits by the temperature. You multiplied.": (
                np.exp(logits * temperature) * is_kept
            ),
            "A logit of 0 still gets some probability. Set the others to `-np.inf`.": (
                np.exp(logits * is_kept / temperature)
            ),
            "You kept one token too few. Keep the logit that equals the cutoff too.": (
                shares * (ranks < k - 1)
            ),
            "`np.sort` puts the smallest first, so count `k` from the end.": (
                shares * (ranks <= len(logits) - k)
            ),
        }
        mistakes = {advice: normalize_shares(wrong) for advice, wrong in wrong_shares.items()}
        mistakes |= {
            "The probabilities must add up to 1. Remove the other tokens before the softmax.": (
                normalize_shares(shares) * is_kept
            ),
            "Return a probability for every token, in the original order.": expected[is_kept],
        }
        argument = logits.copy()
        actual = answer.compute_top_k_probabilities(argument, temperature, k)
        if not np.array_equal(argument, logits):
            raise Mistake("Your function changed `logits`. `np.where` makes a new array instead.")
        given = {"logits": logits, "temperature": temperature, "k": k}
        expect(actual, expected, mistakes, given=given)
