"""Which way a drawing is turned, and where its middle lies."""

import numpy as np

from cadvision.structures.drawing import Drawing

_ANGLE_BINS = 180


def rotation(angle: float) -> np.ndarray:
    """The 2×2 matrix that turns +x towards +y."""
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def main_direction(drawing: Drawing, longest: float = 3.0) -> float:
    """The angle in [-45°, 45°) that most straight lines follow or cross, none counting beyond ``longest``."""
    lines = (drawing.counts == 2) & ~drawing.is_arc
    if not lines.any():
        return 0.0
    along = np.diff(drawing.ends[lines], axis=1)[:, 0]
    turn, weights = np.exp(4j * np.arctan2(along[:, 1], along[:, 0])), drawing.lengths[lines].clip(0, longest)
    bins = np.round(np.angle(turn) / (2 * np.pi) * _ANGLE_BINS).astype(np.int64) % _ANGLE_BINS
    votes = np.bincount(bins, weights, _ANGLE_BINS)
    peak = np.exp(
        2j * np.pi * np.argmax(votes + 0.9 * (np.roll(votes, 1) + np.roll(votes, -1))) / _ANGLE_BINS
    )
    apart = np.angle(turn / peak)
    near = np.abs(apart) < 4 * np.pi / _ANGLE_BINS
    # A median, so that lines a little off true do not tilt an upright drawing.
    middle = np.quantile(apart[near], 0.5, weights=weights[near] + 1e-30, method="inverted_cdf")
    return float(np.angle(peak * np.exp(1j * middle))) / 4


def centre_of(drawing: Drawing, reach: float) -> np.ndarray:
    """The median midpoint, which a stray primitive beyond ``reach`` does not move at all."""
    if not len(drawing):
        return np.zeros(2)
    distance = np.hypot(*(drawing.midpoints - np.median(drawing.midpoints, axis=0)).T)
    return np.median(drawing.midpoints[distance <= distance.min() + reach], axis=0)
