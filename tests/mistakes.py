"""The mistakes that each lesson must notice, from its file in course/lessons/.

`MUTATIONS` names ways to break the lesson: (the code, its broken form, the claim that must fail).
`WRONG` gives, for each exercise, what a learner must be told, and the edits that turn the solution
into that wrong answer: (old, new, old, new...). `RIGHT`, which is optional, names unusual answers
that must pass, made in the same way.
"""

import runpy
from pathlib import Path

_FILES = sorted((Path(__file__).parent / "course" / "lessons").glob("*.py"))
MISTAKES = {file.stem: runpy.run_path(str(file)) for file in _FILES}
