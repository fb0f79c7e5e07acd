"""Where in the walls a door or a window lies.

Each likely direction is tried as the x axis. Faces of wall that look along it are possible jambs, and the
pair that best fits the symbol wins. A wall that is not broken for the symbol competes with them.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely

from cadvision.analysis.takeoff.floor import as_complex, as_lines, as_pairs
from cadvision.analysis.takeoff.masonry import HAIR, THICKEST_WALL
from cadvision.analysis.takeoff.outline import Outline, grown
from cadvision.structures.ragged import expand

_REACH = 0.5
"""How far from the symbol a jamb may be."""
_FIT = 0.22
"""The misfit between a jamb and the symbol's end at which the jamb counts for about a third."""
_STEP, _LONGEST_STEP = 0.16, 0.6
"""How deep a rebate in a jamb may be, and how wide each of its faces."""
_FLAT = 0.45
"""A symbol that is no deeper than this lies in its wall, and does not swing out of it."""
_BROAD_END = 0.3
_THIN = 0.1
"""The thickness of a wall that is all opening."""
SLENDER = 0.025
"""Area over perimeter squared, below which a door is a leaf alone."""
_DIRECTIONS = 4
_SAMPLE, _ASKEW = 0.04, np.radians(3)
# What each kind of evidence adds to a placement's score. A jamb that fits adds 1.
_WALL_END, _UNBROKEN, _SPAN, _BREADTH, _SQUARE = 0.6, 1.7, 1.5, 1.0, 0.8
_OPEN_LEAF, _CUT_SWING, _ASIDE_A_METRE = 0.8, 1.0, 3.0
_BEST_EVIDENCE = 2 + 2 * _WALL_END + _SPAN


class Gap(NamedTuple):
    """``start`` and ``end`` are on the wall's centre line.

    Attributes:
        held: How many of them are at a wall.
        unbroken: Whether the wall's lines run on across it.
    """

    start: complex
    end: complex
    thickness: float
    held: int = 2
    unbroken: bool = False

    @property
    def width(self) -> float:
        return abs(self.end - self.start)


def plugs(gaps: list[Gap]) -> np.ndarray:
    """The wall that would fill each gap."""
    lines = as_lines([gap[:2] for gap in gaps])
    half = np.array([gap.thickness / 2 for gap in gaps])
    return grown(shapely.buffer(lines, half + 1e-4, cap_style="flat"), HAIR)


class _Face(NamedTuple):
    """``steps`` holds the x of each of its edges. It is a wall's ``end`` if it juts out at both sides."""

    steps: tuple[float, ...]
    low: float
    high: float
    end: bool
    squareness: float


class _Placement(NamedTuple):
    left: _Face | None
    right: _Face | None
    low: float
    high: float
    unbroken: bool = False


def ink_of(pieces: np.ndarray) -> np.ndarray:
    """Points all along the pieces."""
    counts = (np.abs(pieces[:, 1] - pieces[:, 0]) / _SAMPLE).clip(0, 500).astype(int) + 2
    piece, step = expand(counts)
    return pieces[piece, 0] + (pieces[:, 1] - pieces[:, 0])[piece] * step / (counts[piece] - 1)


def find_gap(pieces: np.ndarray, hinged: bool, walls: Outline, lines: shapely.STRtree) -> Gap:
    """For the symbol that is drawn with ``pieces``. ``lines`` holds the walls' own pieces."""
    ink = ink_of(pieces)
    hull = shapely.convex_hull(shapely.multipoints(as_pairs(pieces.ravel())))
    bare = hinged and hull.area < SLENDER * hull.length**2
    leaf = float(np.abs(pieces[:, 1] - pieces[:, 0]).max()) * bare
    near = walls.tree.query(hull, "dwithin", max(_REACH, min(leaf, 1.3) + 0.1))
    directions = _directions(pieces, hull, walls, near)
    broadest = max(np.ptp((ink / direction).real) for direction in directions)
    options: list[tuple[float, Gap, _Placement, complex]] = []
    for direction in directions:
        turned = ink / direction
        square = np.abs(np.angle((walls.heading[near] / direction) ** 4)) < 4 * _ASKEW
        prior = _BREADTH * np.ptp(turned.real) / broadest + _SQUARE * min(
            walls.length[near][square].sum() / 2, 1
        )
        if options and prior + _BEST_EVIDENCE < max(option[0] for option in options):
            continue
        for placement in _placements(turned, hinged, leaf, walls, near, direction):
            options.append((*_judged(placement, turned, hinged, leaf, prior), placement, direction))
    _, gap, placement, direction = max(options, key=lambda option: option[0])
    drawn = as_complex(shapely.get_coordinates(lines.geometries[lines.query(hull, "dwithin", _REACH)]))
    own = pieces[: 0 if hinged else None]
    gap = _at_jamb_lines(gap, placement, drawn.reshape(-1, 2) / direction, own / direction)
    return gap._replace(start=gap.start * direction, end=gap.end * direction)


def _at_jamb_lines(gap: Gap, placement: _Placement, walls: np.ndarray, own: np.ndarray) -> Gap:
    """An end that found no face of the solid moves to a wall's line across it, if one is near.

    Where nothing is drawn across an end, the symbol has taken in some wall, and ends at its own such line.
    """

    def across(pieces: np.ndarray) -> np.ndarray:
        step = pieces[:, 1] - pieces[:, 0]
        shared = np.ptp(pieces.imag.clip(placement.low, placement.high), axis=1)
        return pieces.mean(1).real[
            (np.abs(step.real) < 0.2 * np.abs(step.imag)) & (shared > 0.4 * gap.thickness)
        ]

    ends, crossings = [], [across(walls), across(own)]
    for end, face in zip(gap[:2], placement[:2]):
        to_wall, to_own = (min(x - end.real, key=abs, default=np.inf) for x in crossings)
        if face is None and abs(to_wall) < min(_STEP, gap.width / 4):
            end += to_wall
        elif abs(to_wall) > _THIN < abs(to_own) < min(_REACH, 0.3 * gap.width) and len(crossings[1]) > 1:
            end += to_own
        ends.append(end)
    return gap._replace(start=ends[0], end=ends[1])


def _directions(
    pieces: np.ndarray, hull: shapely.Geometry, walls: Outline, near: np.ndarray
) -> list[complex]:
    """The main directions of the walls nearby and of the symbol, each with the one across it."""
    corners = shapely.get_coordinates(hull) @ [1, 1j]
    runs = np.hstack([pieces[:, 1] - pieces[:, 0], np.diff(corners)])
    runs = np.hstack([walls.heading[near] * walls.length[near].clip(0, 3), runs[np.argsort(-abs(runs))[:24]]])
    weight, fourfold = np.abs(runs), np.exp(4j * np.angle(runs))
    found: list[complex] = []
    while len(found) < 2 * _DIRECTIONS and weight.max() > 0.3 * bool(found):
        main = fourfold[weight.argmax()]
        apart = np.abs(np.angle(fourfold / main)) / 4
        direction = np.exp(1j * np.angle((fourfold * weight**2)[apart < np.radians(2)].sum()) / 4)
        found += [direction, 1j * direction]
        weight = weight * (apart > np.radians(6))
    return found


def _placements(
    ink: np.ndarray, hinged: bool, leaf: float, walls: Outline, near: np.ndarray, direction: complex
) -> Iterator[_Placement]:
    x0, x1, y0, y1 = ink.real.min(), ink.real.max(), ink.imag.min(), ink.imag.max()
    start, end = walls.start[near] / direction, walls.end[near] / direction
    heading, x = walls.heading[near] / direction, (start.real + end.real) / 2
    low, high = np.minimum(start.imag, end.imag), np.maximum(start.imag, end.imag)
    length = walls.length[near]
    beside = (high > y0 - _REACH) & (low < y1 + _REACH)
    juts = np.stack([walls.turn[walls.before[near]], walls.turn[near]], 1) > 0.1
    if hinged:  # The side of a short partition juts out as a wall's end does, but has nothing behind it.
        juts &= ((length < _BROAD_END) | walls.backed[near])[:, None]
    reach, inside = max(_REACH, leaf - (x1 - x0) + 0.2), max(0.4 * (x1 - x0), 0.08)
    lefts = beside & (heading.imag > 0.7) & (x > x0 - reach) & (x < x0 + inside)
    rights = beside & (heading.imag < -0.7) & (x < x1 + reach) & (x > x1 - inside)
    left = _faces(x[lefts] - HAIR, low[lefts], high[lefts], length[lefts], juts[lefts])
    right = _faces(x[rights] + HAIR, low[rights], high[rights], length[rights], juts[rights, ::-1])

    own = [(y0, y1)] if y1 - y0 <= _FLAT else [(y0, y0 + _THIN), (y1 - _THIN, y1)]
    yield from (_Placement(None, None, *band) for band in own)
    yield from (_Placement(face, None, face.low, face.high) for face in left if face.end)
    yield from (_Placement(None, face, face.low, face.high) for face in right if face.end)
    for one, other in product(left, right):
        bottom, top = max(one.low, other.low), min(one.high, other.high)
        if top - bottom < -_THIN:
            continue
        if one.end or other.end or top - bottom < _FLAT:
            thinner = min(one, other, key=lambda face: face.high - face.low)
            fits = top - bottom > 0.5 * (thinner.high - thinner.low) and not thinner.end
            yield _Placement(one, other, *((bottom, top) if fits else (thinner.low, thinner.high)))
            continue
        for a, b in own:
            shift = max(bottom - a, 0) + min(top - b, 0)
            yield _Placement(one, other, a + shift, b + shift)

    shared = np.minimum(np.maximum(start.real, end.real), x1) - np.maximum(
        np.minimum(start.real, end.real), x0
    )
    along = (np.abs(heading.real) > 0.98) & (shared > 0.55 * (x1 - x0))
    y = start.imag[along] + ((x0 + x1) / 2 - start.real[along]) * heading.imag[along] / heading.real[along]
    under = heading.real[along] > 0
    for bottom in y[under]:
        tops = y[~under & (y > bottom) & (y < bottom + THICKEST_WALL)]
        if len(tops):
            yield _Placement(None, None, bottom + HAIR, tops.min() - HAIR, unbroken=True)


def _faces(
    x: np.ndarray, low: np.ndarray, high: np.ndarray, length: np.ndarray, juts: np.ndarray
) -> list[_Face]:
    """Edges that follow each other in small steps make one face."""
    runs: list[list[int]] = []
    short = high - low < _LONGEST_STEP
    for edge in np.argsort(low).tolist():
        for run in runs if short[edge] else ():
            last = run[-1]
            if short[last] and abs(low[edge] - high[last]) < 3 * HAIR and abs(x[edge] - x[last]) < _STEP:
                run.append(edge)
                break
        else:
            runs.append([edge])
    # Each step is offered alone too, since it may be a nib on a longer face.
    runs += [[edge] for run in runs if len(run) > 1 for edge in run if juts[edge].all()]
    return [
        _Face(
            tuple(x[run]),
            low[run[0]] + HAIR,
            max(high[run[-1]] - HAIR, low[run[0]] + HAIR),
            bool(juts[run[0], 0] and juts[run[-1], 1] and high[run[-1]] - low[run[0]] < THICKEST_WALL),
            ((high - low)[run].sum() / length[run].sum()) ** 2,
        )
        for run in runs
    ]


def _judged(
    placement: _Placement, ink: np.ndarray, hinged: bool, leaf: float, prior: float
) -> tuple[float, Gap]:
    """``leaf`` is the length of a leaf that is drawn without its swing, or 0."""
    left, right, low, high, unbroken = placement
    outside = np.maximum(low - ink.imag, ink.imag - high).clip(0)
    aside = outside.min()
    close = ink.real[outside <= aside + 0.12]
    x0, x1, whole = close.min(), close.max(), max(np.ptp(ink.real), 1e-6)
    span = (x1 - x0) / whole
    within = ink.real[outside <= aside + 0.01]
    if span < 0.6:  # a swing that stops short of the wall
        x0, x1 = ink.real.min(), ink.real.max()
    elif not hinged and np.ptp(within) > 0.7 * whole:  # without its sill
        x0, x1 = within.min(), within.max()
    jambs = [
        x if face is None else min(face.steps, key=lambda step: abs(step - x))
        for face, x in ((left, x0), (right, x1))
    ]
    fits = [
        face.squareness * np.exp(-(((jamb - x) / _FIT) ** 2)) if face else 0.0
        for face, jamb, x in zip((left, right), jambs, (x0, x1))
    ]
    ends = [bool(face and face.end) for face in (left, right)]
    score = sum(fit + _WALL_END * end * (0.3 + 0.7 * fit) for fit, end in zip(fits, ends))
    score += (_UNBROKEN - 0.5 * hinged) * unbroken + _SPAN * span + prior
    if leaf and left and right and any(ends):
        hinge = min(abs(close.min() - jambs[0]), abs(close.max() - jambs[1]))
        fit = np.exp(-((jambs[1] - jambs[0] - leaf - 0.03) ** 2 + hinge**2) / _FIT**2)
        score = max(score, fit * (1.4 + _SPAN + _BREADTH + _SQUARE) + _WALL_END * sum(ends))
    if (
        hinged and not leaf and np.ptp(ink.imag) > _FLAT
    ):  # An open leaf is inked from end to end, and a doorway seldom is.
        base = ink.real[outside <= aside + 0.06]
        score -= _OPEN_LEAF * len(np.unique(np.minimum((base - ink.real.min()) * 8 // whole, 7))) / 8
        lesser, greater = sorted([low - ink.imag.min(), ink.imag.max() - high])
        score -= _CUT_SWING * (0.1 < lesser < 0.6 * greater)
    score -= _ASIDE_A_METRE * max(aside - 0.03, 0) + 0.5 * max(high - low - 0.5, 0)

    middles = [(low + high) / 2] * 2
    if left and right and all(ends) and abs((left.high - left.low) - (right.high - right.low)) < 0.05:
        middles = [(face.low + face.high) / 2 for face in (left, right)]
    start, end = (complex(x, y) for x, y in zip(jambs, middles))
    held = 2 if unbroken else bool(left) + bool(right)
    return (score if end.real - start.real > 0.1 else score - 10), Gap(
        start, end, max(high - low, 0), held, unbroken
    )
