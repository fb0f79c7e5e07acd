"""Finding groups of rows, and sums over them."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components


def group_sum(
    values: np.ndarray, group: np.ndarray, weights: np.ndarray, count: int | None = None
) -> np.ndarray:
    """Weighted sums of the rows of ``values`` in each group.

    >>> group_sum(np.array([1, 2, 3]), np.array([0, 1, 0]), np.array([1, 1, 2])).tolist()
    [7, 2]
    """
    shape = (group.max(initial=-1) + 1 if count is None else count, len(group))
    return sparse.csc_array((weights, group, np.arange(len(group) + 1)), shape) @ values


def group_mean(values: np.ndarray, group: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Weighted means of the rows of N×C ``values`` in each group."""
    return group_sum(values, group, weights) / np.bincount(group, weights).clip(1e-30)[:, None]


def group_boxes(boxes: np.ndarray, group: np.ndarray) -> np.ndarray:
    """The box around each group's N×4 boxes. Groups are numbered from 0 without gaps."""
    if not len(group):
        return boxes
    order = np.argsort(group)
    first = np.flatnonzero(np.diff(group[order], prepend=-1))
    return np.hstack(
        [np.minimum.reduceat(boxes[order, :2], first), np.maximum.reduceat(boxes[order, 2:], first)]
    )


def dense_ids(keys: np.ndarray) -> np.ndarray:
    """Number the distinct keys from 0, in rising order."""
    return np.unique(keys, return_inverse=True)[1]


def components(count: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The connected component of each of ``count`` nodes, given the two ends of every edge."""
    graph = sparse.coo_array((np.ones(len(first), bool), (first, second)), (count, count))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def chains(ends: np.ndarray, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
    """Runs of primitives joined end to end with no branch, such as an outline or a curve drawn in strokes.

    Returns:
        Each primitive's chain, and for each of its two ends how many ends meet there.

    >>> chains(np.array([[[0, 0], [1, 0]], [[5, 5], [6, 6]], [[1, 0], [1, 1]]]), 0.01)[0].tolist()
    [0, 1, 0]
    """
    cells = np.round(ends.reshape(-1, 2) / tolerance)
    joint = dense_ids(cells[:, 0] + 1j * cells[:, 1])
    degree = np.bincount(joint)[joint]
    plain = np.flatnonzero(degree == 2)
    pairs = plain[np.argsort(joint[plain])] // 2
    return components(len(ends), pairs[::2], pairs[1::2]), degree.reshape(-1, 2)
