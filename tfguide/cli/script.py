"""`python snippets/NAME.py`: collect the figures and claims, and report them at exit."""

import atexit
import os
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from tfguide.model.claims import ClaimResult, keep_worst_result
from tfguide.model.messages import Cleared, Shown
from tfguide.model.outputs import Output
from tfguide.runtime import api
from tfguide.runtime.displays import ScriptDisplays
from tfguide.runtime.figures import capture_figures
from tfguide.runtime.shutdown import exit_now
from tfguide.tracing.paths import PathClassifier
from tfguide.util.modules import get_top_package

_IMPORT_MODULES = ("importlib", "_frozen_importlib", "_frozen_importlib_external")


class ScriptHandler(api.ApiHandler):
    def __init__(self, script: str) -> None:
        super().__init__()
        self.name = os.path.basename(script).removesuffix(".py")
        self.figures: list[Output] = []
        self.directory = os.path.dirname(script)
        self.pid = os.getpid()

    def handle_claim(self, claim_result: ClaimResult) -> None:
        keep_worst_result(self.claim_results, claim_result)

    def handle_needs(self, names: Sequence[str]) -> None:
        from tfguide.runtime.standalone import prepare_dependencies

        prepare_dependencies(names, self.directory, is_script=True)

    def handle_display(self, event: Shown | Cleared) -> None:
        from tfguide.cli import display

        if isinstance(event, Shown):
            print(display.format_output(event.output, self.figures))

    def report_results(self) -> None:
        if os.getpid() != self.pid or not (self.figures or self.claim_results):
            return
        from tfguide.cli import display

        display.show_figures(self.name, self.figures)
        display.show_claims(list(self.claim_results.values()))
        if not all(claim_result.holds for claim_result in self.claim_results.values()):
            exit_now(1)  # an exit handler has no other way to set the status


def attach_to_script() -> None:
    """Install a handler if this process is a plain script: not a REPL, kernel, tool or worker."""
    main = sys.modules["__main__"]
    script = getattr(main, "__file__", "")
    is_script = script.endswith(".py") and main.__spec__ is None and main.__name__ == "__main__"
    if is_script and _is_imported_by_script():
        from tfguide.runtime.standalone import register_outputs_at_exit

        api.handler = handler = ScriptHandler(os.path.abspath(script))
        capture_figures(handler.figures.append)
        ScriptDisplays(handler.handle_display).install()
        atexit.register(handler.report_results)
        register_outputs_at_exit(Path(script).resolve())


def _is_imported_by_script() -> bool:
    """False if a library imported tfguide, as pytest does when it loads every installed plugin."""
    classifier = PathClassifier(os.getcwd())
    for frame, _ in traceback.walk_stack(None):
        module = get_top_package(frame.f_globals.get("__name__", ""))
        if module not in ("tfguide", *_IMPORT_MODULES):
            return not classifier.is_library(os.path.abspath(frame.f_code.co_filename))
    return False
