from importlib.metadata import distributions

import pytest

from tfguide.execution.devices import list_visible_gpus

# A distribution that lets each framework use a GPU.
CUDA_DISTRIBUTIONS = {"tensorflow": "tensorflow", "jax": "jax-cuda"}


@pytest.fixture(autouse=True, scope="session")
def require_gpu():
    gpus, reason = list_visible_gpus()
    if not gpus:
        pytest.skip(f"no GPU: {reason}")


@pytest.fixture(params=CUDA_DISTRIBUTIONS)
def backend(request, monkeypatch):
    """Each Keras backend that is installed with support for CUDA."""
    prefix = CUDA_DISTRIBUTIONS[request.param]
    if not any(it.name.replace("_", "-").startswith(prefix) for it in distributions()):
        pytest.skip(f"{prefix} is not installed")
    monkeypatch.setenv("KERAS_BACKEND", request.param)
    return request.param
