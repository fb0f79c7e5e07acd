"""The cue from the spotter, which knows a door or a basin only at its true size. It is the costliest."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from cadvision.analysis.scale.cue import Cue, Peak
from cadvision.geometry.groups import dense_ids
from cadvision.geometry.tiling import touching
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing

if TYPE_CHECKING:
    from cadvision.models.spotting import CADTransformer

_TILES, _TILE_METRES, _MOST_PRIMITIVES = 4, 11.52, 6000
_SHORTEST_METRES = 0.05
_FAMILIAR = 0.3
"""The share of a tile that is recognised where the evidence has its full strength."""


def recognition(model: "CADTransformer", drawing: Drawing, trials: Sequence[float]) -> Cue:
    """``trials`` are the metres in a unit to try."""
    merits = np.array([_recognised(model, drawing.replace(metres_per_unit=metres)) for metres in trials])
    strengths = 6 * min(1, merits.max() / _FAMILIAR) * (merits / merits.max().clip(1e-9)) ** 2
    return [
        Peak(np.log(metres), 0.2, strength, "the symbols that are recognised")
        for metres, strength in zip(trials, strengths.tolist())
        if strength > 0.1
    ]


def _recognised(model: "CADTransformer", drawing: Drawing) -> float:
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
