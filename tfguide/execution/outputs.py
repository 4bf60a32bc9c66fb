"""Find a run's outputs: whatever differs between its sandbox and that sandbox's sources."""

import os
import stat
from collections.abc import Iterable
from functools import cache

from tfguide.execution.sandbox import Sandbox, Source
from tfguide.model.run import AccessLog, Digests
from tfguide.tracing.paths import is_cache_path
from tfguide.util.files import (
    DIRECTORY_SIGNATURE,
    StatSignature,
    get_signature,
    hash_file,
    hash_path,
    is_link,
    is_same_version,
)


def collect_outputs(sandbox: Sandbox, paths: Iterable[str], log: AccessLog) -> Digests:
    """Return the outputs among `paths`, which must include all that the run changed."""
    is_physical = cache(sandbox.is_physical)
    outputs = {}
    for path in sorted(paths):
        if not is_physical(os.path.dirname(path)) or is_cache_path(path):
            continue
        file = f"{sandbox.root}/{path}"
        signature = get_signature(file, follow_links=False)
        if signature is None or sandbox.is_unmodified(path):
            continue
        if signature == DIRECTORY_SIGNATURE:
            os.chmod(file, os.stat(file).st_mode | stat.S_IRWXU)
        elif sandbox.is_shared_version(signature):  # untraced code has moved or linked it
            sandbox.unshare_file(path)
        elif is_link(signature) and (target := os.readlink(file)).startswith(sandbox.root):
            os.remove(file)  # that directory will be gone
            os.symlink(os.path.relpath(target, os.path.dirname(file)), file)
        digest, source = hash_path(file), sandbox.sources.get(path)
        was_read = path in log.reads or path in log.used_outputs
        if digest and not (source and _matches_source(file, signature, source, was_read)):
            outputs[path] = digest
    return outputs


def find_shared_changes(sandbox: Sandbox) -> dict[str, str]:
    """Return a violation for each shared file that was written during a run that was not traced."""
    return {
        path: f"{path} changed during the run. It is too large to be copied into the sandbox, so "
        "if native code wrote it, the original has changed too. Write a new file instead"
        for path, source in sandbox.sources.items()
        if source and sandbox.is_shared_version(source.signature)
        if (signature := get_signature(source.file)) and signature[2] == source.signature[2]
        if not is_same_version(signature, source.signature)
    }


def _matches_source(file: str, signature: StatSignature, source: Source, was_read: bool) -> bool:
    """A file that the run saves as it read it, or whose mode alone it changes, remains an input."""
    if is_link(signature):
        return source.link_target == os.readlink(file).removeprefix("\\\\?\\")  # of a junction
    if not (signature and source.signature):
        return signature == source.signature
    is_input = was_read or signature[0] == source.signature[0]
    is_same_size = signature[1] == source.signature[1]
    return is_input and is_same_size and hash_file(file) == hash_file(source.file)
