"""End a snippet's process quickly, without losing what it wrote."""

import gc
import io
import os
import sys
from contextlib import suppress
from typing import NoReturn


def flush_files() -> None:
    for stream in gc.get_objects():
        if issubclass(type(stream), io.TextIOWrapper | io.BufferedWriter | io.BufferedRandom):
            with suppress(OSError, ValueError):
                stream.flush()


def exit_now(status: int) -> NoReturn:
    """Skip Python's slow shutdown, but still close the files that the script left open."""
    flush_files()
    for descriptor in (1, 2):  # daemon threads would print errors once the globals are cleared
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    vars(sys.modules["__main__"]).clear()
    gc.collect()
    os._exit(status)
