"""Sharp corners and junctions for traced chains, whose points are about a pixel apart.

Slicing rounds a vertex off over a few pixels. It is put back where the arms beyond that stretch intersect.
"""

import math

import numpy as np
from scipy.ndimage import maximum_filter1d

ROUNDED = 2  # points to each side of a vertex that are not trusted
ARM = 8  # points to each side that give its arms' directions
LEAST_TURN = math.radians(25)
LEAST_FOCUS = 0.62  # share of the turn that lies close to the point: 0.42 along an arc, 1 at an ideal corner
PULL = 0.02  # towards the traced position, which decides where arms are parallel


def sharpen_junctions(points: np.ndarray, chains: list[list[int]], is_junction: np.ndarray) -> np.ndarray:
    """``points`` with each junction moved to where its arms meet, and the arms straightened there."""
    ends = [one[:ARM] for chain in chains if len(chain) >= ARM + ROUNDED for one in (chain, chain[::-1])]
    arms = np.array([arm for arm in ends if is_junction[arm[0]]], int).reshape(-1, ARM)
    moved = _intersect(points, arms[:, 0], points[arms[:, ROUNDED + 1]], points[arms[:, -1]])
    for step in range(1, ROUNDED + 1):
        share = step / (ROUNDED + 1)
        moved[arms[:, step]] = (1 - share) * moved[arms[:, 0]] + share * points[arms[:, ROUNDED + 1]]
    return moved


def sharpen_corners(line: np.ndarray, loop: bool) -> tuple[np.ndarray, np.ndarray]:
    """An N×2 line with its corners restored, and those corners. A ``loop`` has no fixed end."""
    if len(line) <= ARM:
        return line, line[:0]
    points = line[:-1] if loop else line
    mode, index = "wrap" if loop else "clip", np.arange(len(points))
    places = (points @ (1, 1j)).take(index + np.arange(-ARM, ARM + 1)[:, None], mode=mode)  # type: ignore[call-overload]

    def turn(near: int, far: int) -> np.ndarray:
        before, after = places[ARM - near] - places[ARM - far], places[ARM + far] - places[ARM + near]
        return abs(np.angle(after * before.conj()))

    close = turn(1, ARM // 2)
    bend = turn(0, ARM // 2) + 1e-9 * index  # no ties
    found = (bend == maximum_filter1d(bend, 2 * ARM - 3, mode="wrap" if loop else "nearest")) & (
        close > LEAST_TURN
    )
    found &= close > LEAST_FOCUS * turn(ARM // 2, ARM)
    if not loop:
        found[: ARM // 2] = found[-ARM // 2 :] = False
    if not found.any():
        return line, line[:0]

    near, far = (places[[ARM - step, ARM + step]][:, found].ravel() for step in (ROUNDED + 1, ARM - 1))
    points = _intersect(
        points, np.tile(index[found], 2), np.c_[near.real, near.imag], np.c_[far.real, far.imag]
    )
    kept = points[found | ~maximum_filter1d(found, 2 * ROUNDED + 1, mode="wrap")]
    return np.r_[kept, kept[:1]] if loop else kept, points[found]


def _intersect(points: np.ndarray, owners: np.ndarray, near: np.ndarray, far: np.ndarray) -> np.ndarray:
    """Move each point among ``owners`` as close as it can get to its lines, which run from near to far."""
    normals = (far - near)[:, ::-1] * (1, -1) / (np.hypot(*(far - near).T)[:, None] + 1e-9)
    moving, slot = np.unique(owners, return_inverse=True)
    matrices, pulls = np.tile(PULL * np.eye(2), (len(moving), 1, 1)), np.zeros((len(moving), 2))
    np.add.at(matrices, slot, normals[:, :, None] * normals[:, None])
    np.add.at(pulls, slot, normals * (normals * (near - points[owners])).sum(1, keepdims=True))
    shifts = np.linalg.solve(matrices, pulls[..., None])[..., 0]
    moved = points.copy()
    moved[moving] += shifts * (np.hypot(*shifts.T) < ARM / 2)[:, None]
    return moved
