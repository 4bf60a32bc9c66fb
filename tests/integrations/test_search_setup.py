"""Search in any course: under either builder, and with its author's own settings."""

import json

import pytest
from playwright.sync_api import expect
from readers import PHONE
from searching import results_for
from support import serve_directory

GLOSSARY = """
# Glossary

[Gradient](part/lesson.md#slopes)
:   A slope, as in $x^2$.

Step size {#rate}
Learning rate
:   How far to go.

| Word | Meaning |
|---|---|
| Rank | How many axes, such as color. |
"""


@pytest.fixture
def course(course):
    course.write_snippet("a", "import math\nprint(math.hypot(3, 4))\n")
    course.write_page("# Home\n\nCall `math.hypot`.\n")
    course.write("docs/part/lesson.md", "# Lesson\n\n## Slopes\n\nA gradient.\n\n{{ cell a }}\n")
    course.write("docs/glossary.md", GLOSSARY)
    return course


def index_of(course):
    index = json.loads(course.read("site/search/search_index.json"))
    return index["config"], {entry["location"]: entry for entry in index["docs"]}


def test_each_term_is_indexed_once_and_lessons_are_boosted(course):
    course.build()
    _, entries = index_of(course)
    terms = {key.partition("#")[2]: entries[key] for key in entries if "glossary/#" in key}
    assert list(terms) == ["term-gradient", "rate", "term-learning-rate", "term-rank"]
    assert terms["rate"]["text"] == terms["term-learning-rate"]["text"] == "<p>How far to go.</p>"
    assert terms["term-gradient"]["taughtAt"] == "part/lesson/#slopes"
    assert all(course.parse_article("glossary/index.html").find(id=anchor) for anchor in terms)
    assert entries["glossary/"]["text"] == ""
    assert entries["part/lesson/#slopes"]["boost"] > 1 and "boost" not in entries[""]
    tooltip = course.parse_article("part/lesson/index.html").abbr
    assert tooltip["data-term"] == "../../glossary/#term-gradient"


def test_an_authors_settings_stand(course):
    plugins = "[tfguide, search: {separator: '[ ]+'}]"
    course.write("mkdocs.yml", f"site_name: Test\ntheme: material\nplugins: {plugins}\n")
    for page, setting in [("part/lesson", "boost: 0.5"), ("glossary", "exclude: true")]:
        text = course.read(f"docs/{page}.md")
        course.write(f"docs/{page}.md", f"---\nsearch:\n  {setting}\n---\n{text}")
    course.build()
    config, entries = index_of(course)
    assert config["separator"] == "[ ]+"
    assert entries["part/lesson/#slopes"]["boost"] == 0.5
    assert not any("glossary" in location for location in entries)


def test_a_tooltip_does_not_link_to_an_unpublished_glossary(course):
    course.write("mkdocs.yml", course.read("mkdocs.yml") + "exclude_docs: glossary.md\n")
    course.build()
    assert not course.parse_article("part/lesson/index.html").abbr.has_attr("data-term")


def test_a_site_made_for_disk_is_indexed_and_keeps_the_themes_worker(course):
    course.write("mkdocs.yml", course.read("mkdocs.yml").replace("search", "search, offline"))
    course.build()
    assert "glossary.html#term-rank" in course.read("site/search/search_index.js")
    assert "search-relay" not in course.read("site/index.html")


def test_names_and_typos_are_found_in_another_language(course, page):
    plugins = "[tfguide, search: {lang: de}]"
    course.write("mkdocs.yml", f"site_name: Test\ntheme: material\nplugins: {plugins}\n")
    course.build()
    with serve_directory(course.root / "site") as url:
        page.goto(f"{url}part/lesson/")
        for query in ("hypot", "math.hypot(", "hyopt"):
            assert "part/lesson/#slopes" in results_for(page, query)


def test_zensical_finds_names_typos_and_terms(course, new_page):
    page = new_page(**PHONE)
    course.write("docs/fence.md", '~~~markdown title="a.md"\n{{ absent.value }}\n~~~\n')
    course.write_snippet("b", 'print("KeyError: row 7 has no axis -1")')
    course.write("docs/b.md", "# B\n\n## Slips\n\n{{ output b }}\n")
    course.build("--with", "zensical")
    with serve_directory(course.root / "site") as url:
        page.goto(f"{url}part/lesson/")
        page.locator("abbr").focus()
        link = page.locator(".tfg-tooltip a")
        expect(link).to_have_attribute("href", f"{url}glossary/#term-gradient")
        page.tap("[data-md-component=search-toggle]")
        for query, target in [
            ("hypot", "#slopes"),
            ("colour", "#term-rank"),
            ("KeyError: row 12 has no axis -2", "#slips"),
            ("gradiant", "#term-gradient"),
        ]:
            page.get_by_role("combobox").fill(query)
            expect(page.locator(f"ol a[href$='{target}']")).to_be_visible()
        page.tap("ol a[href$='#term-gradient']")
        expect(page.locator("dt:target")).to_be_in_viewport()
        page.locator("dt:target").tap()  # which it could not be, had the search opened again


def test_a_pasted_error_finds_the_output_that_shows_it(course, page):
    long_log = 'print("plumage\\n" * 1000)'
    course.write_snippet("b", f'{long_log}\n# %% slip\nprint("row 7 of `t_1` has no axis -1")\n')
    course.write("docs/b.md", "# B\n\n{{ output b.setup }}\n\n## Slips\n\n{{ output b.slip }}\n")
    course.build()
    assert "plumage" not in course.read("site/search/search_index.json")
    with serve_directory(course.root / "site") as url:
        page.goto(url)
        pasted = 'File "a.py", line 3 KeyError: row 12 of `mine_4` has no axis -2 ^~*'
        assert results_for(page, pasted)[0] == "b/#slips"
        assert not results_for(page, "XylophoneError: quux")


def test_a_pasted_error_is_matched_by_its_message_and_not_its_paths(course, page):
    device = "/job:localhost/replica:0/task:0/device:CPU:0"
    outputs = {
        "device": f"Running on {device}",
        "vector": "LoadError: 'MapTable' cannot take shape (3,)",
        "cube": "LoadError: 'MapTable' cannot take shape (3, 4, 5)",
        "stream": "LoadError: 'FileStream' cannot take shape (3,)",
    }
    cells = (f"# %% {name}\nprint({text!r})\n" for name, text in outputs.items())
    course.write_snippet("b", "".join(cells))
    sections = (f"## {name}\n\n{{{{ output b.{name} }}}}\n\n" for name in outputs)
    course.write("docs/b.md", f"# B\n\n{''.join(sections)}")
    course.build()
    expected = {
        f"a.b.LoadError: {device} 'HashTable' cannot take shape (70,)": "b/#vector",
        "KeyError: 1 LoadError: 'HashTable' cannot take shape (None, 9, 9)": "b/#cube",
        "LoadError: 'ByteStream' cannot take shape (70,)": "b/#stream",
    }
    with serve_directory(course.root / "site") as url:
        page.goto(url)
        assert {pasted: results_for(page, pasted)[0] for pasted in expected} == expected
        expect(page.locator(".md-search-result")).to_contain_text(outputs["stream"])
        assert not results_for(page, f"DiskError: {device} cannot seek backwards in a pipe")
        expect(page.locator(".md-search-result__meta")).to_have_text("No matching documents")


def test_a_word_is_found_in_its_other_forms(course, page):
    texts = {
        "snake": "Call `find_plumage_tint`.",
        "camel": "Make a `RedKestrelNest`.",
        "american": "Apply vectorization.",
        "british": "Its behaviour differs.",
        "hyphen": "Use the log-likelihood.",
        "term": "Watch the signal noise ratio.",
    }
    sections = (f"## {name}\n\n{text}\n\n" for name, text in texts.items())
    course.write("docs/b.md", f"# B\n\n{''.join(sections)}")
    course.write("docs/glossary.md", "# Glossary\n\n[Signal noise ratio](b.md#term)\n:   See `db`.")
    course.build()
    queries = ["plumage", "kestrel", "vectorise", "behavior", "loglikelihood", "snr"]
    with serve_directory(course.root / "site") as url:
        page.goto(url)
        for query, name in zip(queries, texts, strict=True):
            assert results_for(page, query)[0] == f"b/#{name}", query
            expect(page.locator(".md-search-result__terms")).to_have_count(0)  # "Missing: ..."
        assert results_for(page, "db") == ["glossary/#term-signal-noise-ratio", "b/#term"]
