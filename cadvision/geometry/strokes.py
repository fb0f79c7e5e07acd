"""Walls that are drawn as one wide stroke, as their outlines."""

import numpy as np
import shapely

from cadvision.geometry.shapes import lines_of, with_outlines
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import groups

_BOLD = 3
"""How many times as wide as the thin lines a wall is at least."""
_THIN_QUANTILE = 0.1
_FEWEST_WALLS, _LONG_WALL = 3, 15
"""A pen draws walls if it has this many strokes, of which one is this many times as long as it is wide."""


def outline_wide_strokes(drawing: Drawing, least: float, most: float) -> tuple[Drawing, np.ndarray]:
    """The drawing with new ids for the outlines, and the row that each primitive came from.

    Args:
        least, most: The thickness of a wall, in the drawing's units.
    """
    wide = (drawing.width >= least) & (drawing.width <= most) & ~drawing.filled
    if wide.any():
        wide &= drawing.width >= _BOLD * np.quantile(drawing.width, _THIN_QUANTILE)
    rows, parts, sources = np.flatnonzero(wide), [], []
    for own in (rows[members] for members in groups(drawing.layer[rows])):
        pens = [own[members] for members in groups(np.round(np.log(drawing.width[own]), 2))]
        wide[own] = False
        if not (pens := [pen for pen in pens if _are_walls(drawing.take(pen), most)]):
            continue
        own = np.concatenate(pens)
        wide[own] = True
        bodies = shapely.union_all([_body(drawing.take(pen)) for pen in pens]).simplify(1e-3 * least)
        outline = with_outlines(drawing, own[:1], np.array([bodies]))
        tree = shapely.STRtree(lines_of(drawing.take(own)))
        sources.append(own[tree.nearest(shapely.points(outline.midpoints))])
        geometry = dict(vertices=outline.vertices, offsets=outline.offsets, sweep=outline.sweep)
        parts.append(drawing.take(sources[-1]).replace(**geometry))
    if not parts:
        return drawing, np.arange(len(drawing))
    outlines = Drawing.concatenate(parts)
    count = len(outlines)
    outlines = outlines.replace(
        id=drawing.id.max() + 1 + np.arange(count),
        original=np.full(count, -1),
        width=np.zeros(count),
        filled=np.ones(count, bool),
    )
    origin = np.concatenate([np.flatnonzero(~wide), *sources])
    return Drawing.concatenate([drawing.take(~wide), outlines]), origin


def _body(strokes: Drawing) -> shapely.Geometry:
    runs = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines_of(strokes))))
    return shapely.union_all(shapely.buffer(runs, strokes.width[0] / 2, cap_style="flat", join_style="mitre"))


def _are_walls(strokes: Drawing, reach: float) -> bool:
    """Not an underline, nor dimensions' ticks, nor the two faces of walls in a bold pen."""
    enough = len(strokes) >= _FEWEST_WALLS and strokes.lengths.max() >= _LONG_WALL * strokes.width[0]
    return enough and not _run_in_pairs(strokes, reach)


def _run_in_pairs(strokes: Drawing, reach: float) -> bool:
    """Whether most of the length has a parallel stroke beside it, within ``reach`` and not touching."""
    before, middle, after = strokes.points_at(np.array([0.49, 0.5, 0.51])).transpose(1, 0, 2)
    along = (after - before) / np.hypot(*(after - before).T).clip(1e-300)[:, None]
    across = np.concatenate([along[:, ::-1] * (1, -1), along[:, ::-1] * (-1, 1)])
    feelers = np.tile(middle, (2, 1))[:, None] + across[:, None] * np.array([[strokes.width[0]], [reach]])
    feeler, other = shapely.STRtree(lines_of(strokes)).query(shapely.linestrings(feelers), "intersects")
    own = feeler % len(strokes)
    paired = np.unique(own[abs((along[own] * along[other]).sum(1)) > 0.9])
    return bool(strokes.lengths[paired].sum() > strokes.lengths.sum() / 2)
