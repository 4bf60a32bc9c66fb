"""The dependency graph that `needs` defines between snippets."""

from contextlib import suppress
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from tfguide.model.snippet import Snippet
from tfguide.project.course import Course
from tfguide.project.parsers import read_snippet
from tfguide.util.errors import CourseError, SourceLocation, create_error, describe_unknown


class DependencyGraph:
    """Parses each snippet lazily, and at most once."""

    def __init__(self, course: Course, paths: dict[str, str] | None = None) -> None:
        self.course = course
        self.paths = course.find_snippets() if paths is None else paths
        self._snippets: dict[str, Snippet] = {}

    @cached_property
    def _aliases(self) -> dict[str, str]:
        return self.course.get_aliases(self.paths)

    def get_snippet(self, name: str) -> Snippet:
        if name not in self._snippets:
            self._snippets[name] = read_snippet(self.course, name, self.paths[name])
        return self._snippets[name]

    def resolve_name(self, name: str, location: SourceLocation | None = None) -> str:
        if (resolved := self._aliases.get(name)) is None:
            raise create_error(describe_unknown("snippet", name, self.paths), location)
        return resolved

    def list_dependencies(self, snippet: Snippet) -> list[str]:
        """Return the transitive dependencies of `snippet`, in topological order."""
        graph = {snippet.name: self._list_direct_dependencies(snippet)}
        queue = list(graph[snippet.name])
        for name in queue:
            if name not in graph:
                graph[name] = self._list_direct_dependencies(self.get_snippet(name))
                queue += graph[name]
        try:
            return list(TopologicalSorter(graph).static_order())[:-1]
        except CycleError as cycle:
            names = cycle.args[1][::-1]
            location = next(iter(self.get_snippet(names[0]).needs.values()))
            raise create_error(f"a cycle: {' needs '.join(names)}", location) from None

    def list_needed_names(self) -> set[str]:
        """Return the snippets that another snippet depends on."""
        names = set()
        for name in self.paths:
            with suppress(CourseError):
                names.update(self._list_direct_dependencies(self.get_snippet(name)))
        return names

    def list_shard_members(self, snippet: Snippet | str) -> list[str]:
        """Return its dependencies, or none if its `needs` are invalid: its run reports that."""
        try:
            return self.list_dependencies(
                self.get_snippet(snippet) if isinstance(snippet, str) else snippet
            )
        except CourseError:
            return []

    def _list_direct_dependencies(self, snippet: Snippet) -> list[str]:
        return [self.resolve_name(name, location) for name, location in snippet.needs.items()]
