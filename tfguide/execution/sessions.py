"""Keep the worker of the lesson being edited, and run drafts in it."""

import os
import signal
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress

from tfguide.cache.repository import CacheEntry
from tfguide.execution.collector import EventCollector
from tfguide.execution.connection import SupervisorConnection, get_code_fields
from tfguide.model.draft import Draft, DraftError
from tfguide.model.messages import Job
from tfguide.model.snippet import Snippet

_GPU_TIMEOUT_SECONDS = 5
"""How long a run waits for a draft that has its GPU."""


class Session:
    """A worker that stayed alive after the run that `collector` has the events of."""

    entry: CacheEntry
    """What that run depended on. `SessionManager.offer_session` sets it."""

    def __init__(
        self, collector: EventCollector, job: Job, connection: SupervisorConnection, gpu: str | None
    ) -> None:
        self.run, self.gpu = collector.get_result(), gpu
        self.name = self.run.snippet.name
        unfinished = range(collector.cell, len(self.run.record.cells)) if self.run.failure else ()
        self.draft = Draft(self.run.record, missing=frozenset(unfinished))
        """What the worker has run so far."""
        self.version: str | None = self.run.snippet.digest
        """The digest of the code that it was last given."""
        self.collector: EventCollector | None = None
        """That of the draft which is running."""
        self.is_closed = False
        self.last_request_time = time.monotonic()
        self._worker = collector.exited and collector.exited.idle_worker
        self._job, self._connection = job, connection
        self._queue = ThreadPoolExecutor(1)
        self._latest_draft: Future[None] = self._queue.submit(lambda: None)
        self._lock = threading.Lock()

    def submit(self, snippet: Snippet) -> Future[None]:
        """Run the cells in which `snippet` differs from the last version."""
        self.interrupt_draft()
        with self._lock:
            if not self.is_closed:
                self.version = snippet.digest
                self._latest_draft = self._queue.submit(self._run_draft, snippet)
            return self._latest_draft

    def interrupt_draft(self) -> None:
        """A draft may be in an endless loop."""
        self._latest_draft.cancel()
        self.version, self.last_request_time = None, time.monotonic()
        if self.collector and self._worker:
            with suppress(ProcessLookupError):
                os.kill(self._worker, signal.SIGUSR1)

    def close(self, timeout: float = 0) -> None:
        wait([self._latest_draft], timeout)
        with self._lock:
            if not self.is_closed:
                self.is_closed = True
                self._connection.cancel()
                self._queue.shutdown(cancel_futures=True)
                self._connection.close()

    def _run_draft(self, snippet: Snippet) -> None:
        self.draft = draft = self.draft.rebase_onto(snippet)
        if not draft.missing:
            return
        job = self._job._replace(**get_code_fields(snippet), draft_cells=sorted(draft.missing))
        self.collector = collector = EventCollector(snippet, job, variables=self.run.variables)
        self._connection.run(job, collector)
        self.collector, run = None, collector.get_result()
        if collector.exited and collector.exited.idle_worker:
            cell = max(collector.cell, min(draft.missing))
            error = run.failure and DraftError(cell, run.failure.message.partition("\n")[0])
            self.draft = draft.apply_rerun(run.record, error)
        else:  # it died, or passed a limit
            threading.Thread(target=self.close).start()


class SessionManager:
    """Holds one session, as each may take gigabytes: that of the lesson last edited or, until there
    is one, of the lesson that took longest."""

    def __init__(self) -> None:
        self.edited_name: str | None = None
        self.session: Session | None = None
        self._lock = threading.Lock()

    def accepts_name(self, name: str) -> bool:
        return self.edited_name in (None, name)

    def offer_session(self, session: Session, entry: CacheEntry) -> None:
        session.entry = entry
        with self._lock:
            spare: Session | None = session
            if self.accepts_name(session.name) and self._is_better(session):
                spare, self.session = self.session, session
        if spare:
            spare.close()

    def release_gpu(self, gpu: str) -> None:
        """A run that had to share the memory of `gpu` might fail through no fault of its own."""
        if (session := self.session) and session.gpu == gpu:
            session.close(_GPU_TIMEOUT_SECONDS)

    def close(self) -> None:
        if session := self.session:
            session.close()

    def _is_better(self, new: Session) -> bool:
        old = self.session
        if old is None or old.is_closed:
            return True
        if old.name == new.name:  # an error in the first cell should not cost all the others
            return not new.run.failure or len(new.draft.missing) <= len(old.draft.missing)
        return self.edited_name is not None or new.run.seconds > old.run.seconds
