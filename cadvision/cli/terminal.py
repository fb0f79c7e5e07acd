"""Lines and tables on the terminal."""

import re
import sys
from collections.abc import Mapping, Sequence


def printable(text: str) -> str:
    """A name from a file cannot steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", text)


def heading(text: str) -> None:
    print(printable(text))


def fact(name: str, value: str) -> None:
    if value:
        print(printable(f"  {name + ':':10}{value}"))


def warn(text: str) -> None:
    print(printable(f"warning: {text}"), file=sys.stderr)


def counts(by_kind: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in by_kind.items())


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Names on the left, figures on the right. Names are never cut short, so they can be copied."""
    from rich.cells import cell_len

    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    if rows:
        print()
        for line in lines:
            gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths)]
            print("  ".join(["", line[0] + gaps[0], *map(str.__add__, gaps[1:], line[1:])]).rstrip())
