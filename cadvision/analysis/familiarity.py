"""How much of a drawing the spotter knows. That is little at a wrong scale, and outside floor plans."""

from typing import TYPE_CHECKING

import numpy as np

from cadvision.geometry.groups import dense_ids
from cadvision.geometry.tiling import touching
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing

if TYPE_CHECKING:
    from cadvision.models.spotting import CADTransformer

_TILES, _TILE_METRES, _MOST_PRIMITIVES = 4, 11.52, 6000
_SHORTEST_METRES = 0.05


def familiarity(model: "CADTransformer", drawing: Drawing) -> float:
    """The share of lines that the model is sure are of a building, on the better of the fullest tiles."""
    sheet = model.place(drawing)
    weights = np.log1p(sheet.lengths / 0.1) * (sheet.lengths > _SHORTEST_METRES)
    cells = np.floor(sheet.midpoints / _TILE_METRES)
    cell = dense_ids(cells @ (1, 1j))
    shares = []
    for fullest in np.argsort(-np.bincount(cell, weights), kind="stable")[:_TILES]:
        centre = np.median(sheet.midpoints[cell == fullest], axis=0)
        window = np.hstack([centre - _TILE_METRES / 2, centre + _TILE_METRES / 2])
        rows = touching(sheet, window)
        rows = np.sort(rows[np.argsort(-weights[rows], kind="stable")[:_MOST_PRIMITIVES]])
        scores, _ = model.score(Crop.of(sheet.take(rows), window))
        sure = scores[:, 1:] ** 4 @ np.where(model.classes.is_thing[1:], 1, 0.5)
        shares.append(sure @ weights[rows] / (weights[rows].sum() + 30))
    return float(np.mean(np.sort(shares)[-2:]))
