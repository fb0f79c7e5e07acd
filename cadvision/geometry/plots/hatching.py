"""Hatching and stipple. A plotter draws each family of a pattern's lines in one go."""

from typing import Any

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.spatial import cKDTree

from cadvision.geometry.groups import dense_ids, group_boxes, group_sum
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
_SQUARE, _ASKEW = np.tan(np.radians([20, 36]))  # how far from square many lines may end, and few
_FEW = 25  # lines, as in a flight of stairs or a louvre
_NEIGHBOURS = 7


def find_hatching(drawing: Drawing, tolerance: float) -> np.ndarray:
    """A mask over lines and arcs. Evenly spaced lines that end square, as treads do, are not hatching."""
    if len(drawing) < LEAST_LINES:
        return np.zeros(len(drawing), bool)
    step = np.diff(as_complex(drawing.ends))[:, 0]
    line, loose = ~drawing.is_arc & ~drawing.filled, slack(step, tolerance).clip(None, np.pi / 8)
    parallel = np.abs(turn(step[:-1] ** 2, step[1:] ** 2)) / 2 < _PARALLEL + loose[:-1] + loose[1:]
    family = run_ids(same_pen(drawing) & line[:-1] & line[1:] & parallel)
    rows = np.flatnonzero(np.bincount(family)[family] >= 3)
    hatched = np.zeros(len(drawing), bool)
    if len(rows):
        hatched[rows] = _Families(drawing.take(rows), dense_ids(family[rows]), tolerance).hatched()
    return _stipple(drawing, hatched, tolerance)


class _Families:
    """Runs of parallel lines of one pen. Each line is measured against its neighbours on both sides."""

    def __init__(self, lines: Drawing, family: np.ndarray, tolerance: float) -> None:
        self.lines, self.family, self.tolerance = lines, family, tolerance
        self.count = np.bincount(family)
        self.first = np.flatnonzero(np.diff(family, prepend=-1))
        ends = as_complex(lines.ends)
        self.doubled = group_sum(np.diff(ends)[:, 0] ** 2, family, np.ones(len(family)))
        ways = self._ways_across(np.sort(ends * np.exp(-0.5j * np.angle(self.doubled))[family, None]))
        across = np.abs(ways.imag)  # line × end × side
        between = self._alike(across[..., 0], across[..., 1])
        self.spacing = _medians(across[between].mean(1), family[np.nonzero(between)[0]], len(self.count))
        spaced: Any = self._alike(across, self.spacing[family, None, None])
        self.inner = spaced.all(2).any(1)
        self.spaced = spaced.any((1, 2))
        skew = np.where(self.count < _FEW, _ASKEW, _SQUARE)[family, None, None]
        self.square = (spaced & (np.abs(ways.real) < skew * across)).any((1, 2))

    def _ways_across(self, ends: np.ndarray) -> np.ndarray:
        """N×2×2 ways from each end to the nearest like end on either side, with the lines along x; or NaN."""
        flat, apart = ends.ravel(), 4 * MAX_TILE
        places = np.column_stack(
            [flat.real, flat.imag, (2 * self.family[:, None] + (0, 1)).ravel() * 2 * apart]
        )
        tree = cKDTree(places, balanced_tree=False)
        nearest = tree.query(places, _NEIGHBOURS, distance_upper_bound=apart)[1]
        ways = np.append(flat, complex(np.nan, np.nan))[nearest] - flat[:, None]
        sides = []
        for sign in (-1, 1):
            beside = sign * ways.imag > self.tolerance / 2
            way = ways[np.arange(len(ways)), beside.argmax(1)]
            sides.append(np.where(beside.any(1), way, complex(np.nan, np.nan)))
        return np.stack(sides, 1).reshape(-1, 2, 2)

    def _alike(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return np.abs(one - other) < 0.05 * other + 1.5 * self.tolerance

    def _total(self, which: np.ndarray) -> np.ndarray:
        return np.bincount(self.family, which)

    def hatched(self) -> np.ndarray:
        inner, spaced = self._total(self.inner), self._total(self.spaced)
        even = (inner > 0) & (spaced >= 0.6 * self.count)
        regular = even & (inner >= LEAST_LINES - 2) & (inner >= 0.4 * self.count)
        sheared = even & (self._total(self.square) < 0.4 * spaced) & (self.spacing < MAX_SPACING)
        slanted = regular & sheared
        dense = regular & (self.spacing < LEAST_TREAD) & (inner >= 3 * LEAST_LINES)
        tiles = self._crossed(regular & (self.spacing < MAX_TILE))
        # A short stretch of wall has too few lines to show a pattern, but has the pattern of the long ones.
        slanted |= sheared & np.isin(self._patterns(), self._patterns()[slanted])
        # The strokes of a pattern such as concrete are short and parallel, but scattered.
        grains = self._total((self.lines.lengths < GRAIN) & ~self.square)
        scattered = (
            (grains >= 2 * LEAST_LINES) & (grains > 0.7 * self.count) & ~(regular & (self.count < _FEW))
        )
        return (
            scattered[self.family] & (self.lines.lengths < GRAIN)
            | slanted[self.family] & self._from_first_to_last(self.spaced)
            | (dense | tiles)[self.family] & self.spaced
        )

    def _from_first_to_last(self, marked: np.ndarray) -> np.ndarray:
        """A wall's line may happen to be drawn just before or after its hatching, but not in between."""
        before = np.cumsum(marked)
        before -= (before - marked)[self.first][self.family]
        return (before > 0) & (before - marked < self._total(marked)[self.family])

    def _patterns(self) -> np.ndarray:
        """Equal among the families of one pen and spacing."""
        pitch = np.round(self.spacing / (4 * self.tolerance))
        return self.lines.layer[self.first] + 1j * (pitch + self.lines.width[self.first] / 100)

    def _crossed(self, regular: np.ndarray) -> np.ndarray:
        """Families that are drawn one straight after the other, across each other, over the same area."""
        boxes = group_boxes(self.lines.boxes, self.family)
        low, high = np.maximum(boxes[:-1], boxes[1:]), np.minimum(boxes[:-1], boxes[1:])
        shared, around = (high[:, 2:] - low[:, :2]).clip(0).prod(1), (low[:, 2:] - high[:, :2]).prod(1)
        pair = regular[:-1] & regular[1:] & (shared > 0.6 * around) & same_pen(self.lines)[self.first[1:] - 1]
        pair &= np.abs(turn(self.doubled[:-1], self.doubled[1:])) > np.pi / 2
        return np.append(pair, False) | np.append(False, pair)


def _medians(values: np.ndarray, group: np.ndarray, count: int) -> np.ndarray:
    members = np.bincount(group, minlength=count)
    ranked = np.append(values[np.lexsort([values, group])], 0)
    return np.where(members > 0, ranked[np.cumsum(members) - (members + 1) // 2], 0)


def _stipple(drawing: Drawing, hatched: np.ndarray, tolerance: float) -> np.ndarray:
    """What is ``hatched``, and long runs of tiny strokes, most of which meet nothing or are hatched."""
    tiny, spots = sizes(drawing) < GRAIN, np.round(as_complex(drawing.ends) / tolerance)
    tiny &= ~np.isin(spots, spots[~tiny]).any(1)  # A rounded corner belongs to its sides.
    run = run_ids(same_pen(drawing) & tiny[:-1] & tiny[1:])
    free = (meeting(as_complex(drawing.ends), tolerance) == 1).all(1) & ~drawing.is_arc
    grains = np.bincount(run, free | hatched)
    grain = hatched | ((grains >= _LEAST_GRAINS) & (grains > 0.5 * np.bincount(run)))[run]
    # Concrete's triangles are drawn among its grains, side by side.
    among = uniform_filter1d((grain & tiny).astype(float), 4 * _LEAST_GRAINS + 1, mode="constant") > 0.3
    pen = run_ids(same_pen(drawing))
    return grain | (tiny & among & (np.bincount(pen, grain)[pen] >= _LEAST_GRAINS))
