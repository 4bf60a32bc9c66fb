MUTATIONS = {
    "a fix that fixes nothing": (
        "fit(with_gap[complete], y[complete],",
        "fit(with_gap, y,",
        "Without that row it trains",
    ),
    "a mistake that is none": (
        "weights * amounts",
        "weights * weights",
        "Two dtypes: cannot compute",
    ),
    "XLA hides the error that the page quotes": (
        "build_model(jit_compile=False).fit(x, from_one",
        "build_model(jit_compile=True).fit(x, from_one",
        "A label out of range is an error on a CPU without XLA",
    ),
}

WRONG = {}  # a reference page has no exercises
