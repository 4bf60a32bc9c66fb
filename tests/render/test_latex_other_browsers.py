"""Geometry that needs a workaround in Firefox or WebKit to match Chromium."""

import shutil
from itertools import pairwise

import pytest
from support import REPOSITORY, Project

from tfguide.render.latex import Formula, typeset
from tfguide.render.latex.font import FONT, create_font_subset


@pytest.fixture
def open_maths(other, tmp_path):
    """Opens a formula on a plain page. Returns a function from a selector to bounding boxes."""
    shutil.copy(REPOSITORY / "tfguide/assets/maths.css", tmp_path)

    def get_boxes(selector):
        script = """return [...document.querySelectorAll(arguments[0])]
            .map(element => element.getBoundingClientRect().toJSON())"""
        return other.run(script, selector)

    def open_formula(source, display=True):
        (result,) = typeset([Formula(source, display)])
        (tmp_path / FONT).write_bytes(create_font_subset([result.html]))
        head = '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="maths.css">'
        Project(tmp_path).write("index.html", f"{head}<p>{result.html}</p>")
        other.open(tmp_path)
        other.run("""return document.fonts.load('1em "tfguide maths"').then(() => null)""")
        return get_boxes

    return open_formula


def test_the_symbols_of_a_right_aligned_cell_keep_their_order(open_maths):
    get_boxes = open_maths(r"\begin{aligned} p+q+r &= 1 \\ s &= 2 \end{aligned}")
    symbols = get_boxes("mtr:first-child :is(mi, mo, mn)")
    assert all(left["right"] <= right["left"] + 1 for left, right in pairwise(symbols))
    *_, r, s = get_boxes("mi")
    assert r["right"] == pytest.approx(s["right"], abs=2)


def test_numbers_line_up_beside_their_rows(open_maths):
    get_boxes = open_maths(r"\begin{align} a &= 1 + 2 + 3 \\ \frac bc &= 4 \end{align}")
    first, second = numbers = get_boxes(".tfg-number > math")
    assert first["left"] == pytest.approx(second["left"], abs=1)
    assert first["left"] > max(digit["right"] for digit in get_boxes("mn")) + 15
    for number, digit in zip(numbers, get_boxes("mn")[2:], strict=True):
        middles = [(box["top"] + box["bottom"]) / 2 for box in (number, digit)]
        assert middles[0] == pytest.approx(middles[1], abs=4)


def test_long_inline_maths_wraps(open_maths):
    get_boxes = open_maths("x+" * 80 + "y", display=False)
    assert max(letter["right"] for letter in get_boxes("mi")) <= get_boxes("p")[0]["right"]


def test_a_fraction_in_a_line_of_text_is_small(open_maths):
    whole, part, _ = open_maths(r"100 \frac{100}{3}", display=False)("mn")
    assert part["width"] < 0.9 * whole["width"]


def test_an_accent_stays_close_to_its_letter(open_maths):
    get_boxes = open_maths(r"\hat x")
    assert get_boxes("mi")[0]["top"] - get_boxes("mover")[0]["top"] < 8
