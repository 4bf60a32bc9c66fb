"""Our course on a real GPU. Every lesson imports TensorFlow, even where Keras trains on JAX."""

import re
from ctypes.util import find_library
from importlib.util import find_spec

import pytest
from support import Project, make_environment

pytestmark = pytest.mark.skipif(not find_spec("tensorflow"), reason="tensorflow is not installed")

PATHS = {
    "tensorflow": ["snippets", "docs", "exercises"],
    "jax": ["snippets/mlp.py", "snippets/mnist.py"],
}


def test_the_claims_hold_and_the_solutions_pass(backend, tmp_path):
    Project(tmp_path).tfguide("new", "course")
    arguments = [*PATHS[backend], "--device", "gpu", "--seeds", "5"]
    with Project(tmp_path / "course").start("pytest", *arguments) as process:
        output = process.communicate()[0]  # each run has its own timeout
    assert process.returncode == 0, output


@pytest.mark.skipif(bool(find_library("cudnn")), reason="cuDNN is installed on the system")
def test_without_the_cuda_libraries_gpu_names_them_and_auto_uses_every_job(course, wheel, tmp_path):
    tfguide = make_environment(tmp_path / "environment", wheel, without=["nvidia"]) / "tfguide"
    course.write_settings("jobs = 3\ntimeout = 60")
    (tmp_path / "arrived").mkdir()
    barrier = "touch ../arrived/$$; until [ $(ls ../arrived | wc -l) = 3 ]; do sleep 0.1; done"
    for name in "abc":
        course.write_snippet(name, f"import os, tensorflow\nos.system({barrier!r})")
    output = course.run(tfguide, "record", "--device", "gpu", status=1)
    assert re.search(r"cannot load .*libcudnn\.so", output)
    course.run(tfguide, "record", env={"CUDA_VISIBLE_DEVICES": "0"})
    assert course.load_record("a").device["kind"] == "cpu"
