"""What a printed figure measures: the span of a dimension line, or the room around it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np
import shapely

from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Text

# In heights of the lettering.
_ASIDE, _TOUCH, _FARTHEST, _SHORTEST_WALL = 2.0, 0.3, 200.0, 2.0
_PARALLEL = 0.06  # the sine of the angle


class Lines:
    """A drawing's straight lines, to be looked up from where a text stands."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing

    @cached_property
    def _ends(self) -> np.ndarray:
        drawing = self._drawing
        return drawing.ends[(drawing.counts == 2) & ~drawing.is_arc & (drawing.lengths > 0)]

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(shapely.linestrings(self._ends))

    def near(self, origin: complex, unit: complex, along: float, across: float) -> np.ndarray:
        """N×2 complex ends of those that may meet a strip, in the frame whose 0 and 1 are given."""
        corners = origin + unit * np.array([complex(along, across), complex(along, -across)])
        corners = np.hstack([corners, 2 * origin - corners])
        box = shapely.box(corners.real.min(), corners.imag.min(), corners.real.max(), corners.imag.max())
        return (self._ends[self._tree.query(box)] @ (1, 1j) - origin) / unit


def spans_beside(texts: Sequence[Text], lines: Lines) -> list[tuple[int, float]]:
    """Pairs of a text's index and a span that it is centred on, between two ticks on a line beside it."""
    found = []
    for index, text in enumerate(texts):
        origin, unit = _frame(text)
        spans = _spans_along(origin, unit, 0.5 * len(text.text) + 1.5, _ASIDE, lines)
        # Some offices keep figures upright, in a gap in the line.
        spans = spans or _spans_along(origin, 1j * unit, 2.0, 0.5, lines)
        found += [(index, span * text.height) for span in spans]
    return found


def _spans_along(origin: complex, unit: complex, half: float, aside: float, lines: Lines) -> list[float]:
    """On the nearest line to each side. A span that is on both is the box of a tag or of a table's cell."""
    ends = lines.near(origin, unit, half, aside)
    along = (ends[:, 1] - ends[:, 0]) * np.where(ends[:, 1].real < ends[:, 0].real, -1, 1)
    level = ends[:, 0].imag - ends[:, 0].real * along.imag / along.real.clip(1e-9)
    beside = (np.abs(along.imag) < _PARALLEL * along.real) & (np.abs(level) < aside) & (along.real > 1)
    sides: list[list[float]] = [[], []]
    for side, there in enumerate((level < _TOUCH, level >= _TOUCH)):
        if len(rows := np.flatnonzero(beside & there)):
            line = rows[np.abs(level[rows]).argmin()]
            own = origin + unit * 1j * level[line], unit * along[line] / abs(along[line])
            reach = min(np.abs(ends[line].real).max() + 4, _FARTHEST)
            sides[side] = _centred_spans(_ticks(lines.near(*own, reach, _TOUCH), reach))
    return [
        span for own, other in (sides, sides[::-1]) for span in own if not np.isclose(span, other, 0.01).any()
    ]


def rectangles_around(texts: Sequence[Text], lines: Lines, depth: int) -> np.ndarray:
    """N×3: a text's index, and the sides of a rectangle that some of the ``depth`` nearest long lines in each
    direction make around it."""
    found = []
    for index, text in enumerate(texts):
        origin, unit = _frame(text)
        widths = []
        for turn in (1, 1j):
            ends = lines.near(origin, unit * turn, _FARTHEST, 0)
            along = ends[:, 1] - ends[:, 0]
            square = (np.abs(along.real) < _PARALLEL * np.abs(along)) & (np.abs(along) > _SHORTEST_WALL)
            hits = np.unique(_crossings(ends[square & (ends.imag.prod(1) <= 0)]).round(3)) * text.height
            widths.append((hits[hits > 0][:depth, None] - hits[hits < 0][-depth:]).ravel().tolist())
        found += [(index, *sides) for sides in product(*widths)]
    return np.reshape(found, (-1, 3))


def _frame(text: Text) -> tuple[complex, complex]:
    return complex(*text.centre), text.height * np.exp(1j * text.angle)


def _crossings(ends: np.ndarray) -> np.ndarray:
    along = ends[:, 1] - ends[:, 0]
    return ends[:, 0].real - ends[:, 0].imag * along.real / along.imag


def _ticks(ends: np.ndarray, reach: float) -> np.ndarray:
    """Where lines cross or touch the real axis at a steep angle."""
    along = ends[:, 1] - ends[:, 0]
    touching = (ends.imag.min(1) < _TOUCH) & (ends.imag.max(1) > -_TOUCH)
    sine = np.abs(along.imag) / np.abs(along)
    # A short stroke square to the line is the back of an arrowhead, and a short slanting one is a tick.
    steep = touching & (sine > 0.5) & (np.abs(along) > np.where(sine > 0.95, 0.9, 0.4))
    places = _crossings(ends[steep])
    return np.sort(places[np.abs(places) < reach])


def _centred_spans(ticks: np.ndarray) -> list[float]:
    """The two shortest between ticks that are equally far to each side."""
    left, right = -ticks[ticks < -0.5][::-1][:24, None], ticks[ticks > 0.5][:24]
    spans = np.sort((left + right)[np.abs(left - right) < 0.7 + 0.02 * (left + right)])
    return [
        float(np.median(alike))
        for alike in np.split(spans, np.flatnonzero(np.diff(spans) > 0.5) + 1)[:2]
        if len(alike)
    ]
