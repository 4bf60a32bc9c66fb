"""Turn a run's access log into inputs: keys, with their fingerprints as the run found them."""

import os
import platform
import re
import sys
import tempfile
from pathlib import Path

from tfguide.cache.metadata import Inputs
from tfguide.cache.patterns import fold_keys, make_storable
from tfguide.cache.source_tree import SourceTree, is_listing, is_pattern
from tfguide.model.run import AccessLog, RunResult
from tfguide.util.files import DIRECTORY, StatSignature, is_same_version, list_ancestors

CHANGED_DURING_RUN = "changed during the run"
"""The fingerprint of such an input. It matches no later one."""

# Programs and settings differ between machines, and must not tie a record to one of them.
SYSTEM_PATH = re.compile(
    r"/(usr|etc|opt|nix|s?bin|lib\w*|var/(cache|lib)|System|Library)/|\w:/(Windows|Program )"
    r"|(\w:)?/(.*/)?(\.|Library/|AppData/)"
)


class RunInputs:
    """The inputs of `run`, sorted by where they may be stored. `tree` must be newer than `run`."""

    def __init__(self, run: RunResult, log: AccessLog, tree: SourceTree) -> None:
        self.portable: Inputs = {}
        self.local: Inputs = {}
        self.external_outputs: Inputs = {}
        self.has_absolute_data = False
        self._tree, self._writes, self._outputs = tree, log.writes, run.outputs
        self._private_words = compile_private_words(run)
        self._temporary_paths = {
            path for path, existed in log.writes.items() if not (existed or path in run.outputs)
        }
        self._changed_directories = {
            os.path.dirname(path) for path in log.writes if _is_external(path)
        }

        starts = (Path(tree.root), Path(tempfile.gettempdir()))
        given_keys = {path.as_posix() for start in starts for path in (start, *start.parents)}
        given_keys |= {".", run.snippet.path, *list_ancestors(run.snippet.path)}
        for key, signature in log.reads.items():
            if key not in given_keys:
                self._add_input(key, self._fingerprint_file(key, signature))
        for directory, names in log.listings.items():
            self._add_input(f"{directory.rstrip('/')}/", tree.hash_names(directory, names))
        self.portable, self.local = self._fold_inputs(self.portable), self._fold_inputs(self.local)

    def _fingerprint_file(self, key: str, signature: StatSignature | None) -> str | None:
        if is_pattern(key) and not signature:  # a name like "**4**" will be checked as a pattern
            return self._tree.get_fingerprint(key)
        if not signature:
            return None if signature is None else DIRECTORY
        fingerprint = self._tree.get_fingerprint(key)
        is_unchanged = is_same_version(signature, self._tree.signatures.get(key, signature))
        return fingerprint if is_unchanged else CHANGED_DURING_RUN

    def _add_input(self, key: str, fingerprint: str | None) -> None:
        path = key.rstrip("/")
        is_changed_directory = is_listing(key) and key[:-1] in self._changed_directories
        is_written = (path in self._writes or is_changed_directory) and _is_external(key)
        current = self._tree.get_fingerprint(key) if is_written else fingerprint
        # Libraries open the indexes of their caches for writing, but SQLite does so to read too.
        may_be_cache = fingerprint != current or not os.path.splitext(key)[1]
        if is_written and fingerprint is not None and may_be_cache and SYSTEM_PATH.match(key):
            return
        if fingerprint != current:
            if current not in (None, DIRECTORY):
                self.external_outputs[key] = current
        elif fingerprint is None and (is_written or self._is_in_temporary_directory(key)):
            return
        elif fingerprint is None and (
            path in self._temporary_paths or self._private_words.search(key)
        ):
            self.local[key] = None
        elif os.path.isabs(key):
            self.local[key] = fingerprint
            is_system = SYSTEM_PATH.match(key) or key.startswith(sys.base_prefix)
            self.has_absolute_data |= fingerprint not in (None, DIRECTORY) and not is_system
        else:
            self.portable[key] = fingerprint

    def _is_in_temporary_directory(self, key: str) -> bool:
        return not (_is_external(key) or self._temporary_paths.isdisjoint(list_ancestors(key)))

    def _fold_inputs(self, inputs: Inputs) -> Inputs:
        """A pattern is fingerprinted now, so it may replace only the inputs that are unchanged,
        and none whose name it skips as an editor's."""
        get_fingerprint = self._tree.get_fingerprint
        unchanged = {key for key, found in inputs.items() if get_fingerprint(key) == found}
        folded = fold_keys(unchanged)
        matched = {it for key in folded - unchanged for it in self._tree.get_matches(key)}
        replaceable = {key for key in unchanged if key in matched or inputs[key] is None}
        keys = map(make_storable, folded | (inputs.keys() - replaceable))
        return {key: inputs[key] if key in inputs else get_fingerprint(key) for key in keys}


def compile_private_words(run: RunResult) -> re.Pattern[str]:
    """Match what a file's name must not bring into a record, such as the host's name."""
    values = [os.environ.get(name, "") for name in run.variables if name]
    words = [platform.node(), *(value for value in values if len(value) > 3)]
    choices = "|".join(re.escape(word) for word in words if word) or "(?!)"
    return re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W_])|[\ud800-\udfff]+")


def _is_external(key: str) -> bool:
    return key.startswith("../") or os.path.isabs(key)
