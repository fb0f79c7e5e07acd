"""Things of known true size that can be found in a drawing of any scale."""

import numpy as np
import shapely
from scipy.spatial import cKDTree

from cadvision.structures.drawing import Drawing

_MOST_PROBES = 2000
_SLACK = 0.15  # of a swing's radius: leaves are thick, and hinges sit on frames


def swing_radii(drawing: Drawing) -> np.ndarray:
    """The radii of arcs that have a line, the door's leaf, from their centre to one of their ends."""
    lines = drawing.ends[(drawing.counts == 2) & ~drawing.is_arc]
    sweep = drawing.sweep[drawing.is_arc]
    centre, u, v = drawing.arcs
    radius = np.hypot(*u.T)
    quarter = (sweep > 0.45) & (sweep < 1.85) & (np.abs(np.hypot(*v.T) - radius) < _SLACK * radius)
    if not len(lines) or not quarter.any():
        return np.zeros(0)
    tips, centre, radius = drawing.ends[drawing.is_arc][quarter], centre[quarter], radius[quarter]
    tree = cKDTree(np.unique(np.vstack([lines, lines[:, ::-1]]).reshape(-1, 4), axis=0))
    miss = np.minimum(*(tree.query(np.hstack([centre, tips[:, end]]), eps=0.1)[0] for end in (0, 1)))
    return radius[miss < _SLACK * radius]


def parallel_gaps(drawing: Drawing) -> np.ndarray:
    """From the middle of the longer lines to the nearest parallel line: mostly the thickness of walls."""
    straight = np.flatnonzero((drawing.counts == 2) & ~drawing.is_arc & (drawing.lengths > 0))
    straight = straight[np.argsort(-drawing.lengths[straight], kind="stable")[:_MOST_PROBES]]
    ends, lengths = drawing.ends[straight], drawing.lengths[straight]
    heading, middle = (ends[:, 1] - ends[:, 0]) / lengths[:, None], ends.mean(1)
    normal = heading[:, ::-1] * (-1, 1)
    probes = middle[:, None] + normal[:, None] * lengths[:, None, None] * [[-0.25], [0.25]]
    line, other = shapely.STRtree(shapely.linestrings(ends)).query(shapely.linestrings(probes), "intersects")
    gap = np.abs(((middle[other] - middle[line]) * normal[line]).sum(1))
    beside = (np.abs((heading[other] * normal[line]).sum(1)) < 1e-3) & (gap > 1e-4 * lengths[line])
    nearest = np.full(len(ends), np.inf)
    np.minimum.at(nearest, line[beside], gap[beside])
    return nearest[np.isfinite(nearest)]


def commonest(sizes: np.ndarray, spread: float) -> tuple[float, int]:
    """The median of the largest set of sizes within a factor ``spread`` of each other, and that set's size.

    >>> commonest(np.array([1, 80, 90, 100, 5000]), 2)
    (90.0, 3)
    """
    sizes = np.sort(sizes)
    counts = np.searchsorted(sizes, sizes * spread, "right") - np.arange(len(sizes))
    first = np.argmax(counts)
    return float(np.median(sizes[first : first + counts[first]])), int(counts[first])
