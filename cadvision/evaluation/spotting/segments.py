"""What the spotting metrics compare: weighted primitives, gathered into segments."""

from dataclasses import dataclass

import numpy as np

from cadvision.geometry.groups import dense_ids
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.drawing import Drawing, length_weight


def primitive_weights(drawing: Drawing) -> np.ndarray:
    return length_weight(drawing.in_metres().lengths)


@dataclass(frozen=True)
class Segments:
    """One segment for each symbol, and one for each stuff class. ``owner`` is each primitive's, or -1."""

    owner: np.ndarray
    label: np.ndarray
    score: np.ndarray

    @classmethod
    def of(cls, drawing: Drawing) -> "Segments":
        rows = np.flatnonzero(drawing.label > BACKGROUND)
        label = drawing.label[rows]
        symbol = dense_ids(np.where(drawing.classes.is_thing[label], drawing.symbol[rows], -1))
        keys, inverse = np.unique(symbol * len(drawing.classes) + label, return_inverse=True)
        owner = np.full(len(drawing), -1)
        owner[rows] = inverse
        score = np.bincount(inverse, drawing.score[rows]) / np.bincount(inverse)
        return cls(owner, keys % len(drawing.classes), score)

    def __len__(self) -> int:
        return len(self.label)

    def total(self, values: np.ndarray) -> np.ndarray:
        """Each segment's sum of a value of its primitives."""
        return np.bincount(self.owner + 1, values, len(self) + 1)[1:]


def overlaps(
    truth: Segments, found: Segments, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every true and found segment that share a primitive, and their IoU. Weights must be positive."""
    both = (truth.owner >= 0) & (found.owner >= 0)
    pairs, inverse = np.unique(truth.owner[both] * len(found) + found.owner[both], return_inverse=True)
    true_index, found_index = np.divmod(pairs, len(found))
    shared = np.bincount(inverse, weights[both])
    union = truth.total(weights)[true_index] + found.total(weights)[found_index] - shared
    # Rounding keeps an IoU of exactly one half from falling on either side by the order of summation.
    return true_index, found_index, np.round(shared / union, 12)
