MUTATIONS = {
    "wrong axis": (
        "column_totals = tf.reduce_sum(matrix, axis=0)",
        "column_totals = tf.reduce_sum(matrix, axis=1)",
        "Summing over axis 0 totals each column",
    ),
    "elementwise for matrix product": (
        "matrix @ matrix",
        "matrix * matrix",
        "@ pairs each row with each column",
    ),
    "product in the wrong order": (
        "tf.tensordot(pair, matrix, axes=1)",
        "tf.tensordot(matrix, pair, axes=1)",
        "[1, 2] times the matrix is [7, 10]",
    ),
}

WRONG = {
    "tensors_1": {
        "fractions are lost": ("tf.cast(table, tf.float32)", "table"),
        "each row's sum": ("reduce_mean", "reduce_sum"),
        "mean of each column": ("axis=1", "axis=0"),
        "mean of the whole table": (", axis=1", ""),
        "Convert with `tf.cast`": ("tf.cast(table, tf.float32)", "table * tf.constant(1.0)"),
        "a loop is visiting": (
            "tf.reduce_mean(tf.cast(table, tf.float32), axis=1)",
            "[sum(row) / len(row) for row in table.numpy().tolist()]",
        ),
        "should have shape (5,)": ("return ", "return [7 / 3, 19 / 3] or "),
    },
    "tensors_2": {
        "laid them across the columns": ("tf.reshape(totals, [-1, 1])", "totals"),
        "the columns' totals": ("axis=1", "axis=0"),
        "total of the whole table": (", axis=1", ""),
        "a loop is visiting": (
            "counts / tf.reshape(totals, [-1, 1])",
            "tf.stack([counts[i] / totals[i] for i in range(len(counts))])",
        ),
        "`.reshape`, but tensors do not": ("tf.reshape(totals, [-1, 1])", "totals.reshape(-1, 1)"),
        "any number of rows": ("[-1, 1]", "[2, 1]"),
    },
}
