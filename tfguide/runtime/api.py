"""`claim`, `publish` and `needs`, and the handler that they delegate to."""

from collections.abc import Sequence
from typing import Any

from tfguide.model.claims import ClaimResult, evaluate_claim


class ApiHandler:
    """Handles a snippet's API calls. This default serves a REPL or a Jupyter kernel."""

    def __init__(self) -> None:
        self.claim_results: dict[str, ClaimResult] = {}

    def handle_claim(self, claim_result: ClaimResult) -> None:
        print(claim_result)

    def handle_publish(self, data: dict[str, Any]) -> None:
        """Do nothing: only pages use published data."""

    def handle_needs(self, names: Sequence[str]) -> None:
        from tfguide.runtime.standalone import prepare_dependencies

        prepare_dependencies(names, ".", is_script=False)


handler = ApiHandler()


def claim(
    statement: str,
    value: Any,
    *,
    equals: Any = None,
    near: Any = None,
    within: Any = None,
    at_least: Any = None,
    at_most: Any = None,
) -> None:
    """State a result that must hold. A failed claim is reported, and does not stop the run.

    Give `equals`; or `near` with the absolute tolerance `within`; or `at_least`, `at_most` or
    both. With none of them, `value` must be a true boolean. Strings take only `equals`.
    """
    arguments = {
        "equals": equals,
        "near": near,
        "within": within,
        "at_least": at_least,
        "at_most": at_most,
    }
    bounds = {name: bound for name, bound in arguments.items() if bound is not None}
    handler.handle_claim(evaluate_claim(statement, value, bounds))


def needs(*names: str) -> None:
    """Say that this snippet reads the files that the named snippets write."""
    handler.handle_needs(names)


def publish(**data: Any) -> None:
    """Hand numbers, arrays and strings, or lists and dicts of them, to labs and pages."""
    handler.handle_publish(data)
