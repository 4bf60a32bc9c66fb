"""Say in one sentence why this Python cannot install the pinned versions, or say nothing.

make runs this before it creates a venv. For a venv that exists, it runs it with that venv's Python
and gives the folder as the argument. It has to run on the Pythons that it refuses, back to 2.7.
"""

import os
import platform
import re
import sys
import sysconfig

VERSION_FILE = os.path.join(os.path.dirname(__file__), os.pardir, ".python-version")

# Where the pins have wheels. TensorFlow sets all of these but the glibc, which turbohtml raises.
MACHINES = [("Linux", "x86_64"), ("Linux", "aarch64"), ("Darwin", "arm64")]
OLDEST_GLIBC = (2, 28)


def glibc_version():
    """None for another C library."""
    try:
        text = os.confstr(2)  # CS_GNU_LIBC_VERSION, a name that Python 2 lacks
    except OSError:
        return None
    found = re.match(r"glibc (\d+)\.(\d+)", text or "")
    return found and tuple(map(int, found.groups()))


def can_import(name):
    try:
        __import__(name)
    except ImportError:
        return False
    return True


def machine_problem():
    system, machine = platform.system(), platform.machine()
    if system == "Windows":
        return (
            "This Makefile does not work on Windows: use WSL, or the README's steps without make."
        )
    if (system, machine) == ("Darwin", "x86_64"):
        return (
            "The pinned TensorFlow has no wheel for Intel Macs: "
            "use Linux, or on Apple silicon an arm64 Python."
        )
    if (system, machine) not in MACHINES:
        return (
            "The pinned TensorFlow has no wheel for %s on %s: "
            "use Linux on x86_64 or aarch64, or macOS on Apple silicon." % (system, machine)
        )
    if system == "Darwin" and platform.mac_ver()[0].startswith("11."):  # the first on Apple silicon
        return "The pinned TensorFlow has no wheel for macOS 11: upgrade to macOS 12 or newer."
    if system == "Linux":
        glibc = glibc_version()
        if glibc is None:
            return (
                "The pinned TensorFlow has no wheel for a Linux without glibc, such as Alpine: "
                "use one with glibc, such as Debian."
            )
        if glibc < OLDEST_GLIBC:
            return (
                "The pinned packages need glibc %d.%d or newer, and this Linux has %d.%d: "
                "use a newer release or a container." % (OLDEST_GLIBC + glibc)
            )
    return None


def python_problem(venv):
    with open(VERSION_FILE) as file:
        wanted = file.read().strip()
    version = "%d.%d" % sys.version_info[:2]
    if platform.python_implementation() != "CPython":
        found = platform.python_implementation()
    elif version != wanted:
        found = "Python " + version
    elif sysconfig.get_config_var("Py_GIL_DISABLED"):
        found = "a free-threaded Python"
    elif sys.maxsize < 2**32:
        found = "a 32-bit Python"
    else:
        return None
    needed = "a standard 64-bit Python " + wanted
    first = "delete %s and " % venv if venv else ""
    return "%s is %s, but the pins need %s: %srun make again with PYTHON=/path/to/one." % (
        sys.executable,
        found,
        needed,
        first,
    )


def pip_problem(venv):
    if venv and not can_import("pip"):
        return "%s has no pip: delete it and run make again." % venv
    if not venv and not (can_import("venv") and can_import("ensurepip")):
        return (
            "%s cannot create a venv: install its venv and ensurepip modules (on Debian or Ubuntu, "
            "`apt install python3.%d-venv`) and run make again."
            % (sys.executable, sys.version_info[1])
        )
    return None


if __name__ == "__main__":
    venv = sys.argv[1] if len(sys.argv) > 1 else None
    # The machine comes first, so that nobody installs another Python in vain.
    sys.exit(machine_problem() or python_problem(venv) or pip_problem(venv))
