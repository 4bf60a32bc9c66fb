"""`tfguide learn`."""

import logging
import os
from importlib.util import find_spec

from tfguide.project.course import Course
from tfguide.util.errors import create_error


def serve_lessons(course: Course, address: str | None, opens_browser: bool) -> int:
    if not (find_spec("jupyter_server") and find_spec("ipykernel")):
        command = "python -m pip install jupyter-server ipykernel"
        raise create_error(f"`tfguide learn` needs the extra `learn`. Install it with: {command}")
    host, _, port = (address or "").rpartition(":")
    if address and not (host and port.isdecimal() and int(port) < 2**16):
        raise create_error(f"-a {address}: expected IP:PORT, such as 127.0.0.1:8800")
    from tfguide.integrations.learn.server import serve_course
    from tfguide.integrations.mkdocs.commands import report_mkdocs_messages

    os.chdir(course.root)  # Markdown extensions resolve their paths from here
    with report_mkdocs_messages(logging.ERROR):
        serve_course(course, (host.strip("[]"), int(port)) if address else None, opens_browser)
    return 0
