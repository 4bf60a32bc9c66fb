MUTATIONS = {
    "the last weights kept": (
        "restore_best_weights=True",
        "restore_best_weights=False",
        "Early stopping leaves the model as it was at its best epoch",
    ),
    "validation on the training set": (
        "images[50_000:52_000] / 255, labels[50_000:52_000]",
        "images[:FEW] / 255, labels[:FEW]",
        "Validation loss ends well above its lowest",
    ),
}

WRONG = {
    "overfitting_1": {
        "from 1": ("return epoch, best", "return epoch - 1, best - 1"),
        "one epoch too long": (">= patience", "> patience"),
        "A tie": ("loss < lowest", "loss <= lowest"),
        "not with the one before": ("loss < lowest", "epoch > 1 and loss < losses[epoch - 2]"),
        "after the loop": ("break\n    return", "return"),
    },
    "overfitting_2": {
        "not the share to keep": ("Dropout(dropout)", "Dropout(1 - dropout)"),
        "must get the `weight_decay`": (", weight_decay=weight_decay", ""),
        "Check the activations": (', activation="relu"', ""),
        "Is the callback in": (", callbacks=[stop]", "", "epochs=50", "epochs=12"),
        "kept the last weights": (", restore_best_weights=True", ""),
    },
}
