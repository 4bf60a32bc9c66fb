"""Run one snippet, within the course's limits on time and devices. Calls may be concurrent."""

import os
import pickle
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from io import FileIO
from pathlib import Path

from tfguide.cache.libraries import Libraries
from tfguide.execution.collector import EventCollector, Observer
from tfguide.execution.connection import SupervisorConnection, get_code_fields
from tfguide.execution.devices import VISIBLE_GPUS_VARIABLE, DevicePool
from tfguide.execution.launcher import Launcher, can_fork
from tfguide.execution.locations import choose_sandbox_root
from tfguide.execution.preload import PreloadPlan, plan_preload
from tfguide.execution.sessions import Session, SessionManager
from tfguide.model.messages import Instrumentation, Job
from tfguide.model.run import RunResult
from tfguide.model.snippet import Snippet
from tfguide.model.values import find_strings
from tfguide.project.course import Course
from tfguide.project.imports import read_imports
from tfguide.util.errors import Diagnostic, SourceLocation, summarize_list
from tfguide.util.files import remove_path

_MAX_LAUNCH_COUNT = 4


@dataclass(frozen=True)
class RunSpec:
    snippet: Snippet
    parameters: Mapping[str, str] = field(default_factory=dict)
    dependency_directories: Iterable[str] = ()
    hidden_paths: Iterable[str] = ()
    observer: Observer | None = None
    instrumentation: Instrumentation = field(default_factory=Instrumentation)


class RunHandle:
    """Lets another thread follow or cancel a run, even before it starts."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self.collector: EventCollector | None = None
        self.connection: SupervisorConnection | None = None
        """Whoever sets it must then check `is_cancelled`."""

    def cancel(self) -> None:
        self.is_cancelled = True
        if connection := self.connection:
            connection.cancel()


class Executor:
    """Fork servers stay warm until `close`."""

    def __init__(self, course: Course, report: Callable[[str], None]) -> None:
        self.sessions: SessionManager | None = None
        """If it is set, a run's worker may stay alive."""
        self.can_trace = can_fork()
        self._course, self._report = course, report
        self._devices = DevicePool(course.device)
        self.environment = self._devices.environment
        """The variables that select the course's device."""
        self.launcher = Launcher(course.root, self.environment)
        self._libraries = Libraries()

    def preload(self, snippets: Iterable[Snippet], libraries: Libraries) -> None:
        """Start importing what `snippets` need, in new servers if `libraries` have changed."""
        if self._libraries.versions != libraries.versions:
            self.launcher.drain_servers()
            self._devices.clear_probes()
        self._libraries = libraries
        for plan in dict.fromkeys(map(self.plan_preload, snippets)):
            self.launcher.preload(plan)

    def run(
        self, spec: RunSpec, handle: RunHandle, on_start: Callable[[bool], None]
    ) -> tuple[RunResult, Session | None]:
        """Raise CancelledError if `handle` is cancelled. `on_start` gets `Job.is_traced`."""
        is_traced = self.can_trace
        for _ in range(_MAX_LAUNCH_COUNT):
            on_start(is_traced)
            run, session = self._launch_run(spec, handle, is_traced)
            exited = handle.collector and handle.collector.exited
            if not (exited and exited.retry_reason):
                break
            if exited.retry_reason == "preload_outdated":
                self.launcher.drain_servers()
            elif exited.retry_reason == "tracing_unavailable":
                self.can_trace = is_traced = False
            else:
                self._report(f"{spec.snippet.name} starts again without tracing: {exited.log}")
                is_traced = False
        for name in sorted(run.redacted_variables):
            self._report(f"{spec.snippet.name} showed the value of {name}; recorded as ${{{name}}}")
        return run, session

    def close(self) -> None:
        if self.sessions:
            self.sessions.close()
        self.launcher.close()

    def plan_preload(self, snippet: Snippet) -> PreloadPlan:
        return plan_preload(self._course.root, snippet, self._libraries.keras_backend)

    def _launch_run(
        self, spec: RunSpec, handle: RunHandle, is_traced: bool
    ) -> tuple[RunResult, Session | None]:
        devices, plan, session = self._devices, self.plan_preload(spec.snippet), None
        job = self.create_job(spec, is_traced)
        requires_gpu = self._course.device == "gpu"
        refusal = devices.diagnose_gpu(plan) if requires_gpu else None
        may_use_gpu = devices.may_use_gpu(plan, job.imports)
        collector = EventCollector(spec.snippet, job, spec.observer)
        if not refusal:
            with devices.acquire(may_use_gpu) as environment:
                gpu = environment[VISIBLE_GPUS_VARIABLE] if may_use_gpu else None
                job = job._replace(environment=environment)
                session = self._run_job(plan, job, collector, handle, gpu)
        device = collector.get_result().record.device
        if requires_gpu and device and device["kind"] != "gpu":
            refusal = devices.diagnose_gpu(plan._replace(framework=device["framework"]), True)
        if refusal:
            collector.fail(refusal, line=1)
        elif not collector.is_done:
            collector.fail("its process died before it could report; an import may have crashed")
        run = self._add_result_file(collector.get_result(), Path(job.result_file))
        if handle.is_cancelled:
            if session:
                session.close()
            raise CancelledError
        return run, session

    def create_job(self, spec: RunSpec, is_traced: bool) -> Job:
        course, snippet, token = self._course, spec.snippet, os.urandom(8).hex()
        return Job(
            token=token,
            root=choose_sandbox_root(course, token[:8]),
            course_root=str(course.root),
            path=snippet.path,
            is_script=snippet.is_script,
            **get_code_fields(snippet),
            parameters=dict(spec.parameters),
            public_strings=sorted(find_strings(list(snippet.parameters.values()))),
            imports=sorted(read_imports(course.root, snippet).packages),
            timeout=course.timeout,
            environment={},
            dependency_directories=list(spec.dependency_directories),
            hidden_paths=list(spec.hidden_paths),
            result_file=str(course.cache / "results" / token),
            is_traced=is_traced,
            instrumentation=spec.instrumentation,
            keeps_worker=bool(
                is_traced and self.sessions and self.sessions.accepts_name(snippet.name)
            ),
        )

    def _run_job(
        self,
        plan: PreloadPlan,
        job: Job,
        collector: EventCollector,
        handle: RunHandle,
        gpu: str | None,
    ) -> Session | None:
        if self.sessions and gpu:
            self.sessions.release_gpu(gpu)
        (control_reader, control_writer), (event_reader, event_writer) = os.pipe(), os.pipe()
        connection, session = SupervisorConnection(control_writer, event_reader), None
        handle.connection = connection
        try:
            with FileIO(control_reader), FileIO(event_writer, "w"):
                if handle.is_cancelled:
                    return None
                self.launcher.start(plan, control_reader, event_writer, job.environment)
            handle.collector = collector
            connection.run(job, collector)
            if collector.exited and collector.exited.idle_worker:
                session = Session(collector, job, connection, gpu)
        finally:
            handle.connection = None
            if not session:
                connection.close(wait=not collector.exited)
                remove_path(job.root)  # in case the supervisor was killed
        return session

    def _add_result_file(self, run: RunResult, file: Path) -> RunResult:
        try:
            log, outputs = pickle.loads(file.read_bytes())
        except FileNotFoundError:
            message = "its outputs were lost, as .tfguide/ was deleted"
            return replace(
                run, failure=run.failure or Diagnostic(SourceLocation(run.snippet.path), message)
            )
        file.unlink(missing_ok=True)
        if copies := [
            f"{path}, of which a copy is kept in {it}" for path, it in log.set_aside.items()
        ]:
            self._report(f"{run.snippet.name} moved in {summarize_list(copies)}")
        if violation := next(iter(log.violations.values()), None):
            location = run.failure.location if run.failure else SourceLocation(run.snippet.path)
            return replace(run, failure=Diagnostic(location, violation))
        return replace(run, accesses=log, outputs=outputs)
