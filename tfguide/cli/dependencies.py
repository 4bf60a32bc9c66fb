"""`needs()` in a plain script starts this, to check out the outputs of the snippets named."""

import sys

from tfguide.build.builder import Builder
from tfguide.build.plan import BuildRequest
from tfguide.project.course import Course
from tfguide.project.dependencies import DependencyGraph
from tfguide.runtime.standalone import READY_LINE
from tfguide.util.errors import CourseError
from tfguide.util.interrupts import install_interrupt_handlers
from tfguide.util.terminal import print_line


def check_out_dependencies(course: Course, aliases: list[str], is_script: bool) -> None:
    """Other commands wait for a script, but not for a Jupyter session, which may last for days."""
    graph = DependencyGraph(course)
    direct_names = list(map(graph.resolve_name, aliases))
    names = [
        it
        for name in direct_names
        for it in (*graph.list_dependencies(graph.get_snippet(name)), name)
    ]
    request = BuildRequest(names, outputs_of=names, updates_records=False, keeps_lock=is_script)
    with Builder(course, print_line) as builder:
        if diagnostics := builder.submit(request).result().status.get_diagnostics(names):
            raise CourseError(*diagnostics)
        print_line(READY_LINE)
        if is_script:
            builder.executor.close()
            sys.stdin.readline()


if __name__ == "__main__":
    install_interrupt_handlers()
    try:
        check_out_dependencies(Course.find(), sys.argv[2:], is_script=sys.argv[1] == "script")
    except KeyboardInterrupt:
        sys.exit(130)
    except CourseError as failure:
        sys.exit(str(failure))
