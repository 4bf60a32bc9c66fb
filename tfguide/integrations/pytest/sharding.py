"""`--shard I/N`: select one shard of the test files."""

from collections import defaultdict
from pathlib import Path

import pytest

from tfguide.integrations.pytest.items import PageTest, RunTest
from tfguide.project.dependencies import DependencyGraph


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if shard := config.option.tfguide_shard:
        # Every shard tests the pages, as only it has the values of its lessons.
        tests = [item for item in items if not isinstance(item, PageTest)]
        paths = set(shard.select_names(_find_dependencies(tests)))
        deselected = dict.fromkeys(it for it in tests if it.path.as_posix() not in paths)
        config.hook.pytest_deselected(items=list(deselected))
        items[:] = [item for item in items if item not in deselected]


def pytest_sessionfinish(session: pytest.Session) -> None:
    """A matrix may have more jobs than the course has lessons."""
    is_empty = session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED
    if is_empty and (shard := session.config.option.tfguide_shard) and shard.number > 1:
        session.exitstatus = pytest.ExitCode.OK


def _find_dependencies(items: list[pytest.Item]) -> dict[str, set[str]]:
    dependencies: defaultdict[str, set[str]] = defaultdict(set)
    graphs: dict[Path, DependencyGraph] = {}
    for item in items:
        files = dependencies[item.path.as_posix()]
        if isinstance(item, RunTest):
            if (root := item.course.root) not in graphs:
                graphs[root] = DependencyGraph(item.course)
            names = graphs[root].list_shard_members(item.snippet)
            files.update((root / graphs[root].paths[name]).as_posix() for name in names)
    return dependencies
