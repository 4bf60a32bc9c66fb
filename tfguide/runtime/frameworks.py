"""Framework-specific code for TensorFlow, Keras and JAX. None of them has to be installed."""

import os
import sys
from collections.abc import Collection
from types import ModuleType

FRAMEWORKS = ("tensorflow", "torch", "jax", "keras")
# Slow to import, and safe to fork as long as they have computed nothing. The slowest come first.
PRELOADABLE = (*FRAMEWORKS, "numpy", "pandas", "scipy", "sklearn", "matplotlib", "plotly", "PIL")


def make_repeatable(seed: int | None = None) -> None:
    """Give the same numbers on every run, and nearly the same on a CPU and a GPU.

    Call it after your imports. It seeds Python, NumPy and the framework, turns off TF32 (which
    rounds a GPU's float32 products to about three digits) and asks for deterministic ops. Without
    a seed, it takes the snippet's `SEED`, or else 0.
    """
    import random

    import numpy as np

    if seed is None:
        parameter = getattr(sys.modules["__main__"], "SEED", None)
        seed = parameter if isinstance(parameter, int) else 0
    tf, keras, jax = map(sys.modules.get, ("tensorflow", "keras", "jax"))
    if jax:  # first, as JAX reads its flags once, when it starts
        disable_tf32(jax)
        flags = os.environ.get("XLA_FLAGS", "")
        # TensorFlow imports JAX wherever that is installed, and would take the flag as its own.
        is_in_use = keras.backend.backend() == "jax" if keras else not tf
        if is_in_use and "deterministic_ops" not in flags:
            os.environ["XLA_FLAGS"] = f"{flags} --xla_gpu_deterministic_ops=true".strip()
    random.seed(seed)
    np.random.seed(seed)
    if tf:
        tf.random.set_seed(seed)
        disable_tf32(tf)
        tf.config.experimental.enable_op_determinism()
    if keras:
        keras.utils.set_random_seed(seed)


def disable_tf32(framework: ModuleType) -> None:
    """`framework` is the module `tensorflow` or `jax`."""
    if framework.__name__ == "jax":
        framework.config.update("jax_default_matmul_precision", "highest")
    else:
        framework.config.experimental.enable_tensor_float_32_execution(False)


def select_framework(modules: Collection[str], keras_backend: str) -> str | None:
    """Return the framework among `modules` that performs the computation."""
    if "keras" in modules:
        return keras_backend
    return next((name for name in ("tensorflow", "jax", "torch") if name in modules), None)


def get_active_device(imports: Collection[str]) -> dict[str, str] | None:
    """Return the device that the snippet's framework reports, or None if it uses no framework."""
    loaded = sys.modules.keys() & imports
    backend = sys.modules["keras"].backend.backend() if "keras" in loaded else ""
    if not (framework := select_framework(loaded, backend)):
        return None
    gpu = get_gpu_name(framework)
    return {"kind": "gpu" if gpu else "cpu", "name": gpu or "CPU", "framework": framework}


def get_gpu_name(framework: str) -> str | None:
    """This initializes `framework`, after which some of its settings have no effect."""
    module = sys.modules[framework]
    if framework == "tensorflow" and (gpus := module.config.get_visible_devices("GPU")):
        return str(module.config.experimental.get_device_details(gpus[0]).get("device_name", "GPU"))
    if framework == "jax" and module.default_backend() == "gpu":
        return str(module.devices()[0].device_kind)
    if framework == "torch" and module.cuda.is_available():
        return str(module.cuda.get_device_name())
    return None
