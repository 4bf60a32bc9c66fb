"""The interface between a tracer and the code that reacts to file accesses."""

import os
from enum import Enum, auto
from typing import Protocol


class Operation(Enum):
    READ = auto()
    """Also a test for existence."""
    LIST = auto()
    SEARCH = auto()
    """The listing of a directory by Python's import system."""
    UPDATE = auto()
    """Opening for both reading and writing, or changing metadata."""
    UPDATE_DESCRIPTOR = auto()
    """Changing metadata through a descriptor, which may be read-only."""
    APPEND = auto()
    OVERWRITE = auto()
    CREATE = auto()
    """Making a directory, a link or a socket. It fails if the path exists."""
    REMOVE = auto()
    RENAME = auto()
    LINK = auto()


READ_OPERATIONS = (Operation.READ, Operation.LIST, Operation.SEARCH)


class AccessHandler(Protocol):
    def __call__(self, operation: Operation, file: str, target: str = "", /) -> None:
        """React to an `operation` that is about to happen. An OSError makes it fail.

        `file` is absolute but not normalised, as is the `target` of RENAME and LINK.
        """


def get_open_operation(flags: int) -> Operation:
    """Return what `open` does with `flags`."""
    if not flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC):
        return Operation.READ
    if flags & os.O_TRUNC and not flags & os.O_EXCL:
        return Operation.OVERWRITE
    return Operation.APPEND if flags & os.O_WRONLY else Operation.UPDATE
