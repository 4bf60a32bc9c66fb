"""`tfguide new`: a working copy of the course, or a one-lesson starter."""

import shlex
import shutil
from pathlib import Path

from tfguide.project.docs import find_config
from tfguide.util.errors import CourseError, Diagnostic, SourceLocation, create_error
from tfguide.util.git import get_install_url
from tfguide.util.terminal import print_line

_PACKAGE = Path(__file__).parent.parent
# A wheel bundles the course in the package; in a checkout it is in the parent directory.
_COURSE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
STARTER = _PACKAGE / "starter"
_WORKFLOWS = [f".github/workflows/{name}.yml" for name in ("pull-request", "publish", "weekly")]
_REQUIREMENTS_HEADER = """\
# The workflows install tfguide from here, so it must be a URL that they can reach,
# such as git+https://github.com/OWNER/tfguide
"""


def create_course(directory: Path, is_blank: bool) -> int:
    if config := find_config(directory):
        message = "already exists, so nothing was written; to add tfguide, run `tfguide init` there"
        raise create_error(message, SourceLocation(str(config)))
    files = _find_files(_COURSE, ".devcontainer", ".gitattributes", *_WORKFLOWS)
    files |= _find_files(STARTER, "pyproject.toml")
    if is_blank:
        files |= _find_files(STARTER, "mkdocs.yml", "docs", "snippets")
    else:
        files |= _find_files(_COURSE, "mkdocs.yml", "docs", "snippets", "exercises")
    extras = "" if is_blank else "[lessons]"
    texts = {
        ".gitignore": ".venv/\n.tfguide/\n/site/\n/saved/\n__pycache__/\n",
        "requirements.txt": f"{_REQUIREMENTS_HEADER}{format_requirement(extras)}\n",
    }

    targets = [directory / path for path in [*files, *texts]]
    if conflicts := sorted(set(filter(None, map(_find_conflict, targets)))):
        message = "already exists, so nothing was written; choose another directory"
        raise CourseError(*(Diagnostic(SourceLocation(str(it)), message) for it in conflicts[:5]))
    for path, source in files.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, directory / path)
    for path, text in texts.items():
        (directory / path).write_text(text, "utf-8")

    print_line(f"Wrote {'a starter' if is_blank else 'the course'} in {directory}. Next:\n")
    print_line(f"  cd {shlex.quote(str(directory))}")
    print_line(
        f"  tfguide run {'first' if is_blank else 'tensors'}\n  tfguide serve\n  tfguide learn"
    )
    return 0


def _find_files(base: Path, *names: str) -> dict[str, Path]:
    paths = (path for name in names for path in [base / name, *(base / name).rglob("*")])
    files = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return {file.relative_to(base).as_posix(): file for file in files}


def _find_conflict(target: Path) -> Path | None:
    if target.exists() or target.is_symlink():
        return target
    return next((parent for parent in target.parents if parent.is_file()), None)


def format_requirement(extras: str = "") -> str:
    return f"tfguide{extras} @ {get_install_url() or 'git+https://github.com/OWNER/tfguide'}"
