"""tfguide and its peers: the files that each wants for some lessons, and how it is run.

Each peer has its cache and its parallelism on, and is spared what the lessons do not need.
"""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from bench.lessons import Lesson
from bench.process import CORES, SCRATCH, BenchError, run_command

Files = dict[str, str]
KERNEL = {"name": "python3", "display_name": "Python", "language": "python"}


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    settings: Files
    files: Callable[[Lesson], Files]
    build: str
    serve: str | None = None
    """With places for a host and a port."""
    page: str = "{}/index.html"
    figure: str = "Plotly.newPlot"
    """What the HTML of a figure contains."""


def format_notebook(cells: Iterable[tuple[str, str]]) -> str:
    """A Jupyter notebook of (kind, source) cells, not yet run."""
    extras: dict[str, dict[str, object]] = {
        "markdown": {},
        "code": {"outputs": [], "execution_count": None},
    }
    listed = [
        {"cell_type": kind, "metadata": {}, "source": source, **extras[kind]}
        for kind, source in cells
    ]
    metadata = {"kernelspec": KERNEL}
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": listed})


def _format_markdown(lesson: Lesson, format_block: Callable[[str, str], str]) -> str:
    steps = [
        f"{lesson.format_prose(cell)}\n\n{format_block(cell, code)}"
        for cell, code in lesson.cells.items()
    ]
    return "\n\n".join([f"# {lesson.name}", *steps]) + "\n"


def _create_tfguide_files(lesson: Lesson) -> Files:
    script = "\n\n".join(f"# %% {cell}\n{code}" for cell, code in lesson.cells.items())
    script = script.replace("# %% setup", "from tfguide import claim")
    script = re.sub(r'(?m)^assert (.*), (".*")$', r"claim(\2, \1)", script)
    page = _format_markdown(lesson, lambda cell, _: f"{{{{ cell {lesson.name}.{cell} }}}}")
    return {f"snippets/{lesson.name}.py": f"{script}\n", f"docs/{lesson.name}.md": page}


def _create_jupyter_files(lesson: Lesson) -> Files:
    cells = [("markdown", f"# {lesson.name}")]
    for cell, code in lesson.cells.items():
        cells += [("markdown", lesson.format_prose(cell)), ("code", code)]
    return {f"docs/{lesson.name}.ipynb": format_notebook(cells)}


def _create_gallery_files(lesson: Lesson) -> Files:
    steps = [
        f"# %%\n# {lesson.format_prose(cell)}\n\n{code}" for cell, code in lesson.cells.items()
    ]
    script = "\n\n".join([f'"""\n{lesson.name}\n{"=" * len(lesson.name)}\n"""', *steps])
    # It shows a trailing expression by itself; `show()` would need Kaleido and a browser.
    return {f"examples/{lesson.name}.py": script.replace("figure.show()", "figure") + "\n"}


def _create_markdown_exec_files(lesson: Lesson) -> Files:
    def format_block(cell: str, code: str) -> str:
        to_html = "print(figure.to_html(full_html=False, include_plotlyjs=False))"
        shown = 'html="true"' if cell == "figure" else 'result="text"'
        options = f'exec="true" source="above" session="{lesson.name}" {shown}'
        return f"```python {options}\n{code.replace('figure.show()', to_html)}\n```"

    return {f"docs/{lesson.name}.md": _format_markdown(lesson, format_block)}


def _create_quarto_files(lesson: Lesson) -> Files:
    return {
        f"{lesson.name}.qmd": _format_markdown(
            lesson, lambda _, code: f"```{{python}}\n{code}\n```"
        )
    }


def _configure_mkdocs(plugin: object, extensions: Sequence[str] = ()) -> Files:
    config = {
        "site_name": "Lessons",
        "theme": {"name": "material", "font": False},
        "plugins": ["search", plugin],
        "markdown_extensions": extensions,
    }
    return {"mkdocs.yml": json.dumps(config), "docs/index.md": "# Lessons\n"}


def _configure_sphinx(pages: str, code: str = "", **config: object) -> Files:
    return {
        "docs/conf.py": "".join(f"{name} = {value!r}\n" for name, value in config.items()) + code,
        "docs/index.rst": f"Lessons\n=======\n\n.. toctree::\n   :glob:\n\n   {pages}\n",
    }


def _create_gallery_tool(name: str, jobs: int) -> Tool:
    options = {
        "examples_dirs": "../examples",
        "gallery_dirs": "gallery",
        "filename_pattern": ".",
        "parallel": jobs,
        "image_scrapers": (),
        "reset_modules": (),
        "download_all_examples": False,
    }
    settings = _configure_sphinx(
        "gallery/index", extensions=["sphinx_gallery.gen_gallery"], sphinx_gallery_conf=options
    )
    settings["examples/GALLERY_HEADER.rst"] = "Gallery\n=======\n"
    # No -j: Sphinx would fork from a process in which TensorFlow has run.
    return Tool(
        name, settings, _create_gallery_files, "sphinx-build -q docs site", page="gallery/{}.html"
    )


# Left to themselves, MyST-NB's parallel readers race to create its database, and one may crash.
_CREATE_CACHE = """import os
from jupyter_cache import get_cache
if not os.path.exists("../.jupyter_cache"):
    get_cache("../.jupyter_cache").db
"""
_MKDOCS = {"build": "mkdocs build -q", "serve": "mkdocs serve --livereload -a {host}:{port}"}

TFGUIDE = Tool(
    "tfguide",
    _configure_mkdocs("tfguide") | {"pyproject.toml": "[tool.tfguide]\n"},
    _create_tfguide_files,
    "tfguide build",
    "tfguide serve -a {host}:{port}",
    figure="data-figure",
)
MKDOCS_JUPYTER = Tool(
    "mkdocs-jupyter",
    _configure_mkdocs(
        {"mkdocs-jupyter": {"execute": True, "allow_errors": False, "include": ["*.ipynb"]}}
    ),
    _create_jupyter_files,
    **_MKDOCS,
)
MYST_NB = Tool(
    "MyST-NB",
    _configure_sphinx(
        "*",
        _CREATE_CACHE,
        extensions=["myst_nb"],
        nb_execution_mode="cache",
        nb_execution_timeout=300,
    ),
    _create_jupyter_files,
    f"sphinx-build -q -j {CORES} docs site",
    page="{}.html",
)
# With `freeze` a render skips unchanged pages, with `cache` it skips unchanged code after a prose
# edit, and with `daemon` a page's kernel keeps its imports for the next run.
_QUARTO_PROJECT = {
    "project": {"type": "website", "output-dir": "site"},
    "execute": {"freeze": "auto", "cache": True, "daemon": True},
}
QUARTO = Tool(
    "Quarto",
    {"_quarto.yml": json.dumps(_QUARTO_PROJECT), "index.qmd": "# Lessons\n"},
    _create_quarto_files,
    "quarto render",
    "quarto preview --no-browser --host {host} --port {port}",
    page="{}.html",
)
# These run many lessons in one process, so they import TensorFlow once or once a core.
SPHINX_GALLERY = _create_gallery_tool("sphinx-gallery", 1)
PARALLEL_GALLERY = _create_gallery_tool("sphinx-gallery, parallel", CORES)
MARKDOWN_EXEC = Tool(
    "markdown-exec",
    _configure_mkdocs("markdown-exec", ["pymdownx.superfences"]),
    _create_markdown_exec_files,
    **_MKDOCS,
)
PEERS = (MKDOCS_JUPYTER, MYST_NB, QUARTO, PARALLEL_GALLERY, SPHINX_GALLERY, MARKDOWN_EXEC)


@cache
def get_quarto_version() -> str | None:
    """None if it is missing. It is the one peer that pip does not install here."""
    try:
        return run_command("quarto --version", SCRATCH).output.strip()
    except (OSError, BenchError):
        return None


def select_installed(*tools: Tool) -> list[Tool]:
    return [tool for tool in tools if tool is not QUARTO or get_quarto_version()]
