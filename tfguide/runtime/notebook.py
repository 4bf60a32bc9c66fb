"""Execute a notebook's code cells in an IPython shell, with outputs as a kernel would give them."""

import ast
import asyncio
import atexit
import codeop
import os
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType, TracebackType
from typing import Any

import orjson
from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.inputtransformer2 import leading_empty_lines
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tfguide.model.messages import Job
from tfguide.model.outputs import Output
from tfguide.runtime.displays import Displays, create_formatter_class
from tfguide.runtime.failures import strip_graph_stack
from tfguide.runtime.figures import capture_figures, convert_matplotlib, convert_plotly
from tfguide.runtime.reporter import Reporter
from tfguide.runtime.script import set_parameters


def prepare_notebook(job: Job, main: ModuleType, reporter: Reporter) -> Callable[[Job], None]:
    os.chdir(Path(job.root, job.path).parent)  # as Jupyter does
    shell = _create_shell(job, main, reporter)
    reporter.history.hidden = shell.user_ns_hidden
    _FigurePublisher(shell)
    _patch_asyncio_run()
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    return partial(_run_cells, shell, loop, reporter)


def _run_cells(shell: Any, loop: asyncio.AbstractEventLoop, reporter: Reporter, job: Job) -> None:
    cells = orjson.loads(job.source)
    for index in range(len(cells)) if job.draft_cells is None else job.draft_cells:
        code, may_raise = cells[index]
        reporter.start_cell(index)
        shell.failures, shell.compile.cell = [], job.starts[index]
        result = loop.run_until_complete(_run_cell(shell, code))
        failure = next(iter(shell.failures), result.error_before_exec or result.error_in_exec)
        is_filtered = isinstance(failure, Warning) and job.instrumentation.get("warning_filters")
        if failure and (is_filtered or not may_raise):
            raise failure
        if failure:
            reporter.show_output(_create_error_output(failure))


async def _run_cell(shell: Any, code: str) -> Any:
    """As in a kernel, every cell runs within one event loop, so that it can start tasks."""
    transformed = None
    with suppress(Exception):  # running the cell reports it
        transformed = shell.transform_cell(code)
    if transformed is None or not shell.should_run_async(code, transformed_cell=transformed):
        return shell.run_cell(code, store_history=True)
    result = await shell.run_cell_async(code, store_history=True, transformed_cell=transformed)
    shell.events.trigger("post_execute")
    shell.events.trigger("post_run_cell", result)
    return result


def _patch_asyncio_run() -> None:
    """Code written as a script calls `asyncio.run`, which needs a thread with no running loop."""
    run = asyncio.run

    def run_in_thread(*arguments: Any, **options: Any) -> Any:
        with ThreadPoolExecutor(1) as executor:
            return executor.submit(run, *arguments, **options).result()

    asyncio.run = run_in_thread


def _create_error_output(failure: BaseException) -> Output:
    """Omit the stack frames, most of which are IPython's and tfguide's."""
    text = strip_graph_stack("".join(traceback.format_exception_only(failure)))
    return {
        "output_type": "error",
        "ename": type(failure).__name__,
        "evalue": strip_graph_stack(str(failure)),
        "traceback": [line for line in text.splitlines() if not line.startswith("  File ")],
    }


class _Shell(InteractiveShell):
    failures: list[BaseException]
    """What IPython would only have printed. `%run`, `%%capture` and `display` raise nothing."""

    def run_cell(self, raw_cell: str, store_history: bool = False, *args: Any, **kw: Any) -> Any:
        """A cell magic also runs its body through this method, without the magic's own line."""
        code = raw_cell if store_history else f"\n{raw_cell}"
        return super().run_cell(code, store_history, *args, **kw)  # type: ignore[no-untyped-call]

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        if failure := exc_tuple[1] if exc_tuple else sys.exception():
            stack = failure.__traceback__
            for frame, line in traceback.walk_stack(sys._getframe()):  # as if it were uncaught
                stack = TracebackType(stack, frame, frame.f_lasti, line)
            self.failures.append(failure.with_traceback(stack))

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"  # open figures are shown after each cell in any case

    def ask_exit(self) -> None:
        sys.exit()

    def init_display_formatter(self) -> None:
        self.display_formatter = create_formatter_class()(parent=self)

    def init_virtualenv(self) -> None: ...


def report_incomplete_input(compiler: CachingCompiler) -> None:
    """A cell is complete, so an unclosed bracket is an error at that bracket."""
    compiler.flags &= ~codeop.PyCF_ALLOW_INCOMPLETE_INPUT  # type: ignore[attr-defined]


class _Compiler(CachingCompiler):
    cell = 0

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        report_incomplete_input(self)

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return f"<cell {self.cell}>"


def _create_shell(job: Job, main: ModuleType, reporter: Reporter) -> Any:
    displays = Displays(reporter.send)

    class ResultHook(DisplayHook):
        def write_output_prompt(self) -> None: ...

        def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
            displays.publish(format_dict, md_dict)

    class Publisher(DisplayPublisher):
        def publish(self, *bundles: Any, **options: Any) -> None:
            displays.publish(*bundles, **options)

        def clear_output(self, wait: bool = False) -> None:
            displays.clear_output(wait)

    class ParameterSetter(ast.NodeTransformer):
        def visit_Module(self, node: ast.Module) -> ast.Module:
            set_parameters(node, job.parameters)
            return node

    profile = Path(job.course_root, ".tfguide", "ipython")  # rather than the user's own
    profile.mkdir(parents=True, exist_ok=True)
    shell = _Shell.instance(
        config=Config({"HistoryManager": {"enabled": False}}),
        ipython_dir=str(profile),
        user_module=main,
        displayhook_class=ResultHook,
        display_pub_class=Publisher,
        compiler_class=_Compiler,
        colors="nocolor",
    )
    atexit.unregister(shell.atexit_operations)  # it would clear the variables that drafts need
    shell.ast_transformers.append(ParameterSetter())
    cleanup = shell.input_transformers_cleanup
    cleanup[cleanup.index(leading_empty_lines)] = _keep_line_numbers
    return shell


def _keep_line_numbers(lines: list[str]) -> list[str]:
    """IPython drops a cell's opening blank lines. Only a cell magic or an indent needs that."""
    trimmed: list[str] = leading_empty_lines(lines)  # type: ignore[no-untyped-call]
    return trimmed if "".join(trimmed).startswith(("%%", " ", "\t", ">>>")) else lines


class _FigurePublisher:
    """Figures go through the shell's own publisher, so that `%%capture` captures them."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._displayed: list[Any] = []
        capture_figures(self._publish_output)
        formatter = shell.display_formatter.ipython_display_formatter
        formatter.for_type_by_name("matplotlib.figure", "Figure", self._display_matplotlib)
        formatter.for_type_by_name("plotly.basedatatypes", "BaseFigure", self._display_plotly)
        shell.events.register("post_execute", self.show_open_figures)

    def show_open_figures(self) -> None:
        """Show the matplotlib figures that a cell left open, unless unchanged since displayed."""
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for figure in self._displayed:
                if not figure.stale:
                    pyplot.close(figure)
            pyplot.show()
        self._displayed.clear()

    def _display_plotly(self, figure: Any) -> None:
        self._publish_output(convert_plotly(figure))

    def _display_matplotlib(self, figure: Any) -> None:
        self._publish_output(convert_matplotlib(figure))
        figure.stale = False
        self._displayed.append(figure)

    def _publish_output(self, output: Output) -> None:
        self._shell.display_pub.publish(output["data"], output["metadata"])
