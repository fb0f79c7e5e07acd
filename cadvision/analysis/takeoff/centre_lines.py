"""Walls as centre lines with a thickness, from the area that they cover."""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from cadvision.analysis.takeoff.floor import as_complex, as_lines, as_pairs
from cadvision.analysis.takeoff.masonry import HAIR, THICKEST_WALL
from cadvision.analysis.takeoff.outline import Outline, crossing, least_of_each, weighted_median

_PARALLEL = np.cos(np.radians(14))
_BEND = np.cos(np.radians(25))
"""The sharpest bend within one run."""
_LONGEST_PIER = 1.5
"""A wall goes on at its own thickness through a pier, a duct or a junction up to this long."""
_SINGLE_LINE = 0.025
_SHORTEST = 0.2


class Run(NamedTuple):
    points: np.ndarray
    thickness: float
    outer: bool
    glazed: bool

    @property
    def length(self) -> float:
        return float(np.abs(np.diff(self.points)).sum())


def centre_lines(
    solid: shapely.Geometry, indoors: shapely.Geometry, glazing: np.ndarray, noise: float
) -> list[Run]:
    """``glazing`` holds the curtain walls' pieces. Thicknesses that differ by ``noise`` are the same."""
    walls = Outline(solid)
    pieces, thickness = _between_faces(walls)
    if not len(pieces):
        return []
    across = 1j * np.exp(1j * np.angle(pieces[:, 1] - pieces[:, 0])) * (thickness / 2 + 3 * HAIR)
    sides = pieces.mean(1)[:, None] + across[:, None] * [-1, 1]
    shapely.prepare(indoors)
    outer = ~shapely.contains_xy(indoors, sides.real, sides.imag).all(1)
    glazed = np.zeros(len(pieces), bool)
    middles = shapely.points(as_pairs(pieces.mean(1)))
    glazed[shapely.STRtree(as_lines(glazing)).query(middles, "dwithin", thickness / 2 + HAIR)[0]] = True
    runs = _without_piers(_chained(pieces, thickness, np.stack([outer, glazed], 1), solid, noise))
    return _with_usual_thickness(_joined(runs, walls), noise) if runs else []


def _between_faces(walls: Outline) -> tuple[np.ndarray, np.ndarray]:
    """The middle of every stretch where two edges face each other through solid, and its thickness."""
    inwards = 1j * walls.heading * THICKEST_WALL
    behind = np.stack([walls.start, walls.end, walls.end + inwards, walls.start + inwards], 1)
    one, other = walls.tree.query(shapely.polygons(as_pairs(behind)))
    opposed = (one < other) & ((walls.heading[one] / walls.heading[other]).real < -_PARALLEL)
    one, other = one[opposed], other[opposed]
    axis = np.exp(1j * np.angle(walls.heading[one] - walls.heading[other]))[:, None]
    near, far = walls.pieces[one] / axis, walls.pieces[other, ::-1] / axis
    x = np.stack(
        [np.maximum(near[:, 0].real, far[:, 0].real), np.minimum(near[:, 1].real, far[:, 1].real)], 1
    )
    low, high = (
        edge[:, :1].imag + (x - edge[:, :1].real) * np.tan(np.angle(np.diff(edge))) for edge in (near, far)
    )
    thickness = (high - low).mean(1)
    rows = np.flatnonzero((np.diff(x)[:, 0] > 3 * HAIR) & (thickness > 0) & (thickness < THICKEST_WALL))
    section = np.stack([low.mean(1) + HAIR / 4, high.mean(1) - HAIR / 4], 1) * 1j + x.mean(1, keepdims=True)
    rows = rows[shapely.contains_properly(walls.solid, as_lines((section * axis)[rows]))]
    return ((x + 0.5j * (low + high)) * axis)[rows], (thickness[rows] - 2 * HAIR).clip(0)


def _chained(
    pieces: np.ndarray, thickness: np.ndarray, kind: np.ndarray, solid: shapely.Geometry, noise: float
) -> list[Run]:
    """Link each end to the nearest that carries it on. Piece ``i`` has the ends ``2i`` and ``2i + 1``."""
    tips, length = pieces.ravel(), np.abs(pieces[:, 1] - pieces[:, 0])
    heading = np.exp(1j * np.angle(pieces - pieces[:, ::-1])).ravel()
    a, b = KDTree(as_pairs(tips)).query_pairs(_LONGEST_PIER, output_type="ndarray").T
    step = (tips[b] - tips[a]) / np.exp(1j * np.angle(heading[a] - heading[b]))
    fits = (
        (a // 2 != b // 2)
        & ((heading[a] / heading[b]).real < -_BEND)
        & (np.abs(thickness[a // 2] - thickness[b // 2]) <= noise)
        & (kind[a // 2] == kind[b // 2]).all(1)
        & (step.real > -3 * HAIR)
        & (np.abs(step.imag) < noise + 0.05 * step.real)
    )
    fits[fits] = shapely.covers(solid, as_lines(np.stack([tips[a], tips[b] + 1e-9], 1)[fits]))
    order = np.argsort(np.abs(step[fits]), kind="stable")
    link = [-1] * len(tips)
    for one, other in zip(a[fits][order].tolist(), b[fits][order].tolist()):
        if link[one] == link[other] == -1:
            link[one], link[other] = other, one

    runs, seen = [], np.zeros(len(pieces), bool)
    for first in sorted(range(len(tips)), key=lambda tip: link[tip] >= 0):  # Rings come last.
        path, tip = [], first
        while tip >= 0 and not seen[tip // 2]:
            seen[tip // 2] = True
            path += [tip, tip ^ 1]
            tip = link[tip ^ 1]
        if path:
            own = np.array(path[::2]) // 2
            line = shapely.linestrings(as_pairs(tips[path + [first] * (tip == first)]))
            points = as_complex(shapely.get_coordinates(shapely.simplify(line, noise / 2)))
            runs.append(Run(points, weighted_median(thickness[own], length[own]), *kind[own[0]].tolist()))
    return runs


def _without_piers(runs: list[Run]) -> list[Run]:
    """Drop what is hardly longer than broad, as a column is, and what lies on a longer run."""
    runs = [run for run in runs if run.length > max(run.thickness, 1.6 * run.thickness - 0.2, _SHORTEST / 2)]
    runs.sort(key=lambda run: -run.length)
    if not runs:
        return []
    half = np.array([run.thickness / 2 + HAIR for run in runs])
    lines = np.array([shapely.linestrings(as_pairs(run.points)) for run in runs])
    bands = shapely.buffer(lines, half, cap_style="flat", join_style="bevel")
    short, long = shapely.STRtree(bands).query(bands, "intersects")
    short, long = short[short > long], long[short > long]
    # As a share of the shorter run's length, by the width of the thinner one.
    shared = shapely.area(shapely.intersection(bands[short], bands[long]))
    shared /= 2 * np.minimum(half[short], half[long]) * shapely.length(lines[short])
    covered = np.zeros(len(runs))
    for index in np.argsort(short, kind="stable").tolist():
        covered[short[index]] += shared[index] * (covered[long[index]] < 0.5)
    return [run for run, share in zip(runs, covered) if share < 0.5]


def _joined(runs: list[Run], walls: Outline) -> list[Run]:
    """Carry each end on through the solid, to where it meets another run or that run's continuation."""
    tips = np.array([run.points[[0, -1]] for run in runs]).ravel()
    heading = np.exp(1j * np.angle(tips - np.array([run.points[[1, -2]] for run in runs]).ravel()))
    room = walls.cast(tips - HAIR * heading, heading, _LONGEST_PIER)[0] - HAIR
    room[~shapely.contains_xy(walls.solid, *as_pairs(tips - HAIR * heading).T)] = HAIR
    rays = np.stack([tips - HAIR * heading, tips + (room + HAIR) * heading], 1)
    targets = np.vstack([rays, *(np.stack([run.points[:-1], run.points[1:]], 1) for run in runs)])
    counts = [len(run.points) - 1 for run in runs]
    owner = np.hstack([np.arange(len(tips)) // 2, np.repeat(np.arange(len(runs)), counts)])
    ray, target = shapely.STRtree(as_lines(targets)).query(as_lines(rays), "intersects")
    share, _ = crossing(rays[ray], targets[target])
    angle = np.angle(np.diff(targets[target])[:, 0] / heading[ray])
    met = (owner[target] != ray // 2) & (np.abs(np.sin(angle)) > 0.2) & np.isfinite(share)
    nearest = np.flatnonzero(met)[least_of_each(ray[met], share[met])]
    thickness = np.repeat([run.thickness for run in runs], 2)
    moved = tips + heading * np.where(room < thickness + _SHORTEST, room - HAIR, 0)
    moved[ray[nearest]] = (rays[ray, 0] + share * np.diff(rays[ray])[:, 0])[nearest]
    joined = [
        run
        if run.points[0] == run.points[-1]
        else run._replace(points=np.hstack([start, run.points[1:-1], end]))
        for run, (start, end) in zip(runs, moved.reshape(-1, 2))
    ]
    return [run for run in joined if run.length >= _SHORTEST]


def _with_usual_thickness(runs: list[Run], noise: float) -> list[Run]:
    """Thicknesses that differ by noise become one, starting with that of the longest run."""
    thickness, length = np.array([(run.thickness, run.length) for run in runs]).reshape(-1, 2).T
    step = 0.005 if noise > 0.02 else 0.001
    usual = np.where(thickness < _SINGLE_LINE, 0, np.nan)
    for index in np.argsort(-length, kind="stable").tolist():
        if np.isnan(usual[index]):
            alike = np.isnan(usual) & (np.abs(thickness - thickness[index]) <= 0.75 * noise)
            usual[alike] = round(round(weighted_median(thickness[alike], length[alike]) / step) * step, 3)
    return [run._replace(thickness=value) for run, value in zip(runs, usual.tolist())]
