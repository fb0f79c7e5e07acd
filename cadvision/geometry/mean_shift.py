"""Mean shift in linear time."""

import numpy as np
from scipy.spatial import cKDTree

from cadvision.geometry.groups import dense_ids, group_mean

_BINS = 6  # to a bandwidth
_MAX_STEPS = 30


def mean_shift(points: np.ndarray, bandwidth: float, weights: np.ndarray | None = None) -> np.ndarray:
    """Cluster N×2 points with a flat kernel; returns each one's cluster, numbered from 0.

    Points are first merged in bins of a sixth of the bandwidth, which bounds the work in a ball however
    crowded it is. A mode within the bandwidth of a heavier one joins it.

    >>> mean_shift(np.array([[0.0, 0], [0.5, 0], [5, 0]]), 1.0).tolist()
    [0, 0, 1]
    """
    if not len(points):
        return np.zeros(0, np.int64)
    weights = np.ones(len(points)) if weights is None else weights
    bin_of = _bin(points, bandwidth / _BINS)
    bins, mass = group_mean(points, bin_of, weights), np.bincount(bin_of, weights)
    tree, modes, density = cKDTree(bins), bins.copy(), mass.copy()
    moving = np.arange(len(bins))
    for _ in range(_MAX_STEPS):
        pairs = cKDTree(modes[moving]).sparse_distance_matrix(tree, bandwidth, output_type="ndarray")
        shifted = group_mean(bins[pairs["j"]], pairs["i"], mass[pairs["j"]])
        density[moving] = np.bincount(pairs["i"], mass[pairs["j"]])
        moved = np.hypot(*(shifted - modes[moving]).T) > 1e-3 * bandwidth
        modes[moving], moving = shifted, moving[moved]
        if not len(moving):
            break
    _, first, mode_of = np.unique(_bin(modes, bandwidth / 100), return_index=True, return_inverse=True)
    modes, cluster = modes[first], np.full(len(first), -1)
    near = cKDTree(modes).query_ball_point(modes, bandwidth)
    for mode in np.argsort(-density[first], kind="stable"):
        if cluster[mode] < 0:
            cluster[[other for other in near[mode] if cluster[other] < 0]] = mode
    return dense_ids(cluster)[mode_of][bin_of]


def _bin(points: np.ndarray, size: float) -> np.ndarray:
    cells = np.floor(points / size)
    return dense_ids(cells[:, 0] + 1j * cells[:, 1])
