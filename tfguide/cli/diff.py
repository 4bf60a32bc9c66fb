"""`tfguide diff`."""

import sys
from collections.abc import Container
from dataclasses import replace
from typing import TYPE_CHECKING

from tfguide.build.scanner import Scanner
from tfguide.diff.comparison import compare_records
from tfguide.diff.formats import format_markdown, format_text
from tfguide.diff.old_records import load_old_records
from tfguide.diff.report import create_report
from tfguide.project.course import Course
from tfguide.render.context import create_site_context
from tfguide.util.terminal import print_line, print_warning

if TYPE_CHECKING:
    from tfguide.render.syntax.sentences import Sentence


def print_diff(
    course: Course, old: str, output_format: str, is_frozen: bool, has_exit_code: bool
) -> int:
    old_records = load_old_records(course, old)
    status = Scanner(course, print_warning).scan_course(is_frozen=is_frozen)

    def find_sentences(names: Container[str]) -> list["Sentence"]:
        from tfguide.integrations.mkdocs.parsing import search_sentences  # slow to import

        latest = {name: replace(it, entry=it.latest_entry) for name, it in status.snippets.items()}
        return search_sentences(create_site_context(replace(status, snippets=latest)), names)

    lessons = compare_records(status.snippets, old_records, find_sentences)
    blocks = list(create_report(old, lessons))
    if output_format == "markdown":
        sys.stdout.buffer.write(format_markdown(blocks))  # UTF-8, in every locale
    elif output_format == "html":
        from tfguide.diff.html_page import format_html  # slow to import

        sys.stdout.buffer.write(format_html(f"Changes since {old}", blocks))
    else:
        print_line("\n".join(format_text(blocks)))
    return int(has_exit_code and any(it.has_changed or it.stale_reason for it in lessons))
