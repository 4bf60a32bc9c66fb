"""`tfguide init`: add tfguide to an existing MkDocs site."""

import os
import tomllib
from pathlib import Path

from tfguide.cli.plugin_list import add_plugin
from tfguide.cli.workflow import create_workflow
from tfguide.project.docs import find_config, read_docs
from tfguide.project.documents import find_documents
from tfguide.util import git
from tfguide.util.errors import CourseError, SourceLocation, create_error, diagnose_encoding
from tfguide.util.terminal import print_line

_WORKFLOW = ".github/workflows/tfguide.yml"


def initialize_site(root: Path) -> int:
    """Compute every edit before writing any, so that an error leaves all files unchanged."""
    if not (config := find_config(root)):
        raise create_error(f"no mkdocs.yml in {root}; to start a site, run `tfguide new DIR`")
    lessons = find_documents(root, read_docs(root, config), (), ()).lessons
    texts = {it: _read_text(root / it) for it in (config.name, "pyproject.toml", ".gitignore")}
    edits = {config.name: (add_plugin(config, texts[config.name]), "added tfguide to `plugins`")}
    pyproject = _parse_toml(texts["pyproject.toml"])
    notes = ["Add tfguide to the dependencies of your docs, wherever the site is built."]
    if not (isinstance(tools := pyproject.get("tool"), dict) and "tfguide" in tools):
        edits["pyproject.toml"] = _add_settings(root, texts["pyproject.toml"])
        notes += [f"{path} is now a lesson, and runs." for path, it in lessons.items() if it.is_run]
        notes += ["To run a page's `python` fences, list it under `execute` in pyproject.toml."]
    if ".tfguide" not in texts[".gitignore"]:
        edits[".gitignore"] = _append_lines(texts[".gitignore"], ".tfguide/"), "added .tfguide/"
    workflows = (root / _WORKFLOW).parent.glob("*.y*ml")
    if git.get_repository_prefix(str(root)):
        notes.append("No workflow was written, as this is not the root of its repository.")
    elif not any(it == root / _WORKFLOW or b"tfguide diff" in it.read_bytes() for it in workflows):
        workflow = create_workflow(root, pyproject)
        edits = {_WORKFLOW: (workflow, "runs the tests and reports on pull requests")} | edits
        notes.append(f"In {_WORKFLOW}, check `INSTALL`, and that GitHub can reach tfguide's URL.")

    edits = {path: edit for path, edit in edits.items() if edit[0] != texts.get(path)}
    for path in edits:
        if (root / path).exists() and not os.access(root / path, os.W_OK):
            raise create_error("is read-only, so no file was changed", SourceLocation(path))
    for path, (text, summary) in edits.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())  # in place, which keeps links and modes
        print_line(f"{'Changed' if texts.get(path) else 'Created'} {path}: {summary}")
    print_line("\n".join(["", *notes]) if edits else "tfguide is already set up; nothing changed.")
    return 0


def _add_settings(root: Path, text: str) -> tuple[str, str]:
    """The project's own `snippets/` or `exercises/` must not be taken for tfguide's."""
    moved = [f'{it} = "tfguide-{it}"' for it in ("snippets", "exercises") if (root / it).exists()]
    text = _append_lines(text, *[""] * bool(text), "[tool.tfguide]", "execute = []", *moved)
    _parse_toml(text)
    return text, ", ".join(["added [tool.tfguide]", *moved])


def _parse_toml(text: str) -> dict[str, dict[str, object]]:
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        message = f"cannot add a [tool.tfguide] table, so no file was changed: {error}"
        raise create_error(message, SourceLocation("pyproject.toml")) from None


def _read_text(file: Path) -> str:
    """Line endings and a BOM are kept."""
    try:
        return file.read_bytes().decode() if file.exists() else ""
    except UnicodeDecodeError as error:
        raise CourseError(diagnose_encoding(file.name, error)) from None


def _append_lines(text: str, *lines: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    return text + (newline if text[-1:] not in ("", "\n") else "") + newline.join([*lines, ""])
