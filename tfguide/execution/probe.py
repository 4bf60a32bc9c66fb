"""Report whether a framework finds a GPU. That initializes it, so this is a separate process."""

import os
import sys
from importlib import import_module

from tfguide.runtime.frameworks import get_gpu_name

NO_GPU = 3
"""The exit status if it finds none."""

if __name__ == "__main__":
    import_module(sys.argv[1])
    os.dup2(1, 2)  # what it logs from here on is about devices
    sys.exit(0 if get_gpu_name(sys.argv[1]) else NO_GPU)
