"""Run one snippet in this process, as `python snippets/NAME.py` would, and report on it."""

import atexit
import faulthandler
import os
import re
import signal
import socket
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from tfguide.model.messages import RUN_VARIABLE, Finished, Job
from tfguide.runtime import api
from tfguide.runtime.drafts import (
    drop_exit_handlers,
    has_finalisers,
    has_other_threads,
    run_drafts,
    track_exit_handlers,
)
from tfguide.runtime.failures import InvalidSnippetError, describe_failure
from tfguide.runtime.figures import capture_figures
from tfguide.runtime.frameworks import PRELOADABLE, get_active_device
from tfguide.runtime.history import ValueHistory, redact_secrets
from tfguide.runtime.hooks import Hooks
from tfguide.runtime.import_paths import redirect_imports
from tfguide.runtime.instrumentation import install_filters, measure_coverage
from tfguide.runtime.patching import patch_on_import
from tfguide.runtime.reporter import Reporter
from tfguide.runtime.script import prepare_script
from tfguide.runtime.shutdown import exit_now, flush_files
from tfguide.util.system import set_parent_death_signal


def run_job(job: Job, supervisor: socket.socket | None = None) -> NoReturn:
    """Expects the event pipe on descriptor 1 and the crash log on descriptor 2. Only a worker with
    a connection to its `supervisor` may stay alive for drafts."""
    _isolate_process(job)
    main = ModuleType("__main__")
    history = ValueHistory(vars(main), job.public_strings)
    api.handler = reporter = Reporter(job, history)
    capture_figures(reporter.show_output)
    sys.modules["__main__"] = main
    hooks = Hooks(job, reporter)
    execute = None
    try:
        _reject_shadowing(job)
        execute = _prepare_execution(job, main, reporter)
        install_filters(job, lambda failure: reporter.send(describe_failure(failure, job)))
        with measure_coverage(job):
            with track_exit_handlers() if supervisor else nullcontext():
                execute(job)
            if has_other_threads():
                threading._shutdown()  # type: ignore[attr-defined]
                supervisor = None  # thread pools, which Keras uses, can no longer start
        values, device = history.get_entries(), get_active_device(job.imports)
        unpublished = {name: it for name, it in values.items() if name not in history.published}
        redacted = redact_secrets(unpublished, hooks.environment.values)
        hooks.detect_spawned_workers()
        if supervisor:
            drop_exit_handlers()
        atexit._run_exitfuncs()
        flush_files()
        reporter.send(Finished(values, redacted, device, hooks.had_children, hooks.loaded_files))
    except BaseException as failure:
        reporter.send(describe_failure(failure, job))
    with suppress(OSError):
        hooks.probe_import_paths()
    # Stay alive only if exiting would add nothing to the run: the record must be the same.
    has_exit_work = has_other_threads() or has_finalisers(main)
    if supervisor and execute and reporter.is_own_process and not has_exit_work:
        run_drafts(supervisor, execute, reporter, job.temporary_directory)
    exit_now(0)


def _prepare_execution(job: Job, main: ModuleType, reporter: Reporter) -> Callable[[Job], None]:
    if job.is_script:
        return prepare_script(main, reporter)
    from tfguide.runtime.notebook import prepare_notebook

    return prepare_notebook(job, main, reporter)


def _isolate_process(job: Job) -> None:
    """Reset the state that this process shares with its siblings, and merge stderr into stdout."""
    set_parent_death_signal()
    with suppress(AttributeError):
        os.setpgid(0, 0)
    crash_log = os.dup(2)
    faulthandler.enable(crash_log)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR2, crash_log)
    os.dup2(1, 2)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    configure_process(job)


def configure_process(job: Job) -> None:
    """Give this process the variables, import path and arguments of the snippet's own."""
    # A Python subprocess must not write byte-code, which could be reused after an edit.
    os.environ.update(job.environment | {RUN_VARIABLE: job.path, "PYTHONDONTWRITEBYTECODE": "1"})
    # `git status` would otherwise write the sandbox's file times into the course's index.
    os.environ.update(PWD=job.root, GIT_OPTIONAL_LOCKS="0")
    redirect_imports(job)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()  # or every fork would draw the same numbers
    patch_on_import("multiprocessing.resource_tracker", _disable_lock_tracking)
    warnings.formatwarning = _format_warning
    sys.breakpointhook = _reject_breakpoint
    sys.argv = [job.path]
    sys.path.insert(0, str(Path(job.root, job.path).parent))


def _disable_lock_tracking(tracker: ModuleType) -> None:
    """A lock, such as tqdm and Keras create, would start a resource tracker process to clean up
    after a crash. The supervisor kills it before it can. Until then, its imports would count as the
    run's reads, and its presence would prevent drafts."""

    def skip_locks(original: Callable[[str, str], None]) -> Callable[[str, str], None]:
        return lambda name, kind: None if kind == "semaphore" else original(name, kind)

    for name in ("register", "unregister"):
        setattr(tracker, name, skip_locks(getattr(tracker, name)))


def _format_warning(message: Any, category: type[Warning], *_: Any, **__: Any) -> str:
    return f"{category.__name__}: {message}\n"


def _reject_breakpoint(*_: Any, **__: Any) -> NoReturn:
    raise RuntimeError("breakpoint() has no terminal here; debug with `python`")


def _reject_shadowing(job: Job) -> None:
    """Under `python`, the script would shadow the library; here it might silently not."""
    name = Path(job.path).stem
    modules = (job.imports, sys.stdlib_module_names, sys.modules, PRELOADABLE)
    if job.is_script and any(name in names for names in modules):
        match = re.search(rf"(?m)^[ \t]*(import|from) .*\b{re.escape(name)}\b", job.source)
        line = job.source.count("\n", 0, match.start() if match else 0) + 1
        raise InvalidSnippetError(
            f"it has the name of the module '{name}', and hides it; rename it", line
        )
