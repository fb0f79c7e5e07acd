"""What the metrics of sheets and take-offs have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from mmengine.evaluator import BaseMetric

from cadvision.evaluation.spotting.base import share


class ShareMetric(BaseMetric):
    """Each figure is a part over a whole, both summed over the samples."""

    default_prefix = ""

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        self.results += [self.count(sample) for sample in data_samples]

    @abstractmethod
    def count(self, sample: dict) -> dict[str, tuple[float, float]]:
        """One sample's part and whole for each figure."""

    def compute_metrics(self, results: list[dict[str, tuple[float, float]]]) -> dict:
        names = results[0] if results else ()
        return {name: share(*np.sum([result[name] for result in results], 0)) for name in names}
