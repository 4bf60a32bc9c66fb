"""A small library with a course, as its maintainer would have it."""

LIBRARY_PYPROJECT = """
    [build-system]
    requires = ["hatchling"]
    build-backend = "hatchling.build"

    [project]
    name = "tiny-lib"
    version = "1.2"

    [tool.tfguide]
"""
LIBRARY_SOURCE = """
    import warnings


    class OldWarning(DeprecationWarning):
        pass


    def get_sign(number):
        if number < 0:
            return -1
        return 1


    def double(number):
        if number:
            number *= 2
        return number


    def halve(number):
        return number / 2


    def call_old():
        warnings.warn("call_old (v1) is deprecated", OldWarning, stacklevel=2)
"""


def write_library(course, directory="src"):
    """Put it on PYTHONPATH, as an editable install would."""
    course.write("pyproject.toml", LIBRARY_PYPROJECT)
    course.write(".gitignore", "site\n.tfguide\n__pycache__\n")
    course.write(f"{directory}/tiny_lib/__init__.py", LIBRARY_SOURCE)
    course.write(f"{directory}/tiny_lib/unused.py", "ANSWER = 42\n")
    course.env["PYTHONPATH"] = str(course.root / directory)
