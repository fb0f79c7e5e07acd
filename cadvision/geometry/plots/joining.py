"""Strokes that a plotter drew as dashes, or chord by chord, as one chain again."""

import numpy as np
from scipy.ndimage import binary_opening, maximum_filter1d

from cadvision.geometry.plots.chains import (
    CORNER,
    as_complex,
    best_in_runs,
    meeting,
    reshaped,
    run_ids,
    same_pen,
    slack,
    turn,
)
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import expand

MAX_GAP = 14.0
"""Points between two dashes."""
_DASH_TURN = np.radians(20)
_STRAIGHT = np.radians(0.5)
_GAP_SPREAD = 0.25  # of a gap, by which the next may differ
_SPARSE, _CLOSE_DOTS = 4, 1.5  # a gap is too wide above so many dashes' lengths, and so many points
_LEAST_DOTS, _MOST_BREAKS = 6, 4  # in a dotted line, and in a spell of dots that is no pattern


def join_strokes(drawing: Drawing, tolerance: float) -> Drawing:
    """Join each stroke to the next one painted, where it runs on smoothly. The longest gives the columns."""
    if len(drawing) < 2:
        return drawing
    drawing = _facing_onward(drawing, tolerance)
    points, first, last = as_complex(drawing.vertices), drawing.offsets[:-1], drawing.offsets[1:] - 1
    leaving, entering = (points[last] - points[last - 1])[:-1], (points[first + 1] - points[first])[1:]
    gap = points[first[1:]] - points[last[:-1]]
    crowd = meeting(points, tolerance)[last[:-1]]
    alike = same_pen(drawing) & ~drawing.filled[1:]

    bend = np.abs(turn(leaving, entering))
    smooth = bend < CORNER + slack(leaving, tolerance) + slack(entering, tolerance)
    # Two lines in line, with a third that ends between them, are a wall and a window or two cupboards.
    junction = (bend < _STRAIGHT) & (crowd > 2)
    junction &= np.minimum(np.abs(leaving), np.abs(entering)) > 10 * tolerance
    touching = np.abs(gap) < tolerance / 4

    ahead = alike & ~touching & (np.abs(gap) < MAX_GAP)
    for step in (leaving, entering):
        ahead &= np.abs(turn(step, gap)) < _DASH_TURN + slack(step, tolerance) + slack(gap, tolerance)
    # A wall's line stops at a corner, and a dash in the open: beside nothing, or beside its own copy.
    cornered = _at_corner(drawing, tolerance)
    free = ~cornered[:-1, 1] & ~cornered[1:, 0]
    one_path = (np.diff(drawing.source) == 0) & (drawing.source[1:] >= 0)
    # The grains of a pattern such as concrete lie in line too, but far apart and unevenly.
    longest = maximum_filter1d(drawing.lengths, 4)[1:]
    sparse = np.abs(gap) > np.maximum(_SPARSE * longest, _CLOSE_DOTS)
    dashes = _regular(gap, ahead & free & ~sparse, _GAP_SPREAD, tolerance)
    between_dots = alike & (np.maximum(drawing.lengths[:-1], drawing.lengths[1:]) < 2 * tolerance)
    dotted = binary_opening(_regular(gap, ahead & between_dots, 0, tolerance), np.ones(_LEAST_DOTS, bool))
    spell = run_ids(between_dots)[1:]
    dashes |= dotted & (np.bincount(spell, between_dots & ~dotted)[spell] <= _MOST_BREAKS)
    dashes |= ahead & free & one_path & (np.abs(gap) < longest)
    dashes |= ahead & free & (np.abs(gap) < 2 * tolerance)

    run = run_ids(dashes | (alike & touching & smooth & ~junction))
    counts = np.bincount(run, drawing.counts).astype(np.int64)
    return reshaped(drawing, best_in_runs(drawing.lengths, run), drawing.vertices, counts)


def _facing_onward(drawing: Drawing, tolerance: float) -> Drawing:
    """Reverse the strokes that start nearer the next one, and end nearer the last."""
    ends = as_complex(drawing.ends)
    apart = np.abs(ends[:-1, :, None] - ends[1:, None, :])
    apart = np.log(apart.clip(tolerance / 4, MAX_GAP))
    to_next, to_last = np.minimum(apart[..., 0], apart[..., 1]), np.minimum(apart[:, 0], apart[:, 1])
    gain = np.zeros(len(drawing))
    gain[:-1] += to_next[:, 1] - to_next[:, 0]
    gain[1:] += to_last[:, 0] - to_last[:, 1]
    row, place = expand(drawing.counts)
    place = np.where(gain[row] > 0, drawing.counts[row] - 1 - place, place)
    return drawing.replace(vertices=drawing.vertices[drawing.offsets[row] + place])


def _at_corner(drawing: Drawing, tolerance: float) -> np.ndarray:
    """N×2: whether an end is shared with a stroke that is no copy of this one."""
    ends = as_complex(drawing.ends)
    shared = meeting(ends, tolerance) > meeting(ends.mean(1), tolerance)[:, None]
    return shared & (drawing.lengths > 2 * tolerance)[:, None]


def _regular(gap: np.ndarray, possible: np.ndarray, spread: float, tolerance: float) -> np.ndarray:
    """The possible gaps that are like the one before or after. A gap by itself may be a doorway."""
    before, after = gap[:-1], gap[1:]
    pair = possible[:-1] & possible[1:]
    pair &= np.abs(np.abs(before) - np.abs(after)) < spread * np.abs(before) + 2 * tolerance
    pair &= np.abs(turn(before, after)) < CORNER + slack(before, tolerance)
    return np.append(pair, False) | np.append(False, pair)
