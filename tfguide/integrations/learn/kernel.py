"""A Jupyter kernel that works in a sandbox of the course. Its outputs are never checked out."""

import asyncio
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

from tfguide.execution.sandbox import Sandbox
from tfguide.execution.worker_launch import send_sandbox
from tfguide.integrations.learn import instrument
from tfguide.model.messages import Job
from tfguide.util.files import remove_path

_START_TIMEOUT_SECONDS = 120
_LIVENESS_INTERVAL_SECONDS = 0.2
_INSTRUMENT = f"__import__('importlib').import_module({instrument.__name__!r})"


class KernelDiedError(Exception):
    """The kernel's process has ended."""


class Kernel:
    job: Job
    """Set by `assign_job`."""

    def __init__(self, environment: Mapping[str, str], modules: Sequence[str]) -> None:
        """It starts to import `modules` at once, so it may be created before it has a job."""
        self._directory = directory = os.path.realpath(tempfile.mkdtemp(prefix="tfguide-"))
        self._manager = AsyncKernelManager(
            # With no directories, the only kernel is this Python, whatever the user has installed.
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=str(Path(directory, "connection.json")),
            transport="tcp" if os.name == "nt" else "ipc",  # other users could read a TCP socket
        )
        self._client: Any = None
        self._launch = asyncio.create_task(self._launch_process(environment, modules))

    def assign_job(self, job: Job, modules: Sequence[str]) -> None:
        self.job, self._modules = job._replace(temporary_directory=self._directory), modules
        self._copying = asyncio.create_task(asyncio.to_thread(self._fill_sandbox))

    async def start(self) -> None:
        """Return once it is in its sandbox, with the libraries at the top of the lesson."""
        await asyncio.shield(self._copying)  # a thread cannot be cancelled
        await self._launch
        arguments = f"get_ipython(), {self.job.encode()!r}, {self._modules!r}"
        reply = await self._execute(f"{_INSTRUMENT}.install({arguments})", silent=True)
        if reply["status"] != "ok":
            raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")

    async def run_cell(self, index: int, code: str, on_message: Callable[[Any], None]) -> None:
        reply = await self._execute(f"{_INSTRUMENT}.cell_index = {index}", silent=True)
        if reply["status"] == "ok":  # unless it was interrupted
            await self._execute(code, on_message)

    async def is_alive(self) -> bool:
        return bool(await self._manager.is_alive())

    async def interrupt(self) -> None:
        await self._manager.interrupt_kernel()

    async def close(self) -> None:
        self._launch.cancel()
        await asyncio.gather(self._launch, return_exceptions=True)
        if self._client:
            self._client.stop_channels()
        if self._manager.has_kernel:
            await self._manager.shutdown_kernel(now=True)
        if hasattr(self, "job"):
            await asyncio.gather(self._copying, return_exceptions=True)
            remove_path(self.job.root)
        remove_path(self._directory)

    async def _launch_process(self, environment: Mapping[str, str], modules: Sequence[str]) -> None:
        await self._manager.start_kernel(
            extra_arguments=["--HistoryManager.enabled=False"],
            env={"TF_CPP_MIN_LOG_LEVEL": "3", **os.environ, **environment},
            cwd=self._directory,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._client = self._manager.client()
        self._client.start_channels(stdin=False, hb=False)
        await self._client.wait_for_ready(_START_TIMEOUT_SECONDS)
        await self._execute(f"{_INSTRUMENT}.import_modules({modules!r})", silent=True)

    def _fill_sandbox(self) -> None:
        (sandbox := Sandbox(self.job)).open()
        sandbox.sync_tree(".")
        sandbox.is_complete = True
        send_sandbox(self.job, sandbox)

    async def _execute(
        self, code: str, on_message: Callable[[Any], object] = id, silent: bool = False
    ) -> dict[str, Any]:
        options = {"store_history": False, "allow_stdin": False, "stop_on_error": False}
        request = self._client.execute_interactive(code, silent, output_hook=on_message, **options)
        task = asyncio.ensure_future(request)
        try:
            while not (await asyncio.wait([task], timeout=_LIVENESS_INTERVAL_SECONDS))[0]:
                if not await self.is_alive():
                    raise KernelDiedError
        finally:
            task.cancel()
        return dict(task.result()["content"])
