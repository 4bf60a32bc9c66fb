"""Run wrong programs in one process, and write their errors as JSON.

    python tests/wrong_programs.py PROGRAMS OUTPUT

In PROGRAMS, a line `## anchor` names the entry of "When it goes wrong" that fixes the programs
below it. It may list several, or a lesson's section by its URL, or `-` if nothing should be found.
Blank lines separate the programs. Each starts from a copy of `create_namespace()`.
"""

import json
import linecache
import re
import sys
import tempfile
import traceback
from contextlib import chdir
from pathlib import Path

PENGUINS_CSV = Path(__file__).parents[1] / "docs/data/penguins.csv"


def parse_programs(text):
    """Yield each program's source and the anchor that it is listed under."""
    for section in re.split(r"(?m)^## ", text)[1:]:
        anchor, _, body = section.partition("\n")
        for source in body.strip().split("\n\n"):
            yield source, anchor


def create_namespace():
    """Return a learner's imports and data. No shape or name is the same as on the page."""
    import keras
    import numpy as np
    import pandas as pd
    import tensorflow as tf

    def net(*layers, shape=(7,), loss="mse", **options):
        model = keras.Sequential([keras.Input(shape), *(layers or [keras.layers.Dense(1)])])
        model.compile(**{"optimizer": "adam", "loss": loss} | options)
        return model

    rng = np.random.default_rng(0)
    return {
        **{"keras": keras, "layers": keras.layers, "np": np, "pd": pd, "tf": tf, "net": net},
        "X": rng.random((50, 7), "float32"),
        "Y": rng.random(50, "float32"),
        "photos": rng.random((50, 12, 12), "float32"),
        "kinds": np.arange(50) % 5,
        "df": pd.read_csv(PENGUINS_CSV),
        "SCC": "sparse_categorical_crossentropy",
    }


def capture_error(source, namespace):
    """Return the `traceback` of `source`, and its `message`, which starts at the error's type."""
    linecache.cache["train.py"] = (len(source), None, f"{source}\n".splitlines(True), "train.py")
    try:
        exec(compile(source, "train.py", "exec"), dict(namespace))
    except Exception as error:
        texts = {
            "traceback": traceback.format_exception(
                type(error), error, error.__traceback__.tb_next
            ),
            "message": traceback.format_exception_only(error),
        }
        return {form: re.sub(r"\x1b\[\d+m", "", "".join(lines)) for form, lines in texts.items()}
    return {"traceback": "", "message": ""}


def main(programs_path, output_path):
    programs = list(parse_programs(Path(programs_path).read_text("utf-8")))
    namespace = create_namespace()
    with tempfile.TemporaryDirectory() as directory, chdir(directory):
        errors = [
            {"source": source, "anchor": anchor} | capture_error(source, namespace)
            for source, anchor in programs
        ]
    Path(output_path).write_text(json.dumps(errors, indent=1), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
