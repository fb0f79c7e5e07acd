"""The boundary F-score as a metric."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from mmengine.evaluator import BaseMetric
from mmengine.logging import MMLogger

from cadvision.evaluation.boundaries.fscore import count_matches, even_thresholds, recall_precision, summarize
from cadvision.registry import METRICS
from cadvision.visualization.precision_recall import draw_precision_recall


@METRICS.register_module()
class BoundaryMetric(BaseMetric):
    """ODS, OIS and AP of ``pred_boundaries`` against ``gt_boundaries``.

    Args:
        tolerance: How far a match may lie, as a share of the image's diagonal.
        pixels: The same in pixels, which then takes its place.
        thresholds: How many, evenly spaced between 0 and 1.
        plot: Where to draw the precision-recall curve. By default beside the run's log, if there is one.
    """

    default_prefix = ""

    def __init__(
        self,
        tolerance: float = 0.0075,
        pixels: float | None = None,
        thresholds: int = 99,
        plot: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.tolerance, self.pixels, self.plot = tolerance, pixels, plot
        self.thresholds = even_thresholds(thresholds)

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        for sample in data_samples:
            found, truths = (sample[key].cpu().numpy() for key in ("pred_boundaries", "gt_boundaries"))
            reach = self.tolerance * np.hypot(*found.shape) if self.pixels is None else self.pixels
            self.results.append(count_matches(found, truths, self.thresholds, reach))

    def compute_metrics(self, results: list) -> dict[str, float]:
        counts = np.array(results)
        scores = summarize(counts)
        log = MMLogger.get_current_instance().log_file
        if plot := self.plot or (log and Path(log).with_name("precision_recall.png")):
            total = counts.sum(0)
            draw_precision_recall(*recall_precision(total[total[:, 3] > 0]), scores, Path(plot))
        return scores
