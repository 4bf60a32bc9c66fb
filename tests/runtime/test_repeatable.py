"""`make_repeatable`, with the real frameworks."""

DRAWS = """
    import numpy as np
    import tensorflow as tf
    from tfguide import make_repeatable

    def draw(*seed):
        make_repeatable(*seed)
        shuffled = list(tf.data.Dataset.range(9).shuffle(9).as_numpy_iterator())
        return float(tf.random.normal([])), np.random.rand(), shuffled

    assert draw() == draw(0) != draw(7)
    SEED = 7
    assert draw() == draw(7)
"""


def test_without_a_seed_it_takes_the_snippets_or_else_zero(course):
    course.write_snippet("a", DRAWS)
    assert course.update_records("--device", "cpu") == {"a"}
