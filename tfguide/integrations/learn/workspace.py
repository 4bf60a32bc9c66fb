"""The actions that a page requests, and the updates that it gets in return."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from tfguide.build.builder import Builder
from tfguide.exercises import progress
from tfguide.exercises.discovery import Exercise
from tfguide.integrations.learn.live import Update, render_live_parts
from tfguide.integrations.learn.runs import Runner
from tfguide.integrations.learn.session import CellRun, Session
from tfguide.integrations.learn.site import Site, normalize_url
from tfguide.integrations.learn.storage import EditStore, read_answer, save_answer
from tfguide.model.record import Record
from tfguide.render.blocks import render_cell_outputs
from tfguide.render.context import Lesson, remove_frame_source
from tfguide.render.outputs import render_output
from tfguide.render.syntax.evaluation import Evaluator
from tfguide.util.errors import CourseError

MAX_IDLE_KERNELS = 3
"""One that has imported TensorFlow takes about 600 MB."""
HELP_LESSON = "debugging"
"""Its printed errors are what a learner's errors are matched with."""

_POLL_SECONDS = 0.02
_STREAMING_SECONDS = 0.1
_EVALUATION_SECONDS = 0.5

type Request = dict[str, Any]


class Workspace:
    def __init__(self, builder: Builder, directory: Path) -> None:
        self.runner, self._scanner = Runner(builder), builder.scanner
        self.site = Site(builder.scanner, directory / "site")
        self.files = self.site.context.files
        self._edits = EditStore(builder.scanner.course)
        self._sessions: dict[str, Session] = {}
        """From the least to the most recently used."""

    async def prepare(self) -> None:
        """Start a kernel, and record the help lesson, so that the search index has its errors."""
        statuses = self.site.status.snippets.values()
        self.runner.start_spare_kernel(it.snippet for it in statuses if it.snippet)
        lesson = self.site.context.lessons.get(HELP_LESSON)
        if not (lesson and lesson.draft):
            return
        with suppress(CourseError):  # errors then match only its prose
            await self.runner.record_lessons([HELP_LESSON])
            directory = self.site.directory.with_name("site-with-help")
            site = await asyncio.to_thread(Site, self._scanner, directory)
            self.files |= site.context.files
            self.site, site.context.files = site, self.files

    async def close(self) -> None:
        await asyncio.gather(*(session.close() for session in self._sessions.values()))
        await self.runner.close()

    async def handle_request(self, action: str, request: Request) -> AsyncIterator[Update]:
        """Save the request's edits, carry out `action`, and follow the page until it is idle."""
        page = self.site.pages[normalize_url(request["page"])]
        for name, index, code in request.get("edits", ()):
            self._edits.put_cell(self._get_session(name).snippet, index, code)
        match action:
            case "open":
                yield self._open_page(page)
            case "run":
                session = self._get_session(request["lesson"])
                session.run(request["index"], request["stop"] or len(session.snippet.cells))
            case "stop":
                await self._get_session(request["lesson"]).stop()
            case "restart":
                await (session := self._get_session(request["lesson"])).close()
                session.runs.clear()
                session.warm_up()
            case "read" | "save":
                yield self._sync_answer(request)
                return
            case "check":
                yield await self._check_answer(self.site.context.exercises[request["exercise"]])
                return
            case "cancel":
                self.runner.cancel_check()
                return
        if action in ("open", "run"):
            idle = [it for it in self._sessions.values() if it.kernel and not it.is_running]
            await asyncio.gather(*(session.close() for session in idle[:-MAX_IDLE_KERNELS]))
        async for update in self._follow_page(page):
            yield update

    def _get_session(self, name: str) -> Session:
        if not (session := self._sessions.pop(name, None)):
            snippet, status = (
                self.site.context.lessons[name].snippet,
                self.site.status.snippets[name],
            )
            create_kernel = partial(self.runner.create_kernel, snippet, status.dependencies)
            session = Session(snippet, self._edits, create_kernel)
        self._sessions[name] = session
        return session

    def _open_page(self, page: Evaluator) -> Update:
        sources: Update = {}
        for block in page.shown_blocks.values():
            if not (block.kind == "cell" and block.lesson and block.lesson.record):
                continue
            snippet = block.lesson.snippet
            if not sources:
                self._get_session(snippet.name).warm_up()
            for index in block.cells:
                cell, edit = snippet.cells[index], self._edits.get_cell(snippet, index)
                source = {"name": cell.name or index + 1, "original": cell.public_code}
                sources[f"{index} {snippet.name}"] = source | {"edit": edit}
        exercises = self.site.context.exercises.values()
        passed = [it for it in exercises if progress.was_passed(it) and progress.is_passed(it)]
        return {"sources": sources, "exercises": {it.name: it in passed for it in exercises}}

    async def _follow_page(self, page: Evaluator) -> AsyncIterator[Update]:
        """Yield what has changed. Outputs come first, as evaluating the page takes longer."""
        names = page.page.context.lessons_by_page[page.page.path] & self.site.status.snippets.keys()
        sessions = {name: self._sessions.get(name) or self._get_session(name) for name in names}
        sent: dict[str, object] = {}
        evaluated_results, evaluation_time = None, time.monotonic()
        while True:
            is_running = any(session.is_running for session in sessions.values())
            for name, session in sessions.items():
                cells = dict(self._render_cells(page, session, sent))
                state = _describe_session(session)
                if cells or sent.get(name) != state:
                    yield {"cells": cells, "lessons": {name: state}}
                    if sent.get(name) == state:  # only more output, which may come without pause
                        await asyncio.sleep(_STREAMING_SECONDS)
                sent[name] = state
            results = [it for each in sessions.values() for it in each.runs.values() if it.values]
            is_due = not is_running or time.monotonic() > evaluation_time + _EVALUATION_SECONDS
            if is_due and results != evaluated_results:
                evaluated_results, evaluation_time = results, time.monotonic()
                yield {"live": render_live_parts(page, sessions)}
            if not is_running:
                return
            await asyncio.sleep(_POLL_SECONDS)

    def _render_cells(
        self, page: Evaluator, session: Session, sent: dict[str, object]
    ) -> Iterator[tuple[str, str]]:
        snippet = session.snippet
        for index, run in list(session.runs.items()):
            if sent.get(key := f"{index} {snippet.name}") is not run.outputs:
                sent[key] = run.outputs
                cell: Any = {"outputs": run.outputs}
                lesson = Lesson(snippet, Record(snippet.path, [cell] * len(snippet.cells)))
                caption = page.page.captions.get((snippet.name, index))
                yield key, render_cell_outputs(page.page, lesson, index, caption)

    def _sync_answer(self, request: Request) -> Update:
        exercise = self.site.context.exercises[request["exercise"]]
        if request["hasChanges"]:
            fields = (request[name] for name in ("header", "code", "version"))
            save_answer(exercise, self._edits, *fields)
        return read_answer(exercise, self._edits)

    async def _check_answer(self, exercise: Exercise) -> Update:
        grade, outputs = await asyncio.to_thread(self.runner.grade_answer, exercise)
        line = re.search(rf"{re.escape(exercise.starter_path)}:(\d+)", grade.details)
        markup = "".join(render_output(output, self.files) for output in outputs)
        return {**grade._asdict(), "line": line and int(line[1]), "html": markup}


def _describe_session(session: Session) -> Update:
    current_count = session.count_current()

    def describe_run(index: int, run: CellRun) -> Update:
        error = run.error
        if error and session.snippet.has_removed_code:
            error = error | {"message": remove_frame_source({"text": error["message"]})["text"]}
        return {"isCurrent": index < current_count, "isRepeat": run.is_repeat, "error": error}

    return {
        "runs": {str(index): describe_run(index, run) for index, run in session.runs.items()},
        "isRunning": session.is_running,
        "requestedIndex": session.requested_index,
        "runningIndex": session.running_index,
        "awaitedLessons": [] if session.kernel else list(session.snippet.needs),
        "failure": session.failure,
    }
