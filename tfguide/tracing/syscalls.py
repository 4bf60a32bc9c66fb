"""The Linux system calls that name a file, and the seccomp filter that stops a process at each."""

import ctypes
import errno
import os
import struct
from typing import Literal, NamedTuple

from tfguide.tracing.operations import Operation


class Syscall(NamedTuple):
    numbers: tuple[int, int | None]
    """On x86-64, and on 64-bit Arm."""
    operation: Operation | Literal["open", "open_how"]
    paths: tuple[tuple[int | None, int | None], ...]
    """For each path, the argument indexes of its directory's descriptor and of its text."""
    flags_index: int | None = None
    has_socket_address: bool = False
    """Whether its path is in a `sockaddr`, which for most families has none."""


class Architecture(NamedTuple):
    column: int
    """Its index in `Syscall.numbers`."""
    audit_code: int


_PATH, _PATH_AT, _DESCRIPTOR = ((None, 0),), ((0, 1),), ((0, None),)
_TWO_PATHS, _TWO_PATHS_AT = ((None, 0), (None, 1)), ((0, 1), (2, 3))
SYSCALLS = {
    "openat": Syscall((257, 56), "open", _PATH_AT, flags_index=2),
    "newfstatat": Syscall((262, 79), Operation.READ, _PATH_AT, flags_index=3),
    "statx": Syscall((332, 291), Operation.READ, _PATH_AT, flags_index=2),
    "open": Syscall((2, None), "open", _PATH, flags_index=1),
    "openat2": Syscall((437, 437), "open_how", _PATH_AT, flags_index=2),
    "creat": Syscall((85, None), Operation.OVERWRITE, _PATH),
    "stat": Syscall((4, None), Operation.READ, _PATH),
    "lstat": Syscall((6, None), Operation.READ, _PATH),
    "statfs": Syscall((137, 43), Operation.READ, _PATH),
    "access": Syscall((21, None), Operation.READ, _PATH),
    "faccessat": Syscall((269, 48), Operation.READ, _PATH_AT),
    "faccessat2": Syscall((439, 439), Operation.READ, _PATH_AT),
    "readlink": Syscall((89, None), Operation.READ, _PATH),
    "readlinkat": Syscall((267, 78), Operation.READ, _PATH_AT),
    "chdir": Syscall((80, 49), Operation.READ, _PATH),
    "execve": Syscall((59, 221), Operation.READ, _PATH),
    "execveat": Syscall((322, 281), Operation.READ, _PATH_AT),
    "inotify_add_watch": Syscall((254, 27), Operation.READ, ((None, 1),)),
    "getdents": Syscall((78, None), Operation.LIST, _DESCRIPTOR),
    "getdents64": Syscall((217, 61), Operation.LIST, _DESCRIPTOR),
    "truncate": Syscall((76, 45), Operation.UPDATE, _PATH),
    "utime": Syscall((132, None), Operation.UPDATE, _PATH),
    "utimes": Syscall((235, None), Operation.UPDATE, _PATH),
    "utimensat": Syscall((280, 88), Operation.UPDATE, _PATH_AT),
    "chmod": Syscall((90, None), Operation.UPDATE, _PATH),
    "fchmodat": Syscall((268, 53), Operation.UPDATE, _PATH_AT),
    "fchmodat2": Syscall((452, 452), Operation.UPDATE, _PATH_AT),
    "chown": Syscall((92, None), Operation.UPDATE, _PATH),
    "lchown": Syscall((94, None), Operation.UPDATE, _PATH),
    "fchownat": Syscall((260, 54), Operation.UPDATE, _PATH_AT),
    "setxattr": Syscall((188, 5), Operation.UPDATE, _PATH),
    "lsetxattr": Syscall((189, 6), Operation.UPDATE, _PATH),
    "removexattr": Syscall((197, 14), Operation.UPDATE, _PATH),
    "fchmod": Syscall((91, 52), Operation.UPDATE, _DESCRIPTOR),
    "fchown": Syscall((93, 55), Operation.UPDATE, _DESCRIPTOR),
    "fsetxattr": Syscall((190, 7), Operation.UPDATE, _DESCRIPTOR),
    "mkdir": Syscall((83, None), Operation.CREATE, _PATH),
    "mkdirat": Syscall((258, 34), Operation.CREATE, _PATH_AT),
    "mknodat": Syscall((259, 33), Operation.CREATE, _PATH_AT),
    "symlink": Syscall((88, None), Operation.CREATE, ((None, 1),)),
    "symlinkat": Syscall((266, 36), Operation.CREATE, ((1, 2),)),
    "bind": Syscall((49, 200), Operation.CREATE, ((None, 1),), has_socket_address=True),
    "connect": Syscall((42, 203), Operation.READ, ((None, 1),), has_socket_address=True),
    "rmdir": Syscall((84, None), Operation.REMOVE, _PATH),
    "unlink": Syscall((87, None), Operation.REMOVE, _PATH),
    "unlinkat": Syscall((263, 35), Operation.REMOVE, _PATH_AT),
    "link": Syscall((86, None), Operation.LINK, _TWO_PATHS),
    "linkat": Syscall((265, 37), Operation.LINK, _TWO_PATHS_AT),
    "rename": Syscall((82, None), Operation.RENAME, _TWO_PATHS),
    "renameat": Syscall((264, 38), Operation.RENAME, _TWO_PATHS_AT),
    "renameat2": Syscall((316, 276), Operation.RENAME, _TWO_PATHS_AT),
}
_ARCHITECTURES = {"x86_64": Architecture(0, 0xC000003E), "aarch64": Architecture(1, 0xC00000B7)}

# From linux/prctl.h, linux/seccomp.h, linux/filter.h and linux/fcntl.h.
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _MODE_FILTER = 22, 38, 2
_ALLOW, _TRACE, _FAIL = 0x7FFF0000, 0x7FF00000, 0x00050000
_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_AT_EMPTY_PATH, _IO_URING_SETUP = 0x1000, 425


def get_architecture() -> Architecture:
    if os.uname().machine not in _ARCHITECTURES or struct.calcsize("P") != 8:
        raise OSError(errno.ENOSYS, "unsupported architecture")
    return _ARCHITECTURES[os.uname().machine]


def install_filter() -> None:
    """Filter this process and its descendants. It must have a `KernelTracer` and one thread."""
    code = b"".join(struct.pack("=HBBI", *step) for step in _compile_filter(get_architecture()))
    buffer = ctypes.create_string_buffer(code)
    program = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
    libc = ctypes.CDLL(None, use_errno=True)
    libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)  # required of a user other than root
    if libc.prctl(_PR_SET_SECCOMP, _MODE_FILTER, program, 0, 0):
        raise OSError(ctypes.get_errno(), "seccomp refused the filter")


def _compile_filter(architecture: Architecture) -> list[tuple[int, int, int, int]]:
    """Each instruction is an opcode, the jumps if true and if false, and an operand."""
    trace, allow = (_RETURN, 0, 0, _TRACE), (_RETURN, 0, 0, _ALLOW)
    steps = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, architecture.audit_code), trace, (_LOAD, 0, 0, 0)]
    # io_uring opens files without a system call. Its users fall back when a kernel lacks it.
    steps += [(_IF_EQUAL, 0, 1, _IO_URING_SETUP), (_RETURN, 0, 0, _FAIL | errno.ENOSYS)]
    for syscall in SYSCALLS.values():
        if (number := syscall.numbers[architecture.column]) is None:
            continue
        body = [trace]
        if syscall.operation is Operation.READ and syscall.flags_index:  # fstat names no file
            load_flags = (_LOAD, 0, 0, 16 + 8 * syscall.flags_index)
            body = [load_flags, (_IF_ANY_BIT, 0, 1, _AT_EMPTY_PATH), allow, trace]
        steps += [(_IF_EQUAL, 0, len(body), number), *body]
    return [*steps, allow]
