"""Markdown tables of figures, and of their ratios."""

from collections.abc import Iterable, Mapping, Sequence

Row = Sequence[object]


def print_table(header: Sequence[str], rows: Iterable[Row]) -> None:
    rule = ["---", *["--:"] * (len(header) - 1)]
    for row in (header, rule, *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)


def print_ratios(named: Mapping[str, float]) -> None:
    print_table(["Measure", "Ratio"], [(what, f"{ratio:.2f}×") for what, ratio in named.items()])
