"""Standard error is set apart, hidden or fatal, and colours are kept."""

import pytest
from matrix import both_start_methods, sample_cases

from tfguide.execution.text import clean_output
from tfguide.render.outputs import render_output

WRITERS = """
import logging, os, sys, warnings
from tqdm import tqdm
for step in tqdm(range(2)):
    print(step)
warnings.warn("careful")
logging.warning("logged")
print("done")
os.write(2, b"native\\n")
saved = os.dup(2)
os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
print("silenced", file=sys.stderr)
os.dup2(saved, 2)
"""


def list_streams(course, index=0):
    return [(it["name"], it["text"]) for it in course.load_record("a").cells[index]["outputs"]]


@both_start_methods
def test_standard_error_is_recorded_apart_and_in_order(course, start_method):
    course.write_snippet("a", WRITERS)
    course.write_page("{{ output a }}")
    course.build()
    assert list_streams(course) == [
        ("stdout", "0\n1\n"),
        ("stderr", "UserWarning: careful\nWARNING:root:logged\n"),
        ("stdout", "done\nnative\n"),
    ]
    assert "careful" in course.parse_article().select_one(".tfg-stderr").text


def test_a_long_alternating_log_is_one_block(course):
    course.write_snippet(
        "a", "import sys\nfor n in range(150): print(n); print(-n, file=sys.stderr)"
    )
    course.write_page("{{ output a }}")
    course.build()
    [block] = course.parse_article().select(".tfg-output")
    assert block.text.splitlines() == [str(it) for n in range(150) for it in (n, -n)]
    assert [it.text for it in block.select(".tfg-ansi-3")] == [str(-n) for n in range(150)]


def test_the_setting_hides_it_unless_a_cell_overrides_that(course):
    options = ["", "#| warning: true\n", "#| stderr: show\n"]
    code = "".join(f"# %%\n{it}__import__('sys').stderr.write('E');\n" for it in options)
    course.write_snippet("a", code)
    course.update_records()
    course.write_settings('stderr = "hide"')
    assert course.update_records() == {"a"}
    assert [len(list_streams(course, index)) for index in range(3)] == [0, 1, 1]


@pytest.mark.parametrize(
    "code", sample_cases(["os.system('echo Oops >&2')", "print('Oops', file=sys.stderr)"])
)
def test_the_setting_makes_it_fatal(course, start_method, code):
    course.write_settings('stderr = "fail"')
    course.write_snippet("a", "import tqdm\n[*tqdm.trange(2)]\n# %%\n#| warning: false\n" + WRITERS)
    course.write_page(f"```{{python}}\nimport os, sys\n```\n\n```{{python}}\n{code}\n```")
    output = course.tfguide("record", status=1)
    assert 'index.md:5: wrote to standard error (`stderr` is "fail"): Oops' in output
    assert course.get_statuses()["a"] == "fresh"


def test_colours_are_kept_but_not_around_noise():
    bar = "\x1b[1m4/4\x1b[0m \x1b[32m━━\x1b[0m \x1b[1m0s\x1b[0m 8ms/step - loss: 0.5\n"
    printed = f"\x1b[31mred\x1b[0m\x1b[K\n{bar}"
    assert clean_output(printed.encode(), True) == "\x1b[31mred\x1b[0m\n4/4 - loss: 0.5\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\x1b[1;91m<a>\x1b[0m b", '<span class="tfg-ansi-bold tfg-ansi-1">&lt;a&gt;</span> b'),
        ("\x1b[32ma\nb", '<span class="tfg-ansi-2">a</span>\n<span class="tfg-ansi-2">b</span>'),
        ("\x1b[48;2;0;0;1ma", '<span style="background:#000001;color:#fff">a</span>'),
    ],
)
def test_colours_become_spans(text, expected):
    assert f"<samp>{expected}</samp>" in render_output({"text": text}, {})


def test_colours_cannot_split_a_secret_a_path_or_a_removed_line(course):
    code = """
        # %%
        #| echo: false
        import os
        colour = lambda text: "\\x1b[31m".join(text)
        print(colour(os.environ["TOKEN"]))
        # %%
        print(colour(os.path.abspath("data")))
        # %%
        print(colour('  File "a.py", line 1\\n    ' + "removed" * 2 + "\\n"))
        """
    course.write_snippet("a", code)
    course.write_page("{{ output a }}")
    course.build(env={"TOKEN": "0123456789abcdef"})
    texts = [it.text for it in course.parse_article().select("samp")]
    assert texts == ["${TOKEN}", "data", '  File "a.py", line 1']
