"""The exercise that the manual gives as its example."""

from support import read_examples

BLOCKS = read_examples("exercises")
STARTER, CHECK, SOLUTION = (
    f"exercises/{directory}averages_1.py" for directory in ("", "checks/", "solutions/")
)


def add_exercise(course, name):
    for path in STARTER, CHECK, SOLUTION:
        course.write(path.replace("averages_1", name), BLOCKS[path])
