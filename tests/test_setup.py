"""What make does before there is a venv, on Pythons and machines that we do and do not support."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import REPOSITORY

VERSION = (REPOSITORY / ".python-version").read_text("utf-8").strip()
TOO_NEW = int(VERSION.removeprefix("3.")) + 1

pytestmark = pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")


class Checkout:
    """The files that make needs, and a pip that installs nothing."""

    def __init__(self, directory):
        self.root, self.modules = directory / "a checkout é", directory / "modules"
        shutil.copytree(REPOSITORY / "scripts", self.root / "scripts")
        (self.root / "bench").mkdir()
        versions = (".python-version", "constraints.txt", "bench/requirements.txt")
        for name in ("Makefile", "pyproject.toml", *versions):
            shutil.copy(REPOSITORY / name, self.root / name)
        self.modules.mkdir()
        self.venv = self.root / ".venv"

    def pip_exits(self, status):
        (self.modules / "pip.py").write_text(f"if __name__ == '__main__': exit({status})")

    def add_startup_code(self, code):
        """Have Python run `code` as it starts."""
        (self.modules / "sitecustomize.py").write_text(
            f"import os, platform, sys, sysconfig\n{code}"
        )

    def make(self, target, python=sys.executable):
        # Without the settings of a make that runs these tests.
        env = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "MFLAGS"))}
        env |= {"PYTHONPATH": str(self.modules), "PYTHONDONTWRITEBYTECODE": "1"}
        env |= {"PIP_NO_INDEX": "1", "LC_ALL": "C"}
        command = ["make", target, f"PYTHON={python}"]
        return subprocess.run(command, cwd=self.root, env=env, capture_output=True, text=True)

    def get_refusal(self, target="site", python=sys.executable):
        """The one sentence with which make stops, having changed nothing."""
        before = set(self.root.rglob("*"))
        done = self.make(target, python)
        assert done.returncode != 0 and done.stdout == ""
        sentence, from_make = done.stderr.splitlines()
        assert sentence.endswith(".") and ". " not in sentence
        assert from_make.startswith("make: ***")
        assert set(self.root.rglob("*")) == before
        return sentence


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def find_python(version):
    """A real interpreter, from PATH or pyenv."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    name = f"python{version}"
    for path in [shutil.which(name), *pyenv.glob(f"versions/*/bin/{name}")]:
        if path and subprocess.run([path, "-c", ""], capture_output=True).returncode == 0:
            return path
    pytest.skip(f"{name} is not installed")


def mock_platform(system, machine):
    return f"platform.system = lambda: {system!r}; platform.machine = lambda: {machine!r}\n"


LINUX, MAC = mock_platform("Linux", "x86_64"), mock_platform("Darwin", "arm64")


@pytest.mark.parametrize("version", ["2.7", "3.6", "3.13", f"3.{TOO_NEW}"])
def test_a_real_python_of_another_version_is_refused(checkout, version):
    sentence = checkout.get_refusal(python=find_python(version))
    assert f"is Python {version}," in sentence and f"Python {VERSION}:" in sentence
    assert "PYTHON=" in sentence


def test_a_real_python_of_our_version_passes():
    command = [find_python(VERSION), REPOSITORY / "scripts/check_python.py"]
    done = subprocess.run(command, capture_output=True, text=True)
    if "cannot create a venv" in done.stderr:
        pytest.skip(done.stderr)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize(
    "target", ["site", "serve", "test", "matrix", "gpu-test", "lint", "browser", "bench"]
)
def test_every_target_checks_first(checkout, target):
    checkout.add_startup_code(f"sys.version_info = (3, {TOO_NEW}, 0, 'final', 0)")
    assert f"is Python 3.{TOO_NEW}," in checkout.get_refusal(target)


@pytest.mark.parametrize("python", ["no-such-python", "/no/such/python", "false", ""])
def test_a_python_that_does_not_run_is_named(checkout, python):
    assert f"Cannot run '{python}'" in checkout.get_refusal(python=python)


@pytest.mark.parametrize(
    ("startup_code", "expected"),
    [
        ("platform.python_implementation = lambda: 'PyPy'", "is PyPy"),
        ("sysconfig.get_config_vars()['Py_GIL_DISABLED'] = 1", "is a free-threaded Python"),
        ("sys.maxsize = 2**31 - 1", "is a 32-bit Python"),
        ("sys.modules['ensurepip'] = None", f"apt install python3.{sys.version_info[1]}-venv"),
        ("sys.modules['venv'] = None", "cannot create a venv"),
        (mock_platform("Windows", "AMD64"), "use WSL"),
        (mock_platform("Darwin", "x86_64"), "Intel Macs"),
        (mock_platform("Linux", "armv7l"), "Linux on armv7l"),
        (mock_platform("FreeBSD", "amd64"), "FreeBSD on amd64"),
        (MAC + "platform.mac_ver = lambda: ('11.7',)", "macOS 12 or newer"),
        (LINUX + "os.confstr = lambda name: 'glibc 2.27'", "this Linux has 2.27"),
        (LINUX + "os.confstr = lambda name, real=os.confstr: real(-1)", "without glibc"),
        (
            mock_platform("Darwin", "x86_64") + "sys.version_info = (3, 9, 6, 'final', 0)",
            "Intel Macs",
        ),
    ],
)
def test_what_cannot_install_the_pins_is_refused(checkout, startup_code, expected):
    checkout.add_startup_code(startup_code)
    assert expected in checkout.get_refusal()


@pytest.mark.parametrize(
    "startup_code",
    [
        MAC + "platform.mac_ver = lambda: ('12.0',)",
        mock_platform("Linux", "aarch64") + "os.confstr = lambda name: 'glibc 2.28'",
    ],
)
def test_the_oldest_machines_with_wheels_pass(checkout, startup_code):
    checkout.add_startup_code(startup_code)
    (checkout.modules / "venv.py").write_text("if __name__ == '__main__': exit('in venv')")
    assert checkout.make("site").stderr.startswith("in venv")


def test_a_failed_first_install_starts_afresh_and_a_later_one_keeps_the_venv(checkout):
    checkout.pip_exits(1)
    assert checkout.make(".venv/.site").returncode != 0
    assert "Cannot run" in checkout.get_refusal(python="no-such-python")  # PYTHON counts again

    left_over = checkout.venv / "left over"
    left_over.touch()
    checkout.pip_exits(0)
    assert checkout.make(".venv/.site").returncode == 0
    assert not left_over.exists()

    left_over.touch()
    for status in (1, 0):
        checkout.pip_exits(status)
        assert bool(checkout.make(".venv/.dev").returncode) == bool(status)
        assert left_over.exists()
    assert "pip install" not in checkout.make(".venv/.site").stdout


def test_a_venv_made_by_hand_is_checked_and_never_deleted(checkout):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", checkout.venv], check=True)
    assert ".venv has no pip: delete it" in checkout.get_refusal()
    checkout.add_startup_code("sys.version_info = (3, 10, 0, 'final', 0)")
    assert "delete .venv and" in checkout.get_refusal()


@pytest.mark.parametrize("name", ["publish", "pull-request", "weekly"])
def test_a_courses_workflows_use_our_python(name):
    """They name it themselves, as a course made by `tfguide new` has no .python-version."""
    workflow = (REPOSITORY / f".github/workflows/{name}.yml").read_text("utf-8")
    assert set(re.findall(r'(?i)python.version: "(.*?)"', workflow)) == {VERSION}
