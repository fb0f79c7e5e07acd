"""From scores and centres for each primitive to labels and symbols, over a whole sheet."""

from dataclasses import dataclass

import numpy as np

from cadvision.geometry.groups import group_mean
from cadvision.geometry.mean_shift import mean_shift
from cadvision.registry import MODELS
from cadvision.structures.classes import ClassTable
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import groups


@MODELS.register_module()
@dataclass(frozen=True)
class MeanShiftGrouper:
    """The paper's grouping: mean shift of the predicted centres, class by class."""

    def __call__(self, drawing: Drawing, scores: np.ndarray, centres: np.ndarray) -> Drawing:
        """``drawing``, which is in metres, with its label, symbol and score columns filled in."""
        label, ones = scores.argmax(1), np.ones(len(drawing))
        symbol, score = cluster(drawing.classes, label, centres, ones), scores.max(1).astype(np.float64)
        mean = group_mean(score[:, None], symbol + 1, ones)[symbol + 1, 0]
        return drawing.replace(label=label, symbol=symbol, score=np.where(symbol < 0, score, mean))


def cluster(classes: ClassTable, label: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The symbol of each primitive, or -1 for stuff and background."""
    symbol, count = np.full(len(label), -1), 0
    for rows in groups(label):
        entry = classes[label[rows[0]]]
        if entry.thing:
            symbol[rows] = count + mean_shift(centres[rows, :2], entry.radius, weights[rows])
            count = symbol[rows].max() + 1
    return symbol
