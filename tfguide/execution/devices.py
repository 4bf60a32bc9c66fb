"""Share the GPUs between snippets, without touching CUDA in this process."""

import os
import re
import subprocess
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile

from tfguide.execution.preload import KNOWN_PACKAGES, PreloadPlan
from tfguide.execution.probe import NO_GPU
from tfguide.runtime.frameworks import FRAMEWORKS
from tfguide.util.errors import create_error

JOBS_PER_GPU = 2
VISIBLE_GPUS_VARIABLE = "CUDA_VISIBLE_DEVICES"

_MODPROBE_COMMAND = ["nvidia-modprobe", "--unified-memory", "--create-nvidia-device-file=0"]
_HIDE_GPUS = {VISIBLE_GPUS_VARIABLE: "-1", "JAX_PLATFORMS": "cpu"}
# By default, each framework allocates nearly all of a GPU's memory on its first op.
_GROW_MEMORY = {"TF_FORCE_GPU_ALLOW_GROWTH": "true", "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
_CPU_LIBRARIES = KNOWN_PACKAGES - {*FRAMEWORKS}
# Before 2.22, TensorFlow names a library that it cannot load only in a verbose log.
_PROBE_LOGGING = {"TF_CPP_MIN_LOG_LEVEL": "0", "TF_CPP_VMODULE": "dso_loader=1"}
_MISSING_LIBRARY = re.compile(r"Could not load dynamic library '(.+?)'")
_LOG_PREFIX = re.compile(r"^.*?\.cc:\d+] ")


class DevicePool:
    def __init__(self, device: str) -> None:
        gpus, reason = ([], "") if device == "cpu" else list_visible_gpus()
        if device == "gpu" and not gpus:
            raise create_error(f"the device is 'gpu', but there is no usable GPU: {reason}")
        self.environment = _HIDE_GPUS if device == "cpu" else {}
        if gpus:
            self.environment = {k: os.environ.get(k, value) for k, value in _GROW_MEMORY.items()}
        if gpus and not os.path.exists("/dev/nvidia-uvm"):
            # CUDA would start this setuid program itself, but a traced run cannot gain privileges.
            with suppress(OSError, subprocess.TimeoutExpired):
                subprocess.run(_MODPROBE_COMMAND, capture_output=True, timeout=60)
        self._load = dict.fromkeys(gpus, 0)
        self._job_counts = dict.fromkeys(gpus, 0)
        self._slot_freed = threading.Condition()
        self._probe_logs: dict[object, str | None] = {}
        self._probe_lock = threading.Lock()

    def may_use_gpu(self, plan: PreloadPlan, imports: Collection[str]) -> bool:
        """The framework may be unable to use a listed GPU. An unknown library might use it."""
        if not self._load or _CPU_LIBRARIES.issuperset(imports):
            return False
        return self._get_probe_log(plan) is None

    def diagnose_gpu(self, plan: PreloadPlan, has_run: bool = False) -> str | None:
        """Return why the framework of `plan` cannot satisfy `device = "gpu"`, if so. `has_run`
        means that it was observed to use the CPU."""
        prefix = f"the device is 'gpu', but {plan.framework} finds no GPU that it can use"
        match self._get_probe_log(plan):
            case None:
                return f"{prefix} in this snippet" if has_run else None
            case "":
                return (
                    f"{prefix}, and gives no reason; is it a CUDA build? "
                    "tfguide's `gpu` extra has TensorFlow's"
                )
            case log if "Cannot dlopen some GPU libraries" in log:
                names = ", ".join(sorted(set(_MISSING_LIBRARY.findall(log))))
                return f"{prefix}, as it cannot load {names}. Install tfguide's `gpu` extra"
            case log:
                lines = [_LOG_PREFIX.sub("", line) for line in log.splitlines() if line.strip()]
                return f"{prefix}. It says:" + "".join(f"\n  {line}" for line in lines[-20:])

    def clear_probes(self) -> None:
        self._probe_logs.clear()

    @contextmanager
    def acquire(self, is_needed: bool) -> Iterator[dict[str, str]]:
        """Yield the variables that assign the least busy GPU. Wait for a slot if `is_needed`."""
        if not self._load:
            yield {}
            return
        slots = 1 if is_needed else 0
        with self._slot_freed:
            self._slot_freed.wait_for(lambda: min(self._load.values()) + slots <= JOBS_PER_GPU)
            gpu = min(self._load, key=lambda it: (self._load[it], self._job_counts[it]))
            self._load[gpu] += slots
            self._job_counts[gpu] += 1
        try:
            yield {VISIBLE_GPUS_VARIABLE: gpu}
        finally:
            with self._slot_freed:
                self._load[gpu] -= slots
                self._slot_freed.notify_all()

    def _get_probe_log(self, plan: PreloadPlan) -> str | None:
        if not plan.framework:
            return None
        key = plan.framework, plan.settings
        with self._probe_lock:
            if key not in self._probe_logs:
                environment = self.environment | dict(plan.settings)
                self._probe_logs[key] = _probe_framework(plan.framework, environment)
            return self._probe_logs[key]


def _probe_framework(framework: str, environment: dict[str, str]) -> str | None:
    """Return what `framework` logs when it finds no GPU. Return None if it finds one or the probe
    fails: a snippet then hits the same error, and reports it with its line."""
    try:
        probe = subprocess.run(
            [sys.executable, "-P", "-m", "tfguide.execution.probe", framework],
            env={**os.environ, **environment, **_PROBE_LOGGING},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=120,
        )
    except subprocess.TimeoutExpired:
        return None
    return probe.stdout.strip() if probe.returncode == NO_GPU else None


def list_visible_gpus() -> tuple[list[str], str]:
    """Return the CUDA names of the allowed GPUs, and the reason to report if there are none."""
    try:
        listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return [], "nvidia-smi could not be run, so NVIDIA's driver seems to be missing"
    count = sum(line.startswith("GPU ") for line in listing.stdout.splitlines())
    if listing.returncode or not count:
        return [], f"nvidia-smi says: {(listing.stdout + listing.stderr).strip() or 'no GPUs'}"
    allowed = os.environ.get(VISIBLE_GPUS_VARIABLE)
    if allowed is None:
        return [str(index) for index in range(count)], ""

    def is_valid(name: str) -> bool:  # CUDA ignores everything from the first invalid name
        if name.isdigit():
            return int(name) < count
        return f"UUID: {name}" in listing.stdout and bool(name)

    gpus = list(takewhile(is_valid, map(str.strip, allowed.split(","))))
    return gpus, f"CUDA_VISIBLE_DEVICES='{allowed}' names none of the {count} that nvidia-smi lists"
