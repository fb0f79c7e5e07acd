"""Overlapping windows over a sheet. A window is ``(x0, y0, x1, y1)``."""

import numpy as np
import shapely

from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import groups


def clip_segments(segments: np.ndarray, window: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The parts of S×2×2 segments inside a window (Liang and Barsky), and the mask of those that have one.

    >>> clip_segments(np.array([[[-1.0, 1], [9, 1]], [[0, 5], [1, 5]]]), np.array([0, 0, 2, 2]))[0].tolist()
    [[[0.0, 1.0], [2.0, 1.0]]]
    """
    start, along = segments[:, 0], segments[:, 1] - segments[:, 0]
    step = np.where(along == 0, 1e-100, along)
    low, high = (window[:2] - start) / step, (window[2:] - start) / step
    high[(along == 0) & (high == 0)] = 1  # a segment on the far edge is inside, like one on the near edge
    first, last = np.minimum(low, high), np.maximum(low, high)
    enter, leave = np.maximum(*first.T).clip(0), np.minimum(*last.T).clip(None, 1)
    inside = enter < leave
    shares = np.stack([enter[inside], leave[inside]], 1)[..., None]
    return start[inside, None] + along[inside, None] * shares, inside


def touching(drawing: Drawing, window: np.ndarray, tolerance: float = 0.002) -> np.ndarray:
    """Indices of the primitives that have a part inside the window."""
    x0, y0, x1, y1 = drawing.boxes.T
    rows = np.flatnonzero((x0 <= window[2]) & (y0 <= window[3]) & (x1 >= window[0]) & (y1 >= window[1]))
    segments, owner = drawing.take(rows).segments(tolerance)
    return rows[np.unique(owner[clip_segments(segments, window)[1]])]


def covering_windows(drawing: Drawing, size: float, margin: float) -> list[tuple[np.ndarray, np.ndarray]]:
    """Windows of at most ``size``, each with the indices of the primitives whose boxes meet it.

    Every primitive's half-way point lies ``margin`` inside some window. There is no window without such a
    point, and none larger than its content needs, so cost follows the geometry and not the extent.
    """
    if not len(drawing):
        return []
    core = size - 2 * margin
    cells = np.floor(drawing.points_at(np.array([0.5]))[:, 0] / core)
    cells, cell_of = np.unique(cells[:, 0] + 1j * cells[:, 1], return_inverse=True)
    windows = []
    for cell, rows in zip(cells, groups(cell_of)):
        corner, boxes = np.array([cell.real, cell.imag]) * core, drawing.boxes[rows]
        low, high = np.maximum(boxes[:, :2].min(0), corner), np.minimum(boxes[:, 2:].max(0), corner + core)
        windows.append(np.hstack([low - margin, high + margin]))
    tree = shapely.STRtree(shapely.box(*np.transpose(windows)))
    row, window = tree.query(shapely.box(*drawing.boxes.T))
    return [(windows[window[pairs[0]]], row[pairs]) for pairs in groups(window)]
