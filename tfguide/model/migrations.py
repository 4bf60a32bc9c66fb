"""Convert the fields of a stored record, of any format, to those of `Record`."""

from typing import Any

from tfguide.model.claims import ClaimResult
from tfguide.model.record_layout import join_cell_texts


def migrate_fields(fields: dict[str, Any], version: int) -> dict[str, Any]:
    """Fields that `version` lacks, such as a claim's `scale` before 5, keep their defaults."""
    fields = fields | {
        "cells": join_cell_texts(fields["cells"]) if version >= 4 else fields["cells"],
        "claims": [ClaimResult(**claim) for claim in fields["claims"]],
        "is_complete": version >= 3,
    }
    return _migrate_file_lists(**fields) if version == 1 else fields


def _migrate_file_lists(
    files: dict[str, str | None], nearby: dict[str, str | None], wrote: list[str], **fields: Any
) -> dict[str, Any]:
    """Format 1 has the digests of the `files` that a run opened, and of others `nearby`."""
    digests = nearby | files
    return fields | {
        "inputs": {path: digest for path, digest in files.items() if path not in wrote},
        "outputs": {path: digests.get(path) or "" for path in wrote},
        "possible_inputs": digests,
    }
