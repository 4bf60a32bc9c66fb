"""The result of one run, before it is fingerprinted and stored."""

from dataclasses import dataclass, field

from tfguide.model.claims import ClaimResult
from tfguide.model.messages import Finished
from tfguide.model.record import Record
from tfguide.model.snippet import Snippet
from tfguide.util.errors import Diagnostic
from tfguide.util.files import StatSignature

type Digests = dict[str, str]
"""The digest of each file, by its path in the course."""

LINK_SUFFIX = "//"
"""Ends the input key of a symbolic link's own target, as "/" ends that of a listing."""


@dataclass
class AccessLog:
    """A run's file accesses. A key is a path relative to the course, or an absolute one."""

    reads: dict[str, StatSignature | None] = field(default_factory=dict)
    """Each file as the run first found it, unless the run had written it by then."""
    listings: dict[str, list[str]] = field(default_factory=dict)
    writes: dict[str, bool] = field(default_factory=dict)
    """For each path that the run may have changed, whether it existed before."""
    used_outputs: dict[str, None] = field(default_factory=dict)
    """The outputs of its dependencies that it accessed."""
    modules: dict[str, None] = field(default_factory=dict)
    """The installed top-level modules that it loaded files of."""
    violations: dict[str, str] = field(default_factory=dict)
    """For each access that fails the run, the reason."""
    set_aside: dict[str, str] = field(default_factory=dict)
    """For each file that it moved in from outside the course, the path of the retained copy."""


@dataclass(frozen=True)
class RunResult:
    snippet: Snippet
    record: Record
    """Without its inputs and outputs."""
    failure: Diagnostic | None = None
    seconds: float = 0
    imported_modules: frozenset[str] = frozenset()
    variables: frozenset[str | None] = frozenset()
    """The environment variables that it read. None stands for all."""
    finished: Finished | None = None
    is_traced: bool = False
    """Whether the kernel reported its accesses, so that `accesses` is complete."""
    accesses: AccessLog | None = None
    """None if the failure was not the snippet's own, so that a change of inputs cannot fix it."""
    outputs: Digests = field(default_factory=dict)
    redacted_variables: frozenset[str] = frozenset()
    """The environment variables whose values were replaced in its output."""

    def get_diagnostics(self) -> list[Diagnostic]:
        """Return why the run cannot be published: its failure, or else its failed claims."""
        if self.failure:
            return [self.failure]
        return [diagnose_claim(self.snippet, it) for it in self.record.claims if not it.holds]


def diagnose_claim(snippet: Snippet, claim: ClaimResult) -> Diagnostic:
    details = f"\n  value: {claim.value}" + (f"\n  bound: {claim.bound}" if claim.bound else "")
    return Diagnostic(snippet.claims[claim.statement], f"claim failed: {claim.statement}{details}")
