"""The preview server, through both commands."""

import random
import time
from contextlib import closing

import pytest
from matrix import sample_cases
from previews import Gate, start_preview
from support import Project, install, wait_for

from tfguide.build.builder import MAX_RUN_COUNT

SCRIBBLE = "import os; os.system('echo $$ > snippets/unseen.txt'); {}[0]"
NAVIGATION = "\nnav: [index.md, Patience: slow.md]"


@pytest.mark.parametrize("program", sample_cases(["tfguide", "mkdocs"]))
def test_one_save_is_at_most_one_run_and_errors_recover(course, tmp_path, program):
    libraries = tmp_path / "libraries"
    install(libraries, "pandas", "1.0")  # a name that servers import ahead
    course.write("../libraries/pandas.py", "n = 0")
    code = """
        import os, pandas, _helper
        open("snippets/output.txt", "w").write(os.urandom(4).hex())
        n = _helper.n + int(open("da" + "ta/n.t" + "xt").read()) + pandas.n + %d
    """
    course.write_snippet("a", code % 1)
    course.write("snippets/_helper.py", "n = 10")
    course.write("data/n.txt", "100")
    course.write_page("Total {{ a.n }}.")

    def upgrade():
        install(libraries, "pandas", "2.0")
        course.write("../libraries/pandas.py", "n = 1000")
        course.write_page("Now {{ a.n }}.")

    def loop_then_mend():
        course.write("snippets/_helper.py", "open('../looping', 'w')\nwhile True: pass")
        wait_for((tmp_path / "looping").exists)
        course.write("snippets/_helper.py", "n = 40")

    absolute_write = f"open({str(course.root / 'x')!r}, 'w')"
    saves = [
        (lambda: None, "Total 111.", 1),
        (lambda: course.write_snippet("a", code % 2), "Total 112.", 1),
        (lambda: course.write("snippets/_helper.py", "n = 20"), "Total 122.", 1),
        (lambda: course.write("data/n.txt", "200"), "Total 222.", 1),
        (lambda: course.write_page("Sum {{ a.n }}."), "Sum 222.", 0),
        (lambda: course.write("snippets/_helper.py", "1 / 0"), "ZeroDivisionError", 1),
        (lambda: course.write("snippets/_helper.py", "n = 30"), "Sum 232.", 1),
        (lambda: course.write_settings("timout = 1"), "did you mean 'timeout'", 0),
        (
            lambda: course.write_settings("") or course.write_page("Mended {{ a.n }}."),
            "Mended 232.",
            0,
        ),
        (lambda: course.write("snippets/_helper.py", SCRIBBLE), "KeyError", 1),
        (lambda: course.write("snippets/_helper.py", absolute_write), "absolute path", 1),
        (loop_then_mend, "Mended 242.", 1),
        (upgrade, "Now 1242.", 1),
    ]
    with start_preview(course, program=program, env={"PYTHONPATH": str(libraries)}) as preview:
        for save, expected, runs in saves:
            before = len(preview.list_runs())
            save()
            preview.wait_for(expected)
            assert len(preview.list_runs()) == before + runs, preview.log
        preview.wait_until_quiet()
        preview.stop()


def test_a_preview_follows_needs_imports_and_corrections(course, start_method):
    writer = """
        import glob, os, matplotlib
        if not os.path.exists("docs/seed.txt"):
            open("docs/seed.txt", "w").write("1")
        n = int(open("docs/seed.txt").read()) + len(glob.glob("data/*"))
        os.system(f"echo {n + matplotlib.rcParams['font.size']:.0f} > model.txt")
    """
    course.write_snippet("a", writer)
    course.write_snippet(
        "b", "from tfguide import needs\nneeds('a')\nn = int(open('model.txt').read())"
    )
    course.write_page("Loaded {{ b.n }}.")
    with start_preview(course) as preview:
        preview.wait_for("Loaded 11.")
        saves = [
            ("matplotlibrc", "font.size: 20", 21),
            ("data/x", "", 22),
            ("docs/seed.txt", "5", 26),
        ]
        for path, text, expected in saves:
            course.write(path, text)
            preview.wait_for(f"Loaded {expected}.")
        preview.wait_until_quiet()
        assert preview.list_runs() == ["a", "b"] * 4


def test_a_snippet_whose_input_keeps_changing_is_not_run_for_ever(course, start_method):
    count = course.write("../count", "")
    course.write_page("It is {{ a.n }}.")
    with closing(Gate()) as gate:
        course.write_snippet("a", f"n = len(open('../count').read())\n{gate.code}")
        with start_preview(course) as preview:
            for length in range(1, MAX_RUN_COUNT + 1):
                with gate.accept_run():
                    count.write_text("+" * length)
            preview.wait_for("still out of date")
            course.write_page("Again {{ a.n }}.")
            preview.wait_for("Again")
            preview.wait_until_quiet()
            assert len(preview.list_runs()) == MAX_RUN_COUNT


def test_pages_keep_other_lessons_files_and_results_during_a_run(course):
    settings = "markdown_extensions: [pymdownx.snippets: {check_paths: true}]\nstrict: true"
    course.write("mkdocs.yml", course.read("mkdocs.yml") + settings)
    course.write_settings("jobs = 2")
    course.write("snippets/_delay.py", "")
    writer = "import _delay\nn = %d\nopen('docs/made.txt', 'w').write(f'Made {n}.')"
    course.write_snippet("quick", writer % 1)
    course.write_page('--8<-- "docs/made.txt"\n\n[It](made.txt) is {{ quick.n }}.')
    with closing(Gate()) as gate:
        course.write_snippet("slow", f"{gate.code}\nn = 7")
        course.write_snippet("reader", "from tfguide import needs\nneeds('slow')\nn = 8")
        course.write("docs/slow.md", "{{ slow.n }} and {{ reader.n }}.")
        with start_preview(course) as preview:
            with gate.accept_run():
                for n in (1, 2):
                    assert f"Made {n}." in preview.wait_for(f"It is {n}.").text
                    assert preview.get("made.txt") == f"Made {n}."
                    course.write_snippet("quick", writer % 2)
                preview.wait_for("… and ….", "slow/", draft=True)
                course.write("mkdocs.yml", course.read("mkdocs.yml") + NAVIGATION)
                wait_for(lambda: "Patience" in preview.get())
            preview.wait_for("7 and 8.", "slow/")
            assert preview.list_runs().count("slow") == 1
            course.write("snippets/_delay.py", gate.code)
            with gate.accept_run():
                preview.wait_for("quick writes files for the site", "slow/", draft=True)
                preview.wait_for("quick is a draft, and writes files for the site", draft=True)
            preview.wait_for("7 and 8.", "slow/")
            preview.stop()
    assert course.read("docs/made.txt") == "Made 2."
    assert not course.build()


def test_pages_do_not_wait_for_another_command(course):
    course.write_page("It is {{ a.n }}.")
    with closing(Gate()) as gate:
        course.write_snippet("a", f"{gate.code}\nn = 1")
        with (
            course.start("tfguide", "record"),
            gate.accept_run() as run,
            start_preview(course) as preview,
        ):
            preview.wait_for("Waiting for another tfguide", draft=True)
            run.close()
            preview.wait_for("It is 1.")
            assert not preview.list_runs()


def test_a_save_mends_a_build_that_failed_before_any_plugin_ran(course):
    course.write("mkdocs.yml", f"INHERIT: base.yml\n{course.read('mkdocs.yml')}")
    course.write("base.yml", "copyright: Ours")
    with start_preview(course) as preview:
        preview.wait_for("Home")
        course.write("base.yml", "[")
        course.write_page("First.")
        wait_for(lambda: "An error happened" in preview.log)
        preview.wait_until_quiet()
        course.write("base.yml", "copyright: Ours")
        course.write_page("Second.")
        preview.wait_for("Second.")


def test_without_live_reloading_the_only_build_waits(course):
    course.write_snippet("a", "import time; time.sleep(1); n = 1")
    course.write_page("It is {{ a.n }}.")
    with start_preview(course, "--no-livereload", program="mkdocs") as preview:
        assert "It is 1." in wait_for(preview.get)


@pytest.mark.matrix
@pytest.mark.parametrize("seed", [0, 1])
def test_after_a_storm_of_saves_the_preview_is_what_a_clean_build_gives(course, start_method, seed):
    rng = random.Random(seed)

    def save(name):
        number, pause = rng.randrange(99), rng.choice([0, 0, 0.3, 0.8])
        needed = {"b": "a", "c": "b"}.get(name)
        first = f"needs('{needed}')" if needed else ""
        source = f"docs/{needed}.txt" if needed else "data.txt"
        last = f"n = start + {number}\nopen('docs/{name}.txt', 'w').write(str(n))"
        opening = f"import time\nfrom tfguide import needs\n{first}\ntime.sleep({pause})"
        return f"{opening}\nstart = int(open('{source}').read())\n# %%\n{last}\n"

    course.write("data.txt", "0")
    course.write_page("{{ a.n }} {{ b.n }} {{ c.n }} {{ d.n }}.")
    for name in "abcd":
        course.write_snippet(name, save(name))
    with start_preview(course) as preview:
        wait_for(preview.get)
        for _ in range(20):
            time.sleep(rng.choice([0, 0.05, 0.2, 0.6]))
            name = rng.choice("abcd")
            if rng.random() < 0.3:
                course.write_snippet(name, rng.choice(["1 / 0", "def", "while True: pass"]))
                time.sleep(rng.choice([0, 0.3]))
            if rng.random() < 0.2:
                course.write("data.txt", str(rng.randrange(99)))
            course.write_snippet(name, save(name))
        clean = Project.create_minimal(course.root.with_name("clean"))
        for path in ["data.txt", "docs/index.md", *(f"snippets/{name}.py" for name in "abcd")]:
            clean.write(path, course.read(path))
        clean.build()
        preview.wait_for(clean.parse_article().p.text)
        assert preview.get("c.txt") == clean.read("docs/c.txt")
        preview.stop()
    assert not course.build()
