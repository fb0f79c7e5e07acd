"""Wall that the spotter left out, found from the wall that it did not."""

import numpy as np
import shapely
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from cadvision.analysis.takeoff.floor import Floor, as_lines, as_pairs
from cadvision.analysis.takeoff.outline import least_of_each, polygons_in, weighted_median
from cadvision.geometry.groups import components, dense_ids
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.roles import OPENINGS

TOUCH = 0.04
"""Lines that come this close meet."""
_WALL_SHARE = 0.3
"""An outline of a solid area is wall all round if this much of it is."""
_LONGEST_DETOUR = 7.0
"""Of a missing face: one for each piece, and a tenth for each metre."""
_HEAVIER = 1.5
_COLUMN_SIDES = 0.15, 1.3
_HATCH_STROKE, _HATCH_SPACING, _LEAST_HATCH = (0.07, 0.8), 0.3, 0.6


def rest_of_outlines(floor: Floor, is_wall: np.ndarray) -> np.ndarray:
    """The pieces of the solid areas that are largely wall."""
    rows = np.flatnonzero(floor.filled)
    pieces, found = floor.pieces[rows], np.zeros(len(is_wall), bool)
    outline, length = shapes_of(pieces), np.abs(pieces[:, 1] - pieces[:, 0])
    largely = np.bincount(outline, length * is_wall[rows]) > _WALL_SHARE * np.bincount(outline, length)
    found[rows] = largely[outline]
    return found & ~np.isin(floor.role, OPENINGS)


def heavy_strokes(floor: Floor, is_wall: np.ndarray) -> np.ndarray:
    """Lines that join the walls and have their pen, where that is much heavier than the other lines'."""
    length, found = np.abs(np.diff(floor.pieces))[:, 0], np.zeros(len(is_wall), bool)
    walls, others = is_wall & ~floor.filled, ~is_wall & ~floor.filled
    if not (floor.on_paper and walls.any() and others.any()):
        return found
    pen, usual = (weighted_median(floor.width[rows], length[rows], 0.7) for rows in (walls, others))
    if pen <= _HEAVIER * usual:
        return found
    heavy = (floor.width > max(0.75 * pen, _HEAVIER * usual)) & (length > _COLUMN_SIDES[0])
    rows = np.flatnonzero(is_wall | (heavy & ~np.isin(floor.role, OPENINGS)))
    lines, new = as_lines(floor.pieces[rows]), np.flatnonzero(~is_wall[rows])
    one, other = shapely.STRtree(lines).query(lines[new], "dwithin", 2 * TOUCH)
    group = components(len(rows), new[one], other)
    found[rows] = np.isin(group, group[is_wall[rows]])
    return found


def missing_faces(floor: Floor, is_wall: np.ndarray, eligible: np.ndarray) -> np.ndarray:
    """The shortest run of other lines from each loose end of a wall's line to another."""
    fabric, found = is_wall | np.isin(floor.role, OPENINGS), np.zeros(len(is_wall), bool)
    loose = loose_ends(floor.pieces[is_wall].ravel(), floor.pieces[fabric])
    # A wall that was taken for a symbol is a few lines. A worktop along a wall has many more.
    plain = (floor.symbol < 0) | (np.bincount(floor.symbol + 1)[floor.symbol + 1] <= _LONGEST_DETOUR)
    rows = np.flatnonzero(eligible & plain & ~fabric)
    if loose.sum() < 2 or not len(rows):
        return found
    pieces = floor.pieces[rows]
    places, joints = np.unique(pieces.ravel().round(2), return_inverse=True)
    one, other = np.sort(joints.reshape(-1, 2), axis=1).T
    apart, nearest = KDTree(as_pairs(places)).query(as_pairs(floor.pieces[is_wall].ravel()[loose]))
    starts = np.unique(nearest[apart < TOUCH])
    if len(starts) < 2:
        return found
    links, first = np.unique(one * len(places) + other, return_index=True)
    one, other, cost = one[first], other[first], 1 + np.abs(pieces[first, 1] - pieces[first, 0]) / 10
    graph = sparse.csr_array((cost, (one, other)), (len(places),) * 2)
    far, before, source = dijkstra(graph, False, starts, True, limit=_LONGEST_DETOUR, min_only=True)
    # A link whose two joints are nearest to different loose ends completes a path between those.
    whole = far[one] + cost + far[other]
    bridges = np.flatnonzero((source[one] != source[other]) & (whole <= _LONGEST_DETOUR))
    owners = np.hstack([source[one[bridges]], source[other[bridges]]])
    bridges = np.tile(bridges, 2)
    bridges = bridges[least_of_each(owners, whole[bridges])]
    found[rows[first[bridges]]] = True
    joint = np.hstack([one[bridges], other[bridges]])
    while len(joint := joint[before[joint] >= 0]):
        low, high = np.sort([joint, before[joint]], axis=0)
        found[rows[first[np.searchsorted(links, low * len(places) + high)]]] = True
        joint = before[joint].astype(np.int64)
    return found


def missing_spans(floor: Floor, is_wall: np.ndarray, eligible: np.ndarray) -> np.ndarray:
    """Lines of no class from one wall's line to another, on which further ones end."""
    walls, found = floor.pieces[is_wall], np.zeros(len(is_wall), bool)
    rows = np.flatnonzero(
        eligible & (floor.label == BACKGROUND) & (np.abs(np.diff(floor.pieces)[:, 0]) > _COLUMN_SIDES[1])
    )
    loose = walls.ravel()[loose_ends(walls.ravel(), floor.pieces[is_wall | np.isin(floor.role, OPENINGS)])]
    on_it = shapely.STRtree(shapely.points(as_pairs(loose))).query(
        as_lines(floor.pieces[rows]), "dwithin", TOUCH / 2
    )
    rows = rows[np.bincount(on_it[0], minlength=len(rows)) > 1]
    met = shapely.STRtree(as_lines(walls)).query(
        shapely.points(as_pairs(floor.pieces[rows].ravel())), "dwithin", TOUCH
    )
    found[rows] = np.isin(np.arange(2 * len(rows)), met[0]).reshape(-1, 2).all(1)
    return found


def loose_ends(ends: np.ndarray, pieces: np.ndarray) -> np.ndarray:
    """Whether each end of one of the pieces meets no other."""
    pieces = np.unique(np.sort(pieces.round(3), axis=1), axis=0)
    met = KDTree(as_pairs(pieces.ravel())).query(as_pairs(ends), [2])[0][:, 0] < 0.005
    rows = np.flatnonzero(~met)
    end, _ = shapely.STRtree(as_lines(pieces)).query(shapely.points(as_pairs(ends[rows])), "dwithin", TOUCH)
    met[rows] = np.bincount(end, minlength=len(rows)) > 1
    return ~met


def hatched_bands(floor: Floor, is_wall: np.ndarray) -> np.ndarray:
    """Strips of short strokes that lie side by side at a slant, and that a wall's line runs along."""
    step = floor.pieces[:, 1] - floor.pieces[:, 0]
    short = (np.abs(step) > _HATCH_STROKE[0]) & (np.abs(step) < _HATCH_STROKE[1])
    rows = np.flatnonzero(short & (floor.label == BACKGROUND) & ~floor.filled)
    if len(rows) < 3:
        return np.zeros(0, object)
    middle, step = floor.pieces[rows].mean(1), step[rows]
    twice = step**2 / np.abs(step)  # the same whichever way a stroke was drawn
    alike = np.hstack([as_pairs(middle), 2 * as_pairs(twice)])
    near = KDTree(alike).query(alike, [2, 3, 4], distance_upper_bound=_HATCH_SPACING)[1]
    one, other = np.arange(len(rows)).repeat(3), near.ravel()
    one, other = one[other < len(rows)], other[other < len(rows)]
    slant = np.abs(np.sin(np.angle((middle[other] - middle[one]) / step[one])))
    fits = (slant > 0.45) & (slant < 0.9) & (np.abs(twice[other] / twice[one] - 1) < 0.3)
    fits &= np.abs(middle[other] - middle[one]) < 1.2 * np.abs(step[one])
    one, other = one[fits], other[fits]
    strip = components(len(rows), one, other)
    several = np.bincount(strip)[strip[one]] >= 4
    corners = np.hstack([floor.pieces[rows[one[several]]], floor.pieces[rows[other[several]]]])
    bands = polygons_in(shapely.union_all(shapely.convex_hull(shapely.linestrings(as_pairs(corners)))))
    bands = bands[shapely.length(bands) > 2 * _LEAST_HATCH]
    lines = as_lines(floor.pieces[is_wall])
    band, line = shapely.STRtree(lines).query(bands, "dwithin", TOUCH)
    beside = shapely.length(
        shapely.intersection(shapely.buffer(bands, 2 * TOUCH, quad_segs=1)[band], lines[line])
    )
    return bands[np.bincount(band, beside, len(bands)) > 0.1 * shapely.length(bands)]


def columns(floor: Floor, is_wall: np.ndarray) -> np.ndarray:
    """Small rectangles and circles of no class at which walls' lines end. A fitting only leans on them."""
    least, most = _COLUMN_SIDES
    pieces = floor.pieces[(floor.label == BACKGROUND) & ~is_wall]
    pieces = pieces[np.abs(pieces[:, 1] - pieces[:, 0]) <= most]
    if not len(pieces):
        return np.zeros(0, object)
    shape = shapes_of(pieces)
    order = np.argsort(shape, kind="stable")
    corners = shapely.linestrings(as_pairs(pieces[order].ravel()), indices=shape[order].repeat(2))
    hulls = shapely.convex_hull(corners)
    area, around = shapely.area(hulls), shapely.length(hulls)
    compact = (area >= least**2) & (area <= most**2) & (area > 0.045 * around**2)
    square = area[compact] > 0.95 * shapely.area(shapely.oriented_envelope(hulls[compact]))
    compact[compact] = square | (area > 0.074 * around**2)[compact]  # A circle has 0.080.
    pieces, shape = pieces[compact[shape]], shape[compact[shape]]
    rim = shapely.dwithin(shapely.boundary(hulls)[shape], shapely.points(as_pairs(pieces.mean(1))), 0.01)
    hulls = hulls[np.bincount(shape, rim * np.abs(pieces[:, 1] - pieces[:, 0]), len(hulls)) > 0.9 * around]
    ends = shapely.points(as_pairs(np.unique(floor.pieces[is_wall].round(2))))
    hull, _ = shapely.STRtree(ends).query(shapely.boundary(hulls), "dwithin", TOUCH / 2)
    return hulls[np.bincount(hull, minlength=len(hulls)) > 1]


def shapes_of(pieces: np.ndarray) -> np.ndarray:
    """Equal among pieces that are joined at their ends."""
    joints = dense_ids(pieces.ravel().round(2)).reshape(-1, 2)
    return dense_ids(components(joints.max(initial=0) + 1, *joints.T)[joints[:, 0]])
