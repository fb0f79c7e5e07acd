"""Lines one pixel thin: thinning, linking and ordering. The work follows the ink, not the page's area."""

from functools import cache

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from cadvision.geometry.groups import components

_AROUND = ((0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1))  # anticlockwise from east


def thin(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Thin booleans with an empty border in place, by Guo and Hall's rule. Gives rows and columns."""
    flat = mask.reshape(-1).view(np.uint8)
    steps = [down * mask.shape[1] + right for down, right in _AROUND]
    active = inked = np.flatnonzero(mask)
    while len(active):
        before = len(active)
        for removable in _removable():
            code = np.zeros(len(active), np.uint8)
            for bit, step in enumerate(steps):
                code += flat[active + step] * np.uint8(1 << bit)
            gone = removable[code]
            flat[active[gone]] = 0
            active, code = active[~gone], code[~gone]
        if len(active) == before:
            break
        active = active[(np.bitwise_count(code) > 2) | np.logical_or(*_removable())[code]]
    return np.divmod(inked[flat[inked] > 0], mask.shape[1])


@cache
def _removable() -> np.ndarray:
    """2×256: whether each of the two passes removes a pixel with these neighbours."""
    x = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(bool)
    sides, corners, following = x[::2], x[1::2], np.roll(x[::2], -1, 0)
    crossings = (~sides & (corners | following)).sum(0)
    filled = np.minimum((sides | corners).sum(0), (corners | following).sum(0))
    simple = (crossings == 1) & (filled >= 2) & (filled <= 3)
    return np.stack([simple & ~((x[1] | x[2] | ~x[7]) & x[0]), simple & ~((x[5] | x[6] | ~x[3]) & x[4])])


def link_pixels(skeleton: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """E×2 indices of the neighbours among a skeleton's pixels, given row by row. Its border is empty."""
    flat, width = skeleton.reshape(-1), skeleton.shape[1]
    places = rows.astype(np.int64) * width + columns
    edges = []
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        others = places + down * width + right
        linked = flat[others]
        if down and right:  # a diagonal beside two straight steps would close a triangle
            linked &= ~flat[places + width] & ~flat[places + right]
        edges.append(np.c_[np.flatnonzero(linked), np.searchsorted(places, others[linked])])
    return np.concatenate(edges)


def branches(edges: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The paths between the junctions and free ends among ``count`` points, and the loops, cut open.

    Returns:
        The points of each in turn, how many each has, and B×2 whether its ends are free.

    >>> [part.tolist() for part in branches(np.array([[0, 2], [2, 1]]), 4)]
    [[0, 2, 1, 3], [3, 1], [[True, True], [True, True]]]
    """
    degree = np.bincount(edges.ravel(), minlength=count)
    # Every edge at a junction gets a copy of it, which parts the branches.
    edges = edges[(degree[edges[:, 0]] <= 2) | (degree[edges[:, 1]] <= 2)]
    shared = degree[edges] > 2
    point = np.r_[np.arange(count), edges[shared]]
    edges[shared] = np.arange(count, len(point))
    used, count = np.r_[degree <= 2, np.ones(len(point) - count, bool)], len(point)

    branch = components(count, *edges.T)
    inner = np.bincount(edges.ravel(), minlength=count) == 2
    start = np.zeros(branch.max(initial=-1) + 1, np.int64)
    for candidates in (np.flatnonzero(inner)[::-1], np.flatnonzero(~inner)[::-1]):  # an end, if there is one
        start[branch[candidates]] = candidates
    start = start[used[start]]
    opens_loop = np.zeros(count, bool)
    opens_loop[start] = inner[start]
    cuts = np.flatnonzero(opens_loop[edges.ravel()])
    edges = np.delete(edges, cuts[np.unique(edges.ravel()[cuts], return_index=True)[1]] // 2, 0)
    # One search from a root that is tied to every start walks all the branches abreast.
    first, second = np.r_[edges, np.c_[np.full(len(start), count), start]].T
    graph = sparse.csr_array((np.ones(len(first)), (first, second)), (count + 1, count + 1))
    order = breadth_first_order(graph, count, directed=False, return_predecessors=False)[1:]
    counts = np.bincount(branch[order])
    order, counts = point[order[np.argsort(branch[order], kind="stable")]], counts[counts > 0]
    last = np.cumsum(counts) - 1
    return order, counts, degree[order[np.c_[last - counts + 1, last]]] < 2
