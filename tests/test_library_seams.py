"""What tfguide assumes of its libraries beyond their documentation. An upgrade may break these.

Each assumption here could stop holding without any error. Those whose loss breaks a build or a page
are left to the tests of those: test_serve, test_search_setup, test_figures, test_rich_output,
test_notebook_pages, test_latex, test_like_a_script, test_pytest_plugin and course/test_print.
"""

import ast
import json
import re
from dataclasses import replace
from importlib.metadata import distributions
from importlib.resources import files

import plotly.graph_objects as go
import plotly.offline
import pytest
from markdown import Markdown
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure.files import File, Files, get_files
from packaging.utils import canonicalize_name
from packaging.version import Version
from pages import EXTENSIONS, convert_page
from playwright.sync_api import expect
from searching import results_for
from support import REPOSITORY, Project, notebook, serve_directory

from tfguide.assets import ASSETS, plotly_js
from tfguide.cache.libraries import Libraries
from tfguide.exercises.checking import CODE_FAILED
from tfguide.exercises.grading import grade_run
from tfguide.export.ipynb import create_code_cell
from tfguide.integrations.mkdocs.templates import wrap_environment_factory
from tfguide.model.outputs import PLOTLY, display_data
from tfguide.project.course import Course
from tfguide.project.docs import Jupyter
from tfguide.project.parsers.notebook import parse_jupytext, parse_notebook
from tfguide.render.links import UrlResolver
from tfguide.util.errors import CourseError

# MkDocs and Material

CROWD = """
import numpy as np
import plotly.graph_objects as go

for count in 9_000, 11_000:
    go.Figure(go.Scatter(y=np.linspace(0, 1, count), mode="markers")).show()
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project.create_minimal(tmp_path_factory.mktemp("seams"))
    theme = "theme: {name: material, custom_dir: theme}\nplugins: [search, tfguide]"
    project.write("mkdocs.yml", f"site_name: T\nrepo_url: https://github.com/o/r\n{theme}\n")
    block = '{% block announce %}<a id="nb" href="{{ page.nb_url }}"></a>{% endblock %}'
    project.write("theme/main.html", '{% extends "base.html" %}' + block)
    project.write_snippet("crowd", CROWD)
    project.write("docs/crowd.md", "# Crowd\n\n{{ output crowd }}\n")
    project.write("docs/book.ipynb", notebook("1"))
    project.build()
    with serve_directory(project.root / "site") as project.url:
        yield project


def test_the_preview_server_has_what_we_set_on_it(tmp_path):
    server = LiveReloadServer(lambda: None, "127.0.0.1", 0, str(tmp_path))
    server.server_close()
    assert vars(server).keys() >= {"observer", "build_delay"}


def test_mkdocs_own_words_for_a_failed_build_are_replaced(course):
    course.write_page("{{ cell absent }}")
    assert course.tfguide("build", status=1).endswith("The build failed.\n")


def test_a_site_that_mkdocs_built_alone_is_known_for_one(course):
    build(load_config(str(course.root / "mkdocs.yml"), theme="mkdocs", plugins=[]))
    course.build()
    assert "tfguide" in course.read("site/index.html")


def test_we_find_the_files_that_mkdocs_does(course):
    for path in ".hidden.md", "a/.b/c.md", "templates/t.md", "a/templates/t.md", "drafts/d.md":
        course.write(f"docs/{path}", "")
    for setting in "", "exclude_docs: drafts/\n":
        course.write("mkdocs.yml", f"site_name: Test\n{setting}")
        theirs = get_files(load_config(str(course.root / "mkdocs.yml")))
        included = sorted(file.src_uri for file in theirs if file.inclusion.is_included())
        assert Course.find(course.root).docs.list_files(course.root) == included


@pytest.mark.parametrize("directory_urls", [True, False])
def test_we_give_a_page_the_url_that_mkdocs_does(directory_urls):
    links = UrlResolver("https://example.org/", directory_urls=directory_urls)
    for path in "index.md", "a/README.md", "a/é b.md", "a/index.md", "a/data.csv":
        theirs = File(path, "docs", "site", directory_urls).url.removeprefix("./")
        assert links.get_absolute_url(path) == f"https://example.org/{theirs}"


def test_a_theme_made_for_mkdocs_jupyter_gets_its_link(site):
    assert '<a id="nb" href="../downloads/book.ipynb">' in site.read("site/book/index.html")


def test_our_defaults_are_those_of_mkdocs_jupyter():
    from mkdocs_jupyter.plugin import Plugin

    theirs = {name: option.default for name, option in Plugin.config_scheme}
    assert vars(Jupyter()) == {name: theirs[name] for name in vars(Jupyter())}


def test_the_themes_have_each_name_by_which_our_scripts_and_styles_find_their_parts():
    theirs = set()
    for theme in "material", "zensical_ui":
        for file in (files(theme) / "templates").rglob("*"):
            if file.suffix in (".html", ".css", ".js"):
                theirs.update(re.findall(r"[\w-]+", file.read_text("utf-8")))
    ours = "".join(file.read_text("utf-8") for file in ASSETS.rglob("*.[jc]s*"))
    names = set(re.findall(r"(?<![\w-])(?:--md-|data-md-|md-|__)[a-z][\w-]*", ours))
    assert len(names) > 20 and names - theirs == set()


def test_material_sends_no_request_to_github_and_searches_through_our_relay(site, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(site.url, wait_until="networkidle")
    assert all(url.startswith(site.url) for url in requests)
    assert results_for(page, "crwod") == ["crowd/"]  # only the relay corrects the spelling


# Python-Markdown

# The numbers that the comments in render/syntax/ give, and between which ours are registered.
PRIORITIES = {
    "preprocessors": {"snippet": 32, "fenced_code_block": 25, "html_block": 20},
    "treeprocessors": {"indent-highlight": 30, "inline": 20, "attr_list": 8, "toc": 5},
    "postprocessors": {"raw_html": 30},
}


@pytest.mark.parametrize("stage", PRIORITIES)
def test_markdowns_processors_have_the_priorities_that_ours_are_placed_by(stage):
    for name, priority in PRIORITIES[stage].items():
        registry = getattr(Markdown(extensions=[*EXTENSIONS, "pymdownx.snippets", "toc"]), stage)
        registry.register(object(), "before", priority + 0.1)
        registry.register(object(), "after", priority - 0.1)
        before, theirs, after = map(registry.get_index_for_name, ("before", name, "after"))
        assert before < theirs < after, name


def test_markdowns_placeholders_do_not_reach_a_download(course):
    text = "{{ cell s.a }}\n\nA \\*star\\*, <b>raw</b>, <me@example.org>, a note[^1].\n\n[^1]: So."
    [content] = [it for path, it in convert_page(course, text).files.items() if "ipynb" in path]
    prose = "".join(cell["source"] for cell in json.loads(content)["cells"])
    assert "A \\*star\\*, <b>raw</b>" in prose and "So." in prose
    assert not re.search("[\x02\x03]", prose)
    assert "#fnref" not in prose  # the link back from a footnote


# jupytext and IPython


def test_jupytext_marks_the_options_that_it_cannot_read():
    with pytest.raises(CourseError, match="cannot read this cell's options"):
        parse_jupytext("a", "docs/a.py", "# %% [markdown]\n# A\n\n# %% tags=[oops\n1\n", None, {})


def test_ipython_still_has_each_method_that_we_override():
    from tfguide.runtime import notebook as ours

    tree = ast.parse((REPOSITORY / "tfguide/runtime/notebook.py").read_bytes())
    checked = []
    for subclass in (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)):
        bases = [getattr(ours, ast.unparse(base), object) for base in subclass.bases]
        for base in (base for base in bases if base.__module__.startswith("IPython")):
            names = {node.name for node in subclass.body if isinstance(node, ast.FunctionDef)}
            # A kernel adds `ask_exit`, which IPython's `exit` calls.
            assert {it for it in names if not hasattr(base, it)} <= {"ask_exit"}
            checked.append(base)
    assert len(checked) >= 4


# Plotly


def test_coverage_calls_the_should_trace_that_we_replace_before_it_starts(tmp_path):
    code = """
        import coverage

        measurement, files = coverage.Coverage(None, config_file=False), []
        should_trace = measurement._should_trace
        measurement._should_trace = lambda file, frame: (
            files.append(file) or should_trace(file, frame)
        )
        with measurement.collect():
            import measured
        assert measured.__file__ in files
    """
    project = Project(tmp_path)
    project.write("measured.py", "x = 1")
    project.run("python", project.write("main.py", code))


def test_we_find_plotlys_own_script_and_its_version():
    assert plotly_js().read_text("utf-8") == plotly.offline.get_plotlyjs()
    [output] = create_code_cell("", [display_data({PLOTLY: {"data": []}}, {})])["outputs"]
    assert f"plotly-{plotly.offline.get_plotlyjs_version()}.min.js" in output["data"]["text/html"]


@pytest.mark.parametrize(("template", "is_kept"), [("plotly", False), ("plotly_dark", True)])
def test_a_saved_figure_loses_only_plotlys_stock_look(template, is_kept):
    figure = json.loads(go.Figure(layout={"template": template}).to_json())
    cell = create_code_cell("", [display_data({PLOTLY: figure}, {})])
    [read] = parse_notebook("a", "docs/a.ipynb", json.dumps({"cells": [cell]}), None, {}).cells
    assert ("template" in read.saved_outputs[0]["data"][PLOTLY]["layout"]) == is_kept


def test_the_points_of_a_packed_array_are_counted(site, page):
    module = "export const initFigures = () => {}, initDeferredFigures = initFigures;"
    undrawn = {"body": module, "content_type": "text/javascript"}
    page.route("**/figures.js", lambda route: route.fulfill(**undrawn))  # drawing them is slow
    page.goto(f"{site.url}crowd/")
    expect(page.locator(".tfg-plot")).to_have_count(2)
    kinds = page.evaluate(
        """async (url) => {
            HTMLCanvasElement.prototype.getContext = () => "as if there were WebGL";
            const { getFigure, getFigureElements } = await import(url);
            return getFigureElements().map((element) => getFigure(element).data[0].type);
        }""",
        f"{site.url}assets/tfguide/figure-data.js",
    )
    assert kinds == ["scatter", "scattergl"]


# TensorFlow


def test_an_error_in_a_graph_is_told_without_the_stack_that_built_it(warm_runner):
    source = """
        import tensorflow as tf

        @tf.function
        def pick(index):
            return tf.gather([1], index)

        pick(tf.constant(5))
        """
    message = warm_runner("in_graph", source).failure.message
    assert "Detected at node" in message and "is not in [0, 1)" in message
    assert "File " not in message


def test_an_error_in_a_traced_answer_is_the_learners_and_has_their_line(warm_runner):
    source = """
        import tensorflow as tf
        from tfguide import publish
        from tfguide.exercises.checking import CheckResult, format_check_result

        @tf.function
        def square(x):
            return tf.matmul(x, x)

        try:
            square(tf.ones((2, 3)))
        except ValueError as failure:
            # As in a notebook's check, where no frame is the learner's.
            publish(words=format_check_result(CheckResult(False, ""), failure.with_traceback(None)))
        square(tf.ones((2, 3)))
        """
    run = warm_runner("traced", source)
    assert run.record.data["words"].startswith(CODE_FAILED)
    answer = replace(run.snippet, extra_files=("exercises/checks/traced.py",))
    assert grade_run(replace(run, snippet=answer)).details.startswith("snippets/traced.py:7:")
    assert "__autograph_generated_file" not in run.failure.message


# Installed libraries


def test_the_names_of_directories_give_the_versions_that_their_metadata_does():
    versions = Libraries().versions
    theirs = {canonicalize_name(it.name): it.version for it in reversed(list(distributions()))}
    assert {name: Version(versions[name]) for name in theirs} == {
        name: Version(version) for name, version in theirs.items()
    }


def test_mkdocs_takes_the_same_files_from_the_theme_by_our_loader(course):
    theme = load_config(str(course.root / "mkdocs.yml")).theme

    def files_by(make_environment):
        files = Files([])
        files.add_files_from_theme(make_environment(), load_config(str(course.root / "mkdocs.yml")))
        return set(files.src_uris)

    ours = wrap_environment_factory(theme.get_env, theme.dirs, course.root)
    assert files_by(ours) == files_by(theme.get_env) != set()


def test_mkdocs_compiles_templates_through_our_cache(course):
    course.build()
    assert any((course.root / ".tfguide/templates").iterdir())
