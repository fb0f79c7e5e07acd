"""The cue from the surveyor: the scale at which a sheet looks like a floor plan."""

import numpy as np
from scipy.signal import find_peaks

from cadvision.analysis.scale.cue import Cue, Peak
from cadvision.geometry.groups import dense_ids, group_mean
from cadvision.models.sheets.surveyor import LOG_PIXELS, Surveyor
from cadvision.ops.glimpses import CELL, Ink
from cadvision.structures.view import CELL_KINDS, PLAN

_SIDE, _GLIMPSES_A_LEVEL, _MOST_LEVELS = 128, 5, 12
_TRUSTED = np.exp(-0.5 * ((LOG_PIXELS - np.log(0.09)) / 0.6) ** 2)
"""It knows a size of pixel best where doors and whole rooms both show. Other levels speak for the rest."""
_STEP = LOG_PIXELS[1] - LOG_PIXELS[0]
_LEVEL_STEPS = round(np.log(2) / _STEP)


def looks(surveyor: Surveyor, ink: Ink) -> Cue:
    """Zooms in by halves from the whole sheet, each time on what has looked most like a plan so far."""
    if not len(ink):
        return []
    middles, lengths = ink.segments.mean(1), np.hypot(*(ink.boxes[2:] - ink.boxes[:2]))
    coarsest, finest = _pixel_range(ink, middles, lengths)
    hope = np.full(len(ink), 0.5)
    votes = np.zeros(len(LOG_PIXELS) + _LEVEL_STEPS * _MOST_LEVELS)
    for level in range(_MOST_LEVELS):
        pixel = coarsest * np.exp(-level * _LEVEL_STEPS * _STEP)
        if level > 2 and pixel < finest:
            break
        visible = np.flatnonzero(ink.visible(pixel))
        if not len(visible):
            continue
        corners = _promising(middles[visible] / pixel, hope[visible]) * pixel
        glimpses = np.stack([ink.glimpse(corner, pixel, (_SIDE, _SIDE)) for corner in corners])
        kinds, sizes = surveyor.look(list(glimpses))
        is_plan = kinds[..., CELL_KINDS.index(PLAN)]
        for corner, seen in zip(corners, is_plan):
            cells = np.floor((middles - corner) / (pixel * CELL))
            inside = np.flatnonzero(((cells >= 0) & (cells < len(seen))).all(1))
            hope[inside] = 0.5 * hope[inside] + 0.5 * seen[tuple(cells[inside].astype(int).T[::-1])]
        inked = glimpses[..., 0].reshape(len(corners), sizes.shape[1], 2 * CELL, -1, 2 * CELL).any((2, 4))
        weights = is_plan[:, ::2, ::2][inked]
        vote = _TRUSTED * (weights @ sizes[inked]) / (0.7 * weights.sum() + 0.3 * len(weights) + 5)
        votes[level * _LEVEL_STEPS :][: len(vote)] += vote
    return _peaks(votes, LOG_PIXELS[0] - np.log(coarsest))


def _pixel_range(ink: Ink, middles: np.ndarray, lengths: np.ndarray) -> tuple[float, float]:
    """From all but the strays in a part of one glimpse, to a glimpse no wider than a typical stroke."""
    weights = lengths.clip(1e-30, np.quantile(lengths, 0.98) + 1e-30)
    low, high = np.quantile(middles, [0.01, 0.99], axis=0, weights=weights, method="inverted_cdf")
    long, typical = np.quantile(lengths, [0.9, 0.3], weights=weights, method="inverted_cdf")
    return 2.5 * max(*(high - low), long, 1e-30) / _SIDE, typical / _SIDE


def _promising(places: np.ndarray, hope: np.ndarray) -> np.ndarray:
    """The low corners of the glimpses that hold most cells with hopeful ink. All is in pixels."""
    origin = np.median(places, axis=0) + 0.123
    cell = dense_ids(np.floor((places - origin) / (2 * CELL)) @ (1, 1j))
    cells = group_mean(np.column_stack([places - origin, hope]), cell, np.ones(len(cell)))
    square = dense_ids(np.floor(cells[:, :2] / _SIDE + 0.5) @ (1, 1j))
    best = np.argsort(-np.bincount(square, cells[:, 2] ** 2), kind="stable")[:_GLIMPSES_A_LEVEL]
    return origin + group_mean(cells[:, :2], square, cells[:, 2] + 1e-6)[best] - _SIDE / 2


def _peaks(votes: np.ndarray, first: float) -> Cue:
    """``first`` is the scale that the first vote is for."""
    smooth, peaks = np.convolve(votes, [0.5, 1, 1, 1, 0.5], "same"), []
    for top in find_peaks(smooth, height=0.2 * smooth.max() + 1e-3, distance=6)[0]:
        near = np.arange(max(top - 4, 0), min(top + 5, len(votes)))
        centre = first + _STEP * np.average(near, weights=votes[near] ** 2)
        peaks.append(Peak(centre, 0.25, float(min(9, 14 * smooth[top])), "the look of the plan"))
    return peaks
