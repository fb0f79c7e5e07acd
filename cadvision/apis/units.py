"""Telling a drawing's unit from its geometry. The header is wrong too often to be more than a hint."""

from typing import TYPE_CHECKING

import numpy as np

from cadvision.ops.landmarks import commonest, parallel_gaps, swing_radii
from cadvision.ops.tiling import touching
from cadvision.structures.drawing import Drawing
from cadvision.structures.units import METRES

if TYPE_CHECKING:
    from cadvision.models.spotting import CADTransformer

# True sizes in metres: the usual one, and the range that is still believed.
_SWING, _SWINGS = 0.85, (0.55, 1.3)
_WALL, _WALLS = 0.18, (0.015, 1.0)
_LONG_LINES = (0.4, 60.0)
_ENOUGH_SWINGS = 3
_TRIAL_TILES, _TRIAL_METRES = 3, 11.52
_HINT_BONUS = 1.15


def infer_unit(drawing: Drawing, model: "CADTransformer | None" = None) -> tuple[float, str]:
    """Metres in one drawing unit, and the reason in words. A model settles what the geometry leaves open."""
    if drawing.metres_per_unit is not None:
        return drawing.metres_per_unit, "as the file states"
    hint = drawing.unit_hint
    usual = list(dict.fromkeys([*METRES.values(), *([hint] if hint else [])]))
    fallback = (hint, "from the header") if hint else (METRES["mm"], "assumed, as nothing shows the scale")
    if not drawing.lengths.any():
        return fallback
    # Lines count by their length, short of letting one stray outweigh the rest.
    weights = drawing.lengths.clip(0, np.quantile(drawing.lengths, 0.98, method="lower") or None)
    long = np.quantile(drawing.lengths, 0.6, weights=weights, method="inverted_cdf")
    units = _fitting(usual, long, _LONG_LINES)

    if len(radii := swing_radii(drawing)):
        radius, count = commonest(radii, 1.8)
        if count >= _ENOUGH_SWINGS and (fitting := _fitting(units, radius, _SWINGS)):
            return min(
                fitting, key=lambda unit: abs(np.log(unit * radius / _SWING))
            ), f"from {count} door swings"
        by_swings = _fitting(usual, radius, _SWINGS) or [_SWING / radius]
        if not (by_swings := _fitting(by_swings, long, _LONG_LINES)):
            pass
        elif model is None:
            return by_swings[0], "from a door swing" if count == 1 else f"from {count} door swings"
        units = list(dict.fromkeys([*by_swings, *units]))
    elif len(gaps := parallel_gaps(drawing)):
        gap = commonest(gaps, 2.5)[0]
        # An SVG is on paper, at a scale of its own.
        units = _fitting([*units, *([_WALL / gap] * drawing.y_down)], gap, _WALLS) or units
        units.sort(key=lambda unit: abs(np.log(unit * gap / _WALL)))
    if not units:
        return fallback
    if len(units) == 1 or model is None:
        return (hint, "from the header") if hint in units else (units[0], "from the size of walls and rooms")
    merits = [
        _recognised(model, drawing.replace(metres_per_unit=unit)) * _HINT_BONUS ** (unit == hint)
        for unit in units
    ]
    return units[np.argmax(merits)], "the scale at which most is recognised"


def _fitting(units: list[float], size: float, believed: tuple[float, float]) -> list[float]:
    return [unit for unit in units if believed[0] <= unit * size <= believed[1]]


def _recognised(model: "CADTransformer", drawing: Drawing) -> float:
    """The share of the lines on a few tiles that the model is sure are parts of a building."""
    sheet = model.place(drawing.replace(frame=None))
    anchors = sheet.points_at(np.array([0.5]))[:, 0]
    order = np.lexsort(anchors.round(4).T)
    weights = np.log1p(sheet.lengths / np.median(sheet.lengths).clip(1e-9))
    picks = np.searchsorted(
        np.cumsum(weights[order]) / weights.sum(), (np.arange(_TRIAL_TILES) + 0.5) / _TRIAL_TILES
    )
    shares = []
    for centre in anchors[order[picks]]:
        window = np.hstack([centre - _TRIAL_METRES / 2, centre + _TRIAL_METRES / 2])
        rows = touching(sheet, window, 0.002)
        scores, _ = model.score(sheet.take(rows).replace(frame=tuple(window)))
        sure = scores[:, 1:] ** 4 @ np.where(model.classes.is_thing[1:], 1, 0.5)
        shares.append(np.average(sure, weights=weights[rows] + 1e-9))
    return float(np.mean(shares))
