"""The live display of `tfguide build` and `tfguide record`, on a pseudo-terminal."""

import os
import re
import select
import signal
from contextlib import contextmanager, suppress

import pytest
from support import PAUSE, wait_for

pty = pytest.importorskip("pty")

HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
IMPORT_LOG = {"PYTHONPROFILEIMPORTTIME": "1"}
LESSON = f"# %% load\nx = 1\n# %% train\n{PAUSE}\n"
RUNNING_LINE = r" +\d+ s  \[bold]slow  cell 2 of \d: train"


class Terminal:
    """Emulates the control sequences that move the cursor up and erase a line."""

    def __init__(self, descriptor):
        self.descriptor, self.output = descriptor, b""

    def read_screen(self):
        with suppress(OSError):  # EIO, once the command has exited
            while select.select([self.descriptor], [], [], 0)[0]:
                if not (chunk := os.read(self.descriptor, 65536)):
                    break
                self.output += chunk
        lines, row = [""], 0
        for token in re.split(
            r"(\x1b\[[\d;?]*[A-Za-z]|\r|\n)", self.output.decode(errors="ignore")
        ):
            if token == "\n":
                row += 1
                lines.append("")
            elif token == "\x1b[1A":
                row -= 1
            elif token == "\x1b[2K":
                lines[row] = ""
            elif not token.startswith(("\x1b", "\r")):
                lines[row] += token
        return "\n".join(lines).rstrip("\n")

    def wait_for_screen(self, pattern):
        wait_for(lambda: re.fullmatch(pattern, self.read_screen()))

    def wait_for_exit(self, process):
        wait_for(lambda: (self.read_screen(), process.poll())[1] is not None)
        return process.returncode

    @property
    def is_cursor_visible(self):
        return self.output.rfind(SHOW_CURSOR.encode()) >= self.output.rfind(HIDE_CURSOR.encode())


@contextmanager
def start_at_terminal(course, command, **environment):
    primary, secondary = pty.openpty()
    environment = {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"} | environment
    options = {"stdout": secondary, "stderr": secondary, "env": environment}
    with course.start("tfguide", command, **options) as process:
        os.close(secondary)
        try:
            yield process, Terminal(primary)
        finally:
            process.terminate()
            os.close(primary)


@pytest.fixture
def gate(course):
    """The pipe at which `PAUSE` blocks until it is opened for writing."""
    os.mkfifo(path := course.root.parent / "gate")
    return path


def test_output_appears_above_the_display_which_is_erased_at_the_end(course, gate):
    course.write_settings("jobs = 2")
    course.write_snippet("[bold]slow", LESSON)
    os.mkfifo(second_gate := gate.with_name("second"))
    course.write_snippet("quick", "open('../second').read()")
    os.mkfifo(hook_gate := gate.with_name("hook"))
    course.write("mkdocs.yml", course.read("mkdocs.yml") + "hooks: [../hook.py]\n")
    course.write(
        "../hook.py",
        """
        import logging
        open("../hook").read()
        logging.getLogger("mkdocs").warning("A [red]notice")
        """,
    )
    header = "Running 2 of 2 snippets\n"
    with start_at_terminal(course, "build") as (process, terminal):
        terminal.wait_for_screen(rf"(?s){header}.*{RUNNING_LINE}.*")
        hook_gate.write_text("")
        header += r"A \[red]notice\n"
        terminal.wait_for_screen(rf"(?s){header}.*quick  cell 1 of 1.*")
        second_gate.write_text("")
        header += r"\[1/2] ran quick \(.*\)\n"
        terminal.wait_for_screen(header + RUNNING_LINE)
        gate.write_text("")
        assert terminal.wait_for_exit(process) == 0, terminal.read_screen()
        expected = header + r"\[2/2] ran \[bold]slow \(.*\)\nBuilt site/\nTo view it.*\n.*"
        assert re.fullmatch(expected, terminal.read_screen())
        assert terminal.is_cursor_visible


@pytest.mark.parametrize("is_interrupted", [True, False])
def test_the_display_is_erased_on_interrupt_and_on_failure(course, gate, is_interrupted):
    course.write_snippet("[bold]slow", LESSON + "# %% fail\n1 / 0")
    with start_at_terminal(course, "record") as (process, terminal):
        terminal.wait_for_screen(f"Running 1 of 1 snippets\n{RUNNING_LINE}")
        if is_interrupted:
            process.send_signal(signal.SIGINT)
        else:
            gate.write_text("")
        assert terminal.wait_for_exit(process) == (130 if is_interrupted else 1)
        screen = terminal.read_screen()
        assert "cell 2 of" not in screen and terminal.is_cursor_visible
        if is_interrupted:
            assert screen == "Running 1 of 1 snippets"
        else:
            assert "\n[1/1] FAILED [bold]slow" in screen and "ZeroDivisionError" in screen


def test_rich_is_not_imported_without_a_terminal_or_with_nothing_to_run(course):
    course.write_snippet("a", "x = 1")
    piped_output = course.tfguide("build", env=IMPORT_LOG)
    assert "[1/1] ran a" in piped_output and "\x1b" not in piped_output
    with start_at_terminal(course, "build", **IMPORT_LOG) as (process, terminal):
        assert terminal.wait_for_exit(process) == 0
        for output in (piped_output, terminal.read_screen()):
            modules = re.findall(r"(?m)^import time:.*\| +(\S+)$", output)
            assert "tfguide.cli.progress" in modules and "rich" not in modules
