"""Which of the spaces that walls enclose are rooms."""

from typing import NamedTuple

import numpy as np
import shapely

from cadvision.analysis.takeoff.floor import Floor, as_pairs
from cadvision.analysis.takeoff.jambs import Gap
from cadvision.analysis.takeoff.masonry import HAIR, THICKEST_CAVITY, is_narrow
from cadvision.analysis.takeoff.outline import grown, hollows_in, polygons_in

_LEAST_ROOM_M2, _LEAST_HOUSE_M2 = 0.6, 15.0
_THICKEST_PARAPET = 0.45
_DOOR_WEIGHT = 0.2
"""What a door says for its wall being a building's outside, where a window says 1."""


class Spaces(NamedTuple):
    """``outdoor`` marks the terraces among the ``rooms``, and ``indoors`` covers the others and the walls."""

    rooms: np.ndarray
    outdoor: np.ndarray
    indoors: shapely.Geometry


def find_spaces(solid: shapely.Geometry, doors: list[Gap], windows: list[Gap], floor: Floor) -> Spaces:
    hollows = hollows_in(solid)
    hollows = hollows[~_is_yard(hollows, doors, windows)]
    outdoor = is_terrace(len(hollows), cells_beside(doors, hollows), cells_beside(windows, hollows))
    outside = shapely.GeometryCollection(list(shapely.get_exterior_ring(polygons_in(solid))))
    outdoor[outdoor] = shapely.dwithin(outside, hollows[outdoor], _THICKEST_PARAPET)
    entered = np.isin(np.arange(len(hollows)), cells_beside(doors, hollows))
    entered[shapely.STRtree(floor.contents).query(hollows, "contains")[0]] = True
    kept = (shapely.area(hollows) >= _LEAST_ROOM_M2) & (entered | ~is_narrow(hollows, THICKEST_CAVITY))
    rooms = np.empty(kept.sum(), object)
    rooms[:] = [max(polygons_in(room), key=shapely.area) for room in grown(hollows[kept], HAIR)]
    x0, y0, _, y1 = shapely.bounds(rooms).reshape(-1, 4).T
    order = np.lexsort((x0, (y0 if floor.y_down else -y1).round()))
    indoors = shapely.union_all([solid, *hollows[~outdoor]])
    return Spaces(shapely.simplify(rooms[order], HAIR / 5), outdoor[kept][order], indoors)


def points_beside(gaps: list[Gap], beyond: float) -> np.ndarray:
    """Two for each gap, to its left and to its right, this far from the wall's faces."""
    start, end, thickness = np.array([gap[:3] for gap in gaps], complex).reshape(-1, 3).T
    across = 1j * np.exp(1j * np.angle(end - start)) * (thickness / 2 + beyond)
    return shapely.points(as_pairs((((start + end) / 2)[:, None] + across[:, None] * [1, -1]).ravel()))


def cells_beside(gaps: list[Gap], cells: np.ndarray) -> np.ndarray:
    """G×2: the cell to the left of each gap and the one to its right, or -1."""
    sides, tree = np.full(2 * len(gaps), -1), shapely.STRtree(cells)
    for beyond in (0.35, 0.15, 0.04):
        point, cell = tree.query(points_beside(gaps, beyond), "within")
        sides[point] = cell
    return sides.reshape(-1, 2)


def is_terrace(count: int, doors: np.ndarray, windows: np.ndarray) -> np.ndarray:
    """Whether each cell is where others have their only windows. The arrays are from ``cells_beside``."""
    windows = windows[windows[:, 0] != windows[:, 1]]
    lit = np.isin(np.arange(count + 1), windows[(windows < 0).any(1)])
    inner = windows[(windows >= 0).all(1)]
    borrowed = np.bincount(inner.ravel(), ~lit[inner[:, ::-1].ravel()], count)
    entrances = np.bincount(doors[doors >= 0], minlength=count)
    # Of two unlit cells with windows between them, the one with more ways in is the room.
    rival = np.zeros(count)
    np.maximum.at(rival, inner.ravel(), entrances[inner[:, ::-1].ravel()])
    return ~lit[:count] & (borrowed >= np.maximum(entrances, 1)) & (entrances < rival)


def _is_yard(hollows: np.ndarray, doors: list[Gap], windows: list[Gap]) -> np.ndarray:
    """A yard lies around a house, which has more windows than the wall around the yard."""
    shells = shapely.polygons(shapely.get_exterior_ring(hollows))
    yard = shapely.area(shells) - shapely.area(hollows) > _LEAST_HOUSE_M2
    middles = shapely.points(as_pairs([(gap.start + gap.end) / 2 for gap in (*doors, *windows)]))
    weights, tree = np.repeat([_DOOR_WEIGHT, 1], [len(doors), len(windows)]), shapely.STRtree(middles)
    for index in np.flatnonzero(yard):
        near = tree.query(hollows[index].boundary, "dwithin", 0.5)
        within = shapely.contains(shells[index], middles[near])
        yard[index] = weights[near][within].sum() > weights[near][~within].sum()
    return yard
