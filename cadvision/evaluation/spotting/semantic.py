"""F1 over primitives."""

import numpy as np

from cadvision.evaluation.spotting.base import SpottingMetric, log_table, share
from cadvision.evaluation.spotting.segments import primitive_weights
from cadvision.registry import METRICS
from cadvision.structures.drawing import Drawing


@METRICS.register_module()
class SemanticF1Metric(SpottingMetric):
    """``F1`` and length-weighted ``wF1``, pooled over every class but the background."""

    def compare(self, truth: Drawing, found: Drawing) -> np.ndarray:
        """2×2×classes: unweighted and weighted amounts of what is right, and of what is true plus found."""

        def tally(weights: np.ndarray) -> list[np.ndarray]:
            amounts = ((truth, weights * (truth.label == found.label)), (truth, weights), (found, weights))
            right, true, claimed = (np.bincount(d.label, amount, len(truth.classes)) for d, amount in amounts)
            return [right, true + claimed]

        return np.array([tally(np.ones(len(truth))), tally(primitive_weights(truth))])

    def compute_metrics(self, results: list[np.ndarray]) -> dict:
        counts = np.moveaxis(np.sum(results, 0), -1, 0)[1:]
        by_class = {name: f1_scores(own) for name, own in zip(self.classes.names[1:], counts) if own.any()}
        pooled = f1_scores(counts.sum(0))
        log_table("Primitives", by_class | {"[all]": pooled})
        return pooled | {"F1_by_class": by_class}


def f1_scores(counts: np.ndarray) -> dict[str, float]:
    return {name: share(2 * right, both) for name, (right, both) in zip(("F1", "wF1"), counts)}
