"""What a preview shows of a lesson until its clean run has ended. It is never saved."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import NamedTuple

from tfguide.model.record import Record, RecordedCell
from tfguide.model.snippet import Snippet


class DraftError(NamedTuple):
    """An error in a draft's cell. It may be due only to state left by the earlier run."""

    cell: int
    message: str


@dataclass(frozen=True)
class Draft:
    record: Record
    """The record of an earlier run, updated with the cells that were rerun since."""
    missing: frozenset[int] = frozenset()
    """The indexes of the cells whose current code has not run."""
    rerun_cells: frozenset[int] = frozenset()
    """The indexes of the cells whose current code has run, but on the earlier run's state."""
    error: DraftError | None = None

    def rebase_onto(self, snippet: Snippet) -> "Draft":
        """Return a draft of `snippet`, a newer version. Only unchanged cells keep their outputs."""
        old, new = [c["code"] for c in self.record.cells], [c.code for c in snippet.cells]
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        moved = {a + n: b + n for a, b, size in blocks for n in range(size)}
        moved = {source: target for source, target in moved.items() if source not in self.missing}
        cells = [RecordedCell(name=c.name, code=c.code, outputs=[]) for c in snippet.cells]
        for source, target in moved.items():
            cells[target]["outputs"] = self.record.cells[source]["outputs"]
        return Draft(
            replace(self.record, cells=cells, claims=[]),
            missing=frozenset(range(len(cells))).difference(moved.values()),
            rerun_cells=frozenset(moved[index] for index in self.rerun_cells & moved.keys()),
            error=self.error if old == new else None,
        )

    def apply_rerun(self, rerun: Record, error: DraftError | None) -> "Draft":
        """Return this draft with the outputs in `rerun` of its missing cells, up to `error`."""
        completed = _select_cells_before(error, self.missing)
        cells = [
            rerun.cells[index] if index in completed else cell
            for index, cell in enumerate(self.record.cells)
        ]
        values, data = rerun.values or self.record.values, self.record.data | rerun.data
        record = replace(self.record, cells=cells, values=values, data=data)
        return Draft(record, self.missing - completed, self.rerun_cells | completed, error)


def _select_cells_before(error: DraftError | None, cells: Iterable[int]) -> frozenset[int]:
    return frozenset(index for index in cells if error is None or index < error.cell)
