"""Take-offs for spreadsheets. Each file is one plain table."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from cadvision.io.files import whole_file
from cadvision.structures.plan import Plan
from cadvision.structures.totals import Total, add_up

_SYMBOL_COLUMNS = (
    *("id", "class", "x_m", "y_m", "width_m", "depth_m", "rotation_deg", "score"),
    *("handles", "layers", "blocks"),
)
# A formula at the start of a cell, also where a locale splits cells at semicolons; or a handle such as 1E5.
_MISREAD = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=\s*[-=+@])|^(?=\d+[eE]\d+$)")


def write_csv(plan: Plan, path: Path, totals_path: Path) -> None:
    write_totals([(plan.source, plan.totals)], totals_path)
    symbols: Sequence[Any] = plan.symbols
    rows = ([plan.source, *(symbol[name] for name in _SYMBOL_COLUMNS)] for symbol in symbols)
    _write(path, ["file", *_SYMBOL_COLUMNS], rows)


def write_totals(files: Sequence[tuple[str, list[Total]]], path: Path) -> None:
    """A row for each file and class. Several files are led by their sums."""
    if len(files) > 1:
        files = [("all files", add_up(chain.from_iterable(totals for _, totals in files))), *files]
    rows = (
        [source, total.kind.name, *((total.count, "") if total.kind.thing else ("", round(total.metres, 2)))]
        for source, totals in files
        for total in totals
    )
    _write(path, ["file", "class", "count", "drawn_line_length_m"], rows)


def _write(path: Path, header: list[str], rows: Iterable[list[Any]]) -> None:
    # Excel reads UTF-8 only behind a byte order mark.
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(chain([header], (map(_cell, row) for row in rows)))


def _cell(value: Any) -> Any:
    """An apostrophe tells a spreadsheet that text follows."""
    if isinstance(value, list):
        value = " | ".join(value)
    return _MISREAD.sub("'", value) if isinstance(value, str) else value
