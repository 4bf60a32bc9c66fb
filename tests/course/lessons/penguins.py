MUTATIONS = {
    "a scaler that was never adapted": (
        "size_scaler.adapt(sizes_train)",
        "",
        "It names the species of at least 92%",
    ),
    "no gaps in the trap": (
        "sizes_and_species(table)",
        "sizes_and_species(birds)",
        "With gaps, the loss is NaN throughout, or else stays near ln 3",
    ),
    "adapted on every row": (
        "\nscaler.adapt(x_train)",
        "\nscaler.adapt(prepare(birds))",
        "The scaler centres the training rows",
    ),
}

WRONG = {
    "penguins_1": {
        "wrong way round": ("return precision, recall", "return recall, precision"),
        "fits a threshold of 0.5": ("> threshold", "> 0.5"),
        "not above it": ("> threshold", ">= threshold"),
        "nothing to divide by": (" if called else 0", ""),
        "not by all the examples": ("/ sum(labels)", "/ len(labels)"),
    },
    "penguins_2": {
        "its column is absent": (".reindex(columns=columns, fill_value=0)", ""),
        "You took the median of": ('training["weight_g"]', 'rows["weight_g"]'),
        "labels are words": ('(training["late"] == "yes").to_numpy(int)', 'training["late"]'),
        "Start the model with": ("            scaler,\n", ""),
        "has measured nothing": ("scaler.adapt(x)", ""),
        "full of NaN": (
            "x = prepare(training, training)",
            'x = pd.get_dummies(training[FEATURES]).to_numpy("float32")',
        ),
        "always gives 1": ('"sigmoid"', '"softmax"'),
    },
}
