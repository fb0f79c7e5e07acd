"""Primitives as shapely geometry, and back. No tolerance here depends on the drawing's unit."""

from typing import Any

import numpy as np
import shapely

from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import expand, offsets_of

_FLATNESS = 2e-4
"""How far the chain that replaces an arc may stray, as a share of its radius."""
_SHARPEST_BEND = np.radians(12)
_MOST_UNEVEN_CHORDS = 4
"""A ring has a corner where it turns more sharply, or where one side is so many times as long as the next."""


def flattened(drawing: Drawing) -> Drawing:
    _, u, v = drawing.arcs
    tolerances: Any = _FLATNESS * np.maximum(np.hypot(*u.T), np.hypot(*v.T))
    return drawing.flatten(tolerances)


def lines_of(drawing: Drawing) -> np.ndarray:
    flat = flattened(drawing)
    if not len(flat):
        return np.empty(0, object)
    return shapely.linestrings(flat.vertices, indices=expand(flat.counts)[0])


def with_lines(drawing: Drawing, rows: np.ndarray, lines: np.ndarray) -> Drawing:
    """These ``rows``, each with a line string for its geometry."""
    return _with_chains(drawing, rows, shapely.get_coordinates(lines), shapely.get_num_coordinates(lines))


def with_outlines(drawing: Drawing, rows: np.ndarray, areas: np.ndarray) -> Drawing:
    """For each of ``rows`` the outline of an area, with one primitive from each corner to the next."""
    polygons, area = polygons_in(areas)
    rings, polygon = shapely.get_rings(polygons, return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    side = np.flatnonzero(ring[1:] == ring[:-1])
    steps = (points[side + 1] - points[side]) @ [1, 1j]
    ratio = steps[1:] / np.where(steps[:-1] == 0, 1, steps[:-1])
    smooth = (np.diff(side) == 1) & (abs(np.angle(ratio)) < _SHARPEST_BEND)
    smooth &= (abs(ratio) < _MOST_UNEVEN_CHORDS) & (abs(ratio) > 1 / _MOST_UNEVEN_CHORDS)
    starts = np.flatnonzero(np.append(True, ~smooth)[: len(side)])
    counts = np.diff(starts, append=len(side)) + 1
    piece, place = expand(counts)
    owners = rows[area[polygon[ring[side[starts]]]]]
    return _with_chains(drawing, owners, points[side[starts][piece] + place], counts)


def _with_chains(drawing: Drawing, rows: np.ndarray, vertices: np.ndarray, counts: np.ndarray) -> Drawing:
    return drawing.take(rows).replace(
        vertices=vertices, offsets=offsets_of(counts), sweep=np.zeros(len(rows))
    )


def polygons_in(areas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The plain polygons among the results of shapely's operations, and where each came from."""
    parts, owner = shapely.get_parts(areas, return_index=True)
    parts, inner = shapely.get_parts(parts, return_index=True)
    real = shapely.area(parts) > 0
    return parts[real], owner[inner][real]


def areas_of(drawing: Drawing, area: np.ndarray, even_odd: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What runs of primitives enclose, and whether they close all their rings themselves.

    Args:
        area: Each primitive's, in rising order. A ring begins where one starts away from the last's end.
        even_odd: For each area, whether rings that lie on each other cancel even if they turn the same way.
    """
    areas, closed = np.full(len(even_odd), shapely.Polygon()), np.ones(len(even_odd), bool)
    if not len(flat := flattened(drawing)):
        return areas, closed
    starts, ends = flat.vertices[flat.offsets[:-1]], flat.vertices[flat.offsets[1:] - 1]
    slack = 1e-5 * np.bincount(area, flat.lengths)[area]
    begins = np.append(True, (np.diff(area) > 0) | (np.hypot(*(starts[1:] - ends[:-1]).T) > slack[1:]))
    first = np.flatnonzero(begins)
    last = np.append(first[1:], len(flat)) - 1
    closed[area[first[np.hypot(*(starts[first] - ends[last]).T) > slack[first]]]] = False
    # Each end but a ring's last is the next start, but for rounding that would make the ring cross itself.
    used = np.ones(len(flat.vertices), bool)
    used[flat.offsets[1:] - 1] = False
    used[flat.offsets[last + 1] - 1] = np.hypot(*(starts[first] - ends[last]).T) > slack[first]
    ring = np.repeat(np.cumsum(begins) - 1, flat.counts)
    enough = np.bincount(ring[used], minlength=len(first)) > 2
    if not (used := used & enough[ring]).any():
        return areas, closed
    rings = shapely.linearrings(flat.vertices[used], indices=(np.cumsum(enough) - 1)[ring[used]])
    owners, owner, counts = np.unique(area[first[enough]], return_inverse=True, return_counts=True)
    whole = shapely.multipolygons(shapely.polygons(rings), indices=owner)
    one_way = (np.bincount(owner, shapely.is_ccw(rings)) % counts == 0) & ~even_odd[owners]
    areas[owners[one_way]] = shapely.make_valid(whole[one_way], method="structure", keep_collapsed=False)
    areas[owners[~one_way]] = shapely.make_valid(whole[~one_way])
    return only_areas(areas), closed


def only_areas(shapes: np.ndarray) -> np.ndarray:
    """Without the lines and points that an operation leaves where edges touch."""
    polygons, owner = polygons_in(shapes)
    areas = np.full(len(shapes), shapely.MultiPolygon())
    shapely.multipolygons(polygons, indices=owner, out=areas)
    return areas


def mapped(shapes: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    """Each shape under its own affine map, of which the first two rows count."""
    points, owner = shapely.get_coordinates(shapes, return_index=True)
    x, y = (
        a[owner] * points[:, 0] + b[owner] * points[:, 1] + c[owner]
        for a, b, c in matrices[:, :2].transpose(1, 2, 0)
    )
    points = np.stack([x, y], 1)
    shapes = shapely.set_coordinates(shapes.copy(), np.where(abs(points) < 1e100, points, 0))
    broken = ~shapely.is_valid(shapes) & ~shapely.is_missing(shapes)
    shapes[broken] = shapely.make_valid(shapes[broken], method="structure", keep_collapsed=False)
    return shapes


def grown(areas: np.ndarray, distance: Any) -> np.ndarray:
    """With corners kept sharp. A negative distance shrinks."""
    return shapely.buffer(areas, distance, join_style="mitre")


def thickness_of(areas: np.ndarray) -> np.ndarray:
    """That of a strip with the same area and outline."""
    return 2 * shapely.area(areas) / shapely.length(areas).clip(1e-300)
