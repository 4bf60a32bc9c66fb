"""The lessons' claims can fail: each plausible slip is caught by a named one."""

import pytest
from matrix import sample_cases
from mistakes import MISTAKES
from support import REPOSITORY, run_snippet

MUTATIONS = [(lesson, slip) for lesson in MISTAKES for slip in MISTAKES[lesson]["MUTATIONS"]]
QUICK = {"tensors", "weighted_sum", "fibonacci"}  # each runs in a second or so


@pytest.mark.parametrize(
    ("lesson", "slip"),
    sample_cases(MUTATIONS, *(case for case in MUTATIONS if case[0] in QUICK)),
)
def test_a_claim_catches_the_slip(builder, lesson, slip):
    code, broken_code, statement = MISTAKES[lesson]["MUTATIONS"][slip]
    path = f"snippets/{lesson}_broken.py"  # so that others still need the sound one
    source = (REPOSITORY / "snippets" / f"{lesson}.py").read_text("utf-8")
    assert code in source
    (builder.scanner.course.root / path).write_text(source.replace(code, broken_code), "utf-8")
    run = run_snippet(builder, f"{lesson}_broken")
    assert run.failure is None, str(run.failure)
    assert statement in [verdict.statement for verdict in run.record.claims if not verdict.holds]
