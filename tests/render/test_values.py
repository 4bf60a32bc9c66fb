"""An inline value is the variable's value at that point in the page."""

import json

import numpy as np
import pytest
from support import Project

from tfguide.exercise import Mistake, expect
from tfguide.model.claims import evaluate_claim

SNIPPET = """
    from collections import namedtuple
    from dataclasses import dataclass

    import numpy as np
    import pandas as pd
    import tensorflow as tf

    from tfguide import publish

    GREETING = "hi <b>*there*</b>"

    # %% start
    loss, log, w, p = 9.0, [1], tf.Variable([1.0, 2.0]), np.float32([0.1, 0.25])
    stats, label, brief = {"mean": 1.5, "a:b@c": [1, 2], 0.1: 3, "who": "Unpublished"}, "cat", 4

    # %% train it
    loss = 0.1
    log.append(2), w.assign_add([1, 1])
    p *= 2
    stats["mean"] = 2.5
    late = 7
    publish(label=label, words=tf.constant(["é", "b"]))
    del brief

    # %% end
    late, label, token = 8, "Unpublished", "Unpublished"
    x, m, long = tf.zeros([100, 3]), np.arange(6).reshape(2, 3), list(range(100))
    table = pd.DataFrame({"mass": np.float32([3.5, 4.1])}, index=["Ada", "Bo"])
    counts = pd.Series([30, 20], index=[1, 0])
    masked = np.ma.masked_equal([1, -9], -9)
    config = dataclass(type("Config", (), {"__annotations__": {"rate": float}}))(0.5)
    fit = namedtuple("Fit", "slope")(2)
"""
CURRENT_VALUES = (
    "{{ a.loss }} {{ a.log }} {{ a.w }} {{ a.p[0] }} {{ a.stats['mean'] }} {{ a.late }}"
)
IN_ORDER = [
    (CURRENT_VALUES, "0.1 [1, 2] [2. 3.] 0.2 2.5 8"),
    ("{{ cell a.start }}", None),
    (CURRENT_VALUES, "9.0 [1] [1. 2.] 0.1 1.5 8"),
    ("{{ a.loss @ train it }} {{a.loss@end:.3f}} {{ a.brief }} {{ a.label }}", "0.1 0.100 4 cat"),
    ("Note[^1].", "Note1."),
    ("[^1]: It is {{ a.loss }}.", None),
    ("{{ output a.train it }}", None),
    (CURRENT_VALUES, "0.1 [1, 2] [2. 3.] 0.2 2.5 7"),
    ("{{ a.loss @ start }} {{ a.label }}", "9.0 cat"),
]
ACCESSORS = {
    "{{ a.p[-1]:.3f }}": "0.500",
    "{{ a.m[1][2] }} {{ a.m[1, 0] }} {{ a.m[:, 1] }} {{ a.m[0, :2]:.1f }}": "5 3 [1 4] [0.0 1.0]",
    '{{ a.stats["a:b@c"][1] @ start:02d }} {{ a.stats[0.1] }}': "02 3",
    "{{ a.x.shape }} {{ a.x.shape[0] }} {{ a.table.shape }}": "(100, 3) 100 (2, 1)",
    '{{ a.table["mass"]["Bo"] }} {{ a.counts[0] }}': "4.1 20",
    "{{ a.config.rate }} {{ a.fit.slope }} {{ a.fit[0] }}": "0.5 2 2",
    "{{ a.GREETING }} {{ a.words[0] }} {{ a.words }}": "hi <b>*there*</b> é ['é', 'b']",
    "{{\xa0a.loss\xa0}} {{ a.loss\n:.2f }}": "0.1 0.10",
}
ERRORS = {
    "{{ 1 - a.loss }}": "invalid directive",
    "{{ a.loss * 100 }}": "invalid directive",
    "{{ round(a.loss) }}": "invalid directive",
    "{{ a }}": "invalid directive",
    "{{ a.loss }": "invalid directive",
    "{a.loss}": "invalid directive",
    "{{ a.loss": "invalid directive",
    "{{&nbsp;a.loss }}": "invalid directive",
    "{{ cell }}": "invalid directive",
    "{{ Cell a.start }}": "invalid directive",
    "$x = {{ 2 * a.loss }}$": "invalid directive",
    "{{ a.stats[“mean”] }}": "in straight quotes",
    "{{ a.stats['median'] }}": "no key 'median'",
    "{{ a.stats['who'] }}": "no key 'who'",
    "{{ a.p[2] }}": "out of range",
    "{{ a.p[0][0] }}": "too many indices",
    "{{ a.table[0] }}": "no key 0",
    "{{ a.x.size }}": "unknown attribute 'size'",
    "{{ a.long[0] }}": "up to 64 elements",
    "{{ a.masked }}": "cannot be shown inline",
    "{{ a.stats }}": "one of its keys",
    "{{ a.token }}": "passed to publish()",
    "{{ a.label }}": "passed to publish()",
    "{{ a.GREETING:.2f }}": "invalid format",
    "{{ a.loss @ trian it }}": "did you mean 'train it'?",
    "{{ a.late @ start }}": "does not exist yet",
    "{{ a.brief }}": "has been deleted",
}


@pytest.fixture(scope="module")
def built_course(tmp_path_factory):
    course = Project.create_minimal(tmp_path_factory.mktemp("values"))
    course.write("mkdocs.yml", course.read("mkdocs.yml") + "markdown_extensions: [footnotes]\n")
    course.write_snippet("a", SNIPPET)
    course.write_page("\n\n".join(text for text, _ in IN_ORDER))
    course.write("docs/parts.md", "\n\n".join(ACCESSORS))
    course.build()
    return course


@pytest.fixture(scope="module")
def error_messages(built_course):
    """Error messages by line number. The page starts with front matter and a code block."""
    code = "```\n" + " ".join(ERRORS) + "\n```"
    page = f"---\ntitle: Bad\n---\n{code}\n\n" + "\n\n".join(ERRORS)
    file = built_course.write("docs/bad.md", page)
    output = built_course.tfguide("build", status=1)
    file.unlink()
    lines = [line.split(":", 2) for line in output.splitlines() if line.startswith("docs/bad.md:")]
    return {int(number): message for _, number, message in lines}


def test_values_follow_document_order(built_course):
    page = built_course.parse_article()
    expected = [text for _, text in IN_ORDER if text]
    assert [p.text for p in page.find_all("p", recursive=False)] == expected
    assert page.select_one(".footnote p").text.startswith("It is 9.0.")


def test_the_download_has_the_same_values(built_course):
    cells = json.loads(built_course.read("site/downloads/index/a.ipynb"))["cells"]
    assert any(cell["source"].startswith("9.0 [1] [1. 2.] 0.1 1.5 8") for cell in cells)
    assert not any("\x02" in cell["source"] for cell in cells)


def test_subscripts_attributes_and_strings_can_be_shown_inline(built_course):
    page = built_course.parse_article("parts/index.html")
    assert [p.text for p in page.select("p")] == list(ACCESSORS.values())


@pytest.mark.parametrize("directive", ERRORS)
def test_an_invalid_inline_value_fails_on_its_line(error_messages, directive):
    assert ERRORS[directive] in error_messages[8 + 2 * list(ERRORS).index(directive)]


def test_no_other_string_or_key_is_recorded(built_course):
    values = json.dumps(built_course.load_record("a").values)
    assert "cat" in values
    assert not [word for word in ("Unpublished", "mean", "Ada", "mass") if word in values]


def test_a_number_from_the_environment_is_absent_from_the_whole_record(course):
    course.write_snippet(
        "a",
        """
        import os
        pin = int(os.environ["PIN"])
        settings = {"deep": [{"pin": pin}]}
        # %% later
        pin = 0
        """,
    )
    course.write_page("{{ a.pin }} {{ a.pin @ setup }}")
    course.build(env={"PIN": "73519246"})
    assert "73519246" not in course.read(".tfguide/records/a.json")
    assert course.load_record("a").values["pin"]["text"] == "0"
    assert course.parse_article().p.text == "0 73519246"


@pytest.mark.parametrize(
    ("value", "expected", "holds"),
    [
        ("cat", "cat", True),
        ("cat", "Cat", False),
        ("", "", True),
        ("é".encode(), "é", True),
        (np.array(["a", "b"]), ["a", "b"], True),
        (["a", "a"], "a", True),
        (["a"], ["a", "a"], False),
        ([], "a", False),
        (3, "3", False),
    ],
)
def test_a_claim_compares_strings(value, expected, holds):
    assert evaluate_claim("", value, {"equals": expected}).holds is holds


@pytest.mark.parametrize("bounds", [{}, {"at_least": "a"}, {"near": "a", "within": 1}])
def test_strings_take_no_other_bound(bounds):
    with pytest.raises(TypeError, match="equals="):
        evaluate_claim("", "b", bounds)


def test_an_exercise_expects_strings():
    expect(np.array([b"a", b"b"]), ["a", "b"])
    with pytest.raises(Mistake, match=r"(?s)Lower it\..*text +'Cat'.*expected +'cat'"):
        expect("Cat", "cat", {"Lower it.": "Cat"}, given={"text": "Cat"})
    with pytest.raises(Mistake, match="Expected text"):
        expect(3, "3")
