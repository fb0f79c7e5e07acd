"""What shows of a plot: the parts inside their clips, and not under a later mask."""

import numpy as np
import shapely

from cadvision.geometry.plots.chains import areas_of, in_order, lines_of, near_pairs, with_shapes
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import groups

_EDGE = 0.05
"""Points. A line on the edge of a clip or a mask still shows."""


def clipped(drawing: Drawing, windows: np.ndarray, window_of: np.ndarray) -> tuple[Drawing, int]:
    """What lies inside each chain's window, a shapely area, and how many chains lay wholly outside."""
    windows = shapely.buffer(windows, _EDGE, join_style="mitre")
    bounds = shapely.bounds(windows)
    upright = shapely.area(windows) > (1 - 1e-6) * (bounds[:, 2:] - bounds[:, :2]).prod(1)
    bounds, boxes = bounds[window_of], drawing.boxes
    inside = upright[window_of] & ((boxes - bounds) * (1, 1, -1, -1) >= 0).all(1)
    near = ((boxes[:, :2] <= bounds[:, 2:]) & (boxes[:, 2:] >= bounds[:, :2])).all(1)
    rows = np.flatnonzero(near & ~inside)
    shapes, own = _shapes(drawing.take(rows)), windows[window_of[rows]]
    shapely.prepare(windows)
    inside[rows] = shapely.covers(own, shapes)
    crossing = ~inside[rows] & shapely.intersects(own, shapes)
    rows, parts = rows[crossing], shapely.intersection(shapes[crossing], own[crossing])
    if inside.all():
        return drawing, 0
    cut = with_shapes(drawing, rows, _rejoined(parts, drawing.filled[rows]))
    return in_order(drawing.take(inside), cut), int((~inside).sum()) - len(rows)


def unmasked(drawing: Drawing, masks: np.ndarray, painted: np.ndarray) -> tuple[Drawing, int]:
    """What no mask hides, and how many chains are wholly hidden.

    Args:
        masks: Shapely areas. Each hides the chains whose ``source`` is less than its ``painted``.
    """
    if not len(masks) or not len(drawing):
        return drawing, 0
    earlier = np.flatnonzero(drawing.source < painted.max())
    row, mask = near_pairs(shapely.box(*drawing.boxes[earlier].T), masks)
    later = painted[mask] > drawing.source[earlier[row]]
    rows, index = np.unique(earlier[row[later]], return_inverse=True)
    shapes, mask = _shapes(drawing.take(rows)), mask[later]
    shapely.prepare(masks)
    meets = shapely.intersects(masks[mask], shapes[index])
    index, mask = index[meets], mask[meets]
    changed = np.zeros(len(drawing), bool)
    covers: dict[tuple, shapely.Geometry] = {}
    for pairs in groups(index):
        own = index[pairs[0]]
        # A mask that ends on a wall's face takes the fill away, and leaves the face's line.
        margin = _EDGE if drawing.filled[rows[own]] else -_EDGE
        if (key := (margin, *mask[pairs].tolist())) not in covers:
            covers[key] = shapely.union_all(masks[mask[pairs]]).buffer(margin, join_style="mitre")
        if covers[key].intersects(shapes[own]):
            shapes[own], changed[rows[own]] = shapes[own].difference(covers[key]), True
    shapes, rows = shapes[changed[rows]], rows[changed[rows]]
    cut = with_shapes(drawing, rows, _rejoined(shapes, drawing.filled[rows]))
    return in_order(drawing.take(~changed), cut), int(shapely.is_empty(shapes).sum())


def _shapes(drawing: Drawing) -> np.ndarray:
    shapes = lines_of(drawing)
    shapes[drawing.filled] = areas_of(drawing.take(drawing.filled))
    return shapes


def _rejoined(shapes: np.ndarray, filled: np.ndarray) -> np.ndarray:
    """Shapely cuts a closed line at its start too, which may be in the middle of an arc."""
    shapes[~filled] = shapely.line_merge(shapes[~filled], directed=True)
    return shapes
