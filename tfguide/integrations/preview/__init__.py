"""The live preview of `tfguide serve`. Lessons run in the background, and the site is updated
after each file change, draft and run. A lesson's pages show a draft until its run finishes.

One event loop owns the state. Other threads reach it through `Preview.call_soon`.
"""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from tfguide.build.builder import Builder, BuildResult
from tfguide.build.plan import BuildRequest
from tfguide.build.status import CodeVersion, CourseStatus
from tfguide.integrations.preview.drafts import DraftManager
from tfguide.integrations.preview.watcher import Changes, CourseWatcher
from tfguide.model.draft import Draft
from tfguide.project.course import Course
from tfguide.util.errors import CourseError, Diagnostic
from tfguide.util.notifier import POLL_SECONDS, ChangeNotifier

_RESULT_TIMEOUT_SECONDS = 0.4
"""How long an update waits for a result, which would otherwise reload the page a second time."""
_NEXT_RESULT_TIMEOUT_SECONDS = 0.1
"""How long it still waits after a draft or a result: enough for a small lesson's run to finish."""


class Preview:
    # The first build sets these attributes.
    builder: Builder
    status: CourseStatus

    def __init__(self, report: Callable[[str], None], is_live: bool) -> None:
        """If `is_live` is false, the site is built only once, after every run has finished."""
        self.is_live = is_live
        self.is_run_complete = False
        """At the last scan."""
        self.pending_names: set[str] = set()
        """The lessons that had no result at the last scan."""
        self._report = report
        self._notifier, self._exit_stack = ChangeNotifier(), ExitStack()
        self._callbacks: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._result: Future[BuildResult] | None = None
        self._built_names: set[str] = set()
        self._pending_code: set[tuple[str, CodeVersion]] = set()
        self._settings_errors: list[Diagnostic] = []
        self._is_update_requested = self._is_layout_current = False
        self._update_time = math.inf
        self._throttle_end_time = 0.0

    def load_settings(self, config: Path) -> None:
        """If they are invalid, the last valid ones stay in effect."""
        is_first, self._settings_errors = not hasattr(self, "builder"), []
        try:
            course = Course.find(config.parent, config=config)
            if not is_first and _differs_only_in_lessons(course, self.builder.scanner.course):
                self.builder.scanner.course = course
                return
            builder = Builder(course, self._report)
            draft_manager = DraftManager(builder)
        except CourseError as error:
            if is_first:
                raise
            self._settings_errors += error.diagnostics
            return
        self._exit_stack.close()
        self.builder, self._draft_manager = self._exit_stack.enter_context(builder), draft_manager
        self._watcher, self._result = CourseWatcher(builder.scanner), None
        self._notifier.watch_directories(
            course.root / it for it in (course.docs.directory, course.snippets, course.exercises)
        )

    def scan_all_lessons(self) -> None:
        """For a build of the whole site, after `load_settings`."""
        self._is_layout_current = not self._settings_errors
        self._scan_course(None, has_changes=True)
        assert self._result
        if wait([self._result], _RESULT_TIMEOUT_SECONDS if self.is_live else None).done:
            self._scan_course(self.status, has_changes=False)

    def get_drafts(self) -> dict[str, Draft]:
        return self._draft_manager.get_drafts(self.status, self.pending_names)

    def list_diagnostics(self) -> list[Diagnostic]:
        diagnostics = [*self._settings_errors, *self.status.get_diagnostics()]
        if error := self._get_run_error():
            diagnostics.append(Diagnostic(None, f"the run failed: {error!r}"))
        return diagnostics

    def call_soon(self, callback: Callable[[], None]) -> None:
        """Have the event loop call `callback`. Any thread may call this."""
        self._callbacks.put(callback)
        self._notifier.notify()

    def run_event_loop(self, request_update: Callable[[], None]) -> None:
        """Run until a callback raises. `request_update` must lead to a call of `update_site`."""
        while True:
            timeout = max(min(POLL_SECONDS, self._update_time - time.monotonic()), 0)
            is_idle = not self._notifier.wait(timeout) and timeout == POLL_SECONDS
            changes = self._watcher.poll_changes(self._notifier.pop_written_files(), is_idle)
            if changes.paths:
                self._handle_changes(changes)
            while not self._callbacks.empty():
                self._callbacks.get()()
            self._draft_manager.close_unused_session()
            if self._update_time <= time.monotonic():
                self._update_time = math.inf
                if not self._is_update_requested:
                    self._is_update_requested = True
                    request_update()

    def update_site(self, update_pages: Callable[[], bool], build: Callable[[], None]) -> None:
        """Call `build` unless `update_pages` succeeds. An update that this did not request is for
        a file that only the site builder watches."""
        start_time, was_requested = time.monotonic(), self._is_update_requested
        self._is_update_requested = False
        can_update = was_requested and self._is_layout_current
        if can_update and not self.is_run_complete:
            self._scan_course(self.status, has_changes=False)
        if not (can_update and update_pages()):
            build()
        # While results keep arriving, updates are throttled to a quarter of the time.
        self._throttle_end_time = time.monotonic() + 3 * (time.monotonic() - start_time)

    def close(self) -> None:
        self._exit_stack.close()

    def _handle_changes(self, changes: Changes) -> None:
        previous_code = self._pending_code
        self._is_layout_current &= not changes.affects_layout
        if self._is_layout_current:  # otherwise `scan_all_lessons` follows
            base = None if changes.affects_inputs else self.status.mark_changed(changes.paths)
            try:
                self._scan_course(base, has_changes=True)
            except Exception:  # the whole build reports it, and the server goes on
                self._is_layout_current = False
        has_new_runs = not self._pending_code <= previous_code
        self._schedule_update(_RESULT_TIMEOUT_SECONDS if has_new_runs else 0)

    def _handle_result(self) -> None:
        throttle_seconds = self._throttle_end_time - time.monotonic()
        self._schedule_update(max(_NEXT_RESULT_TIMEOUT_SECONDS, throttle_seconds))

    def _handle_completion(self, result: Future[BuildResult]) -> None:
        if result is self._result and not self.is_run_complete:
            self._schedule_update(0)

    def _handle_draft(self) -> None:
        if self.pending_names:
            self._schedule_update(_NEXT_RESULT_TIMEOUT_SECONDS)

    def _schedule_update(self, delay: float) -> None:
        self._update_time = min(self._update_time, time.monotonic() + delay)

    def _scan_course(self, base: CourseStatus | None, has_changes: bool) -> None:
        """Update `status`, and submit the draft and the runs that it requires."""
        self.is_run_complete = bool(self._result and self._result.done())
        self.status = status = self.builder.scan_course(base)
        pending = [lesson for lesson in status.snippets.values() if lesson.needs_run]
        self.pending_names, previous_code = {it.name for it in pending}, self._pending_code
        self._pending_code = {(it.name, status.get_code_version(it)) for it in pending}
        previous = base.snippets if base else {}
        scanned = [it for name, it in status.snippets.items() if it is not previous.get(name)]
        self._watcher.update_dependencies(scanned)
        if draft := self._draft_manager.submit_draft(status):
            draft.add_done_callback(lambda _: self.call_soon(self._handle_draft))
        # Preload for fresh snippets too, so that the first edit finds its libraries loaded.
        snippets = filter(None, (lesson.snippet for lesson in scanned))
        self.builder.executor.preload(snippets, status.libraries)
        if not self._result or self._get_run_error():
            should_submit = has_changes
        elif self.is_run_complete:  # a build also removes the outputs of a deleted lesson
            should_submit = bool(pending) or status.snippets.keys() != self._built_names
        else:  # the builder itself runs a pending lesson again if its data changes
            should_submit = has_changes and self._pending_code != previous_code
        if should_submit:
            self._submit_runs()

    def _submit_runs(self) -> None:
        request = BuildRequest(
            base_status=self.status, on_result=lambda *_: self.call_soon(self._handle_result)
        )
        self._result, self.is_run_complete = self.builder.submit(request), False
        self._built_names = set(self.status.snippets)
        self._result.add_done_callback(
            lambda result: self.call_soon(partial(self._handle_completion, result))
        )

    def _get_run_error(self) -> BaseException | None:
        return self._result.exception() if self.is_run_complete and self._result else None


def _differs_only_in_lessons(new: Course, old: Course) -> bool:
    """True after a change to `nav`, for example, which need not cancel any run."""
    has_same_settings = replace(new, docs=old.docs, unchecked=old.unchecked) == old
    return has_same_settings and new.docs.directory == old.docs.directory
