"""Lettering that is drawn as strokes or outlines. Letters are small, and painted in the order of reading."""

from typing import NamedTuple

import numpy as np
import shapely

from cadvision.geometry.groups import group_boxes
from cadvision.geometry.plots.chains import (
    CORNER,
    as_complex,
    as_pairs,
    lines_of,
    run_ids,
    same_pen,
    sizes,
    turn,
)
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import expand

MAX_LETTER = 48.0
MAX_STROKED_LETTER = 24.0
LEAST_HEIGHT = 1.0
"""In points, as the two above."""
_STROKES_BACK = 4  # how many strokes earlier in its letter a stroke may touch one
_SPACE = 1.0  # the widest gap within a line, in letter heights
_UPRIGHT = np.radians(
    22
)  # by which the step to the next letter may miss an axis, since letters go up and down


class Lettering(NamedTuple):
    """Lines of lettering.

    Attributes:
        line: For each chain, its line, or -1 if it is no lettering.
        centre, direction: Complex numbers for each line. It reads along the direction, of length 1.
    """

    line: np.ndarray
    centre: np.ndarray
    direction: np.ndarray
    length: np.ndarray
    height: np.ndarray


def in_reading_order(drawing: Drawing) -> Drawing:
    """Sort the rings of each path that is one row of shapes, since a path's letters may be in any order."""
    if not drawing.filled.any():
        return drawing
    path = run_ids((np.diff(drawing.source) == 0) & drawing.filled[:-1] & drawing.filled[1:])
    boxes, starts = drawing.boxes, np.flatnonzero(np.diff(path, prepend=-1))
    around = group_boxes(boxes, path)
    sides, greatest = around[:, 2:] - around[:, :2], np.maximum.reduceat(boxes[:, 2:] - boxes[:, :2], starts)
    level, upright = (sides < 1.4 * greatest).T[::-1]
    x, y = (boxes[:, :2] + boxes[:, 2:]).T
    along = np.where(level[path], x, upright[path] * (-y if drawing.y_down else y))
    return drawing.take(np.lexsort([along, path]))


def find_lettering(drawing: Drawing, tolerance: float) -> Lettering:
    """Among chains, which must be in the order of painting."""
    if not len(drawing):
        return Lettering(np.zeros(0, np.int64), *np.zeros((2, 0), complex), *np.zeros((2, 0)))
    rows = _Rows(drawing, tolerance)
    found = np.where(drawing.filled[rows.opens[rows.first]], rows.outlined(), rows.stroked())
    found &= rows.small & (rows.height > LEAST_HEIGHT)
    found &= ~rows.attached(found)
    x0, y0, x1, y1 = rows.box.T
    centre = (x0 + x1 + 1j * (y0 + y1)) / 2 * rows.direction
    stroked = np.flatnonzero(found & ~drawing.filled[rows.opens[rows.first]])
    reach = ((x1 - x0) * rows.direction)[stroked] / 3
    found[stroked] = ~_on_rail(drawing, centre[stroked], reach, rows.height[stroked] / 8)
    line = np.where(found, np.cumsum(found) - 1, -1)[rows.line[rows.glyph]]
    return Lettering(line, centre[found], rows.direction[found], (x1 - x0)[found], rows.height[found])


class _Rows:
    """All the chains as if they were letters in lines.

    Attributes:
        glyph, line: Each chain's letter, and each letter's line.
        opens, first: Each letter's first chain, and each line's first letter.
        left, low, right, high: Each letter's sides, with its line turned to run along x, as in ``box``.
    """

    def __init__(self, drawing: Drawing, tolerance: float) -> None:
        self.drawing, self.tolerance = drawing, tolerance
        small = sizes(drawing) < np.where(drawing.filled, MAX_LETTER, MAX_STROKED_LETTER)
        follows = same_pen(drawing) & small[:-1] & small[1:]
        self.glyph = _glyphs(drawing, run_ids(follows), tolerance)
        self.opens = np.flatnonzero(np.diff(self.glyph, prepend=-1))
        boxes = group_boxes(drawing.boxes, self.glyph)
        self.line = _lines(boxes, follows[self.opens[1:] - 1])
        self.first = np.flatnonzero(np.diff(self.line, prepend=-1))
        self.count, self.small = np.bincount(self.line), small[self.opens[self.first]]

        middle = as_complex(boxes[:, :2] + boxes[:, 2:]) / 2
        angle = np.angle(middle[self.first + self.count - 1] - middle[self.first])
        square = np.round(angle / (np.pi / 2)) * (np.pi / 2)
        upright = np.abs(angle - square) < _UPRIGHT / (self.count - 1).clip(1)
        self.direction = np.exp(1j * np.where(upright, square, angle))
        back = np.repeat(self.direction[self.line[self.glyph]].conj(), drawing.counts)
        self.local, starts = as_complex(drawing.vertices) * back, drawing.offsets[self.opens]
        axes = self.local.real, self.local.imag
        self.left, self.low = (np.minimum.reduceat(axis, starts) for axis in axes)
        self.right, self.high = (np.maximum.reduceat(axis, starts) for axis in axes)
        self.box = group_boxes(np.column_stack([self.left, self.low, self.right, self.high]), self.line)
        self.height = self.box[:, 3] - self.box[:, 1]

        self.ink, self.edges = self.by_letter(drawing.lengths), self.by_letter(drawing.counts - 1)
        self.wide, self.rise = self.right - self.left, self.high - self.low
        self.tall = (self.rise > 0.55 * self.height[self.line]) & (self.wide < 1.6 * self.height[self.line])

    def by_letter(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.glyph, values)

    def by_line(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.line, values)

    def pairs(self, which: np.ndarray) -> np.ndarray:
        """For each line, the share of its pairs of successive letters that are marked."""
        return self.by_line(np.append(False, which & (np.diff(self.line) == 0))) / (self.count - 1).clip(1)

    def in_row(self) -> np.ndarray:
        onward = self.left[1:] > self.right[:-1] - 0.3 * np.minimum(self.wide[:-1], self.wide[1:])
        return (self.by_line(self.tall) >= (self.count / 2).clip(2)) & (self.pairs(onward) >= 0.8)

    def slanted(self) -> np.ndarray:
        """For each letter, how much of its ink runs neither along its line nor across it."""
        step, row = np.diff(self.local), expand(self.drawing.counts)[0]
        oblique = (np.diff(row) == 0) & (np.abs(np.sin(2 * np.angle(step))) > 0.3)
        return self.by_letter(
            np.bincount(row[1:], np.abs(step) * oblique, len(self.drawing))
        ) / self.ink.clip(1e-9)

    def outlined(self) -> np.ndarray:
        """A letter's outline is longer than a convex shape's. A column's or an arrowhead's is not."""
        rings = np.flatnonzero(self.drawing.filled)
        around = np.zeros(len(self.drawing))
        around[rings] = shapely.length(shapely.convex_hull(lines_of(self.drawing.take(rings))))
        slender = (self.ink > 1.1 * np.maximum.reduceat(around, self.opens)) & (self.edges >= 8)
        slender &= self.ink < 16 * np.maximum(self.wide, self.rise)
        flowing = slender & ((self.by_letter(_bends(self.drawing)) >= 6) | (self.slanted() > 0.3))
        washer = (self.count == 1) & (np.abs(self.wide - self.rise) < 0.02 * self.wide)[self.first]
        curly = (self.by_line(flowing) >= (self.count / 8).clip(1)) & ~washer
        return curly | (self.in_row() & (self.by_line(slender) >= (self.count / 2).clip(2)))

    def stroked(self) -> np.ndarray:
        """Unlike a row of chairs or pillows, letters differ, and have slants and bows."""
        height = self.height[self.line]
        below = (
            self.box[self.line, 3] - self.high if self.drawing.y_down else self.low - self.box[self.line, 1]
        )
        written = self.tall & (below < 0.35 * height) & (self.edges >= 2)
        written &= (self.ink > 1.1 * self.rise) & (self.ink < 6 * height)
        varied = self.pairs(np.abs(np.diff(self.ink)) > 0.03 * self.ink[1:] + self.tolerance)
        likely = self.in_row() & (varied >= 0.3) & (self.height < MAX_STROKED_LETTER)
        likely &= self.by_line(written) >= (0.5 * self.count).clip(2)
        likely &= self.by_line(written & (self.slanted() > 0.15)) >= 0.3 * self.by_line(written)
        # Two shapes side by side may be anything, unless a longer line has their pen and their height.
        pen = self.drawing.layer[self.opens[self.first]]
        style = pen + 1j * np.round(np.log(self.height.clip(LEAST_HEIGHT)) / 0.1)
        known = style[likely & (self.by_line(written) >= 3)]
        return likely & np.isin(style, np.add.outer(known, [-1j, 0, 1j]))

    def attached(self, likely: np.ndarray) -> np.ndarray:
        """The likely lines that share a corner with other strokes, and so are parts of a symbol or a wall."""
        drawing, line = self.drawing, self.line[self.glyph]
        inside = likely[line]
        others = as_complex(drawing.ends[~inside & ~drawing.filled])
        corners = as_complex(drawing.take(inside).vertices)
        shared = np.isin(*(np.round(points / self.tolerance * 4) for points in (corners, others)))
        return np.bincount(np.repeat(line[inside], drawing.counts[inside]), shared, len(likely)) >= 2


def _on_rail(drawing: Drawing, centre: np.ndarray, reach: np.ndarray, leeway: np.ndarray) -> np.ndarray:
    """Whether one stroke runs along the middle of each row, as a wardrobe's rail does through its hangers."""
    tree = shapely.STRtree(lines_of(drawing.take(sizes(drawing) > np.abs(reach).min(initial=np.inf))))
    one, other = (
        [1, 1j] @ tree.query(shapely.points(as_pairs(centre + way)), "dwithin", leeway)
        for way in (reach, -reach)
    )
    return np.isin(np.arange(len(centre)), np.intersect1d(one, other).real)


def _glyphs(drawing: Drawing, run: np.ndarray, tolerance: float) -> np.ndarray:
    """Number the chains by letter: those in a row that touch, or lie one within the other."""
    boxes, count = drawing.boxes, len(drawing)
    late = np.repeat(np.arange(count), _STROKES_BACK)
    early = late - np.tile(np.arange(1, _STROKES_BACK + 1), count)
    near = (early >= 0) & (run[early.clip(0)] == run[late])
    early, late = early[near], late[near]
    shared = np.minimum(boxes[early, 2:], boxes[late, 2:]) - np.maximum(boxes[early, :2], boxes[late, :2])
    near = (shared > -2 * tolerance).all(1)
    early, late, shared = early[near], late[near], shared[near]
    sides = boxes[:, 2:] - boxes[:, :2]
    linked = (shared >= sides[early] - tolerance).all(1) | (shared >= sides[late] - tolerance).all(1)
    ask = ~linked & ~drawing.filled[late]
    rows, index = np.unique([early[ask], late[ask]], return_inverse=True)
    linked[ask] = shapely.dwithin(*lines_of(drawing.take(rows))[index.reshape(2, -1)], 2 * tolerance)
    spanned = np.bincount(early[linked], minlength=count) - np.bincount(late[linked], minlength=count)
    return run_ids(np.cumsum(spanned)[:-1] > 0)


def _lines(boxes: np.ndarray, follows: np.ndarray) -> np.ndarray:
    """Number the letters by line. A comma or a dot is measured by the letters beside it."""
    size = np.maximum(*(boxes[:, 2:] - boxes[:, :2]).T)
    gap = (np.maximum(boxes[:-1, :2], boxes[1:, :2]) - np.minimum(boxes[:-1, 2:], boxes[1:, 2:])).clip(0)
    gap, pair = np.hypot(*gap.T), np.maximum(size[:-1], size[1:])
    close = follows & (gap < _SPACE * pair)
    beside = np.pad(pair * close, 1)
    close |= follows & (gap < _SPACE * np.maximum(beside[:-2], beside[2:]))
    # The way back to the start of a short next line is no longer than a space.
    move = np.diff(as_complex(boxes[:, :2] + boxes[:, 2:]) / 2)
    whole = close & (np.minimum(size[:-1], size[1:]) > 0.6 * pair) & (np.abs(move) > 0.5 * pair)
    back = whole[:-1] & whole[1:] & (np.abs(turn(move[:-1], move[1:])) > np.pi / 3)
    close[1:] &= ~(back & ~np.append(False, back[:-1]))
    return run_ids(close)


def _bends(drawing: Drawing) -> np.ndarray:
    """How many vertices of each chain turn gently, as on a curve."""
    step, row = np.diff(as_complex(drawing.vertices)), expand(drawing.counts)[0]
    angle = np.abs(turn(step[:-1], step[1:]))
    return np.bincount(row[2:], (row[:-2] == row[2:]) & (angle > 0.02) & (angle < CORNER), len(drawing))
