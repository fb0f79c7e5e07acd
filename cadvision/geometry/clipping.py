"""Cutting primitives to the windows through which they show, and from under the masks that hide them."""

import numpy as np
import shapely

from cadvision.geometry.shapes import grown, lines_of, mapped, only_areas, with_lines
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import expand, groups

_EDGE = 1e-8
"""A line on the edge of a window or a mask shows. The edge is this wide, as a share of that area's size."""
_SLIVER = 1e-4
"""A piece that is shorter than this share of its primitive is rounding."""
_HIDING_DEPTH = 0.4
"""How many widths inside a mask a stroke must run before its side stops showing."""


def windows_of(clips: np.ndarray, matrices: np.ndarray, parents: np.ndarray) -> np.ndarray:
    """For each block instance, what all the clips around it leave visible, or None for everything.

    Args:
        clips: An area in each instance's own coordinates, or None.
        matrices: The 2×3 map from those coordinates to the drawing's.
        parents: The instance around each, which comes before it, or -1.
    """
    own = mapped(clips, matrices)
    windows, outer = own.copy(), parents
    while (rows := np.flatnonzero(outer >= 0)).size:
        rows = rows[~shapely.is_missing(own[outer[rows]])]
        free = shapely.is_missing(windows[rows])
        windows[rows[free]] = own[outer[rows[free]]]
        rows = rows[~free]
        windows[rows] = only_areas(shapely.intersection(windows[rows], own[outer[rows]]))
        outer = np.where(outer >= 0, parents[outer], -1)
    return windows


def clipped(drawing: Drawing, windows: np.ndarray, window_of: np.ndarray) -> tuple[Drawing, int]:
    """What lies inside each primitive's window, and how many primitives lay wholly outside."""
    if shapely.is_missing(windows).all():
        return drawing, 0
    bounds = shapely.bounds(windows)
    upright = shapely.area(windows) >= (1 - 1e-12) * (bounds[:, 2:] - bounds[:, :2]).prod(1)
    within = ((drawing.boxes - bounds[window_of]) * (1, 1, -1, -1) >= 0).all(1)
    rows = np.flatnonzero(~shapely.is_missing(windows)[window_of] & ~(upright[window_of] & within))
    used, index = np.unique(window_of[rows], return_inverse=True)
    areas, lines = grown(windows[used], _edge_of(windows[used]))[index], lines_of(drawing.take(rows))
    shapely.prepare(areas)
    cut = ~shapely.covers(areas, lines)
    rows, areas, lines = rows[cut], areas[cut], lines[cut]
    crossing = shapely.intersects(areas, lines)
    lines[crossing], lines[~crossing] = shapely.intersection(lines[crossing], areas[crossing]), None
    return _with_remains(drawing, rows, lines)


def unmasked(
    drawing: Drawing, order: np.ndarray, masks: np.ndarray, painted: np.ndarray
) -> tuple[Drawing, int]:
    """What no mask hides, and how many primitives are wholly hidden.

    Args:
        order: When each primitive was painted.
        painted: When each of the ``masks`` was. It hides what came before.
    """
    rows = np.flatnonzero(order < painted.max(initial=-1))
    lines = lines_of(drawing.take(rows))
    mask, line = shapely.STRtree(lines).query(masks)
    later = painted[mask] > order[rows[line]]
    used, mask = np.unique(mask[later], return_inverse=True)
    inner, line = grown(masks[used], -_edge_of(masks[used]))[mask], line[later]
    shapely.prepare(inner)
    meets = shapely.intersects(inner, lines[line])
    inner, line = inner[meets], line[meets]
    wide = np.flatnonzero(drawing.width[rows[line]] > 0)
    under = shapely.intersection(lines[line[wide]], inner[wide])
    under = (
        shapely.line_interpolate_point(shapely.get_geometry(under, 0), 0.5, normalized=True)
        if len(wide)
        else under
    )
    shallow = wide[
        shapely.distance(under, shapely.boundary(inner[wide]))
        < _HIDING_DEPTH * drawing.width[rows[line[wide]]]
    ]
    inner, line = np.delete(inner, shallow), np.delete(line, shallow)
    cut = np.unique(line)
    return _with_remains(drawing, rows[cut], subtracted(lines, line, inner)[cut])


def subtracted(shapes: np.ndarray, shape_of: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """``shapes``, with each of the ``masks`` taken from the one that ``shape_of`` names."""
    shapes, order = shapes.copy(), np.argsort(shape_of, kind="stable")
    turn = expand(np.unique(shape_of, return_counts=True)[1])[1]
    for members in groups(turn):
        pairs = order[members]
        shapes[shape_of[pairs]] = shapely.difference(shapes[shape_of[pairs]], masks[pairs])
    return shapes


def _edge_of(areas: np.ndarray) -> np.ndarray:
    """At survey coordinates, rounding is wider than ``_EDGE``."""
    bounds = np.nan_to_num(shapely.bounds(areas))
    return _EDGE * (bounds[:, 2:] - bounds[:, :2]).max(1) + 1e-14 * abs(bounds).max(1)


def _with_remains(drawing: Drawing, rows: np.ndarray, remains: np.ndarray) -> tuple[Drawing, int]:
    """Put what remains of ``rows`` in their place, and count those of which nothing does."""
    if not len(rows):
        return drawing, 0
    pieces, whole = shapely.get_parts(shapely.line_merge(remains, directed=True), return_index=True)
    real = shapely.length(pieces) > _SLIVER * drawing.lengths[rows[whole]]
    owners, others = rows[whole[real]], np.delete(np.arange(len(drawing)), rows)
    joined = Drawing.concatenate([drawing.take(others), with_lines(drawing, owners, pieces[real])])
    return joined.take(np.argsort(np.append(others, owners), kind="stable")), len(rows) - len(
        set(owners.tolist())
    )
