"""Find where one snippet depends on another's output without a `needs` call, or on a
homework's solution."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tfguide.build.status import SnippetStatus
from tfguide.cache.source_tree import BLANKET_KEYS, SourceTree, is_pattern
from tfguide.project.course import PRIVATE_REASON
from tfguide.util.errors import Diagnostic, SourceLocation
from tfguide.util.files import DIRECTORY


class ConflictFinder:
    def __init__(self, statuses: Iterable[SnippetStatus], tree: SourceTree) -> None:
        self._tree = tree
        self._writers: defaultdict[str, list[SnippetStatus]] = defaultdict(list)
        """For each output, and each listing that one appears in."""
        common_listings = {"/", f"{tree.course.snippets}/", f"{tree.course.docs.directory}/"}
        for status in statuses:
            outputs = status.entry.outputs if status.entry else {}
            listings = {f"{path.rpartition('/')[0]}/" for path in outputs} - common_listings
            for key in (*outputs, *listings):
                self._writers[key].append(status)

    def find_conflicts(self, status: SnippetStatus) -> Iterator[Diagnostic]:
        if not status.snippet or (status.stale_reasons and not status.run_entry):
            return
        if not status.diagnostics:  # the record may be older than the setting `homework`
            yield from find_private_inputs(status, self._tree)
        related_names = {status.name, *status.dependencies}
        for key in filter(self._writers.__contains__, status.input_keys):
            if not any(writer.name in related_names for writer in self._writers[key]):
                for writer in self._list_unrelated_writers(status, key):
                    if path := self._find_missing_output(writer, key):
                        yield _diagnose_undeclared(status, path, writer.name)
        outputs = status.entry.outputs if status.entry and not status.diagnostics else {}
        for path in filter(self._tree.course.docs.contains, outputs):
            for writer in self._list_unrelated_writers(status, path):
                if (
                    writer.entry
                    and not writer.stale_reasons
                    and writer.entry.outputs[path] != outputs[path]
                ):
                    message = (
                        f"it writes {path}, and so does '{writer.name}'; a site holds only one"
                    )
                    yield Diagnostic(SourceLocation(status.path), message)

    def _find_missing_output(self, writer: SnippetStatus, key: str) -> str | None:
        """Return an output at or below `key`, unless the author's files were there to be read."""
        outputs = writer.entry.outputs if writer.entry else {}
        if not key.endswith("/") and self._tree.get_fingerprint(key) is not None:
            return None
        paths = [it for it in outputs if f"{it}/".startswith(posixpath.join(key, ""))]
        paths.sort(key=lambda path: (outputs[path] == DIRECTORY, path))
        return next((path for path in paths if self._tree.get_fingerprint(path) is None), None)

    def _list_unrelated_writers(self, status: SnippetStatus, key: str) -> list[SnippetStatus]:
        return [
            writer
            for writer in self._writers.get(key, ())
            if writer.name not in (status.name, *status.dependencies)
            if status.name not in writer.dependencies
        ]


def find_private_inputs(status: SnippetStatus, tree: SourceTree) -> Iterator[Diagnostic]:
    """What a lesson reads may reach its outputs, its record and its downloads."""
    keys = {status.path, *status.input_keys} if tree.course.homework else set()
    for key in sorted(keys.difference(BLANKET_KEYS)):
        paths = tree.list_members(key) if is_pattern(key) else [key]
        for path in filter(tree.course.is_private, paths):
            message = f"a lesson cannot read {path}, as {PRIVATE_REASON}"
            yield Diagnostic(SourceLocation(status.path), message)


def _diagnose_undeclared(status: SnippetStatus, path: str, writer: str) -> Diagnostic:
    cells = status.snippet.cells if status.snippet else []
    return Diagnostic(
        cells[0].location._replace(line=1) if cells else SourceLocation(status.path, 1),
        f"it uses {path}, which '{writer}' writes. For that to run first, add:\n"
        f'  from tfguide import needs\n  needs("{writer}")',
    )
