"""The surveyor's answer for every part of a sheet that holds ink."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from cadvision.geometry.groups import components
from cadvision.models.sheets.surveyor import Surveyor
from cadvision.ops.glimpses import CELL, Ink
from cadvision.structures.ragged import groups
from cadvision.structures.view import CELL_KINDS

PIXEL = 0.14
CELL_METRES = PIXEL * CELL
_DISTRICT_METRES, _BORDER_METRES = 20.0, 3.0
_SIDE, _MARGIN, _MULTIPLE = 1024, 96, 32  # pixels
_FEWEST_SEGMENTS, _MOST_CELLS = 4, 40_000_000


class KindMap(NamedTuple):
    """Rows run with y, which points up. Cells are ``CELL_METRES`` wide.

    Attributes:
        odds: H×W×3 probabilities of ``CELL_KINDS``.
        inked: H×W.
    """

    corner: np.ndarray
    odds: np.ndarray
    inked: np.ndarray


def kind_maps(surveyor: Surveyor, ink: Ink) -> Iterator[KindMap]:
    """One for each district of ink, which is in metres, so that cost does not follow the sheet's extent."""
    middles = ink.segments.mean(1)
    squares, square = np.unique(np.floor(middles / _DISTRICT_METRES) @ (1, 1j), return_inverse=True)
    beside = cKDTree(np.column_stack([squares.real, squares.imag])).query_pairs(1.5, output_type="ndarray")
    for rows in groups(components(len(squares), *beside.T)[square]):
        near = ink.take(rows)
        low = np.maximum(near.boxes[:2].min(1), middles[rows].min(0) - _DISTRICT_METRES) - _BORDER_METRES
        high = np.minimum(near.boxes[2:].max(1), middles[rows].max(0) + _DISTRICT_METRES) + _BORDER_METRES
        width, height = (np.ceil((high - low) / PIXEL / _MULTIPLE) * _MULTIPLE).astype(int).tolist()
        if near.visible(PIXEL).sum() >= _FEWEST_SEGMENTS and width * height <= _MOST_CELLS * CELL**2:
            yield _mapped(surveyor, near, low, height, width)


def _mapped(surveyor: Surveyor, ink: Ink, corner: np.ndarray, height: int, width: int) -> KindMap:
    odds = np.zeros((height // CELL, width // CELL, len(CELL_KINDS)), np.float16)
    inked = np.zeros(odds.shape[:2], bool)
    for top in range(0, height, _SIDE):
        for left in range(0, width, _SIDE):
            y0, x0 = max(top - _MARGIN, 0), max(left - _MARGIN, 0)
            y1, x1 = min(top + _SIDE + _MARGIN, height), min(left + _SIDE + _MARGIN, width)
            glimpse = ink.glimpse(corner + PIXEL * np.array([x0, y0]), PIXEL, (y1 - y0, x1 - x0))
            if not glimpse.any():
                continue
            own = np.s_[(top - y0) // CELL :, (left - x0) // CELL :]
            place = np.s_[top // CELL : y1 // CELL, left // CELL : x1 // CELL]
            odds[place] = surveyor.look([glimpse])[0][0][own]
            inked[place] = glimpse[..., 0].reshape((y1 - y0) // CELL, CELL, -1, CELL).max((1, 3))[own] > 0
    return KindMap(corner, odds, inked)
