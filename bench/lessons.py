"""The lessons that every tool is given, made from the scripts in samples/.

The samples do without AutoGraph, which needs a source file that not every peer can offer.
"""

import re
from dataclasses import dataclass
from pathlib import Path

SAMPLES = Path(__file__).with_name("samples")
SMALL = ("tensors", "weighted_sum", "fibonacci", "click_linear", "cubic")


@dataclass(frozen=True)
class Lesson:
    name: str
    sample: str
    variant: int = 0
    """Changes the data, and so the code and the results."""
    draft: int = 0
    """Changes the prose alone."""
    ending: int = 0
    """Changes the last cell alone."""

    @property
    def cells(self) -> dict[str, str]:
        source = (SAMPLES / f"{self.sample}.py").read_text()
        source = source.replace("VARIANT = 0", f"VARIANT = {self.variant}")
        source += f'print(f"ran-{self.name}-{{int(tf.constant(VARIANT) + 1)}}-{self.ending}-end")'
        parts = re.split(r"(?m)^# %% (\w+)\n", f"# %% setup\n{source}")
        # The comment makes every cell unique, so that no tool's cache can reuse another copy's.
        return {
            cell: f"# The {cell} step of {self.name}.\n{code.strip()}"
            for cell, code in zip(parts[1::2], parts[2::2], strict=True)
        }

    @property
    def expected_texts(self) -> tuple[str, str]:
        """What a page shows only if this very code ran to its end, and this very prose is on it."""
        return f"ran-{self.name}-{self.variant + 1}-{self.ending}-end", f"draft {self.draft} of"

    def format_prose(self, cell: str) -> str:
        advice = "Read the code, guess what it will print, and then compare with the output. "
        return f"This is draft {self.draft} of the words on the {cell} step. {advice * 3}".strip()


def list_classic_lessons(is_brief: bool) -> list[Lesson]:
    names = ("tensors", "cubic", "mnist") if is_brief else (*SMALL, "mlp", "mnist")
    return [Lesson(name, name) for name in names]


def list_small_lessons(count: int) -> list[Lesson]:
    samples = [SMALL[index % len(SMALL)] for index in range(count)]
    return [Lesson(f"{sample}_{index}", sample, index) for index, sample in enumerate(samples)]
