"""Grouping in which primitives that belong together settle their class together."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from cadvision.models.spotting.grouping import cluster, labelled
from cadvision.ops.clustering import group_mean, group_sum, number
from cadvision.ops.geometry import components
from cadvision.registry import MODELS
from cadvision.structures.drawing import Drawing

_ROUNDS = 3
_SAME_CENTRE = 0.6  # of the smaller grouping radius


@MODELS.register_module()
@dataclass(frozen=True)
class VotingGrouper:
    """Mean shift, with votes before and after it. A network sees one tile; these see the whole sheet.

    Attributes:
        layer_prior: How strongly a class is favoured for being common on the primitive's layer.
        block_prior: The same for its block instance.
        kinship: Clusters with one centre join if their class probabilities overlap this much, so that a door
            which is half single and half double becomes one door.
        least_score: Symbols that score less become background.
    """

    layer_prior: float = 0.5
    block_prior: float = 0.5
    kinship: float = 0.2
    least_score: float = 0.0

    def __call__(self, drawing: Drawing, scores: np.ndarray, centres: np.ndarray) -> Drawing:
        if not len(drawing):
            return drawing
        weights = np.log1p(drawing.lengths / 0.1).astype(np.float32) + 1e-6
        copies = number(np.where(drawing.original >= 0, drawing.original, -1 - np.arange(len(drawing))))
        seen = scores = group_mean(scores, copies, np.ones_like(weights)).astype(np.float32)[copies]
        layer, insert, in_block = number(drawing.layer), number(drawing.insert), drawing.insert[:, None] >= 0
        for _ in range(_ROUNDS):
            prior = _shares(scores, layer, weights, self.layer_prior)
            scores = seen * prior * np.where(in_block, _shares(scores, insert, weights, self.block_prior), 1)
            scores /= scores.sum(1, keepdims=True)

        label = scores.argmax(1)
        symbol = cluster(drawing.classes, label, centres, weights)
        if (thing := symbol >= 0).any():
            symbol[thing] = self._join(
                drawing, seen[thing], label[thing], centres[thing], symbol[thing], weights[thing]
            )
            votes = group_sum(scores[thing], symbol[thing], weights[thing]) * drawing.classes.is_thing
            label[thing] = votes.argmax(1)[symbol[thing]]
        found = labelled(drawing, seen, label, symbol, weights)
        doubtful = thing & (found.score < self.least_score)
        return labelled(drawing, seen, label * ~doubtful, np.where(doubtful, -1, symbol), weights)

    def _join(
        self,
        drawing: Drawing,
        scores: np.ndarray,
        label: np.ndarray,
        centres: np.ndarray,
        symbol: np.ndarray,
        weights: np.ndarray,
    ) -> np.ndarray:
        where, what = (
            group_mean(centres[:, :2], symbol, weights),
            np.sqrt(group_mean(scores, symbol, weights)),
        )
        radius = np.zeros(len(where))
        radius[symbol] = np.array([entry.radius for entry in drawing.classes.entries])[label]
        distance, other = cKDTree(where).query(where, [2, 3])
        own, rank = np.nonzero(np.isfinite(distance))
        distance, other = distance[own, rank], other[own, rank]
        one = (distance < _SAME_CENTRE * np.minimum(radius[own], radius[other])) & (
            (what[own] * what[other]).sum(1) > self.kinship
        )
        return components(len(where), own[one], other[one])[symbol]


def _shares(scores: np.ndarray, group: np.ndarray, weights: np.ndarray, power: float) -> np.ndarray:
    """How common each class is in each primitive's group. The floor lets a sure exception stand."""
    return ((group_mean(scores, group, weights) + 0.02) ** power).astype(np.float32)[group]
