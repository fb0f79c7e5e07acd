"""Which of the spaces that walls enclose are rooms."""

from typing import NamedTuple

import numpy as np
import shapely

from cadvision.analysis.takeoff.floor import Floor, as_lines, as_pairs
from cadvision.analysis.takeoff.jambs import Gap
from cadvision.analysis.takeoff.masonry import HAIR, THICKEST_CAVITY, is_narrow, two_faced
from cadvision.analysis.takeoff.outline import grown, hollows_in, least_of_each, polygons_in

_LEAST_ROOM_M2, _LEAST_HOUSE_M2 = 0.6, 15.0
_THICKEST_PARAPET, _SAMPLE = 0.45, 0.2
_THINNEST_OUTER, _WIDEST_NECK = 0.07, 0.8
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


def without_outlines(
    solid: shapely.Geometry, doors: list[Gap], windows: list[Gap], glazing: np.ndarray, floor: Floor
) -> shapely.Geometry:
    """Among thick walls, single lines are often the edge of something else.

    They are dropped where they fence in an empty space with no window, as paving and roofs do, and where they
    cut a space with no door off a room, as worktops and shower trays do.
    """
    thick = two_faced(solid)
    if not thick.length > 0.5 * solid.length:
        return solid
    hollows = hollows_in(solid)
    cells, sides = np.arange(len(hollows)), cells_beside(windows, hollows)
    lit, entered = np.isin(cells, sides[(sides < 0).any(1)]), np.isin(cells, cells_beside(doors, hollows))
    stout = grown(grown(solid, -_THINNEST_OUTER / 2 - HAIR), _THINNEST_OUTER / 2 + 1.1 * HAIR)
    paved = _is_fenced(hollows, solid, stout, glazing) & ~lit & (stout.length > 0.25 * solid.length)
    paved[shapely.STRtree(floor.contents).query(hollows, "contains")[0]] = False
    fences, others = (
        shapely.union_all(grown(hollows[rows], _THINNEST_OUTER + 3 * HAIR))
        for rows in (paved, ~paved & paved.any())
    )
    shut, rooms = (grown(hollows[rows & ~paved], 3 * HAIR) for rows in (~entered, entered))
    one, other = shapely.STRtree(rooms).query(shut, "intersects")
    shared = shapely.intersection(shut[one], rooms[other])
    edges = shapely.union_all(shared[least_of_each(one, -shapely.area(shared))])
    for lines, kept in ((edges, thick), (fences.difference(others), stout)):
        if lines.area:
            solid = solid.difference(shapely.MultiPolygon(list(polygons_in(lines))).difference(kept))
    return solid


def leaks(solid: shapely.Geometry, doors: list[Gap]) -> np.ndarray:
    """A door with one space on both sides shows that wall is missing. These close that space's necks."""
    hollows = hollows_in(solid)
    left, right = cells_beside(doors, hollows).T
    found = []
    for hollow in hollows[np.unique(left[(left == right) & (left >= 0)])]:
        cores = polygons_in(shapely.buffer(hollow, -_WIDEST_NECK / 2, quad_segs=3))
        parts = shapely.buffer(cores, _WIDEST_NECK / 2 + 2 * HAIR, quad_segs=3)
        parts = parts[shapely.area(parts) > 2 * _LEAST_ROOM_M2]
        tree = shapely.STRtree(parts)
        one, other = tree.query(parts, "intersects")
        overlaps = shapely.intersection(parts[one[one < other]], parts[other[one < other]])
        rest = polygons_in(hollow.difference(shapely.union_all(parts)))
        between = np.bincount(tree.query(rest, "dwithin", HAIR)[0], minlength=len(rest)) > 1
        found += [*polygons_in(overlaps), *rest[between & (shapely.area(rest) < _LEAST_ROOM_M2)]]
    return shapely.buffer(np.array(found, object), HAIR, quad_segs=1)


def _is_fenced(
    hollows: np.ndarray, solid: shapely.Geometry, thick: shapely.Geometry, glazing: np.ndarray
) -> np.ndarray:
    """Whether most of what parts each hollow from the outdoors is single lines."""
    rings = shapely.segmentize(shapely.get_exterior_ring(polygons_in(solid)), _SAMPLE)
    points = shapely.points(shapely.get_coordinates(rings))
    shapely.prepare(thick)
    thin = ~shapely.dwithin(thick, points, HAIR)
    thin[shapely.STRtree(as_lines(glazing)).query(points, "dwithin", 3 * HAIR)[0]] = False
    hollow, point = shapely.STRtree(points).query(hollows, "dwithin", _THICKEST_PARAPET)
    near, drawn = (np.bincount(hollow, weights, len(hollows)) for weights in (None, thin[point]))
    return (drawn > 0.6 * near) & (drawn * _SAMPLE > 0.15 * shapely.length(hollows))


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
