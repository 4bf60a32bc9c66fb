"""Module names. This imports nothing, so that a snippet's own process can use it too."""


def get_top_package(module: str) -> str:
    """Return the top-level package of `module`: `keras` for `keras.layers`."""
    return module.partition(".")[0]
