"""Solid areas, which a plotter paints in triangles and strips, as their outlines."""

import numpy as np
import shapely
from scipy.spatial import cKDTree

from cadvision.geometry.groups import components
from cadvision.geometry.plots.chains import (
    areas_of,
    as_complex,
    as_pairs,
    best_in_runs,
    in_order,
    lines_of,
    near_pairs,
    reshaped,
    run_ids,
    same_pen,
    with_shapes,
)
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import groups

_COVERED = 0.9  # of an edge, above which the strokes along it stand for it
_HAIRLINE, _TICK = 0.8, 2.5  # points of width
_BROAD = 22.0  # points of 2 × area ÷ outline: a wall of 0.4 m at 1:50, or a room of 1.5 m at 1:100
_LEAST_PASSES, _SAMPLED_PASSES = 30, 50  # of a pen over a solid
_OUTWARD = np.array([-1, -1, 1, 1])


def outline_fills(drawing: Drawing, tolerance: float) -> Drawing:
    """Unite the filled rings that touch, among those of one pen that are painted in a row.

    A ring inside another of the same ``source`` is a hole in it.
    """
    rings = drawing.take(drawing.filled & (drawing.counts > 3))
    strokes = drawing.take(~drawing.filled)
    if not len(rings):
        return strokes
    areas = areas_of(rings)
    coat = run_ids(np.diff(rings.layer) == 0)
    one, other = near_pairs(shapely.box(*(rings.boxes + tolerance * _OUTWARD).T), areas)
    near = (one < other) & (coat[one] == coat[other])
    one, other = one[near], other[near]
    parent = _parents(rings, areas, np.append(one, other), np.append(other, one), tolerance)

    edges = shapely.boundary(areas)
    nested = (parent[one] == other) | (parent[other] == one)
    solid = (parent[one] < 0) & (parent[other] < 0)
    touch = np.zeros(len(one), bool)
    touch[nested | solid] = shapely.dwithin(
        edges[one[nested | solid]], edges[other[nested | solid]], tolerance / 4
    )
    joined = np.zeros(len(rings), bool)
    joined[one[touch]] = joined[other[touch]] = True
    link = touch | (nested & (joined[one] | joined[other]))
    patch = components(len(rings), one[link], other[link])
    alone = np.bincount(patch)[patch] == 1

    holes = np.flatnonzero(~alone & (parent >= 0))
    for members in groups(parent[holes]):
        shell = parent[holes[members[0]]]
        areas[shell] = shapely.difference(areas[shell], shapely.union_all(areas[holes[members]]))
    shells = np.flatnonzero(~alone & (parent < 0))
    patches = [shells[members] for members in groups(patch[shells])]
    united = np.array([shapely.union_all(areas[rows]) for rows in patches], object)
    # Rounding leaves hairline cracks where a triangle's corner meets another's side.
    for distance in (tolerance / 2, -tolerance / 2):
        united = shapely.buffer(united, distance, join_style="mitre")
    outlines = with_shapes(rings, np.array([rows[0] for rows in patches], np.int64), united)
    return in_order(strokes, rings.take(alone), outlines)


def bars_as_strokes(drawing: Drawing, tolerance: float) -> Drawing:
    """A plotter fills a line that has a width of its own, such as a tick. Make it a line again."""
    rows = np.flatnonzero(drawing.filled & (drawing.counts == 5))
    corners = as_complex(drawing.vertices[drawing.offsets[rows, None] + np.arange(4)])
    end_first = np.abs(corners[:, 1] - corners[:, 0]) < np.abs(corners[:, 2] - corners[:, 1])
    a, b, c, d = np.where(end_first[:, None], corners, np.roll(corners, 1, axis=1)).T
    width, along = np.abs(b - a), c - b
    tick = (np.abs(np.sin(2 * np.angle(along))) > 0.95) & (np.abs(along) < 10 * width) & (width < _TICK)
    bar = ((width < _HAIRLINE) | tick) & (np.abs(along) > 2 * width) & (np.abs(a + c - b - d) < 3 * tolerance)
    stroked = as_complex(drawing.take(~drawing.filled).vertices)
    bar &= np.isin(np.round(corners / tolerance), np.round(stroked / tolerance)).sum(1) < 2
    middles = as_pairs(np.stack([a + b, c + d], 1)[bar] / 2).reshape(-1, 2)
    lines = reshaped(drawing, rows[bar], middles, np.full(bar.sum(), 2))
    lines = lines.replace(width=width[bar], filled=np.zeros(len(lines), bool))
    return in_order(drawing.take(np.delete(np.arange(len(drawing)), rows[bar])), lines)


def painted_solids(hatching: Drawing, rest: Drawing, tolerance: float) -> Drawing:
    """Rings around hatching so close that it prints solid, where none of the ``rest`` outlines it.

    Pen plotters, and the drivers that stem from them, fill walls in this way.
    """
    run = run_ids(same_pen(hatching))[: len(hatching)]
    solids, rows = [], []
    for members in groups(run):
        strokes, pen = hatching.take(members), max(hatching.width[members[0]], 2 * tolerance)
        if len(members) < _LEAST_PASSES or np.median(strokes.lengths) < 3 * pen:
            continue
        sample = strokes.take(np.arange(0, len(strokes), len(strokes) // _SAMPLED_PASSES + 1))
        if np.median(cKDTree(strokes.ends[:, 0]).query(sample.ends[:, 0], [2])[0]) > 1.5 * pen:
            continue
        near = ((rest.boxes - strokes.bounds[[2, 3, 0, 1]]) * _OUTWARD >= -pen).all(1)
        outline = shapely.multilinestrings(lines_of(rest.take(near).flatten(tolerance)))
        shapely.prepare(outline)
        if shapely.dwithin(outline, shapely.points(sample.ends), pen).mean() < 0.5:
            painted = shapely.union_all(
                shapely.buffer(lines_of(strokes.flatten(tolerance)), pen, cap_style="square")
            )
            solids.append(painted.buffer(-pen, join_style="mitre").simplify(pen))
            rows.append(members[0])
    rings = with_shapes(hatching, np.array(rows, np.int64), np.array(solids, object))
    return rings.replace(
        sweep=np.zeros(len(rings)), width=np.zeros(len(rings)), filled=np.ones(len(rings), bool)
    )


def broad_fills(drawing: Drawing) -> np.ndarray:
    """The rings around areas too wide for a wall or a column, such as a room's colour, and their holes."""
    rows = np.flatnonzero(drawing.filled & (drawing.counts > 3))
    rings, broad = drawing.take(rows), np.zeros(len(drawing), bool)
    if len(rows):
        area, patch = shapely.area(areas_of(rings)), run_ids(np.diff(rings.source) == 0)
        greatest = area[best_in_runs(area, patch)]
        solid = 2 * greatest - np.bincount(patch, area)  # at the least, if all the other rings are holes
        broad[rows] = (2 * solid > _BROAD * np.bincount(patch, rings.lengths))[patch]
    return broad


def _parents(
    rings: Drawing, areas: np.ndarray, inner: np.ndarray, outer: np.ndarray, tolerance: float
) -> np.ndarray:
    """For each hole the ring that it is cut from, and -1 for the rest, given pairs of neighbours."""
    size = shapely.area(areas)
    within = ((rings.boxes[outer] - rings.boxes[inner]) * _OUTWARD > -tolerance).all(1)
    within &= (rings.source[inner] == rings.source[outer]) & (size[inner] > 0) & (size[inner] < size[outer])
    inner, outer = inner[within], outer[within]
    within = shapely.contains(areas[outer], shapely.point_on_surface(areas[inner]))
    order = np.argsort(-size[outer[within]])
    inner, outer = inner[within][order], outer[within][order]
    parent = np.full(len(rings), -1)
    parent[inner] = outer
    return np.where(np.bincount(inner, minlength=len(rings)) % 2 == 1, parent, -1)


def without_doubles(drawing: Drawing, solid: np.ndarray, tolerance: float) -> Drawing:
    """Keep one of each set of equal primitives, and no edge of a fill that is also stroked.

    The strokes that stand for such an edge take its place in ``solid``, which becomes ``filled``.
    """
    if not len(drawing):
        return drawing
    ends = np.sort(np.round(as_complex(drawing.ends) / tolerance), axis=1)
    keys = np.column_stack([ends, np.round(as_complex(drawing.midpoints) / tolerance)])
    keys = np.column_stack([as_pairs(keys).reshape(-1, 6), np.round(drawing.lengths / tolerance / 4)])
    order = np.lexsort(keys.T)
    shape = run_ids((np.diff(keys[order], axis=0) == 0).all(1))
    # The last stroke painted is the one that shows.
    kept = order[best_in_runs(order - len(order) * drawing.filled[order], shape)]
    filled = solid.copy()
    filled[kept] = np.bincount(shape, solid[order]) > 0
    kept = np.sort(kept)
    drawing, filled = drawing.take(kept), filled[kept]

    edge, stroke, share = _overlaps(drawing, 2 * tolerance)
    covered = np.bincount(edge, share, len(drawing)) > _COVERED
    filled[
        stroke[(covered & filled)[edge] & (share * drawing.lengths[edge] > drawing.lengths[stroke] / 2)]
    ] = True
    return drawing.replace(filled=filled).take(~covered & ~_on_stroked_arcs(drawing, 2 * tolerance))


def _on_stroked_arcs(drawing: Drawing, reach: float) -> np.ndarray:
    """The curved edges of fills that run along stroked arcs. Left in, they look like a door's swing."""
    edges, along = np.flatnonzero(drawing.is_arc & drawing.filled), np.zeros(len(drawing), bool)
    if len(edges):
        tree = shapely.STRtree(lines_of(drawing.take(drawing.is_arc & ~drawing.filled).flatten(reach / 4)))
        points = shapely.points(drawing.take(edges).points_at(np.linspace(0.05, 0.95, 6)))
        near = tree.query_nearest(points.ravel(), reach, all_matches=False)[0]
        along[edges] = np.isin(np.arange(points.size), near).reshape(points.shape).all(1)
    return along


def _overlaps(drawing: Drawing, reach: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of a fill's straight edge and a stroked line along it, with the share of the edge under it."""
    edges, strokes = (np.flatnonzero(~drawing.is_arc & kind) for kind in (drawing.filled, ~drawing.filled))
    if not len(edges):
        return edges, edges, np.zeros(0)
    around = shapely.box(*(drawing.boxes[edges] + reach * _OUTWARD).T)
    stroke, edge = near_pairs(shapely.linestrings(drawing.ends[strokes]), around)
    edge, stroke, ends = edges[edge], strokes[stroke], as_complex(drawing.ends)
    # In a frame where the edge runs from 0 to 1.
    local = (ends[stroke] - ends[edge, :1]) / (ends[edge, 1:] - ends[edge, :1])
    along = local.real.clip(0, 1)
    share, run = np.abs(along[:, 1] - along[:, 0]), np.diff(local, axis=1)
    slope = run.imag / np.where(run.real == 0, 1e-30, run.real)
    aside = np.abs(local.imag + (along - local.real) * slope).max(1) * drawing.lengths[edge]
    beside = (aside < reach) & (share > 0) & (np.abs(slope[:, 0]) < 0.2)
    return edge[beside], stroke[beside], share[beside]
