"""`make test` tries each behaviour once. `make matrix` repeats it along the further dimensions.

The marker `matrix` alone decides which of the two runs a test. Plain pytest runs either kind.
"""

import pytest


def sample_cases(cases, *quick):
    """All the cases, as parameters. The `quick` ones, or else the first, stay out of the matrix."""
    cases = list(cases)
    quick = quick or cases[:1]
    assert all(case in cases for case in quick), f"{quick} are not all among the cases"
    return [
        pytest.param(
            *(case if isinstance(case, tuple) else [case]),
            marks=[] if case in quick else [pytest.mark.matrix],
        )
        for case in cases
    ]


# For a test that uses the fixture `start_method`, where spawning has code of its own.
both_start_methods = pytest.mark.parametrize("start_method", ["fork", "spawn"], indirect=True)
