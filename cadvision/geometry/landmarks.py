"""Things of known true size that can be found in a drawing of any scale."""

import numpy as np
import shapely
from scipy.spatial import cKDTree

from cadvision.geometry.groups import components, dense_ids
from cadvision.structures.drawing import Drawing

_MOST_PROBES = 2000
_SLACK = 0.15  # of a swing's radius: leaves are thick, and hinges sit on frames


def swing_radii(drawing: Drawing) -> np.ndarray:
    return swings(drawing)[1]


def swings(drawing: Drawing) -> tuple[np.ndarray, np.ndarray]:
    """Hinges and radii of arcs, true or in chords, that have a line, the door's leaf, from centre to end."""
    lines = drawing.ends[(drawing.counts == 2) & ~drawing.is_arc]
    if not len(lines):
        return np.zeros((0, 2)), np.zeros(0)
    centre, u, v = drawing.arcs
    circular = np.abs(np.hypot(*v.T) - np.hypot(*u.T)) < _SLACK * np.hypot(*u.T)
    true = drawing.ends[drawing.is_arc][circular], centre[circular], drawing.sweep[drawing.is_arc][circular]
    tips, centre, sweep = map(np.concatenate, zip(true, _chorded_arcs(drawing)))
    quarter = (sweep > 0.45) & (sweep < 1.85)
    tips, centre = tips[quarter], centre[quarter]
    radius = np.hypot(*(tips[:, 0] - centre).T)
    tree = cKDTree(np.unique(np.vstack([lines, lines[:, ::-1]]).reshape(-1, 4), axis=0))
    miss = np.minimum(*(tree.query(np.hstack([centre, tips[:, end]]), eps=0.1)[0] for end in (0, 1)))
    has_leaf = miss < _SLACK * radius
    return centre[has_leaf], radius[has_leaf]


def _chorded_arcs(drawing: Drawing) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Ends, centres and sweeps of the runs of similar straight pieces that bend a little at every joint."""
    ends = drawing.take(~drawing.is_arc).segments(1.0)[0] @ (1, 1j)
    ends = ends[ends[:, 0] != ends[:, 1]]
    points, away = ends.ravel(), (ends[:, ::-1] - ends).ravel()
    joint = dense_ids(np.round(points / (1e-3 * np.median(np.abs(away)) if len(away) else 1)))
    order = np.argsort(joint, kind="stable")
    meet = np.flatnonzero(np.diff(joint[order]) == 0)
    a, b = order[meet], order[meet + 1]
    bend = np.log(-away[a] / away[b])  # real: the ratio of the lengths; imaginary: the turn
    gentle = (np.abs(bend.real) < 0.7) & (np.abs(bend.imag) > 0.01) & (np.abs(bend.imag) < 0.5)
    a, b, turn = a[gentle], b[gentle], np.abs(bend.imag[gentle])
    run = components(len(ends), a // 2, b // 2)
    pieces = np.bincount(run)
    sweep = np.bincount(run[a // 2], turn, len(pieces)) * pieces / (pieces - 1).clip(1)

    free = np.delete(np.arange(len(points)), np.concatenate([a, b]))
    is_open = (np.bincount(run[free // 2], minlength=len(pieces)) == 2) & (pieces > 2)
    free = free[is_open[run[free // 2]]]
    first, last = free[np.argsort(run[free // 2], kind="stable")].reshape(-1, 2).T
    chord, sweep = points[last] - points[first], sweep[is_open]
    side = -np.sign((away[first] / (chord + 1e-300)).imag)
    centre = points[first] + chord * (0.5 + 0.5j * side / np.tan(sweep / 2))
    spots = np.stack([points[first], points[last], centre], 1)
    spots = np.stack([spots.real, spots.imag], -1)
    return spots[:, :2], spots[:, 2], sweep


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
