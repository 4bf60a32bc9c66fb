"""Give the reasons, if any, for which a record no longer describes its snippet."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from tfguide.cache.inputs import CHANGED_DURING_RUN, SYSTEM_PATH
from tfguide.cache.libraries import Libraries
from tfguide.cache.metadata import Inputs, LocalMetadata, hash_used_outputs, hash_variables
from tfguide.cache.repository import CacheEntry, merge_outputs
from tfguide.cache.source_tree import (
    ALL_DATA,
    ALL_DATA_AND_CODE,
    DECLARED,
    SourceTree,
    is_listing,
    is_pattern,
)
from tfguide.model.record import Record
from tfguide.util.files import DIRECTORY
from tfguide.util.git import is_ignored

_BLANKET_DESCRIPTIONS = {
    ALL_DATA: "one of the course's data files",
    ALL_DATA_AND_CODE: "one of the course's data files or modules",
    DECLARED: "a file that `inputs` matches",
}


def find_changes(entry: CacheEntry, tree: SourceTree, libraries: Libraries) -> Iterator[str]:
    """Yield each change to the files, variables, libraries and device that `entry` depends on."""
    record, metadata = entry.record, entry.metadata
    for key, old in (_get_inputs(entry, tree) | (metadata.inputs if metadata else {})).items():
        if tree.get_fingerprint(key) != old:
            yield from _explain_change(key, old, metadata, tree)
    if metadata:
        yield from _find_edits(metadata.external_outputs, tree)
        if not metadata.is_redacted and (record.variables or "" in metadata.prefixes):
            yield "its output may show the value of an environment variable"
        variables = hash_variables(record, metadata.prefixes)
        for name in sorted({*variables, *metadata.variables}):
            if variables.get(name) != metadata.variables.get(name):
                yield f"the variable {name} changed"
    else:
        if record.read_elsewhere:
            yield "it read files outside the course, and was not recorded in this directory"
        for name, was_set in record.variables.items():
            if was_set or name in os.environ:
                yield f"the variable {name} may have changed"

    for name, old in (record.libraries | (metadata.libraries if metadata else {})).items():
        if (new := libraries.versions.get(name)) != old:
            yield f"{name} was {old or 'not installed'} and is now {new or 'not installed'}"
    if record.keras_backend not in (None, backend := libraries.keras_backend):
        yield f"the Keras back end was {record.keras_backend} and is now {backend}"
    if record.device and tree.course.device not in ("auto", record.device["kind"]):
        yield f"its device was {record.device['kind']}, not {tree.course.device}"


def find_frozen_changes(entry: CacheEntry, tree: SourceTree) -> Iterator[str]:
    """Compare what a clone contains. Any other input may be absent, but must not differ."""
    record, metadata = entry.record, entry.metadata
    for key, old in _get_inputs(entry, tree).items():
        new, expected = tree.get_fingerprint(key), record.in_checkout.get(key, old)
        if new in (old, expected) or (new is None and old == DIRECTORY):  # git keeps no empty one
            continue
        if is_listing(key) or key.startswith(ALL_DATA):  # a clone has ignored files of its own
            if tree.get_clone_fingerprint(key) == expected and (is_listing(key) or expected == old):
                continue
        elif new is None and is_ignored(tree.root, key):
            continue
        yield from _explain_change(key, old, metadata, tree)
    if metadata:
        found_inputs = {key: it for key, it in metadata.inputs.items() if it}
        yield from _find_edits(metadata.external_outputs | found_inputs, tree)
    variables = hash_variables(record, metadata.prefixes) if metadata else {}
    for name, was_set in record.variables.items():
        differs = metadata and variables.get(name) != metadata.variables.get(name)
        if name in os.environ and (differs or not was_set):
            yield f"the variable {name} changed"


def find_possible_input_changes(
    record: Record, written_paths: Collection[str], tree: SourceTree
) -> Iterator[str]:
    """`written_paths` are the outputs of all lessons, which a clone may lack."""
    inputs = dict(record.possible_inputs or {})
    for path in tree.get_matches(ALL_DATA):
        if path.startswith(f"{tree.course.snippets}/"):
            inputs.setdefault(path, None)
    for path, old in inputs.items():
        new, _ = tree.digests.get(path)
        if new != old and not (path in written_paths and None in (new, old)):
            yield describe_change(path, old, new)
    for path in sorted(record.outputs.keys() - record.attachments.keys()):
        if path.startswith("docs/") and not tree.digests.get(path)[0]:
            yield f"{path}, which it writes for the site, is missing"


def find_dependency_changes(
    entry: CacheEntry, dependencies: Mapping[str, CacheEntry]
) -> Iterator[str]:
    old, metadata = entry.record.needs, entry.metadata
    if (new := {name: it.record.made for name, it in dependencies.items()}) == old:
        return
    outputs = merge_outputs(dependencies.values())
    if not metadata or metadata.used_outputs_digest != hash_used_outputs(
        outputs, metadata.used_outputs
    ):
        names = [name for name in new if new[name] != old.get(name)]
        yield f"what {', '.join(names) or 'it needs'} writes has changed"


def omit_volatile_inputs(entry: CacheEntry) -> CacheEntry:
    """Drop what parallel runs change themselves, or a build might never settle: the files that
    they write outside the course, and which files their libraries' caches hold."""
    if not entry.metadata:
        return entry
    inputs = {
        key: fingerprint
        for key, fingerprint in entry.metadata.inputs.items()
        if not SYSTEM_PATH.match(key) or (fingerprint and not is_listing(key))
    }
    return replace(entry, metadata=replace(entry.metadata, inputs=inputs, external_outputs={}))


def describe_change(key: str, old: str | None, new: str | None) -> str:
    if old == CHANGED_DURING_RUN:
        return f"{key} {CHANGED_DURING_RUN}"
    if is_pattern(key):
        return f"{_BLANKET_DESCRIPTIONS.get(key, f'a match for {key}')} changed"
    if is_listing(key):
        return f"the list of files in {key} changed"
    return f"{key.rstrip('/')} {'was removed' if not new else 'changed' if old else 'was added'}"


def _get_inputs(entry: CacheEntry, tree: SourceTree) -> Inputs:
    return ({DECLARED: None} if tree.course.inputs else {}) | entry.record.inputs


def _find_edits(inputs: Inputs, tree: SourceTree) -> Iterator[str]:
    """Yield the changes to those `inputs` that still exist."""
    for key, old in inputs.items():
        exists = tree.list_members(key) if is_pattern(key) else tree.get_fingerprint(key)
        if exists and (new := tree.get_fingerprint(key)) != old:
            yield describe_change(key, old, new)


def _explain_change(
    key: str, old: str | None, metadata: LocalMetadata | None, tree: SourceTree
) -> list[str]:
    """Name the files behind a pattern or a listing, if `metadata` has them."""
    reasons = []
    if metadata and key in metadata.members:
        before, after = metadata.members[key], tree.get_breakdown(key) or {}
        paths = sorted(path for path in {*before, *after} if before.get(path) != after.get(path))
        suffix = ", in a directory that it listed" if key.endswith("/") else ""
        reasons = [describe_change(it, before.get(it), after.get(it)) + suffix for it in paths]
    return reasons or [describe_change(key, old, tree.get_fingerprint(key))]
