"""The `--8<--` includes of pymdownx.snippets."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from tfguide.project.course import PRIVATE_REASON, Course
from tfguide.util.errors import SourceLocation, create_error


def expand_includes(course: Course, code: str, location: SourceLocation) -> str:
    """Expand the includes in a fence's `code` before it runs, as its page would."""

    def refuse_include(message: str, _path: str) -> NoReturn:
        raise PermissionError(message)

    if "8<-" not in code or (options := course.docs.include_options) is None:
        return code
    from markdown import Markdown  # slow to import

    paths = options.get("base_path")  # `!relative` loads as None
    try:
        bases = [Path(course.root, it or "") for it in (paths if type(paths) is list else [paths])]
        options = options | {"base_path": bases, "check_paths": True}
        options |= {"auto_append": [], "url_download": False}
        name = "pymdownx.snippets"
        converter = Markdown(extensions=[name], extension_configs={name: options})
        restrict_includes(converter, course, refuse_include)
        return "\n".join(converter.preprocessors["snippet"].run(code.split("\n"))).rstrip("\n")
    except Exception as error:  # the errors of its options and of its files share no base class
        raise create_error(f"this fence's include failed: {error}", location) from None


def restrict_includes(
    md: Any,
    course: Course,
    on_private: Callable[[str, str], None],
    on_missing: Callable[[], None] = lambda: None,
) -> None:
    """Call `on_private` with a message and the path, instead of including a homework's solution.
    pymdownx.snippets resolves each include, nested or not, with `get_snippet_path`."""
    if "snippet" not in md.preprocessors:
        return
    preprocessor = md.preprocessors["snippet"]
    resolve_path = preprocessor.get_snippet_path

    def resolve_public_path(path: str) -> str | None:
        file: str | None = resolve_path(path)
        if not file:
            on_missing()
        if not (file and course.is_private(Path(file).absolute())):
            return file
        on_private(f"{path} cannot be included, as {PRIVATE_REASON}", path)
        preprocessor.check_paths = False  # or it would also report the file as missing
        return None

    preprocessor.get_snippet_path = resolve_public_path
