"""What the third coordinate says: the plane that a plan is drawn in, and storeys that lie on each other."""

import numpy as np

from cadvision.structures.drawing import Drawing

_FEWEST_STEPS = 20
_FLAT = 0.95
"""The share of all directions that must lie in a plane."""
_LEAST_SPREAD = 0.1
"""Along a plane's second axis. Lines that all run one way lie in any plane."""
_LEAST_TILT = 0.01
_STACKED = 0.15
"""The share of all line that a second storey repeats: on the same layers, and over the same ground."""
_CELLS = 16


def view_of(steps: np.ndarray) -> np.ndarray | None:
    """The rotation (3×3) that lays these N×3 directions flat, if they lie in a plane other than x and y's."""
    lengths = np.linalg.norm(steps, axis=1)
    real = (lengths > 0) & np.isfinite(lengths)
    if real.sum() < _FEWEST_STEPS:
        return None
    units = steps[real] / lengths[real, None]
    inside = np.ones(len(units), bool)
    for tolerance in (0.1, 1e-3):  # The second fit leaves out the strays that tilt the first.
        spread, axes = np.linalg.eigh(units[inside].T @ units[inside] / len(units))
        normal = axes[:, 0]
        inside = abs(units @ normal) < tolerance
    if inside.mean() < _FLAT or spread[1] < _LEAST_SPREAD or np.hypot(*normal[:2]) < _LEAST_TILT:
        return None
    normal = normal * np.sign(normal @ (1e-6, -1e-3, 1))  # from above, or else the front, or else the right
    across = np.cross((0, 0, 1), normal)
    across /= np.linalg.norm(across)
    return np.array([across, np.cross(normal, across), normal])


def are_stacked(drawing: Drawing, heights: np.ndarray) -> bool:
    """Whether storeys lie on each other. Walls and furniture at different heights are still one storey.

    Args:
        heights: Of each primitive; NaN for one that is not level.
    """
    level = np.isfinite(heights)
    if not level.any() or not np.ptp(heights[level]):
        return False
    lengths, points = drawing.lengths[level], drawing.midpoints[level]
    storey = np.round(heights[level] / (2 * np.median(lengths)))
    low, high = np.quantile(points, [0.02, 0.98], axis=0)
    cell = ((points - low) / (high - low).clip(1e-300)).clip(0, 1) * (_CELLS - 1)
    place = (drawing.layer[level] * _CELLS + cell[:, 0].astype(int)) * _CELLS + cell[:, 1].astype(int)
    keys, key = np.unique(place + 1j * storey, return_inverse=True)
    fullest = np.maximum.reduceat(np.bincount(key, lengths), np.unique(keys.real, return_index=True)[1])
    return bool(fullest.sum() < (1 - _STACKED) * lengths.sum())
