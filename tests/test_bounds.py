"""Text that once took quadratic time or far more memory than its size. At these sizes, a quadratic
step would take hours."""

import tracemalloc
from types import SimpleNamespace

import pytest

from tfguide.execution.privacy import shorten_paths
from tfguide.execution.text import clean_output
from tfguide.model.record import Record, parse_record, serialize_record
from tfguide.render.context import DirectiveError
from tfguide.render.directives import DirectiveParser
from tfguide.render.inline_svg import convert_figures


@pytest.mark.parametrize("line_count", [10_000, 800_000])
def test_long_output_is_saved_in_a_few_times_its_size(line_count):
    output = {"output_type": "stream", "name": "stdout", "text": "a line of output\n" * line_count}
    record = Record("a.py", [{"name": None, "code": "", "outputs": [output]}])
    tracemalloc.start()
    try:
        content, _ = serialize_record(record)
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < 20 * len(output["text"])
    assert parse_record(content, None) == record


def test_a_long_line_that_resembles_paths_is_kept():
    job = SimpleNamespace(root="/sandbox", course_root="/course")
    line = "-packages " + "+/" * 500_000
    assert shorten_paths(f"{line} /x/site-packages/a.py", job) == f"{line} a.py"


def test_a_long_line_that_resembles_a_progress_bar_is_kept():
    line = f"s/s\n1/1 ━ {'1' * 1_000_000}"
    assert clean_output(line.encode()) == line


def test_unclosed_drawings_and_long_whitespace_are_kept():
    markup = "<svg " * 100_000 + " " * 1_000_000 + "<figcaption>" * 100_000
    assert convert_figures(markup) == markup


def test_an_index_of_many_quotes_is_refused():
    with pytest.raises(DirectiveError):
        DirectiveParser({"a"}, "a", ()).parse("{{ a.b[" + '"' * 300 + " }}")
