"""`tfguide record` and `tfguide status`."""

from collections.abc import Sequence

from tfguide.build.plan import BuildRequest
from tfguide.build.scanner import Scanner
from tfguide.project.course import Course
from tfguide.project.dependencies import DependencyGraph
from tfguide.project.shards import Shard
from tfguide.util.errors import CourseError, summarize_list
from tfguide.util.terminal import GREEN, RED, print_line


def update_records(course: Course, names: Sequence[str], force: bool, shard: Shard) -> int:
    from tfguide.build.builder import Builder  # `status` has no need of it
    from tfguide.cli.progress import show_progress

    graph, selected = DependencyGraph(course), course.select_snippets(names)
    chosen = shard.select_names(
        {it: graph.list_shard_members(it) if shard.total > 1 else () for it in selected}
    )
    with Builder(course, print_line) as builder, show_progress(builder):
        request = BuildRequest(chosen, forced=chosen if force else (), keeps_lock=True)
        course_status = builder.submit(request).result().status
        if not names and shard.total == 1:
            _delete_orphans(builder.scanner)
    if diagnostics := course_status.get_diagnostics(chosen):
        raise CourseError(*diagnostics)
    which = "The" if len(chosen) == len(graph.paths) else f"The {len(chosen)} chosen"
    print_line(f"{which} records are up to date in {course.records}")
    return 0


def _delete_orphans(scanner: Scanner) -> None:
    scanner.private_records.delete_orphans()
    scanner.failures.records.delete_orphans()
    if names := scanner.records.delete_orphans():
        print_line(f"Deleted the records of lessons that no longer exist: {', '.join(names)}")


def print_status(course: Course) -> int:
    scanner = Scanner(course, print_line)
    lessons = scanner.scan_course().snippets
    scanner.digests.save()
    width = max(map(len, lessons), default=0)
    for name, lesson in lessons.items():
        if lesson.diagnostics:
            print_line(f"{name:{width}}  broken: {summarize_list(lesson.diagnostics)}", RED)
        elif lesson.stale_reasons:
            print_line(f"{name:{width}}  stale: {summarize_list(lesson.stale_reasons)}", RED)
        else:
            print_line(f"{name:{width}}  fresh", GREEN)
        if failure := lesson.failure:
            for message in filter(None, [*failure.failed_claims, failure.error]):
                print_line(f"{'':{width}}    {message}")
    return int(any(lesson.diagnostics for lesson in lessons.values()))
