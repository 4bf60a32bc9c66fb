MUTATIONS = {
    "earlier clicks forgotten": (
        "train(x[:count], y[:count])",
        "train(x[count - 1 : count], y[count - 1 : count])",
        "From the second click on, each line is the best",
    ),
    "not centred": (
        "(close_x - centre) / spread",
        "close_x / spread",
        "Standardising gives the true slope",
    ),
}

WRONG = {
    "click_linear_1": {
        "upside down": ("1 - pixels", "pixels"),
        "signs are reversed": ("y - (slope * x + intercept)", "slope * x + intercept - y"),
        "unscaled": (" / width", "", "1 - pixels[:, 1] / height", "pixels[:, 1]"),
        "Put brackets": ("(slope * x + intercept)", "slope * x + intercept"),
    },
    "click_linear_2": {
        "went back to the first line": ("x, y =", "slope.assign(.5); intercept.assign(.5); x, y ="),
        "newest click alone": ("[:count", "[count - 1 : count"),
        "had not arrived": ("[:count", "[:"),
        "holds the variables themselves": ("float(slope), float(intercept)", "slope, intercept"),
        "one click behind": ("range(1, len(clicks) + 1)", "range(len(clicks))"),
        "wrong sign": ("assign_sub", "assign_add"),
        "sum of the squared errors": ("reduce_mean", "reduce_sum"),
    },
}
