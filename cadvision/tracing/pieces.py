"""Chains cut into straight pieces, which then grow into whole lines and arcs.

Growing is one rule: two pieces whose ends face each other become one if a line or a circle fits both
almost as well as each alone. It carries a line over a crossing, bends chords into an arc and joins dashes.
"""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from cadvision.structures.ragged import expand, offsets_of
from cadvision.tracing.ink import Ink
from cadvision.tracing.moments import Moments, as_pairs, cross, dot, unit
from cadvision.tracing.strokes import Chains

STRAIGHT = 0.55  # pixels that a chain may stray from a piece
DOUBTED = 0.15  # weight of the points at a piece's ends, which corners and junctions pull aside
LINE_MISFIT, ARC_MISFIT = 0.5, 0.42  # pixels (RMS) that joining may add, counted over the lesser piece
WORST_FIT = 0.55  # pixels (RMS) over the whole
WIDEST_STEP = 1.6  # pixels that one line's end may lie beside the next one's
FILLET = 7.0  # pixels up to which two branches that curve into each other are only a junction's blur
OTHER_PEN = 1.55  # ratio of widths from which two strokes were drawn apart
SHORT = 10.0  # pixels up to which a piece's width and heading are too unsure to count
DOT = 4.0  # pixels up to which a piece has no heading at all
NEIGHBOURS = 6  # ends that each end considers
MAX_ROUNDS = 40


class _Pass(NamedTuple):
    """What one pass of growing joins.

    Attributes:
        slack: Times the usual misfit that it allows.
        tightest: The least radius of an arc, in pixels.
    """

    slack: float
    tightest: float


_LINES = _Pass(1.0, np.inf)
_ARCS = _Pass(1.0, 1.5)
_SCRAPS = _Pass(2.4, np.inf)  # short pieces that wander about inside a blurred bundle of lines
_DASHES = _Pass(1.7, 12.0)  # whose ends blur pulls about


class Pieces:
    """The pieces as they grow. Piece ``i`` starts with the ends ``2i`` and ``2i + 1``.

    Attributes:
        tips, heading, free: Of each end: where it is, the way out of it, and whether it touches nothing.
        owner: The piece that each end belongs to, or -1 once it is joined.
        far: The end at the other side of that piece.
        parent: The piece that each has become part of, or itself.
        length: Of the ink in each piece, without its gaps.
        dashes: How many separate marks each is made of.
        points, point_piece: The chains' points, and the piece that each began in.
    """

    def __init__(self, chains: Chains) -> None:
        first, last, chain = _cut(chains)
        counts = last - first + 1
        self.point_piece, place = expand(counts)
        index = first[self.point_piece] + place
        self.points = chains.points[index]
        inset = np.minimum(place, counts[self.point_piece] - 1 - place)
        weights = np.where(inset < 1 + chains.width[index] / 3, DOUBTED, 1.0)
        self.moments = Moments.of(self.points, weights, counts)
        self.error = self.moments.line_error()
        self.width = np.bincount(self.point_piece, weights * chains.width[index]) / self.moments.weight
        self.chain, self.filled = chain, chains.filled[chain]
        self.is_arc = np.zeros(len(first), bool)
        self.dashes = np.ones(len(first), np.int64)
        self.parent = np.arange(len(first))

        ends, offsets = np.c_[first, last], offsets_of(chains.counts)
        self.tips = chains.points[ends].ravel()
        self.free = (chains.free[chain] & (ends == np.c_[offsets[chain], offsets[chain + 1] - 1])).ravel()
        self.owner, self.far = np.divmod(np.arange(len(self.tips)), 2)[0], np.arange(len(self.tips)) ^ 1
        self.heading = unit(self.tips - self.tips[self.far])
        self.length = abs(self.tips[::2] - self.tips[1::2])

    def grow(self, ink: Ink) -> None:
        """Join what is joined by ink, lines before arcs; then dashes."""
        for kind in (_LINES, _ARCS, _SCRAPS, _ARCS):
            self._join_all(self._touching(ink), kind)
        loose = np.flatnonzero(self.free & (self.owner >= 0))
        self._join_all(self._near(loose, 8 + 4 * ink.pen), _DASHES)

    def roots(self) -> np.ndarray:
        """The whole piece that each first piece is now part of."""
        root = self.parent
        while ((above := root[root]) != root).any():
            root = above
        return root

    def _touching(self, ink: Ink) -> np.ndarray:
        """P×2 open ends with ink all the way between them."""
        pairs = self._near(np.flatnonzero(self.owner >= 0), ink.solid_width + 3)
        start, end = self.tips[pairs.T]
        between = start + (end - start) * np.linspace(0.2, 0.8, 4)[:, None]
        height, width = ink.smooth.shape
        rows, columns = between.imag.round().clip(0, height - 1), between.real.round().clip(0, width - 1)
        inked = (ink.smooth[rows.astype(int), columns.astype(int)] > ink.faintest).all(0)
        return pairs[inked | (abs(end - start) < 2)]

    def _near(self, ends: np.ndarray, reach: float) -> np.ndarray:
        """P×2 of these ends that lie within reach of each other, on the same kind of mark."""
        places = as_pairs(self.tips[ends])
        found = KDTree(places, balanced_tree=False).query(places, NEIGHBOURS + 1, distance_upper_bound=reach)[
            1
        ]
        one, rank = np.nonzero(found < len(ends))
        a, b = ends[one], ends[found[one, rank]]
        alike = (self.filled[a // 2] == self.filled[b // 2]) & (a // 2 != b // 2)
        keys = np.sort((np.minimum(a, b) * len(self.tips) + np.maximum(a, b))[alike])
        return np.c_[np.divmod(keys[np.diff(keys, prepend=-1) > 0], len(self.tips))]

    def _join_all(self, pairs: np.ndarray, kind: _Pass) -> None:
        """In each round, join the pairs that are the best for both of their pieces."""
        cost, bent = np.zeros(len(pairs)), np.zeros(len(pairs), bool)
        changed = np.ones(len(self.parent), bool)
        for _ in range(MAX_ROUNDS):
            a, b = self.owner[pairs.T]
            open_ = (a >= 0) & (b >= 0) & (a != b)
            pairs, cost, bent, a, b = (column[open_] for column in (pairs, cost, bent, a, b))
            stale = np.flatnonzero(changed[a] | changed[b])
            cost[stale] = np.inf
            stale = stale[self._may_join(pairs[stale], kind)]
            cost[stale], bent[stale] = self._cost(pairs[stale], kind)
            ranked = np.flatnonzero(np.isfinite(cost))
            if not len(ranked):
                return
            ranked = ranked[np.argsort(cost[ranked])]
            best = np.zeros(len(self.parent), np.int64)
            best[np.c_[a[ranked], b[ranked]][::-1].ravel()] = ranked[::-1].repeat(2)
            chosen = ranked[(best[a[ranked]] == ranked) & (best[b[ranked]] == ranked)]
            self._join(pairs[chosen], bent[chosen], kind is _DASHES)
            changed[:] = False
            changed[a[chosen]] = True

    def _may_join(self, pairs: np.ndarray, kind: _Pass) -> np.ndarray:
        """Whether two ends face each other, and were drawn with the same pen."""
        (i, j), (a, b) = pairs.T, self.owner[pairs.T]
        gap = self.tips[j] - self.tips[i]
        out, back = self.heading[i], self.heading[j]
        shorter, longer = (
            np.minimum(self.length[a], self.length[b]),
            np.maximum(self.length[a], self.length[b]),
        )
        if kind is _DASHES:
            out = np.where(abs(self.tips[i] - self.tips[self.far[i]]) < DOT, unit(gap), out)
            back = np.where(abs(self.tips[j] - self.tips[self.far[j]]) < DOT, -unit(gap), back)
            shorter = np.minimum(self.length[a] / self.dashes[a], self.length[b] / self.dashes[b])
        ahead = np.minimum(dot(gap, out), -dot(gap, back))
        facing = dot(out, back) < (-0.35 if kind is _ARCS else -0.7)
        # Two ends may also have passed each other, on the same course.
        overlap = (abs(cross(gap, out)) < WIDEST_STEP) & (dot(gap, out) < 0) & (shorter > 1.5 * abs(gap))
        facing &= (ahead > 0.75 * abs(gap) - 1.5) | (overlap & (kind is not _DASHES))
        if kind is _ARCS:
            facing &= (longer > FILLET) | (self.chain[i // 2] == self.chain[j // 2])
        if kind is _DASHES:
            # One of them at least is a dash, which touches nothing; unless the stroke merely faded there.
            dash = self.free[self.far[i]] | self.free[self.far[j]] | (self.dashes[a] + self.dashes[b] > 2)
            facing &= abs(gap) < np.where(dash, 7 + 1.5 * longer, np.minimum(shorter / 2, 6))
        if kind is _SCRAPS:
            facing &= (shorter < SHORT) & ~self.is_arc[a] & ~self.is_arc[b]
        thin, thick = np.minimum(self.width[a], self.width[b]), np.maximum(self.width[a], self.width[b])
        return facing & ((thick < OTHER_PEN * thin + 0.25) | (shorter < SHORT))

    def _cost(self, pairs: np.ndarray, kind: _Pass) -> tuple[np.ndarray, np.ndarray]:
        """How unwelcome each join is, or infinity; and whether it gives an arc."""
        (i, j), (a, b) = pairs.T, self.owner[pairs.T]
        one, other = self.moments.take(a), self.moments.take(b)
        both = one.joined(other)
        apart, lesser = self.error[a] + self.error[b], np.minimum(one.weight, other.weight)
        gap = self.tips[j] - self.tips[i]
        slack, tightest = kind

        def misfit(error: np.ndarray, limit: float) -> np.ndarray:
            added = (error - apart) / (lesser * (slack * limit) ** 2)
            return np.where((added < 1) & (error < WORST_FIT**2 * slack * both.weight), added, np.inf)

        line_error = both.line_error()
        cost = misfit(line_error, LINE_MISFIT)
        cost[abs(cross(both.direction(), gap)) > WIDEST_STEP + (kind is _SCRAPS)] = np.inf
        bent = np.zeros(len(a), bool)
        if tightest < np.inf:
            _, radius, error = both.circle()
            curved = np.where(radius > tightest, misfit(error, ARC_MISFIT), np.inf)
            bent = np.isfinite(curved) & (line_error - error > 0.06 * both.weight)
            bent |= np.isfinite(curved) & ~np.isfinite(cost) & (self.is_arc[a] | self.is_arc[b])
            cost = np.where(bent, curved, cost)
        # Long pieces choose first, since they know their course best.
        return cost + 0.25 * abs(gap) - 0.15 * np.log(both.weight), bent

    def _join(self, pairs: np.ndarray, bent: np.ndarray, dashed: bool) -> None:
        (i, j), (a, b) = pairs.T, self.owner[pairs.T]
        one, other = self.moments.take(a), self.moments.take(b)
        both = one.joined(other)
        for column, values in zip(self.moments, both):
            column[a] = values
        centre, radius, error = both.take(bent).circle()
        self.error[a] = both.line_error()
        self.error[a[bent]] = error
        self.width[a] = (self.width[a] * one.weight + self.width[b] * other.weight) / both.weight
        self.length[a] += self.length[b] + (0 if dashed else abs(self.tips[i] - self.tips[j]))
        self.dashes[a] += self.dashes[b] - (not dashed)
        self.is_arc[a], self.parent[b] = bent, a
        start, end = self.far[i], self.far[j]
        self.owner[i], self.owner[j], self.owner[end] = -1, -1, a
        self.far[start], self.far[end] = end, start
        # The ends move onto the line or the arc, and head along it.
        ends, direction = np.stack([start, end]), both.direction()
        tips = self.tips[ends]
        self.tips[ends] = both.mean + direction * dot(tips - both.mean, direction)
        self.heading[ends] = unit(self.tips[ends] - self.tips[ends[::-1]])
        turn = np.sign(cross(both.mean[bent] - centre, (tips[1] - tips[0])[bent]))
        spokes = unit(tips[:, bent] - centre)
        self.tips[ends[:, bent]] = centre + radius * spokes
        self.heading[ends[:, bent]] = turn * spokes * np.array([[-1j], [1j]])


def _cut(chains: Chains) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first and last point of each straight piece, and its chain."""
    offsets = offsets_of(chains.counts)
    counts = chains.counts.clip(2)
    chain, place = expand(counts)
    index = np.minimum(offsets[chain] + place, offsets[chain + 1] - 1)
    # Each point's index rides along as its height.
    lines = shapely.linestrings(np.c_[as_pairs(chains.points[index]), index], indices=chain)
    kept, chain = shapely.get_coordinates(
        shapely.simplify(lines, STRAIGHT, preserve_topology=False), include_z=True, return_index=True
    )
    index = kept[:, 2].astype(np.int64)
    same = (chain[1:] == chain[:-1]) & (index[1:] >= index[:-1])
    return index[:-1][same], index[1:][same], chain[1:][same]
