"""Collect a course's tests, and start their runs. No snippet is ever imported into pytest."""

import mimetypes
import re
import tempfile
from collections.abc import Generator, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from functools import cache, partial
from pathlib import Path
from typing import Any

import pytest

from tfguide.exercises.discovery import Exercise
from tfguide.exercises.grading import prepare_answer
from tfguide.integrations.pytest.items import AnswerTest, BrokenTest, ClaimTest, PageTest, RunTest
from tfguide.integrations.pytest.runs import (
    COORDINATOR_KEY,
    FILTERS_KEY,
    STALE_NOTICE_KEY,
    RunCoordinator,
    RunKey,
    explain_ignored_stale,
    is_default_seed,
)
from tfguide.integrations.pytest.warning_filters import list_warning_filters
from tfguide.model.snippet import Snippet
from tfguide.project.course import Course, find_root, get_module_name
from tfguide.project.docs import find_config
from tfguide.project.documents import LESSON_SUFFIXES, PAGE_SUFFIXES
from tfguide.project.parsers import read_snippet
from tfguide.util.errors import CourseError, escape_workflow_commands

_SHARED_DIRECTORY_KEY = pytest.StashKey[str]()
_find_root = cache(find_root)


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    """pytest has just applied its `filterwarnings` and `-W`, and imported no test module yet."""
    config, root = session.config, session.config.rootpath
    config.stash[FILTERS_KEY] = filters = list_warning_filters()
    config.stash[STALE_NOTICE_KEY] = explain_ignored_stale(filters)
    if config.args_source is config.ArgsSource.TESTPATHS and _find_root(root) == root:
        with suppress(pytest.Collector.CollectError):  # collecting any file reports it
            config.args += map(str, _list_omitted_files(root, config))


def _list_omitted_files(root: Path, config: pytest.Config) -> Iterator[Path]:
    """Yield the course's files that have tests, and that are not in `testpaths` or ignored."""
    course, testpaths = _find_course(root), {root / it for it in config.args}
    checks = [Exercise(course, name).check_path for name in course.list_exercises()]
    tested_paths = {*_index_snippets(root), *_list_tested_pages(root), *checks}
    is_ignored = partial(config.hook.pytest_ignore_collect, config=config)
    for file in map(root.joinpath, sorted(tested_paths)):
        paths = [it for it in (file, *file.parents) if root in it.parents]
        exclusions = (it in testpaths or is_ignored(collection_path=it) for it in paths)
        if root not in testpaths and not any(exclusions):
            yield file


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
    collectors = yield
    root = file_path.suffix in LESSON_SUFFIXES and _find_root(file_path.parent)
    path = file_path.relative_to(root).as_posix() if root else ""
    if root and path in _index_snippets(root):
        return [SnippetFile.from_parent(parent, path=file_path)]
    if root and get_module_name(f"{_find_course(root).exercises}/checks", path):
        return [ExerciseFile.from_parent(parent, path=file_path)]
    if root and path in _list_tested_pages(root):
        collectors = [] if path.endswith(".py") else collectors  # pytest would import it
        return [*collectors, PageFile.from_parent(parent, path=file_path)]
    is_helper = root and path.startswith(f"{_find_course(root).snippets}/_")
    return [] if is_helper else collectors


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """Skip media directories, which are slow to scan, but never lessons under `norecursedirs`."""
    if _contains_only_media(collection_path) and _find_root(collection_path):
        return True
    if not any(fnmatch(collection_path.name, name) for name in config.getini("norecursedirs")):
        return None
    ignored = [Path(path).resolve() for path in config.getoption("ignore") or ()]
    root = _find_root(collection_path.parent)
    lessons = [root / path for path in _index_snippets(root)] if root else []
    contains_lesson = any(collection_path in lesson.parents for lesson in lessons)
    return False if contains_lesson and collection_path not in ignored else None


def _contains_only_media(directory: Path) -> bool:
    if not directory.is_dir():
        return False
    suffixes = {file.suffix for file in directory.glob("[!.]*")}
    mime_types = (mimetypes.guess_file_type(f"file{suffix}")[0] or "" for suffix in suffixes)
    return bool(suffixes) and all(it.startswith(("image/", "audio/")) for it in mime_types)


@cache
def _find_course(root: Path, device: str | None = None) -> Course:
    try:
        return Course.find(root, device)
    except CourseError as error:  # without valid settings, the lessons cannot be found
        raise pytest.Collector.CollectError(str(error)) from None


@cache
def _index_snippets(root: Path) -> dict[str, str]:
    return {path: name for name, path in _find_course(root).find_snippets().items()}


@cache
def _list_tested_pages(root: Path) -> set[str]:
    """Return the pages that may have directives, which an included file may have too."""
    docs, documents = _find_course(root).docs, _find_course(root).find_documents()
    paths = {f"{docs.directory}/{it}" for it in docs.list_files(root, PAGE_SUFFIXES)}
    paths = {*paths, *documents.lessons} - {*documents.paired_files, *documents.unpublished}
    pages = filter(lambda it: (root / it).is_file(), paths if find_config(root) else ())
    return {path for path in pages if re.search(rb"\{\{|8<-", (root / path).read_bytes())}


def _load_course(file: pytest.File) -> Course:
    return _find_course(_find_root(file.path.parent), file.config.option.tfguide_device)


class PageFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        course = _load_course(self)
        path = self.path.relative_to(course.root).as_posix()
        if path in _list_tested_pages(course.root):
            page = path.removeprefix(f"{course.docs.directory}/")
            yield PageTest.from_parent(self, name="directives resolve", course=course, page=page)


class SnippetFile(PageFile):
    def collect(self) -> Iterator[pytest.Item]:
        course = _load_course(self)
        path = self.path.relative_to(course.root).as_posix()
        try:
            snippet = read_snippet(course, _index_snippets(course.root)[path], path)
            statements: list[str | None] = [*snippet.claims] or [None]
        except CourseError as error:  # a collection error would stop the other lessons
            yield BrokenTest.from_parent(self, name="runs", error=error)
            return
        for seed in self._list_seeds(snippet):
            run_key = RunKey(course.root, snippet.name, seed)
            for statement in statements:
                name = "runs" if statement is None else escape_workflow_commands(statement)
                if seed is not None:
                    name += f"[seed={seed}]"
                yield ClaimTest.from_parent(
                    self,
                    name=name,
                    nodeid=f"{self.nodeid}::{name}",  # the default breaks --last-failed on brackets
                    course=course,
                    snippet=snippet,
                    run_key=run_key,
                    statement=statement,
                )
        yield from super().collect()

    def _list_seeds(self, snippet: Snippet) -> list[int | None]:
        count = self.config.option.tfguide_seeds
        if not count or "SEED" not in snippet.parameters:
            return [None]
        seeds: list[int | None] = [*range(count)]
        if self.config.option.tfguide_record and not any(
            is_default_seed(s, snippet) for s in seeds
        ):
            seeds.append(None)  # a record requires the default seed
        return seeds


class ExerciseFile(pytest.File):
    """An exercise's check file. Its starter and solution may be missing."""

    def collect(self) -> Iterator[pytest.Item]:
        exercise = Exercise(_load_course(self), self.path.stem)
        for name, path in {
            "the solution passes": exercise.solution_path,
            "the starter does not pass": exercise.starter_path,
        }.items():
            must_pass = path == exercise.solution_path
            if must_pass and exercise.is_homework and not (exercise.course.root / path).exists():
                continue
            try:
                if must_pass:
                    exercise.parse_file(path)
                else:
                    exercise.read_starter()  # it must exist, but need not parse
                answer = prepare_answer(exercise, path)
            except CourseError as error:
                yield BrokenTest.from_parent(self, name=name, error=error)
                continue
            if isinstance(answer, Snippet):
                yield AnswerTest.from_parent(
                    self,
                    name=name,
                    course=exercise.course,
                    snippet=answer,
                    run_key=RunKey(exercise.course.root, answer.name, must_pass=must_pass),
                )


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items.sort(key=lambda item: isinstance(item, PageTest))  # they wait for every lesson


@pytest.hookimpl(wrapper=True, trylast=True)  # within pytest-cov's, which then saves the data
def pytest_runtestloop(session: pytest.Session) -> Generator[None, Any, Any]:
    """Start every selected snippet at once; each test then waits for its own."""
    config = session.config
    tests = [item for item in session.items if isinstance(item, RunTest)]
    if config.option.collectonly:
        return (yield)
    targets = {test.run_key: (test.course, test.snippet) for test in tests}
    with RunCoordinator(targets, config) as coordinator:
        config.stash[COORDINATOR_KEY] = coordinator
        return (yield)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    """Give pytest-xdist's workers a directory in which to share outcomes."""
    config = node.config
    if _SHARED_DIRECTORY_KEY not in config.stash:
        directory = tempfile.TemporaryDirectory(prefix="tfguide-")
        config.add_cleanup(directory.cleanup)
        config.stash[_SHARED_DIRECTORY_KEY] = directory.name
    node.workerinput["tfguide_directory"] = config.stash[_SHARED_DIRECTORY_KEY]
