"""Lettering that is drawn as strokes or outlines. Letters are small, and painted in the order of reading."""

from typing import NamedTuple

import numpy as np
import shapely

from cadvision.geometry.groups import group_boxes
from cadvision.geometry.plots.chains import (
    CORNER,
    as_complex,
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
_UPRIGHT = np.radians(14)  # a line this near an axis lies along it: its letters' centres go up and down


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


def find_lettering(drawing: Drawing, tolerance: float) -> Lettering:
    """Among chains, which must be in the order of painting."""
    if not len(drawing):
        return Lettering(np.zeros(0, np.int64), *np.zeros((2, 0), complex), *np.zeros((2, 0)))
    small = sizes(drawing) < np.where(drawing.filled, MAX_LETTER, MAX_STROKED_LETTER)
    follows = same_pen(drawing) & small[:-1] & small[1:]
    glyph = _glyphs(drawing, run_ids(follows), tolerance)
    opens = np.flatnonzero(np.diff(glyph, prepend=-1))
    boxes = group_boxes(drawing.boxes, glyph)
    line = _lines(boxes, follows[opens[1:] - 1])
    first = np.flatnonzero(np.diff(line, prepend=-1))
    count = np.bincount(line)

    middle = as_complex(boxes[:, :2] + boxes[:, 2:]) / 2
    angle = np.angle(middle[first + count - 1] - middle[first])
    square = np.round(angle / (np.pi / 2)) * (np.pi / 2)
    leeway = _UPRIGHT / np.sqrt((count - 1).clip(1))
    direction = np.exp(1j * np.where(np.abs(angle - square) < leeway, square, angle))
    local = as_complex(drawing.vertices) * np.repeat(direction[line[glyph]].conj(), drawing.counts)
    left, low = (np.minimum.reduceat(axis, drawing.offsets[opens]) for axis in (local.real, local.imag))
    right, high = (np.maximum.reduceat(axis, drawing.offsets[opens]) for axis in (local.real, local.imag))
    x0, y0, x1, y1 = group_boxes(np.column_stack([left, low, right, high]), line).T
    height = y1 - y0

    def letters(which: np.ndarray) -> np.ndarray:
        return np.bincount(line, which)

    ink, bends = np.bincount(glyph, drawing.lengths), np.bincount(glyph, _bends(drawing))
    corners = np.bincount(glyph, drawing.counts - 1)
    tall = (high - low > 0.55 * height[line]) & (right - left < 1.6 * height[line])
    onward = np.append(True, left[1:] > (left + right)[:-1] / 2) | (np.diff(line, prepend=-1) > 0)
    # A row of chairs or tiles is all one shape.
    varied = np.append(False, np.abs(np.diff(ink)) > 0.03 * ink[1:] + tolerance) & (
        np.diff(line, prepend=-1) == 0
    )
    in_row = (letters(tall) >= 2) & (letters(tall) >= 0.5 * count) & (letters(onward) >= 0.85 * count)
    in_row &= letters(varied) >= 0.3 * (count - 1)

    filled = drawing.filled[opens]
    slender = _slender(drawing, glyph, ink, np.maximum(right - left, high - low))
    outlined = (letters(slender & (bends >= 6)) >= (count / 8).clip(1)) & small[opens[first]]
    outlined |= in_row & (letters(slender & (corners >= 8)) >= (count / 2).clip(2))

    base = np.where(drawing.y_down, y1, y0)
    standing = tall & (np.abs(np.where(drawing.y_down, high, low) - base[line]) < 0.35 * height[line])
    written = standing & (corners >= 2) & (ink > 1.3 * (high - low)) & (ink < 8 * height[line])
    closed = np.abs(np.diff(as_complex(drawing.ends))[:, 0]) < tolerance
    boxy = np.bincount(glyph, closed & (drawing.counts <= 5)) > 0
    stroked = in_row & (letters(written & ~boxy) >= (0.4 * count).clip(2)) & (height < MAX_STROKED_LETTER)
    stroked &= letters(np.bincount(glyph, ~closed) > 0) > 0
    stroked &= letters(np.bincount(glyph, _attached(drawing, line[glyph], stroked, tolerance))) == 0

    found = np.where(filled[first], outlined, stroked & (height > LEAST_HEIGHT))
    number = np.where(found, np.cumsum(found) - 1, -1)
    centre = (x0 + x1 + 1j * (y0 + y1)) / 2 * direction
    return Lettering(number[line[glyph]], centre[found], direction[found], (x1 - x0)[found], height[found])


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
    whole = close & (np.minimum(size[:-1], size[1:]) > 0.6 * pair)
    back = whole[:-1] & whole[1:] & (np.abs(turn(move[:-1], move[1:])) > np.pi / 3)
    close[1:] &= ~(back & ~np.append(False, back[:-1]))
    return run_ids(close)


def _bends(drawing: Drawing) -> np.ndarray:
    """How many vertices of each chain turn gently, as on a curve."""
    step, row = np.diff(as_complex(drawing.vertices)), expand(drawing.counts)[0]
    angle = np.abs(turn(step[:-1], step[1:]))
    return np.bincount(row[2:], (row[:-2] == row[2:]) & (angle > 0.02) & (angle < CORNER), len(drawing))


def _slender(drawing: Drawing, glyph: np.ndarray, ink: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Whether an outline is longer than a convex shape's, as a letter's is and a column's is not."""
    rows = np.flatnonzero(drawing.filled)
    around = np.zeros(len(drawing))
    around[rows] = shapely.length(shapely.convex_hull(lines_of(drawing.take(rows))))
    return (ink > 1.1 * np.maximum.reduceat(around, np.flatnonzero(np.diff(glyph, prepend=-1)))) & (
        ink < 16 * size
    )


def _attached(drawing: Drawing, line: np.ndarray, likely: np.ndarray, tolerance: float) -> np.ndarray:
    """The chains of likely lines that end where a chain outside them does. Such are parts of a symbol."""
    cells = np.round(as_complex(drawing.ends) / tolerance * 4)
    inside = likely[line]
    attached = np.zeros(len(drawing), bool)
    attached[inside] = np.isin(cells[inside], cells[~inside]).any(1)
    return attached
