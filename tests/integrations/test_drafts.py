"""Under `serve`: a draft at once, from the process that is kept, and the clean run behind it."""

import os
import re
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from matrix import sample_cases
from previews import Gate, start_preview
from support import BIN, notebook, wait_for

from tfguide.model.draft import Draft, DraftError
from tfguide.model.record import Record
from tfguide.project.parsers.script import parse_script

SEARCH_INDEX = "search/search_index.json"
LOGGING_THEME = {
    "mkdocs.yml": "site_name: Test\ntheme: {name: material, custom_dir: theme}\n"
    "plugins: [search, tfguide]\nhooks: [hook.py]",
    "hook.py": "def on_env(env, **_):\n    env.globals['print'] = print",
    "theme/main.html": "{% extends 'base.html' %}{% block extrahead %}"
    "{{ page and print('Themed', page.file.src_uri, flush=True) or '' }}{% endblock %}",
}


@pytest.fixture
def gate():
    with closing(Gate()) as gate:
        yield gate


def write_script(course, *cells):
    course.write_snippet("a", "".join(f"# %% c{n}\n{code}\n" for n, code in enumerate(cells)))
    course.write_page("{{ cell a }}\n\nIt is {{ a.n }}.")


def write_page_lesson(course, *cells):
    fences = "".join(f"```{{python}}\n{code}\n```\n\n" for code in cells)
    course.write_page(fences + "It is {{ index.n }}.")


def write_notebook(course, *cells):
    (course.root / "docs/index.md").unlink(missing_ok=True)
    course.write("docs/index.ipynb", notebook(*cells))


def list_draft_outputs(article):
    return [output.text.strip() for output in article.select(".tfg-draft .tfg-output")]


def list_workers(preview):
    """Only they are under the kernel's watch."""
    family = psutil.Process(preview.process.pid).children(recursive=True)
    ours = count_seccomp_filters(preview.process.pid)
    return [each.pid for each in family if count_seccomp_filters(each.pid) > ours]


def count_seccomp_filters(pid):
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return 0
    return int(status.partition("Seccomp_filters:")[2].split()[0])


@pytest.mark.parametrize(
    "write",
    sample_cases(
        [write_script, write_page_lesson, write_notebook], write_script, write_page_lesson
    ),
)
def test_a_draft_comes_first_and_the_clean_run_replaces_it(course, gate, write):
    training = f"{gate.code}\nn = 10\nprint('trained')"
    write(course, training, "n += 1\nprint('n =', n)")
    course.write("docs/other.md", "# Elsewhere\n\nBefore.")
    with start_preview(course) as preview:
        with gate.accept_run():
            preview.wait_for("Not run yet", draft=True)
            preview.wait_for("Before.", "other/")
        preview.wait_for("n = 11")
        records = course.read_tree(".tfguide/records")

        write(course, training, "n += 2\nprint('n =', n)")
        with gate.accept_run():
            article = preview.wait_for("n = 13", draft=True)  # a notebook's hidden state
            assert list_draft_outputs(article) == ["n = 13"]
            assert "trained" in article.select_one(".tfg-earlier").text
            assert not article.select("a[download]")
            assert write is write_notebook or article.select_one(".tfg-draft-value").text == "13"
            assert [cell for cell, _ in preview.get_progress().values()] == [0]
            assert (
                "Before." in preview.parse_article("other/").text
            )  # though it was not converted again
            assert "Elsewhere" in preview.get() and "Before." in preview.get(SEARCH_INDEX)
            course.write("docs/other.md", "After.")
            preview.wait_for("After.", "other/")
            assert course.read_tree(".tfguide/records") == records
        assert "n = 13" not in preview.wait_for("n = 12").text
        assert len(preview.list_runs()) == 2
        assert len(list_workers(preview)) == 1
        preview.stop()
    assert not course.build()


def test_a_draft_has_the_theme_render_no_page_but_its_own(course, gate):
    for path, text in (LOGGING_THEME | {"docs/other.md": "# Elsewhere"}).items():
        course.write(path, text)
    write_page_lesson(course, gate.code, "n = 1")
    with start_preview(course) as preview:

        def last_themed():
            return re.findall(r"Themed (\S+)", preview.log.rpartition("Detected file changes")[2])

        gate.release_run()
        preview.wait_for("It is 1.")
        before = preview.parse_article("other/")
        write_page_lesson(course, gate.code, "n = 2")
        with gate.accept_run():
            preview.wait_for("It is 2.", draft=True)
            preview.wait_until_quiet()
            assert last_themed() == ["index.md"]
            assert preview.parse_article("other/") == before
        preview.wait_for("It is 2.")
        preview.wait_until_quiet()
        assert last_themed() == ["index.md", "other.md"]


def test_other_pages_are_renumbered_while_a_lesson_runs(course, gate):
    course.write("docs/other.md", "![Picture](data:,){#fig-other}")
    cell = f"\n\n```{{python}}\n{gate.code}\n```"
    course.write_page("No figure." + cell)
    with start_preview(course) as preview, gate.accept_run():
        preview.wait_for("No figure.", draft=True)
        course.write_page("![Added](data:,){#fig-added}" + cell)
        preview.wait_for("Figure 1: Added", draft=True)
        assert preview.parse_article("other/").figcaption.text == "Figure 2: Picture"


def test_a_lessons_own_prose_shows_while_it_runs(course, gate):
    cell = f"\n\n```{{python}}\n{gate.code}\n```"
    course.write_page("First words." + cell)
    with start_preview(course) as preview, gate.accept_run():
        for words in ("Second thoughts.", "Third time lucky."):
            course.write_page(words + cell)
            preview.wait_for(words, draft=True)


def test_a_pool_of_threads_costs_a_lesson_neither_its_drafts_nor_its_freshness(course, gate):
    first = f"""from multiprocessing.pool import ThreadPool
with ThreadPool(1) as pool: [n] = pool.map(abs, [-5])
{gate.code}"""
    write_script(course, first, "")
    with start_preview(course, env={"PYTHONPATH": str(course.root)}) as preview:
        gate.release_run()
        preview.wait_for("It is 5.")
        assert "./" not in course.load_record("a").inputs
        write_script(course, first, "print(n * 111)")
        with gate.accept_run():
            assert list_draft_outputs(preview.wait_for("555", draft=True)) == ["555"]


@pytest.mark.parametrize("opening", ["", "print()\n"], ids=["preloaded", "imported by the run"])
def test_keras_and_autograph_still_work_in_a_draft(course, gate, opening):
    first = f"""{opening}import keras, numpy as np, tensorflow as tf
{gate.code}
model, x, n = keras.Sequential([keras.layers.Dense(1)]), np.ones((4, 1)), 0
model.compile(loss="mse")
model.fit(x, x, verbose=0)"""
    untraced = "@tf.function\ndef size(x):\n    if x < 0:\n        x = -x\n    return x"
    write_script(course, first, "", untraced, "")
    with start_preview(course) as preview:
        gate.release_run()
        preview.wait_for("It is 0.")
        again = "model.fit(x, x, verbose=0)\nmodel.save('a.keras')\n\n\n\nn = 1"
        last = "n = int(size(tf.constant(-3))) + len(keras.saving.load_model('a.keras')(x))"
        write_script(course, first, again, untraced, last)
        with gate.accept_run():
            preview.wait_for("It is 7.", draft=True)


def test_a_draft_reads_the_lessons_files_and_writes_none(course, gate, tmp_path):
    course.write("data/mine.txt", "mine")
    course.write("data/deep/er/x.txt", "x")
    mode = course.write("../beside.txt", "beside").stat().st_mode
    first = f"""from pathlib import Path
import os
{gate.code}
here, n = Path.cwd(), 0
os.mkdir("saved")
Path("saved/model").write_text("model")"""
    write_script(course, first, "")
    with start_preview(course) as preview:
        gate.release_run()
        preview.wait_for("It is 0.")
        last = """print(Path("saved/model").read_text(), Path("../beside.txt").read_text())
with open("data/mine.txt", "a") as file: file.write("+")
Path("saved/new").write_text("new")
Path("docs/new.txt").write_text("new")
os.remove("saved/model")
os.rename("data/deep", "data/moved")
assert Path("data/moved/er/x.txt").read_text() == "x"
__import__("multiprocessing").Lock()
print(Path("data/mine.txt").read_text(), os.listdir("saved"))
(here / "absolute").write_text("")
try: os.chmod("../beside.txt", 0o400)
except OSError as refusal: print(refusal.strerror)
print("That is " + "all")"""
        write_script(course, first, last)
        with gate.accept_run():
            article = preview.wait_for("That is all", draft=True)
            assert list_draft_outputs(article) == [
                "model beside\nmine+ ['new']\nRead-only file system\nThat is all"
            ]
            assert course.read("data/mine.txt") + course.read("data/deep/er/x.txt") == "minex"
            assert (tmp_path / "beside.txt").stat().st_mode == mode
            assert not [*course.root.glob("saved/new"), *course.root.glob("absolute")]
            assert course.read("saved/model") == "model"
            assert not preview.get("new.txt")
            sandboxes = {psutil.Process(pid).cwd() for pid in list_workers(preview)}
            assert len(sandboxes) == 2 and str(course.root) not in sandboxes
        preview.wait_for("That is all")
        assert preview.get("new.txt") == "new"
        preview.stop()
        assert not any(map(os.path.exists, sandboxes))


def test_a_failed_draft_is_not_the_lessons_failure_and_a_failed_run_is_kept(course, gate):
    first = f"{gate.code}\nn = 5"
    write_script(course, first, "once = [n]", "print(once.pop())")
    with start_preview(course) as preview:
        gate.release_run()
        preview.wait_for("It is 5.")
        write_script(course, first, "once = [n]", "print(once.pop() * 2)")
        with gate.accept_run():
            article = preview.wait_for("The draft stopped here", draft=True)
            assert list_draft_outputs(article) == ["IndexError: pop from empty list"]
            assert not article.select(".tfg-error")
        preview.wait_for("10")
        assert "IndexError" not in preview.log and "FAILED" not in preview.log

        write_script(course, first, "once = [n]", "print(slip)")
        gate.release_run()
        preview.wait_for("NameError")
        course.write("docs/other.md", "Prose.")  # which does not try it again
        preview.wait_for("Prose.", "other/")
        write_script(course, first, "once = [n]", "print(n * 111)")
        with gate.accept_run():
            assert list_draft_outputs(preview.wait_for("555", draft=True)) == ["555"]
        preview.wait_for("555")
        assert len(preview.list_runs()) == 4


def test_a_later_save_interrupts_a_draft(course, gate):
    first = f"{gate.code}\nn = 5"
    write_script(course, first, "")
    with start_preview(course) as preview:
        gate.release_run()
        preview.wait_for("It is 5.")
        write_script(course, first, f"{gate.code}\nwhile True: pass")
        gate.accept_run().close(), gate.accept_run().close()  # the draft's and the clean run's
        preview.wait_for("Not run yet", draft=True)
        write_script(course, first, "print(n * 111)")
        assert list_draft_outputs(preview.wait_for("555", draft=True)) == ["555"]


def test_a_process_ends_once_anything_but_its_cells_has_changed(course, gate):
    course.write("snippets/_helper.py", "n = 1")
    course.write("n.txt", "1")
    first = f"{gate.code}\nimport _helper\nn = _helper.n + int(open('n.txt').read())"
    write_script(course, first)
    with start_preview(course) as preview:
        gate.release_run()
        preview.wait_for("It is 2.")
        for path, text, total in [("snippets/_helper.py", "n = 2", 3), ("n.txt", "5", 7)]:
            [kept] = wait_for(lambda: len(list_workers(preview)) == 1 and list_workers(preview))
            course.write(path, text)
            with gate.accept_run():
                assert kept not in list_workers(preview)
            preview.wait_for(f"It is {total}.")
        [kept] = list_workers(preview)
        course.write_snippet("b", "m = 2")  # now the lesson being edited
        wait_for(lambda: kept not in list_workers(preview))


@pytest.mark.parametrize(
    "loose_end",
    [
        "import zipfile; file = zipfile.ZipFile('docs/a.zip', 'w')\n"
        "file.writestr(zipfile.ZipInfo('n'), 'n')",
        "class Log:\n  def __del__(self, open=open): open('docs/a.zip', 'w').close()\nlog = Log()",
        "import atexit; atexit.register(lambda: print(open('docs/a.zip', 'w').write('last')))",
    ],
)
def test_the_record_is_that_of_a_run_that_exits(course, loose_end):
    write_script(course, "n = 1", loose_end)
    with start_preview(course) as preview:
        preview.wait_for("It is 1.")
        preview.stop()
    served = course.load_record("a")
    course.update_records("--force")
    assert served == course.load_record("a") and served.attachments


def test_a_run_that_wants_the_gpu_gets_it_after_the_draft(course, gate, tmp_path):
    course.write("../bin/nvidia-smi", "#!/bin/sh\necho 'GPU 0: Stand-in'").chmod(0o755)
    course.write("../site-packages/gpu_library.py", "")
    env = {
        "PATH": os.pathsep.join([str(tmp_path / "bin"), str(BIN), os.environ["PATH"]]),
        "PYTHONPATH": f"{tmp_path / 'site-packages'}:{os.environ.get('PYTHONPATH', '')}",
        "CUDA_VISIBLE_DEVICES": "0",
    }
    first = f"import gpu_library\n{gate.code}\nn = 3"
    write_script(course, first, "")
    with start_preview(course, env=env) as preview:
        gate.release_run()
        preview.wait_for("It is 3.")
        [kept] = list_workers(preview)
        write_script(course, first, "print(n * 111)")
        with gate.accept_run():
            assert kept not in list_workers(preview)
            preview.wait_for("333", draft=True)


def test_the_page_follows_the_running_cell(course, gate, new_page):
    write_script(course, gate.code, f"n = 1\n{gate.code}")
    with start_preview(course) as preview:
        page = new_page()
        for number in (0, 1):
            with gate.accept_run():
                if number == 0:
                    preview.wait_for("Not run yet", draft=True)
                    page.goto(preview.url)
                page.get_by_text(
                    f"The clean run is in cell {number + 1} of 2: c{number}"
                ).wait_for()
                assert page.locator(".tfg-running").get_attribute("data-cell") == f"{number} a"
        page.get_by_text("It is 1.").wait_for()
        assert page.locator(".tfg-pending, .tfg-running").count() == 0
        page.close()


def test_cells_keep_their_outputs_as_others_come_and_go():
    def parse_cells(*codes):
        return parse_script("a", "snippets/a.py", "".join(f"# %%\n{code}\n" for code in codes))

    def run_of(*codes):
        return Record(
            "", [{"name": None, "code": code.lower(), "outputs": [code]} for code in codes]
        )

    def list_cell_outputs(draft):
        return ["".join(cell["outputs"]) for cell in draft.record.cells]

    draft = Draft(run_of("a", "b", "c")).rebase_onto(parse_cells("x", "a", "c", "y"))
    assert (list_cell_outputs(draft), draft.missing) == (["", "a", "c", ""], {0, 3})
    draft = draft.apply_rerun(run_of("X", "", "", "Y"), DraftError(3, "Error"))
    assert (list_cell_outputs(draft), draft.missing, draft.rerun_cells) == (
        ["X", "a", "c", ""],
        {3},
        {0},
    )
    draft = draft.rebase_onto(parse_cells("b", "x", "a", "c", "y"))
    assert (draft.missing, draft.rerun_cells, draft.error) == ({0, 4}, {1}, None)
