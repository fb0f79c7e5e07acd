"""The boundary F-score."""

from cadvision.evaluation.boundaries.metric import BoundaryMetric

__all__ = ["BoundaryMetric"]
