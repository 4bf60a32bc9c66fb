"""Complete a run's record with its dependencies and outputs, and create its local metadata."""

import os
import sys
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tfguide.cache.inputs import CHANGED_DURING_RUN, RunInputs, compile_private_words
from tfguide.cache.libraries import Libraries
from tfguide.cache.metadata import Inputs, LocalMetadata, hash_used_outputs, hash_variables
from tfguide.cache.repository import CacheEntry, merge_outputs
from tfguide.cache.source_tree import ALL_DATA, ALL_DATA_AND_CODE, DECLARED, SourceTree
from tfguide.model.messages import Finished
from tfguide.model.record import Record
from tfguide.model.run import AccessLog, RunResult
from tfguide.project.imports import read_imports
from tfguide.util.errors import SourceLocation, create_error
from tfguide.util.files import DIRECTORY, hash_json

MAX_ATTACHED_BYTES = 256 * 2**20
MAX_NAMED_OUTPUTS = 200
_MAX_NAMED_MEMBERS = 500

# The prefixes of variables that native code reads, which no tracer sees.
_NATIVE_VARIABLES = {
    "python": ("TZ", "LANG", "LC_", "PYTHONHASHSEED", "PYTHONOPTIMIZE", "PYTHONWARNINGS"),
    "numpy": ("OMP_", "OPENBLAS_", "MKL_", "NPY_"),
    "tensorflow": ("TF_", "XLA_", "KERAS_"),
    "keras": ("KERAS_",),
    "jax": ("JAX_", "XLA_"),
    "matplotlib": ("MATPLOTLIBRC", "MPLCONFIGDIR"),
}


def fingerprint_blanket_inputs(tree: SourceTree, is_traced: bool) -> Inputs:
    """Fingerprint, before a run, the inputs that its access log will not list."""
    keys = [DECLARED] if tree.course.inputs else []
    keys += [] if is_traced else [ALL_DATA, ALL_DATA_AND_CODE]
    return {key: tree.get_fingerprint(key) for key in keys}


def record_dependencies(
    run: RunResult,
    dependencies: Mapping[str, CacheEntry],
    blanket_inputs: Inputs,
    tree: SourceTree,
    libraries: Libraries,
) -> tuple[Record, LocalMetadata]:
    """Return the record of `run` with all that it depended on. `tree` must be newer than `run`."""
    log = run.accesses or AccessLog()
    finished = run.finished or Finished({}, {}, device=None, had_children=True, loaded_files=[])
    inputs = RunInputs(run, log, tree)
    # Native code may have read any data file, and another Python any module.
    omitted_key = ALL_DATA if finished.had_children else ALL_DATA_AND_CODE
    portable = inputs.portable | {k: it for k, it in blanket_inputs.items() if k != omitted_key}
    private_names = finished.redacted.keys() - run.snippet.parameters.keys()
    record = replace(
        _record_libraries(run, finished.loaded_files, tree.course.root, libraries),
        source=run.snippet.digest,
        made=hash_json(run.outputs),
        needs={name: entry.record.made for name, entry in dependencies.items()},
        inputs=dict(sorted(portable.items())),
        in_checkout=_get_clone_differences(run, portable, tree),
        read_elsewhere=inputs.has_absolute_data,
        variables={name: name in os.environ for name in sorted(filter(None, run.variables))},
        values=run.record.values | {name: finished.redacted[name] for name in private_names},
    )

    prefixes = [it for library in record.libraries for it in _NATIVE_VARIABLES.get(library, ())]
    prefixes += ["PYTHONPATH"] if record.read_elsewhere else []
    prefixes = [""] if None in run.variables else prefixes
    used_outputs = sorted(log.used_outputs) if run.is_traced else None
    breakdowns = {key: tree.get_breakdown(key) for key in portable}
    indirect_libraries = set(libraries.find_distributions(log.modules)) - record.libraries.keys()
    return record, LocalMetadata(
        inputs=inputs.local,
        external_outputs=inputs.external_outputs,
        members={
            key: members
            for key, members in breakdowns.items()
            if members is not None and len(members) <= _MAX_NAMED_MEMBERS
        },
        prefixes=prefixes,
        is_redacted=True,
        variables=hash_variables(record, prefixes),
        libraries={name: libraries.versions.get(name) for name in indirect_libraries},
        used_outputs=used_outputs,
        used_outputs_digest=hash_used_outputs(merge_outputs(dependencies.values()), used_outputs),
        values={name: run.record.values[name] for name in private_names},
        seconds=run.seconds,
    )


def attach_outputs(entry: CacheEntry, run: RunResult, tree: SourceTree) -> CacheEntry:
    """Name the outputs of `run` in the record of `entry`, and embed those in the docs directory."""
    docs_paths = sorted(filter(tree.course.docs.contains, run.outputs))
    other_paths = sorted(run.outputs.keys() - docs_paths)[:MAX_NAMED_OUTPUTS]
    private_words = compile_private_words(run)
    outputs = {path: run.outputs[path] for path in docs_paths}
    outputs |= {private_words.sub("*", path): run.outputs[path] for path in other_paths}
    attachments, total_size = {}, 0
    for path in docs_paths:
        file = Path(entry.stored.files_directory if entry.stored else "", path)
        if run.outputs[path] == DIRECTORY or file.is_symlink():
            continue
        if (total_size := total_size + file.stat().st_size) > MAX_ATTACHED_BYTES:
            limit = f"{MAX_ATTACHED_BYTES >> 20} MB"
            message = f"what it writes for the site is over the limit of {limit}"
            raise create_error(message, SourceLocation(run.snippet.path))
        attachments[path] = b64encode(file.read_bytes()).decode()
    return replace(entry, record=replace(entry.record, outputs=outputs, attachments=attachments))


def _get_clone_differences(run: RunResult, inputs: Inputs, tree: SourceTree) -> Inputs:
    in_clone = {
        key: None if key in run.outputs else tree.get_clone_fingerprint(key)
        for key, fingerprint in sorted(inputs.items())
        if fingerprint not in (None, CHANGED_DURING_RUN)
    }
    return {key: fingerprint for key, fingerprint in in_clone.items() if fingerprint != inputs[key]}


def _record_libraries(
    run: RunResult, loaded_files: list[str], root: Path, libraries: Libraries
) -> Record:
    imports = read_imports(root, run.snippet, loaded_files)
    # A helper that is found through `sys.path` looks like a library until the run has loaded it.
    local_names = {it for path in imports.helpers for it in path.removesuffix(".py").split("/")}
    modules = imports.libraries | (run.imported_modules - sys.stdlib_module_names)
    modules -= local_names - libraries.versions.keys()
    if run.record.device:
        modules.add(run.record.device["framework"])
    distributions = libraries.find_distributions(modules)
    return replace(
        run.record,
        imports=distributions,
        libraries=libraries.get_required_versions(distributions),
        keras_backend=libraries.keras_backend if modules & {"keras", "tensorflow"} else None,
    )
