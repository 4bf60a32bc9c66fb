"""Time tfguide beside its peers, and print Markdown tables. It needs Linux and a quiet machine."""

import argparse
import compileall
import os
import platform
import re
import signal
import sys
import time
import traceback
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import psutil

from bench.process import CORES, REPOSITORY, SCRATCH, kill_leftover_processes, run_command
from bench.timing import LONG_SECONDS, BenchOptions
from bench.tools import get_quarto_version

SECTIONS = [
    *("peers", "training", "watch", "pytest", "tiny", "course", "workflow", "files", "wide"),
    *("serve", "preview", "commands", "scale", "memory", "labs", "waiting", "learn", "release"),
]
PACKAGES = [
    *("tfguide", "tensorflow", "keras", "plotly", "mkdocs", "mkdocs-material", "mkdocs-jupyter"),
    *("sphinx", "myst-nb", "sphinx-gallery", "markdown-exec", "pytest", "nbmake"),
]
NO_QUARTO = (
    "**Quarto is left out: `quarto --version` does not work here.** To install it, run "
    "`micromamba create -n quarto -c conda-forge quarto`. That build works only in its activated "
    "environment: `micromamba run -n quarto make bench`."
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--repeat", type=int, default=3, metavar="N", help="runs a figure (3)")
    parser.add_argument("--brief", action="store_true", help="short inputs, to try the benchmark")
    arguments = parser.parse_intermixed_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"no section '{unknown[0]}'; choose from {', '.join(SECTIONS)}")
    if arguments.repeat < 1:
        parser.error("--repeat must be at least 1")

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its servers end with it
    options = BenchOptions(arguments.repeat, arguments.brief)
    print_conditions(options)
    # Nobody's first run should pay for byte-code or a cold disk.
    compileall.compile_dir(REPOSITORY / "tfguide", quiet=1)
    run_command("python -c 'import tensorflow'", SCRATCH)

    status = 0
    for name in arguments.sections or SECTIONS:
        section = import_module(f"bench.sections.{name}")
        print(f"## {name}\n\n{section.__doc__}\n", flush=True)
        start = time.monotonic()
        try:
            with kill_leftover_processes():
                section.run(options)
        except Exception:  # the other sections are still worth their time
            print(f"The section {name} failed:\n{traceback.format_exc()}", file=sys.stderr)
            status = 1
        print(f"The section took {time.monotonic() - start:.0f} s.\n", flush=True)
    return status


def print_conditions(options: BenchOptions) -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(
        f"# Benchmark\n\n{model[1] if model else platform.machine()}, {CORES} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}, no GPU in use; "
        f"load {os.getloadavg()[0]:.1f} at the start.\n\n"
        f"Python {platform.python_version()}, "
        f"{', '.join(f'{name} {version(name)}' for name in PACKAGES)}.\n\n"
        f"Wall times of whole processes, taken in turn: the median of {options.repeat}. What takes "
        f"over {LONG_SECONDS} s is measured once, and so is a peer that is not the fastest.\n"
    )
    if quarto := get_quarto_version():
        print(f"Quarto {quarto}.\n", flush=True)
    else:
        print(f"{NO_QUARTO}\n", flush=True)
    if options.is_brief:
        print("**The inputs are shortened, so these figures mean nothing.**\n", flush=True)


if __name__ == "__main__":
    sys.exit(main())
