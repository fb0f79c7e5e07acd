"""Drawing strokes."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np

from cadvision.geometry.tiling import clip_segments
from cadvision.structures.drawing import Drawing

Point = tuple[float, float]
Box = tuple[float, float, float, float]
PI = math.pi


class Pen:
    """Collects strokes, each three points and a sweep as in ``Drawing``. A line repeats its end."""

    def __init__(self) -> None:
        self._rows: list[tuple[float, ...]] = []
        self._arrays = [np.zeros((0, 7))]

    @property
    def strokes(self) -> np.ndarray:
        """N×7."""
        if self._rows or len(self._arrays) > 1:
            self._arrays, self._rows = [np.concatenate([*self._arrays, np.reshape(self._rows, (-1, 7))])], []
        return self._arrays[0]

    @property
    def box(self) -> Box:
        """Close to the bounding box: arcs count by five points each."""
        strokes = self.strokes
        lines, arcs = strokes[strokes[:, 6] == 0], strokes[strokes[:, 6] > 0]
        angle, centre = (arcs[:, 6:] * np.linspace(0, 1, 5))[..., None], arcs[:, None, :2]
        curve = (
            centre
            + (arcs[:, None, 2:4] - centre) * np.cos(angle)
            + (arcs[:, None, 4:6] - centre) * np.sin(angle)
        )
        points = np.concatenate([lines[:, :4].reshape(-1, 2), curve.reshape(-1, 2)])
        return (*points.min(0).tolist(), *points.max(0).tolist())

    def line(self, x0: float, y0: float, x1: float, y1: float) -> Self:
        self._rows.append((x0, y0, x1, y1, x1, y1, 0))
        return self

    def lines(self, ends: np.ndarray) -> Self:
        """Many lines, from N×4."""
        self._arrays.append(np.column_stack([ends, ends[:, 2:], np.zeros(len(ends))]))
        return self

    def path(self, points: Sequence[Any], close: bool = False) -> Self:
        for start, end in pairwise([*points, points[0]] if close else points):
            self.line(*start, *end)
        return self

    def dashed(self, x0: float, y0: float, x1: float, y1: float, dash: float) -> Self:
        count = max(2, round(math.hypot(x1 - x0, y1 - y0) / dash))
        dx, dy = (x1 - x0) / (count - 0.35), (y1 - y0) / (count - 0.35)
        for i in range(count):
            self.line(x0 + i * dx, y0 + i * dy, x0 + (i + 0.65) * dx, y0 + (i + 0.65) * dy)
        return self

    def arc(self, x: float, y: float, rx: float, start: float, end: float, ry: float | None = None) -> Self:
        ry = rx if ry is None else ry
        start, sweep = min(start, end), abs(end - start)
        cos, sin = math.cos(start), math.sin(start)
        self._rows.append((x, y, x + rx * cos, y + ry * sin, x - rx * sin, y + ry * cos, sweep))
        return self

    def circle(self, x: float, y: float, rx: float, ry: float | None = None) -> Self:
        return self.arc(x, y, rx, 0, 2 * PI, ry)

    def bow(self, x0: float, y0: float, x1: float, y1: float, bulge: float) -> Self:
        """An arc between two points, as in a DXF polyline: a positive bulge lies to the right."""
        if abs(bulge) < 0.01:
            return self.line(x0, y0, x1, y1)
        lean = (1 - bulge**2) / (4 * bulge)
        x, y = (x0 + x1) / 2 - (y1 - y0) * lean, (y0 + y1) / 2 + (x1 - x0) * lean
        start = math.atan2(y0 - y, x0 - x)
        return self.arc(x, y, math.hypot(x0 - x, y0 - y), start, start + 4 * math.atan(bulge))

    def rounded(self, points: Sequence[Point], radii: Sequence[float]) -> Self:
        """A closed outline whose corners are rounded from this far along each side."""
        turns = []
        for before, corner, after, radius in zip(
            [points[-1], *points], points, [*points[1:], points[0]], radii
        ):
            here = complex(*corner)
            back, ahead = complex(*before) - here, complex(*after) - here
            reach = min(radius, abs(back) / 2, abs(ahead) / 2)
            if reach < 1e-3:
                turns.append((here, here))
                continue
            enter, leave = here + back * reach / abs(back), here + ahead * reach / abs(ahead)
            bend = -ahead / back
            self.bow(
                enter.real, enter.imag, leave.real, leave.imag, math.tan(math.atan2(bend.imag, bend.real) / 4)
            )
            turns.append((enter, leave))
        for (_, start), (end, _) in pairwise([*turns, turns[0]]):
            if abs(end - start) > 1e-4:
                self.line(start.real, start.imag, end.real, end.imag)
        return self

    def rect(
        self, x0: float, y0: float, x1: float, y1: float, radius: float = 0.0, front: float | None = None
    ) -> Self:
        """``front`` is another radius for the two corners at ``y1``."""
        corners, front = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)], radius if front is None else front
        return (
            self.rounded(corners, [radius, radius, front, front])
            if radius or front
            else self.path(corners, True)
        )

    def square(self, x: float, y: float, half: float, radius: float = 0.0) -> Self:
        return self.rect(x - half, y - half, x + half, y + half, radius)

    def cross(self, x0: float, y0: float, x1: float, y1: float) -> Self:
        return self.line(x0, y0, x1, y1).line(x0, y1, x1, y0)

    def rays(self, x: float, y: float, inner: float, outer: float, count: int, start: float = 0.0) -> Self:
        for i in range(count):
            cos, sin = math.cos(start + 2 * PI * i / count), math.sin(start + 2 * PI * i / count)
            self.line(x + inner * cos, y + inner * sin, x + outer * cos, y + outer * sin)
        return self

    def bars(self, x0: float, y0: float, x1: float, y1: float, step: float) -> Self:
        """Lines along y, about ``step`` apart, inside a box."""
        for x in np.linspace(x0, x1, max(2, round(abs(x1 - x0) / step)) + 1)[1:-1].tolist():
            self.line(x, y0, x, y1)
        return self

    def rungs(self, x0: float, y0: float, x1: float, y1: float, step: float) -> Self:
        """Lines along x, about ``step`` apart, inside a box."""
        return self.put(Pen().bars(y0, -x0, y1, -x1, step), angle=PI / 2)

    def arrowhead(self, x: float, y: float, angle: float, size: float, closed: bool = True) -> Self:
        return self.put(Pen().path([(-size, size / 4), (0, 0), (-size, -size / 4)], closed), x, y, angle)

    def put(
        self,
        other: "Pen",
        x: float = 0.0,
        y: float = 0.0,
        angle: float = 0.0,
        sx: float = 1.0,
        sy: float = 1.0,
    ) -> Self:
        """Add another pen's strokes: scaled, then turned, then moved."""
        cos, sin = math.cos(angle), math.sin(angle)
        strokes = other.strokes.copy()
        moved = strokes[:, :6].reshape(-1, 2) @ [[sx * cos, sx * sin], [-sy * sin, sy * cos]] + (x, y)
        strokes[:, :6] = moved.reshape(-1, 6)
        self._arrays.append(strokes)
        return self

    def only(self, kept: np.ndarray) -> "Pen":
        """A new pen with some of the strokes."""
        pen = Pen()
        pen._arrays = [self.strokes[kept]]
        return pen

    def below(self, level: float) -> "Pen":
        """A new pen without what lies beyond y = ``level``. Lines are cut there; arcs stay or go whole."""
        strokes = self.strokes
        is_arc = strokes[:, 6] > 0
        lines = clip_segments(strokes[~is_arc, :4].reshape(-1, 2, 2), np.array([-1e3, -1e3, 1e3, level]))[0]
        half = strokes[:, 6] / 2
        middle = (
            strokes[:, 1]
            + (strokes[:, 3] - strokes[:, 1]) * np.cos(half)
            + (strokes[:, 5] - strokes[:, 1]) * np.sin(half)
        )
        return self.only(is_arc & (middle < level)).lines(lines.reshape(-1, 4))

    def mirror(self) -> Self:
        """Add the mirror image, across x = 0, of all so far."""
        return self.put(self, sx=-1)


def drawing_of_strokes(strokes: np.ndarray, **fields: Any) -> Drawing:
    """A pen's N×7 strokes as primitives. A line loses its repeated end."""
    kept = np.ones((len(strokes), 3), bool)
    kept[:, 2] = strokes[:, 6] > 0
    return Drawing.from_arrays(strokes[:, :6].reshape(-1, 3, 2)[kept], kept.sum(1), strokes[:, 6], **fields)
