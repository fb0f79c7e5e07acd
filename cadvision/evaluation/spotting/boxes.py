"""Average precision of the things' boxes, by pycocotools."""

import contextlib
import io

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from cadvision.evaluation.spotting.base import SpottingMetric, log_table
from cadvision.evaluation.spotting.segments import Segments
from cadvision.geometry.groups import group_boxes
from cadvision.registry import METRICS
from cadvision.structures.drawing import Drawing

# Metres. The box of a window drawn as one level line has no area, and would not even match itself.
LEAST_SIDE = 0.01


@METRICS.register_module()
class BoxAPMetric(SpottingMetric):
    """``mAP``, ``AP50`` and ``AP75``. Every prediction counts: a tile can exceed COCO's 100 chairs."""

    def compare(self, truth: Drawing, found: Drawing) -> list[np.ndarray]:
        boxes = truth.in_metres().boxes
        return [thing_boxes(truth, boxes), thing_boxes(found, boxes)]

    def compute_metrics(self, results: list[list[np.ndarray]]) -> dict:
        truth, found = zip(*results)
        with contextlib.redirect_stdout(io.StringIO()):
            scorer = COCOeval(self._as_coco(truth), self._as_coco(found), "bbox")
            scorer.params.maxDets = [max(1, *map(len, found))]
            scorer.params.areaRng, scorer.params.areaRngLbl = [[0, np.inf]], ["all"]
            scorer.evaluate()
            scorer.accumulate()
        by_label = scorer.eval["precision"][..., 0, 0].mean(1).T  # classes×IoU thresholds, -1 without truth
        present = by_label[:, 0] >= 0
        by_class = {self.classes.names[label]: averages(by_label[label]) for label in np.flatnonzero(present)}
        pooled = averages(by_label[present].sum(0) / max(1, present.sum()))
        log_table("Boxes", by_class | {"[things]": pooled})
        return pooled | {"AP_by_class": by_class}

    def _as_coco(self, drawings: tuple[np.ndarray, ...]) -> COCO:
        rows = [(image, *row) for image, things in enumerate(drawings) for row in things.tolist()]
        coco = COCO()
        coco.dataset = {
            "images": [{"id": image} for image in range(len(drawings))],
            "categories": [{"id": label} for label in range(len(self.classes))],
            "annotations": [
                dict(
                    id=n,
                    image_id=image,
                    category_id=int(label),
                    score=score,
                    bbox=[x, y, w, h],
                    area=w * h,
                    iscrowd=0,
                )
                for n, (image, label, score, x, y, w, h) in enumerate(rows, start=1)
            ],
        }
        coco.createIndex()
        return coco


def thing_boxes(drawing: Drawing, boxes: np.ndarray) -> np.ndarray:
    """Label, score, x, y, width and height of each symbol, from its primitives' ``boxes``."""
    segments = Segments.of(drawing)
    member = segments.owner >= 0
    low, high = np.hsplit(group_boxes(boxes[member], segments.owner[member]), 2)
    size = np.maximum(high - low, LEAST_SIDE)
    rows = np.column_stack([segments.label, segments.score, (low + high - size) / 2, size])
    return rows[drawing.classes.is_thing[segments.label]]


def averages(by_threshold: np.ndarray) -> dict[str, float]:
    """From the AP at IoU 0.5, 0.55 … 0.95."""
    return {"mAP": float(by_threshold.mean()), "AP50": float(by_threshold[0]), "AP75": float(by_threshold[5])}
