"""Grouping in which primitives that belong together settle their class together."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from cadvision.geometry.groups import components, dense_ids, group_boxes, group_mean, group_sum
from cadvision.geometry.mean_shift import mean_shift
from cadvision.models.spotting.grouping import cluster
from cadvision.registry import MODELS
from cadvision.structures.drawing import Drawing, length_weight
from cadvision.structures.ragged import groups

_ROUNDS = 3
_RAREST = 0.02  # added to a class's share of a group, so that a sure exception can stand
_SAME_CENTRE = 0.6  # of the smaller grouping radius
_SLACK = 0.12  # metres by which a predicted box may be out
_NEARBY = [2, 3, 4, 5]
_FINE_RADIUS, _FINEST_METRES = 0.6, 0.1  # of half a predicted box's shorter side; and its least value
_WELL_FILLED = 0.75
_LEAST_METRES = {"row chairs": 5.0, "parking spot": 9.0, "curtain wall": 2.0, "railing": 1.0}
"""The line that it takes to draw the least piece of each: three seats, one bay, one pane or one rail."""
_LEAST_BELIEF = 0.5
_PATCH_METRES = 0.5


@MODELS.register_module()
@dataclass(frozen=True)
class VotingGrouper:
    """Mean shift, with votes before and after it. The network sees one tile; the votes span the sheet.

    With a ``BoxHead``, a symbol's score also says how well its primitives fill the box that they predict.

    Attributes:
        layer_prior: How strongly a class is favoured for being common on the primitive's layer.
        block_prior: The same for its block instance.
        kinship: Clusters may join if their class probabilities overlap this much, so that a door which is
            half single and half double becomes one door.
        whole: A cluster that fills less of its box is a fragment, and joins a heavier one that surrounds it.
        least_score: Symbols that score less fall back to stuff or background.
    """

    layer_prior: float = 0.5
    block_prior: float = 0.5
    kinship: float = 0.2
    whole: float = 0.6
    least_score: float = 0.25

    def __call__(self, drawing: Drawing, scores: np.ndarray, centres: np.ndarray) -> Drawing:
        if not len(drawing):
            return drawing
        weights, is_thing = (
            length_weight(drawing.lengths).astype(np.float32) + 1e-6,
            drawing.classes.is_thing,
        )
        scores, voted = self._vote(drawing, scores, weights)
        voted = _without_scraps(drawing, voted, scores, weights)
        label = voted.argmax(1)
        symbol = cluster(drawing.classes, label, centres, weights)
        thing = np.flatnonzero(symbol >= 0)
        if not len(thing):
            return drawing.replace(label=label, symbol=symbol, score=scores.max(1).astype(np.float64))

        members = _Members(scores[thing], centres[thing], drawing.boxes[thing], weights[thing])
        radius = np.zeros(symbol.max() + 1)
        radius[symbol[thing]] = np.array([entry.radius for entry in drawing.classes.entries])[label[thing]]
        own = self._absorb(members, _split(members, self._join(members, symbol[thing], radius)))
        winner = (group_sum(voted[thing], own, weights[thing]) * is_thing).argmax(1)
        score = members.mean(members.scores, own)[np.arange(len(winner)), winner] * members.filled(own)
        kept = (score >= self.least_score)[own]
        fallback = ~is_thing & ~np.isin(drawing.classes.names, list(_LEAST_METRES))
        label[thing] = np.where(kept, winner[own], (voted[thing] * fallback).argmax(1))
        symbol[thing] = -1
        symbol[thing[kept]] = dense_ids(own[kept])
        shown = scores[np.arange(len(label)), label].astype(np.float64)
        shown[thing[kept]] = score[own[kept]]
        return drawing.replace(label=label, symbol=symbol, score=shown)

    def _vote(
        self, drawing: Drawing, scores: np.ndarray, weights: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Scores averaged over the copies of each block, and those again under their groups' priors."""
        copies = dense_ids(np.where(drawing.original >= 0, drawing.original, -1 - np.arange(len(drawing))))
        voted = scores = group_mean(scores, copies, np.ones_like(weights)).astype(np.float32)[copies]
        layer, insert, in_block = (
            dense_ids(drawing.layer),
            dense_ids(drawing.insert),
            drawing.insert[:, None] >= 0,
        )

        def prior(group: np.ndarray, power: float) -> np.ndarray:
            return ((group_mean(voted, group, weights) + _RAREST) ** power).astype(np.float32)[group]

        for _ in range(_ROUNDS):
            voted = (
                scores
                * prior(layer, self.layer_prior)
                * np.where(in_block, prior(insert, self.block_prior), 1)
            )
            voted /= voted.sum(1, keepdims=True)
        return scores, voted

    def _join(self, members: "_Members", symbol: np.ndarray, radius: np.ndarray) -> np.ndarray:
        """Make one of related clusters that point to the same centre."""
        own, other, distance = members.relatives(symbol, self.kinship)
        same = distance < _SAME_CENTRE * np.minimum(radius[own], radius[other])
        return components(len(radius), own[same], other[same])[symbol]

    def _absorb(self, members: "_Members", symbol: np.ndarray) -> np.ndarray:
        """Give each fragment to the nearest heavier relative whose predicted box holds it."""
        if not members.has_boxes:
            return symbol
        own, other, _ = members.relatives(symbol, self.kinship)
        mass, filled = np.bincount(symbol, members.weights), members.filled(symbol)
        part, around = group_boxes(members.boxes, symbol)[own], members.predicted_boxes(symbol)[other]
        inside = ((part - around) * (1, 1, -1, -1) > -2 * _SLACK).all(1)
        fits = inside & (filled[own] < self.whole) & (mass[other] > mass[own])
        fragment, nearest = np.unique(own[fits], return_index=True)
        return components(len(mass), fragment, other[fits][nearest])[symbol]


def _without_scraps(
    drawing: Drawing, voted: np.ndarray, scores: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Rule a class of stuff out wherever a patch of it is too small or too doubtful to be real."""
    label, voted = voted.argmax(1), voted.copy()
    for kind, name in enumerate(drawing.classes.names):
        if name not in _LEAST_METRES or not len(rows := np.flatnonzero(label == kind)):
            continue
        patch = _patches(part := drawing.take(rows))
        belief = group_mean(scores[rows, kind, None], patch, weights[rows])[:, 0]
        scrap = (np.bincount(patch, part.lengths) < _LEAST_METRES[name]) | (belief < _LEAST_BELIEF)
        voted[rows[scrap[patch]], kind] = 0
    return voted


def _patches(drawing: Drawing) -> np.ndarray:
    """Join primitives whose ends or middles lie in the same or in neighbouring cells."""
    spots = (drawing.points_at(np.array([0, 0.5, 1])) @ [1, 1j] / _PATCH_METRES).round()
    cells, cell = np.unique(spots.ravel(), return_inverse=True)
    near = cKDTree(np.column_stack([cells.real, cells.imag])).query_pairs(1.5, output_type="ndarray")
    cell = cell.reshape(-1, 3)
    return dense_ids(components(len(cells), *np.vstack([near, cell[:, :2], cell[:, 1:]]).T)[cell[:, 0]])


def _split(members: "_Members", symbol: np.ndarray) -> np.ndarray:
    """Part like symbols that stand closer than their class's radius, such as cots, lifts or cabinets.

    A cluster is clustered again at the size of the box that it predicts. It is parted if two or more of the
    pieces fill their own boxes well, and better than the whole does.
    """
    if not members.has_boxes:
        return symbol
    mean = members.mean(members.centres, symbol)[symbol]
    local = (members.centres - mean)[:, :2] / (_FINE_RADIUS * mean[:, 2:].min(1)).clip(_FINEST_METRES)[
        :, None
    ]
    local[:, 0] += symbol * (np.ptp(local) + 3)
    piece = mean_shift(local, 1.0, members.weights)
    parent = symbol[np.unique(piece, return_index=True)[1]]
    seed = members.filled(piece) > np.maximum(_WELL_FILLED, members.filled(symbol)[parent])
    seeds = np.flatnonzero(seed & (np.bincount(parent, seed)[parent] > 1))
    if not len(seeds):
        return symbol
    parted, where = symbol.copy(), members.mean(members.centres[:, :2], piece)
    rows = np.flatnonzero(np.isin(symbol, parent[seeds]))
    for own, within in zip(groups(parent[seeds]), groups(symbol[rows])):
        nearest = cKDTree(where[seeds[own]]).query(members.centres[rows[within], :2])[1]
        parted[rows[within]] = symbol.max() + 1 + own[nearest]
    return dense_ids(parted)


@dataclass(frozen=True)
class _Members:
    """The primitives of things. Methods take each one's symbol, and give a row for each symbol."""

    scores: np.ndarray
    centres: np.ndarray
    boxes: np.ndarray
    weights: np.ndarray

    @property
    def has_boxes(self) -> bool:
        return self.centres.shape[1] == 4

    def mean(self, values: np.ndarray, symbol: np.ndarray) -> np.ndarray:
        return group_mean(values, symbol, self.weights)

    def relatives(self, symbol: np.ndarray, kinship: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Pairs of nearby symbols with similar class probabilities, nearest first, and their distances."""
        where, what = self.mean(self.centres[:, :2], symbol), np.sqrt(self.mean(self.scores, symbol))
        distance, other = cKDTree(where).query(where, _NEARBY)
        own, rank = np.nonzero(np.isfinite(distance))
        distance, other = distance[own, rank], other[own, rank]
        related = (what[own] * what[other]).sum(1) > kinship
        return own[related], other[related], distance[related]

    def predicted_boxes(self, symbol: np.ndarray) -> np.ndarray:
        centre, half = np.hsplit(self.mean(self.centres, symbol), 2)
        return np.hstack([centre - half.clip(0), centre + half.clip(0)])

    def filled(self, symbol: np.ndarray) -> np.ndarray:
        """The root of the IoU between the box that a symbol predicts and the one that it has."""
        if not self.has_boxes:
            return np.ones(symbol.max() + 1)
        grow = _SLACK * np.array([-1, -1, 1, 1])
        a, b = self.predicted_boxes(symbol) + grow, group_boxes(self.boxes, symbol) + grow
        both = (np.minimum(a, b)[:, 2:] - np.maximum(a, b)[:, :2]).clip(0).prod(1)
        return np.sqrt(both / ((a[:, 2:] - a[:, :2]).prod(1) + (b[:, 2:] - b[:, :2]).prod(1) - both))
