"""Random lessons in every format, with arbitrary Markdown between their cells. Each is refused with
its location, or else its page has every visible cell once, in order, and no hidden one."""

import io
import json
import random
import re
import zipfile
from textwrap import indent
from typing import NamedTuple

import pytest
from matrix import sample_cases
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

LESSONS_PER_FORMAT = 6
MARKER = "CONCEALED"

COMPLETE_FRAGMENTS = [
    "Plain *text* with `code`.",
    "## A heading",
    "<h2>An HTML heading</h2>",
    "- one\n  - two\n- three",
    "1. one\n\n   more",
    "> A quotation",
    "```python\nexample()\n```",
    "```python\nexample()\n ```",
    " ```\nexample\n```",
    "```text with options\nexample\n`````",
    "~~~\n```\n~~~",
    "````markdown\n```{python}\nexample()\n```\n````",
    "- ```\n  example\n  ```",
    "```{note}\nA note.\n```",
    "    indented code",
    "a | b\n-|-\n1 | 2",
    "$x^2$ costs $5 or $6",
    "$$\nx + y\n$$",
    "!!! note\n    Boxed.",
    "<details><summary>More</summary>\n\nText.\n\n</details>",
    "<!-- a comment -->",
    "Term\n:   Definition",
    "[link][name]\n\n[name]: https://example.com",
    "::: {.callout-tip}\nA tip.\n:::",
    f"::: {{.content-hidden}}\n{MARKER}\n\n::: inner\n```\n:::\n```\n:::\n\n{MARKER}\n:::",
    f'::: {{.content-visible when-format="pdf"}}\n{MARKER}\n:::',
    f"=== BEGIN SOLUTION ===\n{MARKER}\n=== END SOLUTION ===",
]
INCOMPLETE_FRAGMENTS = [
    *("```", "```python", "~~~~", "> ```", "    ```", "`", "``", "$", "$$", "\\[ ", "\\(", ":::"),
    *("\\begin{align}", "\\end{align}", "{{", "}}", "{%", "[", "](", "*", "\\", ": text", "==="),
    *("<!--", "-->", "a <!--", "<", "<a href='", "</div>", "</article>", "</details>", "!!! tip"),
    *(f"<{tag}>" for tag in ("div", "pre", "code", "script", "style", "textarea", "table", "b")),
    *(f"a <{tag}>" for tag in ("code", "script", "iframe", "svg", "plaintext", "title", "h2")),
    "\ufdd00\ufdd1 \x02wzxhzdk:0\x03",
]


class Code(NamedTuple):
    text: str
    tag: str | None = None


def create_parts(rng, is_well_formed, has_prose):
    """Return a lesson's parts, and the identifiers that its page must show."""
    fragments = COMPLETE_FRAGMENTS + ([] if is_well_formed else INCOMPLETE_FRAGMENTS)
    parts, visible = [], []
    for index in range(rng.randint(3, 7)):
        if has_prose:
            parts.append("\n\n".join(rng.choices(fragments, k=rng.randint(1, 3))))
        name, hidden = f"visible_{index}", f"_ = '{MARKER}'"
        cell = rng.choice(
            [
                Code(f"{name} = 1"),
                Code(f"{name} = 1\n### BEGIN SOLUTION\n{hidden}\n### END SOLUTION"),
                Code(f"{name} = print('{MARKER.lower()}'.upper())", "remove-output"),
                Code(f"print('{MARKER}')", "remove-cell"),
                Code(hidden, "remove-input"),
                Code(f"#| include: false\nprint('{MARKER}')"),
                Code(f"#| tags:\n#|   - remove-cell\nprint('{MARKER}')"),
            ]
        )
        parts.append(cell)
        visible += [name] if name in cell.text else []
    return [*parts, Code("visible_end = 1")], [*visible, "visible_end"]


def format_cells(parts, format_code, format_prose=str, header=""):
    texts = [format_code(*it) if isinstance(it, Code) else format_prose(it) for it in parts]
    return header + "\n\n".join(texts) + "\n"


def format_page(parts):
    def format_code(text, tag):
        return f"```{{python}}\n{f'#| tags: [{tag}]\n' if tag else ''}{text}\n```"

    return format_cells(parts, format_code, header="# Title\n\n")


def format_myst(parts):
    def format_code(text, tag):
        return f"```{{code-cell}} python\n{f':tags: [{tag}]\n' if tag else ''}{text}\n```"

    return format_cells(parts, format_code, header="---\nkernelspec: {name: python3}\n---\n\n")


def format_percent(parts):
    def format_code(text, tag):
        return f"# %%{f' tags=["{tag}"]' if tag else ''}\n{text}"

    return format_cells(parts, format_code, lambda it: f"# %% [markdown]\n{indent(it, '# ', bool)}")


def format_notebook(parts):
    cells = [
        new_code_cell(it.text, metadata={"tags": [it.tag] if it.tag else []})
        if isinstance(it, Code)
        else new_markdown_cell(it)
        for it in parts
    ]
    return json.dumps(new_notebook(cells=cells))


FORMATS = {
    "docs/page{}.md": format_page,
    "docs/quarto{}.qmd": format_page,
    "docs/myst{}.md": format_myst,
    "docs/percent{}.py": format_percent,
    "docs/book{}.ipynb": format_notebook,
    "snippets/script{}.py": format_percent,
}


def read_site_files(course):
    for path, content in course.read_tree().items():
        yield path, content
        if path.endswith(".zip"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from ((f"{path}/{name}", archive.read(name)) for name in archive.namelist())


@pytest.mark.parametrize(
    ("seed", "builder"),
    sample_cases([(0, "mkdocs"), (1, "zensical"), (2, "mkdocs"), (3, "mkdocs")]),
)
def test_a_page_has_every_visible_cell_and_the_site_has_no_hidden_one(course, seed, builder):
    rng, expected, malformed_paths, ambiguous_paths = random.Random(seed), {}, set(), set()
    course.write("mkdocs.yml", course.read("mkdocs.yml") + "validation: {links: {not_found: info}}")
    for template, format_lesson in FORMATS.items():
        for index in range(LESSONS_PER_FORMAT):
            path, is_script = template.format(index), template.startswith("snippets")
            has_own_cells = format_lesson in (format_percent, format_notebook)
            is_well_formed = index % 2 == 0 and not has_own_cells
            parts, expected[path] = create_parts(rng, is_well_formed, has_prose=not is_script)
            course.write(path, format_lesson(parts).encode())
            if is_script:
                course.write(f"docs/script{index}.md", f"{{{{ cell script{index} }}}}")
            if not (is_well_formed or has_own_cells):
                malformed_paths.add(path)
            # Within one cell, an unclosed fence would turn a hidden block into visible code.
            if any(re.search(r"(?s)(```|~~~).*\.content-", it) for it in parts if type(it) is str):
                ambiguous_paths.add(path)

    while "Built site" not in (output := course.tfguide("build", "--with", builder, status=None)):
        errors = dict(re.findall(r"(?m)^(docs/[\w.]+):(?:\d+|cell \d+:line \d+): (.*)", output))
        assert errors, output
        for path, message in errors.items():
            is_ambiguous = path in ambiguous_paths and message == "this fence is never closed"
            assert path in malformed_paths or is_ambiguous or "this maths" in message, output
            (course.root / path).unlink()
            del expected[path]

    assert len(expected) > 4 * LESSONS_PER_FORMAT
    for path, names in expected.items():
        page = course.parse_article(f"{re.split('[/.]', path)[1]}/index.html")
        code = "".join(block.text for block in page.select(".tfg-cell code"))
        assert re.findall(r"visible_\w+", code) == names, course.read(path)
        assert re.findall(r"visible_\w+", page.text) == names, course.read(path)
    for path, content in read_site_files(course):
        assert MARKER.encode() not in content, path
        if not path.startswith("assets/"):
            text = content.decode("utf-8", "ignore") if not path.endswith(".zip") else ""
            assert not re.search("[\ufdd0-\ufdef\x02]|cell #", text), path
