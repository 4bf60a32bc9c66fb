"""A course: its root directory, its settings and its snippets."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, product
from pathlib import Path, PurePosixPath

from tfguide.project.docs import Docs, find_config, read_docs
from tfguide.project.documents import (
    PAGE_SUFFIXES,
    DocumentKind,
    Documents,
    classify_file,
    find_documents,
    matches_globs,
)
from tfguide.project.settings import DEVICES, raise_setting_errors, read_settings
from tfguide.util.errors import (
    CourseError,
    Diagnostic,
    SourceLocation,
    create_error,
    describe_unknown,
)

DEVICE_VARIABLE = "TFGUIDE_DEVICE"
PRIVATE_REASON = "`homework` makes it private"


def _get_cpu_count() -> int:
    return os.process_cpu_count() or 1


@dataclass(frozen=True)
class Course:
    root: Path
    timeout: float = 900
    jobs: int = field(default_factory=_get_cpu_count)
    device: str = "auto"
    inputs: Sequence[str] = ()
    unchecked: Sequence[str] = ()
    execute: Sequence[str] = ()
    assets: Sequence[str] = ()
    homework: Sequence[str] = ()
    stderr: str = "show"
    records: str = ".tfguide/records"
    snippets: str = "snippets"
    exercises: str = "exercises"
    docs: Docs = field(default_factory=Docs)

    @classmethod
    def find(
        cls, start: Path | None = None, device: str | None = None, config: Path | None = None
    ) -> "Course":
        """Find the course that contains `start`. `device` overrides its setting, and `config`
        replaces its mkdocs.yml."""
        start = (start or Path.cwd()).resolve()
        root = find_root(start)
        if root is None:
            raise create_error(
                f"no course here: no pyproject.toml with a [tool.tfguide] table in {start} or "
                "above it. `tfguide new DIR` makes one, and `tfguide init` adds tfguide to a site"
            )
        course = cls(root, **read_settings(root / "pyproject.toml"))
        device = device or os.environ.get(DEVICE_VARIABLE) or course.device
        if device not in DEVICES:
            raise create_error(describe_unknown("device", device, DEVICES, DEVICE_VARIABLE))
        config = config or find_config(root)
        course = replace(course, device=device, docs=read_docs(root, config) if config else Docs())
        raise_setting_errors(root / "pyproject.toml", course._validate_layout())
        if config == find_config(root):  # another one may build only some of the pages
            raise_setting_errors(root / "pyproject.toml", course._validate_execute())
        return course

    @classmethod
    def load_or_default(cls, root: Path) -> "Course":
        """For a plain script, which runs even if the settings are invalid. Skips mkdocs.yml."""
        try:
            return cls(root, **read_settings(root / "pyproject.toml"))
        except CourseError:
            return cls(root)

    def _validate_layout(self) -> Iterator[tuple[str, str]]:
        names = ("snippets", "exercises", "records")
        paths = {name: (self.root / getattr(self, name)).resolve() for name in names}
        for name, other in combinations(names, 2):
            if paths[name] == paths[other]:
                message = f"'{name}' and '{other}' must differ; both are {getattr(self, name)!r}"
                yield f"{name}|{other}", message
        reserved = [self.docs.directory, f"{self.exercises}/checks", f"{self.exercises}/solutions"]
        for name, directory in product(names[:2], reserved):
            if Path(value := getattr(self, name)).is_relative_to(directory):
                yield name, f"'{name}' must be outside {directory}/, not {value!r}"
        for pattern in self.homework:  # a typo would publish a solution
            exercises = self.list_exercises()
            if not any(self._matches_exercise(pattern, it) for it in exercises):
                yield "homework", describe_unknown("exercise", pattern, exercises, "'homework'")

    def _validate_execute(self) -> Iterator[tuple[str, str]]:
        """After a typo or a rename, a page would be published untested."""
        docs = self.docs.directory
        pages = self.docs.list_files(self.root, PAGE_SUFFIXES) if self.execute else []
        for pattern in self.execute:
            if not any(matches_globs(f"{docs}/{page}", [pattern]) for page in pages):
                yield "execute", f"{pattern!r} in 'execute' matches no page in {docs}/"

    def _matches_exercise(self, pattern: str, name: str) -> bool:
        directories = ["", *(f"{self.exercises}/{it}" for it in ("", "checks/", "solutions/"))]
        aliases = (f"{it}{name}{suffix}" for it in directories for suffix in ("", ".py"))
        pattern = normalize_name(pattern)
        return any(PurePosixPath(normalize_name(it)).full_match(pattern) for it in aliases)

    def is_homework(self, name: str) -> bool:
        return any(self._matches_exercise(pattern, name) for pattern in self.homework)

    def is_private(self, path: str | Path) -> bool:
        """Whether the file at `path`, or its link target, may be part of a homework's solution."""
        return bool(self.homework) and (self.root / path).resolve() in self._private_files

    @cached_property
    def _private_files(self) -> set[Path]:
        """Helpers and backups too: all of `solutions/`, except other exercises' solutions."""
        directory = self.root / self.exercises / "solutions"
        solutions = {directory / f"{name}.py": name for name in self.list_exercises()}
        others = filter(Path.is_file, directory.rglob("*", recurse_symlinks=True))
        private = {file for file, name in solutions.items() if self.is_homework(name)}
        return {file.resolve() for file in private | (set(others) - solutions.keys())}

    @property
    def cache(self) -> Path:
        """The directory for machine-local state: outputs, digests and locks."""
        return self.root / ".tfguide"

    def make_cache(self) -> Path:
        if not (file := self.cache / ".gitignore").exists():
            self.cache.mkdir(exist_ok=True)
            file.write_text("# Only the records are of use to another machine.\n/*\n!/records\n")
        return self.cache

    def find_documents(self) -> Documents:
        return find_documents(self.root, self.docs, self.unchecked, self.execute)

    def classify_document(self, path: str) -> DocumentKind:
        return classify_file(self.root / path, matches_globs(path, self.execute))

    def find_scripts(self) -> dict[str, str]:
        files = sorted((self.root / self.snippets).glob("*.py"))
        paths = [f"{self.snippets}/{file.name}" for file in files]
        return {name: path for path in paths if (name := self.get_script_name(path))}

    def get_script_name(self, path: str) -> str | None:
        """Return the name of the script at the course-relative `path`, or None if not a snippet."""
        name = get_module_name(self.snippets, path)
        return None if name == "conftest" else name

    def list_exercises(self) -> list[str]:
        """Return their names. An exercise exists if its check does."""
        return [file.stem for file in (self.root / self.exercises).glob("checks/[!_.]*.py")]

    def find_snippets(self) -> dict[str, str]:
        """Map the name of each lesson that is run to its path. A notebook's name is its path, and
        so is that of a page whose stem is not unique."""
        snippets = self.find_scripts()
        lessons = {path: it for path, it in self.find_documents().lessons.items() if it.is_run}
        stems = Counter(Path(path).stem for path in [*snippets.values(), *lessons])
        for path, document in lessons.items():
            stem = Path(path).stem
            name = path if document.is_notebook or stems[stem] > 1 else stem
            snippets[normalize_name(name)] = path
        return snippets

    @staticmethod
    def get_aliases(snippets: dict[str, str]) -> dict[str, str]:
        """Map each snippet's name, path and stem to its name."""
        aliases = {Path(path).stem: name for name, path in reversed(snippets.items())}
        return aliases | {path: name for name, path in snippets.items()} | {n: n for n in snippets}

    def select_snippets(self, names: Sequence[str]) -> dict[str, str]:
        """Return the snippets in `names`, or all of them if `names` is empty."""
        snippets = self.find_snippets()
        aliases = self.get_aliases(snippets)
        if missing := [name for name in names if name not in aliases]:
            choices = [Path(path).stem for path in snippets.values()]
            unchecked = self.get_aliases({path: path for path in self.find_documents().lessons})
            raise CourseError(
                *(
                    Diagnostic(SourceLocation(unchecked[name]), "this page is not run")
                    if name in unchecked
                    else Diagnostic(None, describe_unknown("snippet", name, choices))
                    for name in missing
                )
            )
        return {aliases[name]: snippets[aliases[name]] for name in names} or snippets


def normalize_name(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # macOS and editors encode é differently


def get_module_name(directory: str, path: str) -> str | None:
    """Return the stem of `path` if it is a module directly in `directory`, and not a helper."""
    pattern = rf"{re.escape(normalize_name(directory))}/([^/_.][^/]*)\.py"
    return module[1] if (module := re.fullmatch(pattern, normalize_name(path))) else None


def find_root(start: Path) -> Path | None:
    for directory in (start, *start.parents):
        file = directory / "pyproject.toml"
        if file.is_file() and re.search(
            rb"(?m)^[^#\n]*tool\s*\.\s*\"?tfguide|^\[tool\]\s+tfguide", file.read_bytes()
        ):
            return directory
    return None
