MUTATIONS = {
    "Flatten for global pooling": (
        "layers.GlobalMaxPooling2D(",
        "layers.Flatten(",
        "With global pooling, it reads at every shift",
    ),
    "augmentation switched off": (
        "augment(images, training=True)",
        "augment(images, training=False)",
        "Augmentation wins much of that back",
    ),
}

WRONG = {
    "convolution_1": {
        "last row and column are missing": (" + 1", ""),
        "the matrix product": ("window * kernel", "window @ kernel"),
        "differ in shape": ("kernel.shape[0]", "3"),
        "blocks overlap": ("0, height, 2", "height - 1", "0, width, 2", "width - 1"),
        "each block's mean": ("reduce_max", "reduce_mean"),
    },
    "convolution_2": {
        "in the same order": (".shuffle(len(images))", ""),
        "before `batch`": (".shuffle(len(images))", "", ".batch(32)", ".batch(32).shuffle(99)"),
        "No image has moved": ("training=True", "training=False"),
        "4 pixels is `4 / 28`": ("4 / 28", "4"),
        "must be a pair": ("(move(x, training=True), y)", "move(x, training=True)"),
        "same way in every epoch": (
            *("slices((images,", "slices((move(images),"),
            *("move(x, training=True)", "x"),
        ),
    },
}
