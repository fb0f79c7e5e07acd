"""What the commands print about a drawing."""

import math
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.cells import cell_len

from cadvision.io.takeoff import Total
from cadvision.structures.drawing import Drawing
from cadvision.structures.units import METRES


def printable(text: str) -> str:
    """A name from a file cannot steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", text)


def heading(text: str) -> None:
    print(printable(text))


def fact(name: str, value: str) -> None:
    if value:
        print(printable(f"  {name + ':':9}{value}"))


def warnings(path: Path, drawing: Drawing) -> None:
    for warning in drawing.warnings:
        print(printable(f"warning: {path}: {warning}"), file=sys.stderr)


def unit_name(metres: float) -> str:
    return next((name for name in METRES if math.isclose(METRES[name], metres)), f"{metres:g} m")


def unit(drawing: Drawing, reason: str) -> str:
    """An SVG states the size of its paper, which is no claim about the building."""
    metres, hint = drawing.metres_per_unit or 1.0, None if drawing.y_down else drawing.unit_hint
    doubt = f" (the file says {unit_name(hint)})" if hint and not math.isclose(metres, hint) else ""
    return f"{unit_name(metres)}, {reason}{doubt}"


def counts(by_kind: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in by_kind.items())


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Names on the left, figures on the right. Names are never cut short, so they can be copied."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    if rows:
        print()
        for line in lines:
            gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths)]
            print("  ".join(["", line[0] + gaps[0], *map(str.__add__, gaps[1:], line[1:])]).rstrip())


def totals(found: Sequence[Total]) -> None:
    rows = [[t.kind.name, *([t.amount, ""] if t.kind.thing else ["", t.amount])] for t in found]
    table(["class", "count", "drawn line"], rows)
