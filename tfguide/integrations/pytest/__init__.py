"""The pytest plugin. pytest loads it in every project, so it is inactive outside a course."""

import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from tfguide.project.course import find_root
from tfguide.project.settings import DEVICES
from tfguide.project.shards import Shard


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser, args: list[str]
) -> Generator[None, Any, Any]:
    directory = early_config.invocation_params.dir
    paths = [Path(directory, arg.partition("::")[0]) for arg in args if not arg.startswith("-")]
    # Before Python 3.14, `Path.exists` raises for an option's value that is too long for a path.
    if not any(find_root(path.resolve()) for path in [directory, *filter(os.path.exists, paths)]):
        return (yield)
    from tfguide.integrations.pytest import collection, reports, sharding

    for plugin in (collection, reports, sharding):
        early_config.pluginmanager.register(plugin)
    result = yield  # loads each conftest.py
    _add_options(parser)
    return result


def _add_options(parser: pytest.Parser) -> None:
    """If the project has its own `--device`, for example, ours is `--tfguide-device`."""
    group, taken_names = parser.getgroup("tfguide"), vars(parser.parse_known_args([]))

    def add_option(name: str, summary: str, **options: Any) -> None:
        flag = f"--tfguide-{name}" if name in taken_names else f"--{name}"
        group.addoption(flag, dest=f"tfguide_{name}", help=summary, **options)

    add_option("device", "where snippets run", choices=DEVICES)
    add_option("seeds", "run with SEED = 0 to N-1", type=_parse_count, metavar="N")
    add_option("record", "save each passing run as a record", action="store_true")
    add_option("stale", "run only what has no fresh record", action="store_true")
    add_option("shard", "run shard I of N", type=Shard.parse, metavar="I/N")


def _parse_count(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise pytest.UsageError(f"--seeds requires a positive integer, not {text}")
    return int(text)
