"""Telling a drawing's unit from its geometry. The header is wrong too often to be more than a hint."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cadvision.geometry.landmarks import commonest, parallel_gaps, swing_radii
from cadvision.geometry.tiling import touching
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Sheet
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
_FROM_HEADER = "from the header"


class _Choice(NamedTuple):
    """The units that remain, the likeliest first; why it is; and how much more another must recognise."""

    units: list[float]
    reason: str = "from the size of walls and rooms"
    bonus: float = _FIRST_BONUS


def infer_unit(sheet: Sheet, model: "CADTransformer | None" = None) -> tuple[float, str]:
    """Metres in one drawing unit, and the reason in words. A model settles what the geometry leaves open."""
    drawing = sheet.drawing
    if drawing.metres_per_unit is not None:
        return drawing.metres_per_unit, "as the file states"
    hint = _hint(sheet)
    units, reason, bonus = _by_geometry(sheet) if drawing.lengths.any() else _Choice([])
    if not units:
        return (hint, _FROM_HEADER) if hint else (METRES["mm"], "assumed, as nothing shows the scale")
    if len(units) == 1 or model is None:
        return units[0], reason
    merits = [_recognised(model, drawing.replace(metres_per_unit=unit)) for unit in units]
    best = np.argmax([merits[0] * bonus, *merits[1:]])
    return units[best], reason if best == 0 else "the scale at which most is recognised"


def _hint(sheet: Sheet) -> float | None:
    return sheet.paper.metres_per_unit if sheet.paper else sheet.header_unit


def _by_geometry(sheet: Sheet) -> _Choice:
    drawing = sheet.drawing
    hint, long = _hint(sheet), _long_line(drawing)
    usual = list(dict.fromkeys([*METRES.values(), *([hint] if hint else [])]))
    units = _fitting(usual, long, _LONG_LINES)
    if len(radii := swing_radii(drawing)):
        return _by_swings(sheet, units, long, *commonest(radii, 1.8))
    if len(gaps := parallel_gaps(drawing)):
        return _by_walls(sheet, units, long, commonest(gaps, 2.5)[0])
    if hint in units:
        return _Choice(sorted(units, key=lambda unit: unit != hint), _FROM_HEADER)
    return _Choice(units)


def _by_swings(sheet: Sheet, units: list[float], long: float, radius: float, count: int) -> _Choice:
    hint, on_page, many = _hint(sheet), bool(sheet.paper), count >= _ENOUGH_SWINGS
    reason = "from a door swing" if count == 1 else f"from {count} door swings"
    if on_page:  # where a near miss is more likely an odd scale than odd doors
        fitting = _fitting(_page_scales(sheet) or units, radius, _USUAL_SWINGS)
    else:
        fitting = _fitting(units, radius, _SWINGS)
    fitting.sort(key=lambda unit: abs(np.log(unit * radius / _SWING)))
    if len(fitting) > 1:  # narrow doors in centimetres look like wide ones in inches
        return _Choice(fitting, reason, _FIRST_BONUS if fitting[0] == hint else 1.0)
    if fitting:
        best, certain = fitting, many or fitting == [hint]
    elif (many or on_page) and (best := _fitting([_SWING / radius], long, _LONG_LINES)):
        certain = many and on_page  # what is not drawn to scale has a unit of its own
    else:
        return _Choice(units)
    return _Choice(best if certain else list(dict.fromkeys(best + units)), reason)


def _by_walls(sheet: Sheet, units: list[float], long: float, gap: float) -> _Choice:
    if sheet.paper:
        scales = _page_scales(sheet) or [_WALL / gap * 1.6**step for step in range(-4, 4)]
        units = _fitting(scales, long, _LONG_LINES)
    units = _fitting(units, gap, _WALLS) or units
    return _Choice(sorted(units, key=lambda unit: (unit != _hint(sheet), abs(np.log(unit * gap / _WALL)))))


def _page_scales(sheet: Sheet) -> list[float]:
    return [paper * scale for scale in _PAGE_SCALES] if (paper := _hint(sheet)) else []


def doubt_about(drawing: Drawing, unit: float) -> list[str]:
    """A warning if, in this unit, the drawing is not of a building's size."""
    long = _long_line(drawing) * unit if drawing.lengths.any() else 1.0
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
    sheet = model.place(drawing)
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
        scores, _ = model.score(Crop.of(sheet.take(rows), window))
        sure = scores[:, 1:] ** 4 @ np.where(model.classes.is_thing[1:], 1, 0.5)
        shares.append(np.average(sure, weights=weights[rows] + 1e-9))
    return float(np.mean(shares))
