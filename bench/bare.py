"""Time scripts with no tool around them: import once, then fork for one script at a time.

python -m bench.bare FOLDER SCRIPT...    runs them there, and ends by printing each one's
wall and CPU seconds, as JSON. A script must come after those that it needs.
"""

import gc
import json
import os
import runpy
import sys
import time
import traceback
from pathlib import Path


def load_libraries() -> None:
    """Everything that can be done once for all lessons, down to Plotly's first figure."""
    gc.disable()
    import keras  # type: ignore[import-untyped]  # noqa: F401
    import plotly.graph_objects as go
    import plotly.io
    import tensorflow  # type: ignore[import-untyped]  # noqa: F401

    import tfguide

    tfguide.needs = lambda *names: None
    plotly.io.show = lambda figure, *_, **__: plotly.io.to_json(figure)
    go.Figure([go.Scatter(y=[0]), go.Bar(y=[0]), go.Heatmap(z=[[0]])]).show()
    gc.freeze()
    gc.enable()


def time_in_fork(script: str) -> tuple[float, float]:
    start = time.perf_counter()
    if (child := os.fork()) == 0:
        try:
            sys.path.insert(0, str(Path(script).parent))
            runpy.run_path(script)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    _, status, usage = os.wait4(child, 0)
    if status:
        sys.exit(f"{script} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    load_libraries()
    os.chdir(sys.argv[1])
    print(f"\n{json.dumps([time_in_fork(script) for script in sys.argv[2:]])}", flush=True)
    os._exit(0)  # unloading TensorFlow takes long, and no tool needs to wait for it
