"""What our own course holds."""

import re

from support import REPOSITORY

_DOCS = REPOSITORY / "docs"

PAGES = sorted(
    re.sub(r"index/$", "", f"{file.relative_to(_DOCS).with_suffix('').as_posix()}/")
    for file in [*_DOCS.rglob("*.md"), *_DOCS.rglob("*.ipynb")]
)
SNIPPETS = sorted(file.stem for file in (REPOSITORY / "snippets").glob("[!_]*.py"))
LESSONS = [name for name in SNIPPETS if name != "debugging"]  # that has no number, lab or quiz
