"""Build and serve with MkDocs, as its own commands would."""

import logging
import sys
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path

import mkdocs.config
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException

from tfguide.build.builder import BuildResult
from tfguide.build.status import CourseStatus
from tfguide.integrations.mkdocs.plugin import TfguidePlugin
from tfguide.project.course import Course
from tfguide.project.docs import find_config
from tfguide.render.context import SiteContext
from tfguide.render.static import STATIC_DIRECTORY
from tfguide.util.errors import SourceLocation, create_error


def load_config(course: Course) -> MkDocsConfig:
    return mkdocs.config.load_config(str(_require_config_file(course)), strict=True)


def build_site(course: Course, result: Future[BuildResult]) -> Path:
    return _run_build(course, load_config(course), result)


def build_interactive_site(status: CourseStatus, context: SiteContext, directory: Path) -> None:
    """It is not strict, as a link may be to a file that a lesson has yet to write."""
    config = load_config(status.course)
    config.update(strict=False, site_dir=str(directory), site_url=None)
    config.extra_css.append(f"{STATIC_DIRECTORY}/learn/learn.css")
    config.extra_javascript.append(script := ExtraScriptValue(f"{STATIC_DIRECTORY}/learn/main.js"))
    script.type = "module"
    (result := Future[BuildResult]()).set_result(BuildResult(status, {}))
    _run_build(status.course, config, result, context)


def _run_build(
    course: Course,
    config: MkDocsConfig,
    result: Future[BuildResult],
    context: SiteContext | None = None,
) -> Path:
    from mkdocs.commands.build import build

    if not isinstance(plugin := config.plugins.get("tfguide"), TfguidePlugin):
        location = SourceLocation(_require_config_file(course).name)
        raise create_error("`plugins` must include tfguide", location)
    plugin.pending_build, plugin.prepared_context = (course, result), context
    config.plugins.on_startup(command="build", dirty=False)
    try:
        build(config)
    finally:
        config.plugins.on_shutdown()
    return Path(config.site_dir)


def serve_site(course: Course, server_address: str | None) -> None:
    from mkdocs.commands.serve import serve

    serve(str(_require_config_file(course)), dev_addr=server_address)


@contextmanager
def report_mkdocs_messages(level: int) -> Iterator[None]:
    """Print MkDocs' log from `level` upwards, and convert its exceptions to `CourseError`."""
    from pymdownx.snippets import SnippetMissingError  # type: ignore[import-untyped]

    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("%(message)s"))
    logger = logging.getLogger("mkdocs")
    logger.setLevel(level)
    logger.addHandler(handler)
    logger.propagate = False
    try:
        yield
    except MkDocsException as error:
        message = error.message.replace("Aborted with a BuildError!", "The build failed.")
        raise create_error(message) from None
    except SnippetMissingError:  # MkDocs has already logged the page and the missing include
        raise create_error("The build failed.") from None


def _require_config_file(course: Course) -> Path:
    if file := find_config(course.root):
        return file
    message = "is missing; a course needs one, with `plugins: [search, tfguide]`"
    raise create_error(message, SourceLocation("mkdocs.yml"))
