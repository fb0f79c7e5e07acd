"""Hatching and stipple. A plotter draws each family of a pattern's lines in one go, from side to side."""

import numpy as np

from cadvision.geometry.groups import group_boxes
from cadvision.geometry.plots.chains import as_complex, meeting, run_ids, same_pen, sizes, slack, turn
from cadvision.structures.drawing import Drawing

LEAST_LINES = 6
"""In a family. A window has fewer."""
MAX_SPACING = 16.0
"""Points between the lines of slanted hatching. Walls and axes repeat at greater distances."""
MAX_TILE = 40.0
"""Points between the lines of a grid of floor tiles."""
LEAST_TREAD = 1.3
"""Points: a tread of 0.23 m at 1:500."""
GRAIN = 3.0
"""The longest stroke of stipple, in points."""
_LEAST_GRAINS = 16
_PARALLEL = np.radians(0.5)
_SQUARE = np.tan(np.radians(20))


def find_hatching(drawing: Drawing, tolerance: float) -> np.ndarray:
    """A mask over lines and arcs. Evenly spaced lines that end square, as treads do, are not hatching."""
    if len(drawing) < LEAST_LINES:
        return np.zeros(len(drawing), bool)
    return _families(drawing, tolerance) | _stipple(drawing, tolerance)


def _families(drawing: Drawing, tolerance: float) -> np.ndarray:
    ends = as_complex(drawing.ends)
    step, line = ends[:, 1] - ends[:, 0], ~drawing.is_arc & ~drawing.filled
    loose = slack(step, tolerance).clip(None, np.pi / 8)
    parallel = np.abs(turn(step[:-1] ** 2, step[1:] ** 2)) / 2 < _PARALLEL + loose[:-1] + loose[1:]
    follows = same_pen(drawing) & line[:-1] & line[1:] & parallel
    family = run_ids(follows)

    def total(values: np.ndarray) -> np.ndarray:
        """Over the pairs of successive lines in each family."""
        return np.bincount(family[1:], values * follows, family[-1] + 1)

    doubled = np.bincount(family, (step**2).real) + 1j * np.bincount(family, (step**2).imag)
    local = np.sort(ends * np.exp(-0.5j * np.angle(doubled))[family, None], axis=1)
    moves = np.diff(local, axis=0)
    spacing, shear = np.abs(moves.imag.mean(1)), np.abs(moves.real).min(1)
    onward = follows & (spacing > tolerance / 2)
    usual = _medians(spacing[onward], family[1:][onward], family[-1] + 1)
    even = onward & (np.abs(spacing - usual[family[1:]]) < 0.05 * spacing + 1.5 * tolerance)
    rungs = total(even)
    regular = (rungs >= LEAST_LINES - 1) & (rungs >= 0.6 * total(onward))
    ladder = total(even & (shear < _SQUARE * spacing)) > 0.4 * rungs

    dense = (usual < LEAST_TREAD) & (rungs >= 2 * LEAST_LINES)
    hatched = regular & (usual < MAX_SPACING) & (~ladder | dense)
    hatched |= _crossed(drawing, family, regular & (usual < MAX_TILE), doubled)
    # The strokes of a pattern such as concrete are short and parallel, but scattered.
    grains = total((drawing.lengths[1:] < GRAIN) & (shear > tolerance) & onward)
    hatched |= (grains >= 2 * LEAST_LINES) & (grains > 0.7 * total(follows))
    return hatched[family]


def _medians(values: np.ndarray, group: np.ndarray, count: int) -> np.ndarray:
    members = np.bincount(group, minlength=count)
    ranked = np.append(values[np.lexsort([values, group])], 0)
    return np.where(members > 0, ranked[np.cumsum(members) - (members + 1) // 2], 0)


def _crossed(drawing: Drawing, family: np.ndarray, regular: np.ndarray, doubled: np.ndarray) -> np.ndarray:
    """Families that are drawn one straight after the other, across each other, over the same area."""
    boxes = group_boxes(drawing.boxes, family)
    low, high = np.maximum(boxes[:-1], boxes[1:]), np.minimum(boxes[:-1], boxes[1:])
    shared, around = (high[:, 2:] - low[:, :2]).clip(0).prod(1), (low[:, 2:] - high[:, :2]).prod(1)
    pair = regular[:-1] & regular[1:] & (shared > 0.6 * around) & same_pen(drawing)[np.diff(family) > 0]
    pair &= np.abs(turn(doubled[:-1], doubled[1:])) > np.pi / 2
    return np.append(pair, False) | np.append(False, pair)


def _stipple(drawing: Drawing, tolerance: float) -> np.ndarray:
    """Long runs of tiny strokes, most of which meet nothing."""
    tiny = sizes(drawing) < GRAIN
    run = run_ids(same_pen(drawing) & tiny[:-1] & tiny[1:])
    loose = np.bincount(run, (meeting(as_complex(drawing.ends), tolerance) == 1).all(1) & ~drawing.is_arc)
    return ((loose >= _LEAST_GRAINS) & (loose > 0.6 * np.bincount(run)))[run]
