"""Markdown has the last word on what is code."""

import pytest
from pages import convert_page, plain_html


@pytest.mark.parametrize("text", ["a ``` {{ s.x }} ` b", "a `` $x < {{ s.x }}$ ` b"])
def test_a_form_stays_as_typed_between_unequal_runs_of_backticks(course, text):
    made = convert_page(course, text, values={"x": {"text": "7"}})
    assert "<code>" in made.html
    assert (made.diagnostics, made.html) == ([], plain_html(text))
