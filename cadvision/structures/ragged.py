"""Rows of unequal length, kept as one flat array and the offsets where rows begin."""

import numpy as np


def offsets_of(counts: np.ndarray) -> np.ndarray:
    """Where each row begins, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int64)


def expand(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For every element, its row and its place in that row.

    >>> [a.tolist() for a in expand(np.array([2, 0, 1]))]
    [[0, 0, 2], [0, 1, 0]]
    """
    row = np.repeat(np.arange(len(counts)), counts)
    return row, np.arange(len(row)) - offsets_of(counts)[row]


def groups(keys: np.ndarray) -> list[np.ndarray]:
    """The indices that share each distinct key, in rising order of key."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []
