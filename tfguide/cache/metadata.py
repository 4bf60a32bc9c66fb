"""What a run depended on that is specific to this machine, and so stays out of its record."""

import os
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from tfguide.model.record import Record
from tfguide.model.run import Digests
from tfguide.util.files import hash_json

type Inputs = dict[str, str | None]
"""Fingerprints by input key, as `source_tree` defines them. None means that nothing was found."""

# What a shell or a launcher changes from one command to the next.
_VOLATILE_VARIABLES = ("_", "PWD", "OLDPWD", "SHLVL", "MFLAGS", "MAKEFLAGS", "MAKELEVEL")
_OWN_PREFIXES = ("TFGUIDE_", "PYTEST_")


@dataclass(frozen=True)
class LocalMetadata:
    checksum: str = ""
    """That of the record which it belongs to."""
    made: str = ""
    """That record's digest of its outputs, so that pruning the store need not load it."""
    inputs: Inputs = field(default_factory=dict)
    members: dict[str, Inputs] = field(default_factory=dict)
    """What the record's smaller patterns and listings matched, so that a change can be named."""
    external_outputs: Inputs = field(default_factory=dict)
    """Inputs outside the course that the run also wrote, as it left them."""
    prefixes: list[str] = field(default_factory=list)
    """Every variable whose name starts with one of these is an input."""
    variables: dict[str, str] = field(default_factory=dict)
    libraries: dict[str, str | None] = field(default_factory=dict)
    """Those that the run loaded without importing them itself."""
    used_outputs: list[str] | None = None
    """The outputs of its dependencies that the run accessed, if that is known."""
    used_outputs_digest: str = ""
    values: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The values that equal an environment variable's."""
    seconds: float = 1
    """How long the run took."""
    is_redacted: bool = False
    """False if an earlier release made the record, which may then show variables' values."""


def hash_variables(record: Record, prefixes: list[str]) -> dict[str, str]:
    """Return the digest of each variable that `record` names or that has one of `prefixes`."""
    environment = _get_initial_environment() if "" in prefixes else os.environ
    variables = {
        name: value
        for name, value in environment.items()
        if name.startswith(tuple(prefixes))
        if not (name in _VOLATILE_VARIABLES or name.startswith(_OWN_PREFIXES))
    }
    variables |= {name: os.environ[name] for name in record.variables if name in os.environ}
    return {name: hash_json(value) for name, value in variables.items()}


def hash_used_outputs(dependency_outputs: Digests, used_outputs: list[str] | None) -> str:
    """Hash the paths of all `dependency_outputs`, and the content of those that were used."""
    paths = sorted(dependency_outputs if used_outputs is None else used_outputs)
    return hash_json([sorted(dependency_outputs), [dependency_outputs.get(it) for it in paths]])


@cache
def _get_initial_environment() -> dict[str, str]:
    """Return the environment without what MkDocs and its plugins have set."""
    import psutil

    return psutil.Process().environ()
