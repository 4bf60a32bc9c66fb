"""Immutable descriptions of a course's snippets: fresh, stale and why, or broken."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from tfguide.cache.failures import Failure
from tfguide.cache.libraries import Libraries
from tfguide.cache.repository import CacheEntry
from tfguide.cache.source_tree import SourceTree
from tfguide.model.run import RunResult
from tfguide.model.snippet import Snippet
from tfguide.project.course import Course
from tfguide.project.imports import read_imports
from tfguide.util.errors import Diagnostic, SourceLocation
from tfguide.util.files import hash_file

type CodeVersion = tuple[tuple[str | None, ...], ...]


@dataclass(frozen=True)
class SnippetStatus:
    name: str
    path: str
    snippet: Snippet | None = None
    """None if it cannot be parsed."""
    dependencies: tuple[str, ...] = ()
    """All that must run before it, in order."""
    entry: CacheEntry | None = None
    """That of its last successful run, which may be stale."""
    stale_reasons: tuple[str, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    run: RunResult | None = None
    """If this status is the result of a run."""
    run_entry: CacheEntry | None = None
    """What `run` depended on, whether or not it succeeded."""
    code_version: CodeVersion = ()
    """The source digests when `run` was scheduled."""
    failure: Failure | None = None
    """Its last run, if that failed with the present code and inputs."""

    @property
    def latest_entry(self) -> CacheEntry | None:
        return self.failure.entry if self.failure else self.entry

    @property
    def source_digest(self) -> str | None:
        return self.snippet.digest if self.snippet else None

    @property
    def needs_run(self) -> bool:
        return bool(self.stale_reasons and not self.diagnostics)

    @property
    def input_keys(self) -> list[str]:
        entry = self.run_entry or self.entry
        return entry.input_keys if entry else []

    @property
    def has_outputs(self) -> bool:
        return bool(self.entry and self.entry.has_outputs)

    def with_error(self, message: str) -> Self:
        """Return a copy with one more diagnostic, about the snippet as a whole."""
        diagnostic = Diagnostic(SourceLocation(self.path), message)
        return replace(self, diagnostics=(*self.diagnostics, diagnostic))


@dataclass(frozen=True)
class CourseStatus:
    snippets: Mapping[str, SnippetStatus]
    """The lessons that were scanned, by name."""
    tree: SourceTree
    libraries: Libraries
    _code_versions: dict[object, tuple[str | None, ...]] = field(default_factory=dict)

    @property
    def course(self) -> Course:
        return self.tree.course

    def list_with_dependencies(self, names: Iterable[str] | None = None) -> list[SnippetStatus]:
        """Return the statuses of `names`, or of all, each after those of its dependencies."""
        selected = [it for it in (self.snippets if names is None else names) if it in self.snippets]
        closure = (it for name in selected for it in (*self.snippets[name].dependencies, name))
        return [self.snippets[name] for name in dict.fromkeys(closure)]

    def get_paths(self) -> dict[str, str]:
        return {name: lesson.path for name, lesson in self.snippets.items()}

    def mark_changed(self, paths: Collection[str]) -> Self:
        """Return a copy in which the lessons whose source is in `paths` are stale."""
        changed = {
            name: replace(lesson, stale_reasons=(f"{lesson.path} changed",))
            for name, lesson in self.snippets.items()
            if lesson.path in paths
        }
        return replace(self, snippets={**self.snippets, **changed})

    def get_code_version(self, target: SnippetStatus) -> CodeVersion:
        """Return the digests of `target`, its dependencies, and the helpers that they import."""
        for each in (statuses := [*self.list_with_dependencies(target.dependencies), target]):
            if (key := (each.path, each.source_digest)) not in self._code_versions:
                root = self.course.root
                helpers = read_imports(root, each.snippet).helpers if each.snippet else ()
                self._code_versions[key] = (key[1], *(hash_file(f"{root}/{it}") for it in helpers))
        return tuple(self._code_versions[it.path, it.source_digest] for it in statuses)

    def get_entries(self, names: Iterable[str] | None = None) -> dict[str, CacheEntry]:
        return {it.name: it.entry for it in self.list_with_dependencies(names) if it.entry}

    def get_diagnostics(self, names: Iterable[str] | None = None) -> list[Diagnostic]:
        statuses = self.list_with_dependencies(names)
        return list(dict.fromkeys(it for status in statuses for it in status.diagnostics))
