"""Chains of chords as the lines, circular arcs and ellipses that they stand for."""

from functools import cached_property

import numpy as np

from cadvision.geometry.plots.chains import CORNER, as_complex, as_pairs, best_in_runs, reshaped, slack, turn
from cadvision.structures.drawing import TURN, Drawing
from cadvision.structures.ragged import expand, offsets_of

_ROUNDNESS = 1e-3  # of a radius, by which Bézier curves stray from their circle
_UNEVEN = 1.6  # times the mean, above which a chord is a line in its own right
_JUMP = np.log(2.0)  # in the lengths of neighbouring chords, where one curve gives way to another
_ELLIPSE_CHORDS = 10
_MERGE_ROUNDS = 4


def fit_curves(drawing: Drawing, tolerance: float) -> Drawing:
    """Cut every chain into the fewest lines and arcs that pass within ``tolerance`` of its vertices.

    Each has the columns of its chain, and they follow each other as the chains do. Any unit will do.

    >>> square = Drawing.from_arrays([[0, 0], [1, 0], [2, 0], [2, 2]], [4])
    >>> fit_curves(square, 0.01).lengths.tolist()
    [2.0, 2.0]
    """
    points, row = as_complex(drawing.vertices), expand(drawing.counts)[0]
    moved = (np.abs(np.diff(points, prepend=np.inf)) > tolerance / 8) | (np.diff(row, prepend=-1) > 0)
    points, row = points[moved], row[moved]
    first, last, stretch = _smooth_stretches(points, row, tolerance)
    if not len(first):
        return drawing.take(first)

    whole = _Spans(points, first, last, tolerance)
    curved = ~whole.fits & (last - first >= _ELLIPSE_CHORDS)
    oval = np.zeros(len(first), bool)
    oval[curved], oval_vertices, oval_sweep = _Spans(
        points, first[curved], last[curved], tolerance
    ).ellipses()
    oval_first = first[oval]
    first, last = _split(points, first[~oval], last[~oval], tolerance)
    first, last = _merge(points, first, last, stretch, tolerance)
    vertices, sweep = _Spans(points, first, last, tolerance).primitives()

    first = np.concatenate([first, oval_first])
    order = np.argsort(first)
    vertices = np.concatenate([vertices, oval_vertices])[order]
    sweep = np.concatenate([sweep, oval_sweep])[order]
    counts = 2 + (sweep > 0)
    vertices = as_pairs(vertices[np.arange(3) < counts[:, None]])
    return reshaped(drawing, row[first[order]], vertices, counts).replace(sweep=sweep)


def _smooth_stretches(
    points: np.ndarray, row: np.ndarray, tolerance: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first and last vertex of each stretch between corners, and the stretch of each vertex's chord."""
    step, real = np.diff(points), np.diff(row) == 0
    loose = slack(step, tolerance).clip(None, CORNER / 2)
    smooth = real[:-1] & real[1:] & (np.abs(turn(step[:-1], step[1:])) < CORNER + loose[:-1] + loose[1:])
    opens, closes = real & ~np.append(False, smooth), real & ~np.append(smooth, False)
    return np.flatnonzero(opens), np.flatnonzero(closes) + 1, np.cumsum(opens)


def _split(
    points: np.ndarray, first: np.ndarray, last: np.ndarray, tolerance: float
) -> tuple[np.ndarray, np.ndarray]:
    """Halve the spans until each fits."""
    done = [np.stack([first[:0], last[:0]])]
    while len(first):
        plain = last - first == 1
        done.append(np.stack([first[plain], last[plain]]))
        first, last = first[~plain], last[~plain]
        fits = _Spans(points, first, last, tolerance).fits
        done.append(np.stack([first[fits], last[fits]]))
        first, last = first[~fits], last[~fits]
        cut = _Spans(points, first, last, tolerance).weakest()
        first, last = np.concatenate([first, cut]), np.concatenate([cut, last])
    first, last = np.sort(np.hstack(done), axis=1)
    return first, last


def _merge(
    points: np.ndarray, first: np.ndarray, last: np.ndarray, stretch: np.ndarray, tolerance: float
) -> tuple[np.ndarray, np.ndarray]:
    """Mend the cuts that fell inside a line or an arc, trying every other one in turn."""
    for attempt in range(_MERGE_ROUNDS):
        left = np.arange(attempt % 2, len(first) - 1, 2)
        left = left[stretch[first[left]] == stretch[first[left + 1]]]
        left = left[_Spans(points, first[left], last[left + 1], tolerance).fits]
        first, last = np.delete(first, left + 1), np.delete(last, left)
    return first, last


class _Spans:
    """Runs of vertices, measured against a line and a circle. Arrays go by span, or by vertex."""

    def __init__(self, points: np.ndarray, first: np.ndarray, last: np.ndarray, tolerance: float) -> None:
        self.first, self.chords, self.tolerance = first, last - first, tolerance
        self.span, self.place = expand(self.chords + 1)
        self.starts = offsets_of(self.chords + 1)[:-1]
        self.start, self.end = points[first], points[last]
        self.points = points[first[self.span] + self.place]
        self.step = np.diff(self.points, prepend=0) * (self.place > 0)
        self.length = np.abs(self.step)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self.sum(values) / (self.chords + 1)

    def max(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.starts)

    @cached_property
    def stray(self) -> np.ndarray:
        """Each vertex's distance from the segment between its span's ends."""
        chord, offset = (self.end - self.start)[self.span], self.points - self.start[self.span]
        share = (offset * chord.conj()).real / (np.abs(chord) ** 2).clip(1e-30)
        return np.abs(offset - share.clip(0, 1) * chord)

    @cached_property
    def straight(self) -> np.ndarray:
        return self.max(self.stray) <= self.tolerance

    @cached_property
    def centre(self) -> np.ndarray:
        """Of the circle of least algebraic error (Kåsa)."""
        middle = self.mean(self.points)
        z = self.points - middle[self.span]
        squared = z.real**2 + z.imag**2
        spread, skew, pull = self.sum(squared), self.sum(z * z), self.sum(z * squared)
        return middle + (spread * pull - skew * pull.conj()) / (spread**2 - np.abs(skew) ** 2).clip(1e-30)

    @cached_property
    def angle(self) -> np.ndarray:
        """What the chord that ends at each vertex spans, seen from the centre."""
        spoke = self.points - self.centre[self.span]
        return turn(spoke - self.step, spoke)

    @cached_property
    def fits(self) -> np.ndarray:
        distance = np.abs(self.points - self.centre[self.span])
        radius = self.mean(distance)
        allowed = self.tolerance + _ROUNDNESS * np.minimum(radius, self.sum(self.length))
        on_circle = self.max(np.abs(distance - radius[self.span])) <= allowed
        # Any few vertices lie on some circle. Its chords must also hug it, or else be all alike.
        sag = self.length * np.abs(self.angle) / 8
        even = self.length < _UNEVEN * (self.sum(self.length) / self.chords)[self.span]
        chord = (sag < 1.5 * self.tolerance) | (even & (np.abs(self.angle) < CORNER))
        once = self.sum(np.abs(self.angle)) < np.minimum(1.1 * np.abs(self.sum(self.angle)), 1.05 * TURN)
        return self.straight | ((self.chords >= 3) & on_circle & once & ~self.max(~chord))

    def weakest(self) -> np.ndarray:
        """Where to cut: where the chords change in length, or else at the vertex that strays most."""
        padded = np.log(self.length + 2 * self.tolerance)
        jump = np.abs(np.diff(padded, append=0))
        share = self.place / self.chords[self.span]
        central = share * (
            1 - share
        )  # Of equal jumps the middle one goes first, which keeps the depth small.
        stray = self.stray / self.max(self.stray).clip(1e-30)[self.span]
        score = np.where(jump > _JUMP, 2 + central, stray + central)
        return self.first + self.place[best_in_runs(np.where(central > 0, score, -1), self.span)]

    def primitives(self) -> tuple[np.ndarray, np.ndarray]:
        """S×3 vertices as a ``Drawing`` holds them, the third unused by a line, and the sweeps."""
        angle, chord = self.sum(self.angle), self.end - self.start
        closed = (np.abs(angle) > TURN - 1e-3) | ((np.abs(chord) < self.tolerance) & (np.abs(angle) > np.pi))
        # The centre moves to where both ends are exact, so that the arc still meets its neighbours.
        along = np.exp(1j * np.angle(chord))
        aside = ((self.centre - (self.start + self.end) / 2) * along.conj()).real * along
        centre = self.centre - np.where(np.abs(angle) < 0.9 * TURN, aside, 0)
        u, sense = self.start - centre, np.sign(angle)
        sweep = np.where(closed, TURN, (sense * turn(u, self.end - centre)) % TURN)
        arcs = np.stack([centre, self.start, centre + 1j * sense * u], 1)
        line = self.straight | (sweep == 0)
        lines = np.stack([self.start, self.end, self.end], 1)
        return np.where(line[:, None], lines, arcs), np.where(line, 0, sweep)

    def ellipses(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Which spans are most of an ellipse, and the vertices and sweeps of those."""
        middle = self.mean(self.points)
        z = self.points - middle[self.span]
        size = self.max(np.abs(z))
        x, y = as_pairs(z / size[self.span]).T
        terms = np.stack([x * x, 2 * x * y, y * y, 2 * x, 2 * y], 1)
        normal = self.sum(terms[:, :, None] * terms[:, None]) + 1e-12 * np.eye(5)
        conic = np.linalg.solve(normal, self.sum(terms)[..., None])[..., 0]
        values, axes = np.linalg.eigh(conic[:, [[0, 1], [1, 2]]])
        bounded, values = values[:, 0] > 1e-3, values.clip(1e-3)
        major = as_complex(axes[..., 0])
        linear = as_complex(conic[:, 3:]) * major.conj()
        shift = -(linear.real / values[:, 0] + 1j * linear.imag / values[:, 1])
        level = 1 - (linear * shift.conj()).real
        a, b = np.sqrt(level / values.T) * size
        centre = middle + shift * major * size

        local = (self.points - centre[self.span]) * major.conj()[self.span]
        unit = local.real / a[self.span] + 1j * local.imag / b[self.span]
        steps = turn(np.roll(unit, 1), unit) * (self.place > 0)
        angle = self.sum(steps)
        stray = self.max(np.abs(local) * np.abs(1 - 1 / np.abs(unit).clip(1e-9)))
        fits = bounded & (stray < self.tolerance + _ROUNDNESS * a) & (self.max(np.abs(steps)) < CORNER)
        fits &= (np.abs(angle) > TURN / 5) & (self.sum(np.abs(steps)) < 1.05 * TURN)
        start = np.exp(1j * np.angle(unit[self.starts]))
        spokes = np.stack([0 * start, start, 1j * np.sign(angle) * start], 1)
        vertices = (
            centre[:, None] + (spokes.real * a[:, None] + 1j * spokes.imag * b[:, None]) * major[:, None]
        )
        sweep = np.where(np.abs(angle) > TURN - 0.02, TURN, np.abs(angle))
        return fits, vertices[fits], sweep[fits]
