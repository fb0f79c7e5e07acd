"""What the spotting metrics share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from mmengine.evaluator import BaseMetric
from mmengine.logging import print_log

from cadvision.errors import CadvisionError
from cadvision.structures.classes import FLOORPLANCAD, IGNORE
from cadvision.structures.drawing import Drawing


class SpottingMetric(BaseMetric):
    """Compares ``gt_drawing`` with ``pred_drawing``, leaving out the primitives whose truth is ``IGNORE``."""

    default_prefix = ""
    classes = FLOORPLANCAD

    def process(self, data_batch: Any, data_samples: Sequence[dict]) -> None:
        for sample in data_samples:
            truth, found = sample["gt_drawing"], sample["pred_drawing"]
            if truth.classes.names != found.classes.names:
                raise CadvisionError(
                    f"{sample.get('name', 'A drawing')}: its classes are not the model's. "
                    "Test on data that has the same class table."
                )
            self.classes = truth.classes
            counted = truth.label != IGNORE
            self.results.append(self.compare(truth.take(counted), found.take(counted)))

    @abstractmethod
    def compare(self, truth: Drawing, found: Drawing) -> Any:
        """One drawing's entry in the list that ``compute_metrics`` gets."""


def share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def log_table(title: str, rows: dict[str, dict[str, float]]) -> None:
    """Rows by name, each with the same columns. Shares are shown to three places, and counts whole."""
    if not rows:
        return
    width = max(map(len, [title, *rows]))
    lines = [title.ljust(width) + "".join(f"{column:>8}" for column in next(iter(rows.values())))]
    for name, row in rows.items():
        cells = (f"{value:8.3f}" if isinstance(value, float) else f"{value:8d}" for value in row.values())
        lines.append(name.ljust(width) + "".join(cells))
    print_log("\n" + "\n".join(lines), logger="current")
