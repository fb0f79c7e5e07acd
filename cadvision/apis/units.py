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
_SWING, _SWINGS = 0.75, (0.5, 1.4)
_WALL, _WALLS = 0.12, (0.012, 1.0)
_LONG_LINES = (0.4, 60.0)
_USUAL_SWINGS = (0.6, 1.02)
_PAGE_SCALES = (1, 20, 50, 100, 200, 500, 1000)
_ENOUGH_SWINGS = 3
_TRIAL_TILES, _TRIAL_METRES = 3, 11.52
_FIRST_BONUS = 1.2  # for the unit that geometry and header favour


def infer_unit(drawing: Drawing, model: "CADTransformer | None" = None) -> tuple[float, str]:
    """Metres in one drawing unit, and the reason in words. A model settles what the geometry leaves open."""
    if drawing.metres_per_unit is not None:
        return drawing.metres_per_unit, "as the file states"
    hint = drawing.unit_hint
    usual = list(dict.fromkeys([*METRES.values(), *([hint] if hint else [])]))
    fallback = (hint, "from the header") if hint else (METRES["mm"], "assumed, as nothing shows the scale")
    if not drawing.lengths.any():
        return fallback
    long = _long_line(drawing)
    units = _fitting(usual, long, _LONG_LINES)

    on_paper = [hint * scale for scale in _PAGE_SCALES] if hint else []
    reason, bonus = "from the size of walls and rooms", _FIRST_BONUS
    if len(radii := swing_radii(drawing)):
        radius, count = commonest(radii, 1.8)
        fitting = _fitting(units, radius, _SWINGS)
        if drawing.y_down:  # a page, on which a near miss is more likely an odd scale than odd doors
            fitting = _fitting(on_paper or units, radius, _USUAL_SWINGS)
        fitting.sort(key=lambda unit: abs(np.log(unit * radius / _SWING)))
        # What is not drawn to scale, such as an SVG on paper, has a unit of its own.
        own = (
            _fitting([_SWING / radius], long, _LONG_LINES)
            if count >= _ENOUGH_SWINGS or drawing.y_down
            else []
        )
        if by_swings := (fitting or own)[:1]:
            certain = (count >= _ENOUGH_SWINGS and (fitting or drawing.y_down)) or fitting[:1] == [hint]
            units = by_swings if certain else list(dict.fromkeys(by_swings + units))
            if len(fitting) > 1:  # narrow doors in centimetres look like wide ones in inches
                units, bonus = fitting, _FIRST_BONUS if fitting[0] == hint else 1.0
            reason = "from a door swing" if count == 1 else f"from {count} door swings"
    elif len(gaps := parallel_gaps(drawing)):
        gap = commonest(gaps, 2.5)[0]
        if drawing.y_down:
            units = _fitting(
                on_paper or [_WALL / gap * 1.6**step for step in range(-4, 4)], long, _LONG_LINES
            )
        units = _fitting(units, gap, _WALLS) or units
        units.sort(key=lambda unit: (unit != hint, abs(np.log(unit * gap / _WALL))))
    elif hint in units:
        units, reason = sorted(units, key=lambda unit: unit != hint), fallback[1]
    if not units:
        return fallback
    if len(units) == 1 or model is None:
        return units[0], reason
    merits = [_recognised(model, drawing.replace(metres_per_unit=unit)) for unit in units]
    best = np.argmax([merits[0] * bonus, *merits[1:]])
    return units[best], reason if best == 0 else "the scale at which most is recognised"


def doubt_about(drawing: Drawing) -> list[str]:
    """A warning if, in the unit that it has been given, the drawing is not of a building's size."""
    long = _long_line(drawing.in_metres()) if drawing.lengths.any() else 1.0
    if _LONG_LINES[0] / 2 <= long <= _LONG_LINES[1] * 2:
        return []
    return [
        f"in this unit its longer lines measure {long:.3g} m, which is unlike a floor plan. Check the unit."
    ]


def _long_line(drawing: Drawing) -> float:
    """A typical length, with lines counting by their length, short of letting one stray outweigh the rest."""
    weights = drawing.lengths.clip(0, np.quantile(drawing.lengths, 0.98, method="lower") or None)
    return float(np.quantile(drawing.lengths, 0.6, weights=weights, method="inverted_cdf"))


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
        rows = touching(sheet, window)
        scores, _ = model.score(sheet.take(rows).replace(frame=tuple(window)))
        sure = scores[:, 1:] ** 4 @ np.where(model.classes.is_thing[1:], 1, 0.5)
        shares.append(np.average(sure, weights=weights[rows] + 1e-9))
    return float(np.mean(shares))
