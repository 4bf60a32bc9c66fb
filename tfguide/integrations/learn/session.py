"""A learner's run of one lesson: which cells are current, and what each has produced."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from itertools import count
from math import inf
from typing import Any

from tfguide.execution.privacy import shorten_paths_in_output
from tfguide.integrations.learn.instrument import SUMMARY
from tfguide.integrations.learn.kernel import Kernel, KernelDiedError
from tfguide.integrations.learn.storage import EditStore
from tfguide.model.claims import ClaimResult
from tfguide.model.outputs import Output, display_data
from tfguide.model.snippet import Snippet
from tfguide.util.errors import CourseError

IDLE_TIMEOUT_SECONDS = 30 * 60
MAX_STREAM_LENGTH = 100_000
MAX_LINE_COUNT = 1000
MAX_OUTPUT_COUNT = 500
"""A cell keeps the last of its text and its outputs, so an endless loop cannot freeze the page."""

_KERNEL_DIED = "The kernel stopped, perhaps for lack of memory. Your edits are kept; run again."
_sequence_numbers = count()


@dataclass(eq=False)
class CellRun:
    code: str
    kernel: Kernel
    is_repeat: bool
    """Whether the cell ran on top of its own earlier run."""
    sequence_number: int = field(default_factory=_sequence_numbers.__next__)
    outputs: list[Output] = field(default_factory=list)
    values: dict[str, Any] | None = None
    """None unless it has finished."""
    claims: list[ClaimResult] = field(default_factory=list)
    error: dict[str, Any] | None = None
    clears_outputs: bool = False


class Session:
    def __init__(
        self, snippet: Snippet, edits: EditStore, create_kernel: Callable[[], Awaitable[Kernel]]
    ) -> None:
        self.snippet, self._edits, self._create_kernel = snippet, edits, create_kernel
        self.runs: dict[int, CellRun] = {}
        self.requested_index = 0
        """The cell whose Run was pressed last."""
        self.running_index: int | None = None
        self.failure = ""
        """Why the last request failed, if no cell is at fault."""
        self.kernel: Kernel | None = None
        self._tasks: dict[asyncio.Task[None], bool] = {}
        """Each unfinished task, and whether it runs cells."""
        self._lock = asyncio.Lock()
        self._stop_count = 0
        self._idle_timer: asyncio.TimerHandle | None = None

    @property
    def is_running(self) -> bool:
        return any(self._tasks.values())

    def get_code(self, index: int) -> str:
        cell, edit = self.snippet.cells[index], self._edits.get_cell(self.snippet, index)
        return "" if cell.is_skipped else cell.code if edit is None else edit

    def count_current(self, kernel: Kernel | None = None) -> int:
        """Count the leading cells that have run in order, with their present code, and if `kernel`
        is given, in it. Any cell may depend on any earlier one."""
        previous_number = -1
        for index in range(len(self.snippet.cells)):
            run = self.runs.get(index)
            is_finished = run and run.values is not None and run.code == self.get_code(index)
            if not (run and is_finished and kernel in (None, run.kernel)):
                return index
            if run.sequence_number < previous_number:
                return index
            previous_number = run.sequence_number
        return len(self.snippet.cells)

    def warm_up(self) -> None:
        self._start_task(self._run_cells(0, 0, self._stop_count), runs_cells=False)

    def run(self, index: int, stop_index: int) -> None:
        """Run the cells from `index` up to `stop_index`, after any earlier that are not current."""
        self.requested_index = index
        self._start_task(self._run_cells(index, stop_index, self._stop_count), runs_cells=True)

    async def stop(self) -> None:
        self._stop_count += 1
        self._tasks = dict.fromkeys(self._tasks, self.running_index is not None)
        if self.kernel and self.running_index is not None:
            await self.kernel.interrupt()

    async def close(self) -> None:
        """End the kernel. The results stay, but the next run starts from the first cell."""
        for task in (tasks := list(self._tasks)):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._close_kernel()

    def _start_task(self, coroutine: Coroutine[Any, Any, None], runs_cells: bool) -> None:
        self._tasks[task := asyncio.create_task(coroutine)] = runs_cells
        task.add_done_callback(self._finish_task)
        if self._idle_timer:
            self._idle_timer.cancel()

    def _finish_task(self, task: asyncio.Task[None]) -> None:
        del self._tasks[task]
        if not self._tasks:
            self._idle_timer = asyncio.get_running_loop().call_later(
                IDLE_TIMEOUT_SECONDS, lambda: asyncio.ensure_future(self.close())
            )

    async def _close_kernel(self) -> None:
        kernel, self.kernel = self.kernel, None
        if kernel:
            await kernel.close()

    async def _run_cells(self, start: int, stop: int, stop_count: int) -> None:
        async with self._lock:
            self.failure = ""
            try:
                if not (self.kernel and await self.kernel.is_alive()):
                    await self._close_kernel()
                    self.kernel = await self._create_kernel()
                    await self.kernel.start()
                for index in range(min(start, self.count_current(self.kernel)), stop):
                    if stop_count != self._stop_count or not await self._run_cell(index):
                        break
            except (KernelDiedError, CourseError, OSError, RuntimeError) as error:
                is_crash = isinstance(error, KernelDiedError)
                self.failure = _KERNEL_DIED if is_crash else f"The kernel cannot start: {error}"
                await self._close_kernel()
            finally:
                self.running_index = None

    async def _run_cell(self, index: int) -> bool:
        kernel, previous = self.kernel, self.runs.get(index)
        assert kernel
        earlier_numbers = (it.sequence_number for i, it in self.runs.items() if i < index)
        follows_earlier = previous and previous.sequence_number > max(earlier_numbers, default=inf)
        is_repeat = bool(previous and follows_earlier and previous.kernel is kernel)
        self.runs[index] = run = CellRun(self.get_code(index), kernel, is_repeat)
        self.running_index = index
        # IPython skips a blank cell, and would drop the leading blank lines of any other.
        code = f"#{run.code}" if run.code[:1] in ("", "\n") else run.code
        await kernel.run_cell(index, code, lambda it: self._handle_message(index, run, it))
        return run.values is not None

    def _handle_message(self, index: int, run: CellRun, message: dict[str, Any]) -> None:
        cell, content = self.snippet.cells[index], message["content"]
        match message["msg_type"]:
            case "display_data" if SUMMARY in content["data"]:
                summary = content["data"][SUMMARY]
                run.claims = [ClaimResult(*fields) for fields in summary["claims"]]
                run.error = shorten_paths_in_output(summary["error"], run.kernel.job)
                run.values = None if run.error and not cell.may_raise else summary["values"]
            case "stream" if content["name"] not in cell.removed_streams:
                text = content["text"][-MAX_STREAM_LENGTH - 1 :]
                _add_output(run, {"output_type": "stream", **content, "text": text})
            case "execute_result" if self._is_unused_result(index, run, content["data"]):
                pass
            case "display_data" | "execute_result" | "update_display_data":
                output = display_data(content["data"], content["metadata"])
                _add_output(run, output | {"transient": content.get("transient") or None})
            case "clear_output":
                run.clears_outputs = True
                run.outputs = run.outputs if content["wait"] else []

    def _is_unused_result(self, index: int, run: CellRun, data: dict[str, Any]) -> bool:
        """A script does not show what its own last line returns, such as the history of `fit`."""
        is_original = run.code.rstrip().endswith(self.snippet.cells[index].code.rpartition("\n")[2])
        return self.snippet.is_script and is_original and [*data] == ["text/plain"]


def _add_output(run: CellRun, output: Output) -> None:
    """Replaces the list and never changes it, so that a renderer can tell what is new."""
    outputs = [] if run.clears_outputs else run.outputs[-MAX_OUTPUT_COUNT:]
    output, run.clears_outputs = shorten_paths_in_output(output, run.kernel.job), False
    display_ids = [it.get("transient") for it in outputs]
    if output.get("transient") and output["transient"] in display_ids:
        outputs[display_ids.index(output["transient"])] = output
    elif "text" in output and outputs and outputs[-1].get("name") == output["name"]:
        outputs[-1] = output | {"text": outputs[-1]["text"] + output["text"]}
    else:
        outputs.append(output)
    if text := outputs[-1].get("text"):
        outputs[-1] = outputs[-1] | {"text": trim_text(text)}
    run.outputs = outputs


def trim_text(text: str) -> str:
    tail = "\n".join(text[-MAX_STREAM_LENGTH:].split("\n")[-MAX_LINE_COUNT:])
    return text if tail == text else f"…\n{tail}"
