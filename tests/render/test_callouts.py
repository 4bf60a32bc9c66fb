"""The callouts of Quarto and MyST are admonitions."""

import pytest
from bs4 import BeautifulSoup
from markdown import markdown

from tfguide.project.parsers.prose import ProseFilter
from tfguide.render.syntax.callouts import rewrite_callouts
from tfguide.util.errors import CourseError, SourceLocation


def convert_text(text):
    """Return the parsed HTML, and the lines that have notices."""
    prose_filter = ProseFilter("page")
    text = rewrite_callouts(prose_filter.filter_text(text, SourceLocation("a.md", 1)), False)
    extensions = ["admonition", "pymdownx.details", "pymdownx.superfences"]
    soup = BeautifulSoup(markdown(text, extensions=extensions), "html.parser")
    return soup, [notice.location.line for notice in prose_filter.notices]


@pytest.mark.parametrize(
    ("text", "selector", "title"),
    [
        ("::: {.callout-note}\nBody\n:::", "div.note", "Note"),
        (":::callout-caution\n## Hot\n\nBody\n:::", "div.warning", "Hot"),
        ("::: {#a .callout-tip title='A \"b\"' collapse=true}\nBody\n:::", "details.tip", 'A "b"'),
        ('::: {.callout-tip collapse="false"}\nBody\n:::', "details[open]", "Tip"),
        ("```{important}\nBody\n```", "div.info", "Important"),
        ("```{Caution}\nBody\n```", "div.warning", "Caution"),
        ("```{note}\n---\nclass: [dropdown]\nname: a\n---\nBody\n```", "details.note", "Note"),
        ("```{seealso} Body\n```", "div.info", "See also"),
        (":::{admonition} Why\n:class: dropdown hint\n\nBody\n:::", "details.tip", "Why"),
        ("~~~{dropdown} More\n:open:\nBody\n~~~", "details[open]", "More"),
        ("````{note}\n```{tip}\nBody\n```\n````", ".note > .tip", "Tip"),
        ("> ```{note}\n> Body\n> ```\n", "blockquote > .note", "Note"),
        ("- Item\n\n    ::: {.callout-note}\n    Body\n    :::", "li > .note", "Note"),
    ],
)
def test_a_callout_has_its_style_title_and_content(text, selector, title):
    soup, notices = convert_text(f"Before\n\n{text}\nAfter")
    assert [*soup.select_one(selector).stripped_strings] == [title, "Body"]
    assert soup.find_all(recursive=False)[-1].text == "After" and not notices


def test_code_in_a_callout_stays_code():
    soup, _ = convert_text("````{note}\n```text\n:::\n    b\n```\n````")
    assert soup.select_one(".note code").text.rstrip() == ":::\n    b"


def test_an_example_stays_as_typed():
    soup, notices = convert_text("````text\n```{note}\nA\n```\n::: {.callout-note}\n:::\n````")
    assert not (soup.select(".note") or notices) and "```{note}" in soup.code.text


def test_hidden_content_in_a_callout_is_removed():
    soup, _ = convert_text("```{note}\nShown\n::: {.content-hidden}\nSecret\n:::\n```")
    assert [*soup.stripped_strings] == ["Note", "Shown"]


@pytest.mark.parametrize("option", [":tags: [remove-cell]", "---\ntags: [remove_cell]\n---"])
@pytest.mark.parametrize("fence", ["```", ":::"])
def test_a_tag_that_would_remove_a_callout_is_an_error(fence, option):
    with pytest.raises(CourseError, match=r"a\.md:[23]: .* could hide content"):
        convert_text(f"{fence}{{note}}\n{option}\nSecret\n{fence}")


def test_a_reference_to_a_callout_gets_a_notice():
    assert convert_text("::: {#tip-a .callout-tip}\nA\n:::\nSee @tip-a.")[1] == [4]


GENERATED_MARKDOWN = r"""
```{python}
#| output: asis
import sys
from IPython.display import Markdown
print("::: {.callout-tip collapse=true}\n| a |\n|---|")
print("A warning", file=sys.stderr)
print("| 1 |\n:::\n::: {.content-hidden}\n" + "printed secret".upper() + "\n:::")
Markdown("Shown\n\n::: {.hidden}\n" + "displayed secret".upper() + "\n:::")
```
"""


def test_generated_markdown_has_callouts_and_hidden_blocks(course):
    course.write_page(GENERATED_MARKDOWN)
    course.build()
    article = course.parse_article()
    assert article.select_one("details.tip td").text == "1"
    assert article.select(".tfg-rich")[-1].text == "Shown"
    assert "A warning" in article.select_one(".tfg-stderr").text
    assert "SECRET" not in article.text + course.read("site/downloads/index.ipynb")


@pytest.mark.parametrize("shown_cell", ["opening", "other"])
def test_a_generated_hidden_block_must_end_in_its_output(course, shown_cell):
    course.write_snippet("a", "# %% other\n1\n# %% opening\n#| output: asis\nprint('::: hidden')")
    course.write_page(f"{{{{ cell a.{shown_cell} }}}}")
    output = course.tfguide("build", status=1)
    assert "output of snippets/a.py:3: this hidden block" in output and "Traceback" not in output


def test_an_unclosed_callout_gets_a_notice():
    soup, notices = convert_text("A\n\n::: {.callout-note}\nB")
    assert "callout-note" in soup.text and notices == [3]


def test_callouts_work_in_a_notebook_and_around_a_cell(course):
    course.write("docs/a.py", "# %% [markdown]\n# ```{tip}\n# Try:\n# * one\n# ```\n\n# %%\n1\n")
    course.write_page("::: {.callout-note}\n```{python}\nprint(6 * 7)\n```\n:::\n")
    assert "Notice" not in course.tfguide("build")
    assert course.parse_article("a/index.html").select_one(".tip li").text == "one"
    assert course.parse_article().select_one(".note samp").text == "42"
    assert "> **Tip**" in course.read("site/downloads/a.ipynb")
