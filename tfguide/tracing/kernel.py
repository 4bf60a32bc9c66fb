"""Trace the file accesses of a process tree on Linux. It guards against accidents, not attacks.

The filter's stops are received by ptrace. A signal can make a call fail with EINTR while it waits
for a seccomp notification, but not while it is in a ptrace stop.
"""

import ctypes
import errno
import os
import re
import signal
import struct
from collections.abc import Callable

from tfguide.tracing.audit import IMPORT_SEARCH_MARKER, PAUSE_MARKERS
from tfguide.tracing.operations import READ_OPERATIONS, AccessHandler, Operation, get_open_operation
from tfguide.tracing.syscalls import SYSCALLS, Syscall, get_architecture

# From linux/ptrace.h, linux/wait.h, linux/elf.h, linux/fcntl.h and linux/socket.h.
_POKEUSER, _CONT, _SETREGSET, _SEIZE, _LISTEN = 6, 7, 0x4205, 0x4206, 0x4208
_GET_SYSCALL_INFO = 0x420E
_TRACE_DESCENDANTS, _TRACE_EXEC, _TRACE_SECCOMP, _KILL_ON_EXIT = 0x0E, 0x10, 0x80, 0x100000
_EVENT_EXEC, _EVENT_SECCOMP, _EVENT_STOP = 4, 7, 128
_WAIT_ALL, _AT_FDCWD = 0x40000000, -100
_X86_RESULT_OFFSET, _X86_NUMBER_OFFSET, _ARM_RESULT_SET, _ARM_NUMBER_SET = 80, 120, 1, 0x404
_AF_UNIX = struct.pack("H", 1)
_POLL_COUNT = 50
_SYSCALL_INFO = struct.Struct("=4xI16xQ6Q8x")
_PROCESS_LINK = re.compile(r"(?s)/(?:dev|proc/(?:(\d+)|self|thread-self))/(cwd|root|fd/\d+)(/.*)?")
_MODIFYING_OPERATIONS = (Operation.UPDATE, Operation.APPEND, Operation.OVERWRITE)


class TracingUnsupportedError(Exception):
    """The process tree does something that the kernel cannot report."""


class KernelTracer:
    """Attaches to the process `pid`. Only the thread that creates it may call `run`."""

    def __init__(self, pid: int, handler: AccessHandler) -> None:
        self._pid, self._handler = pid, handler
        self._architecture = get_architecture()
        self._syscalls = {it.numbers[self._architecture.column]: it for it in SYSCALLS.values()}
        self._ptrace = ctypes.CDLL(None, use_errno=True).ptrace
        self._ptrace.argtypes = [ctypes.c_long, ctypes.c_long, ctypes.c_void_p, ctypes.c_void_p]
        self._info = ctypes.create_string_buffer(_SYSCALL_INFO.size)
        self._memory_descriptors: dict[int, int] = {}
        self._searching_threads: dict[int, bool] = {}
        """The threads in an import's search, and whether each has opened its directory."""
        self._pause_depths: dict[int, int] = {}
        options = _TRACE_DESCENDANTS | _TRACE_EXEC | _TRACE_SECCOMP | _KILL_ON_EXIT
        if self._ptrace(_SEIZE, pid, 0, options):
            raise OSError(ctypes.get_errno(), "ptrace refused to attach")

    def run(self, on_exit: Callable[[int], None]) -> None:
        """Trace until no process is left. `on_exit` gets the exit status of the process `pid`."""
        while True:
            try:
                thread, status = _wait_for_stop()
            except ChildProcessError:
                return
            event = status >> 16
            if event == _EVENT_SECCOMP:
                self._handle_syscall(thread)
            elif event == _EVENT_EXEC or not os.WIFSTOPPED(status):
                if thread in self._memory_descriptors:
                    os.close(self._memory_descriptors.pop(thread))
                if thread == self._pid and not event:
                    on_exit(os.waitstatus_to_exitcode(status))
            is_suspended = event == _EVENT_STOP and os.WSTOPSIG(status) != signal.SIGTRAP
            pending_signal = 0 if event else os.WSTOPSIG(status)
            self._ptrace(_LISTEN if is_suspended else _CONT, thread, 0, pending_signal)

    def _handle_syscall(self, thread: int) -> None:
        if self._ptrace(_GET_SYSCALL_INFO, thread, _SYSCALL_INFO.size, self._info) < 0:
            if ctypes.get_errno() == errno.ESRCH:  # it was killed
                return
            raise TracingUnsupportedError("the kernel is older than Linux 5.3")
        audit_code, number, *arguments = _SYSCALL_INFO.unpack(self._info)
        if audit_code != self._architecture.audit_code:
            raise TracingUnsupportedError("it started a 32-bit program")
        try:
            operation, files = self._decode_syscall(thread, self._syscalls[number], arguments)
        except PermissionError:
            raise TracingUnsupportedError("it started a program that hides its memory") from None
        except (OSError, OverflowError):
            return  # a bad address or descriptor, which the kernel is about to refuse
        depth = self._pause_depths.pop(thread, 0) + PAUSE_MARKERS.get(files[0], 0)
        if depth:
            self._pause_depths[thread] = depth
            if operation in READ_OPERATIONS:
                return
        if self._is_import_search(thread, operation, files[0]) and operation is Operation.LIST:
            operation = Operation.SEARCH
        try:
            self._handler(operation, *files)
        except OSError as refusal:
            self._fail_syscall(thread, refusal.errno or errno.EIO)

    def _decode_syscall(
        self, thread: int, syscall: Syscall, arguments: list[int]
    ) -> tuple[Operation, list[str]]:
        operation, files = syscall.operation, []
        if not isinstance(operation, Operation):
            flags = arguments[syscall.flags_index or 0]
            if operation == "open_how":
                flags = int.from_bytes(self._read_memory(thread, flags, 8), "little")
            operation = get_open_operation(flags)
        for directory_index, text_index in syscall.paths:
            address = 0 if text_index is None else arguments[text_index]
            if syscall.has_socket_address:
                address = address + 2 if self._read_memory(thread, address, 2) == _AF_UNIX else 0
            path = self._read_path(thread, address)
            if not path.startswith("/"):
                descriptor = _AT_FDCWD if directory_index is None else arguments[directory_index]
                descriptor = ctypes.c_int(descriptor).value
                base = "cwd" if descriptor == _AT_FDCWD else f"fd/{descriptor}"
                path = f"/proc/self/{base}" + (path and f"/{path}")
            operation, path = _resolve_process_link(thread, operation, path)
            files.append(path)
        return operation, files

    def _read_path(self, thread: int, address: int) -> str:
        text = self._read_memory(thread, address, 256) if address else b"\0"
        if b"\0" not in text:
            text = self._read_memory(thread, address, 4096)
        return os.fsdecode(text.partition(b"\0")[0])

    def _read_memory(self, thread: int, address: int, size: int) -> bytes:
        if thread not in self._memory_descriptors:
            if len(self._memory_descriptors) > 256:  # far below the limit on open files
                os.close(self._memory_descriptors.popitem()[1])
            self._memory_descriptors[thread] = os.open(f"/proc/{thread}/mem", os.O_RDONLY)
        return os.pread(self._memory_descriptors[thread], size, address)

    def _is_import_search(self, thread: int, operation: Operation, file: str) -> bool:
        """A search is the marker, one `open`, and the reading of that directory's entries."""
        if file == IMPORT_SEARCH_MARKER:
            self._searching_threads[thread] = False
        elif self._searching_threads.get(thread) is False:
            self._searching_threads[thread] = True
        elif operation is not Operation.LIST:
            self._searching_threads.pop(thread, None)
        return thread in self._searching_threads

    def _fail_syscall(self, thread: int, error_number: int) -> None:
        """The kernel skips a call whose number is -1, and returns what the result register has."""
        if self._architecture.column == 0:
            self._ptrace(_POKEUSER, thread, _X86_NUMBER_OFFSET, -1)
            self._ptrace(_POKEUSER, thread, _X86_RESULT_OFFSET, -error_number)
            return
        number, result = ctypes.c_int(-1), ctypes.c_long(-error_number)
        for register_set, value in ((_ARM_NUMBER_SET, number), (_ARM_RESULT_SET, result)):
            vector = struct.pack("PN", ctypes.addressof(value), ctypes.sizeof(value))
            self._ptrace(_SETREGSET, thread, register_set, vector)


def _resolve_process_link(thread: int, operation: Operation, path: str) -> tuple[Operation, str]:
    """A link in /proc leads somewhere else for each process, so the tracker cannot follow it."""
    link = _PROCESS_LINK.fullmatch(path)
    if not link or (operation is Operation.READ and not link[3]):  # its target is already open
        return operation, path
    target = os.readlink(f"/proc/{link[1] or thread}/{link[2]}")
    if link[3]:
        return operation, target + link[3]
    if not target.startswith("/") or target.endswith(" (deleted)"):  # a pipe, or a file in memory
        return operation, path
    return Operation.UPDATE_DESCRIPTOR if operation in _MODIFYING_OPERATIONS else operation, target


def _wait_for_stop() -> tuple[int, int]:
    """Stops come in bursts, and waking an idle core takes longer than polling for the next."""
    for _ in range(_POLL_COUNT):
        if (stop := os.waitpid(-1, _WAIT_ALL | os.WNOHANG))[0]:
            return stop
        os.sched_yield()
    return os.waitpid(-1, _WAIT_ALL)
