"""Cache slow rendering results between builds: highlighted code, maths and rich outputs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any

import orjson

from tfguide.util.files import get_signature, hash_text, write_atomically

_loaded_entries: dict[str, Any] = {}
_used_entries: dict[str, Any] = {}


def disk_cached[**Arguments, Json](render: Callable[Arguments, Json]) -> Callable[Arguments, Json]:
    """Cache `render`, which must be pure and return a JSON-serialisable value."""

    @wraps(render)
    def render_cached(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Any:
        key = hash_text(repr((render.__name__, args, kwargs)))
        if key not in _used_entries:
            is_loaded = key in _loaded_entries
            _used_entries[key] = _loaded_entries[key] if is_loaded else render(*args, **kwargs)
        return _used_entries[key]

    return render_cached


@contextmanager
def open_disk_cache(directory: Path, versions: dict[str, str]) -> Iterator[None]:
    """Wrap one build. Unused entries are evicted, and a change to any renderer clears the cache."""
    signatures = [get_signature(str(file)) for file in sorted(Path(__file__).parent.rglob("*.py"))]
    renderer_digest = hash_text(repr((sorted(versions.items()), signatures)))
    file = directory / "rendered.json"
    _loaded_entries.clear()
    _used_entries.clear()
    with suppress(OSError, ValueError, LookupError, TypeError):
        _loaded_entries.update(orjson.loads(file.read_bytes())[renderer_digest])
    yield
    if _used_entries.keys() != _loaded_entries.keys():
        with suppress(OSError, TypeError):  # the cache is only an optimisation
            write_atomically(file, orjson.dumps({renderer_digest: _used_entries}))
