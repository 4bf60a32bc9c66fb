"""Under `serve`, an edit converts only the pages that it outdates, and the result is the same."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from previews import start_preview
from support import notebook, wait_for

WHOLE_SITE = None
PAGES = ["", "a/", "b/", "book/", "glossary/"]
SETTINGS = """
    site_name: Test
    theme: {name: material, custom_dir: theme}
    plugins: [search, tfguide]
    markdown_extensions: [pymdownx.snippets: {check_paths: true}]
"""
TEMPLATE = "{%% extends 'base.html' %%}{%% block announce %%}%s{%% endblock %%}"
WRITER = "open('model.txt', 'w').write('weights')\nprint('%s')"
# Each edit: a file, its new content, a page, the text that it gains, and the converted pages.
EDITS = [
    ("docs/index.md", "# Home\n\nA loss of $x^2$.", "", "A loss of", {"index.md"}),
    ("docs/a.md", "# A\n\nNow {{ a.n }}.\n\n{{ cell a }}", "a/", "Now 1.", {"a.md"}),
    ("snippets/a.py", "from _helper import m\nn = 1 + m", "a/", "Now 11.", {"a.md", "b.md"}),
    ("snippets/_helper.py", "m = 20", "b/", "Also 21.", {"a.md", "b.md"}),
    ("docs/book.ipynb", notebook(WRITER % "second"), "book/", "second", {"book.ipynb"}),
    ("snippets/a.py", "1 / 0", "", "ZeroDivisionError", {"a.md", "b.md"}),
    ("snippets/a.py", "n = 3", "b/", "Also 3.", {"a.md", "b.md"}),
    ("docs/index.md", "# Home\n\n{{ a.typo }}", "glossary/", "typo", {"index.md"}),
    ("docs/index.md", "# Home\n\nA loss, fixed.", "", "fixed", {"index.md"}),
    ("docs/a.md", "# A\n\nNo lesson.", "a/", "No lesson", {"a.md"}),
    ("docs/a.md", "# Renamed", "a/", "Renamed", WHOLE_SITE),
    ("docs/a.md", "# Renamed\n\n![First](data:,){#fig-a}", "b/", "Figure 2", WHOLE_SITE),
    ("docs/index.md", "# Home\n\n[Download](model.txt)", "", "Download", WHOLE_SITE),
    ("docs/a.md", "# Renamed\n\n```{python}\nprint(6 * 7)\n```", "a/", "42", WHOLE_SITE),
]


@pytest.fixture
def preview(course):
    files = {
        "mkdocs.yml": SETTINGS,
        "theme/main.html": TEMPLATE % "Old announcement",
        "include.txt": "Old include.",
        "snippets/a.py": "n = 1",
        "snippets/_helper.py": "m = 10",
        "docs/a.md": "# A\n\n{{ cell a }}",
        "docs/b.md": '# B\n\nAlso {{ a.n }}.\n\n--8<-- "include.txt"\n\n![B](data:,){#fig-b}',
        "docs/book.ipynb": notebook(WRITER % "first"),
        "docs/glossary.md": "# Glossary\n\nloss\n:   The error.",
    }
    for path, content in files.items():
        course.write(path, content)
    course.build()
    with start_preview(course) as preview:
        preview.wait_for("Also 1.", "b/")
        yield preview
        preview.stop()


def list_converted_pages(log):
    if "Building documentation" in log:
        return WHOLE_SITE
    return {page for pages in re.findall(r"Updated (.*)", log) for page in pages.split("; ")}


def read_site(get):
    """Return each page's navigation, content and downloads, and the search index."""
    site = {"search": json.loads(get("search/search_index.json")), "output": get("model.txt")}
    for path in PAGES:
        main = BeautifulSoup(get(path), "html.parser").main
        downloads = [get(link["href"].removeprefix("../")) for link in main.select("a[download]")]
        site[path] = str(main), downloads
    return site


def read_clean_build(course):
    def read_file(path):
        file = course.root / "site" / path
        file = file / "index.html" if file.is_dir() else file
        return file.read_bytes().decode(errors="replace") if file.exists() else ""

    assert not course.build()
    return read_site(read_file)


def test_an_edit_converts_only_outdated_pages_and_equals_a_clean_build(course, preview):
    for index, (path, content, page, expected_text, expected_pages) in enumerate(EDITS):
        log_length = len(preview.log)
        course.write(path, content)
        preview.wait_for(expected_text, page)
        assert list_converted_pages(preview.log[log_length:]) == expected_pages, (
            index,
            preview.log,
        )
        if index in (4, 9, len(EDITS) - 1):
            assert read_site(preview.get) == read_clean_build(course), index


def test_the_next_edit_picks_up_each_file_that_a_page_or_the_theme_has_read(course, preview):
    course.write("docs/glossary.md", "# Glossary\n\nalso\n:   A new term.")
    wait_for(lambda: 'title="A new term."' in preview.get("b/"))
    course.write("include.txt", "New include.")
    course.write_page("# Home\n\nFirst.")
    preview.wait_for("New include.", "b/")
    assert preview.log.count("Building documentation") == 1
    course.write("theme/main.html", TEMPLATE % "New announcement")
    course.write_page("# Home\n\nSecond.")
    wait_for(lambda: "New announcement" in preview.get("b/"))


@pytest.mark.parametrize(
    ("path", "content", "url", "removed_text"),
    [
        ("docs/_metadata.yml", "execute: {echo: false}", "page/", "shown_code"),
        (".gitignore", "_helper.py", "downloads/a/a.ipynb", "helper_code"),
        ("docs/index.md", "# Home\n\nNo link.", "report/", "Written"),
        ("include.txt", "and after", "a/", "Before</p>"),
    ],
)
def test_no_page_outlives_what_allowed_it(course, path, content, url, removed_text):
    files = {
        "mkdocs.yml": course.read("mkdocs.yml")
        + "exclude_docs: _metadata.yml\nmarkdown_extensions: [pymdownx.snippets]",
        "docs/_metadata.yml": "execute: {echo: true}",
        "docs/page.qmd": "```{python}\nshown_code = open('report.md', 'w').write('Written')\n```",
        "docs/index.md": "# Home\n\n[Report](report.md)",
        "docs/a.md": 'Before\n--8<-- "include.txt"\n\n{{ cell a }}',
        "docs/other.md": "# Other",
        "snippets/a.py": "import _helper",
        "snippets/_helper.py": "helper_code = 1",
    }
    for file in files.items():
        course.write(*file)
    course.build()
    with start_preview(course) as preview:
        wait_for(lambda: removed_text in preview.get(url))
        course.write(path, content)
        course.write("docs/other.md", "# Other\n\nEdited.")
        preview.wait_for("Edited.", "other/")
        wait_for(lambda: removed_text not in preview.get(url))


def test_an_error_in_one_language_has_a_banner(course):
    languages = "[{locale: en, name: English, default: true}, {locale: fr, name: French}]"
    plugins = f"plugins: [search, tfguide, {{i18n: {{languages: {languages}}}}}]"
    course.write("mkdocs.yml", f"site_name: Test\ntheme: material\n{plugins}")
    course.write("docs/index.fr.md", "# Accueil")
    course.write_snippet("a", "n = 1")
    course.write_page("{{ a.typo }}")
    course.update_records()
    with start_preview(course) as preview:
        preview.wait_for("docs/index.md:1")


def test_another_plugin_gets_a_whole_build_for_each_edit(course):
    course.write("mkdocs.yml", course.read("mkdocs.yml") + "hooks: [hook.py]")
    hook = """
        def on_page_context(context, page, nav, **_):
            page.content += f"Words: {sum(len(it.markdown.split()) for it in nav.pages)}."
    """
    course.write("hook.py", hook)
    course.write("docs/other.md", "# Other")
    with start_preview(course) as preview:
        preview.wait_for("Words: 4.", "other/")
        course.write_page("# Home\n\nThree more words.")
        preview.wait_for("Words: 7.", "other/")
