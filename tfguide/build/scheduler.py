"""Run functions in parallel, in order of priority, each once its prerequisites are done."""

import threading
from bisect import insort
from collections.abc import Callable, Collection
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any, NamedTuple


class InterruptibleFuture[Result](Future[Result]):
    """`result` polls, because on Windows Ctrl-C cannot interrupt a wait for a lock."""

    def result(self, timeout: float | None = None) -> Result:
        while timeout is None and not self.done():
            wait([self], 0.1)
        return super().result(timeout)

    def resolve(self, function: Callable[[], Result]) -> None:
        try:
            self.set_result(function())
        except BaseException as failure:
            self.set_exception(failure)


class _Task(NamedTuple):
    function: Callable[[], Any]
    prerequisites: Collection[Future[Any]]
    priority: int
    future: InterruptibleFuture[Any]


class Scheduler:
    """Every future that it returns is resolved, if only with CancelledError."""

    def __init__(self, worker_count: int) -> None:
        self._pool, self._worker_count = ThreadPoolExecutor(worker_count), worker_count
        self._waiting: list[_Task] = []
        self._started: list[_Task] = []
        self._lock = threading.Lock()

    @property
    def is_busy(self) -> bool:
        with self._lock:
            return not all(task.future.done() for task in (*self._started, *self._waiting))

    def submit[Result](
        self,
        function: Callable[[], Result],
        prerequisites: Collection[Future[Any]] = (),
        priority: int = 0,
    ) -> Future[Result]:
        """`prerequisites` must come from this scheduler. Equal priorities keep their order."""
        task = _Task(function, prerequisites, priority, InterruptibleFuture())
        with self._lock:
            insort(self._waiting, task, key=lambda it: -it.priority)
            self._dispatch_tasks()
        return task.future

    def cancel_waiting(self) -> None:
        """Cancel each task that has not started."""
        with self._lock:
            tasks, self._waiting = self._waiting, []
        for task in tasks:
            task.future.set_exception(CancelledError())

    def close(self) -> None:
        """Cancel the tasks that have not started, and wait for the others."""
        self.cancel_waiting()
        self._pool.shutdown()

    def _dispatch_tasks(self) -> None:
        ready = (task for task in self._waiting if all(it.done() for it in task.prerequisites))
        for task in list(islice(ready, self._worker_count - len(self._started))):
            self._waiting.remove(task)
            self._started.append(task)
            self._pool.submit(self._run_task, task)

    def _run_task(self, task: _Task) -> None:
        task.future.resolve(task.function)
        with self._lock:
            self._started.remove(task)
            self._dispatch_tasks()
