"""Panoptic quality over primitives, by the standard protocol and by SymPoint's."""

import numpy as np

from cadvision.evaluation.spotting.base import SpottingMetric, log_table, share
from cadvision.evaluation.spotting.segments import Segments, overlaps, primitive_weights
from cadvision.registry import METRICS
from cadvision.structures.drawing import Drawing

Matches = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""The labels of the true positives, their IoUs, and the labels of the false positives and false negatives."""


@METRICS.register_module()
class PanopticMetric(SpottingMetric):
    """``PQ``, ``SQ`` and ``RQ`` from counts pooled over all classes, over things, over stuff and by class."""

    title = "Standard"

    def match(self, truth: Segments, found: Segments, weights: np.ndarray) -> Matches:
        """Same class and IoU above one half is a match. Whatever is left over on either side is an error."""
        true_index, found_index, iou = overlaps(truth, found, weights)
        hit = (iou > 0.5) & (truth.label[true_index] == found.label[found_index])
        invented, missed = np.delete(found.label, found_index[hit]), np.delete(truth.label, true_index[hit])
        return truth.label[true_index[hit]], iou[hit], invented, missed

    def compare(self, truth: Drawing, found: Drawing) -> np.ndarray:
        """4×classes: true positives, the sum of their IoUs, false positives and false negatives."""
        weights = primitive_weights(truth)
        if not (solid := weights > 0).all():
            truth, found, weights = truth.take(solid), found.take(solid), weights[solid]
        hit, iou, invented, missed = self.match(Segments.of(truth), Segments.of(found), weights)
        tallies = ((hit, None), (hit, iou), (invented, None), (missed, None))
        return np.array([np.bincount(labels, amounts, len(truth.classes)) for labels, amounts in tallies])

    def compute_metrics(self, results: list[np.ndarray]) -> dict:
        counts, is_thing = np.sum(results, 0), self.classes.is_thing
        pooled = {"all": counts, "things": counts[:, is_thing], "stuff": counts[:, ~is_thing]}
        groups = {name: quality(*part.sum(1)) for name, part in pooled.items()}
        by_class = {name: quality(*own) for name, own in zip(self.classes.names, counts.T) if own.any()}
        log_table(self.title, by_class | {f"[{name}]": row for name, row in groups.items()})
        scores = {
            key if name == "all" else f"{key}_{name}": row[key]
            for name, row in groups.items()
            for key in ("PQ", "SQ", "RQ")
        }
        return scores | {"PQ_by_class": by_class}


@METRICS.register_module()
class SymPointMetric(PanopticMetric):
    """The same figures, as ``SymPoint/PQ`` and so on, by the more lenient protocol of later papers."""

    title = default_prefix = "SymPoint"

    def match(self, truth: Segments, found: Segments, weights: np.ndarray) -> Matches:
        """Only predictions that cover a truth are judged, so an invented symbol costs nothing."""
        true_index, found_index, iou = overlaps(truth, found, weights)
        covers = (iou >= 0.5) & (found.score[found_index] >= 0.1)
        label = found.label[found_index]
        hit = covers & (truth.label[true_index] == label)
        return label[hit], iou[hit], label[covers & ~hit], np.delete(truth.label, true_index[covers])


def quality(tp: float, iou: float, fp: float, fn: float) -> dict[str, float]:
    sq, rq = share(iou, tp), share(tp, tp + fp / 2 + fn / 2)
    return {"PQ": sq * rq, "SQ": sq, "RQ": rq, "TP": int(tp), "FP": int(fp), "FN": int(fn)}
