"""Scheduling against a mock list of GPUs, and the refusal when there is none to use."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from matrix import sample_cases
from support import BIN

from tfguide.execution.devices import JOBS_PER_GPU, list_visible_gpus

without_a_gpu = pytest.mark.skipif(bool(list_visible_gpus()[0]), reason="this machine has a GPU")


MOCK_JAX = """
    import functools, os, sys, types

    print("chatter on import", file=sys.stderr)
    config = types.SimpleNamespace(update=lambda *_: None)
    devices = lambda: [types.SimpleNamespace(device_kind="Mock 9000")]

    @functools.cache
    def default_backend():
        global flags_at_start
        flags_at_start = os.environ.get("XLA_FLAGS")
        print(os.environ.get("DRIVER_SAYS", ""), end="", file=sys.stderr)
        is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") == "-1"
        return "cpu" if is_hidden or "DRIVER_SAYS" in os.environ else "gpu"
"""


@pytest.fixture
def three_gpus(course, tmp_path):
    listing = "".join(f"echo 'GPU {n}: Mock (UUID: GPU-{n}abc)'\n" for n in range(3))
    course.write("../bin/nvidia-smi", f"#!/bin/sh\n{listing}").chmod(0o755)
    course.env = {"PATH": os.pathsep.join([str(tmp_path / "bin"), str(BIN), os.environ["PATH"]])}
    course.write("../site-packages/gpu_library.py", "")
    search_path = [str(tmp_path / "site-packages"), *filter(None, [os.environ.get("PYTHONPATH")])]
    course.env["PYTHONPATH"] = os.pathsep.join(search_path)


@pytest.fixture
def mock_jax(course, three_gpus):
    course.write("../site-packages/jax.py", MOCK_JAX)


@pytest.mark.parametrize(
    ("allowed", "used"),
    sample_cases([(None, "0 1 2"), ("2,0", "0 2"), ("GPU-1abc", "GPU-1abc"), ("1,7,2", "1")]),
)
def test_jobs_are_spread_evenly_and_bounded(course, three_gpus, allowed, used, monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    course.write_settings("jobs = 12")
    for number in range(6):
        course.write_snippet(
            f"s{number}",
            """
            import os, time
            import gpu_library
            began = time.time()
            time.sleep(0.4)
            assert os.environ["TF_FORCE_GPU_ALLOW_GROWTH"] == "true"
            print(os.environ["CUDA_VISIBLE_DEVICES"], began, time.time())
            """,
        )
    course.update_records(env={"CUDA_VISIBLE_DEVICES": allowed} if allowed else {})
    jobs = [course.get_printed_text(f"s{number}").split() for number in range(6)]
    counts = Counter(gpu for gpu, *_ in jobs)
    assert sorted(counts) == used.split()
    assert max(counts.values()) - min(counts.values()) <= 2
    for gpu, moment, _ in jobs:
        busy = [1 for g, a, b in jobs if g == gpu and float(a) <= float(moment) < float(b)]
        assert len(busy) <= JOBS_PER_GPU


def test_cpu_hides_the_gpus(course, three_gpus):
    course.write_snippet("a", "import os; print(os.environ['CUDA_VISIBLE_DEVICES'])")
    course.update_records("--device", "cpu")
    assert course.get_printed_text("a") == "-1\n"


@without_a_gpu
@pytest.mark.parametrize(
    "command", ["tfguide build", "tfguide serve", "tfguide record", "tfguide run a", "pytest"]
)
def test_gpu_without_one_is_refused_before_anything_runs(course, command):
    course.write_snippet("a", "open('ran', 'w')")
    assert "no usable GPU" in course.run(*command.split(), "--device", "gpu", status=1)
    assert not (course.root / "ran").exists()


def test_gpu_is_refused_when_the_user_has_hidden_them(course, three_gpus):
    course.write_settings("device = 'gpu'")
    output = course.tfguide("build", env={"CUDA_VISIBLE_DEVICES": ""}, status=1)
    assert "CUDA_VISIBLE_DEVICES='' names none of the 3" in output


@without_a_gpu
def test_a_listed_gpu_that_tensorflow_cannot_use_is_never_swapped_for_the_cpu(course, three_gpus):
    course.write_snippet("a", "import tensorflow as tf\nopen('ran', 'w')")
    output = course.tfguide("record", "--device", "gpu", status=1)
    assert "snippets/a.py:1: the device is 'gpu', but tensorflow finds no GPU" in output
    assert "cuInit" in output  # the call to the driver that failed
    assert not (course.root / "ran").exists()


# The calls with which TensorFlow lists a GPU, before it loads the CUDA libraries.
MOCK_DRIVER = """
    #include <string.h>
    int nvmlInit_v2(void) { return 0; }
    int cuInit(unsigned flags) { return 0; }
    int cuDriverGetVersion(int *version) { *version = 13000; return 0; }
    int cuDeviceGetCount(int *count) { *count = 1; return 0; }
    int cuDeviceGet(int *device, int index) { *device = index; return 0; }
    int cuDeviceGetAttribute(int *value) { *value = 8; return 0; }
    int cuDeviceGetName(char *name) { strcpy(name, "Mock"); return 0; }
    int cuDeviceGetPCIBusId(char *id) { strcpy(id, "0000:00:00.0"); return 0; }
    int cuDeviceTotalMem_v2(size_t *size) { *size = 1 << 30; return 0; }
"""


@without_a_gpu
@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs Linux and cc")
def test_a_refusal_names_the_missing_cuda_libraries(course, three_gpus):
    source = course.write("../driver/driver.c", MOCK_DRIVER)
    for name in "libcuda.so.1", "libnvidia-ml.so.1":
        subprocess.run(["cc", "-shared", "-fPIC", "-o", source.with_name(name), source], check=True)
    course.write_snippet("a", "import tensorflow")
    env = {"LD_LIBRARY_PATH": str(source.parent)}
    output = course.tfguide("record", "--device", "gpu", env=env, status=1)
    assert re.search(r"cannot load libcublas\.so.*libcudnn\.so.*Install tfguide's `gpu`", output)


@pytest.mark.parametrize("opening", ["", "print()\n"], ids=["import first", "import later"])
def test_a_refusal_quotes_the_framework(course, mock_jax, opening):
    course.write_snippet("a", f"{opening}import jax")
    env = {"DRIVER_SAYS": "E0000 00:00:17.5 12 cuda.cc:57] the driver is too old\n"}
    output = course.tfguide("record", "--device", "gpu", env=env, status=1)
    assert "jax finds no GPU that it can use. It says:\n  the driver is too old" in output
    assert "extra" not in output and "chatter" not in output
    output = course.tfguide("record", "--device", "gpu", env={"DRIVER_SAYS": ""}, status=1)
    assert "gives no reason" in output


def test_jax_starts_only_after_the_snippet_has_set_its_flags(course, mock_jax):
    course.write_snippet(
        "a",
        """
        import jax
        from tfguide import make_repeatable
        make_repeatable(1)
        print(jax.default_backend(), jax.flags_at_start)
        """,
    )
    course.update_records("--device", "gpu")
    assert course.get_printed_text("a").endswith("gpu --xla_gpu_deterministic_ops=true\n")


@pytest.mark.parametrize("library", ["jax", "json"])
def test_snippets_that_cannot_use_the_gpu_do_not_queue_for_it(course, mock_jax, library):
    course.write_settings("jobs = 4\ntimeout = 30")
    (course.root.parent / "arrived").mkdir()
    for name in "abcd":
        course.write_snippet(
            name,
            f"""
            import {library}, subprocess
            subprocess.run("touch ../arrived/{name}", shell=True)
            subprocess.run("until [ $(ls ../arrived | wc -l) = 4 ]; do sleep 0.1; done", shell=True)
            """,
        )
    assert course.update_records(env={"CUDA_VISIBLE_DEVICES": "0", "DRIVER_SAYS": "No."}) == {
        *"abcd"
    }


def test_the_record_names_the_device_that_the_framework_reported(course, mock_jax):
    course.write_snippet("a", "import jax\nfrom tfguide import claim\nclaim('True', True)")
    course.write_snippet("no_framework", "")
    course.write_page("{{ claims a }}")
    assert course.build("--device", "gpu") == {"a", "no_framework"}
    assert "Checked on a GPU (Mock 9000)" in course.parse_article().text
    assert course.build(env={"CUDA_VISIBLE_DEVICES": "-1"}) == set()  # a laptop keeps the record
    assert course.build("--device", "cpu") == {"a"}
    assert "Checked on the CPU" in course.parse_article().text
