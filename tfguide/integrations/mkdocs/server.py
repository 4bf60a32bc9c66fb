"""Connect a `Preview` to MkDocs' live-reload server."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from threading import Thread
from typing import Any

import click
from mkdocs.livereload import LiveReloadServer
from watchdog.events import FileModifiedEvent, FileSystemEventHandler

from tfguide.integrations.preview import Preview


def is_livereload_enabled() -> bool:
    """MkDocs does not pass `--no-livereload` to plugins."""
    click_context = click.get_current_context(silent=True)
    return not click_context or click_context.params.get("livereload", True)


def attach_preview(
    server: LiveReloadServer, config_file: str, preview: Preview, update_pages: Callable[[], bool]
) -> None:
    """Give the main thread to the preview's event loop. The server's own loop moves to another
    thread, where it only holds back requests during an update, and then reloads the browsers."""
    build, serve = server.builder, server.serve
    # MkDocs already watches that file, so this returns its watch.
    watch = server.observer.schedule(FileSystemEventHandler(), config_file, recursive=True)

    def request_update() -> None:
        server.observer.event_queue.put((FileModifiedEvent(config_file), watch))

    def wait_for_update() -> None:
        future = Future[None]()
        preview.call_soon(
            partial(_resolve_future, future, preview.update_site, update_pages, build)
        )
        future.result()

    def run_loops(**options: Any) -> None:
        future = Future[None]()
        future.add_done_callback(lambda _: preview.call_soon(future.result))  # a port in use raises
        Thread(
            target=_resolve_future, args=[future, partial(serve, **options)], daemon=True
        ).start()
        preview.run_event_loop(request_update)

    vars(server).update(builder=wait_for_update, serve=run_loops, build_delay=0.005)


def _resolve_future(future: Future[None], function: Callable[..., Any], *arguments: Any) -> None:
    try:
        future.set_result(function(*arguments))
    except Exception as error:
        future.set_exception(error)
