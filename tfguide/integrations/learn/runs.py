"""Create kernels, and run whole lessons and checks, saving only private records."""

import asyncio
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress

from tfguide.build.builder import Builder
from tfguide.build.plan import BuildRequest
from tfguide.build.status import CourseStatus
from tfguide.execution.executor import RunSpec
from tfguide.exercises.discovery import Exercise
from tfguide.exercises.grading import Grade, grade_answers
from tfguide.integrations.learn.kernel import Kernel
from tfguide.integrations.learn.session import trim_text
from tfguide.model.messages import Event, Printed, PrintedToStderr, Shown
from tfguide.model.outputs import Output
from tfguide.model.snippet import Snippet
from tfguide.util.errors import CourseError


class Runner:
    """The builder takes one request at a time. A check preempts a recording, which then resumes."""

    def __init__(self, builder: Builder) -> None:
        self._is_closed = False
        self._spare_kernel: Kernel | None = None
        self._spare_modules: Sequence[str] = ()
        self._builder = builder
        self._record_lock, self._check_lock = threading.Lock(), threading.Lock()

    async def record_lessons(
        self, names: Sequence[str], needs_outputs: bool = False
    ) -> CourseStatus:
        outputs_of = names if needs_outputs else ()
        request = BuildRequest(names, outputs_of=outputs_of, updates_records=False, checkout="none")
        status = await asyncio.to_thread(self._run_request, request)
        if diagnostics := status.get_diagnostics(names):
            raise CourseError(*diagnostics)
        return status

    async def create_kernel(self, snippet: Snippet, dependencies: Sequence[str]) -> Kernel:
        directories = []
        if dependencies:
            entries = (await self.record_lessons(dependencies, True)).get_entries(dependencies)
            directories = [it.stored.files_directory for it in entries.values() if it.stored]
        executor, outputs = (
            self._builder.executor,
            self._builder.scanner.create_tree().outermost_outputs,
        )
        job = executor.create_job(RunSpec(snippet, {}, directories, outputs), is_traced=False)
        plan = executor.plan_preload(snippet)
        if self._spare_kernel and not plan.settings:  # libraries read such variables on import
            kernel, self._spare_kernel = self._spare_kernel, self._create_spare_kernel()
        else:
            kernel = Kernel(executor.environment | dict(plan.settings), plan.modules)
        kernel.assign_job(job, plan.modules)
        return kernel

    def start_spare_kernel(self, snippets: Iterable[Snippet]) -> None:
        """Keep one kernel ready with what most lessons import, which takes many seconds."""
        plans = list(map(self._builder.executor.plan_preload, snippets))
        counts = Counter(name for plan in plans if not plan.settings for name in plan.modules)
        self._spare_modules = [name for name, count in counts.items() if 2 * count > len(plans)]
        self._spare_kernel = self._create_spare_kernel()

    async def close(self) -> None:
        self._is_closed = True
        if self._spare_kernel:
            await self._spare_kernel.close()

    def _create_spare_kernel(self) -> Kernel:
        return Kernel(self._builder.executor.environment, self._spare_modules)

    def grade_answer(self, exercise: Exercise) -> tuple[Grade, list[Output]]:
        """Return the grade, and what the answer printed and showed."""
        printed, outputs = bytearray(), []

        def collect_event(event: Event) -> None:
            if isinstance(event, Printed | PrintedToStderr):
                printed.extend(event.text if isinstance(event, Printed) else event.text.encode())
            elif isinstance(event, Shown):
                outputs.append(event.output)

        grade = Grade(False, "Stopped.")
        with self._check_lock, suppress(CancelledError):
            grade = next(grade_answers(self._builder, [exercise], collect_event, checkout="none"))
        return grade, [{"text": trim_text(printed.decode("utf-8", "replace"))}, *outputs]

    def cancel_check(self) -> None:
        self._builder.cancel()

    def _run_request(self, request: BuildRequest) -> CourseStatus:
        with self._record_lock:
            while not self._is_closed:
                with self._check_lock:
                    future = self._builder.submit(request)
                with suppress(CancelledError):
                    return future.result().status
        raise CourseError
