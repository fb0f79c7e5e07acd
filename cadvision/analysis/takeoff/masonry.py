"""The area that walls cover, from whatever lines they are drawn with."""

import numpy as np
import shapely

from cadvision.analysis.takeoff.floor import Floor, as_lines, as_pairs
from cadvision.analysis.takeoff.outline import grown, hollows_in, polygons_in
from cadvision.geometry.groups import components, dense_ids
from cadvision.structures.classes import BACKGROUND

HAIR = 0.01
"""Every solid is this much larger all round than what is drawn, so that a single line has two faces."""
_CRACK = 0.46
"""Wall lines that are closer than this have wall between them, whether or not they enclose it."""
_THICKEST_CAVITY = 0.9
"""An empty space that wall lines enclose, and that is narrower than this, is the inside of a wall."""
_HEAVY_STROKE, _WIDEST_PEN = 0.035, 0.09
"""A stroke is as thick as its wall from the first width on if it stands alone, and from the second always."""
_COLUMN_SIDES = 0.15, 1.3


def masonry_of(floor: Floor) -> shapely.Geometry:
    """With a gap at each opening that the wall's lines are broken for."""
    is_wall = floor.role == "wall"
    pieces, width = floor.pieces[is_wall], floor.width[is_wall]
    if not len(pieces):
        return shapely.Polygon()
    distinct = np.unique(np.sort(pieces.round(4), axis=1), axis=0)
    lines = shapely.simplify(
        shapely.get_parts(shapely.line_merge(shapely.multilinestrings(as_lines(distinct)))), HAIR / 5
    )
    between = grown(shapely.union_all(grown(lines, _CRACK / 2)), HAIR - _CRACK / 2)
    solid = without_cavities(shapely.union_all([between, *grown(lines, HAIR)]), floor)
    added = [*_strokes(pieces, width, solid), *_columns(floor, solid)]
    return without_cavities(sealed(shapely.union_all([solid, *added]), _CRACK / 2), floor)


def sealed(solid: shapely.Geometry, crack: float) -> shapely.Geometry:
    """With its narrow cracks and notches filled."""
    return shapely.union(solid, shapely.make_valid(grown(grown(solid, crack / 2), -crack / 2)))


def without_cavities(solid: shapely.Geometry, floor: Floor) -> shapely.Geometry:
    hollows = hollows_in(solid)
    area = shapely.area(hollows)
    narrow = area < _THICKEST_CAVITY / 2 * shapely.length(hollows)
    # A little may be left where thick walls cross.
    narrow[narrow] = shapely.area(grown(hollows[narrow], -_THICKEST_CAVITY / 2)) < 0.02 * area[narrow]
    used = np.zeros(len(hollows), bool)
    used[shapely.STRtree(floor.contents).query(grown(hollows, -0.1), "contains")[0]] = True
    cavities = hollows[narrow & (~used | (area < 0.5))]
    filled = shapely.union_all([solid, *cavities]) if len(cavities) else solid
    return shapely.multipolygons(polygons_in(shapely.simplify(filled, 0.6 * HAIR)))


def _strokes(pieces: np.ndarray, width: np.ndarray, solid: shapely.Geometry) -> np.ndarray:
    """Walls drawn as one wide stroke. Along the face of a thicker wall, such a stroke is just a heavy pen."""
    pieces, width = pieces[width >= _HEAVY_STROKE], width[width >= _HEAVY_STROKE]
    aside = 3j * HAIR * np.exp(1j * np.angle(pieces[:, 1] - pieces[:, 0]))
    sides = pieces.mean(1)[:, None] + aside[:, None] * [-1, 1]
    shapely.prepare(solid)
    whole = (width >= _WIDEST_PEN) | ~shapely.contains_xy(solid, sides.real, sides.imag).any(1)
    return grown(shapely.buffer(as_lines(pieces[whole]), width[whole] / 2, cap_style="flat"), HAIR)


def _columns(floor: Floor, solid: shapely.Geometry) -> np.ndarray:
    """Small closed shapes of no class that a wall runs into."""
    least, most = _COLUMN_SIDES
    pieces = floor.pieces[floor.label == BACKGROUND]
    pieces = pieces[np.abs(pieces[:, 1] - pieces[:, 0]) <= most]
    if not len(pieces):
        return np.zeros(0, object)
    joints = dense_ids(pieces.ravel().round(2)).reshape(-1, 2)
    shape = dense_ids(components(joints.max() + 1, *joints.T)[joints[:, 0]])
    order = np.argsort(shape, kind="stable")
    hulls = shapely.convex_hull(
        shapely.linestrings(as_pairs(pieces[order].ravel()), indices=shape[order].repeat(2))
    )
    area, around = shapely.area(hulls), shapely.length(hulls)
    ink = np.bincount(shape, np.abs(pieces[:, 1] - pieces[:, 0]))
    hulls = hulls[(area >= least**2) & (area <= most**2) & (area > 0.045 * around**2) & (ink > 0.99 * around)]
    # What only leans on a wall, as a fitting does, leaves that wall whole and touches it in one place.
    hulls = hulls[shapely.dwithin(solid, hulls, HAIR)]
    parts = polygons_in(solid)
    hull, part = shapely.STRtree(parts).query(hulls, "dwithin", HAIR)
    contacts = shapely.get_num_geometries(shapely.intersection(grown(hulls[hull], 2 * HAIR), parts[part]))
    return grown(hulls[np.bincount(hull, contacts, len(hulls)) > 1], HAIR)
