"""Where the errors are: among which classes, and in which drawings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from mmengine.logging import MMLogger

from cadvision.evaluation.spotting.base import SpottingMetric, log_table
from cadvision.evaluation.spotting.panoptic import PanopticMetric, quality
from cadvision.evaluation.spotting.semantic import SemanticF1Metric, f1_scores
from cadvision.registry import METRICS
from cadvision.structures.drawing import Drawing
from cadvision.visualization.confusion import draw_confusion

WORST_SHOWN = 5


@METRICS.register_module()
class ConfusionMetric(SpottingMetric):
    """``confusion[true class][predicted class]`` counts primitives. It is also drawn beside the run's log."""

    def compare(self, truth: Drawing, found: Drawing) -> np.ndarray:
        count = len(truth.classes)
        return np.bincount(truth.label * count + found.label, minlength=count**2).reshape(count, count)

    def compute_metrics(self, results: list[np.ndarray]) -> dict:
        counts, names = sum(results[1:], results[0]), self.classes.names
        if log := MMLogger.get_current_instance().log_file:
            draw_confusion(counts, names, Path(log).with_name("confusion.png"))
        rows = {
            true: {found: int(n) for found, n in zip(names, row) if n} for true, row in zip(names, counts)
        }
        return {"confusion": {true: row for true, row in rows.items() if row}}


@METRICS.register_module()
class DrawingScoresMetric(SpottingMetric):
    """``by_drawing[name]`` holds one drawing's panoptic quality and F1, worst first."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.panoptic, self.semantic = PanopticMetric(), SemanticF1Metric()

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        for sample in data_samples:
            super().process(data_batch, [sample])
            self.results[-1] = sample.get("name"), self.results[-1]

    def compare(self, truth: Drawing, found: Drawing) -> dict[str, float]:
        primitives = self.semantic.compare(truth, found)[..., 1:].sum(-1)
        return quality(*self.panoptic.compare(truth, found).sum(1)) | f1_scores(primitives)

    def compute_metrics(self, results: list[tuple[str | None, dict]]) -> dict:
        named = [(name or f"{index:06d}", scores) for index, (name, scores) in enumerate(results)]
        # A drawing with nothing to find has a PQ of 0 without being wrong.
        named.sort(
            key=lambda entry: entry[1]["PQ"] if entry[1]["FP"] + entry[1]["FN"] else 1 + entry[1]["PQ"]
        )
        log_table("Worst drawings", dict(named[:WORST_SHOWN]))
        return {"by_drawing": dict(named)}
