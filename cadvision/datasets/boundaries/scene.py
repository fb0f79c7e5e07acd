"""Overlapping circles and triangles: their picture and their exact visible boundary."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a.conj() * b).imag


@dataclass(frozen=True)
class Scene:
    """S shapes, back to front. Points are complex numbers x + iy in pixels.

    Attributes:
        points: S×3. A triangle's vertices, turning from +x to +y, or a circle's centre three times.
        radii: S. 0 marks a triangle.
    """

    points: np.ndarray
    radii: np.ndarray

    def __getitem__(self, index: np.ndarray) -> Scene:
        return Scene(self.points[index], self.radii[index])

    def coverage(self, x: np.ndarray, y: np.ndarray, antialias: bool = False) -> np.ndarray:
        """S×H×W share of each pixel under each shape, for 2-D ``x`` and ``y`` that broadcast to H×W."""
        round_ = self.radii > 0
        vertices = self.points[~round_]
        normals = np.roll(vertices, -1, 1) - vertices
        normals = normals * 1j / abs(normals)
        lines = [normals.real, normals.imag, (normals.conj() * vertices).real]
        nx, ny, offset = np.array(lines, x.dtype)[..., None, None]
        sides = (nx * x - offset) + ny * y
        circles = [self.points[round_, 0].real, self.points[round_, 0].imag, self.radii[round_]]
        cx, cy, radius = np.array(circles, x.dtype)[..., None, None]
        rims = radius - np.sqrt((x - cx) ** 2 + (y - cy) ** 2)

        covered = np.empty((len(round_), *rims.shape[1:]), x.dtype if antialias else bool)
        if antialias:
            covered[~round_] = (sides.clip(-0.5, 0.5).sum(1) - 0.5).clip(0, 1)
            covered[round_] = (rims + 0.5).clip(0, 1)
        else:
            covered[~round_], covered[round_] = (sides > 0).all(1), rims > 0
        return covered

    def segments(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """H×W: 1 + the index of the foremost shape, or 0 on the background."""
        numbers = np.arange(1, len(self.radii) + 1, dtype=np.uint8)[:, None, None]
        return (self.coverage(x, y) * numbers).max(0, initial=0)

    def distance(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """H×W pixels to the nearest visible boundary, for a 1×W ``x`` and an H×1 ``y``."""
        ends, (center, radius, start, stop) = self._visible_edges, self._visible_arcs

        def project(origin: np.ndarray, direction: np.ndarray) -> np.ndarray:
            line = [direction.real, direction.imag, (direction.conj() * origin).real]
            a, b, c = np.array(line, x.dtype)[..., None, None]
            return (a * x - c) + b * y

        # An arc's ends count as edges of no length.
        tips = (center + radius * np.exp(1j * np.array([start, stop]))).ravel()
        middle, half = np.r_[ends.mean(0), tips], np.r_[(ends[1] - ends[0]) / 2, np.zeros_like(tips)]
        direction = np.exp(1j * np.angle(half))
        beyond, across = project(middle, direction), project(middle, direction * 1j)
        np.abs(beyond, out=beyond)
        beyond -= abs(half).astype(x.dtype)[:, None, None]
        beyond.clip(0, np.inf, out=beyond)
        beyond *= beyond
        across *= across
        across += beyond
        nearest = np.sqrt(across.min(0, initial=np.inf))

        arcs = [center.real, center.imag, radius, np.cos((stop - start) / 2)]
        cx, cy, size, opening = np.array(arcs, x.dtype)[..., None, None]
        reach = np.sqrt((x - cx) ** 2 + (y - cy) ** 2)
        facing = project(center, np.exp(0.5j * (start + stop))) >= reach * opening - 1e-3
        return np.minimum(nearest, np.where(facing, abs(reach - size), np.inf).min(0, initial=np.inf))

    @property
    def corners(self) -> np.ndarray:
        """Visible vertices, and the crossings where one boundary passes under another."""
        center, radius, *angles = self._visible_arcs
        tips = (center + radius * np.exp(1j * np.array(angles)))[np.abs(angles) < np.pi]
        return np.unique(np.r_[self._visible_edges.ravel(), tips].round(6))

    @cached_property
    def _edges(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Start, vector and shape of every triangle's sides."""
        (shapes,) = np.nonzero(self.radii == 0)
        vertices = self.points[shapes]
        return vertices.ravel(), (np.roll(vertices, -1, 1) - vertices).ravel(), shapes.repeat(3)

    @cached_property
    def _circles(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        (shapes,) = np.nonzero(self.radii)
        return self.points[shapes, 0], self.radii[shapes], shapes

    @cached_property
    def _edge_circle_cuts(self) -> np.ndarray:
        """2×edges×circles: how far along an edge its line meets a circle, or NaN."""
        (start, vector, _), (center, radius, _) = self._edges, self._circles
        local = (center - start[:, None]) / vector[:, None]
        with np.errstate(invalid="ignore"):
            half = np.sqrt((radius / abs(vector)[:, None]) ** 2 - local.imag**2)
        return local.real + np.array([-half, half])

    @cached_property
    def _visible_edges(self) -> np.ndarray:
        """2×N ends."""
        start, vector, shapes = self._edges
        gap, turn = start - start[:, None], _cross(vector[:, None], vector)
        with np.errstate(divide="ignore", invalid="ignore"):
            own, other = _cross(gap, vector) / turn, _cross(gap, vector[:, None]) / turn
        by_edges = np.where((shapes > shapes[:, None]) & (other >= 0) & (other <= 1), own, np.nan)
        by_circles = np.where(self._circles[2] > shapes[:, None], self._edge_circle_cuts, np.nan)
        rows, spans = _pieces(np.hstack([by_edges, *by_circles]), 0, 1)
        ends = start[rows] + spans * vector[rows]
        return ends[:, self._shows(ends.mean(0), shapes[rows])]

    @cached_property
    def _visible_arcs(self) -> tuple[np.ndarray, ...]:
        """Centre, radius, first and last angle."""
        (start, vector, edge_shapes), (center, radius, shapes) = self._edges, self._circles
        cuts = self._edge_circle_cuts.transpose(0, 2, 1)
        real = (edge_shapes > shapes[:, None]) & (cuts >= 0) & (cuts <= 1)
        by_edges = np.where(real, np.angle(start + cuts * vector - center[:, None]), np.nan)
        gap, own = center - center[:, None], radius[:, None]
        with np.errstate(divide="ignore", invalid="ignore"):
            half = np.arccos((own**2 + abs(gap) ** 2 - radius**2) / (2 * own * abs(gap)))
            by_circles = np.angle(gap * np.exp(1j * np.array([-half, half])))
        by_circles = np.where(shapes > shapes[:, None], by_circles, np.nan)
        rows, spans = _pieces(np.hstack([*by_edges, *by_circles]), -np.pi, np.pi)
        shown = self._shows(center[rows] + radius[rows] * np.exp(1j * spans.mean(0)), shapes[rows])
        return center[rows[shown]], radius[rows[shown]], *spans[:, shown]

    def _shows(self, points: np.ndarray, shapes: np.ndarray) -> np.ndarray:
        """Whether no later shape covers each of these points on the outlines of ``shapes``."""
        return self.segments(points.real[None], points.imag[None])[0] <= shapes + 1


def _pieces(cuts: np.ndarray, low: float, high: float) -> tuple[np.ndarray, np.ndarray]:
    """Split [low, high] at each row's cuts. Gives each piece's row, and 2×N ends."""
    inside = np.where((cuts > low) & (cuts < high), cuts, high)
    stops = np.sort(np.c_[np.full(len(cuts), low), inside, np.full(len(cuts), high)])
    rows, columns = np.nonzero(np.diff(stops) > 1e-9)
    return rows, np.array([stops[rows, columns], stops[rows, columns + 1]])
