"""Track what only Python can observe of a run: the modules it imports and its subprocesses."""

import importlib
import os
import sys
from collections.abc import Collection, Iterable
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from tfguide.model.messages import Imported, Job
from tfguide.runtime.reporter import Reporter
from tfguide.runtime.variables import EnvironmentTracker
from tfguide.tracing.audit import IMPORT_SEARCH_MARKER, is_import_search, probed_package_directories
from tfguide.tracing.paths import PathClassifier
from tfguide.util.modules import get_top_package

_SUBPROCESS_EVENTS = {"subprocess.Popen", "_winapi.CreateProcess"}
_SUBPROCESS_EVENTS |= {"os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.forkpty"}
_SPAWN_METHODS = ("spawn_posix", "spawn_win32", "forkserver")
_SPAWN_MODULES = [f"multiprocessing.popen_{method}" for method in _SPAWN_METHODS]


class Hooks:
    def __init__(self, job: Job, reporter: Reporter) -> None:
        self.environment = EnvironmentTracker(PathClassifier(job.root), reporter)
        self.loaded_files: list[str] = []
        self._job, self._reporter = job, reporter
        self._classifier = PathClassifier(job.root)
        self._modules = set(job.imports)
        self._has_spawned = False
        self._patch_imports()
        sys.addaudithook(self._handle_audit_event)

    @property
    def had_children(self) -> bool:
        if sys.platform == "win32":
            return self._has_spawned
        import resource

        return self._has_spawned or resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt > 0

    def detect_spawned_workers(self) -> None:
        """multiprocessing starts a new Python without an audit event."""
        if not sys.modules.keys().isdisjoint(_SPAWN_MODULES):
            self._has_spawned = True
            self.environment.report_all()

    def probe_import_paths(self) -> None:
        """Stat each path that course code's imports could resolve to, so a new file is detected."""
        self._probe_modules(sys.path, self._modules - sys.stdlib_module_names - {"tfguide"})

    def find_spec(self, name: str, path: Iterable[str] | None, _: object = None) -> None:
        """As the first entry of `sys.meta_path`, probe for each submodule, and find none."""
        probed_package_directories.update(path or ())
        self._probe_modules(path or (), [name.rpartition(".")[2]])

    def _probe_modules(self, directories: Iterable[str], names: Collection[str]) -> None:
        for directory in map(os.path.abspath, directories):
            if not self._classifier.is_library(directory) and os.path.isdir(directory):
                for name in names:
                    os.path.exists(os.path.join(directory, f"{name}.py"))
                    os.path.exists(os.path.join(directory, name, "__init__.py"))

    def _handle_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _SUBPROCESS_EVENTS:
            self._has_spawned = True
            self.environment.handle_subprocess(sys._getframe(1))
        elif self._job.is_traced and is_import_search(event, arguments):
            os.access(IMPORT_SEARCH_MARKER, os.F_OK)

    def _patch_imports(self) -> None:
        import_module, get_cached_code = importlib.import_module, SourceFileLoader.get_code

        def import_by_name(name: str, package: str | None = None) -> ModuleType:
            top_package = get_top_package(name)
            if top_package and self._classifier.is_course_code(sys._getframe(1).f_code.co_filename):
                self._modules.add(top_package)
                self._reporter.send(Imported(top_package))
            return import_module(name, package)

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            """Bypass byte-code, which Python reuses if the source's size and mtime second match."""
            if not self._classifier.is_course_code(os.path.abspath(loader.path)):
                return get_cached_code(loader, name)
            file = os.path.abspath(loader.path).removeprefix(self._job.root + os.sep)
            self.loaded_files.append(file.replace(os.sep, "/"))
            return loader.source_to_code(loader.get_data(loader.path), loader.path)

        sys.meta_path.insert(0, self)
        importlib.import_module = import_by_name
        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
