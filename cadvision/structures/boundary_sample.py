"""What a boundary dataset hands to a model, and a model to a metric."""

from mmengine.structures import BaseDataElement
from torch import Tensor


class BoundarySample(BaseDataElement):
    """One image on its way through a model. ``name`` in its meta information says which.

    Attributes:
        image: 3×H×W, what the model sees.
        gt_clean: 3×H×W, the image without noise.
        gt_distance: H×W, pixels to the nearest boundary.
        gt_corners: N×2, (x, y) of corners and crossings.
        gt_boundaries: A×H×W booleans, one map for each annotator.
        pred_boundaries: H×W confidence, one pixel thin.
        pred_smooth: 3×H×W.
    """

    image: Tensor
    gt_clean: Tensor
    gt_distance: Tensor
    gt_corners: Tensor
    gt_boundaries: Tensor
    pred_boundaries: Tensor
    pred_smooth: Tensor
