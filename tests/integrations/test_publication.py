"""Which of a course's files reach the site, and what a build says about the rest."""

import json

import pytest
from support import Project, notebook

from tfguide.util.git import GitFiles

HIDDEN_CELL = "```{python}\n#| include: false\nprint('SECRET')\n```\n"
WRITER = """
    # Writer

    ```{python}
    #| include: false
    names = 'token.json', 'shown é.svg', 'listed.bin', 'inner.svg'
    for name in *names, 'private.md', 'linked.md', 'private-too.qmd':
        open(name, 'w').write('SECRET' if name[0] in 'tp' else 'public')
    open('extra.css', 'w').write('a { background: url("inner.svg") }')
    ```

    ![Shown](shown%20%C3%A9.svg) [Linked](linked.md) `<a href="token.json">` token.json

    ::: {.content-hidden}
    [Private](private.md)
    :::
"""


def write_config(course, plugins="[search, tfguide]", more=""):
    course.write("mkdocs.yml", f"site_name: Test\ntheme: material\nplugins: {plugins}\n{more}\n")


def list_files_with_secret(course):
    files = course.read_tree().items()
    return [path for path, content in files if b"SECRET" in content and "assets/" not in path]


@pytest.fixture(scope="module", params=["mkdocs", "zensical"])
def built(request, tmp_path_factory):
    course = Project.create_minimal(tmp_path_factory.mktemp("publication"))
    write_config(course, more="extra_css: [extra.css]\nmarkdown_extensions: [pymdownx.snippets]")
    course.write_settings('assets = ["docs/**/*.bin"]')
    course.write_page('[Homework](hw.qmd) [Notes](notes.qmd)\n\n--8<-- "part.txt"\n\n{{ cell b }}')
    course.write("part.txt", "Included.\n\n::: {.content-hidden}\nSECRET\n:::\n")
    course.write("docs/writer.md", WRITER)
    course.write(
        "docs/hw.qmd",
        f"---\ntitle: Work\n---\n{HIDDEN_CELL}\n```{{python}}\n#| fig-pos: H\n#| warning: false\n"
        "import keys, removed, solved, sys\nfrom tfguide import claim\n"
        "### BEGIN SOLUTION\nanswer = len('SECRET')\nclaim('SECRET', True)\n### END SOLUTION\n"
        "print(answer)\nprint('secret'.upper(), file=sys.stderr)\n```\n\n"
        "```{python}\nprint('restored', file=sys.stderr)\n```\n\nSee @sec-a and\n@sec-b.",
    )
    course.write(
        "docs/notes.qmd", "# Notes\n\n{{< embed hw.qmd >}}\n\n::: {.content-hidden}\nSECRET\n:::\n"
    )
    course.write("docs/_partial.qmd", "SECRET")
    course.write("docs/draft.qmd", "---\ndraft: true\n---\nSECRET")
    for name in "old.IPYNB", "hw.qmd~", "writer.md.bak":
        course.write(f"docs/{name}", "SECRET")
    course.write("docs/keys.py", "KEY = 'SECRET'")
    course.write("docs/__pycache__/keys.cpython-314.pyc", "SECRET")
    course.write("docs/removed.py", "# %%\n#| include: false\nx = 'SECRET'")
    course.write(
        "docs/printed.md",
        "```{python}\n#| echo: false\ndef f(): return 1 / 0  # SECRET\n```\n\n```{python}\n"
        "import traceback\ntry: f()\nexcept Exception: traceback.print_exc()\n```",
    )
    course.write("docs/solved.py", "### BEGIN SOLUTION\nx = 'SECRET'\n### END SOLUTION")
    course.write(".gitignore", "keys.py\n")
    course.write_snippet("a", "#| echo: false\n# SECRET")
    course.write_snippet("b", "from tfguide import needs\nneeds('a')")
    course.output = course.tfguide("build", "--with", request.param)
    return course


def test_nothing_hidden_is_in_the_site(built):
    assert list_files_with_secret(built) == []
    assert "Included." in built.parse_article().text
    assert built.parse_article("printed/index.html").samp.text.endswith(
        "in f\nZeroDivisionError: division by zero"
    )


def test_a_quarto_file_is_a_page(built):
    page = built.parse_article("hw/index.html")
    assert [output.text for output in page.select("samp")] == ["6", "restored"]
    assert "# YOUR CODE HERE" in page.text and "# YOUR CODE HERE" in built.read(
        "site/downloads/hw.ipynb"
    )
    links = [link["href"].removeprefix("./") for link in built.parse_article().p.select("a")]
    assert links == ["hw/", "notes/"]
    assert not [path for path in built.read_tree() if path.endswith(".qmd")]


def test_a_lessons_output_is_published_only_if_it_is_referred_to(built):
    assert {"shown é.svg", "listed.bin", "extra.css", "inner.svg"} <= built.read_tree().keys()
    assert "public" in built.parse_article("linked/index.html").text


@pytest.mark.parametrize(
    "notice",
    [
        "not published, as lessons wrote them and no page refers to them: docs/token.json. ",
        "docs/private.md: not published, as a lesson wrote it",
        "docs/old.IPYNB: not published, as it may be a lesson",
        "docs/keys.py: not published, as git ignores it",
        "docs/solved.py: not published, as it has hidden code",
        "docs/draft.qmd: not published: Quarto does not render a draft",
        "docs/hw.qmd:10: the option `fig-pos` has no effect",
        "docs/hw.qmd:26: a cross-reference is not supported, and is published as typed (and 1 ",
        "snippets/b.py: this lesson has no download, as it would contain the removed code of "
        "snippets/a.py",
    ],
)
def test_the_build_says_what_it_left_out(built, notice):
    assert f"Notice: {notice}" in built.output


def test_ignore_files_hold_without_a_repository(course):
    course.write(".gitignore", "_*.py\nprivate/\n")
    course.write("snippets/.gitignore", "!_shared.py\n")
    files = GitFiles(str(course.root), reads_ignore_files=True)
    paths = ["snippets/_keys.py", "snippets/_shared.py", "private/a.py", "a.py"]
    assert list(filter(files.contains, paths)) == ["snippets/_shared.py", "a.py"]


def test_a_notebook_that_mkdocs_jupyter_omits_is_not_copied(course):
    write_config(course, "[{mkdocs-jupyter: {include: [a.ipynb]}}, tfguide]")
    course.write("docs/b.ipynb", notebook("#| include: false\n'SECRET'"))
    assert "Notice: docs/b.ipynb: not published" in course.tfguide("build")
    assert list_files_with_secret(course) == []


def test_with_translations_a_page_is_built_and_a_notebook_is_refused(course):
    languages = "[{locale: en, name: English, default: true}, {locale: fr, name: French}]"
    write_config(course, f"[search, tfguide, {{i18n: {{languages: {languages}}}}}]")
    course.write("docs/a.md", f"{HIDDEN_CELL}\n```{{python}}\n6 * 7\n```")
    course.build()
    for directory in ("a", "fr/a"):
        page = course.parse_article(f"{directory}/index.html")
        assert page.samp.text == "42"
        assert (course.root / "site" / directory / page.aside.a["href"]).is_file()
    course.write("docs/b.ipynb", notebook("#| include: false\n'SECRET'"))
    assert "docs/b.ipynb: another plugin would publish" in course.tfguide("build", status=1)
    assert list_files_with_secret(course) == []


def test_a_notebook_of_a_merged_site_is_refused(course):
    write_config(
        course, "[tfguide, monorepo]", "nav: [index.md, {Part: '!include part/mkdocs.yml'}]"
    )
    course.write("part/mkdocs.yml", "site_name: part\nnav: [index.md]")
    course.write("part/docs/index.md", "# Part")
    course.write("part/docs/a.ipynb", notebook("#| include: false\n'SECRET'"))
    assert "part/a.ipynb: another plugin would publish" in course.tfguide("build", status=1)


def test_a_blog_post_links_to_its_whole_notebook(course):
    write_config(course, "[search, blog, tfguide]")
    course.write(
        "docs/blog/posts/one.md",
        "---\ndate: 2026-01-02\ncategories: [A]\n---\n# One\n\n```{python}\nx = 6 * 7\n```\n\n"
        "It is {{ one.x }}.\n\n<!-- more -->\n\nThe rest.",
    )
    course.build()
    directory = "blog/2026/01/02/one"
    link = course.parse_article(f"{directory}/index.html").select_one("[download]")["href"]
    cells = json.loads(course.read(f"site/{directory}/{link}"))["cells"]
    assert cells[-1]["source"].endswith("The rest.")
    for listing in ("blog", "blog/category/a"):
        excerpt = course.parse_article(f"{listing}/index.html")
        assert "It is 42." in excerpt.text and not excerpt.select("[download]")
