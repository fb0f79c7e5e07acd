"""Metrics of symbol spotting."""

from cadvision.evaluation.spotting.boxes import BoxAPMetric
from cadvision.evaluation.spotting.diagnosis import ConfusionMetric, DrawingScoresMetric
from cadvision.evaluation.spotting.panoptic import PanopticMetric, SymPointMetric
from cadvision.evaluation.spotting.semantic import SemanticF1Metric

__all__ = [
    "BoxAPMetric",
    "ConfusionMetric",
    "DrawingScoresMetric",
    "PanopticMetric",
    "SemanticF1Metric",
    "SymPointMetric",
]
