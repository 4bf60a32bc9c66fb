"""Compare each lesson's current record with its old one."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from tfguide.build.status import SnippetStatus
from tfguide.diff.causes import compare_platforms, describe_input_changes
from tfguide.diff.claims import ClaimChange, compare_claims
from tfguide.diff.figures import FigureChange, compare_figures
from tfguide.diff.formats import Change
from tfguide.diff.old_records import OldRecords
from tfguide.diff.renames import find_renames
from tfguide.diff.sentences import SentenceChange, SentenceFinder, compare_sentences
from tfguide.diff.text_output import LineChange, compare_lines
from tfguide.model.claims import ClaimResult
from tfguide.model.record import Record
from tfguide.util.errors import summarize_list


@dataclass
class Comparison:
    name: str
    stale_reason: str = ""
    unpaired_reason: str = ""
    """Why there is no pair of records to compare, if that is itself a change."""
    old_name: str = ""
    """If it was renamed."""
    has_failed: bool = False
    error: str = ""
    input_changes: list[str] = field(default_factory=list)
    platform: dict[str, Change] = field(default_factory=dict)
    claims: list[ClaimChange] = field(default_factory=list)
    sentences: list[SentenceChange] = field(default_factory=list)
    figures: list[FigureChange] = field(default_factory=list)
    lines: list[LineChange] = field(default_factory=list)
    noise_counts: Counter[str] = field(default_factory=Counter)

    @property
    def has_changed(self) -> bool:
        results = (self.claims, self.sentences, self.figures, self.lines)
        return any((self.unpaired_reason, self.old_name, self.has_failed, *results))

    @property
    def relative_margin(self) -> float:
        return min((claim.relative_margin for claim in self.claims), default=math.inf)

    def filter_noise[T: (ClaimChange, SentenceChange, FigureChange, LineChange)](
        self, kind: str, changes: Iterable[T]
    ) -> list[T]:
        """Return the changes that are not noise, and add the others to `noise_counts[kind]`."""
        changes = list(changes)
        self.noise_counts += Counter(kind for change in changes if change.is_noise)
        return [change for change in changes if not change.is_noise]


def compare_records(
    statuses: Mapping[str, SnippetStatus], old_records: OldRecords, find_sentences: SentenceFinder
) -> list[Comparison]:
    """Return a comparison for each old or current lesson, in order of relative margin."""
    lessons = {name: _describe_lesson(status, statuses) for name, status in statuses.items()}
    new_records = {name: it.latest_entry.record for name, it in statuses.items() if it.latest_entry}
    changed_records: dict[str, Record] = {}
    for old_name, name, old in _match_records(statuses, old_records):
        if name is None:
            claims = list(compare_claims(old.claims if old else [], []))
            lessons[old_name] = Comparison(old_name, unpaired_reason="Removed", claims=claims)
        elif old is None:
            lessons[name].unpaired_reason = "With a damaged old record"
        else:
            old_name = "" if old_name == name else old_name
            lessons[name] = replace(lessons[name], unpaired_reason="", old_name=old_name, claims=[])
            if new := new_records.get(name):
                _add_changes(lessons[name], old, new, statuses[name])
                if not lessons[name].error and (old.values, old.source) != (new.values, new.source):
                    changed_records[name] = replace(old, data={}, attachments={})
    if changed_records:  # `find_sentences` imports MkDocs, which is slow
        sentences = find_sentences(changed_records)
        for name, change in compare_sentences(sentences, changed_records, new_records):
            lessons[name].sentences += lessons[name].filter_noise("sentence", [change])
    return sorted(lessons.values(), key=lambda lesson: lesson.relative_margin)


def _match_records(
    statuses: Mapping[str, SnippetStatus], old_records: OldRecords
) -> Iterator[tuple[str, str | None, Record | None]]:
    """Yield each old record's name, its lesson's present name if any, and the record."""
    added, removed = dict(statuses), {}
    for name, old in old_records:
        if added.pop(name, None) or old is None:
            yield name, name if name in statuses else None, old
        else:
            removed[name] = old
    renames = find_renames(removed, [it.snippet for it in added.values() if it.snippet])
    yield from ((name, renames.get(name), old) for name, old in removed.items())


def _describe_lesson(status: SnippetStatus, statuses: Mapping[str, SnippetStatus]) -> Comparison:
    """Describe `status` as a new lesson."""
    lesson = Comparison(status.name, unpaired_reason="New", has_failed=bool(status.failure))
    if status.failure:
        lesson.error = status.failure.error
    elif failed := [name for name in status.dependencies if statuses[name].failure]:
        lesson.stale_reason = f"it needs '{failed[0]}', which failed"
    else:
        lesson.stale_reason = summarize_list(status.diagnostics or status.stale_reasons)
    _add_claims(lesson, [], status.latest_entry.record.claims if status.latest_entry else [])
    return lesson


def _add_claims(lesson: Comparison, old: list[ClaimResult], new: list[ClaimResult]) -> None:
    """A claim that an error kept the run from reaching has no bound, and its result is unknown."""
    changes = compare_claims(old, new)
    known_changes = (it for it in changes if not (lesson.error and it.new and not it.new.bound))
    lesson.claims = lesson.filter_noise("claim", known_changes)


def _add_changes(lesson: Comparison, old: Record, new: Record, status: SnippetStatus) -> None:
    if lesson.error:  # the run ended before it reported its device
        new = replace(new, device=old.device)
    if lesson.has_failed:  # the files of a failed run are not recorded
        new = replace(new, outputs=old.outputs, attachments=old.attachments)
    lesson.platform = compare_platforms(old, new)
    if old.checksum != new.checksum:
        parameters = status.snippet.parameters if status.snippet else ()
        lesson.input_changes = list(describe_input_changes(old, new, parameters))
        _add_claims(lesson, old.claims, new.claims)
        if not lesson.error:
            lesson.figures = lesson.filter_noise("figure", compare_figures(old, new))
            lesson.lines = lesson.filter_noise("printed line", compare_lines(old, new))
