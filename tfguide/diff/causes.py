"""Possible causes of a change in a lesson's results: its code, inputs, libraries and device."""

from collections.abc import Iterable, Iterator

from tfguide.cache.freshness import describe_change
from tfguide.diff.formats import Change
from tfguide.model.record import Record


def describe_input_changes(old: Record, new: Record, parameters: Iterable[str]) -> Iterator[str]:
    if old.source != new.source:
        yield f"{new.path} changed"
    for name in parameters:
        values = (record.values.get(name, {}) for record in (old, new))
        old_text, new_text = (value.get("text", value.get("string")) for value in values)
        if None not in (old_text, new_text) and old_text != new_text:
            yield f"{name} was {old_text} and is now {new_text}"
    # An input of only one run may be unchanged: the code or the tracing method may differ instead.
    for key in sorted(old.inputs.keys() & new.inputs.keys()):
        if old.inputs[key] != new.inputs[key]:
            yield describe_change(key, old.inputs[key], new.inputs[key])
    for name in sorted(old.needs.keys() & new.needs.keys()):
        if old.needs[name] != new.needs[name]:
            yield f"the outputs of {name} changed"


def compare_platforms(old: Record, new: Record) -> dict[str, Change]:
    """Include the device, Python and the imports of `new` even if they are unchanged."""
    before, after = (
        {"device": record.device_name, "Keras back end": record.keras_backend, **record.libraries}
        for record in (old, new)
    )
    changed_names = [name for name in after | before if before.get(name) != after.get(name)]
    names = ["device", "python", *new.imports, *changed_names]
    return {name: Change(before.get(name) or "none", after.get(name) or "none") for name in names}
