"""At the end of a build, check out its outputs and delete those that nothing refers to."""

from collections.abc import Callable, Sequence

from tfguide.build.plan import BuildRequest
from tfguide.build.scanner import Scanner
from tfguide.build.status import CourseStatus, SnippetStatus
from tfguide.cache.checkout import Checkout
from tfguide.cache.repository import merge_outputs
from tfguide.cache.store import OutputStore
from tfguide.util.errors import summarize_list


def check_out_results(
    request: BuildRequest,
    status: CourseStatus,
    results: Sequence[SnippetStatus],
    scanner: Scanner,
    report: Callable[[str], None],
) -> bool:
    """`results` are those of `request.runs`. Return whether an output became an author's file."""
    names = [*request.outputs_of, *(name for it in results for name in it.dependencies)]
    entries = [*status.get_entries(None if request.updates_records else names).values()]
    run_entries = (
        [] if request.updates_records else [it.run_entry for it in results if it.run_entry]
    )
    has_released = False
    with scanner.tree_lock:
        if request.checkout == "retained":
            scanner.manifest.retained = sorted(
                {*scanner.manifest.retained, *merge_outputs(run_entries)}
            )
        if request.checkout != "none":
            checkout = Checkout(status.course, scanner.manifest, [*entries, *run_entries])
            has_released = request.updates_records and checkout.remove_obsolete()
            if conflicts := checkout.write_outputs():
                paths = summarize_list(conflicts)
                report(f"Not overwritten: {paths}. Delete your file to get the snippet's version")
    _prune_store(status, scanner, request.updates_records)
    return has_released


def _prune_store(status: CourseStatus, scanner: Scanner, has_all_records: bool) -> None:
    store = OutputStore(status.course.cache)
    digests = store.list_digests() - {entry.record.made for entry in status.get_entries().values()}
    for name in status.course.find_snippets() if digests else ():
        lesson = status.snippets.get(name)
        if has_all_records and lesson and not lesson.stale_reasons and lesson.has_outputs:
            scanner.private_records.delete(name)
        for repository in (scanner.records, scanner.private_records):
            if metadata := repository.get_metadata(name):
                digests.discard(metadata.made)
    for digest in digests:
        store.delete(digest)
