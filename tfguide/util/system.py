"""The C library calls that a run needs."""

import ctypes
import signal
import sys

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_libc = None if sys.platform == "win32" else ctypes.CDLL(None)


def adopt_orphans() -> None:
    """Keep even daemonised grandchildren within this process's tree (Linux)."""
    if _libc and sys.platform == "linux":
        _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def set_parent_death_signal() -> None:
    if _libc and sys.platform == "linux":
        _libc.prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0)


def flush_native_output() -> None:
    if _libc:
        _libc.fflush(None)
