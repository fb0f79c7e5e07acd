"""Neighbours among primitives. Results depend on geometry alone, not on the order in the file."""

import numpy as np
import torch
from scipy.spatial import cKDTree

from cadvision.structures.ragged import expand


def endpoint_knn(ends: np.ndarray, k: int) -> np.ndarray:
    """The k nearest primitives to each, by the least of the four end-to-end distances. Exact.

    Args:
        ends: N×2×2 end points.

    Returns:
        N×k indices, nearest first and starting with the primitive itself; -1 where N < k.

    >>> endpoint_knn(np.array([[[0, 0], [1, 0]], [[9, 0], [8, 0]], [[2, 0], [3, 0]]]), 2).tolist()
    [[0, 2], [1, 2], [2, 0]]
    """
    count = len(ends)
    result = np.full((count, k), -1)
    if not count:
        return result
    spots = np.sort(ends[..., 0] + 1j * ends[..., 1], axis=1)
    order = np.lexsort(spots.T[::-1])
    spots, spot_of, copies = np.unique(spots[order].ravel(), return_inverse=True, return_counts=True)
    # 2k ends hold k primitives. More copies of one point add nothing, and would make the search quadratic.
    wanted = min(2 * k, 2 * count)
    spot, rank = expand(copies)
    kept = rank < wanted
    owner = np.argsort(spot_of, kind="stable")[kept] // 2
    points = np.stack([spots.real, spots.imag], 1)
    distance, found = cKDTree(points[spot[kept]]).query(points, wanted, workers=torch.get_num_threads())
    distance, found = distance[spot_of].reshape(count, -1), owner[found][spot_of].reshape(count, -1)

    by_index = np.argsort(found + distance / (2 * distance.max() + 1), axis=1)
    distance, found = (np.take_along_axis(a, by_index, 1) for a in (distance, found))
    distance[:, 1:][found[:, 1:] == found[:, :-1]] = np.inf
    distance[found == np.arange(count)[:, None]] = np.inf
    nearest = np.argsort(distance, axis=1, kind="stable")[:, : min(k, count) - 1]
    result[order, 0] = order
    result[order, 1 : min(k, count)] = order[np.take_along_axis(found, nearest, 1)]
    return result


def spaced_knn(points: np.ndarray, sizes: np.ndarray, k: int, spacing: float) -> np.ndarray:
    """Neighbours at longer range: each point itself, then the nearest of those that lead a grid cell.

    The largest primitive leads its cell, so a symbol of 400 strokes cannot fill its own neighbourhood.

    >>> spaced_knn(np.array([[0.1, 0], [0.2, 0], [5, 0]]), np.array([1, 2, 1]), 3, 1.0)[0].tolist()
    [0, 1, 2]
    """
    cells = np.floor(points / spacing)
    order = np.lexsort((*points.T, -sizes))
    leaders = order[np.unique((cells[:, 0] + 1j * cells[:, 1])[order], return_index=True)[1]]
    found = cKDTree(points[leaders]).query(points, list(range(1, k)))[1]
    return np.column_stack([np.arange(len(points)), np.append(leaders, -1)[found]])
