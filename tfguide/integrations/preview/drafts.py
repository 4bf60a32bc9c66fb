"""Run drafts, close their sessions, and supply a draft for each lesson without a result."""

import time
from collections.abc import Collection
from concurrent.futures import Future
from dataclasses import replace

from tfguide.build.builder import Builder
from tfguide.build.scanner import is_entry_current
from tfguide.build.status import CourseStatus, SnippetStatus
from tfguide.cache.freshness import omit_volatile_inputs
from tfguide.execution.sessions import Session, SessionManager
from tfguide.model.draft import Draft
from tfguide.model.record import Record

_IDLE_TIMEOUT_SECONDS = 900
_OBSOLETE_TIMEOUT_SECONDS = 2
"""For a draft that ignores an interrupt, or that the clean run has caught up with."""


class DraftManager:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._sessions = builder.executor.sessions = SessionManager()
        self._versions: dict[str, str | None] | None = None

    def submit_draft(self, status: CourseStatus) -> Future[None] | None:
        """Call after each scan. Return the future of the submitted draft, if any."""
        sessions, session = self._sessions, self._sessions.session
        versions = {name: it.source_digest for name, it in status.snippets.items()}
        previous, self._versions = versions if self._versions is None else self._versions, versions
        edited = [name for name, version in versions.items() if version != previous.get(name)]
        if edited and sessions.edited_name not in edited:
            sessions.edited_name = session.name if session and session.name in edited else edited[0]
        if not session or session.is_closed:
            return None
        if not sessions.accepts_name(session.name) or _is_outdated(session, status):
            session.close()
            return None
        lesson = status.snippets[session.name]
        if not lesson.snippet or lesson.snippet.digest == session.version:
            return None
        if lesson.needs_run:
            return session.submit(lesson.snippet)
        if session.version:  # the edit was undone, so the record is valid again
            session.interrupt_draft()
        return None

    def close_unused_session(self) -> None:
        session, lock = self._sessions.session, self._builder.lock
        if not session or session.is_closed:
            return
        draft, clean_cell = session.collector, self._builder.get_running_cells().get(session.name)
        is_obsolete = draft and (
            draft.snippet.digest != session.version
            or (clean_cell is not None and clean_cell >= draft.cell)
        )
        timeout = _OBSOLETE_TIMEOUT_SECONDS if is_obsolete else _IDLE_TIMEOUT_SECONDS
        is_gpu_contested = session.gpu and lock.is_held_elsewhere()
        if is_gpu_contested or time.monotonic() - session.last_request_time > timeout:
            session.close()

    def get_drafts(self, status: CourseStatus, pending_names: Collection[str]) -> dict[str, Draft]:
        return {
            name: self._get_base_draft(lesson).rebase_onto(lesson.snippet)
            for name, lesson in status.snippets.items()
            if lesson.snippet and name in pending_names
        }

    def _get_base_draft(self, lesson: SnippetStatus) -> Draft:
        session, version = self._sessions.session, lesson.source_digest
        previous_record = lesson.entry.citable_record if lesson.entry else Record(lesson.path)
        if session and (session.name, session.version) == (lesson.name, version):
            record = replace(session.draft.record, attachments=previous_record.attachments)
            return replace(session.draft, record=record)
        return Draft(previous_record)


def _is_outdated(session: Session, status: CourseStatus) -> bool:
    """Checks helpers, data, libraries and needed lessons, but not the lesson's own code."""
    if not (lesson := status.snippets.get(session.name)):
        return True
    executed_lesson = replace(lesson, snippet=session.run.snippet)
    entry = omit_volatile_inputs(session.entry)
    return bool(lesson.snippet) and not is_entry_current(entry, executed_lesson, status)
