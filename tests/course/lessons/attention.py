MUTATIONS = {
    "no causal mask": (
        "use_causal_mask=causal",
        "use_causal_mask=False",
        "Masked, no logit depends on a later token",
    ),
    "no position embedding": (
        "    x = PositionEmbedding()(x)\n",
        "",
        "The transformer beats the bigram model",
    ),
    "unscaled scores": (
        "keys.T / np.sqrt(2)",
        "keys.T",
        "Keras finds the same weights",
    ),
    "logits multiplied by the temperature": (
        "categorical(logits / temperature",
        "categorical(logits * temperature",
        "At temperature 1.5 it writes rarer pairs",
    ),
}

MASKED_SCORES = "np.where(allowed, scores, -np.inf)"
KEPT_LOGITS = "np.where(logits >= cutoff, logits, -np.inf)"

WRONG = {
    "attention_1": {
        "Apply the causal mask": (MASKED_SCORES, "scores"),
        "wrong way round": ("np.tril", "np.triu"),
        "still gets some weight": ("-np.inf", "0"),
        "before the softmax": (f"{MASKED_SCORES}).numpy()", "scores).numpy() * allowed"),
        "along each row": ("-np.inf)", "-np.inf), axis=0"),
        "are swapped": ("queries @ keys.T", "keys @ queries.T"),
        "not scaled": (" / np.sqrt(keys.shape[1])", ""),
        "left out the square root": ("np.sqrt(keys.shape[1])", "keys.shape[1]"),
        "by the number of tokens": ("keys.shape[1]", "len(keys)"),
        "always have length 2": ("keys.shape[1]", "2"),
        "Those are the weights": ("weights @ values", "weights"),
        "shapes do not fit": ("keys.T", "keys"),
    },
    "attention_2": {
        "can still be drawn": ("kept /", "logits /"),
        "has no effect": (" / temperature", ""),
        "You multiplied": ("/ temperature", "* temperature"),
        "still gets some probability": ("-np.inf", "0"),
        "one token too few": (">= cutoff", "> cutoff"),
        "smallest first": ("[-k]", "[k - 1]"),
        "must add up to 1": (
            "kept / temperature).numpy()",
            "logits / temperature).numpy() * (logits >= cutoff)",
        ),
        "for every token": (KEPT_LOGITS, "logits[logits >= cutoff]"),
        "changed `logits`": (KEPT_LOGITS, "logits\n    kept[kept < cutoff] = -np.inf"),
    },
}

RIGHT = {
    "attention_1": {"a large negative score, and a tensor": ("-np.inf", "-1e9", ".numpy()", "")},
}
