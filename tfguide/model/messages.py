"""The job that is sent to a worker, and the events that come back."""

import json
from typing import Any, Literal, NamedTuple, TypedDict, get_args

DRAIN_REQUEST = b"drain"
"""Tells a fork server to exit once it has served its pending requests."""
RUN_VARIABLE = "TFGUIDE_RUN"
"""Set for a snippet's subprocesses, for which its dependencies' outputs are already available."""

type WarningFilter = tuple[Literal["default", "error", "ignore"], str, str, str, int]
"""The arguments of `warnings.filterwarnings`, with `get_class_name` of the category."""


class Instrumentation(TypedDict, total=False):
    """What pytest adds to a run. It changes nothing in the record of a run that passes."""

    warning_filters: list[WarningFilter]
    coverage_options: dict[str, Any]


def get_class_name(category: type) -> str:
    return f"{category.__module__}.{category.__qualname__}"


class Job(NamedTuple):
    token: str
    root: str
    """The sandbox's root directory."""
    course_root: str
    path: str
    is_script: bool
    source: str
    starts: list[int]
    """For a script, the first line of each cell; otherwise each cell's number."""
    claims: list[str]
    needs: list[str]
    removed_streams: list[tuple[int, str]]
    """A cell's index and a stream's name, for each stream that is discarded during that cell."""
    fatal_stderr_cells: list[int]
    """The indexes of the cells that fail if they write to standard error."""
    svg_cells: list[int]
    """The indexes of the cells whose matplotlib figures are recorded as SVG."""
    parameters: dict[str, str]
    """For each overridden parameter, the source code of its new literal."""
    public_strings: list[str]
    """The strings in the snippet's parameters, which a record may contain."""
    imports: list[str]
    timeout: float
    environment: dict[str, str]
    dependency_directories: list[str]
    """The directories that store its dependencies' outputs. A later one takes precedence."""
    hidden_paths: list[str]
    """The outputs in the course, which the sandbox omits."""
    result_file: str
    """Where the supervisor writes the access log and the outputs' digests."""
    is_traced: bool
    """Whether the kernel reports file accesses. Otherwise Python does, as far as it can."""
    instrumentation: Instrumentation
    keeps_worker: bool = False
    """Whether the worker stays alive after the run, if it can, to run drafts."""
    temporary_directory: str = ""
    """Set by the supervisor, which removes it."""
    draft_cells: list[int] | None = None
    """For a draft, the indexes of the cells to run again."""

    def encode(self) -> bytes:
        return json.dumps(self).encode() + b"\n"  # orjson would refuse a path that is not UTF-8

    @classmethod
    def decode(cls, line: bytes) -> "Job":
        return cls(*json.loads(line))


class Printed(NamedTuple):
    text: bytes


class PrintedToStderr(NamedTuple):
    text: str


class CellStarted(NamedTuple):
    cell: int


class Shown(NamedTuple):
    output: dict[str, Any]
    display_id: str | None = None
    is_update: bool = False


class Cleared(NamedTuple):
    wait: bool


class Claimed(NamedTuple):
    claim_result: list[Any]


class Published(NamedTuple):
    name: str
    value: Any


class Imported(NamedTuple):
    """A module that course code imported by a computed name."""

    module: str


class ReadVariable(NamedTuple):
    name: str | None
    """None if course code copied the whole environment, or passed it to a subprocess."""


class Failed(NamedTuple):
    line: int | None
    message: str


class Finished(NamedTuple):
    values: dict[str, dict[str, Any]]
    redacted: dict[str, dict[str, Any]]
    """Redacted entries for the `values` that contain an environment variable's value."""
    device: dict[str, str] | None
    had_children: bool
    loaded_files: list[str]
    """The paths of the course's modules that the snippet imported."""


RetryReason = Literal["preload_outdated", "tracing_unavailable", "tracing_unsupported"]
"""A file that the fork server read has changed; this machine's kernel traces nothing; or the run
did something that the kernel cannot trace. Only the last comes after the snippet has started."""


class Exited(NamedTuple):
    """From the supervisor, and always the last event of a run or a draft."""

    status: int = 1
    seconds: float = 0
    timed_out: bool = False
    line: int | None = None
    log: str = ""
    retry_reason: RetryReason | None = None
    error: str = ""
    """Why the supervisor could not execute the job."""
    idle_worker: int | None = None
    """The worker's process id, if it is waiting to run a draft."""


Event = (
    Printed
    | PrintedToStderr
    | CellStarted
    | Shown
    | Cleared
    | Claimed
    | Published
    | Imported
    | ReadVariable
    | Failed
    | Finished
    | Exited
)
EVENTS = {kind.__name__: kind for kind in get_args(Event)}
