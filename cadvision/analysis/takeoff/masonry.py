"""The area that walls cover, from whatever lines they are drawn with."""

from weakref import WeakKeyDictionary

import numpy as np
import shapely

from cadvision.analysis.takeoff.floor import Floor, as_complex, as_lines, as_pairs
from cadvision.analysis.takeoff.missed import (
    TOUCH,
    columns,
    hatched_bands,
    heavy_strokes,
    loose_ends,
    missing_faces,
    missing_spans,
    rest_of_outlines,
)
from cadvision.analysis.takeoff.outline import grown, hollows_in, polygons_in, weighted_median
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.roles import OPENINGS
from cadvision.structures.sheet import Sheet

HAIR = 0.01
"""Every solid is this much larger all round than what is drawn, so that a single line has two faces."""
CRACK = 0.46
"""Wall lines that are closer than this have wall between them, whether or not they enclose it."""
THICKEST_CAVITY = 0.9
"""An empty space between wall lines that is narrower than this is the inside of a wall."""
THICKEST_WALL, _SHORTEST_OLD_WALL = 1.2, 12.0
"""The second is the way around it."""
_LEAST_CUPBOARD_M2, _LONGEST_CUPBOARD = 0.5, 4.5
_HEAVY_STROKE, _WIDEST_PEN = 0.035, 0.09
"""A stroke is as thick as its wall from the first width on if it stands alone, and from the second always."""
_SHORTEST_STRAY, _SHORTEST_AXIS = 0.4, 2.0


_known: WeakKeyDictionary[Sheet, dict[int, tuple[int, shapely.Geometry]]] = WeakKeyDictionary()
"""For each view of a living sheet, a hash of its lines and their roles, and its masonry."""


def masonry_of(floor: Floor) -> shapely.Geometry:
    """With a gap at each opening that the wall's lines are broken for. Three stages ask for it."""
    inputs = (floor.pieces, floor.role, floor.label == BACKGROUND, floor.symbol < 0)
    key, views = hash(tuple(array.tobytes() for array in inputs)), _known.setdefault(floor.sheet, {})
    if floor.view.id not in views or views[floor.view.id][0] != key:
        views[floor.view.id] = key, _masonry(floor)
    return views[floor.view.id][1]


def _masonry(floor: Floor) -> shapely.Geometry:
    is_wall = floor.role == "wall"
    if not is_wall.any():
        return shapely.Polygon()
    is_wall |= rest_of_outlines(floor, is_wall)
    is_wall |= heavy_strokes(floor, is_wall)
    light = _is_light(floor, is_wall)
    is_wall |= missing_faces(floor, is_wall, ~light) | missing_spans(floor, is_wall, ~light)
    bands = hatched_bands(floor, is_wall)
    solid = closed(floor.pieces[is_wall], bands)
    if (stray := _strays(floor, is_wall, light, solid, bands)).any():
        is_wall &= ~stray
        solid = closed(floor.pieces[is_wall], bands)
    solid = without_cavities(_with_old_walls(solid, floor), floor.contents)
    strokes = _strokes(floor.pieces[is_wall], floor.width[is_wall], solid)
    solid = shapely.union_all([solid, *strokes, *grown(columns(floor, is_wall), HAIR)])
    return without_cavities(sealed(solid, CRACK / 2), floor.contents)


def _is_light(floor: Floor, is_wall: np.ndarray) -> np.ndarray:
    """Whether each piece is drawn with a much finer pen than most walls are, on paper."""
    length = np.abs(np.diff(floor.pieces[is_wall]))[:, 0]
    pen = weighted_median(np.where(floor.filled, np.inf, floor.width)[is_wall], length, 0.6)
    return floor.on_paper & ~floor.filled & (floor.width < min(0.6 * pen, _HEAVY_STROKE))


def closed(pieces: np.ndarray, areas: np.ndarray | tuple = ()) -> shapely.Geometry:
    """Lines and areas, with the cracks between them filled."""
    distinct = shapely.multilinestrings(as_lines(np.unique(np.sort(pieces.round(4), axis=1), axis=0)))
    lines = shapely.simplify(shapely.get_parts(shapely.line_merge(distinct)), HAIR / 5)
    ends = as_complex(shapely.get_coordinates(shapely.get_point(lines[:, None], [0, -1])))
    # Square caps close a wall that is open at its end, but those of a hatch would stick out of its faces.
    square = loose_ends(ends, pieces).reshape(-1, 2).any(1) | (shapely.length(lines) > THICKEST_CAVITY)
    rounded = shapely.buffer(lines[~square], CRACK / 2, quad_segs=2, join_style="mitre", mitre_limit=3)
    swollen = shapely.union_all([*grown(np.hstack([lines[square], areas]), CRACK / 2), *rounded])
    between, drawn = grown(swollen, HAIR - CRACK / 2), np.hstack([lines, areas])
    shapely.prepare(between)
    # Joining only what the offsets lost spares the crossings of a dense hatch, which grow as its square.
    lost = drawn[~shapely.covers(between, grown(drawn, 0.9 * HAIR))]
    return shapely.union_all([between, *grown(lost, HAIR)])


def sealed(solid: shapely.Geometry, crack: float) -> shapely.Geometry:
    """With its narrow cracks and notches filled."""
    return shapely.union(solid, grown(grown(solid, crack / 2), -crack / 2))


def without_cavities(solid: shapely.Geometry, on_floors: np.ndarray) -> shapely.Geometry:
    """A cavity lies between bare lines. As narrow a space between whole walls is a cupboard or a shaft.

    Args:
        on_floors: Points that lie in no wall.
    """
    hollows = hollows_in(solid)
    hollows = hollows[is_narrow(hollows, THICKEST_CAVITY)]
    fill = (shapely.area(hollows) < _LEAST_CUPBOARD_M2) | is_narrow(hollows, CRACK)
    rows = np.flatnonzero(~fill)
    long = is_narrow(hollows[rows], 0.7) & (shapely.length(hollows[rows]) > 2 * _LONGEST_CUPBOARD)
    fill[rows] = long | (_walled_share(hollows[rows], solid) < 0.6)
    fill[rows[shapely.STRtree(on_floors).query(grown(hollows[rows], -0.1), "contains")[0]]] = False
    filled = shapely.union_all([solid, *hollows[fill]]) if fill.any() else solid
    return shapely.MultiPolygon(list(polygons_in(shapely.simplify(filled, 0.6 * HAIR))))


def _with_old_walls(solid: shapely.Geometry, floor: Floor) -> shapely.Geometry:
    """A strip between bare lines may be as wide as a corridor and still be wall, if nothing opens into it."""
    hollows = hollows_in(solid)
    hollows = hollows[shapely.length(hollows) > _SHORTEST_OLD_WALL]
    hollows = hollows[is_narrow(hollows, THICKEST_WALL + 0.1) & ~is_narrow(hollows, THICKEST_CAVITY)]
    fill = _walled_share(hollows, solid) < 0.4
    used = shapely.points(
        as_pairs(floor.pieces[(floor.symbol >= 0) & (floor.role != "window")].mean(1) if fill.any() else [])
    )
    fill[shapely.STRtree(used).query(grown(hollows, -0.2), "contains")[0]] = False
    return shapely.union_all([solid, *hollows[fill]]) if fill.any() else solid


def _walled_share(hollows: np.ndarray, solid: shapely.Geometry) -> np.ndarray:
    """How much of each one's edge has more than a line behind it."""
    around = shapely.boundary(grown(hollows, 3.5 * HAIR))
    points = shapely.line_interpolate_point(around[:, None], np.linspace(0, 1, 24), normalized=True)
    shapely.prepare(solid)
    return shapely.contains(solid, points).mean(1)


def is_narrow(shapes: np.ndarray, width: float) -> np.ndarray:
    """A little may be wider, as where thick walls cross."""
    area = shapely.area(shapes)
    narrow = area < width / 2 * shapely.length(shapes)
    narrow[narrow] = shapely.area(grown(shapes[narrow], -width / 2)) < 0.01 * area[narrow]
    return narrow


def _is_lone(pieces: np.ndarray, solid: shapely.Geometry, share: float = 0.5) -> np.ndarray:
    """Whether a line has solid on neither side for over this share of its length."""
    step = pieces[:, 1] - pieces[:, 0]
    along = pieces[:, :1] + step[:, None] * np.linspace(0.1, 0.9, 5)
    sides = along[..., None] + (2.5j * HAIR * step / np.abs(step))[:, None, None] * [-1, 1]
    shapely.prepare(solid)
    return shapely.contains_xy(solid, sides.real, sides.imag).any(2).mean(1) < 1 - share


def _strays(
    floor: Floor, is_wall: np.ndarray, light: np.ndarray, solid: shapely.Geometry, bands: np.ndarray
) -> np.ndarray:
    """Among walls that have two faces, a lone line that leads nowhere or is lightly drawn is no wall."""
    rows, stray = np.flatnonzero(is_wall), np.zeros(len(is_wall), bool)
    pieces, width, filled = floor.pieces[rows], floor.width[rows], floor.filled[rows]
    length = np.abs(pieces[:, 1] - pieces[:, 0])
    lone = _is_lone(pieces, solid)
    if length[lone].sum() > 0.45 * length.sum():
        return stray
    is_opening = np.isin(floor.role, OPENINGS)
    tips, at_opening = shapely.points(as_pairs(pieces.ravel())), np.zeros(len(pieces), bool)
    met = shapely.STRtree(as_lines(floor.pieces[is_opening])).query(tips, "dwithin", 2 * TOUCH)[0]
    at_opening[met // 2] = True
    if (fine := light[rows]).any():
        stray[rows[fine]] = _is_lone(pieces[fine], closed(pieces[fine], bands)) & (lone | ~at_opening)[fine]
    # A section's line or an axis may run beside a wall, but it goes through others and out into the open.
    partly = np.flatnonzero(~lone & (length > _SHORTEST_AXIS) & _is_lone(pieces, solid, 0.1))
    trimmed = pieces[partly] + np.diff(pieces[partly]) / length[partly, None] * [CRACK, -CRACK]
    crossed = shapely.STRtree(as_lines(pieces)).query(as_lines(trimmed), "crosses")[0]
    lone[partly] = np.bincount(crossed, minlength=len(partly)) > 2
    lone &= (length > _SHORTEST_STRAY) & (width < _WIDEST_PEN) & ~filled & ~at_opening
    loose = loose_ends(pieces[lone].ravel(), floor.pieces[(is_wall & ~stray) | is_opening]).reshape(-1, 2)
    # A partition that is drawn as one line may end inside the walls that it meets, touching neither face.
    in_walls = shapely.dwithin(two_faced(solid), tips.reshape(-1, 2)[lone], TOUCH)
    stray[rows[lone]] |= (loose & ~in_walls).any(1)
    return stray


def two_faced(solid: shapely.Geometry) -> shapely.Geometry:
    """Without the walls that are single lines."""
    return grown(grown(solid, -1.6 * HAIR), 1.7 * HAIR)


def _strokes(pieces: np.ndarray, width: np.ndarray, solid: shapely.Geometry) -> np.ndarray:
    """Walls drawn as one wide stroke. Along the face of a thicker wall, such a stroke is just a heavy pen."""
    pieces, width = pieces[width >= _HEAVY_STROKE], width[width >= _HEAVY_STROKE]
    whole = (width >= _WIDEST_PEN) | _is_lone(pieces, solid)
    return grown(shapely.buffer(as_lines(pieces[whole]), width[whole] / 2, cap_style="flat"), HAIR)
