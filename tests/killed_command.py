"""`python killed_command.py INDEX SCOPE ARGUMENT...` runs tfguide, and sends SIGKILL at the file
operation with that index: to this process, or with the scope `all` to its descendants too."""

import os
import signal
import sys
from contextlib import suppress
from itertools import count

import psutil

from tfguide.cli.main import main

EVENTS = {"os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.link", "socket.sendmsg"}


def handle_event(name, arguments):
    if name in EVENTS and next(indices) == kill_index:
        for process in psutil.Process().children(recursive=True) if scope == "all" else ():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    kill_index, scope, indices = int(sys.argv.pop(1)), sys.argv.pop(1), count()
    sys.addaudithook(handle_event)
    try:
        main()
    finally:
        print(next(indices), "operations")
