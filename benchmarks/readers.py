"""Drawings that are hard on the readers: thousands of fills, clips and masks; and DWG, if there is data."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Case

from cadvision.io.readers import read_sheet

_CELLS = {
    "triangles": '<path d="M0 0H9V1z"/><path d="M0 0V1H9z"/>',
    "clipped lines": '<path d="M0 0H9" stroke="black" clip-path="url(#clip)"/>',
    "erased openings": '<rect width="9" height="1"/><rect x="3" y="-1" width="2" height="3" fill="white"/>',
}


def page(cell: str, count: int) -> str:
    cells = (f'<g transform="translate({i % 100 * 10} {i // 100 * 5})">{cell}</g>' for i in range(count))
    clip = '<clipPath id="clip"><rect y="-1" width="5" height="2"/></clipPath>'
    return f'<svg fill="black">{clip}<g>{"".join(cells)}</g></svg>'


def cases() -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as folder:
        for name, cell in _CELLS.items():
            for count in (2_000, 8_000):
                (path := Path(folder, f"{name} {count}.svg")).write_text(page(cell, count))
                yield Case(f"read SVG, {count:,} {name}", partial(read_sheet, path), large=count > 2_000)
    if data := os.environ.get("CADVISION_EXTERNAL_DATA"):
        yield Case("read kindergarten.dwg", partial(read_sheet, Path(data, "dwgs", "kindergarten.dwg")))
